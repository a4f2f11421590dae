//! The settings `fire.*`.

use bunraku::prelude::*;

/// What holds for all fires: the section `fire`.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct FireSettings {
    /// Multiplies each fire's intensity. 0 removes the passes and the lights at once.
    pub intensity: f32,
    /// Metres a second, which carry flames, smoke and embers.
    pub wind: Vec3,
    /// Multiplies the eddies.
    pub turbulence: f32,
    /// Multiplies each fire's embers.
    pub embers: f32,
    /// Multiplies each fire's smoke.
    pub smoke: f32,
    /// Multiplies the heat haze.
    pub haze: f32,
    /// The side of the square of pixels that share a ray, from 1 to 4.
    pub ray_pixels: u32,
    /// Multiplies the length of a ray's steps.
    pub step: f32,
    /// The most cells in the temperature field of one fire.
    pub cells: u32,
    /// The parcels of gas that carry one fire's heat.
    pub parcels: u32,
    /// Whether rays skip empty space and stop early. Off is only for comparison.
    pub skip: bool,
}

impl Default for FireSettings {
    fn default() -> Self {
        Self {
            intensity: 1.0,
            wind: Vec3::ZERO,
            turbulence: 1.0,
            embers: 1.0,
            smoke: 1.0,
            haze: 1.0,
            ray_pixels: 2,
            step: 1.0,
            cells: 150_000,
            parcels: 3000,
            skip: true,
        }
    }
}

impl FireSettings {
    /// For a software driver: coarser flames, and no smoke or haze.
    pub fn low() -> Self {
        let plain = Self { smoke: 0.0, haze: 0.0, ..Self::default() };
        Self { ray_pixels: 3, step: 1.5, cells: 40_000, parcels: 1000, ..plain }
    }

    /// For close-ups on a GPU: a ray for each pixel, and a finer field.
    pub fn high() -> Self {
        Self { ray_pixels: 1, step: 0.6, cells: 500_000, parcels: 8000, ..Self::default() }
    }
}

impl Section for FireSettings {
    const NAME: &str = "fire";

    fn fields(&mut self) -> Vec<Field<'_>> {
        vec![
            Field::number("intensity", &mut self.intensity, 0.0..=4.0)
                .about("Multiplies each fire's; 0 removes the passes"),
            Field::vector("wind", &mut self.wind, -20.0..=20.0)
                .unit("m/s")
                .about("Carries flames, smoke and embers"),
            Field::number("turbulence", &mut self.turbulence, 0.0..=3.0)
                .about("Multiplies the eddies"),
            Field::number("embers", &mut self.embers, 0.0..=10.0).about("Multiplies each fire's"),
            Field::number("smoke", &mut self.smoke, 0.0..=10.0).about("Multiplies each fire's"),
            Field::number("haze", &mut self.haze, 0.0..=4.0).about("Multiplies the heat haze"),
            Field::integer("ray_pixels", &mut self.ray_pixels, 1..=4)
                .about("The side of the square of pixels that share a ray"),
            Field::number("step", &mut self.step, 0.05..=8.0)
                .about("Multiplies the length of a ray's steps"),
            Field::integer("cells", &mut self.cells, 4000..=800_000)
                .about("The most cells in the temperature field of one fire"),
            Field::integer("parcels", &mut self.parcels, 200..=20_000)
                .about("The parcels of gas that carry one fire's heat"),
            Field::toggle("skip", &mut self.skip).about("Rays skip empty space and stop early"),
        ]
    }
}
