//! A ring under each foe whom a press would hit.

use super::{hero, moves::MOVES};
use bunraku::prelude::*;
use bunraku_particles::Decal;

const COLOR: Vec4 = Vec4::new(3.5, 1.3, 0.35, 1.0);

/// The foe that a decal lies under.
struct Ringed(Entity);

pub(super) fn system() -> System {
    let mut shown = [None; MOVES.len()];
    System::exclusive("ring the targets", move |game| {
        let fighter = hero::fighter(game)?;
        let targets = MOVES.each_ref().map(|it| fighter.target(it.name));
        drop(fighter);
        if std::mem::replace(&mut shown, targets) == targets {
            Ok(())
        } else {
            ring(game, &targets)
        }
    })
}

fn ring(game: &mut Context, targets: &[Option<Entity>]) -> Result<()> {
    let is_stale =
        |(ring, foe): (Entity, &Ringed)| (!targets.contains(&Some(foe.0))).then_some(ring);
    let stale: Vec<_> =
        game.world.query::<(Entity, &Ringed)>().iter().filter_map(is_stale).collect();
    for ring in stale {
        game.world.despawn(ring).map_err(Error::other)?;
    }
    for &foe in targets.iter().flatten() {
        if !game.world.query::<&Ringed>().iter().any(|it| it.0 == foe) {
            let ring = Decal::ring(0.8, 0.1).with_color(COLOR).glowing();
            game.world.spawn((Ringed(foe), Transform::IDENTITY, Parent::new(foe), ring));
        }
    }
    Ok(())
}
