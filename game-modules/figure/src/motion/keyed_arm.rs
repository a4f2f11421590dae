//! An arm that is keyed by its angles, by the place of its hand, or by each in turn.
//!
//! It is solved as if on the left, relative to the chest.

use bunraku::math::{Quat, Vec2, Vec3, vec2, vec3};

use super::key_pose::LocalPose;
use crate::curve::ease;
use crate::rig::{FOREARM_LENGTH, Frame, GRIP, GRIP_SLANT, Joint, Side, UPPER_ARM_LENGTH};
use crate::rotation::{arc, bearing, corner, pitch, roll, yaw};
use crate::sculpt::smooth_min;
use crate::sheet::{Track, Tracks, sided};

/// The arm eases into this length, so that the elbow never snaps straight.
const LONGEST: f32 = UPPER_ARM_LENGTH + FOREARM_LENGTH - 0.002;
/// The least and the greatest tilt toward the thumb, and twist of the palm upward.
const WRIST_LIMITS: [Vec2; 2] = [vec2(-50.0, -115.0), vec2(32.0, 100.0)];
/// The forearm takes this share of the hand's twist.
const FOREARM_TWIST: f32 = 0.35;
/// How firmly the hand returns to no twist as its aim nears the line of the forearm.
const TWIST_FADE: f32 = 0.6;
/// The shoulder and the wrist depend on the arm that they move, so it is solved this often.
const ROUNDS: usize = 5;

pub(super) struct KeyedArm {
    side: Side,
    arm: Track,
    hand: Track,
    wrist: Track,
    aim: Track,
    grip: Track,
    hand_share: Track,
    aim_share: Track,
}

#[derive(Clone, Copy)]
struct Bend {
    upper: Quat,
    elbow: f32,
}

/// What the keys ask of the wrist.
struct Wrist {
    angles: Vec2,
    aim: Vec3,
    aim_share: f32,
    cock: f32,
}

impl KeyedArm {
    pub(super) fn take(tracks: &mut Tracks, side: Side) -> Self {
        let [hand_share, aim_share] = ["hand", "aim"].map(|it| tracks.share(&sided(it, side)));
        let [arm, hand, wrist, aim, grip] =
            ["arm", "hand", "wrist", "aim", "grip"].map(|it| tracks.take(&sided(it, side)));
        Self { side, arm, hand, wrist, aim, grip, hand_share, aim_share }
    }

    /// Returns the frame of a prop in the hand. Given another hand's, it takes hold of that.
    pub(super) fn pose(
        &self,
        pose: &mut LocalPose,
        chest: Frame,
        time: f32,
        handle: Option<Frame>,
    ) -> Frame {
        let (side, hand) = (self.side, self.hand.at(time));
        let [fist, cock, pointing, _] = self.grip.at(time).to_array();
        let (target, aim) = match handle {
            Some(handle) => (handle.origin, handle.rotation * Vec3::Y),
            None => (hand.truncate(), self.aim.at(time).truncate()),
        };
        let wrist = Wrist {
            angles: self.wrist.at(time).truncate().truncate(),
            aim: side.point(chest.rotation.conjugate() * aim),
            aim_share: self.aim_share.at(time).x,
            cock,
        };
        let [collar, socket] =
            [Joint::Shoulder, Joint::UpperArm].map(|joint| pose.joint(joint(Side::Left)).origin);
        let shoulder_at = |bend: Bend| collar + bend.shoulder() * socket;

        let [swing, spread, twist, elbow] = self.arm.at(time).to_array();
        let mut bend = Bend { upper: pitch(-swing) * roll(spread) * yaw(-twist), elbow };
        let share = self.hand_share.at(time).x;
        if share > 0.0 {
            let target = side.point(chest.local(target));
            let mut reaching = Bend::reaching(target - collar - socket, hand.w);
            let mut to_grip = reaching.fore() * GRIP;
            for _ in 0..ROUNDS {
                reaching = Bend::reaching(target - to_grip - shoulder_at(reaching), hand.w);
                to_grip = to_grip.lerp(wrist.on(reaching.fore())[1] * GRIP, 0.7);
            }
            bend.upper = bend.upper.lerp(reaching.upper, share);
            bend.elbow += (reaching.elbow - bend.elbow) * share;
        }

        let [fore, hand] = wrist.on(bend.fore());
        let chain = [
            (Joint::Shoulder(side), bend.shoulder()),
            (Joint::UpperArm(side), bend.upper),
            (Joint::Forearm(side), fore),
            (Joint::Hand(side), hand),
        ];
        pose.turn_chain(side, Quat::IDENTITY, chain);
        pose.close_hand(side, fist, pointing);
        let hand = chain.iter().fold(chest, |parent, (joint, _)| parent.then(pose.joint(*joint)));
        hand.moved(side.point(GRIP)).turned(pitch(90.0 + GRIP_SLANT))
    }
}

impl Bend {
    /// Two-bone inverse kinematics. With no `flare` the elbow hangs under an arm held out.
    fn reaching(wrist: Vec3, flare: f32) -> Self {
        let held_out = yaw(20.0) * pitch(-90.0);
        let reach = smooth_min(wrist.length(), LONGEST, 0.05).max(0.13);
        let straight = arc(held_out * Vec3::NEG_Y, wrist.normalize()) * held_out * yaw(-flare);
        Self {
            upper: straight * pitch(corner(UPPER_ARM_LENGTH, reach, FOREARM_LENGTH)),
            elbow: 180.0 - corner(UPPER_ARM_LENGTH, FOREARM_LENGTH, reach),
        }
    }

    fn fore(self) -> Quat {
        self.upper * pitch(-self.elbow)
    }

    /// The collarbone rises with a raised arm, and follows one that goes forward or back.
    fn shoulder(self) -> Quat {
        let along = self.upper * vec3(0.0, -1.0, 0.0);
        yaw(-13.0 * along.z) * roll(-4.0 + 28.0 * ease(-0.8, 1.0, along.y))
    }
}

impl Wrist {
    /// The forearm with its twist, and the hand.
    fn on(&self, fore: Quat) -> [Quat; 2] {
        let mut angles = self.angles;
        if self.aim_share > 0.0 {
            let aim = fore.conjugate() * self.aim;
            let tilt = bearing(aim.y, vec2(aim.x, aim.z).length()) + GRIP_SLANT;
            // An aim along the forearm says nothing of the twist, which fades there and cannot flip.
            let in_line = (aim.y * aim.y) * (aim.y * aim.y);
            let twist = bearing(aim.x, aim.z + TWIST_FADE * in_line);
            let aimed = vec2(tilt, twist).clamp(WRIST_LIMITS[0], WRIST_LIMITS[1]);
            angles = angles.lerp(aimed, self.aim_share);
        }
        let hand = fore * yaw(angles.y) * pitch(-angles.x) * roll(self.cock);
        [fore * yaw(angles.y * FOREARM_TWIST), hand]
    }
}
