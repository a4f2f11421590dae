//! The joints and where they stand in the bind pose, an A-pose with the palms inward.
//!
//! Limbs are described once, on the left (+X). A limb's bone runs along its own -Y; knees and
//! elbows hinge about X, and fingers curl about Z.

use bunraku::math::{Quat, Vec3, vec3};

use crate::rotation::{euler, roll};

pub(crate) const THIGH_LENGTH: f32 = 0.43;
pub(crate) const SHIN_LENGTH: f32 = 0.425;
pub(crate) const UPPER_ARM_LENGTH: f32 = 0.29;
pub(crate) const FOREARM_LENGTH: f32 = 0.26;
pub(crate) const ANKLE_HEIGHT: f32 = 0.085;
/// From the ankle to the joint of the toes.
pub(crate) const BALL: Vec3 = vec3(0.0, 0.018 - ANKLE_HEIGHT, 0.135);
/// From the ankle to the edge of the sole on which a step lands.
pub(crate) const HEEL: Vec3 = vec3(0.0, -ANKLE_HEIGHT, -0.062);

/// From the wrist to the middle of a handle in the fist.
pub(crate) const GRIP: Vec3 = vec3(-0.026, -0.084, 0.0);
/// The degrees by which a handle lies aslant in the palm, from the thumb toward the fingertips.
pub(crate) const GRIP_SLANT: f32 = 18.0;

const ARM_SPREAD: f32 = 40.0;
const LEG_SPREAD: f32 = 4.5;

/// A position and an orientation.
#[derive(Clone, Copy)]
pub(crate) struct Frame {
    pub(crate) origin: Vec3,
    pub(crate) rotation: Quat,
}

impl Frame {
    pub(crate) fn at(origin: Vec3) -> Self {
        Self { origin, rotation: Quat::IDENTITY }
    }

    pub(crate) fn turned(self, rotation: Quat) -> Self {
        Self { rotation: self.rotation * rotation, ..self }
    }

    /// Moves the origin to a point given in this frame.
    pub(crate) fn moved(self, offset: Vec3) -> Self {
        Self { origin: self.origin + self.rotation * offset, ..self }
    }

    /// Moves the origin along the bone.
    pub(crate) fn down(self, length: f32) -> Self {
        self.moved(Vec3::NEG_Y * length)
    }

    /// Places a frame that is given in this one.
    pub(crate) fn then(self, child: Self) -> Self {
        self.moved(child.origin).turned(child.rotation)
    }

    pub(crate) fn local(self, point: Vec3) -> Vec3 {
        self.rotation.conjugate() * (point - self.origin)
    }

    pub(crate) fn relative_to(self, parent: Self) -> Self {
        let rotation = parent.rotation.conjugate() * self.rotation;
        Self { origin: parent.local(self.origin), rotation }
    }
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Side {
    Left,
    Right,
}

impl Side {
    pub(crate) const BOTH: [Self; 2] = [Self::Left, Self::Right];

    /// Carries a point from the left to this side, or back.
    pub(crate) fn point(self, point: Vec3) -> Vec3 {
        if self == Self::Left { point } else { point.with_x(-point.x) }
    }

    /// Carries a rotation from the left to this side, or back.
    pub(crate) fn rotation(self, q: Quat) -> Quat {
        if self == Self::Left { q } else { Quat::from_xyzw(q.x, -q.y, -q.z, q.w) }
    }

    pub(crate) fn frame(self, frame: Frame) -> Frame {
        Frame { origin: self.point(frame.origin), rotation: self.rotation(frame.rotation) }
    }
}

/// A thumb or a finger, in the frame of the hand.
pub(crate) struct Digit {
    name: &'static str,
    pub(crate) knuckle: Vec3,
    /// Euler angles. Fingers are bound fanned out, so that the surface does not web them.
    pub(crate) angles: Vec3,
    pub(crate) lengths: [f32; 3],
    pub(crate) radius: f32,
}

impl Digit {
    const fn new(
        name: &'static str,
        knuckle: Vec3,
        angles: Vec3,
        length: f32,
        radius: f32,
    ) -> Self {
        let lengths = [length * 0.45, length * 0.3, length * 0.25];
        Self { name, knuckle, angles, lengths, radius }
    }

    pub(crate) fn frame(&self) -> Frame {
        Frame::at(self.knuckle).turned(euler(self.angles))
    }
}

/// The thumb, then the fingers.
pub(crate) const DIGITS: [Digit; 5] = [
    Digit::new("thumb", vec3(-0.008, -0.024, 0.018), vec3(-42.0, -24.0, 0.0), 0.112, 0.0135),
    Digit::new("index", vec3(0.0, -0.096, 0.0325), vec3(-16.0, 0.0, 0.0), 0.088, 0.0105),
    Digit::new("middle", vec3(0.002, -0.1, 0.0098), vec3(-3.0, 0.0, 0.0), 0.095, 0.0105),
    Digit::new("ring", vec3(0.001, -0.096, -0.0125), vec3(10.0, 0.0, 0.0), 0.089, 0.01),
    Digit::new("little", vec3(-0.002, -0.088, -0.0335), vec3(25.0, 0.0, 0.0), 0.072, 0.0092),
];

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Joint {
    Root,
    Hips,
    Spine,
    Chest,
    Neck,
    Head,
    Shoulder(Side),
    UpperArm(Side),
    Forearm(Side),
    Hand(Side),
    /// An index into [`DIGITS`], and the segment from the knuckle outward.
    Finger(Side, usize, usize),
    Thigh(Side),
    Shin(Side),
    Foot(Side),
    Toes(Side),
}

impl Joint {
    /// Every joint, depth first.
    pub(crate) fn all() -> Vec<Self> {
        use Joint::*;
        let mut joints = vec![Root, Hips, Spine, Chest, Neck, Head];
        for side in Side::BOTH {
            joints.extend([Shoulder(side), UpperArm(side), Forearm(side), Hand(side)]);
            joints.extend((0..DIGITS.len() * 3).map(|i| Finger(side, i / 3, i % 3)));
        }
        for side in Side::BOTH {
            joints.extend([Thigh(side), Shin(side), Foot(side), Toes(side)]);
        }
        joints
    }

