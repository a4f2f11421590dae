//! The component that lets a body fall.

use crate::heading::from_yaw;
use crate::step_pose;
use crate::{Character, Controller, Fit};
use bunraku::anim::Pose;
use bunraku::anim::humanoid::Bone;
use bunraku::anim::ragdoll::{self, RagdollRig};
use bunraku::ecs::{Without, World};
use bunraku::{STEP, StateHasher, prelude::*};
use std::ops::{Deref, DerefMut};
use std::sync::Arc;

/// The steps in which what IK had added to the first pose fades away.
const FADE_STEPS: u32 = 15;

/// Makes the entity fall limp. It owns the pose and the position until it is removed.
///
/// It dereferences to the [simulated body](ragdoll::Ragdoll), to strike it or ask where it lies.
#[derive(Clone, Debug)]
pub struct Ragdoll {
    body: ragdoll::Ragdoll,
    steps: u32,
    /// Each joint's shift and turn from the animation's pose to the drawn one, once a frame saw them.
    corrections: Option<Vec<(Vec3, Quat)>>,
}

impl Ragdoll {
    /// Starts from the pose and the motion of the entity's [`Character`] in the last step, or else
    /// from the pose that its model holds. Call it in [`Stage::Gameplay`], outside any query of the
    /// entity's components, and insert the result.
    pub fn of(world: &World, entity: Entity, rig: &Arc<RagdollRig>) -> Result<Self> {
        type Faller<'a> =
            (&'a mut ModelInstance, &'a Transform, Option<&'a Controller>, Animation<'a>);
        let mut query = world.query_one::<Without<Faller<'_>, &Parent>>(entity);
        let (instance, place, controller, animation) = query.get().map_err(|_| {
            Error::other(format!(
                "{entity:?} cannot fall; give it a `ModelInstance`, a `Transform` and no `Parent`"
            ))
        })?;
        let [now, pose] = [1.0, 0.0].map(|fraction| plain_pose(animation, instance, fraction));
        let body = ragdoll::Ragdoll::new(Arc::clone(rig), &now, place.to_affine());
        let before = a_step_ago(place, controller, animation.0).to_affine();
        Ok(body.and_then(|body| body.coming_from(&pose, before)).map_err(Error::other)?.into())
    }

    /// One whose start nobody saw, so there is no IK to fade.
    pub(crate) fn long_fallen(body: ragdoll::Ragdoll) -> Self {
        Self { steps: FADE_STEPS + 1, ..body.into() }
    }

    pub(crate) fn hash(&self, hasher: &mut StateHasher) {
        for bone in Bone::all().filter(|bone| bone.is_required()) {
            hasher.floats(self.position(bone).to_array()).floats(self.orientation(bone).to_array());
        }
    }

    /// The simulation starts from a pose with no IK, which would make it depend on frames. The
    /// picture starts with it.
    fn show(&mut self, game: &Context, (instance, place, animation): Shown<'_>) {
        let fraction = game.clocks.step_fraction();
        let left = 1.0 - (self.steps as f32 - 1.0 + fraction).max(0.0) / FADE_STEPS as f32;
        if left > 0.0 && self.corrections.is_none() {
            let plain = plain_pose(animation, instance, fraction);
            self.corrections = Some(differences(&plain, instance.pose()));
        }
        let pose = instance.pose_mut();
        self.body.write_pose(fraction, place.affine().as_affine3a(), pose);
        self.corrections.take_if(|_| left <= 0.0);
        for (joint, (shift, turn)) in self.corrections.iter().flatten().enumerate() {
            let mut local = pose.joint(joint);
            local.translation += *shift * left;
            local.rotation = Quat::IDENTITY.lerp(*turn, left) * local.rotation;
            pose.set_joint(joint, local);
        }
    }

    fn fits(&self, instance: &ModelInstance) -> bool {
        self.joint_count() == instance.model().skeleton().joint_count()
    }
}

