//! BVH does not say which way is up, so the skeleton's legs tell.

use super::hierarchy::Joint;
use glam::Vec3;

const FOOT_WORDS: [&str; 3] = ["foot", "ankle", "toe"];

#[derive(Clone, Copy, PartialEq)]
pub(super) enum UpAxis {
    Y,
    Z,
}

impl UpAxis {
    /// Z if the feet rest well below their root along Z, and Y in every other case.
    pub(super) fn of(joints: &[Joint]) -> Self {
        let mut from_root: Vec<Vec3> = Vec::with_capacity(joints.len());
        let mut feet = Vec3::ZERO;
        for joint in joints {
            let place = joint.parent.map_or(Vec3::ZERO, |parent| from_root[parent] + joint.offset);
            let name = joint.name.to_ascii_lowercase();
            if FOOT_WORDS.iter().any(|word| name.contains(word)) {
                feet += place;
            }
            from_root.push(place);
        }
        if -feet.z > 2.0 * feet.y.abs().max(feet.x.abs()) { Self::Z } else { Self::Y }
    }

    /// A Z-up figure faces -Y, so that it comes to face +Z.
    pub(super) fn to_y_up(self, vector: Vec3) -> Vec3 {
        match self {
            Self::Y => vector,
            Self::Z => Vec3::new(vector.x, vector.z, -vector.y),
        }
    }

    /// Factors along the axes are reordered as the axes are, but keep their signs.
    pub(super) fn scale_to_y_up(self, scale: Vec3) -> Vec3 {
        match self {
            Self::Y => scale,
            Self::Z => Vec3::new(scale.x, scale.z, scale.y),
        }
    }
}
