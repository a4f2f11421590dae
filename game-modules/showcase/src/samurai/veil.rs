//! Burns away a foe who stands before the lens, and writes it back when the camera has passed.

use super::{hero, moves::MOVES, studio};
use bunraku::prelude::*;
use bunraku_combat::{Aura, Foe, Marker};

/// A foe is in the way within this share of the camera's distance, and so many metres at most.
const SHARE: f32 = 0.65;
const MOST: f32 = 3.4;
/// The share of a body that burns or returns in a tick.
const PACE: f32 = 0.09;

/// It runs on the real clock, as the camera does.
pub(super) fn system() -> System {
    let mut veiled: Vec<(Entity, f32)> = Vec::new();
    let mut blocking = Vec::new();
    System::exclusive("clear the view", move |game| {
        if studio::is_open(game) {
            return Ok(());
        }
        find_blocking(game, &mut blocking)?;
        for foe in &blocking {
            // A newcomer is written into the air first.
            let has_arrived = game.world.get::<&Aura>(*foe).is_ok_and(|it| it.is_whole());
            if has_arrived && veiled.iter().all(|it| it.0 != *foe) {
                // The game does not open with a blaze before the lens.
                veiled.push((*foe, f32::from(game.clocks.ticks() <= 2)));
            }
        }
        veiled.retain_mut(|(entity, burnt)| {
            let found = game.world.query_one_mut::<(Option<&Foe>, &mut Aura)>(*entity);
            let Ok((foe, aura)) = found else { return false };
            *burnt = (*burnt + if blocking.contains(entity) { PACE } else { -PACE }).min(1.0);
            let height = foe.map(|it| it.height).filter(|_| *burnt > 0.0);
            match height {
                Some(height) => aura.dissolve(Vec3::Y * 1.15 * height, Vec3::Y * -0.1, *burnt),
                None => aura.show_whole(),
            }
            height.is_some()
        });
        Ok(())
    })
}

/// One whom a press would hit or mark always shows.
fn find_blocking(game: &mut Context, blocking: &mut Vec<Entity>) -> Result<()> {
    blocking.clear();
    let mut cameras = game.world.query_mut::<(&OrbitCamera, &Transform)>().into_iter();
    let Some((orbit, eye)) = cameras.next() else { return Ok(()) };
    let (eye, reach) = (eye.translation, (SHARE * orbit.distance).min(MOST));
    for (entity, foe, place) in game.world.query_mut::<(Entity, &Foe, &Transform)>() {
        let chest = place.translation + Vec3::Y * 0.7 * foe.height;
        blocking.extend((chest.distance(eye) < reach).then_some(entity));
    }
    if !blocking.is_empty() {
        let (fighter, marker) = (hero::fighter(game)?, game.single::<Marker>()?);
        let targets = MOVES.each_ref().map(|it| fighter.target(it.name));
        let wanted = targets.into_iter().chain([fighter.locked(), marker.candidate()]).flatten();
        for foe in wanted.chain(marker.marks().iter().copied()) {
            blocking.retain(|it| *it != foe);
        }
    }
    Ok(())
}
