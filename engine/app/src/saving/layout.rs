//! The ids of a world's entities, the ids that it gives next, and the order of its queries.
//!
//! Gameplay that spawns, or that draws random numbers as it walks a query, depends on all three.
//! hecs walks its archetypes in the order in which it made them, so the empty ones count too.

use super::{
    SaveFile,
    entity::{Entities, with_generation},
    file::unplaced,
};
use crate::Result;
use hecs::{ColumnBatchType, DynamicBundle, Entity, TypeInfo, World};
use serde::{Deserialize, Serialize};
use std::{
    any::TypeId,
    collections::{BTreeMap, BTreeSet},
    hash::{DefaultHasher, Hash, Hasher},
};
use toml::Spanned;

/// Far above any real world, and so a bound on what a wrong file can make us allocate.
const MAX_ENTITIES: usize = 1 << 24;

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Layout {
    /// The next id to be given comes last.
    free: Spanned<String>,
    /// One line for each archetype: its entities, or `empty` and tokens for its types. Only the
    /// build that wrote the tokens knows them, and to others that archetype is unknown.
    archetypes: Vec<Spanned<String>>,
}

enum Archetype {
    Filled(Vec<Entity>),
    Empty(Vec<String>),
}

/// A layout that has been checked: each id up to the highest is either live or free.
pub(super) struct Order {
    free: Vec<Entity>,
    archetypes: Vec<Archetype>,
}

impl Layout {
    pub(super) fn of(world: &World) -> Self {
        let by_id: BTreeMap<_, _> =
            world.iter().map(|it| (it.entity().id(), it.entity())).collect();
        let line = |archetype: &hecs::Archetype| match archetype.ids() {
            [] => {
                let types = archetype.component_types();
                types.fold("empty".to_owned(), |line, it| format!("{line} {}", token(it)))
            }
            ids => write_ids(ids.iter().map(|id| by_id[id])),
        };
        Self {
            free: unplaced(write_ids(world.freelist())),
            archetypes: world.archetypes().map(line).map(unplaced).collect(),
        }
    }

    pub(super) fn read(&self, save: &SaveFile) -> Result<Order> {
        let wrong = |line| save.error_at(line, "the entity ids are wrong; use another save");
        let mut all = Vec::new();
        let mut ids = |line| {
            let ids = read_ids(Spanned::<String>::get_ref(line), MAX_ENTITIES - all.len());
            ids.inspect(|ids| all.extend(ids.iter().map(|it| it.id()))).ok_or_else(|| wrong(line))
        };
        let free = ids(&self.free)?;
        let mut archetypes = Vec::new();
        for line in &self.archetypes {
            archetypes.push(match line.get_ref().strip_prefix("empty") {
                Some(types) => Archetype::Empty(types.split_whitespace().map(Into::into).collect()),
                None => Archetype::Filled(ids(line)?),
            });
        }
        all.sort_unstable();
        match all.iter().copied().eq(0..all.len() as u32) {
            true => Ok(Order { free, archetypes }),
            false => Err(wrong(&self.free)),
        }
    }
}

impl Order {
    pub(super) fn live(&self) -> impl Iterator<Item = Entity> {
        self.archetypes
            .iter()
            .flat_map(|archetype| match archetype {
                Archetype::Filled(entities) => entities.as_slice(),
                Archetype::Empty(_) => &[],
            })
            .copied()
    }

    /// Makes the world give the ids that the saved one would. The ids of entities that were not
    /// saved come first, as if those had just been despawned.
    pub(super) fn restore_free_ids(&self, world: &mut World) {
        let mut lost: Vec<_> = self.live().map(|entity| entity.store()).collect();
        lost.sort_unstable_by(|a, b| b.cmp(a));
        let lost =
            lost.into_iter().filter_map(|(id, it)| with_generation(id, it.wrapping_add(1).max(1)));
        let mut listed: BTreeSet<_> = world.iter().map(|it| it.entity().id()).collect();
        let mut free: Vec<_> =
            self.free.iter().copied().chain(lost).filter(|it| listed.insert(it.id())).collect();
        free.splice(..0, world.freelist().filter(|it| !listed.contains(&it.id())));
        world.set_freelist(&free);
    }

