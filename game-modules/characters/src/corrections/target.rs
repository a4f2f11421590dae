//! What a look or a limb is drawn to, and where that is in this frame.

use bunraku::ecs::World;
use bunraku::math::{DAffine3, DVec3};
use bunraku::prelude::*;
use std::iter::successors;

/// A longer chain of parents than this is a cycle, which the engine reports.
const MAX_DEPTH: usize = 1024;

/// A place in the world.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Target {
    /// The camera that takes the picture.
    Camera,
    /// A fixed point.
    Point(Vec3),
    /// An entity, and an offset in metres along its axes.
    Entity(Entity, Vec3),
    /// An entity, and the index of a joint of its model.
    Joint(Entity, usize),
}

impl Target {
    /// Where it is, if it exists. The caller must not hold a [`ModelInstance`] mutably.
    pub(super) fn locate(self, world: &World, camera: Option<DVec3>) -> Option<DVec3> {
        let point = match self {
            Self::Camera => camera?,
            Self::Point(point) => point.as_dvec3(),
            Self::Entity(entity, offset) => {
                let place = place_of(world, Parent::new(entity))?;
                let axes = place.matrix3.to_cols_array_2d().map(DVec3::from);
                let along = |axis: usize| axes[axis].normalize_or_zero() * f64::from(offset[axis]);
                place.translation + along(0) + along(1) + along(2)
            }
            Self::Joint(entity, joint) => {
                place_of(world, Parent::joint(entity, joint))?.translation
            }
        };
        point.is_finite().then_some(point)
    }
}

/// From an entity's space, or its joint's, to the world's. Children are not yet attached in
/// [`Stage::Pose`], so this follows their parents and those parents' local poses.
pub(super) fn place_of(world: &World, start: Parent) -> Option<DAffine3> {
    let above = |link: &Parent| world.get::<&Parent>(link.entity).ok().map(|parent| *parent);
    let mut place = DAffine3::IDENTITY;
    for link in successors(Some(start), above).take(MAX_DEPTH) {
        let entity = world.entity(link.entity).ok()?;
        if let Some(joint) = link.joint {
            let instance = entity.get::<&ModelInstance>()?;
            let skeleton = instance.model().skeleton();
            let joint = (joint < skeleton.joint_count()).then_some(joint)?;
            for joint in successors(Some(joint), |joint| skeleton.parent(*joint)) {
                place = instance.pose().joint(joint).to_affine().as_daffine3() * place;
            }
        }
        place = entity.get::<&GlobalTransform>().map_or(place, |it| it.affine() * place);
    }
    Some(place)
}

/// A point of the world in the space of an entity's model.
pub(super) fn seen_by(world: &World, entity: Entity, point: DVec3) -> Option<Vec3> {
    let point = place_of(world, Parent::new(entity))?.inverse().transform_point3(point).as_vec3();
    point.is_finite().then_some(point)
}
