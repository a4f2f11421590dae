//! Glowing tiles: where the chosen unit can go, whom it can attack, and the way that it would take.

use super::{acts::Script, board::Cell, orders::Battle, units};
use bunraku::{assets::Image, prelude::*};
use bunraku_particles::Decal;
use std::sync::Arc;

const SIDE: u32 = 32;

#[derive(Clone, Copy, PartialEq)]
enum Mark {
    Reach,
    Foe,
    Way,
    Cursor,
}

pub(super) struct Marks {
    shown: Vec<((Vec3, Mark), Entity)>,
    tile: Arc<Image>,
    corners: Arc<Image>,
}

impl Marks {
    pub(super) fn new() -> Result<Self> {
        let drawn = |alpha: fn(u32, u32) -> u8| -> Result<_> {
            let inset = |at: u32| at.min(SIDE - 1 - at);
            let pixels = (0..SIDE * SIDE).flat_map(|at| {
                let (x, y) = (inset(at % SIDE), inset(at / SIDE));
                [255, 255, 255, alpha(x.min(y), x.max(y))]
            });
            Ok(Arc::new(Image::new(SIDE, SIDE, pixels.collect())?))
        };
        let tile = drawn(|edge, _| [0, 0, 255, 200].get(edge as usize).copied().unwrap_or(105))?;
        let corners = drawn(|edge, along| if edge < 3 && along < 10 { 255 } else { 0 })?;
        Ok(Self { shown: Vec::new(), tile, corners })
    }

    fn decal(&self, mark: Mark) -> Decal {
        let image = |image: &Arc<Image>| Decal::image(Arc::clone(image), Vec2::ONE);
        let (decal, color) = match mark {
            Mark::Reach => (image(&self.tile), Vec4::new(0.12, 0.45, 1.5, 0.9)),
            Mark::Foe => (image(&self.tile), Vec4::new(1.7, 0.12, 0.08, 1.0)),
            Mark::Way => (Decal::disc(0.12), Vec4::new(1.6, 1.5, 1.1, 1.0)),
            Mark::Cursor => (image(&self.corners), Vec4::new(1.9, 1.5, 0.5, 1.0)),
        };
        decal.with_color(color).glowing().with_reach(0.08).with_order(mark as i32)
    }
}

fn wanted(game: &Context) -> Result<Vec<(Vec3, Mark)>> {
    let (battle, mut marks) = (game.single::<Battle>()?, Vec::new());
    if game.single::<Script>()?.actor().is_some() || battle.winner.is_some() {
        return Ok(Vec::new());
    }
    if let Some(selected) = battle.selected {
        let unit = units::unit(game, selected)?;
        let reach = unit.reach(game)?;
        marks.extend(reach.cells().filter_map(|(at, _)| Some((Cell::of(at)?, Mark::Reach))));
        let foes =
            units::all(game).into_iter().filter(|(_, it)| unit.post_against(&reach, it).is_some());
        marks.extend(foes.map(|(_, foe)| (foe.cell, Mark::Foe)));
    }
    marks.extend(battle.plan.iter().flat_map(|plan| &plan.path).map(|cell| (*cell, Mark::Way)));
    marks.extend(battle.hovered.filter(|it| it.is_open()).map(|cell| (cell, Mark::Cursor)));
    Ok(marks.into_iter().map(|(cell, mark)| (cell.top(), mark)).collect())
}

pub(super) fn update(game: &mut Context) -> Result<()> {
    let wanted = wanted(game)?;
    let mut shown = std::mem::take(&mut game.single_mut::<Marks>()?.shown);
    shown.retain(|(mark, entity)| wanted.contains(mark) || game.world.despawn(*entity).is_err());
    for (position, mark) in wanted {
        if shown.iter().all(|(it, _)| *it != (position, mark)) {
            let decal = game.single::<Marks>()?.decal(mark);
            shown.push((
                (position, mark),
                game.world.spawn((Transform::from_translation(position), decal)),
            ));
        }
    }
    game.single_mut::<Marks>()?.shown = shown;
    Ok(())
}