    /// Moves every entity, with its id, into a world whose queries run in the saved order.
    pub(super) fn arrange(&self, world: &mut World, registered: impl Iterator<Item = TypeInfo>) {
        let free: Vec<_> = world.freelist().collect();
        let entities: Vec<_> = world.iter().map(|it| it.entity()).collect();
        let mut old = std::mem::take(world);
        let types = known_types(&mut old, registered);
        reserve_ids(world, &entities);
        let mut bring = |world: &mut World, entity| {
            if let Ok(components) = old.take(entity) {
                world.insert(entity, components).ok();
            }
        };
        for archetype in &self.archetypes {
            match archetype {
                Archetype::Filled(entities) => entities.iter().for_each(|it| bring(world, *it)),
                Archetype::Empty(tokens) => _ = make_archetype(world, tokens, &types),
            }
        }
        entities.into_iter().for_each(|entity| bring(world, entity));
        world.set_freelist(&free);
    }
}

/// Spawns empty entities with these ids, none of which is in use. That spoils the world's list of
/// free ids, which hecs would search for each one.
pub(super) fn reserve_ids(world: &mut World, entities: &[Entity]) {
    for entity in entities {
        world.set_freelist(&[*entity]);
        world.spawn(());
    }
}

/// hecs tells the layout of a type only of an entity that is taken out, so one of each archetype is
/// taken and put back.
fn known_types(
    world: &mut World,
    registered: impl Iterator<Item = TypeInfo>,
) -> BTreeMap<String, TypeInfo> {
    let firsts: BTreeSet<_> =
        world.archetypes().filter_map(|it| it.ids().first().copied()).collect();
    let samples = world.iter().map(|it| it.entity()).filter(|it| firsts.contains(&it.id()));
    let (mut types, mut aside): (Vec<_>, _) = (registered.collect(), World::new());
    for entity in samples.collect::<Vec<_>>() {
        let Ok(components) = world.take(entity) else { continue };
        types.extend(components.type_info());
        let guest = aside.spawn(components);
        if let Ok(components) = aside.take(guest) {
            world.spawn_at(entity, components);
        }
    }
    types.into_iter().map(|it| (token(it.id()), it)).collect()
}

fn make_archetype(
    world: &mut World,
    tokens: &[String],
    types: &BTreeMap<String, TypeInfo>,
) -> Option<()> {
    let mut batch = ColumnBatchType::new();
    for token in tokens {
        batch.add_dynamic(*types.get(token)?);
    }
    world.spawn_column_batch(batch.into_batch(0).build().ok()?);
    Some(())
}

fn token(of: TypeId) -> String {
    let mut hasher = DefaultHasher::new();
    of.hash(&mut hasher);
    format!("{:08x}", hasher.finish() as u32)
}

/// As in `0-41 43v2 42`: runs of ids, with their generation unless that is 1.
pub(super) fn write_ids(entities: impl IntoIterator<Item = Entity>) -> String {
    let mut runs: Vec<(u32, u32, u32)> = Vec::new();
    for (id, generation) in entities.into_iter().map(|entity| entity.store()) {
        match runs.last_mut() {
            Some((_, last, of_run)) if *last + 1 == id && *of_run == generation => *last = id,
            _ => runs.push((id, id, generation)),
        }
    }
    let word = |(first, last, generation)| {
        let end = if last == first { String::new() } else { format!("-{last}") };
        let generation = if generation == 1 { String::new() } else { format!("v{generation}") };
        format!("{first}{end}{generation}")
    };
    runs.into_iter().map(word).collect::<Vec<_>>().join(" ")
}

pub(super) fn read_ids(text: &str, most: usize) -> Option<Vec<Entity>> {
    let mut entities = Vec::new();
    for word in text.split_whitespace() {
        let (run, generation) = word.split_once('v').unwrap_or((word, "1"));
        let (first, last) = run.split_once('-').unwrap_or((run, run));
        let (first, last): (u32, u32) = (first.parse().ok()?, last.parse().ok()?);
        let generation = generation.parse().ok()?;
        if last.checked_sub(first)? as usize >= most - entities.len() {
            return None;
        }
        for id in first..=last {
            entities.push(with_generation(id, generation)?);
        }
    }
    Some(entities)
}
