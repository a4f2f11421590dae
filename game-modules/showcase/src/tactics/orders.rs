//! Whose turn it is, and what the mouse asks for.

use super::{
    TacticsSettings,
    acts::{Act, Script},
    board::Cell,
    rival,
    units::{self, Side, Unit, part},
};
use bunraku::prelude::*;
use bunraku_physics::Ray;
use bunraku_sprites::{Sprite, sprite_at};
use bunraku_ui::GameUi;

/// The steps for which a new turn is announced.
pub(super) const ANNOUNCEMENT: u32 = 70;

#[derive(Default)]
pub(super) struct Battle {
    pub(super) side: Side,
    /// Counted from 0.
    pub(super) round: u32,
    /// The steps since the turn began.
    pub(super) clock: u32,
    pub(super) winner: Option<Side>,
    pub(super) selected: Option<Entity>,
    pub(super) hovered: Option<Cell>,
    /// What a click would do.
    pub(super) plan: Option<Plan>,
    /// What the keys and buttons have asked for. It waits until the act in progress is over.
    pub(super) wants_to_guard: bool,
    pub(super) wants_to_end: bool,
}

/// A walk, and then perhaps an attack with its damage.
#[derive(Clone)]
pub(super) struct Plan {
    pub(super) unit: Entity,
    /// Without the start.
    pub(super) path: Vec<Cell>,
    pub(super) attack: Option<(Entity, u32)>,
}

impl Plan {
    /// To walk to a cell, or to attack whoever is on it.
    pub(super) fn toward(game: &Context, entity: Entity, goal: Cell) -> Result<Option<Self>> {
        let unit = units::unit(game, entity)?;
        let reach = unit.reach(game)?;
        let (end, attack) = match units::all(game).iter().find(|(_, it)| it.cell.at == goal.at) {
            None => (goal, None),
            Some((target, foe)) => match unit.post_against(&reach, foe) {
                Some((post, damage)) => (post, Some((*target, damage))),
                None => return Ok(None),
            },
        };
        Ok(reach.path(end.at).map(|path| {
            let path = path.cells()[1..].iter().filter_map(|at| Cell::of(*at)).collect();
            Self { unit: entity, path, attack }
        }))
    }

    pub(super) fn acts(&self) -> impl Iterator<Item = Act> {
        let steps = self.path.iter().map(|cell| Act::Step(*cell));
        steps.chain(self.attack.map(|(foe, damage)| Act::Attack(foe, damage)))
    }
}

pub(super) fn take(game: &mut Context) -> Result<()> {
    let (mut battle, mut script) = (game.single_mut::<Battle>()?, game.single_mut::<Script>()?);
    battle.wants_to_guard |= game.input.was_pressed("guard");
    battle.wants_to_end |= game.input.was_pressed("end_turn");
    (battle.clock, battle.plan, battle.hovered) = (battle.clock + 1, None, under_cursor(game));
    if script.actor().is_some() || battle.winner.is_some() {
        return Ok(());
    }
    let wants_to_guard = std::mem::take(&mut battle.wants_to_guard);
    let wants_to_end = std::mem::take(&mut battle.wants_to_end);
    let all = units::all(game);
    let side = battle.side;
    let mut ready = all.iter().filter(|(_, unit)| unit.can_act(side)).map(|it| it.0);
    let stands = |side| all.iter().any(|(_, unit)| unit.side == side && unit.health > 0);
    battle.selected.take_if(|selected| ready.clone().all(|it| it != *selected));

    if !(stands(Side::Blue) && stands(Side::Red)) {
        (battle.winner, battle.selected) =
            ([Side::Blue, Side::Red].into_iter().find(|it| stands(*it)), None);
        for (entity, _) in all.iter().filter(|(_, unit)| unit.health > 0) {
            let mut sprite = part::<Sprite>(game, *entity)?;
            sprite.set_tint(Vec3::ONE);
            sprite.play("cheer")?;
        }
    } else if ready.clone().next().is_none() {
        return pass_the_turn(game, &mut battle);
    } else if battle.side == Side::Red || game.settings.get::<TacticsSettings>().plays_itself {
        if let Some(unit) = ready.next().filter(|_| battle.clock > ANNOUNCEMENT) {
            script.add(unit, rival::decide(game, unit)?);
        }
    } else if wants_to_end {
        ready.for_each(|unit| script.add(unit, [Act::Guard]));
    } else if let Some(unit) = battle.selected.filter(|_| wants_to_guard) {
        script.add(unit, [Act::Guard]);
    } else {
        obey_the_mouse(game, &mut battle, &mut script)?;
    }
    Ok(())
}

fn obey_the_mouse(game: &Context, battle: &mut Battle, script: &mut Script) -> Result<()> {
    if let Some((unit, cell)) = battle.selected.zip(battle.hovered) {
        battle.plan = Plan::toward(game, unit, cell)?;
    }
    if game.input.was_pressed("cancel") {
        battle.selected = None;
    } else if game.input.was_pressed("choose") {
        if let Some(plan) = battle.plan.take() {
            script.add(plan.unit, plan.acts());
        } else {
            let is_chosen = |unit: &Unit| {
                unit.can_act(battle.side) && battle.hovered.is_some_and(|it| it.at == unit.cell.at)
            };
            battle.selected = units::all(game).iter().find(|it| is_chosen(&it.1)).map(|it| it.0);
        }
    }
    Ok(())
}

fn pass_the_turn(game: &Context, battle: &mut Battle) -> Result<()> {
    battle.side = if battle.side == Side::Blue { Side::Red } else { Side::Blue };
    (battle.round, battle.clock) = (battle.round + u32::from(battle.side == Side::Blue), 0);
    for (unit, sprite) in &mut game.world.query::<(&mut Unit, &mut Sprite)>() {
        (unit.has_moved, unit.is_done) = (false, false);
        unit.is_guarding &= unit.side != battle.side;
        unit.rest(sprite)?;
    }
    Ok(())
}

/// The cell of the unit whose texels the cursor is on, or else the block that it is on.
fn under_cursor(game: &Context) -> Option<Cell> {
    let cursor = game.input.cursor().filter(|_| !game.ui().hovered())?;
    let ray = Ray::through(game, cursor)?;
    let block = Cell::hit_by(ray);
    let is_unit = |entity| game.world.satisfies::<&Unit>(entity);
    let unit = sprite_at(game, cursor, is_unit).filter(|(_, depth)| {
        block.is_none_or(|(_, distance)| *depth < super::camera::NEAR + distance + 0.7)
    });
    unit.and_then(|(it, _)| Some(units::unit(game, it).ok()?.cell)).or(block.map(|it| it.0))
}
