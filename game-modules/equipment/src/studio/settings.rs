//! The settings `studio.*`.

use bunraku::prelude::*;

/// What the character on the set does.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Motion {
    /// It stands.
    #[default]
    Idle,
    /// It walks on the spot.
    Walk,
    /// It runs on the spot.
    Run,
}

pub(super) const MOTIONS: &[(&str, Motion); 3] =
    &[("idle", Motion::Idle), ("walk", Motion::Walk), ("run", Motion::Run)];

/// The settings `studio.*`: the set's own motion, light and grade.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct StudioSettings {
    /// A body with no clip for it shows the next slower one.
    pub motion: Motion,
    /// The radians by which the turntable is turned.
    pub turn: f32,
    /// The radians a second that it turns by itself.
    pub spin: f32,
    /// The irradiance on the body from the warm light in front, which casts the shadow.
    pub key: f32,
    /// The same from each of the two lights behind.
    pub rim: f32,
    /// The radiance of the surroundings, which fills the shadows and shows in metal.
    pub fill: f32,
    /// Stops.
    pub exposure: f32,
    /// The slope at mid grey.
    pub contrast: f32,
    /// 0 is grey.
    pub saturation: f32,
    /// The share of light that the corners lose.
    pub vignette: f32,
    /// Whether the editor, in a game that has it, opens its panel as a body comes to the set.
    pub panel: bool,
}

impl Default for StudioSettings {
    fn default() -> Self {
        Self {
            motion: Motion::Idle,
            turn: 0.0,
            spin: 0.0,
            key: 3.6,
            rim: 4.0,
            fill: 0.6,
            exposure: 0.0,
            contrast: 1.05,
            saturation: 1.0,
            vignette: 0.5,
            panel: true,
        }
    }
}

impl Section for StudioSettings {
    const NAME: &str = "studio";

    fn fields(&mut self) -> Vec<Field<'_>> {
        vec![
            Field::choice("motion", &mut self.motion, MOTIONS).about("What the character does"),
            Field::number("turn", &mut self.turn, -6.3..=6.3)
                .unit("radians")
                .about("Turns the turntable"),
            Field::number("spin", &mut self.spin, -3.0..=3.0)
                .unit("radians/s")
                .about("Keeps it turning"),
            Field::number("key", &mut self.key, 0.0..=20.0).about("The warm light in front"),
            Field::number("rim", &mut self.rim, 0.0..=20.0).about("The two lights behind"),
            Field::number("fill", &mut self.fill, 0.0..=4.0).about("The light from all around"),
            Field::number("exposure", &mut self.exposure, -8.0..=8.0)
                .unit("stops")
                .about("The set's brightness"),
            Field::number("contrast", &mut self.contrast, 0.5..=1.5).about("The slope at mid grey"),
            Field::number("saturation", &mut self.saturation, 0.0..=3.0).about("0 is grey"),
            Field::number("vignette", &mut self.vignette, 0.0..=1.0)
                .about("The share of light that the corners lose"),
            Field::toggle("panel", &mut self.panel).about("Opens the editor's panel with the set"),
        ]
    }
}
