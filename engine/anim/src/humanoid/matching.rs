//! Finds a scheme's names in a skeleton.

use super::{Bone, Humanoid, Scheme, key};
use crate::Skeleton;
use std::collections::HashMap;
use std::iter::{once, successors};

/// The most prefixes that are tried for one scheme.
const PREFIXES: usize = 32;

/// A skeleton's joints, by the keys of their names.
pub(super) struct Names<'a> {
    skeleton: &'a Skeleton,
    keys: Vec<String>,
    joints: HashMap<String, Vec<usize>>,
}

/// How well a scheme fits when its names follow a prefix.
pub(super) struct Fit {
    pub prefix: String,
    pub recognised: usize,
    pub has_hips: bool,
}

impl<'a> Names<'a> {
    pub(super) fn of(skeleton: &'a Skeleton) -> Self {
        let keys: Vec<_> = (0..skeleton.joint_count()).map(|it| key(skeleton.name(it))).collect();
        let mut joints = HashMap::<_, Vec<_>>::new();
        for (joint, key) in keys.iter().enumerate() {
            joints.entry(key.clone()).or_default().push(joint);
        }
        Self { skeleton, keys, joints }
    }

    /// A rig's prefix, such as `mixamorig7:`, is whatever stands before the name of its hips.
    pub(super) fn best_fit(&self, scheme: &Scheme) -> Fit {
        let hips = scheme.keys(Bone::Hips);
        let found = (self.keys.iter())
            .filter_map(|key| hips.iter().find_map(|hips| key.strip_suffix(hips.as_str())));
        let fits = once("").chain(found).take(PREFIXES).map(|prefix| self.fit(scheme, prefix));
        let better =
            |best: Fit, fit: Fit| if fit.recognised > best.recognised { fit } else { best };
        fits.reduce(better).expect("the empty prefix is always tried")
    }

    fn fit(&self, scheme: &Scheme, prefix: &str) -> Fit {
        let has = |bone: &Bone| self.find(scheme.keys(*bone), prefix).is_some();
        let marks = scheme.marks().chunks(1).filter_map(|mark| self.find(mark, prefix));
        let recognised = Bone::all().filter(has).count() + marks.count();
        Fit { prefix: prefix.to_owned(), recognised, has_hips: has(&Bone::Hips) }
    }

    /// The joints with the first of `keys` that any has. Exporters leave the prefix off some.
    fn find(&self, keys: &[String], prefix: &str) -> Option<&[usize]> {
        let with = |prefix| keys.iter().find_map(|key| self.joints.get(&format!("{prefix}{key}")));
        with(prefix).or_else(|| with("")).map(Vec::as_slice)
    }

    pub(super) fn fill(&self, scheme: &Scheme, prefix: &str) -> Humanoid {
        let mut humanoid = Humanoid::empty(self.skeleton);
        humanoid.scheme = Some(scheme.name().to_owned());
        // The root comes last: where it does not carry the hips, it is the one that gives way.
        for bone in Bone::all().skip(1).chain([Bone::Root]) {
            let Some(joints) = self.find(scheme.keys(bone), prefix) else { continue };
            match self.choose(&humanoid, bone, joints) {
                Ok(joint) => {
                    humanoid.joints.insert(bone, joint);
                    humanoid.bones[joint] = Some(bone);
                }
                Err(reason) => humanoid.refusals.push(format!("{bone}: {reason}")),
            }
        }
        humanoid
    }

    /// The one joint, of those with a slot's name, that stands where the slot does.
    fn choose(&self, humanoid: &Humanoid, bone: Bone, joints: &[usize]) -> Result<usize, String> {
        let name = |joint| self.skeleton.name(joint);
        let above = successors(bone.parent(), |it| it.parent()).find_map(|it| humanoid.joint(it));
        let below = humanoid.joint(Bone::Hips).filter(|_| bone == Bone::Root);
        let is_in_place = |joint: &usize| {
            humanoid.bone(*joint).is_none()
                && above.is_none_or(|above| self.carries(above, *joint))
                && below.is_none_or(|below| self.carries(*joint, below))
        };
        let mut in_place = joints.iter().copied().filter(is_in_place);
        let first = name(joints[0]);
        match (in_place.next(), in_place.next(), above, below) {
            (Some(joint), None, ..) => Ok(joint),
            (Some(_), Some(_), ..) => Err(format!("several joints match {first:?}; rename some")),
            (_, _, Some(above), _) => Err(format!("{first:?} is not below {:?}", name(above))),
            (.., Some(below)) => Err(format!("{first:?} is not above {:?}", name(below))),
            _ => Err(format!("{first:?} fills another slot")),
        }
    }

    fn carries(&self, ancestor: usize, joint: usize) -> bool {
        let parent = |joint: &usize| self.skeleton.parent(*joint);
        successors(parent(&joint), parent).find(|it| *it <= ancestor) == Some(ancestor)
    }
}
