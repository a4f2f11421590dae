//! The camera makes room for an ability, on top of wherever the player has put it.

use bunraku::prelude::*;
use bunraku_combat::{Ability, Readiness, Summoner};

/// Metres back, metres up and radians of pitch.
const SHADOWS: Vec3 = Vec3::new(1.3, 0.0, 0.04);
const JUDGEMENT: Vec3 = Vec3::new(2.8, 1.15, -0.1);
const FLIGHT: Vec3 = Vec3::new(2.8, -0.1, 0.2);
/// The further metres back that keep a seal in view, for each radian that the camera looks down.
const STEEP: f32 = 7.0;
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
    /// The least and the most distance and pitch that the player can reach with no ability.
    limits: [Vec2; 2],
}

fn goal(game: &Context, pitch: f32) -> Result<Vec3> {
    let summoner = game.single::<Summoner>()?;
    let goal = if summoner.readiness(Ability::Judgement) == Readiness::Active {
        JUDGEMENT + Vec3::X * (STEEP * (pitch - 0.2).max(0.0))
    } else if summoner.aiming() == Some(Ability::Flight) {
        FLIGHT
    } else if summoner.readiness(Ability::Shadows) == Readiness::Active {
        SHADOWS
    } else {
        Vec3::ZERO
    };
    Ok(goal * game.settings.get::<FramingSettings>().framing)
}

pub(super) fn ease(game: &mut Context) -> Result<()> {
    let (mut framing, mut orbit) =
        (game.single_mut::<Framing>()?, game.single_mut::<OrbitCamera>()?);
    let [first, second] = framing.eased;
    let goal = goal(game, orbit.pitch - second.z)?;
    let toward =
        |from: Vec3, to: Vec3| if from.distance(to) < 1e-4 { to } else { from.lerp(to, EASING) };
    framing.eased = [toward(first, goal), toward(second, first)];
    let (offset, change) = (framing.eased[1], framing.eased[1] - second);
    framing.last_change = change;
    if second == Vec3::ZERO {
        framing.limits = [&orbit.distance_limits, &orbit.pitch_limits]
            .map(|it| Vec2::new(*it.start(), *it.end()));
    }
    // The limits move too, or they would swallow a change that is later taken back in full.
    let [distances, pitches] = [framing.limits[0] + offset.x, framing.limits[1] + offset.z];
    orbit.distance_limits = distances.x..=distances.y;
    orbit.pitch_limits = pitches.x..=pitches.y.min(1.55);
    orbit.distance += change.x;
    orbit.target.y += change.y;
    orbit.pitch += change.z;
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
