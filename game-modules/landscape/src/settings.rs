//! The settings of all that stands on the terrain and hangs over it.

use bunraku::{math::vec3, prelude::*};

/// How much a frame of the landscape may cost.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Quality {
    /// Coarse rings and mist, few leaves, and ground that the sun and four point lights light at
    /// its vertices.
    Low,
    /// Finer, and under all of the engine's lights.
    Medium,
    /// The finest, with hills that cast shadows.
    High,
    /// Low on a software driver, and otherwise high.
    Auto,
}

/// The section `landscape`.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct LandscapeSettings {
    /// How much a frame may cost.
    pub quality: Quality,
    /// Metres a second. It carries mist, leaves and clouds, and bends the grass.
    pub wind_speed: f32,
    /// Where the wind blows to, in radians from +Z toward +X.
    pub wind_yaw: f32,
    /// The darkness of a [`ContactShadow`](crate::ContactShadow) under what touches the ground.
    pub contact_shadows: f32,
}

impl Default for LandscapeSettings {
    fn default() -> Self {
        Self { quality: Quality::High, wind_speed: 1.6, wind_yaw: 1.2, contact_shadows: 0.6 }
    }
}

impl LandscapeSettings {
    /// Metres a second along X and Z.
    pub(crate) fn wind(&self) -> Vec2 {
        Some(Vec2::from(libm::sincosf(self.wind_yaw)) * within(self.wind_speed, 0.0, 40.0))
            .filter(|wind| wind.is_finite())
            .unwrap_or_default()
    }
}

impl Section for LandscapeSettings {
    const NAME: &str = "landscape";

    fn fields(&mut self) -> Vec<Field<'_>> {
        let qualities = &[
            ("low", Quality::Low),
            ("medium", Quality::Medium),
            ("high", Quality::High),
            ("auto", Quality::Auto),
        ];
        vec![
            Field::choice("quality", &mut self.quality, qualities)
                .about("How much a frame may cost; auto is low on a software driver"),
            Field::number("wind_speed", &mut self.wind_speed, 0.0..=40.0)
                .unit("m/s")
                .about("Carries mist, leaves and clouds"),
            Field::number("wind_yaw", &mut self.wind_yaw, -6.3..=6.3)
                .unit("radians")
                .about("Where it blows to, from +Z toward +X"),
            Field::number("contact_shadows", &mut self.contact_shadows, 0.0..=1.0)
                .about("The darkness under what touches the ground"),
        ]
    }
}

/// The section `night`, which shows while `sky.kind` is `night`. The moon stands where `sun` says.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct NightSettings {
    /// How many stand over the horizon.
    pub stars: u32,
    /// Multiplies their radiance.
    pub star_brightness: f32,
    /// The moon's angular diameter in radians.
    pub moon_size: f32,
    /// The radiance of its brightest parts.
    pub moon_brightness: f32,
    /// 0 is full, and -1 and 1 are new.
    pub moon_phase: f32,
    /// From a clear sky at 0 to an overcast one at 1.
    pub clouds: f32,
}

impl NightSettings {
    pub(crate) const MAX_STARS: u32 = 50_000;
}

impl Default for NightSettings {
    fn default() -> Self {
        Self {
            stars: 5000,
            star_brightness: 1.4,
            moon_size: 0.075,
            moon_brightness: 2.2,
            moon_phase: 0.1,
            clouds: 0.6,
        }
    }
}

impl Section for NightSettings {
    const NAME: &str = "night";

    fn fields(&mut self) -> Vec<Field<'_>> {
        vec![
            Field::integer("stars", &mut self.stars, 0..=Self::MAX_STARS)
                .about("How many stand over the horizon"),
            Field::number("star_brightness", &mut self.star_brightness, 0.0..=100.0)
                .about("Multiplies the stars"),
            Field::number("moon_size", &mut self.moon_size, 0.0..=0.5)
                .unit("radians")
                .about("The moon's diameter; the real one's is 0.009"),
            Field::number("moon_brightness", &mut self.moon_brightness, 0.0..=100.0)
                .about("The radiance of its disc"),
            Field::number("moon_phase", &mut self.moon_phase, -1.0..=1.0)
                .about("0 is full, and -1 and 1 are new"),
            Field::number("clouds", &mut self.clouds, 0.0..=1.0).about("From clear to overcast"),
        ]
    }
}

