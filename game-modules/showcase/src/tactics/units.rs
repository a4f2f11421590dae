//! The two sides, and what each unit can do.

use super::board::{self, Cell, Kind};
use bunraku::{StateHasher, assets::Image, ecs::RefMut, math::IVec2, prelude::*};
use bunraku_navigation::Reachable;
use bunraku_sprites::{
    Held, Sprite, SpritePlace, View,
    builtin::{Adventurer, Item},
};
use std::{f32::consts::FRAC_PI_2, ops::RangeInclusive, sync::Arc};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) enum Side {
    #[default]
    Blue,
    Red,
}

pub(super) struct Class {
    pub(super) name: &'static str,
    fighter: Adventurer,
    items: &'static [Item],
    pub(super) health: u32,
    pub(super) stride: f32,
    /// At a foe's side, and from afar.
    blow: Option<Attack>,
    shot: Option<Attack>,
}

#[derive(Clone)]
pub(super) struct Attack {
    pub(super) name: &'static str,
    /// At a foe who is higher, level, and lower.
    pub(super) sequences: [&'static str; 3],
    pub(super) missile: Option<Item>,
    range: RangeInclusive<u32>,
    power: u32,
}

const STRIKES: [&str; 3] = ["strike_high", "strike_mid", "strike_low"];
const BOWS: [&str; 3] = ["bow_high", "bow_mid", "bow_low"];

const fn blow(name: &'static str, sequences: [&'static str; 3], power: u32) -> Option<Attack> {
    Some(Attack { name, sequences, missile: None, range: 1..=1, power })
}

const fn shot(
    name: &'static str,
    sequences: [&'static str; 3],
    missile: Item,
    range: RangeInclusive<u32>,
    power: u32,
) -> Option<Attack> {
    Some(Attack { name, sequences, missile: Some(missile), range, power })
}

static CLASSES: [Class; 4] = [
    Class {
        name: "Knight",
        fighter: Adventurer::Knight,
        items: &[Item::Sword, Item::Shield],
        health: 16,
        stride: 4.0,
        blow: blow("Slash", ["slash"; 3], 7),
        shot: None,
    },
    Class {
        name: "Squire",
        fighter: Adventurer::Squire,
        items: &[],
        health: 13,
        stride: 5.0,
        blow: blow("Strike", STRIKES, 5),
        shot: shot("Stone", ["stone_throw"; 3], Item::Stone, 2..=3, 3),
    },
    Class {
        name: "Ranger",
        fighter: Adventurer::Ranger,
        items: &[Item::Bow],
        health: 11,
        stride: 4.0,
        blow: None,
        shot: shot("Arrow", BOWS, Item::Arrow, 2..=4, 4),
    },
    Class {
        name: "Mage",
        fighter: Adventurer::Mage,
        items: &[Item::Staff],
        health: 9,
        stride: 3.0,
        blow: None,
        shot: shot("Spark", ["cast"; 3], Item::Orb, 1..=3, 6),
    },
];

/// For each class, who plays it on either side, and where they start.
const CAST: [[(&str, [i32; 2]); 2]; 4] = [
    [("Aldric", [3, 5]), ("Gorm", [8, 5])],
    [("Pip", [3, 7]), ("Rook", [8, 7])],
    [("Wren", [2, 3]), ("Vesna", [8, 2])],
    [("Odile", [1, 6]), ("Maud", [9, 4])],
];

#[derive(Clone)]
pub(super) struct Unit {
    pub(super) name: &'static str,
    pub(super) class: &'static Class,
    pub(super) side: Side,
    pub(super) portrait: Arc<Image>,
    pub(super) cell: Cell,
    pub(super) health: u32,
    pub(super) has_moved: bool,
    pub(super) is_done: bool,
    pub(super) is_guarding: bool,
}

impl Side {
    pub(super) fn palette(self) -> &'static str {
        ["blue", "red"][self as usize]
    }
}

impl Unit {
    pub(super) fn hash(&self, hasher: &mut StateHasher) {
        hasher.integer(self.cell.at.x).integer(self.cell.at.y).integer(self.health);
        hasher.integer(self.has_moved).integer(self.is_done).integer(self.is_guarding);
    }

    pub(super) fn can_act(&self, side: Side) -> bool {
        self.side == side && self.health > 0 && !self.is_done
    }

