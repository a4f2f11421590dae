//! The lift, the gate, and the way out behind it.

use super::hero::Hero;
use super::scenery::{GALLERY_HEIGHT, LIFT, props};
use super::{find, gems};
use bunraku::math::vec3;
use bunraku::{STEP, prelude::*, saving::Saved};
use bunraku_physics::{Collider, Platform, Trigger};

/// The steps of a wait and a journey, which is half of the lift's round.
const LIFT_LEG: u64 = 240;
/// The share of those for which it waits.
const LIFT_WAIT: f32 = 0.4;
const GATE_SHUT: Vec3 = vec3(0.0, props::GATE_SIZE.y / 2.0, -9.0);
const GATE_RISE: f32 = 2.7;
const GATE_SPEED: f32 = 1.2;

struct Lift;
struct Gate;

pub(super) fn spawn(game: &mut Context) -> Result<()> {
    let floor = Collider::cuboid(props::LIFT_SIZE)?.at(Vec3::NEG_Y * props::LIFT_SIZE.y / 2.0);
    let machines = [
        ("lift", LIFT, props::lift()?, floor),
        ("gate", GATE_SHUT, props::gate()?, Collider::cuboid(props::GATE_SIZE)?),
    ];
    let [lift, gate] = machines.map(|(name, at, model, shape)| {
        let (place, body) = (Transform::from_translation(at), ModelInstance::new(model));
        game.world.spawn((Saved::new(name), place, body, shape, Platform::default()))
    });
    game.world.insert_one(lift, Lift).map_err(Error::other)?;
    game.world.insert_one(gate, Gate).map_err(Error::other)?;

    let passage = Collider::cuboid(vec3(2.6, 3.0, 1.0))?;
    let place = Transform::from_xyz(0.0, 1.5, -11.5);
    game.world.spawn((Saved::new("exit"), place, passage, Trigger::default()));
    Ok(())
}

pub(super) fn work(game: &mut Context) -> Result<()> {
    let steps = game.clocks.steps();
    let share = (steps % LIFT_LEG) as f32 / LIFT_LEG as f32;
    let journey = ((share - LIFT_WAIT) / (1.0 - LIFT_WAIT)).max(0.0);
    let eased = journey * journey * (3.0 - 2.0 * journey);
    let raised = if (steps / LIFT_LEG).is_multiple_of(2) { eased } else { 1.0 - eased };
    for place in game.world.query_mut::<&mut Transform>().with::<&Lift>() {
        place.translation.y = LIFT.y + (GALLERY_HEIGHT - LIFT.y) * raised;
    }

    if gems::gathered(game) == gems::COUNT {
        for place in game.world.query_mut::<&mut Transform>().with::<&Gate>() {
            let height = place.translation.y + GATE_SPEED * STEP;
            place.translation.y = height.min(GATE_SHUT.y + GATE_RISE);
        }
        if game.single::<Trigger>()?.entered().contains(&find::<Hero>(game)?) {
            game.single_mut::<Hero>()?.is_out = true;
        }
    }
    Ok(())
}
