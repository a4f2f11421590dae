//! From a pose to bodies, and back.

use super::body::{Body, Place, as_vector};
use super::joint::{Joint, angles};
use super::rig::Part;
use super::touch::{Pad, Pair};
use super::{Ragdoll, RagdollError, RagdollRig, STEP};
use crate::{ModelPose, Pose, Transform};
use glam::{Affine3A, Mat3A, Quat, Vec3, Vec3A};
use std::iter::successors;
use std::sync::Arc;

/// How a body sets its joint.
#[derive(Clone, Copy, Debug)]
pub(super) struct Driver {
    /// The inverse of the body's first rotation.
    from_first: Quat,
    /// The first axes of the joint's parent in the world.
    parent_axes: Quat,
    /// The joint's place in the body's axes.
    pub pivot: Vec3A,
    /// From the axes of the T-pose to the body's.
    pub to_stance: Quat,
}

/// A pose in the world, less an origin.
struct Posed {
    joints: Vec<Affine3A>,
    /// Metres for each of the model's units.
    scale: f32,
    is_mirrored: bool,
}

impl Posed {
    fn new(
        rig: &RagdollRig,
        pose: &Pose,
        placement: Affine3A,
        origin: Vec3,
    ) -> Result<Self, RagdollError> {
        let (expected, found) = (rig.skeleton.joint_count(), pose.joint_count());
        if expected != found {
            return Err(RagdollError::OtherSkeleton { expected, found });
        }
        let mut model = ModelPose::rest(&rig.skeleton);
        rig.skeleton.to_model(pose, &mut model);
        let placement = Affine3A::from_translation(-origin) * placement;
        let joints: Vec<_> = model.joints().iter().map(|joint| placement * *joint).collect();
        let volume = |part: &Part| (joints[part.joint].matrix3 * part.to_joint).determinant();
        let is_usable = |part: &Part| {
            joints[part.joint].is_finite()
                && (1e-4..1e4).contains(&(libm::cbrtf(volume(part).abs()) * rig.leg_length))
        };
        if let Some(part) = rig.parts.iter().find(|part| !is_usable(part)) {
            return Err(RagdollError::Collapsed {
                joint: rig.skeleton.name(part.joint).to_owned(),
            });
        }
        let scale = libm::cbrtf(volume(&rig.parts[0]));
        Ok(Self { joints, scale: scale.abs(), is_mirrored: scale < 0.0 })
    }

    /// A point in a part's own axes and the model's units.
    fn point(&self, part: &Part, own: Vec3) -> Vec3A {
        self.joints[part.joint].transform_point3(part.to_joint * own).into()
    }

    /// A mirrored part's Z is reversed, which its symmetric range allows.
    fn place(&self, part: &Part) -> Place {
        let mut axes = self.joints[part.joint].matrix3 * part.to_joint;
        axes.z_axis *= axes.determinant().signum();
        let centre = self.point(part, part.core.ends[0].midpoint(part.core.ends[1]));
        Place { centre, rotation: rotation_of(axes) }
    }

    fn mirrored(&self, turn: Quat) -> Quat {
        if self.is_mirrored { Quat::from_xyzw(-turn.x, -turn.y, turn.z, turn.w) } else { turn }
    }
}

impl Ragdoll {
    /// A body at rest in exactly this pose, whose model is at `placement` in the world.
    ///
    /// # Errors
    /// If the pose is of another skeleton, or has a part with no size or a number that is not finite.
    pub fn new(
        rig: Arc<RagdollRig>,
        pose: &Pose,
        placement: Affine3A,
    ) -> Result<Self, RagdollError> {
        let origin = placement.translation.into();
        let posed = Posed::new(&rig, pose, placement, origin)?;
        let places: Vec<_> = rig.parts.iter().map(|part| posed.place(part)).collect();
        let total_mass: f32 = rig.parts.iter().map(|part| part.anatomy.mass).sum();
        let body = |(part, place): (&Part, &Place)| {
            let (inverse_mass, spread) =
                (total_mass / part.anatomy.mass, part.spread * posed.scale);
            let inverse_inertia = inverse_mass / (spread * spread);
            Body { place: *place, inverse_mass, inverse_inertia, ..Body::default() }
        };
        let bodies: Vec<_> = rig.parts.iter().zip(&places).map(body).collect();
        let driver = |(part, place): (&Part, &Place)| {
            let parent = rig.skeleton.parent(part.joint).map_or(placement, |it| posed.joints[it]);
            let (from_first, parent_axes) =
                (place.rotation.conjugate(), rotation_of(parent.matrix3));
            let mut to_stance = Mat3A::from_quat(part.anatomy.axes.conjugate());
            if posed.is_mirrored {
                to_stance = Mat3A::from_diagonal(Vec3::new(1.0, 1.0, -1.0)) * to_stance;
                to_stance.x_axis *= -1.0;
            }
            let pivot = place.own(posed.point(part, Vec3::ZERO));
            Driver { from_first, parent_axes, pivot, to_stance: rotation_of(to_stance) }
        };
        let pad = |pad: &super::rig::Pad| {
            let centre = posed.joints[pad.joint].transform_point3a(pad.sphere.centre.into());
            let radius = pad.sphere.radius * posed.scale;
            Pad { body: pad.part, centre: places[pad.part].own(centre), radius }
        };
        let pair = |bodies: &[usize; 2]| {
            let core = |it: usize| {
                rig.parts[it].core.ends.map(|end| places[it].own(posed.point(&rig.parts[it], end)))
            };
            let radii: f32 = bodies.map(|it| rig.parts[it].core.radius).iter().sum();
            Pair::new(*bodies, bodies.map(core), radii * posed.scale)
        };
        let pads: Vec<_> = rig.pads.iter().map(pad).collect();
        let joints: Vec<_> = (1..bodies.len()).map(|it| joint(&rig, &posed, &bodies, it)).collect();
        Ok(Self {
            drivers: rig.parts.iter().zip(&places).map(driver).collect(),
            pairs: rig.pairs.iter().map(pair).collect(),
            touches: Vec::with_capacity(3 * pads.len()),
            reach: reach(&joints, &pads),
            size: rig.leg_length * posed.scale,
            first_pose: pose.clone(),
            first_placement: placement,
            before: places.clone(),
            still_at: places,
            rig,
            origin,
            bodies,
            joints,
            pads,
            gravity: 9.81,
            friction: 0.9,
            bracing: 0.25,
            mass: 70.0,
            tension: 1.0,
            lain: 0.0,
            still_for: 0.0,
            is_borne: false,
            carriage: None,
        })
    }