    /// What it would do to a foe from a cell, and the damage. The high ground adds to that.
    pub(super) fn attack(&self, from: Cell, foe: &Self) -> Option<(&'static Attack, u32)> {
        let (class, advantage) = (self.class, from.height - foe.cell.height);
        let blow = class.blow.as_ref().filter(|_| advantage.abs() < 1.01);
        let mut attacks = blow.into_iter().chain(&class.shot);
        let attack = attacks.find(|it| it.range.contains(&from.steps_to(foe.cell)))?;
        let power = attack.power + u32::from(advantage > 0.3);
        let damage = if foe.is_guarding { power.div_ceil(2) } else { power };
        (foe.side != self.side && foe.health > 0).then_some((attack, damage))
    }

    /// Where it can be this turn. The fallen are in the way too.
    pub(super) fn reach(&self, game: &Context) -> Result<Reachable> {
        let grid = board::grid(all(game).iter().map(|(_, unit)| unit.cell.at))?;
        let budget = if self.has_moved { 0.0 } else { self.class.stride };
        Ok(grid.reach(self.cell.at, budget, board::moves())?)
    }

    /// The cell within its `reach` from which it best attacks a foe, and the damage.
    pub(super) fn post_against(&self, reach: &Reachable, foe: &Self) -> Option<(Cell, u32)> {
        let posts = reach.cells().filter_map(|(at, cost)| {
            let cell = Cell::of(at)?;
            Some((cell, self.attack(cell, foe)?.1, cost))
        });
        let best = posts.min_by(|a, b| b.1.cmp(&a.1).then(a.2.total_cmp(&b.2)));
        best.map(|(cell, damage, _)| (cell, damage))
    }

    /// Shows what it does while it waits.
    pub(super) fn rest(&self, sprite: &mut Sprite) -> Result<()> {
        let is_dry = self.cell.kind != Kind::Water;
        sprite.set_variant((!is_dry).then_some("water"))?;
        sprite.set_tint(if self.is_done && self.health > 0 {
            Vec3::new(0.5, 0.5, 0.6)
        } else {
            Vec3::ONE
        });
        match self.health {
            0 => Ok(()),
            _ if is_dry && self.is_guarding => sprite.keep_playing("guard"),
            health if is_dry && 3 * health <= self.class.health => sprite.keep_playing("kneel"),
            _ => sprite.keep_playing("idle"),
        }
    }
}

/// In a fixed order.
pub(super) fn all(game: &Context) -> Vec<(Entity, Unit)> {
    let mut units = game.world.query::<(Entity, &Unit)>();
    let mut units: Vec<_> = units.iter().map(|(entity, unit)| (entity, unit.clone())).collect();
    units.sort_by_key(|(entity, _)| entity.id());
    units
}

pub(super) fn part<T: bunraku::ecs::Component>(
    game: &Context,
    unit: Entity,
) -> Result<RefMut<'_, T>> {
    game.world.get::<&mut T>(unit).map_err(Error::other)
}

pub(super) fn unit(game: &Context, entity: Entity) -> Result<Unit> {
    Ok(part::<Unit>(game, entity)?.clone())
}

pub(super) fn position(game: &Context, unit: Entity) -> Result<Vec3> {
    Ok(part::<SpritePlace>(game, unit)?.position + Vec3::Y * part::<Sprite>(game, unit)?.lift())
}

pub(super) fn spawn(game: &mut Context) -> Result<()> {
    for (class, players) in CLASSES.iter().zip(CAST) {
        let set = class.fighter.set()?;
        let items = class.items.iter().map(|item| Ok((item.set()?, item.point())));
        let items = items.collect::<Result<Vec<_>>>()?;
        for (side, (name, at)) in [Side::Blue, Side::Red].into_iter().zip(players) {
            let cell = Cell::of(IVec2::from(at)).ok_or_else(|| Error::other("off the map"))?;
            let mut sprite = Sprite::new(&set).with_palette(side.palette())?;
            let portrait = Arc::new(sprite.picture(View::FrontRight, [-15, -42, 30, 30])?);
            sprite.seek(game.random.below(100) as u32);
            let (health, has_moved, is_done, is_guarding) = (class.health, false, false, false);
            let unit =
                Unit { name, class, side, portrait, cell, health, has_moved, is_done, is_guarding };
            let facing = if side == Side::Blue { FRAC_PI_2 } else { -FRAC_PI_2 };
            let unit = game.world.spawn((unit, sprite, SpritePlace::new(cell.top(), facing)));
            for (item, point) in &items {
                game.world.spawn((
                    Sprite::new(item).with_palette(side.palette())?,
                    Held::new(unit, *point),
                ));
            }
        }
    }
    Ok(())
}