    /// The place in [`Joint::all`].
    pub(crate) fn index(self) -> usize {
        use Joint::*;
        const ARM_JOINTS: usize = 4 + DIGITS.len() * 3;
        let arm = |side| 6 + side as usize * ARM_JOINTS;
        let leg = |side| 6 + 2 * ARM_JOINTS + side as usize * 4;
        match self {
            Root => 0,
            Hips => 1,
            Spine => 2,
            Chest => 3,
            Neck => 4,
            Head => 5,
            Shoulder(side) => arm(side),
            UpperArm(side) => arm(side) + 1,
            Forearm(side) => arm(side) + 2,
            Hand(side) => arm(side) + 3,
            Finger(side, digit, segment) => arm(side) + 4 + digit * 3 + segment,
            Thigh(side) => leg(side),
            Shin(side) => leg(side) + 1,
            Foot(side) => leg(side) + 2,
            Toes(side) => leg(side) + 3,
        }
    }

    pub(crate) fn name(self) -> String {
        use Joint::*;
        let sided = |name: &str, side| format!("{name}.{}", ["l", "r"][side as usize]);
        match self {
            Root => "root".into(),
            Hips => "hips".into(),
            Spine => "spine".into(),
            Chest => "chest".into(),
            Neck => "neck".into(),
            Head => "head".into(),
            Shoulder(side) => sided("shoulder", side),
            UpperArm(side) => sided("upper_arm", side),
            Forearm(side) => sided("forearm", side),
            Hand(side) => sided("hand", side),
            Finger(side, digit, i) => sided(&format!("{}_{}", DIGITS[digit].name, i + 1), side),
            Thigh(side) => sided("thigh", side),
            Shin(side) => sided("shin", side),
            Foot(side) => sided("foot", side),
            Toes(side) => sided("toes", side),
        }
    }

    pub(crate) fn parent(self) -> Option<Self> {
        use Joint::*;
        Some(match self {
            Root => return None,
            Hips => Root,
            Spine | Thigh(_) => Hips,
            Chest => Spine,
            Neck | Shoulder(_) => Chest,
            Head => Neck,
            UpperArm(side) => Shoulder(side),
            Forearm(side) => UpperArm(side),
            Hand(side) => Forearm(side),
            Finger(side, _, 0) => Hand(side),
            Finger(side, digit, segment) => Finger(side, digit, segment - 1),
            Shin(side) => Thigh(side),
            Foot(side) => Shin(side),
            Toes(side) => Foot(side),
        })
    }

    /// The bind pose in model space.
    pub(crate) fn bind(self) -> Frame {
        use Joint::*;
        let spread = roll(LEG_SPREAD);
        match self {
            Root => Frame::at(Vec3::ZERO),
            Hips => Frame::at(vec3(0.0, 0.98, 0.0)),
            Spine => Frame::at(vec3(0.0, 1.1, -0.01)),
            Chest => Frame::at(vec3(0.0, 1.25, -0.02)),
            Neck => Frame::at(vec3(0.0, 1.5, -0.03)),
            Head => Frame::at(vec3(0.0, 1.62, -0.005)),
            Shoulder(side) => side.frame(Frame::at(vec3(0.03, 1.46, 0.0))),
            UpperArm(side) => {
                side.frame(Frame::at(vec3(0.182, 1.422, -0.016)).turned(roll(ARM_SPREAD)))
            }
            Forearm(side) => UpperArm(side).bind().down(UPPER_ARM_LENGTH),
            Hand(side) => Forearm(side).bind().down(FOREARM_LENGTH),
            Finger(side, digit, segment) => {
                let digit = &DIGITS[digit];
                let hand = Hand(Side::Left).bind();
                let knuckle = hand.moved(digit.knuckle).turned(euler(digit.angles));
                side.frame(knuckle.down(digit.lengths[..segment].iter().sum()))
            }
            Thigh(side) => {
                let height = ANKLE_HEIGHT + (spread * Vec3::Y).y * (THIGH_LENGTH + SHIN_LENGTH);
                side.frame(Frame::at(vec3(0.088, height, 0.0)).turned(spread))
            }
            Shin(side) => Thigh(side).bind().down(THIGH_LENGTH),
            Foot(side) => Frame::at(Shin(side).bind().down(SHIN_LENGTH).origin),
            Toes(side) => Foot(side).bind().moved(BALL),
        }
    }

    /// The bind pose relative to the parent.
    pub(crate) fn rest(self) -> Frame {
        self.parent().map_or(self.bind(), |parent| self.bind().relative_to(parent.bind()))
    }
}
