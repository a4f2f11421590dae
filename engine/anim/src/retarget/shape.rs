//! The outline of a target's body, for keeping it out of the ground.

use super::Rig;
use crate::humanoid::{Bone, Side};
use glam::{Quat, Vec3, ivec3};

/// For some joints, in rising order, the outermost points that each carries, in its own space.
#[derive(Clone, Debug, Default)]
pub(super) struct Shape(Vec<(usize, Vec<Vec3>)>);

impl Rig<'_> {
    /// Gives a target the points of its skin, each with the joint that moves it most and in that
    /// joint's own space. Retargeting then keeps its trunk and its feet out of the ground.
    #[must_use]
    pub fn with_shape(self, points: impl IntoIterator<Item = (usize, Vec3)>) -> Self {
        let feet = Side::BOTH.into_iter().flat_map(|side| [Bone::Foot(side), Bone::Toes(side)]);
        let feet = feet.filter_map(|bone| self.humanoid.joint(bone));
        let mut carried = vec![None; self.skeleton.joint_count()];
        for joint in self.trunk().into_iter().chain(feet) {
            carried[joint] = Some(Vec::new());
        }
        for (joint, point) in points.into_iter().filter(|(_, point)| point.is_finite()) {
            if let Some(Some(points)) = carried.get_mut(joint) {
                points.push(point);
            }
        }
        let outlines = carried.into_iter().enumerate();
        let outlines = outlines.filter_map(|(joint, points)| Some((joint, outermost(&points?))));
        Self { shape: Shape(outlines.collect()), ..self }
    }

    /// The joints that bear a body that lies, sits or kneels: thighs, hips and back.
    pub(super) fn trunk(&self) -> Vec<usize> {
        let hips = self.joint(Bone::Hips);
        let neck = self.humanoid.joint(Bone::Neck).unwrap_or(self.joint(Bone::Head));
        let thighs = Side::BOTH.map(|side| self.joint(Bone::UpperLeg(side)));
        [&thighs[..], &[hips], &self.joints_between(hips, neck)].concat()
    }

    /// The height of a joint's lowest point above the joint itself, when it has this turn.
    pub(super) fn underside(&self, joint: usize, turn: Quat) -> Option<f32> {
        let index = self.shape.0.binary_search_by_key(&joint, |(owner, _)| *owner).ok()?;
        let up = self.rest[joint].matrix3.transpose() * (turn.conjugate() * Vec3::Y);
        self.shape.0[index].1.iter().map(|point| point.dot(up)).reduce(f32::min)
    }
}

/// The farthest point towards each face, edge and corner of a cube.
fn outermost(points: &[Vec3]) -> Vec<Vec3> {
    let farthest = |cell: i32| {
        let direction = (ivec3(cell % 3, cell / 3 % 3, cell / 9) - 1).as_vec3();
        points.iter().copied().max_by(|a, b| a.dot(direction).total_cmp(&b.dot(direction)))
    };
    (0..27).filter_map(farthest).collect()
}
