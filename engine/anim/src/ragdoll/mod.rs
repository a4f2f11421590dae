//! A position-based ragdoll for any humanoid.
//!
//! ```
//! use bunraku_anim::ragdoll::{Ragdoll, RagdollRig};
//! use bunraku_anim::{Pose, Skeleton, ground::Flat, humanoid::Bone, obstacles::NoObstacles};
//! use bunraku_anim::retarget::Rig;
//! use glam::{Affine3A, Vec3};
//!
//! /// Leaves `pose` lying on the floor after a blow to the head.
//! fn fell(skeleton: &Skeleton, pose: &mut Pose) -> Result<(), Box<dyn std::error::Error>> {
//!     let rig = RagdollRig::new(&Rig::detect(skeleton)?, []);
//!     let mut body = Ragdoll::new(rig.into(), pose, Affine3A::IDENTITY)?;
//!     body.strike(Bone::Head, Vec3::Z * -60.0);
//!     while !body.is_at_rest() {
//!         body.step(&Flat(0.0), &NoObstacles);
//!     }
//!     body.write_pose(1.0, Affine3A::IDENTITY, pose);
//!     Ok(())
//! }
//! ```

mod anatomy;
mod body;
mod joint;
mod rig;
mod snapshot;
mod spheres;
mod start;
mod step;
mod touch;

pub use rig::RagdollRig;
pub use snapshot::RagdollSnapshot;

use crate::Pose;
use crate::humanoid::Bone;
use body::{Body, Place};
use glam::{Affine3A, Quat, Vec3, Vec3A};
use std::sync::Arc;

/// The seconds of one [`Ragdoll::step`].
pub const STEP: f32 = 1.0 / 60.0;

/// The most speed, in metres a second, that a part takes from a blow before it hands the rest on.
const HARDEST_BLOW: f32 = 5.0;

/// A pose or a snapshot that a ragdoll cannot start from.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum RagdollError {
    /// The pose is not of the rig's skeleton.
    #[error("the pose has {found} joints and the ragdoll {expected}; make its rig from this model")]
    OtherSkeleton {
        /// The rig's joints.
        expected: usize,
        /// The pose's joints.
        found: usize,
    },
    /// A part has no usable size or place.
    #[error(
        "joint {joint:?} is collapsed or not finite; give the pose and its placement a scale above 0"
    )]
    Collapsed {
        /// The name of the first such joint.
        joint: String,
    },
    /// A snapshot cannot be used.
    #[error("the ragdoll's snapshot is damaged, or of another rig or version; use another one")]
    Snapshot,
}

/// One limp body. A number that is not finite is ignored wherever one is given.
#[derive(Clone, Debug)]
pub struct Ragdoll {
    rig: Arc<RagdollRig>,
    first_pose: Pose,
    first_placement: Affine3A,
    /// Places count from here, so that they stay exact far from the world's origin.
    origin: Vec3,
    /// The length of a leg, in metres.
    size: f32,
    reach: f32,
    bodies: Vec<Body>,
    before: Vec<Place>,
    drivers: Vec<start::Driver>,
    /// One for each body but the first.
    joints: Vec<joint::Joint>,
    pads: Vec<touch::Pad>,
    pairs: Vec<touch::Pair>,
    touches: Vec<touch::Touch>,
    gravity: f32,
    friction: f32,
    bracing: f32,
    mass: f32,
    /// The share of its bracing that is left.
    tension: f32,
    /// The seconds for which it has lain limp since it was last disturbed.
    lain: f32,
    still_at: Vec<Place>,
    still_for: f32,
    /// Whether anything bore its weight in the last step.
    is_borne: bool,
    /// The travel of its hips and the turn about them that a platform gives it in the next step.
    carriage: Option<(Vec3, Quat)>,
}

impl Ragdoll {
    /// Sets the downward acceleration, up to 100: 9.81 by default.
    pub fn set_gravity(&mut self, gravity: f32) {
        set(&mut self.gravity, gravity, 0.0, 100.0);
        self.wake();
    }

