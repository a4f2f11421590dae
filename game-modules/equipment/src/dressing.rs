//! Makes entities of what outfits have on.

use crate::{Category, Flames, Item, Outfit, Placement};
use bunraku::{ecs::World, prelude::*};
use bunraku_characters::Socket;
use bunraku_fire::Fire;
use std::sync::Arc;

/// Of a fire that burns on an item: less smoke than a torch's, and more embers.
const SMOKE: f32 = 0.1;
const EMBERS: f32 = 50.0;

/// On the entity of a worn item, which also has a [`ModelInstance`], a `Socket` and perhaps a
/// `Fire`. A game may add to it. It lasts while the item is moved, and ends when that is taken off.
#[derive(Debug)]
pub struct Worn {
    id: String,
    hides: Vec<String>,
    /// The wearer's parts that show again when it is taken off.
    hidden: Vec<usize>,
}

impl Worn {
    /// The item's id.
    pub fn id(&self) -> &str {
        &self.id
    }
}

/// What became of one entry of a loadout.
#[derive(Debug)]
pub(crate) struct Piece {
    pub(crate) id: String,
    pub(crate) is_weapon: bool,
    pub(crate) entity: Option<Entity>,
    pub(crate) fault: Option<String>,
    is_reported: bool,
}

pub(crate) fn system() -> System {
    let mut changed = Vec::new();
    System::exclusive("dress outfits", move |game| {
        let wearers = game.world.query_mut::<(Entity, &Outfit, &ModelInstance)>().into_iter();
        let is_stale = |outfit: &Outfit, body: &ModelInstance| {
            outfit.is_changed || outfit.body.as_ptr() != Arc::as_ptr(body.model())
        };
        changed.extend(wearers.filter(|it| is_stale(it.1, it.2)).map(|it| it.0));
        changed.sort_unstable();
        for wearer in changed.drain(..) {
            dress(game, wearer)?;
            let mut outfit = game.world.get::<&mut Outfit>(wearer).map_err(Error::other)?;
            outfit.pieces.iter_mut().for_each(Piece::report);
        }
        remove_strays(&mut game.world);
        Ok(())
    })
}

pub(crate) fn dress(game: &mut Context, wearer: Entity) -> Result<()> {
    let parts = game.world.query_one_mut::<(&mut Outfit, &ModelInstance)>(wearer);
    let (outfit, body) = parts.map_err(|_| {
        Error::other(format!("{wearer:?} cannot be dressed; give it an `Outfit` and a model"))
    })?;
    let (body, catalogue) = (Arc::clone(body.model()), Arc::clone(&outfit.catalogue));
    let (mut before, loadout) = (std::mem::take(&mut outfit.pieces), outfit.loadout.clone());
    if outfit.body.as_ptr() != Arc::as_ptr(&body) {
        before.clear();
    }

    let mut pieces = Vec::new();
    for (id, placement) in loadout.iter() {
        let old = before.iter().position(|it| it.id == id).map(|it| before.swap_remove(it));
        let mut piece = old.unwrap_or_else(|| Piece::new(id));
        let hung =
            catalogue.item(id).and_then(|it| piece.hang(game, (wearer, &body), it, placement));
        piece.fault = hung.err().map(|it| it.to_string());
        pieces.push(piece);
    }

    let outfit = game.world.query_one_mut::<&mut Outfit>(wearer).map_err(Error::other)?;
    (outfit.pieces, outfit.body, outfit.is_changed) = (pieces, Arc::downgrade(&body), false);
    remove_strays(&mut game.world);
    hide_parts(&game.world, wearer);
    Ok(())
}

impl Piece {
    fn new(id: &str) -> Self {
        Self { id: id.into(), is_weapon: false, entity: None, fault: None, is_reported: false }
    }

    /// An item with no model or no joint has no entity. One whose fire fails is only cold.
    fn hang(
        &mut self,
        game: &mut Context,
        (wearer, body): (Entity, &Arc<Model>),
        item: &Item,
        placement: &Placement,
    ) -> Result<()> {
        let old = self.entity.take().filter(|it| game.world.contains(*it));
        let socket =
            Socket::on(&game.world, wearer, placement.joint_in(body)?, placement.offset())?;
        let entity = match old {
            Some(entity) => entity,
            None => {
                let model = ModelInstance::new(item.source.model(&game.assets, body)?);
                let worn = Worn { id: item.id.clone(), hides: item.hides.clone(), hidden: vec![] };
                game.world.spawn((worn, model.without_decals()))
            }
        };
        game.world.insert(entity, socket).map_err(Error::other)?;
        (self.entity, self.is_weapon) = (Some(entity), item.category == Category::Weapon);

        let burning = game.world.remove_one::<Fire>(entity).ok();
        let Some(flames) = &placement.fire else { return Ok(()) };
        let fire = kindle(&game.world, entity, burning, flames)?;
        game.world.insert_one(entity, fire).map_err(Error::other)
    }

    /// A fault is told once, and not again at each step of a drag.
    fn report(&mut self) {
        let was_reported = std::mem::replace(&mut self.is_reported, self.fault.is_some());
        if let Some(fault) = self.fault.as_ref().filter(|_| !was_reported) {
            log::warn!("the item {}: {fault}", self.id);
        }
    }
}

/// A fire that burns already keeps what the game has set, and its bake if the box is the same.
fn kindle(world: &World, item: Entity, burning: Option<Fire>, flames: &Flames) -> Result<Fire> {
    let mut fire = match burning {
        Some(fire) => fire,
        None => {
            let model = world.get::<&ModelInstance>(item).map_err(Error::other)?;
            Fire::within(&model, flames.region())?.with_smoke(SMOKE).with_embers(EMBERS)
        }
    };
    fire.set_region(Some(flames.region()))?;
    Ok(fire.with_height(flames.height))
}

/// Despawns the items that no outfit has on any more.
fn remove_strays(world: &mut World) {
    let is_stray = |item: Entity, wearer: Entity| {
        let outfit = world.get::<&Outfit>(wearer);
        !outfit.is_ok_and(|it| it.pieces.iter().any(|piece| piece.entity == Some(item)))
    };
    let mut strays = Vec::new();
    for (item, parent) in &mut world.query::<(Entity, &Parent)>().with::<&Worn>() {
        strays.extend(is_stray(item, parent.entity).then_some((item, parent.entity)));
    }
    strays.sort_unstable();
    for (item, wearer) in strays {
        if let (Ok(worn), Ok(mut body)) =
            (world.get::<&Worn>(item), world.get::<&mut ModelInstance>(wearer))
        {
            worn.hidden.iter().for_each(|part| body.set_part_visible(*part, true));
        }
        world.despawn(item).ok();
    }
}

fn hide_parts(world: &World, wearer: Entity) {
    let mut parts = world.query_one::<(&Outfit, &mut ModelInstance)>(wearer);
    let Ok((outfit, body)) = parts.get() else { return };
    for mut worn in outfit.pieces.iter().filter_map(|it| world.get::<&mut Worn>(it.entity?).ok()) {
        let named = worn.hides.iter().filter_map(|name| body.model().parts_named(name).ok());
        let shown: Vec<_> = named.flatten().filter(|part| body.is_part_visible(*part)).collect();
        shown.iter().for_each(|part| body.set_part_visible(*part, false));
        worn.hidden.extend(shown);
    }
}
