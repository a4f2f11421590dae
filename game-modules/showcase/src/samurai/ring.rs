//! Keeps the ring of foes as the settings have it.

use super::StageSettings;
use bunraku::prelude::*;
use bunraku_combat::FoeRing;

pub(super) fn follow_settings(game: &mut Context) -> Result<()> {
    let &StageSettings { foes, nearest, farthest, .. } = game.settings.get();
    let mut ring = game.single_mut::<FoeRing>()?;
    let lost_slots = ring.count.saturating_sub(foes as usize);
    (ring.count, ring.inner_radius, ring.outer_radius) = (foes as usize, nearest, farthest);
    drop(ring);
    // A ring would leave those of its last slots standing.
    if lost_slots > 0 {
        dismiss(game, lost_slots)?;
    }
    Ok(())
}

/// Despawns up to `count` of its foes, from the last, and tells how many.
pub(super) fn dismiss(game: &mut Context, count: usize) -> Result<usize> {
    let foes = Vec::from_iter(game.single::<FoeRing>()?.foes());
    Ok(foes.into_iter().rev().take(count).filter(|foe| game.world.despawn(*foe).is_ok()).count())
}
