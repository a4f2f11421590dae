//! The camera makes room for an ability, on top of wherever the player has put it.

use bunraku::prelude::*;
use bunraku_combat::{Ability, Readiness, Summoner};

/// Metres back, metres up and radians of pitch.
const SHADOWS: Vec3 = Vec3::new(1.3, 0.0, 0.04);
const JUDGEMENT: Vec3 = Vec3::new(2.8, 1.15, -0.1);
const FLIGHT: Vec3 = Vec3::new(2.8, -0.1, 0.2);
/// The share of the way that each of two filters makes up in a step.
const EASING: f32 = 0.09;

/// The settings `abilities.*`.
pub(super) struct FramingSettings {
    framing: f32,
}

impl Default for FramingSettings {
    fn default() -> Self {
        Self { framing: 1.0 }
    }
}

impl Section for FramingSettings {
    const NAME: &str = "abilities";

    fn fields(&mut self) -> Vec<Field<'_>> {
        vec![
            Field::number("framing", &mut self.framing, 0.0..=3.0)
                .about("Multiplies how far the camera draws back for an ability"),
        ]
    }
}

#[derive(Default)]
pub(super) struct Framing {
    /// After the first filter and after the second.
    eased: [Vec3; 2],
    last_change: Vec3,
}

pub(super) fn ease(game: &mut Context) -> Result<()> {
    let summoner = game.single::<Summoner>()?;
    let goal = if summoner.readiness(Ability::Judgement) == Readiness::Active {
        JUDGEMENT
    } else if summoner.aiming() == Some(Ability::Flight) {
        FLIGHT
    } else if summoner.readiness(Ability::Shadows) == Readiness::Active {
        SHADOWS
    } else {
        Vec3::ZERO
    } * game.settings.get::<FramingSettings>().framing;

    let (mut framing, mut orbit) =
        (game.single_mut::<Framing>()?, game.single_mut::<OrbitCamera>()?);
    let [first, second] = framing.eased;
    let toward =
        |from: Vec3, to: Vec3| if from.distance(to) < 1e-4 { to } else { from.lerp(to, EASING) };
    framing.eased = [toward(first, goal), toward(second, first)];
    let change = framing.eased[1] - second;
    orbit.distance += change.x;
    orbit.target.y += change.y;
    orbit.pitch += change.z;
    framing.last_change = change;
    Ok(())
}

/// Takes back the part of the last step's change that lies after the frame's instant.
pub(super) fn smooth(game: &mut Context) -> Result<()> {
    let early = game.single::<Framing>()?.last_change * (1.0 - game.clocks.step_fraction());
    for (orbit, place) in game.world.query_mut::<(&OrbitCamera, &mut GlobalTransform)>() {
        let shift = Transform::from_xyz(0.0, -early.y - early.z * orbit.distance, -early.x);
        place.nudge(shift.with_rotation(Quat::from_rotation_x(early.z)));
    }
    Ok(())
}