    /// Sets the coefficient of friction with the world, up to 2: 0.9 by default.
    pub fn set_friction(&mut self, friction: f32) {
        set(&mut self.friction, friction, 0.0, 2.0);
        self.wake();
    }

    /// Sets the time constant with which its muscles let go of the first pose: 0.25 s by default.
    /// At 0 it crumples, and at 1 it topples stiffly.
    pub fn set_bracing(&mut self, seconds: f32) {
        set(&mut self.bracing, seconds, 0.0, 10.0);
    }

    /// Sets the kilograms that [`Self::strike`] has to move: 70 by default.
    pub fn set_mass(&mut self, mass: f32) {
        set(&mut self.mass, mass, 1e-3, 1e9);
    }

    /// Adds a velocity to the whole body, as a blast does.
    pub fn shove(&mut self, velocity: Vec3) {
        if velocity.length().is_finite() {
            let velocity = Vec3A::from(velocity.clamp_length_max(step::FASTEST[0]));
            self.bodies.iter_mut().for_each(|body| body.velocity += velocity);
            self.wake();
        }
    }

    /// Strikes the part that carries a bone with an impulse in newton seconds: 40 is a punch and 200
    /// a kick that throws. A bone that the rig lacks passes it to the one above.
    pub fn strike(&mut self, bone: Bone, impulse: Vec3) {
        let (mut left, mut part) = (Vec3A::from(impulse) / self.mass, Some(self.carrier(bone)));
        if !left.length().is_finite() {
            return;
        }
        while let Some(index) = part {
            let body = &mut self.bodies[index];
            let gain = (left * body.inverse_mass).clamp_length_max(HARDEST_BLOW);
            body.velocity += gain;
            left -= gain / body.inverse_mass;
            part = self.rig.is_held(index).then(|| self.rig.parts[index].parent);
        }
        self.shove(left.into());
    }

    /// Adds to the next step the motion of a platform that it lies on: the travel of the point at
    /// its hips, and the turn. This does not wake it.
    pub fn carry(&mut self, travel: Vec3, turn: Quat) {
        self.carriage = (travel.is_finite() && turn.is_normalized()).then_some((travel, turn));
    }

    /// Lets it move again, as it must when the ground under it changes.
    pub fn wake(&mut self) {
        (self.still_for, self.lain) = (0.0, 0.0);
    }

    /// The place in the world of the joint of the part that carries a bone, such as the elbow for a
    /// hand.
    pub fn position(&self, bone: Bone) -> Vec3 {
        let part = self.carrier(bone);
        self.origin + Vec3::from(self.bodies[part].place.point(self.drivers[part].pivot))
    }

    /// How that part has turned from the T-pose that faces +Z. A chest whose +Z is up lies on its
    /// back.
    pub fn orientation(&self, bone: Bone) -> Quat {
        let part = self.carrier(bone);
        self.bodies[part].place.rotation * self.drivers[part].to_stance
    }

    /// The place under its hips that is level with its lowest point.
    pub fn base(&self) -> Vec3 {
        let bottom = |it: &touch::Pad| self.bodies[it.body].place.point(it.centre).y - it.radius;
        let lowest = self.pads.iter().map(bottom).fold(f32::MAX, f32::min);
        self.position(Bone::Hips).with_y(self.origin.y + lowest)
    }

    /// The number of joints in the poses that it writes.
    pub fn joint_count(&self) -> usize {
        self.first_pose.joint_count()
    }

    /// The velocity of its centre of mass.
    pub fn velocity(&self) -> Vec3 {
        self.bodies.iter().map(|body| body.velocity / body.inverse_mass).sum::<Vec3A>().into()
    }

    fn carrier(&self, bone: Bone) -> usize {
        let part = |bone| self.rig.carriers.iter().find(|it| it.0 == bone).map(|it| it.1);
        std::iter::successors(Some(bone), |bone| bone.parent()).find_map(part).unwrap_or(0)
    }
}

fn set(field: &mut f32, value: f32, least: f32, most: f32) {
    if value.is_finite() {
        *field = value.clamp(least, most);
    }
}
