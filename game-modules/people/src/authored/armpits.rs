//! Keeps armpits hollow.
//!
//! Dual quaternions swing the skin that an arm shares with the ribs around the shoulder at its full
//! distance, so a raised arm would drag out a bulge. A morph target for each side undoes that. It
//! is found by raising the arms of the base mesh, and letting the stretched skin pull itself taut.

use super::geometry::{Cage, Graph, Rows, Shaped, ramp};
use super::pack::Rig;
use bunraku::{
    anim::{Pose, Skeleton},
    math::{FloatExt, Quat, Vec3, Vec4},
};

/// The raised left arm that the targets are made for, about as a `Person` holds it: where it
/// points, and the radians of its twist.
const RAISED: Vec3 = Vec3::new(0.12, 0.988, 0.1);
const TWIST: f32 = -1.2;
/// For its collarbone and its blade, the radians that each rises and the metres that it slides in.
const GIRDLE: [(f32, f32); 2] = [(0.36, 0.014), (0.3, 0.028)];
/// The radians that it has swung from its rest.
const SWING: f32 = 2.33;
/// How far the tension evens out a surface, in metres.
const TENSION: f32 = 0.092;
/// The share of its folds that stretched skin keeps, and stretched cloth.
const SKIN_FOLDS: f32 = 0.45;
const CLOTH_FOLDS: f32 = 0.25;
/// How much farther down the arm the underside of a sleeve is drawn taut, in metres.
const SLEEVE: f32 = 0.08;
/// How much farther from the middle the tension begins above the shoulder, to spare the neck.
const BESIDE_NECK: f32 = 0.04;
/// From the shoulder to the middle of the pit, and its depth between the muscles that frame it.
const PIT: Vec3 = Vec3::new(-0.005, -0.072, 0.006);
const PIT_DEPTH: f32 = 0.014;

/// A turn, and then a shift.
type Motion = (Quat, Vec3);

/// The joints of the left side and of the right.
#[derive(Clone, Copy)]
pub(crate) struct Armpits {
    /// From the collarbone to the upper arm.
    girdles: [[usize; 3]; 2],
    /// The upper arm's two halves, and the forearm.
    arms: [[usize; 3]; 2],
    /// How the collarbones' parent is turned at rest.
    chest: Quat,
}

impl Armpits {
    /// The morph targets, in the order of their weights.
    pub(crate) const NAMES: [&str; 2] = ["armpit.L", "armpit.R"];

