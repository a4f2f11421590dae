//! The legs of one rig.

use super::sole::{Sole, SolePoint};
use crate::humanoid::{Bone, Humanoid, Side};
use crate::ik::chain::{Path, lineage};
use crate::ik::{IkError, JointKey, TwoBone};
use crate::{BindMesh, Binding, ModelPose, Skeleton, Skin};
use glam::Vec3;

/// The legs of a rig and the shapes of their soles, which characters share.
///
/// The model's floor is at its height 0: a foot that a clip has there is planted.
#[derive(Clone, Debug)]
pub struct Legs {
    /// From a root to the pelvis, which is the lowest joint that carries every leg.
    pub(super) trunk: Vec<usize>,
    pub(super) legs: Vec<Leg>,
}

#[derive(Clone, Debug)]
pub(super) struct Leg {
    pub limb: TwoBone,
    /// From below the foot down to the toes; empty with no toes.
    pub to_toes: Vec<usize>,
    pub sole: Sole,
}

impl Legs {
    /// Takes any number of legs, each as its hip, knee and ankle, and its toes if it has any.
    /// Until [`Self::with_skin`], each sole is a rectangle on the floor under the resting foot.
    ///
    /// # Errors
    /// If there are no legs, one is not a chain of three or four joints, or two overlap.
    pub fn new<K: JointKey>(
        skeleton: &Skeleton,
        legs: impl IntoIterator<Item = impl AsRef<[K]>>,
    ) -> Result<Self, IkError> {
        let rest = ModelPose::rest(skeleton);
        let legs = legs.into_iter().map(|joints| Leg::new(skeleton, &rest, joints.as_ref()));
        let legs: Vec<_> = legs.collect::<Result<_, _>>()?;
        let none = IkError::Count { what: "a list of legs", count: 0, wanted: "one or more" };
        let mut trunk = legs.first().ok_or(none)?.limb.above().to_vec();
        for (index, leg) in legs.iter().enumerate() {
            trunk.truncate(trunk.iter().zip(leg.limb.above()).take_while(|(a, b)| a == b).count());
            let [hip, _, ankle] = leg.limb.joints();
            let carries = |(other, it): (usize, &Leg)| {
                other != index && lineage(skeleton, ankle).any(|joint| joint == it.limb.joints()[0])
            };
            if trunk.is_empty() || legs.iter().enumerate().any(carries) {
                return Err(IkError::StrayLeg { hip: skeleton.name(hip).to_owned() });
            }
        }
        Ok(Self { trunk, legs })
    }

    /// The left leg and then the right, with knees that bend to the front.
    ///
    /// # Errors
    /// If the mapping lacks a thigh, a shin or a foot.
    pub fn of_humanoid(skeleton: &Skeleton, humanoid: &Humanoid) -> Result<Self, IkError> {
        let leg = |side| -> Result<Vec<usize>, IkError> {
            let bones = [Bone::UpperLeg(side), Bone::LowerLeg(side), Bone::Foot(side)];
            let joints =
                bones.map(|bone| humanoid.joint(bone).ok_or(IkError::MissingBone { bone }));
            joints.into_iter().chain(humanoid.joint(Bone::Toes(side)).map(Ok)).collect()
        };
        let mut legs = Self::new(skeleton, [leg(Side::Left)?, leg(Side::Right)?])?;
        let rest = ModelPose::rest(skeleton);
        let [left, right] = [0, 1].map(|it| rest.joint(legs.legs[it].limb.joints()[0]).translation);
        for leg in &mut legs.legs {
            leg.limb = leg.limb.clone().bending(skeleton, Vec3::from(left - right).cross(Vec3::Y));
        }
        Ok(legs)
    }

    /// Measures each sole on the vertices that its foot moves. One that moves none keeps its shape.
    #[must_use]
    pub fn with_skin<'a>(
        mut self,
        skeleton: &Skeleton,
        skin: &Skin,
        meshes: impl IntoIterator<Item = (BindMesh<'a>, Binding)>,
    ) -> Self {
        let (rest, meshes) = (ModelPose::rest(skeleton), Vec::from_iter(meshes));
        for leg in &mut self.legs {
            let ankle = leg.limb.joints()[2];
            let toes = leg.to_toes.last().copied();
            let points = SolePoint::of_skin(skeleton, &rest, skin, &meshes, ankle, toes);
            if !points.is_empty() {
                leg.sole =
                    Sole::new([ankle, toes.unwrap_or(ankle)].map(|it| rest.joint(it)), &points);
            }
        }
        self
    }

    /// The number of legs.
    pub fn count(&self) -> usize {
        self.legs.len()
    }

    /// The joints that foot placement changes: the pelvis, and then each hip, knee and ankle.
    pub fn joints(&self) -> impl Iterator<Item = usize> {
        self.trunk
            .last()
            .copied()
            .into_iter()
            .chain(self.legs.iter().flat_map(|it| it.limb.joints()))
    }
}

impl Leg {
    fn new(skeleton: &Skeleton, rest: &ModelPose, keys: &[impl JointKey]) -> Result<Self, IkError> {
        if !(3..=4).contains(&keys.len()) {
            let wanted = "its hip, knee and ankle, and its toes if it has any";
            return Err(IkError::Count {
                what: "a leg's list of joints",
                count: keys.len(),
                wanted,
            });
        }
        let Path { joints, named } = Path::new(skeleton, keys)?;
        let limb = TwoBone::new(skeleton, [0, 1, 2].map(|it| joints[named[it]]))?;
        let [hip, knee, ankle] = limb.joints().map(|joint| rest.joint(joint));
        let length = hip.translation.distance(knee.translation)
            + knee.translation.distance(ankle.translation);
        let frames = [ankle, rest.joint(joints[joints.len() - 1])];
        let sole = Sole::new(frames, &SolePoint::assumed(frames, length));
        Ok(Self { limb, to_toes: joints[named[2] + 1..].to_vec(), sole })
    }
}
