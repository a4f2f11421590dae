//! What all ragdolls of one model share.

use super::anatomy::{Anatomy, collide};
use super::spheres::{self, Sphere};
use crate::humanoid::{Bone, Side};
use crate::obstacles::Capsule;
use crate::retarget::Rig;
use crate::{Aabb, Skeleton};
use glam::{Affine3A, Mat3A, Vec3};
use std::iter::successors;

/// A part with fewer points of skin than this gets the usual shape.
const FEWEST_POINTS: usize = 8;
/// The share of a part's thickness that keeps other parts out: flesh gives.
const CORE: f32 = 0.8;
/// Widens the waist's capsule, to fill the grooves between it and its neighbours.
const WAIST: f32 = 1.3;

/// A humanoid as up to 14 rigid parts, with their masses, shapes and joint limits.
#[derive(Clone, Debug)]
pub struct RagdollRig {
    pub(super) skeleton: Skeleton,
    /// The hips first, and each part after its parent.
    pub(super) parts: Vec<Part>,
    pub(super) pads: Vec<Pad>,
    /// The parts that are kept out of each other.
    pub(super) pairs: Vec<[usize; 2]>,
    /// The part that carries each mapped bone.
    pub(super) carriers: Vec<(Bone, usize)>,
    pub(super) leg_length: f32,
    /// The part that is not held to its parent.
    pub(super) severed: Option<usize>,
    capsules: Vec<(Bone, usize, Capsule)>,
}

#[derive(Clone, Debug)]
pub(super) struct Part {
    pub joint: usize,
    pub parent: usize,
    pub anatomy: Anatomy,
    /// From its own axes, in the model's units, to its joint's space.
    pub to_joint: Mat3A,
    /// In its own axes, around its centre of mass.
    pub core: Capsule,
    /// Its radius of gyration.
    pub spread: f32,
}

/// A sphere that meets the world.
#[derive(Clone, Copy, Debug)]
pub(super) struct Pad {
    pub part: usize,
    /// Its centre is in this joint's space, and its radius in the model's units.
    pub joint: usize,
    pub sphere: Sphere,
}

impl RagdollRig {
    /// Shapes the parts after `skin`: points, each in the space of the joint that moves it most.
    /// Where there are none, a part gets a human's girth. Points of props, capes and other joints
    /// off the humanoid's chains are left out.
    pub fn new(rig: &Rig<'_>, skin: impl IntoIterator<Item = (usize, Vec3)>) -> Self {
        let ((skeleton, rest, turns), humanoid) = (rig.at_rest(), rig.humanoid());
        let (leg_length, (shaped, part_count)) = (rig.leg_length(), shaped_joints(rig));
        let lineage = |joint| successors(Some(joint), |joint| skeleton.parent(*joint));
        let nearest = |joint, count: usize| {
            lineage(joint).find_map(|it| shaped[..count].iter().position(|(_, own)| *own == it))
        };
        let mut owners = vec![None; skeleton.joint_count()];
        for (_, joint) in humanoid.mapped().filter(|(bone, _)| !matches!(bone, Bone::Grip(_))) {
            lineage(joint).for_each(|joint| owners[joint] = nearest(joint, shaped.len()));
        }
        let mut clouds = vec![Vec::new(); shaped.len()];
        for (joint, point) in skin.into_iter().filter(|(_, point)| point.is_finite()) {
            if let Some(&Some(owner)) = owners.get(joint) {
                clouds[owner].push(rest[joint].transform_point3(point));
            }
        }

        let (mut parts, mut pads, mut capsules) = (Vec::new(), Vec::new(), Vec::new());
        for (index, (&(bone, joint), mut points)) in shaped.iter().zip(clouds).enumerate() {
            let (anatomy, place) = (Anatomy::of(bone), Vec3::from(rest[joint].translation));
            let to_body =
                Affine3A::from_rotation_translation(turns[joint].conjugate() * anatomy.axes, place);
            let to_own = to_body.inverse();
            points.iter_mut().for_each(|point| *point = to_own.transform_point3(*point));
            if points.len() < FEWEST_POINTS {
                let is_child = |it: &usize| {
                    skeleton.parent(*it).and_then(|it| nearest(it, shaped.len())) == Some(index)
                };
                let child = shaped.iter().map(|(_, joint)| *joint).find(is_child);
                let end =
                    child.map(|child| to_own.transform_point3(rest[child].translation.into()));
                points = usual_shape(bone, end, anatomy.girth * leg_length);
            }
            let (to_joint, part) =
                ((rest[joint].inverse() * to_body).matrix3, nearest(joint, part_count));
            // The head turns at the neck, but its shape is where the first pose has the skull.
            let bearer = humanoid.joint(bone).filter(|_| bone == Bone::Head).unwrap_or(joint);
            let to_bearer = rest[bearer].inverse() * to_body;
            pads.extend(spheres::fit(&points, anatomy.splits, leg_length).into_iter().map(|it| {
                let sphere = Sphere { centre: to_bearer.transform_point3(it.centre), ..it };
                Pad { part: part.unwrap_or(0), joint: bearer, sphere }
            }));
            let Capsule { ends, radius } = capsule_around(&points);
            let radius = if bone == Bone::Spine { WAIST * radius } else { radius };
            let [from, to] = ends.map(|end| to_bearer.transform_point3(end));
            capsules.push((bone, bearer, Capsule::new(from, to, radius)));
            if index < part_count {
                let parent = skeleton.parent(joint).and_then(|it| nearest(it, part_count));
                let bounds = Aabb::from_points(points);
                let spread = (0.3 * bounds.size().length()).max(0.12 * leg_length);
                let (parent, core) = (parent.unwrap_or(0), core_of(bounds));
                parts.push(Part { joint, parent, anatomy, to_joint, core, spread });
            }
        }
        let pairs =
            (0..part_count).flat_map(|second| (0..second).map(move |first| [first, second]));
        let carrier = |(bone, joint)| Some((bone, nearest(joint, part_count)?));
        Self {
            skeleton: skeleton.clone(),
            parts,
            pads,
            pairs: pairs
                .filter(|[first, second]| collide(shaped[*first].0, shaped[*second].0))
                .collect(),
            carriers: humanoid.mapped().filter_map(carrier).collect(),
            leg_length,
            severed: None,
            capsules,
        }
    }

