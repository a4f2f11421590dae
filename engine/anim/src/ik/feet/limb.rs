//! One leg in one frame: as the pose has it, and as it is to be.

use super::Moment;
use super::legs::Leg;
use super::sole::FootFrames;
use crate::Pose;
use crate::ik::chain::{descend, origin};
use crate::retarget::turn::ramp;
use glam::{Affine3A, Mat3A, Quat, Vec2, Vec3, Vec3A, Vec3Swizzles};

/// The shares of its length to which a leg is straightened and, while its foot is clear of the
/// ground, folded, unless the pose goes further.
const STRAIGHTEST: f32 = 0.995;
const MOST_FOLDED: f32 = 0.45;
/// The share to which the pelvis may fold a leg whose foot is on the ground.
const DEEPEST_SQUAT: f32 = 0.33;
/// A leg whose hip is less than this share of its length above its ankle is lying down.
const UPRIGHT: f32 = 0.25;
/// In leg lengths, the heights of a swing over which a foot stops pulling the pelvis down.
const LETTING_GO: [f32; 2] = [0.05, 0.25];
/// In leg lengths and radians: a smaller correction leaves the leg's joints as they are.
const NEGLIGIBLE: f32 = 2e-5;

/// All is in level space.
#[derive(Clone, Copy)]
pub(super) struct Limb {
    /// The hip's parent.
    base: Affine3A,
    pub frames: FootFrames,
    hip: Vec3,
    pub length: f32,

    /// The sole's height above the model's floor.
    pub clearance: f32,
    /// How the foot is to turn, and its ankle to move.
    pub turn: Quat,
    pub offset: Vec3,
    /// The least `offset.y` that keeps the sole out of the ground.
    pub least_rise: f32,
}

impl Limb {
    /// Reads the leg from the pose, where the pelvis is at `pelvis` and is `depth` joints deep.
    pub(super) fn read(leg: &Leg, pose: &Pose, pelvis: Affine3A, depth: usize) -> Self {
        let base = descend(pose, pelvis, &leg.limb.above()[depth..]);
        let [hip, knee, ankle] = leg.limb.frames(pose, base);
        let bone = |from: Affine3A, to: Affine3A| from.translation.distance(to.translation);
        Self {
            base,
            frames: [ankle, descend(pose, ankle, &leg.to_toes)],
            hip: origin(hip),
            length: bone(hip, knee) + bone(knee, ankle),
            clearance: 0.0,
            turn: Quat::IDENTITY,
            offset: Vec3::ZERO,
            least_rise: 0.0,
        }
    }

    pub(super) fn ankle(&self) -> Vec3 {
        origin(self.frames[0])
    }

    pub(super) fn is_upright(&self) -> bool {
        self.hip.y - self.ankle().y > UPRIGHT * self.length
    }

    pub(super) fn is_finite(&self) -> bool {
        self.offset.is_finite() && self.turn.is_finite()
    }

    /// How far the pelvis may rise, or must sink, for this leg to reach with some of its bend left.
    /// A foot that swings high asks for nothing.
    pub(super) fn headroom(&self, moment: &Moment<'_>) -> f32 {
        let span = self.hip.distance(self.ankle());
        let reach = span.midpoint(span.max(STRAIGHTEST * self.length));
        let room = self.ankle().y + self.offset.y + self.depth(reach, self.offset) - self.hip.y;
        let pull = ramp(self.clearance / moment.leg, LETTING_GO[1], LETTING_GO[0]);
        if room > 0.0 { room } else { room * pull }
    }

    /// The lowest that the pelvis may go, 0 or less, before this leg is folded too far to stand on.
    pub(super) fn legroom(&self) -> f32 {
        let reach = self.hip.distance(self.ankle()).min(DEEPEST_SQUAT * self.length);
        let ankle = self.ankle().y + self.least_rise.min(self.offset.y);
        (ankle + self.depth(reach, self.offset) - self.hip.y).min(0.0)
    }

    /// How far below the hip a leg that spans `reach` ends, over the ankle's place after `offset`.
    fn depth(&self, reach: f32, offset: Vec3) -> f32 {
        (reach * reach - (self.ankle() + offset - self.hip).xz().length_squared()).max(0.0).sqrt()
    }

    /// Where the ankle goes, under a pelvis that is taken not to have moved. A foot that cannot
    /// reach stays above its place, rather than sliding from it.
    fn target(&self, pelvis: f32, weight: f32) -> Vec3 {
        let (ankle, offset) = (self.ankle(), self.offset * weight);
        let span = self.hip.distance(ankle);
        let height_at = |reach: f32| self.hip.y - self.depth(reach, offset);
        let lowest = height_at(span.max(STRAIGHTEST * self.length)).min(ankle.y);
        let highest = height_at(span.min(MOST_FOLDED * self.length)).max(ankle.y);
        let highest = highest.max(ankle.y + self.least_rise * weight - pelvis);
        (ankle + offset).with_y((ankle.y + offset.y - pelvis).min(highest).max(lowest))
    }

    /// Bends the leg, under a pelvis that has moved up by `pelvis`.
    pub(super) fn write(&self, leg: &Leg, pose: &mut Pose, pelvis: f32, weight: f32) {
        let target = self.target(pelvis, weight);
        let turn = if weight < 1.0 { Quat::IDENTITY.lerp(self.turn, weight) } else { self.turn };
        if target.distance_squared(self.ankle()) < (NEGLIGIBLE * self.length).powi(2)
            && turn.xyz().length_squared() < NEGLIGIBLE * NEGLIGIBLE
        {
            return;
        }
        let to_base = self.base.inverse();
        let parent = leg.limb.reach(pose, to_base.transform_point3a(target.into()), None);
        let ankle = leg.limb.joints()[2];
        let local = pose.joint(ankle);
        let wanted = to_base.matrix3 * Mat3A::from_quat(turn) * self.frames[0].matrix3;
        let axes = parent.matrix3.inverse() * wanted * Mat3A::from_diagonal(local.scale.recip());
        let rotation = Quat::from_mat3a(&axes).normalize();
        if rotation.is_normalized() {
            pose.set_joint(ankle, local.with_rotation(rotation));
        }
    }
}

/// A rotation, and then a translation.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Turn {
    pub rotation: Quat,
    translation: Vec3A,
}

impl Turn {
    pub(super) fn about(centre: Vec3, rotation: Quat) -> Self {
        let centre = Vec3A::from(centre);
        Self { rotation, translation: centre - rotation * centre }
    }

    pub(super) fn then_move(self, level: Vec2) -> Self {
        Self { translation: self.translation + Vec3A::new(level.x, 0.0, level.y), ..self }
    }

    pub(super) fn point(self, point: Vec3A) -> Vec3A {
        self.rotation * point + self.translation
    }

    pub(super) fn frames(self, [ankle, toes]: &FootFrames) -> FootFrames {
        let matrix3 = Mat3A::from_quat(self.rotation);
        let turn = Affine3A { matrix3, translation: self.translation };
        [turn * *ankle, turn * *toes]
    }
}
