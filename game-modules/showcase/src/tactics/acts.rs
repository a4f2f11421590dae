//! Plays orders out, one after the other. The sprites' own events time the blows.

use super::{
    board::{Cell, Kind},
    units::{self, Unit, part},
};
use bunraku::{STEP, prelude::*};
use bunraku_particles::{Emitter, ParticleEffect, ParticleLayer};
use bunraku_sprites::{
    Condition, Flight, Held, Sprite, SpriteLeap, SpritePlace, SpriteSet, builtin::Item,
};
use std::{collections::VecDeque, sync::Arc};

/// The steps that a walk to the next cell takes, and a shove.
const WALK: u32 = 16;
const SHOVE: u32 = 10;
/// A greater difference in height is jumped, and a greater drop hurts.
const STAIR: f32 = 0.3;
const FALL_DAMAGE: u32 = 2;
/// Metres.
const WADING: f32 = 0.25;
const GRAVITY: f32 = 16.0;
const CHEST: Vec3 = Vec3::new(0.0, 0.55, 0.0);

#[derive(Clone, Copy)]
pub(super) enum Act {
    Step(Cell),
    /// Whom, and the damage.
    Attack(Entity, u32),
    Guard,
    /// Is pushed to a cell, and drops onto it.
    Shoved(Cell),
    /// Loses health, and shivers or falls.
    Suffer(u32),
}

pub(super) struct Script {
    queue: VecDeque<(Entity, Act)>,
    /// The steps of the first act so far.
    clock: u32,
    missile: Option<Entity>,
    missiles: Vec<(Item, Arc<SpriteSet>)>,
    sparks: ParticleEffect,
    dust: ParticleEffect,
    /// Damage to show: where, how much, and the step at which it was dealt.
    pub(super) numbers: Vec<(Vec3, u32, u64)>,
}

impl Script {
    pub(super) fn new() -> Result<Self> {
        let missiles = [Item::Stone, Item::Arrow, Item::Orb].map(|it| Ok((it, it.set()?)));
        Ok(Self {
            queue: VecDeque::new(),
            clock: 0,
            missile: None,
            missiles: missiles.into_iter().collect::<Result<_>>()?,
            sparks: ParticleEffect::new([ParticleLayer::sparks().with_size(0.03..=0.06)])?,
            dust: ParticleEffect::new([ParticleLayer::dust()])?,
            numbers: Vec::new(),
        })
    }

    pub(super) fn add(&mut self, unit: Entity, acts: impl IntoIterator<Item = Act>) {
        self.queue.extend(acts.into_iter().map(|act| (unit, act)));
    }

    /// Who is acting, if anyone is.
    pub(super) fn actor(&self) -> Option<Entity> {
        self.queue.front().map(|(unit, _)| *unit)
    }
}

pub(super) fn run(game: &mut Context) -> Result<()> {
    let mut script = game.single_mut::<Script>()?;
    script.numbers.retain(|(.., dealt)| game.clocks.steps() < dealt + 60);
    let (next, clock) = (script.queue.front().copied(), script.clock);
    drop(script);
    raise_dust(game)?;
    let Some((unit, act)) = next else { return rest(game) };
    let is_over = match act {
        Act::Step(to) => step(game, unit, to, clock)?,
        Act::Attack(foe, damage) => attack(game, unit, foe, damage, clock)?,
        Act::Shoved(to) => give_way(game, unit, to, clock)?,
        Act::Suffer(damage) => suffer(game, unit, damage, clock)?,
        Act::Guard => {
            let mut unit = part::<Unit>(game, unit)?;
            (unit.is_guarding, unit.is_done) = (true, true);
            true
        }
    };
    let mut script = game.single_mut::<Script>()?;
    script.clock = if is_over { 0 } else { clock + 1 };
    if is_over {
        script.queue.pop_front();
    }
    Ok(())
}

fn rest(game: &Context) -> Result<()> {
    let mut units = game.world.query::<(&Unit, &mut Sprite)>();
    let mut resting = units.iter().filter(|(_, sprite)| sprite.action() != "cheer");
    resting.try_for_each(|(unit, sprite)| unit.rest(sprite))
}