    /// The same body in two pieces, which collide: the part that carries `bone` comes away from its
    /// parent, with all that hangs on it. The joint that parts is the one that [`Self::capsules`]
    /// gives for a bone of the trunk or a limb. `None` if the hips carry the bone, the rig lacks
    /// it, or it is severed already.
    pub fn severed_at(&self, bone: Bone) -> Option<Self> {
        let &(_, part) = self.carriers.iter().find(|it| it.0 == bone)?;
        if part == 0 || self.severed.is_some() {
            return None;
        }
        let parent = |it: &usize| (*it > 0).then(|| self.parts[*it].parent);
        let is_loose = |it: usize| successors(Some(it), parent).any(|above| above == part);
        let mut rig = Self { severed: Some(part), ..self.clone() };
        let pairs = (0..self.parts.len()).flat_map(|b| (0..b).map(move |a| [a, b]));
        let across = pairs.filter(|[a, b]| is_loose(*a) != is_loose(*b));
        rig.pairs.extend(across.filter(|pair| !self.pairs.contains(pair)));
        Some(rig)
    }

    /// A capsule of about the size of each part and each hand, with its bone and the joint that
    /// carries it. Its ends are in that joint's space, and its radius in the model's units.
    pub fn capsules(&self) -> &[(Bone, usize, Capsule)] {
        &self.capsules
    }

    /// Whether a part hangs on its parent.
    pub(super) fn is_held(&self, part: usize) -> bool {
        part > 0 && self.severed != Some(part)
    }
}

/// The joints that have a shape. So many of the first are parts; the hands ride on the forearms.
fn shaped_joints(rig: &Rig<'_>) -> (Vec<(Bone, usize)>, usize) {
    use Bone::*;
    let joint = |bone| rig.humanoid().joint(bone);
    let trunk = [
        (Hips, joint(Hips)),
        (Spine, joint(Spine)),
        (Chest, joint(UpperChest).or(joint(Chest))),
        (Head, joint(Neck).or(joint(Head))),
    ];
    let limbs = |side| [UpperArm(side), LowerArm(side), UpperLeg(side), LowerLeg(side), Foot(side)];
    let others = Side::BOTH.into_iter().flat_map(limbs).chain(Side::BOTH.map(Hand));
    let all = trunk.into_iter().chain(others.map(|bone| (bone, joint(bone))));
    let shaped: Vec<_> = all.filter_map(|(bone, joint)| Some((bone, joint?))).collect();
    let part_count = shaped.len() - 2;
    (shaped, part_count)
}

/// Points on a part of this radius, in its own axes, whose bone may have a known `end`.
fn usual_shape(bone: Bone, end: Option<Vec3>, radius: f32) -> Vec<Vec3> {
    let (along, across) = (Vec3::X * radius, Vec3::Y * radius / 2.0);
    let centres = match (bone, end) {
        (Bone::Head, _) => vec![along * 1.4, along * 1.9],
        (Bone::Foot(_), _) => vec![along * 0.8, along * 0.8 + Vec3::Z * radius * 3.2],
        (Bone::Hips | Bone::Spine | Bone::Chest, end) => {
            let top = Vec3::X * (end.map_or(0.0, |end| end.x) - radius).max(0.0);
            vec![across, -across, top + across, top - across]
        }
        (_, end) => vec![Vec3::ZERO, end.unwrap_or(along * 3.0)],
    };
    let around = |centre| spheres::directions().map(move |way| centre + way * radius);
    centres.into_iter().flat_map(around).collect()
}

/// Along the longest side of the points' box, and as thick as the mean of the other two.
fn capsule_around(points: &[Vec3]) -> Capsule {
    let bounds = Aabb::from_points(points.iter().copied());
    let half = bounds.size() / 2.0;
    let radius = (half.element_sum() - half.max_element()) / 2.0;
    let reach = Vec3::AXES[half.max_position()] * (half.max_element() - radius);
    Capsule::new(bounds.center() - reach, bounds.center() + reach, radius)
}

fn core_of(bounds: Aabb) -> Capsule {
    let half = bounds.size() / 2.0;
    let radius = half.y.min(half.z);
    let reach = Vec3::AXES[half.max_position()] * (half.max_element() - radius);
    Capsule::new(bounds.center() - reach, bounds.center() + reach, CORE * radius)
}
