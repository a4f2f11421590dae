//! How the computer leads a unit.

use super::{
    acts::Act,
    board::{self, Cell},
    orders::Plan,
    units,
};
use bunraku::prelude::*;

/// It fells whom it can, or else hurts the most. With nobody in range, it closes in and guards.
pub(super) fn decide(game: &Context, entity: Entity) -> Result<Vec<Act>> {
    let (unit, all) = (units::unit(game, entity)?, units::all(game));
    let reach = unit.reach(game)?;
    let foes = all.iter().map(|(_, it)| it).filter(|it| it.side != unit.side && it.health > 0);
    let worth = |foe: &units::Unit| {
        let (_, damage) = unit.post_against(&reach, foe)?;
        Some((damage >= foe.health, damage, u32::MAX - foe.health))
    };
    let victim = foes.clone().filter_map(|foe| Some((worth(foe)?, foe.cell))).max_by_key(|it| it.0);

    let fallen = all.iter().filter(|(_, it)| it.health == 0).map(|(_, it)| it.cell.at);
    let (grid, mut nearest) = (board::grid(fallen)?, (f32::INFINITY, unit.cell));
    for (at, _) in reach.cells().filter(|_| victim.is_none()) {
        let ways = foes.clone().filter_map(|foe| grid.path(at, foe.cell.at, board::moves()).ok());
        let left = ways.map(|way| way.cost()).fold(f32::INFINITY, f32::min);
        if let Some(cell) = Cell::of(at).filter(|_| left < nearest.0) {
            nearest = (left, cell);
        }
    }
    let plan = Plan::toward(game, entity, victim.map_or(nearest.1, |it| it.1))?;
    let guard = victim.is_none().then_some(Act::Guard);
    Ok(plan.iter().flat_map(Plan::acts).chain(guard).collect())
}
