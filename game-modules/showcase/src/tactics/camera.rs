//! A long lens that circles the diorama in eighths of a turn.

use super::{acts::Script, board, units};
use bunraku::{prelude::*, render::Projection};
use std::f32::consts::FRAC_PI_4;

/// Metres from what it looks at.
pub(super) const DISTANCE: f32 = 32.0;
pub(super) const NEAR: f32 = 4.0;
const PITCH: f32 = 0.56;
/// The metres that the picture's height covers, from near to far.
const ZOOMS: [f32; 3] = [5.625, 7.5, 11.25];
/// The share of the way to its goal that it goes in a tick.
const EASE: f32 = 0.12;

struct Rig {
    step: i32,
    zoom: usize,
    yaw: f32,
    height: f32,
    target: Vec3,
    focus: Vec3,
}

fn middle() -> Vec3 {
    Vec3::new(board::SIZE.x as f32 / 2.0, 1.55, board::SIZE.y as f32 / 2.0)
}

pub(super) fn spawn(game: &mut Context) {
    let (zoom, target) = (ZOOMS.len() - 1, middle());
    let rig = Rig { step: 1, zoom, yaw: FRAC_PI_4, height: ZOOMS[zoom], target, focus: target };
    let (camera, place) = rig.view();
    game.world.spawn((rig, camera, place));
}

impl Rig {
    fn view(&self) -> (Camera, Transform) {
        let turn = |axis: Vec3, angle: f32| {
            let (sine, cosine) = libm::sincosf(angle / 2.0);
            Quat::from_vec4((axis * sine).extend(cosine))
        };
        let rotation = turn(Vec3::Y, self.yaw) * turn(Vec3::X, -PITCH);
        let field_of_view = 2.0 * libm::atanf(self.height / 2.0 / DISTANCE);
        let place = Transform::from_translation(self.target + rotation * Vec3::Z * DISTANCE);
        (
            Camera::new(Projection::Perspective { field_of_view, near: NEAR }),
            place.with_rotation(rotation),
        )
    }
}

/// The nearer it is, the more it follows whoever acts.
pub(super) fn steer(game: &mut Context) -> Result<()> {
    let actor =
        game.single::<Script>()?.actor().or(game.single::<super::orders::Battle>()?.selected);
    let focus = actor.map(|unit| units::position(game, unit)).transpose()?;
    let pressed = |action| i32::from(game.input.was_pressed(action));
    let (turn, wheel) = (pressed("turn_right") - pressed("turn_left"), game.input.wheel());
    for (rig, camera, place) in game.world.query_mut::<(&mut Rig, &mut Camera, &mut Transform)>() {
        rig.step += turn;
        let farther = isize::from(wheel < 0.0) - isize::from(wheel > 0.0);
        rig.zoom = rig.zoom.saturating_add_signed(farther).min(ZOOMS.len() - 1);
        rig.focus = focus.map_or(rig.focus, |it| it + Vec3::Y * 0.5);
        let following = [0.9, 0.55, 0.0][rig.zoom];
        let eased = |now: f32, goal: f32| {
            if (goal - now).abs() < 1e-3 { goal } else { now + (goal - now) * EASE }
        };
        rig.yaw = eased(rig.yaw, rig.step as f32 * FRAC_PI_4);
        rig.height = eased(rig.height, ZOOMS[rig.zoom]);
        rig.target += (middle() + (rig.focus - middle()) * following - rig.target) * (EASE / 2.0);
        (*camera, *place) = rig.view();
    }
    Ok(())
}