/// The section `mist`.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct MistSettings {
    /// The share of light that a metre of it scatters, on the ground. 0 removes the passes.
    pub density: f32,
    /// The metres above the terrain at which it has thinned to 37%.
    pub height: f32,
    /// From an even layer at 0 to wisps with clear air between them at 1.
    pub wisps: f32,
    /// Linear colour.
    pub color: Vec3,
    /// Multiplies the light that it takes from point lights.
    pub glow: f32,
    /// The density of the level banks in distant valleys, as a share of [`Self::density`].
    pub valleys: f32,
    /// The height in the world at which those have thinned to 37%.
    pub valley_height: f32,
}

impl Default for MistSettings {
    fn default() -> Self {
        Self {
            density: 0.05,
            height: 0.48,
            wisps: 1.0,
            color: vec3(0.9, 0.95, 1.0),
            glow: 2.5,
            valleys: 0.07,
            valley_height: 14.0,
        }
    }
}

impl Section for MistSettings {
    const NAME: &str = "mist";

    fn fields(&mut self) -> Vec<Field<'_>> {
        vec![
            Field::number("density", &mut self.density, 0.0..=2.0)
                .unit("per metre")
                .about("On the ground; 0 removes the passes"),
            Field::number("height", &mut self.height, 0.05..=50.0)
                .unit("m")
                .about("Above the terrain, where it has thinned to 37%"),
            Field::number("wisps", &mut self.wisps, 0.0..=1.0).about("0 is an even layer"),
            Field::color("color", &mut self.color, 0.0..=4.0).about("Linear colour"),
            Field::number("glow", &mut self.glow, 0.0..=50.0)
                .about("Multiplies the light that it takes from point lights"),
            Field::number("valleys", &mut self.valleys, 0.0..=1.0)
                .about("The banks in distant valleys, as a share of the density"),
            Field::number("valley_height", &mut self.valley_height, 0.5..=1000.0)
                .unit("m")
                .about("Where those have thinned to 37%"),
        ]
    }
}

/// The section `leaves`.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct LeafSettings {
    /// Fallen leaves on a square metre, where they lie thickest.
    pub litter: f32,
    /// How many are in the air around the camera.
    pub drift: u32,
    /// A leaf's length in metres.
    pub size: f32,
    /// The linear colour of most; some are yellower.
    pub color: Vec3,
    /// Blades of grass on a square metre, where they grow thickest.
    pub grass: f32,
    /// In metres.
    pub grass_height: f32,
    /// Linear colour.
    pub grass_color: Vec3,
}

impl LeafSettings {
    pub(crate) const MAX_DENSITY: f32 = 400.0;
    pub(crate) const MAX_DRIFT: u32 = 20_000;
}

impl Default for LeafSettings {
    fn default() -> Self {
        Self {
            litter: 28.0,
            drift: 350,
            size: 0.125,
            color: vec3(0.62, 0.1, 0.04),
            grass: 40.0,
            grass_height: 0.6,
            grass_color: vec3(0.3, 0.33, 0.22),
        }
    }
}

impl Section for LeafSettings {
    const NAME: &str = "leaves";

    fn fields(&mut self) -> Vec<Field<'_>> {
        vec![
            Field::number("litter", &mut self.litter, 0.0..=Self::MAX_DENSITY)
                .unit("per square metre")
                .about("Fallen leaves, where they lie thickest"),
            Field::integer("drift", &mut self.drift, 0..=Self::MAX_DRIFT)
                .about("How many are in the air around the camera"),
            Field::number("size", &mut self.size, 0.01..=0.5).unit("m").about("A leaf's length"),
            Field::color("color", &mut self.color, 0.0..=1.0).about("Linear colour"),
            Field::number("grass", &mut self.grass, 0.0..=Self::MAX_DENSITY)
                .unit("per square metre")
                .about("Blades of grass, where they grow thickest"),
            Field::number("grass_height", &mut self.grass_height, 0.05..=2.0)
                .unit("m")
                .about("Of a tall blade"),
            Field::color("grass_color", &mut self.grass_color, 0.0..=1.0).about("Linear colour"),
        ]
    }
}

/// For a number that code has set, and so may be anything.
pub(crate) fn within(value: f32, least: f32, most: f32) -> f32 {
    if value > least { value.min(most) } else { least }
}

/// As [`within`], from 0 on.
pub(crate) fn color_within(color: Vec3, most: f32) -> Vec3 {
    color.map(|channel| within(channel, 0.0, most))
}
