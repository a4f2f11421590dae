//! Keeps armpits hollow.
//!
//! Dual quaternions swing the skin that an arm shares with the ribs around the shoulder at its full
//! distance, so a raised arm would drag out a bulge. A morph target for each side draws that skin
//! in, from the arc to about its chord.

use super::{geometry::Rows, geometry::ramp, pack::Rig};
use bunraku::{
    anim::{Pose, Skeleton},
    math::{Quat, Vec3},
};

/// The joints of the left side and of the right.
#[derive(Clone, Copy)]
pub(crate) struct Armpits {
    /// From the collarbone to the upper arm.
    girdles: [[usize; 3]; 2],
    /// The upper arm's two halves, and the forearm.
    arms: [[usize; 3]; 2],
}

impl Armpits {
    /// The morph targets, in the order of their weights.
    pub(crate) const NAMES: [&str; 2] = ["armpit.L", "armpit.R"];

    /// Fails with the name of a bone that is missing.
    pub(crate) fn new(rig: &Rig) -> Result<Self, String> {
        let (mut girdles, mut arms) = ([[0; 3]; 2], [[0; 3]; 2]);
        for (index, side) in ["L", "R"].into_iter().enumerate() {
            let bone = |name| rig.find(&format!("{name}.{side}")).ok_or(format!("{name}.{side}"));
            girdles[index] = [bone("clavicle")?, bone("shoulder01")?, bone("upperarm01")?];
            arms[index] = [bone("upperarm01")?, bone("upperarm02")?, bone("lowerarm01")?];
        }
        Ok(Self { girdles, arms })
    }

    /// Shares each upper arm's weight between its halves by the way along it. The file gives the
    /// lower half much of the armpit, which a twist would wring.
    pub(crate) fn graded(&self, rig: &Rig, base: &[Vec3], weights: &Rows) -> Rows {
        let [shoulder, _, elbow] = self.arms[0].map(|joint| rig.bones[joint].frame(base).1);
        let (bone, mut graded) = ((elbow - shoulder).normalize(), Rows::default());
        for (place, row) in base.iter().zip(weights.rows()) {
            let low = ramp(0.02, 0.22, (place.with_x(place.x.abs()) - shoulder).dot(bone));
            graded.push(row.iter().flat_map(|&(joint, weight)| {
                let arm = self.arms.iter().find(|arm| arm[..2].contains(&(joint as usize)));
                arm.map_or([(joint, weight), (joint, 0.0)], |arm| {
                    [(arm[0] as u32, weight * (1.0 - low)), (arm[1] as u32, weight * low)]
                })
            }));
        }
        graded
    }

    pub(crate) fn shoulders(&self, rig: &Rig, shape: &[Vec3]) -> [Vec3; 2] {
        self.arms.map(|[joint, ..]| rig.bones[joint].frame(shape).1)
    }

    /// The side of a vertex on the base mesh, and the share of its way to that shoulder that it
    /// goes, if any.
    pub(crate) fn pull(
        &self,
        left_shoulder: Vec3,
        place: Vec3,
        weights: &[(u32, f32)],
    ) -> Option<(usize, f32)> {
        let (side, offset) =
            (usize::from(place.x < 0.0), place.with_x(place.x.abs()) - left_shoulder);
        let region = ramp(0.03, -0.06, offset.y) * ramp(0.23, 0.17, offset.length());
        let on_arm = weights.iter().filter(|it| self.arms[side].contains(&(it.0 as usize)));
        let on_arm: f32 = on_arm.map(|it| it.1).sum();
        let shared = 4.0 * on_arm * (1.0 - on_arm);
        // Less than the chord asks for in the middle, which would pinch an arm that swings forward.
        let pull = region * shared * (1.2 - 0.3 * shared);
        (pull > 0.004).then_some((side, pull))
    }

    /// Sets each weight from how far the arm has swung from its rest.
    pub(crate) fn pose(&self, skeleton: &Skeleton, pose: &mut Pose) {
        for (side, girdle) in self.girdles.iter().enumerate() {
            let now = girdle.iter().map(|it| pose.joint(*it).rotation).product::<Quat>();
            let rest = girdle.iter().map(|it| skeleton.rest(*it).rotation).product::<Quat>();
            let cosine = (now * Vec3::Y).dot(rest * Vec3::Y).clamp(-0.6, 1.0);
            let overhead = 1.0 - 0.3 * cosine.min(0.0);
            pose.morph_weights_mut()[side] = (1.0 - (0.5 + 0.5 * cosine).sqrt()) * overhead;
        }
    }
}
