//! Copies of a model with all that hangs on it, drawn through an aura.

use super::Summoner;
use crate::Aura;
use crate::shaders::AURA_MATERIAL;
use bunraku::ecs::{Component, World};
use bunraku::prelude::*;
use std::sync::{Arc, Weak};

/// A longer chain of parents than this is no gear.
const MAX_DEPTH: usize = 16;

/// On the copy of a piece of gear: the summon whose look it takes.
#[derive(Clone, Copy)]
struct GearOf(Entity);

/// An entity and its ancestors.
fn lineage(world: &World, entity: Entity) -> impl Iterator<Item = Entity> {
    let parent = |child: &Entity| world.get::<&Parent>(*child).ok().map(|it| it.entity);
    std::iter::successors(Some(entity), parent).take(MAX_DEPTH)
}

/// Gives `to` a clone of a component, if `from` has one.
pub(super) fn lend<T: Component + Clone>(world: &mut World, from: Entity, to: Entity) {
    if let Ok(component) = world.get::<&T>(from).map(|it| T::clone(&it)) {
        world.insert_one(to, component).ok();
    }
}

/// Spawns an entity that looks as `original` does now, with a copy of each model that hangs on it.
pub(super) fn spawn(world: &mut World, original: Entity) -> Entity {
    let root = spawn_one(world, original);
    let mut gear = Vec::new();
    for model in world.query::<Entity>().with::<(&Parent, &ModelInstance)>().iter() {
        if let Some(depth) = lineage(world, model).position(|it| it == original) {
            // Links with no model of their own come along.
            gear.extend((1..=depth).rev().zip(lineage(world, model)));
        }
    }
    gear.sort_unstable();
    gear.dedup();
    let mut copies = vec![(original, root)];
    for (_, piece) in gear {
        let Ok(mut parent) = world.get::<&Parent>(piece).map(|it| *it) else { continue };
        parent.entity = copies.iter().find(|it| it.0 == parent.entity).map_or(root, |it| it.1);
        let copy = spawn_one(world, piece);
        world.insert(copy, (parent, GearOf(root))).ok();
        copies.push((piece, copy));
    }
    root
}

fn spawn_one(world: &mut World, original: Entity) -> Entity {
    let place = world.get::<&Transform>(original).map_or(Transform::IDENTITY, |it| *it);
    let look = world.get::<&ModelInstance>(original).map(|it| {
        let mut copy = ModelInstance::new(Arc::clone(it.model())).with_skinning(it.skinning());
        for part in 0..it.model().parts().len() {
            copy.set_part_visible(part, it.is_part_visible(part));
        }
        copy.pose_mut().clone_from(it.pose());
        copy.resolve();
        copy
    });
    let (aura, hooks) = Aura::default().bundle();
    match look {
        Ok(look) => world.spawn((place, look, aura, hooks)),
        Err(_) => world.spawn((place,)),
    }
}

/// Gives a summon and its gear one aura.
pub(super) fn dress(world: &World, summon: Entity, mut aura: Aura) {
    if let Ok(mut own) = world.get::<&mut Aura>(summon) {
        *own = aura;
    }
    aura.show_whole();
    for (gear, own) in &mut world.query::<(&GearOf, &mut Aura)>() {
        if gear.0 == summon {
            *own = aura;
        }
    }
}

/// The metres in one of the units of an entity's model. Joints count as they are at rest.
pub(super) fn size_of(world: &World, entity: Entity) -> f32 {
    let size = |place: &Transform| libm::cbrtf(place.scale.abs().element_product());
    let link = |entity| {
        let joints = world.get::<&Parent>(entity).ok().and_then(|parent| {
            let carrier = world.get::<&ModelInstance>(parent.entity).ok()?;
            let skeleton = carrier.model().skeleton();
            let joint = parent.joint.filter(|it| *it < skeleton.joint_count());
            let chain = std::iter::successors(joint, |it| skeleton.parent(*it));
            Some(chain.map(|it| size(&skeleton.rest(it))).product::<f32>())
        });
        world.get::<&Transform>(entity).map_or(1.0, |it| size(&it)) * joints.unwrap_or(1.0)
    };
    lineage(world, entity).map(link).product()
}

/// Has the pipelines for a summoner's copies built as soon as it, or a new piece of gear, is drawn.
pub(super) fn prepare_system() -> System {
    let mut prepared: Vec<Weak<Model>> = Vec::new();
    System::exclusive("prepare summons", move |game| {
        prepared.retain(|model| model.strong_count() > 0);
        let mut prepare = |entity| {
            let Ok(instance) = game.world.get::<&ModelInstance>(entity) else { return };
            if !prepared.iter().any(|it| it.as_ptr() == Arc::as_ptr(instance.model())) {
                game.assets.prepare(instance.model(), Some(AURA_MATERIAL));
                prepared.push(Arc::downgrade(instance.model()));
            }
        };
        for (owner, summoner) in &mut game.world.query::<(Entity, &Summoner)>() {
            let is_copied = |it| it == owner || Some(it) == summoner.weapon;
            let mut hung = game.world.query::<Entity>().with::<(&Parent, &ModelInstance)>();
            let gear = hung.iter().filter(|it| lineage(&game.world, *it).any(is_copied));
            gear.chain([owner]).chain(summoner.weapon).for_each(&mut prepare);
        }
        Ok(())
    })
}