    /// Fails with the name of a bone that is missing.
    pub(crate) fn new(rig: &Rig, base: &[Vec3]) -> Result<Self, String> {
        let (mut girdles, mut arms) = ([[0; 3]; 2], [[0; 3]; 2]);
        for (index, side) in ["L", "R"].into_iter().enumerate() {
            let bone = |name| rig.find(&format!("{name}.{side}")).ok_or(format!("{name}.{side}"));
            girdles[index] = [bone("clavicle")?, bone("shoulder01")?, bone("upperarm01")?];
            arms[index] = [bone("upperarm01")?, bone("upperarm02")?, bone("lowerarm01")?];
        }
        let chest = rig.bones[girdles[0][0]].parent.map(|it| rig.bones[it].frame(base).0);
        Ok(Self { girdles, arms, chest: chest.unwrap_or_default() })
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

    /// How each joint moves the base mesh when both arms are [`RAISED`].
    fn raised(&self, rig: &Rig, base: &[Vec3]) -> Vec<Motion> {
        let head = |joint: usize| rig.bones[joint].frame(base).1;
        let bone = (head(self.arms[0][2]) - head(self.arms[0][0])).normalize();
        let [collar, blade] = GIRDLE.map(|(rise, slide)| (Quat::from_rotation_z(rise), slide));
        let swing =
            (collar.0 * blade.0).inverse() * Quat::from_rotation_arc(bone, RAISED.normalize());
        let twist = |share: f32| Quat::from_axis_angle(bone, TWIST * share);
        let turns = [collar, blade, (swing * twist(0.25), 0.0), (twist(0.75), 0.0)];
        let mut motions: Vec<Motion> = Vec::new();
        for (joint, parent) in rig.bones.iter().map(|it| it.parent).enumerate() {
            let (mut turn, mut shift) = parent.map_or(Motion::default(), |it| motions[it]);
            for (side, sign) in [(0, 1.0), (1, -1.0)] {
                let mut chain = self.girdles[side].iter().chain(&self.arms[side][1..2]);
                if let Some((own, slide)) = chain.position(|it| *it == joint).map(|it| turns[it]) {
                    let own = Quat::from_xyzw(own.x, sign * own.y, sign * own.z, own.w);
                    shift += turn * (head(joint) - own * head(joint)) - Vec3::X * sign * slide;
                    turn *= own;
                }
            }
            motions.push((turn, shift));
        }
        motions
    }

    /// What the targets add to each point of the skin or of a garment, and to its normal.
    pub(crate) fn hollows(&self, rig: &Rig, base: &[Vec3], cage: &Cage, is_skin: bool) -> Shaped {
        let [shoulder, _, elbow] = self.arms[0].map(|joint| rig.bones[joint].frame(base).1);
        let (bone, motions) = ((elbow - shoulder).normalize(), self.raised(rig, base));
        let (rest, quads) = (cage.fitting.fit(base), &cage.quads);
        let offsets: Vec<_> = rest.iter().map(|it| it.with_x(it.x.abs()) - shoulder).collect();
        let sleeve = |offset: &Vec3| {
            if is_skin { 0.0 } else { SLEEVE * ramp(-0.03, -0.06, offset.dot(Vec3::Z.cross(bone))) }
        };
        let give = |(offset, weights): (&Vec3, &[(u32, f32)])| {
            let sleeve = sleeve(offset);
            let on_arm = weights.iter().filter(|it| motions[it.0 as usize].0.w < 0.7);
            let off_arm = ramp(0.9, 0.6, on_arm.map(|it| it.1).sum());
            ramp(0.24, 0.13, offset.length() - 0.4 * sleeve)
                * ramp(0.04, 0.1, offset.x + shoulder.x - BESIDE_NECK * ramp(-0.04, 0.03, offset.y))
                * ramp(0.07, 0.02, offset.y)
                * ramp(0.04, -0.04, offset.dot(Vec3::Z.cross(bone)))
                * ramp(0.14, 0.05, offset.dot(bone) - sleeve).max(off_arm)
        };
        let gives: Vec<f32> = offsets.iter().zip(cage.weights.rows()).map(give).collect();
        let moves: Vec<_> = cage.weights.rows().map(|row| blended(&motions, row)).collect();
        let posed: Vec<_> = rest.iter().zip(&moves).map(|(at, it)| it.0 * *at + it.1).collect();

        let graph = Graph::new(&quads.points, rest.len());
        let [smooth, mut taut] =
            [&rest, &posed].map(|places| graph.relaxed(places, &rest, &gives, TENSION));
        for (point, place) in taut.iter_mut().enumerate() {
            // A breast keeps its shape.
            let folds = (if is_skin { SKIN_FOLDS } else { CLOTH_FOLDS })
                .lerp(1.0, ramp(0.06, 0.11, offsets[point].z));
            *place += moves[point].0 * (rest[point] - smooth[point]) * folds;
        }
        let depth = if is_skin { PIT_DEPTH } else { 0.5 * PIT_DEPTH };
        for (point, normal) in quads.normals(&taut).into_iter().enumerate() {
            let from_pit = (offsets[point] - PIT) * Vec3::new(0.7, 1.0, 1.3);
            taut[point] -= normal * depth * ramp(0.06, 0.0, from_pit.length());
        }
        let [before, after] = [&rest, &taut].map(|places| quads.normals(places));
        let change = |point: usize| {
            let back = moves[point].0.inverse();
            let turn = (back * after[point] - before[point]) * ramp(0.0, 0.3, gives[point]);
            (back * (taut[point] - posed[point]), turn)
        };
        let (positions, normals) = (0..rest.len()).map(change).unzip();
        Shaped { positions, normals }
    }

    /// Sets each weight from how far the arm has swung up from its rest.
    pub(crate) fn pose(&self, skeleton: &Skeleton, pose: &mut Pose) {
        for (side, girdle) in self.girdles.iter().enumerate() {
            let now = girdle.iter().map(|it| pose.joint(*it).rotation).product::<Quat>();
            let rest = girdle.iter().map(|it| skeleton.rest(*it).rotation).product::<Quat>();
            let [now, rest] = [now, rest].map(|turn| self.chest * (turn * Vec3::Y));
            let swung = (now.angle_between(rest) / SWING).min(1.1);
            // An arm that points forward stretches less of the pit.
            let share = ramp(0.0, 0.5, now.y - rest.y) * (1.0 - 0.4 * now.z * now.z);
            pose.morph_weights_mut()[side] = swung * (0.55 + 0.45 * swung) * share;
        }
    }
}

/// As dual quaternions blend them. All must be on one side of the sphere.
fn blended(motions: &[Motion], weights: &[(u32, f32)]) -> Motion {
    let (mut real, mut dual) = (Vec4::ZERO, Vec4::ZERO);
    for &(joint, weight) in weights {
        let (turn, shift) = motions[joint as usize];
        real += Vec4::from(turn) * weight;
        dual += (shift * turn.w + shift.cross(turn.xyz())).extend(-shift.dot(turn.xyz())) * weight;
    }
    let [real, dual] = [real, dual].map(|it| it / real.length());
    let [axis, moment] = [real, dual].map(Vec4::truncate);
    (Quat::from_vec4(real), moment * real.w - axis * dual.w + axis.cross(moment))
}
