//! The bones of the standard humanoid.

use std::fmt;

/// The character's own left or right.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Side {
    /// At +X on a character that faces +Z.
    Left,
    /// At -X on a character that faces +Z.
    Right,
}

impl Side {
    /// Left, then right.
    pub const BOTH: [Self; 2] = [Self::Left, Self::Right];
}

/// A digit of a hand.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[expect(missing_docs, reason = "the names say it all")]
pub enum Finger {
    Thumb,
    Index,
    Middle,
    Ring,
    Little,
}

impl Finger {
    /// From the thumb outward.
    pub const ALL: [Self; 5] = [Self::Thumb, Self::Index, Self::Middle, Self::Ring, Self::Little];
}

/// One of a finger's three bones.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Segment {
    /// Starts at the knuckle; a thumb's starts in the palm.
    First,
    /// The middle one.
    Second,
    /// Carries the nail.
    Third,
}

impl Segment {
    /// From the hand outward.
    pub const ALL: [Self; 3] = [Self::First, Self::Second, Self::Third];
}

/// A slot of the standard humanoid. It prints as in `left_upper_arm` or `right_index_2`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Bone {
    /// Stands on the ground and carries the character's travel.
    Root,
    /// The pelvis, from which spine and legs hang.
    Hips,
    /// The small of the back.
    Spine,
    /// The rib cage.
    Chest,
    /// The top of a spine of three or more joints.
    UpperChest,
    /// The base of the neck.
    Neck,
    /// The skull.
    Head,
    /// The collar bone.
    Shoulder(Side),
    /// From shoulder to elbow.
    UpperArm(Side),
    /// From elbow to wrist.
    LowerArm(Side),
    /// From the wrist on.
    Hand(Side),
    /// The place in the hand where props attach.
    Grip(Side),
    /// One bone of a finger.
    Finger(Side, Finger, Segment),
    /// From hip to knee.
    UpperLeg(Side),
    /// From knee to ankle.
    LowerLeg(Side),
    /// From the ankle on.
    Foot(Side),
    /// From the ball of the foot on.
    Toes(Side),
}

impl Bone {
    /// Every bone, each after its parent.
    pub fn all() -> impl Iterator<Item = Self> {
        use Bone::*;
        let limbs = |side| {
            let segments = move |finger| Segment::ALL.map(|it| Finger(side, finger, it));
            [Shoulder(side), UpperArm(side), LowerArm(side), Hand(side), Grip(side)]
                .into_iter()
                .chain(self::Finger::ALL.into_iter().flat_map(segments))
                .chain([UpperLeg(side), LowerLeg(side), Foot(side), Toes(side)])
        };
        let trunk = [Root, Hips, Spine, Chest, UpperChest, Neck, Head];
        trunk.into_iter().chain(Side::BOTH.into_iter().flat_map(limbs))
    }

    /// The bone that carries this one. A rig may have joints of its own between the two.
    pub fn parent(self) -> Option<Self> {
        use Bone::*;
        Some(match self {
            Root => return None,
            Hips => Root,
            Spine | UpperLeg(_) => Hips,
            Chest => Spine,
            UpperChest => Chest,
            Neck | Shoulder(_) => UpperChest,
            Head => Neck,
            UpperArm(side) => Shoulder(side),
            LowerArm(side) => UpperArm(side),
            Hand(side) => LowerArm(side),
            Grip(side) | Finger(side, _, Segment::First) => Hand(side),
            Finger(side, finger, Segment::Second) => Finger(side, finger, Segment::First),
            Finger(side, finger, Segment::Third) => Finger(side, finger, Segment::Second),
            LowerLeg(side) => UpperLeg(side),
            Foot(side) => LowerLeg(side),
            Toes(side) => Foot(side),
        })
    }

    /// `None` for the trunk.
    pub fn side(self) -> Option<Side> {
        use Bone::*;
        match self {
            Root | Hips | Spine | Chest | UpperChest | Neck | Head => None,
            Shoulder(side) | UpperArm(side) | LowerArm(side) | Hand(side) | Grip(side) => {
                Some(side)
            }
            UpperLeg(side) | LowerLeg(side) | Foot(side) | Toes(side) | Finger(side, ..) => {
                Some(side)
            }
        }
    }

    /// Whether retargeting needs it: hips, head, and three bones of each limb.
    pub fn is_required(self) -> bool {
        use Bone::*;
        matches!(self, Hips | Head | UpperArm(_) | LowerArm(_) | Hand(_))
            || matches!(self, UpperLeg(_) | LowerLeg(_) | Foot(_))
    }

    /// The name without side or number.
    pub(super) fn stem(self) -> &'static str {
        match self {
            Self::Root => "root",
            Self::Hips => "hips",
            Self::Spine => "spine",
            Self::Chest => "chest",
            Self::UpperChest => "upper_chest",
            Self::Neck => "neck",
            Self::Head => "head",
            Self::Shoulder(_) => "shoulder",
            Self::UpperArm(_) => "upper_arm",
            Self::LowerArm(_) => "lower_arm",
            Self::Hand(_) => "hand",
            Self::Grip(_) => "grip",
            Self::Finger(_, finger, _) => {
                ["thumb", "index", "middle", "ring", "little"][finger as usize]
            }
            Self::UpperLeg(_) => "upper_leg",
            Self::LowerLeg(_) => "lower_leg",
            Self::Foot(_) => "foot",
            Self::Toes(_) => "toes",
        }
    }

    /// A finger bone's place in its finger, from 1.
    pub(super) fn number(self) -> Option<usize> {
        if let Self::Finger(.., segment) = self { Some(segment as usize + 1) } else { None }
    }
}

impl fmt::Display for Bone {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let side = self.side().map_or("", |side| ["left_", "right_"][side as usize]);
        write!(f, "{side}{}", self.stem())?;
        self.number().map_or(Ok(()), |number| write!(f, "_{number}"))
    }
}
