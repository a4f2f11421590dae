//! The fall of two halves. Each is a ragdoll of the whole body in which the other half is folded
//! away: shrunk to a point inside this one, where it touches nothing.

use bunraku::anim::humanoid::{Bone, Humanoid, Side};
use bunraku::anim::ragdoll::{self, RagdollRig};
use bunraku::anim::{ModelPose, Pose, Skeleton};
use bunraku::math::{Affine3A, BVec3};
use bunraku::{StateHasher, prelude::*};
use std::{iter::successors, sync::Arc};

/// The scale of what is folded away.
const FOLDED: f32 = 0.02;
/// The size of its parts, in lengths of the back.
const SPECK: f32 = 1e-3;
/// How far from the waist to the head the upper half's weight lies.
const HEFT: f32 = 0.45;

/// What all parted bodies of one model share.
#[derive(Debug)]
pub(super) struct Rigs {
    lower: Arc<RagdollRig>,
    upper: Arc<RagdollRig>,
    skeleton: Skeleton,
    /// By joint.
    is_upper: Vec<bool>,
    waist: usize,
    head: usize,
    thighs: [usize; 2],
}

/// The upper half of a corpse, whose `Ragdoll` is the lower.
pub(crate) struct Torso {
    pub(crate) body: ragdoll::Ragdoll,
    rigs: Arc<Rigs>,
    scratch: Pose,
}

fn in_model(skeleton: &Skeleton, pose: &Pose, joint: Option<usize>) -> Affine3A {
    let lineage = successors(joint, |it| skeleton.parent(*it));
    lineage.fold(Affine3A::IDENTITY, |below, it| pose.joint(it).to_affine() * below)
}

impl Rigs {
    /// `parted` is the model in two, and `whole` the rig of the one that it was made from.
    pub(super) fn new(parted: &Model, whole: &RagdollRig, waist: usize) -> Result<Self> {
        let (skeleton, humanoid) = (parted.skeleton(), Humanoid::detect(parted.skeleton()));
        let joint = |bone| humanoid.joint(bone).unwrap_or(0);
        let (head, thighs) = (joint(Bone::Head), Side::BOTH.map(|it| joint(Bone::UpperLeg(it))));
        let rig = parted.rig(humanoid).map_err(Error::other)?;
        let lineage = |joint| successors(Some(joint), |it| skeleton.parent(*it));
        let is_upper: Vec<_> =
            (0..skeleton.joint_count()).map(|it| lineage(it).any(|it| it == waist)).collect();

        let rest = ModelPose::rest(skeleton);
        let place = |joint: usize| Vec3::from(rest.joint(joint).translation);
        let (heart, speck) =
            (place(waist).lerp(place(head), HEFT), SPECK * place(waist).distance(place(head)));
        let half = |upper: bool| {
            let folded = whole.capsules().iter().filter(|it| is_upper[it.1] != upper);
            let specks = folded.flat_map(|&(bone, joint, _)| {
                let middle = if bone == Bone::Hips { heart } else { place(joint) };
                let to_joint = rest.joint(joint).inverse();
                (0..8).map(move |corner| {
                    let corner = BVec3::from([1, 2, 4].map(|bit| corner & bit == 0));
                    (joint, to_joint.transform_point3(middle + Vec3::from(corner) * speck))
                })
            });
            let own = skin_points(parted).filter(|(joint, _)| is_upper[*joint] == upper);
            Arc::new(RagdollRig::new(&rig, own.chain(specks)))
        };
        let (lower, upper) = (half(false), half(true));
        Ok(Self { lower, upper, skeleton: skeleton.clone(), is_upper, waist, head, thighs })
    }

