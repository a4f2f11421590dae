//! A humanoid of any build, rest pose, axes and units, with Mixamo's names.

use crate::random::Random;
use bunraku_anim::{Clip, ModelPose, Pose, Skeleton, SkeletonBuilder, Transform};
use glam::{Affine3A, Quat, Vec3, vec3};

pub(super) const SIDES: [(&str, f32); 2] = [("Left", 1.0), ("Right", -1.0)];

#[derive(Clone, Copy)]
pub(super) struct Body {
    pub prefix: &'static str,
    pub thigh: f32,
    pub shin: f32,
    pub half_width: f32,
    pub ankle_height: f32,
    pub foot: f32,
    pub arm: f32,
    pub spine_joints: usize,
    pub has_root: bool,
    /// The rest pose's departures from a T-pose, in radians.
    pub arm_drop: f32,
    pub arm_roll: f32,
    pub elbow_bend: f32,
    pub leg_spread: f32,
    /// Seeds a random orientation for each joint.
    pub axes: Option<u64>,
    /// Model units in a metre.
    pub units: f32,
    /// The transform of the node above the rig.
    pub wrapper: Transform,
}

pub(super) const PLAIN: Body = Body {
    prefix: "",
    thigh: 0.42,
    shin: 0.42,
    half_width: 0.09,
    ankle_height: 0.09,
    foot: 0.14,
    arm: 0.28,
    spine_joints: 3,
    has_root: true,
    arm_drop: 0.0,
    arm_roll: 0.0,
    elbow_bend: 0.0,
    leg_spread: 0.0,
    axes: None,
    units: 1.0,
    wrapper: Transform::IDENTITY,
};

struct Joint {
    name: String,
    parent: Option<usize>,
    /// From the parent, in the T-pose.
    offset: Vec3,
    bend: Quat,
}

#[derive(Default)]
struct Joints(Vec<Joint>);

impl Joints {
    fn add(&mut self, name: &str, parent: Option<usize>, offset: Vec3, bend: Quat) -> usize {
        self.0.push(Joint { name: name.into(), parent, offset, bend });
        self.0.len() - 1
    }

    fn straight(&mut self, name: &str, parent: usize, offset: Vec3) -> usize {
        self.add(name, Some(parent), offset, Quat::IDENTITY)
    }
}

impl Body {
    pub(super) fn hip_height(&self) -> f32 {
        self.ankle_height + (self.thigh + self.shin) * self.leg_spread.cos()
    }

    pub(super) fn skeleton(&self) -> Skeleton {
        let mut random = self.axes.map(Random::new);
        let mut builder = SkeletonBuilder::new();
        builder.joint("Armature", None, self.wrapper);
        let mut axes: Vec<Quat> = Vec::new();
        for Joint { name, parent, offset, bend } in self.joints().0 {
            let own = random.as_mut().map_or(Quat::IDENTITY, |random| random.rotation(3.1));
            let into_parent = parent.map_or(Quat::IDENTITY, |parent| axes[parent].conjugate());
            let rest = Transform::from_translation(into_parent * offset * self.units)
                .with_rotation(into_parent * bend * own);
            builder.joint(
                format!("{}{name}", self.prefix),
                Some(parent.map_or(0, |it| it + 1)),
                rest,
            );
            axes.push(own);
        }
        builder.build().unwrap()
    }

    fn joints(&self) -> Joints {
        let mut joints = Joints::default();
        let root = self.has_root.then(|| joints.add("Root", None, Vec3::ZERO, Quat::IDENTITY));
        let hips = joints.add("Hips", root, Vec3::Y * (self.hip_height() + 0.05), Quat::IDENTITY);
        let step = Vec3::Y * 0.4 / self.spine_joints as f32;
        let mut chest = joints.straight("Spine", hips, Vec3::Y * 0.1);
        for index in 1..self.spine_joints {
            chest = joints.straight(&format!("Spine{index}"), chest, step);
        }
        let neck = joints.straight("Neck", chest, step);
        joints.straight("Head", neck, Vec3::Y * 0.1);
        for (side, sign) in SIDES {
            let collar = step + vec3(sign * 0.03, -0.05, 0.0);
            let collar = joints.straight(&format!("{side}Shoulder"), chest, collar);
            self.add_arm(&mut joints, collar, side, sign);
            self.add_leg(&mut joints, hips, side, sign);
        }
        joints
    }

    fn add_arm(&self, joints: &mut Joints, collar: usize, side: &str, sign: f32) {
        let out = Vec3::X * sign;
        let drop =
            Quat::from_rotation_z(-sign * self.arm_drop) * Quat::from_rotation_x(self.arm_roll);
        let bend = Quat::from_rotation_y(-sign * self.elbow_bend);
        let arm = joints.add(&format!("{side}Arm"), Some(collar), out * 0.15, drop);
        let forearm = joints.add(&format!("{side}ForeArm"), Some(arm), out * self.arm, bend);
        let hand = joints.straight(&format!("{side}Hand"), forearm, out * self.arm);
        for (finger, z) in [("Index", 0.03), ("Middle", 0.0), ("Pinky", -0.04)] {
            let name = |number| format!("{side}Hand{finger}{number}");
            let first = joints.straight(&name(1), hand, out * 0.1 + Vec3::Z * z);
            let second = joints.straight(&name(2), first, out * 0.04);
            joints.straight(&name(3), second, out * 0.03);
        }
    }

    fn add_leg(&self, joints: &mut Joints, hips: usize, side: &str, sign: f32) {
        let spread = Quat::from_rotation_z(sign * self.leg_spread);
        let socket = vec3(sign * self.half_width, -0.05, 0.0);
        let thigh = joints.add(&format!("{side}UpLeg"), Some(hips), socket, spread);
        let shin = joints.straight(&format!("{side}Leg"), thigh, Vec3::NEG_Y * self.thigh);
        let ankle = Vec3::NEG_Y * self.shin;
        let foot = joints.add(&format!("{side}Foot"), Some(shin), ankle, spread.conjugate());
        joints.straight(&format!("{side}ToeBase"), foot, self.ball());
    }

    /// From the ankle to the ball of the foot.
    pub(super) fn ball(&self) -> Vec3 {
        vec3(0.0, 0.02 - self.ankle_height, self.foot)
    }

    /// Each named joint's place in a clip, in metres and below the wrapper.
    pub(super) fn places<'a>(
        &self,
        skeleton: &'a Skeleton,
        clip: &Clip,
        time: f32,
    ) -> impl Fn(&str) -> Vec3 + use<'a> {
        let (mut pose, mut model) = (Pose::rest(skeleton), ModelPose::rest(skeleton));
        clip.sample(time, &mut pose);
        skeleton.to_model(&pose, &mut model);
        let unwrap: Affine3A = self.wrapper.to_affine().inverse();
        let Self { prefix, units, .. } = *self;
        move |name| {
            let joint = skeleton.find(&format!("{prefix}{name}")).expect(name);
            Vec3::from((unwrap * model.joint(joint)).translation) / units
        }
    }
}
