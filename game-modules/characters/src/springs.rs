//! Swings each entity's [`Springs`] in the game steps, and shows them in the frames.

use crate::step_pose;
use crate::{Character, Controller, Ragdoll};
use bunraku::anim::Pose;
use bunraku::anim::springs::Springs;
use bunraku::ecs::World;
use bunraku::math::Affine3A;
use bunraku::prelude::*;
use std::cell::RefCell;
use std::sync::OnceLock;

/// A longer chain of parents than this is a cycle, which the engine reports.
const MAX_DEPTH: usize = 1024;

thread_local! {
    static POSE: RefCell<Option<Pose>> = const { RefCell::new(None) };
}

/// Where an entity is at the end of this step. The joints that carry it count as they were last drawn.
fn placement(world: &World, own: &Transform, parent: Option<&Parent>) -> Affine3A {
    let above = |link: &Parent| world.get::<&Parent>(link.entity).ok().map(|parent| *parent);
    let links = std::iter::successors(parent.copied(), above).take(MAX_DEPTH);
    links.fold(own.to_affine(), |below, link| {
        let carrier = world.get::<&Transform>(link.entity).map_or(Transform::IDENTITY, |it| *it);
        let joint = |joint| world.get::<&ModelInstance>(link.entity).ok()?.joint_transform(joint);
        carrier.to_affine() * link.joint.and_then(joint).unwrap_or(Affine3A::IDENTITY) * below
    })
}

pub(crate) fn step_system() -> System {
    type Placed<'a> = (&'a Transform, Option<&'a Parent>, Option<&'a Controller>);
    type Posed<'a> = (&'a ModelInstance, Option<&'a Ragdoll>, Option<&'a Character>);
    System::exclusive("step springs", |game| {
        let fault = OnceLock::new();
        game.for_each_in_parallel::<(&mut Springs, Placed<'_>, Posed<'_>)>(
            |(springs, (own, parent, controller), (instance, doll, character))| {
                let placement = placement(&game.world, own, parent);
                if controller.is_some_and(Controller::teleported)
                    && parent.is_none()
                    && doll.is_none()
                {
                    springs.reset();
                }
                POSE.with_borrow_mut(|pose| {
                    let pose = pose.get_or_insert_with(|| instance.pose().clone());
                    match doll.filter(|_| parent.is_none()) {
                        Some(doll) => doll.write_pose(1.0, placement, pose),
                        None => step_pose::sample(character, instance, 1.0, pose),
                    }
                    if let Err(error) = springs.step(pose, placement, &*game.ground) {
                        fault.get_or_init(|| format!("{}: {error}", instance.model().name()));
                    }
                });
            },
        );
        fault.into_inner().map_or(Ok(()), |fault| Err(Error::other(fault)))
    })
}

pub(crate) fn pose_system() -> System {
    type Sprung<'a> =
        (&'a mut Springs, &'a mut ModelInstance, Option<&'a Character>, Option<&'a Ragdoll>);
    let bend = |game: &Context| {
        game.for_each_in_parallel::<Sprung<'_>>(|(springs, instance, character, doll)| {
            if doll.is_some() || character.is_none_or(Character::is_posed) {
                springs.apply(game.clocks.step_fraction(), instance.pose_mut());
            }
        });
    };
    let system = System::new("bend springs", bend).reads::<Character>().reads::<Ragdoll>();
    system.writes::<Springs>().writes::<ModelInstance>()
}
