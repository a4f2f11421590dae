//! A model as the scenery of a game.

use crate::geometry::{Part, pose_of, vec3, vector};
use crate::role::Role;
use crate::{Collider, Layers};
use bunraku::anim::{Binding, ModelPose, Palette, Pose};
use bunraku::math::{Affine3A, Mat3A};
use bunraku::{ecs::World, prelude::*, suggestion};
use std::collections::BTreeMap;
use std::sync::Arc;

/// Scales are rounded to this many steps in 1, so that equal ones share their triangles.
const SCALE_STEPS: f32 = 1_048_576.0;

#[derive(Clone, Copy, Debug, PartialEq)]
enum Collision {
    Triangles,
    Hull,
    None,
}

/// Turns a model into one entity that is drawn and collided with. Nodes that share a mesh are drawn
/// together and share its collision data. Every triangle is solid unless a method says otherwise.
///
/// Each `name` is that of a node, and takes in all below it.
#[derive(Clone, Debug)]
pub struct Level {
    model: Arc<Model>,
    collisions: Vec<Collision>,
    hidden: Vec<usize>,
}

impl Level {
    /// The whole model, at rest.
    pub fn new(model: impl Into<Arc<Model>>) -> Self {
        let model: Arc<Model> = model.into();
        Self { collisions: vec![Collision::Triangles; model.parts().len()], model, hidden: vec![] }
    }

    /// Draws these nodes with no collision, as for grass.
    pub fn passable(self, name: &str) -> Result<Self> {
        self.colliding(name, Collision::None)
    }

    /// Makes each of these nodes solid all through its hull, which is cheaper than many triangles.
    pub fn convex(self, name: &str) -> Result<Self> {
        self.colliding(name, Collision::Hull)
    }

    /// Collides with these nodes without drawing them, as for a plain stand-in of a fine mesh.
    pub fn invisible(mut self, name: &str) -> Result<Self> {
        self.hidden.extend(self.model.parts_named(name)?);
        Ok(self)
    }

    /// Where the node of this name is in the model, as for a place to spawn at.
    pub fn marker(&self, name: &str) -> Result<Transform> {
        let skeleton = self.model.skeleton();
        let joint = skeleton.find(name).ok_or_else(|| {
            let hint = suggestion(name, (0..skeleton.joint_count()).map(|it| skeleton.name(it)));
            let model = self.model.name();
            Error::other(format!(
                "{model} has no node {name:?}; {hint}`bunraku inspect` lists them"
            ))
        })?;
        Ok(Transform::from_affine(ModelPose::rest(skeleton).joint(joint)))
    }

    /// The components of its entity, at the origin.
    pub fn bundle(&self) -> Result<(Transform, ModelInstance, Collider)> {
        let mut instance = ModelInstance::new(Arc::clone(&self.model));
        self.hidden.iter().for_each(|part| instance.set_part_visible(*part, false));
        Ok((Transform::IDENTITY, instance, self.collider()?))
    }

    fn colliding(mut self, name: &str, collision: Collision) -> Result<Self> {
        self.model.parts_named(name)?.into_iter().for_each(|it| self.collisions[it] = collision);
        Ok(self)
    }

    fn collider(&self) -> Result<Collider> {
        let (model, skeleton) = (&*self.model, self.model.skeleton());
        let (mut palette, rest) = (Palette::new(model.skin()), Pose::rest(skeleton));
        palette.update(model.skin(), &ModelPose::rest(skeleton), SkinningMethod::Linear);
        let (mut parts, mut points) = (Vec::new(), Vec::new());
        let (mut shared, mut hulls) = (BTreeMap::new(), BTreeMap::<_, Vec<_>>::new());
        for (index, (part, collision)) in model.parts().iter().zip(&self.collisions).enumerate() {
            let mesh = &model.meshes()[part.mesh];
            match (collision, part.binding) {
                (Collision::None, _) => {}
                (Collision::Triangles, Binding::Rigid { slot })
                    if mesh.morph_targets().is_empty() =>
                {
                    let (place, stretch) = split(palette.matrix(slot));
                    let key = (part.mesh, stretch.to_cols_array().map(f32::to_bits));
                    let patches = shared
                        .entry(key)
                        .or_insert_with(|| patches(mesh.triangles(), mesh.positions(), stretch));
                    let pose = pose_of(&place);
                    parts.extend(patches.iter().map(|it| Part { pose, shape: it.shape.clone() }));
                }
                _ => {
                    model.deform_part(index, &palette, rest.morph_weights(), &mut points);
                    if *collision == Collision::Hull {
                        hulls.entry(part.joint).or_default().extend(points.drain(..).map(vector));
                    } else {
                        parts.extend(patches(mesh.triangles(), &points, Mat3A::IDENTITY));
                    }
                }
            }
        }
        for (joint, points) in hulls {
            let (model, node) = (model.name(), skeleton.name(joint));
            parts.push(Part::hull(&points).ok_or_else(|| {
                Error::other(format!("{model}: the node {node:?} is flat; do not make it convex"))
            })?);
        }
        Ok(Collider::of(parts))
    }
}

/// A rigid placement, and the scale, shear and mirror that come before it.
fn split(affine: Affine3A) -> (Transform, Mat3A) {
    let place = Transform::from_affine(affine).with_scale(Vec3::ONE);
    let stretch = (Mat3A::from_quat(place.rotation.conjugate()) * affine.matrix3).to_cols_array();
    let largest = stretch.iter().fold(f32::MIN_POSITIVE, |most, it| most.max(it.abs()));
    let steps = SCALE_STEPS / libm::exp2f(libm::roundf(libm::log2f(largest))).max(1e-20);
    (place, Mat3A::from_cols_array(&stretch.map(|it| libm::roundf(it * steps) / steps + 0.0)))
}

fn patches(indices: &[u32], positions: &[Vec3], stretch: Mat3A) -> Vec<Part> {
    let is_mirrored = stretch.determinant() < 0.0;
    let face = |&[a, b, c]: &[u32; 3]| {
        let corners = if is_mirrored { [c, b, a] } else { [a, b, c] };
        corners.map(|corner| vector(stretch * positions[corner as usize]))
    };
    Part::meshes(indices.as_chunks().0.iter().map(face).collect())
}

/// The faces of all fixed colliders in [`Layers::LEVEL`], in world space and counter-clockwise from
/// outside, as for a navigation mesh. It reads the components, so it works before the first step.
pub fn level_triangles(world: &World) -> Result<Vec<[Vec3; 3]>> {
    let mut colliders = world.query::<(Entity, &Collider)>();
    let mut colliders: Vec<_> = colliders.iter().collect();
    colliders.sort_unstable_by_key(|(entity, _)| *entity);
    let mut triangles = Vec::new();
    for (entity, collider) in colliders {
        let role = Role::of(world, entity);
        if role == Role::Fixed && role.layers(collider).meets(Layers::LEVEL) {
            let place = crate::place::checked(world, entity)?.to_affine();
            let faces = collider.parts.iter().flat_map(Part::outline);
            let faces = faces.map(|face| face.map(|corner| place.transform_point3(vec3(corner))));
            let is_mirrored = place.matrix3.determinant() < 0.0;
            triangles
                .extend(faces.map(|[a, b, c]| if is_mirrored { [c, b, a] } else { [a, b, c] }));
        }
    }
    Ok(triangles)
}