    /// Gives each part the velocity that brought it here from the pose and the placement of one
    /// [`STEP`] earlier.
    ///
    /// # Errors
    /// As [`Self::new`].
    pub fn coming_from(mut self, pose: &Pose, placement: Affine3A) -> Result<Self, RagdollError> {
        let posed = Posed::new(&self.rig, pose, placement, self.origin)?;
        for ((part, body), before) in
            self.rig.parts.iter().zip(&mut self.bodies).zip(&mut self.before)
        {
            *before = posed.place(part);
            body.velocity = (body.place.centre - before.centre) / STEP;
            body.spin = as_vector(body.place.rotation * before.rotation.conjugate()) / STEP;
        }
        Ok(self)
    }

    /// Writes the pose that shows it for a model at `placement`. `fraction` goes from 0 before the
    /// last step to 1 after it. Fingers, wrists and all other joints stay as they began, and so do
    /// the lengths of all bones but a severed one.
    pub fn write_pose(&self, fraction: f32, placement: Affine3A, pose: &mut Pose) {
        let fraction = if fraction.is_nan() { 1.0 } else { fraction.clamp(-1.0, 1.0) };
        let place = |body: usize| self.before[body].lerp(&self.bodies[body].place, fraction);
        let turn = |body: usize| place(body).rotation * self.drivers[body].from_first;
        pose.clone_from(&self.first_pose);
        for (index, (part, driver)) in self.rig.parts.iter().zip(&self.drivers).enumerate() {
            let mut local = pose.joint(part.joint);
            let parent_axes = if self.rig.is_held(index) {
                turn(part.parent) * driver.parent_axes
            } else {
                let skeleton = &self.rig.skeleton;
                let ancestors = successors(skeleton.parent(part.joint), |it| skeleton.parent(*it));
                let chain = |below, it| pose.joint(it).to_affine() * below;
                let parent = Affine3A::from_translation(-self.origin)
                    * placement
                    * ancestors.fold(Affine3A::IDENTITY, chain);
                let pivot = parent.inverse().transform_point3a(place(index).point(driver.pivot));
                if !pivot.is_finite() {
                    continue;
                }
                local.translation = pivot.into();
                rotation_of(parent.matrix3)
            };
            let bend = parent_axes.conjugate() * turn(index) * driver.parent_axes;
            pose.set_joint(part.joint, local.with_rotation((bend * local.rotation).normalize()));
        }
    }
}

fn joint(rig: &RagdollRig, posed: &Posed, bodies: &[Body], child: usize) -> Joint {
    let part = &rig.parts[child];
    let (anatomy, parent) = (part.anatomy, rig.parts[part.parent].anatomy);
    let mut joint = Joint {
        bodies: [part.parent, child],
        pivots: [part.parent, child].map(|it| bodies[it].place.own(posed.point(part, Vec3::ZERO))),
        middle: posed.mirrored(parent.axes.conjugate() * anatomy.middle * anatomy.axes),
        range: anatomy.range.into(),
        relaxed_bend: posed.mirrored(anatomy.relaxed),
        strength: anatomy.strength,
        is_severed: !rig.is_held(child),
        ..Joint::default()
    };
    joint.first_bend = joint.bend(bodies);
    let first = angles(joint.first_bend);
    joint.limits = [first.min(-joint.range), first.max(joint.range)];
    joint
}

/// The farthest that any sphere can be from the centre of the hips.
fn reach(joints: &[Joint], pads: &[Pad]) -> f32 {
    let of_pad = |pad: &Pad| {
        let (mut body, mut point, mut length) = (pad.body, pad.centre, pad.radius);
        while let Some(joint) = body.checked_sub(1).map(|it| &joints[it]) {
            length += point.distance(joint.pivots[1]);
            (body, point) = (joint.bodies[0], joint.pivots[0]);
        }
        length + point.length()
    };
    pads.iter().map(of_pad).fold(0.0, f32::max)
}

/// A mirror is taken as the reversal of all three axes, which turns no rotation.
fn rotation_of(axes: Mat3A) -> Quat {
    let matrix3 = axes * axes.determinant().signum();
    Transform::from_affine(Affine3A { matrix3, translation: Vec3A::ZERO }).rotation
}
