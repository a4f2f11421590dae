//! What can be tuned.

use bunraku::prelude::*;

/// The settings `physics.*`.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct PhysicsSettings {
    /// The downward acceleration of props. Controllers and ragdolls have their own.
    pub gravity: f32,
    /// The newtons with which a character pushes a prop that it walks into.
    pub push_force: f32,
    /// The speed up to which it does.
    pub push_speed: f32,
}

impl Default for PhysicsSettings {
    fn default() -> Self {
        Self { gravity: 9.81, push_force: 600.0, push_speed: 1.6 }
    }
}

impl Section for PhysicsSettings {
    const NAME: &str = "physics";

    fn fields(&mut self) -> Vec<Field<'_>> {
        vec![
            Field::number("gravity", &mut self.gravity, 0.0..=100.0)
                .unit("m/s²")
                .about("The downward acceleration of props"),
            Field::number("push_force", &mut self.push_force, 0.0..=1e6)
                .unit("N")
                .about("How hard characters push the props that they walk into"),
            Field::number("push_speed", &mut self.push_speed, 0.0..=100.0)
                .unit("m/s")
                .about("The speed up to which characters push props"),
        ]
    }
}