impl From<ragdoll::Ragdoll> for Ragdoll {
    fn from(body: ragdoll::Ragdoll) -> Self {
        Self { body, steps: 0, corrections: None }
    }
}

impl Deref for Ragdoll {
    type Target = ragdoll::Ragdoll;

    fn deref(&self) -> &Self::Target {
        &self.body
    }
}

impl DerefMut for Ragdoll {
    fn deref_mut(&mut self) -> &mut Self::Target {
        &mut self.body
    }
}

type Animation<'a> = (Option<&'a Character>, Option<&'a Fit>);

/// The pose at `fraction` of the last step, standing on its origin but with no IK.
fn plain_pose(
    (character, fit): Animation<'_>,
    instance: &mut ModelInstance,
    fraction: f32,
) -> Pose {
    let mut pose = instance.pose().clone();
    step_pose::sample(character, instance, fraction, &mut pose);
    if let Some(fit) = fit.filter(|_| character.is_some()) {
        std::mem::swap(instance.pose_mut(), &mut pose);
        fit.stand(instance);
        std::mem::swap(instance.pose_mut(), &mut pose);
    }
    pose
}

fn a_step_ago(
    place: &Transform,
    controller: Option<&Controller>,
    character: Option<&Character>,
) -> Transform {
    let seen = character.map(Character::movement).unwrap_or_default();
    let travel = match controller {
        Some(controller) => {
            let root_motion = character.map(|it| it.animator().root_motion()).unwrap_or_default();
            controller.velocity() * STEP + root_motion.travel_facing(controller.yaw())
        }
        None => {
            let own = Vec3::new(-seen.velocity_right, seen.vertical_speed, seen.velocity_forward);
            place.rotation * own * STEP
        }
    };
    let rotation = from_yaw(-seen.turn_rate * STEP) * place.rotation;
    place.with_translation(place.translation - travel).with_rotation(rotation)
}

fn differences(from: &Pose, to: &Pose) -> Vec<(Vec3, Quat)> {
    let joints = (0..from.joint_count()).map(|joint| (from.joint(joint), to.joint(joint)));
    let between = |(from, to): (Transform, Transform)| {
        (to.translation - from.translation, to.rotation * from.rotation.conjugate())
    };
    joints.map(between).collect()
}

pub(crate) fn step_system() -> System {
    type Falling<'a> =
        (&'a mut Ragdoll, &'a mut Transform, Option<&'a mut Controller>, Option<&'a mut Character>);
    System::exclusive("step ragdolls", |game| {
        let mut dolls = game.world.query::<(Entity, &Ragdoll, &ModelInstance)>();
        if let Some((entity, ..)) = dolls.iter().find(|(_, doll, instance)| !doll.fits(instance)) {
            return Err(Error::other(format!(
                "the ragdoll of {entity:?} is of another skeleton; make its rig from this model"
            )));
        }
        drop(dolls);
        game.for_each_in_parallel::<Without<Falling<'_>, &Parent>>(
            |(doll, transform, controller, character)| {
                doll.body.step(&*game.ground, &*game.obstacles);
                doll.steps = doll.steps.saturating_add(1);
                transform.translation = doll.base();
                // The controller takes over where the body lies, and a fall is no walk.
                if let Some(controller) = controller {
                    controller.teleport(transform.translation);
                }
                if let Some(character) = character {
                    character.tracker.forget();
                }
            },
        );
        Ok(())
    })
}

type Shown<'a> = (&'a mut ModelInstance, &'a GlobalTransform, Animation<'a>);

pub(crate) fn pose_system() -> System {
    let show = |game: &Context| {
        game.for_each_in_parallel::<Without<(&mut Ragdoll, Shown<'_>), &Parent>>(
            |(doll, shown)| {
                if doll.fits(shown.0) {
                    doll.show(game, shown);
                }
            },
        );
    };
    let system = System::new("pose ragdolls", show).reads::<GlobalTransform>();
    let system = system.reads::<Character>().reads::<Fit>();
    system.writes::<Ragdoll>().writes::<ModelInstance>()
}