/// Standing and walking are drawn for water. In other poses, the water hides a unit's legs.
pub(super) fn sink(game: &mut Context) -> Result<()> {
    let first = game.single::<Script>()?.queue.front().copied();
    let mover =
        first.filter(|(_, act)| matches!(act, Act::Step(_) | Act::Shoved(_))).map(|it| it.0);
    for (entity, unit, sprite, place) in
        game.world.query_mut::<(Entity, &Unit, &Sprite, &mut SpritePlace)>()
    {
        if unit.cell.kind == Kind::Water && Some(entity) != mover {
            let is_drawn_wet = ["idle", "walk"].contains(&sprite.action())
                && sprite.condition() == Condition::Normal;
            let depth = if is_drawn_wet || unit.health == 0 { 0.0 } else { WADING };
            place.teleport(unit.cell.top() - Vec3::Y * depth);
        }
    }
    Ok(())
}

fn raise_dust(game: &mut Context) -> Result<()> {
    let mut sprites = game.world.query::<(&Sprite, &SpritePlace)>().with::<&Unit>();
    let landed = sprites.iter().find(|(it, _)| it.raised("land") || it.raised("thud"));
    let place = landed.map(|(_, place)| Transform::from_translation(place.position));
    drop(sprites);
    if let Some(place) = place {
        let dust = Emitter::once(&game.single::<Script>()?.dust);
        game.world.spawn((Transform { scale: Vec3::splat(0.5), ..place }, dust));
    }
    Ok(())
}

/// Each of these returns whether its act is over.
fn step(game: &mut Context, entity: Entity, to: Cell, clock: u32) -> Result<bool> {
    let from = units::unit(game, entity)?.cell;
    let jumps = (to.height - from.height).abs() > STAIR;
    if clock == 0 && jumps {
        game.world
            .insert_one(entity, SpriteLeap::new(from.top(), to.top()))
            .map_err(Error::other)?;
    }
    let (mut sprite, mut place) =
        (part::<Sprite>(game, entity)?, part::<SpritePlace>(game, entity)?);
    if clock == 0 {
        place.face(to.top());
        if jumps { sprite.play("jump")? } else { sprite.keep_playing("walk")? }
    }
    let share = (clock + 1) as f32 / WALK as f32;
    let is_over = if jumps { clock > 0 && sprite.raised("land") } else { clock + 1 == WALK };
    if !jumps {
        place.position = from.top() * (1.0 - share) + to.top() * share;
    }
    let under = if is_over || (!jumps && share > 0.5) { to } else { from };
    let is_wading = under.kind == Kind::Water && sprite.lift() == 0.0;
    sprite.set_variant(is_wading.then_some("water"))?;
    if is_over {
        let mut unit = part::<Unit>(game, entity)?;
        (unit.cell, unit.has_moved) = (to, true);
    }
    Ok(is_over)
}

fn attack(
    game: &mut Context,
    entity: Entity,
    target: Entity,
    damage: u32,
    clock: u32,
) -> Result<bool> {
    let (unit, foe) = (units::unit(game, entity)?, units::unit(game, target)?);
    let Some((attack, _)) = unit.attack(unit.cell, &foe) else { return Ok(true) };
    if clock == 0 {
        let rise = foe.cell.height - unit.cell.height;
        let aim = usize::from(rise <= STAIR) + usize::from(rise < -STAIR);
        part::<SpritePlace>(game, entity)?.face(foe.cell.top());
        part::<SpritePlace>(game, target)?.face(unit.cell.top());
        part::<Sprite>(game, entity)?.play(attack.sequences[aim])?;
        return Ok(false);
    }
    let has_hit = match attack.missile {
        Some(item) => fly(game, entity, item, &unit, &foe)?,
        None => part::<Sprite>(game, entity)?.raised("hit"),
    };
    if has_hit {
        part::<Unit>(game, entity)?.is_done = true;
        let sparks = Emitter::once(&game.single::<Script>()?.sparks);
        game.world.spawn((Transform::from_translation(foe.cell.top() + CHEST), sparks));
        game.clocks.hit_stop(0.06);

        let is_free = |cell: &Cell| {
            cell.is_open() && units::all(game).iter().all(|it| it.1.cell.at != cell.at)
        };
        let behind = Cell::of(2 * foe.cell.at - unit.cell.at).filter(is_free).filter(|it| {
            attack.missile.is_none()
                && !foe.is_guarding
                && damage < foe.health
                && it.height <= foe.cell.height
        });
        let mut script = game.single_mut::<Script>()?;
        script.add(target, behind.map(Act::Shoved));
        let fall =
            behind.filter(|it| it.height < foe.cell.height - STAIR).map_or(0, |_| FALL_DAMAGE);
        script.add(target, [Act::Suffer(damage + fall)]);
    }
    Ok(has_hit)
}

