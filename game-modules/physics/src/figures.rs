//! Characters as queries and triggers see them, gathered anew in each step.

use crate::geometry::{Posed, capsule_shape};
use crate::space::{Target, region};
use crate::{Capsule, Filter, HitBoxes, Layers};
use bunraku::anim::humanoid::Bone;
use bunraku::{ecs::Without, prelude::*};
use bunraku_characters::{Controller, Ragdoll};
use rapier3d::math::Pose;
use rapier3d::parry::bounding_volume::{Aabb, BoundingVolume};
use rapier3d::parry::partitioning::{Bvh, BvhBuildStrategy};
use rapier3d::parry::shape;
use std::ops::Range;

/// The radius of a ragdoll's trunk, as a share of the way from its hips to its head.
const TRUNK: f32 = 0.4;

/// Controllers that own their entity's place.
pub(crate) type Free<Q> = Without<Without<Q, &'static Parent>, &'static Ragdoll>;

struct Limb {
    shape: shape::Capsule,
    joint: Option<usize>,
    bone: Option<Bone>,
}

/// An entity's capsule, or all of its hit boxes.
struct Figure {
    entity: Entity,
    layers: Layers,
    limbs: Range<usize>,
    bounds: Aabb,
}

#[derive(Default)]
pub(crate) struct Figures {
    figures: Vec<Figure>,
    limbs: Vec<Limb>,
    tree: Bvh,
}

impl Figures {
    pub(crate) fn targets(
        &self,
        filter: Filter,
        is_near: impl Fn(Aabb) -> bool,
    ) -> impl Iterator<Item = Target<'_>> {
        let is_asked = filter.layers.meets(Layers::CHARACTERS | Layers::HIT_BOXES);
        let near = self.tree.leaves(move |node| is_asked && is_near(node.aabb()));
        let near = near.map(|figure| &self.figures[figure as usize]);
        near.filter(move |it| filter.sees(it.entity, it.layers)).flat_map(|figure| {
            self.limbs[figure.limbs.clone()].iter().zip(0..).map(|(limb, number)| Target {
                entity: figure.entity,
                number: !(2 * number + u32::from(limb.joint.is_some())),
                posed: Posed { pose: Pose::IDENTITY, shape: &limb.shape },
                joint: limb.joint,
                bone: limb.bone,
            })
        })
    }

    fn add(
        &mut self,
        entity: Entity,
        layers: Layers,
        limbs: impl IntoIterator<Item = (Capsule, Option<usize>, Option<Bone>)>,
    ) {
        let (first, mut bounds) = (self.limbs.len(), Aabb::new_invalid());
        for (capsule, joint, bone) in limbs {
            if let Some(region) = region(capsule, 0.0) {
                bounds.merge(&region);
                self.limbs.push(Limb { shape: capsule_shape(capsule), joint, bone });
            }
        }
        if first < self.limbs.len() {
            self.figures.push(Figure { entity, layers, limbs: first..self.limbs.len(), bounds });
        }
    }
}

/// A controller's capsule, down to its feet.
pub(crate) fn whole_body(controller: &Controller) -> Capsule {
    let Capsule { ends: [_, head], radius } = controller.capsule();
    Capsule::new(controller.position() + Vec3::Y * radius, head, radius)
}

pub(crate) fn gather(game: &Context, figures: &mut Figures) {
    let world = &game.world;
    game.for_each_in_parallel::<(Entity, &mut HitBoxes)>(|(entity, it)| it.place(world, entity));
    figures.figures.clear();
    figures.limbs.clear();
    for (entity, controller) in &mut world.query::<Free<(Entity, &Controller)>>() {
        figures.add(entity, Layers::CHARACTERS, [(whole_body(controller), None, None)]);
    }
    for (entity, doll) in &mut world.query::<(Entity, &Ragdoll)>() {
        let [hips, head] = [Bone::Hips, Bone::Head].map(|bone| doll.position(bone));
        let trunk = Capsule::new(hips, head, TRUNK * hips.distance(head));
        figures.add(entity, Layers::CHARACTERS, [(trunk, None, None)]);
    }
    for (entity, boxes) in &mut world.query::<(Entity, &HitBoxes)>() {
        let placed = boxes.0.iter().filter_map(|it| Some((it.placed?, Some(it.joint), it.bone)));
        figures.add(entity, Layers::HIT_BOXES, placed);
    }
    let leaves = figures.figures.iter().map(|figure| figure.bounds).enumerate();
    figures.tree = Bvh::from_iter(BvhBuildStrategy::Binned, leaves);
}
