//! An orbit camera that looks over the samurai's shoulder, and trails a little behind each move.

use super::hero;
use crate::stage::aim_camera;
use bunraku::{STEP, prelude::*, render::Projection};

/// The share of its way to the samurai that the focus goes in a step. It is slower upward, so that
/// a jump rises in the picture.
const EAGERNESS: f32 = 0.16;
const UPWARD_EAGERNESS: f32 = 0.07;
/// Doublings of the distance a second.
const ZOOM_SPEED: f32 = 1.5;

/// What the camera follows.
struct Focus;

pub(super) fn spawn(game: &mut Context) -> Result<()> {
    let focus = game.world.spawn((Focus, Transform::from_translation(place_of_hero(game)?)));
    let orbit = OrbitCamera::new(Vec3::Y * 1.25, 5.2).with_angles(0.0, 0.12).following(focus);
    let mut orbit = aim_camera(&game.settings, orbit);
    (orbit.pitch_limits, orbit.distance_limits, orbit.shoulder) = (-0.35..=1.3, 2.0..=14.0, 0.7);
    let lens = Camera::new(Projection::Perspective { field_of_view: 0.85, near: 0.1 });
    game.world.spawn((orbit, lens, Transform::IDENTITY));
    Ok(())
}

pub(super) fn trail(game: &mut Context) -> Result<()> {
    let goal = place_of_hero(game)?;
    for focus in game.world.query_mut::<&mut Transform>().with::<&Focus>() {
        let way = goal - focus.translation;
        let vertical = if way.y > 0.0 { UPWARD_EAGERNESS } else { EAGERNESS };
        focus.translation += way * Vec3::splat(EAGERNESS).with_y(vertical);
    }
    Ok(())
}

/// The wheel zooms any orbit camera, and this does it for keys and a gamepad.
pub(super) fn zoom(game: &mut Context) -> Result<()> {
    let push = game.input.axis("zoom");
    // In a pause, a gamepad's cross is the options'.
    if push != 0.0 && !(game.clocks.is_paused() && game.input.uses_gamepad()) {
        // Steering holds it within its limits.
        game.single_mut::<OrbitCamera>()?.distance *= libm::exp2f(push * ZOOM_SPEED * STEP);
    }
    Ok(())
}

fn place_of_hero(game: &Context) -> Result<Vec3> {
    Ok(game.world.get::<&Transform>(hero::find(game)?).map_err(Error::other)?.translation)
}