/// Puts a missile into the hand, and returns whether it has arrived.
fn fly(game: &mut Context, entity: Entity, item: Item, unit: &Unit, foe: &Unit) -> Result<bool> {
    let missile = game.single::<Script>()?.missile;
    if let Some(missile) = missile {
        let has_landed = part::<Flight>(game, missile).is_ok_and(|it| it.has_landed());
        if has_landed {
            game.single_mut::<Script>()?.missile = None;
            game.world.despawn(missile).map_err(Error::other)?;
        }
        return Ok(has_landed);
    }
    if item == Item::Stone && !part::<Sprite>(game, entity)?.raised("grab") {
        return Ok(false);
    }
    let (target, cells) = (foe.cell.top() + CHEST, unit.cell.steps_to(foe.cell));
    let held = Held::new(entity, item.point());
    let held = match item {
        Item::Arrow => held.shot_at(target, 0.15 * cells as f32, 6 + 4 * cells),
        Item::Stone => held.thrown_at(target, 0.35 * cells as f32, 12 + 6 * cells),
        _ => held.thrown_at(target, 0.1, 8 + 6 * cells),
    };
    let set =
        game.single::<Script>()?.missiles.iter().find(|it| it.0 == item).map(|it| it.1.clone());
    let sprite = Sprite::new(&set.ok_or_else(|| Error::other(format!("{item:?} does not fly")))?);
    let missile = if item == Item::Orb {
        let glow = PointLight::new(Vec3::new(0.35, 0.9, 1.0), 2.5).with_range(3.0);
        let place = Transform::from_translation(unit.cell.top() + CHEST);
        game.world.spawn((sprite.unlit(), held, place, glow))
    } else {
        game.world.spawn((sprite, held))
    };
    game.single_mut::<Script>()?.missile = Some(missile);
    Ok(false)
}

fn give_way(game: &Context, entity: Entity, to: Cell, clock: u32) -> Result<bool> {
    let (mut unit, mut sprite) = (part::<Unit>(game, entity)?, part::<Sprite>(game, entity)?);
    match clock {
        0 => sprite.set_condition(Condition::Hurt),
        SHOVE => sprite.set_condition(Condition::Falling),
        _ => {}
    }
    let share = ((clock + 1) as f32 / SHOVE as f32).min(1.0);
    let mut position = unit.cell.top() * (1.0 - share) + to.top() * share;
    let falling = (clock + 3).saturating_sub(SHOVE) as f32 * STEP;
    position.y = (unit.cell.height - GRAVITY / 2.0 * falling * falling).max(to.height);
    part::<SpritePlace>(game, entity)?.position = position;
    let is_over = position == to.top();
    if is_over {
        unit.cell = to;
        sprite.set_variant((to.kind == Kind::Water).then_some("water"))?;
    }
    Ok(is_over)
}

fn suffer(game: &Context, entity: Entity, damage: u32, clock: u32) -> Result<bool> {
    let (mut unit, mut sprite) = (part::<Unit>(game, entity)?, part::<Sprite>(game, entity)?);
    if clock == 0 {
        unit.health = unit.health.saturating_sub(damage);
        game.single_mut::<Script>()?.numbers.push((unit.cell.top(), damage, game.clocks.steps()));
        sprite.set_condition(if unit.health > 0 { Condition::Hurt } else { Condition::Normal });
        if unit.health == 0 {
            sprite.play("fall")?;
        }
    }
    sprite.set_flash(0.8 - clock as f32 / 8.0);
    Ok(sprite.condition() == Condition::Normal && sprite.action() != "fall")
}
