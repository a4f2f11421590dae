//! What a player may tune.

use bunraku::prelude::*;

/// The settings `combat.*`.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct CombatSettings {
    /// Whether a cut sprays.
    pub spray: bool,
    /// The linear colour of that spray.
    pub spray_color: Vec3,
    /// Multiplies the length of every hit-stop.
    pub hit_stop: f32,
    /// Multiplies every shake of the camera.
    pub shake: f32,
    /// The seconds for which a corpse lies whole.
    pub corpse_time: f32,
    /// The seconds in which it then burns away.
    pub dissolve_time: f32,
}

impl Default for CombatSettings {
    fn default() -> Self {
        Self {
            spray: true,
            spray_color: Vec3::new(0.42, 0.008, 0.006),
            hit_stop: 1.0,
            shake: 1.0,
            corpse_time: 3.5,
            dissolve_time: 1.8,
        }
    }
}

impl Section for CombatSettings {
    const NAME: &str = "combat";

    fn fields(&mut self) -> Vec<Field<'_>> {
        vec![
            Field::toggle("spray", &mut self.spray).about("Whether a cut sprays"),
            Field::color("spray_color", &mut self.spray_color, 0.0..=100.0)
                .about("The linear colour of that spray"),
            Field::number("hit_stop", &mut self.hit_stop, 0.0..=10.0)
                .about("Multiplies the length of every hit-stop"),
            Field::number("shake", &mut self.shake, 0.0..=10.0)
                .about("Multiplies every shake of the camera"),
            Field::number("corpse_time", &mut self.corpse_time, 0.0..=3600.0)
                .unit("seconds")
                .about("How long a corpse lies whole"),
            Field::number("dissolve_time", &mut self.dissolve_time, 0.0..=60.0)
                .unit("seconds")
                .about("How long it takes to burn away"),
        ]
    }
}