    /// The lower half and the upper, in the pose and the motion of a body that has yet to step.
    pub(super) fn part(
        self: &Arc<Self>,
        whole: &ragdoll::Ragdoll,
        place: Affine3A,
    ) -> Result<(ragdoll::Ragdoll, Torso)> {
        let half = |rig: &Arc<RagdollRig>, fold: fn(&Self, &mut Pose)| {
            let [before, now] = [0.0, 1.0].map(|fraction| {
                let mut pose = Pose::rest(&self.skeleton);
                whole.write_pose(fraction, place, &mut pose);
                fold(self, &mut pose);
                pose
            });
            let body = ragdoll::Ragdoll::new(Arc::clone(rig), &now, place);
            body.and_then(|it| it.coming_from(&before, place)).map_err(Error::other)
        };
        let (body, scratch) = (half(&self.upper, Self::fold_legs)?, Pose::rest(&self.skeleton));
        Ok((half(&self.lower, Self::fold_trunk)?, Torso { body, rigs: Arc::clone(self), scratch }))
    }

    fn fold_trunk(&self, pose: &mut Pose) {
        let waist = pose.joint(self.waist);
        pose.set_joint(self.waist, waist.with_scale(waist.scale * FOLDED));
    }

    fn fold_legs(&self, pose: &mut Pose) {
        let [waist, head] =
            [self.waist, self.head].map(|it| in_model(&self.skeleton, pose, Some(it)));
        let heart = waist.translation.lerp(head.translation, HEFT);
        for joint in self.thighs {
            let parent = in_model(&self.skeleton, pose, self.skeleton.parent(joint));
            let thigh = pose
                .joint(joint)
                .with_translation(parent.inverse().transform_point3a(heart).into());
            pose.set_joint(joint, thigh.with_scale(thigh.scale * FOLDED));
        }
    }
}

/// Each skinned vertex, in the space of the joint that moves it most.
fn skin_points(model: &Model) -> impl Iterator<Item = (usize, Vec3)> {
    let skinned = model.parts().iter().filter_map(|part| match part.binding {
        bunraku::anim::Binding::Skinned { first_slot } => {
            let mesh = &model.meshes()[part.mesh];
            Some((&model.skin().slots()[first_slot..], mesh.positions(), mesh.influences()?))
        }
        bunraku::anim::Binding::Rigid { .. } => None,
    });
    skinned.flat_map(|(slots, positions, weights)| {
        positions.iter().enumerate().filter_map(move |(vertex, position)| {
            let slot = slots.get(usize::from(weights.vertex(vertex).first()?.slot))?;
            Some((slot.joint, slot.inverse_bind.transform_point3(*position)))
        })
    })
}

impl Torso {
    /// Puts its joints in place of the folded ones of the lower half's pose.
    fn show(&mut self, fraction: f32, place: Affine3A, pose: &mut Pose) {
        let Rigs { skeleton, is_upper, waist, .. } = &*self.rigs;
        self.body.write_pose(fraction, place, &mut self.scratch);
        for joint in (0..is_upper.len()).filter(|it| is_upper[*it]) {
            pose.set_joint(joint, self.scratch.joint(joint));
        }
        let to_parent = in_model(skeleton, pose, skeleton.parent(*waist)).inverse();
        let local =
            Transform::from_affine(to_parent * in_model(skeleton, &self.scratch, Some(*waist)));
        pose.set_joint(*waist, local.with_scale(self.scratch.joint(*waist).scale));
    }

    pub(crate) fn hash(&self, hasher: &mut StateHasher) {
        hasher.floats(self.body.position(Bone::Head).to_array());
    }

    pub(crate) fn step_system() -> System {
        let step = |game: &Context| {
            game.for_each_in_parallel::<&mut Self>(|it| {
                it.body.step(&*game.ground, &*game.obstacles);
            });
        };
        System::new("step torsos", step).writes::<Self>()
    }

    pub(crate) fn pose_system() -> System {
        let show = |game: &Context| {
            type Shown<'a> = (&'a mut Torso, &'a mut ModelInstance, &'a GlobalTransform);
            for (torso, body, place) in &mut game.world.query::<Shown<'_>>() {
                if body.pose().joint_count() == torso.body.joint_count() {
                    let place = place.affine().as_affine3a();
                    torso.show(game.clocks.step_fraction(), place, body.pose_mut());
                }
            }
        };
        let system = System::new("pose torsos", show).reads::<GlobalTransform>();
        system.writes::<Self>().writes::<ModelInstance>()
    }
}
