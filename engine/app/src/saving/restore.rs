//! Brings a game that has just started to the state of a saved one.

use super::{
    Registry, Roster, SaveFile, Saved,
    entity::Links,
    file::{SavedEntity, Values},
    layout::{Order, read_ids, reserve_ids},
    registry::{Part, Pass, Restoration},
};
use crate::{App, Context, GlobalTransform, Parent, Result, components::transform};
use hecs::{Entity, TypeInfo, World};
use std::collections::{BTreeMap, BTreeSet};
use toml::Spanned;

/// An entity of the file.
struct Arrival<'a> {
    saved: &'a SavedEntity,
    old: Entity,
    /// What it is in this game, once that is known.
    new: Option<Entity>,
    /// Whether the scene's start did not make it.
    is_respawned: bool,
}

impl SaveFile {
    /// A failure leaves `app` half changed, so it must be one that nobody plays yet.
    pub(crate) fn restore(&self, app: &mut App) -> Result<()> {
        let (game, registry) = (&mut app.context, &app.saved_parts);
        let roster = app.roster.get_or_insert_with(|| Roster::of(&game.world));
        let is_scene_unchanged = roster.fingerprint == self.contents.start;
        let order = self.contents.layout.read(self)?;
        let mut arrivals = self.arrivals(&order)?;
        self.warn_of_unknown_parts(registry);

        find_in_start(&mut arrivals, roster, &game.world, is_scene_unchanged);
        self.despawn_the_gone(&arrivals, roster, &mut game.world);
        if is_scene_unchanged {
            respawn_with_old_ids(&mut arrivals, &mut game.world);
            order.restore_free_ids(&mut game.world);
        }
        for arrival in &mut arrivals {
            if arrival.is_respawned {
                arrival.new.get_or_insert_with(|| game.world.spawn(()));
            }
        }

        let saved = arrivals.iter().filter_map(|it| Some((it.old, it.new?))).collect();
        Links { saved, is_scene_unchanged }
            .apply_during(|| self.fill(&arrivals, registry, game))?;
        transform::tidy(&mut game.world);
        if is_scene_unchanged {
            let own = [TypeInfo::of::<Saved>(), TypeInfo::of::<GlobalTransform>()];
            order.arrange(&mut game.world, registry.parts.iter().map(|it| it.kind).chain(own));
            self.note_differences(app);
        }
        Ok(())
    }

    /// Whether this game can read all that it knows of the file.
    pub(super) fn check(&self, registry: &Registry) -> Result<()> {
        self.arrivals(&self.contents.layout.read(self)?)?;
        let components = self.contents.entities.iter().map(|entity| &entity.components);
        for values in components.chain([&self.contents.state]) {
            for part in &registry.parts {
                values.get(part.name).map(|value| self.read(part, value)).transpose()?;
            }
        }
        Ok(())
    }

    fn arrivals<'a>(&'a self, order: &Order) -> Result<Vec<Arrival<'a>>> {
        let mut live: BTreeSet<_> = order.live().collect();
        let arrival = |saved: &'a SavedEntity| {
            let old = read_ids(saved.id.get_ref(), 1).and_then(|ids| ids.first().copied());
            let old = old.filter(|old| live.remove(old)).ok_or_else(|| {
                self.error_at(&saved.id, "this id is repeated or unknown; use another save")
            })?;
            Ok(Arrival { saved, old, new: None, is_respawned: false })
        };
        self.contents.entities.iter().map(arrival).collect()
    }

    fn warn_of_unknown_parts(&self, registry: &Registry) {
        let components = self.contents.entities.iter().flat_map(|it| it.components.keys());
        for name in components.chain(self.contents.state.keys()).collect::<BTreeSet<_>>() {
            if registry.parts.iter().all(|part| part.name != name) {
                log::warn!(
                    "the save holds {name:?}, which this game does not know; it is left out"
                );
            }
        }
    }

    /// Their children go too, unless the save has a use for them.
    fn despawn_the_gone(&self, arrivals: &[Arrival<'_>], roster: &Roster, world: &mut World) {
        let kept: BTreeSet<_> = arrivals.iter().filter_map(|arrival| arrival.new).collect();
        let gone: BTreeSet<_> = self.contents.gone.iter().collect();
        let mut doomed: Vec<_> = roster
            .identities
            .iter()
            .filter(|(_, it)| gone.contains(it))
            .map(|(it, _)| *it)
            .collect();
        loop {
            doomed.retain(|entity| !kept.contains(entity));
            if doomed.is_empty() {
                return;
            }
            doomed.drain(..).for_each(|entity| _ = world.despawn(entity));
            let mut children = world.query::<(Entity, &Parent)>();
            let orphans = children.iter().filter(|(_, parent)| !world.contains(parent.entity));
            doomed.extend(orphans.map(|(child, _)| child));
        }
    }

    fn fill(
        &self,
        arrivals: &[Arrival<'_>],
        registry: &Registry,
        game: &mut Context,
    ) -> Result<()> {
        let present = || arrivals.iter().filter_map(|arrival| Some((arrival, arrival.new?)));
        let respawned = || present().filter(|(arrival, _)| arrival.is_respawned);
        let pass = |pass, values, entity, game: &mut Context| {
            let mut parts = registry.parts.iter().filter(|part| part.pass == pass);
            parts.try_for_each(|part| self.restore_part(part, values, entity, game))
        };
        for (arrival, entity) in present() {
            game.world.insert_one(entity, Saved::new(arrival.saved.name.clone())).ok();
            pass(Pass::Whole, &arrival.saved.components, entity, game)?;
        }
        for (Arrival { saved, .. }, entity) in respawned() {
            for (name, rebuild) in registry.rebuilds.iter().filter(|(name, _)| *name == saved.name)
            {
                rebuild(entity, game).map_err(|error| {
                    self.error_at(&saved.id, format!("{name:?} cannot be rebuilt: {error}"))
                })?;
                pass(Pass::Whole, &saved.components, entity, game)?;
            }
        }
        registry.derivations.iter().try_for_each(|derive| derive(game))?;
        for (arrival, entity) in present() {
            pass(Pass::Into, &arrival.saved.components, entity, game)?;
        }
        pass(Pass::State, &self.contents.state, Entity::DANGLING, game)
    }

    fn restore_part(
        &self,
        part: &Part,
        values: &Values,
        entity: Entity,
        game: &mut Context,
    ) -> Result<()> {
        let Some(value) = values.get(part.name) else {
            // What the game that saved did not know of stays as the scene made it.
            if self.contents.versions.contains_key(part.name) {
                (part.remove)(&mut game.world, entity);
            }
            return Ok(());
        };
        self.read(part, value)?(entity, game).map_err(|error| {
            self.error_at(value, format!("{:?} cannot be restored: {error}", part.name))
        })
    }

    fn read(&self, part: &Part, value: &Spanned<String>) -> Result<Restoration> {
        let version =
            self.contents.versions.get(part.name).ok_or("it has no entry in [versions]; add one");
        version.map_err(String::from).and_then(|it| (part.read)(*it, value.get_ref())).map_err(
            |problem| self.error_at(value, format!("{:?} cannot be read: {problem}", part.name)),
        )
    }

    /// Tells the game's maker what they forgot to save.
    fn note_differences(&self, app: &App) {
        let parts = app.state_hash().parts_unlike(&self.contents.hash);
        if !parts.is_empty() {
            log::log!(
                if cfg!(debug_assertions) { log::Level::Warn } else { log::Level::Debug },
                "the loaded game differs from the saved one in: {parts}. Mark each entity that \
                 changes as `Saved`, and register its components"
            );
        }
    }
}

fn find_in_start(arrivals: &mut [Arrival<'_>], roster: &Roster, world: &World, is_unchanged: bool) {
    let mut by_identity: BTreeMap<_, _> = roster
        .identities
        .iter()
        .map(|(entity, (name, nth))| ((name.as_str(), *nth), *entity))
        .collect();
    for arrival in arrivals {
        let name = arrival.saved.name.as_str();
        match arrival.saved.nth {
            Some(nth) => {
                arrival.new = by_identity.remove(&(name, nth));
                if arrival.new.is_none() {
                    log::warn!("the scene no longer has {name:?} number {nth}; it is left out");
                }
            }
            // It was there from the start, and was marked later.
            None if is_unchanged && world.contains(arrival.old) => arrival.new = Some(arrival.old),
            None => arrival.is_respawned = true,
        }
    }
}

/// An id is taken only if an unsaved entity of the start had been despawned, and is back now.
fn respawn_with_old_ids(arrivals: &mut [Arrival<'_>], world: &mut World) {
    let taken: BTreeSet<_> = world.iter().map(|it| it.entity().id()).collect();
    let mut ids = Vec::new();
    for arrival in arrivals {
        if arrival.is_respawned && !taken.contains(&arrival.old.id()) {
            arrival.new = Some(arrival.old);
            ids.push(arrival.old);
        }
    }
    reserve_ids(world, &ids);
}
