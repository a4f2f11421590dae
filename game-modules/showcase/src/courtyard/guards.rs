//! They walk their rounds, and go for whomever their lanterns show.

use super::cast::{Cast, give};
use super::fight::{ARM_AND_BLADE, Fighter};
use super::find;
use super::hero::Hero;
use super::scenery::{TERRACE_HEIGHT, props};
use bunraku::anim::{director::Director, humanoid::Side};
use bunraku::math::vec3;
use bunraku::{StateHasher, prelude::*};
use bunraku_characters::{Controller, Limb, Reach, Target};
use bunraku_figure::{Prop, Socket, WALK_SPEED};
use bunraku_navigation::{Agent, Progress};
use bunraku_physics::{Layers, Ray, Space};
use serde::{Deserialize, Serialize};
use std::sync::Arc;

const ROUNDS: [&[Vec3]; 2] = [
    &[vec3(3.4, 0.0, -2.6), vec3(-3.0, 0.0, -2.6), vec3(0.0, 0.0, -6.8), vec3(8.6, 0.0, -3.0)],
    &[vec3(-8.0, TERRACE_HEIGHT, -7.0), vec3(-8.0, 0.0, 1.0), vec3(2.5, 0.0, 7.0)],
];
const CHASE_SPEED: f32 = 3.3;
/// Metres at which a hero is seen, upright and crouched.
const SIGHT: [f32; 2] = [6.5, 3.0];
/// Half of the angle of the lantern's beam, and so of the guard's view.
const BEAM: f32 = 0.6;
/// Metres within which a guard who gives chase needs no beam to see.
const HEARING: f32 = 2.5;
const LANTERN: Vec3 = vec3(0.3, 1.12, 0.42);
/// These three are in steps.
const WAIT: u64 = 70;
const PATIENCE: u64 = 150;
const STUN: u64 = 300;

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub(super) enum Mood {
    Walking,
    Waiting,
    Chasing,
    Stunned,
}

#[derive(Serialize, Deserialize)]
pub(super) struct Guard {
    pub mood: Mood,
    /// The step at which the mood passes, unless it is a walk.
    until: u64,
    round: usize,
    post: usize,
}

impl Guard {
    pub(super) fn stun(&mut self, now: u64) {
        (self.mood, self.until) = (Mood::Stunned, now + STUN);
    }

    pub(super) fn hash(&self, hasher: &mut StateHasher) {
        hasher.integer(self.mood as u8).integer(self.until).integer(self.post as u64);
    }

    fn next_post(&mut self) -> Vec3 {
        let round = ROUNDS[self.round % ROUNDS.len()];
        self.post = (self.post % round.len() + 1) % round.len();
        round[self.post]
    }
}

pub(super) fn spawn(game: &mut Context, cast: &Cast) -> Result<()> {
    let (helmet, lantern) = (Arc::new(Prop::Helmet.model()?), Arc::new(props::lantern()?));
    for (round, posts) in ROUNDS.into_iter().enumerate() {
        let entity = cast.spawn(game, "guard", &cast.guard, Controller::new(posts[0]))?;
        let guard = Guard { mood: Mood::Waiting, until: 0, round, post: 0 };
        let handle = Target::Entity(entity, LANTERN + vec3(0.0, 0.2, -0.08));
        let arm = Reach::new([Limb::arm(&cast.guard, Side::Left)?.with_target(handle)]);
        game.world.insert(entity, (guard, Agent::new(WALK_SPEED), arm)).map_err(Error::other)?;
        give(game, entity, &helmet, Socket::Head)?;

        let place = Transform::from_translation(LANTERN);
        let body = ModelInstance::new(Arc::clone(&lantern)).without_shadow();
        game.world.spawn((place, Parent::new(entity), body));
        let beam = SpotLight::new(vec3(1.0, 0.75, 0.4), 40.0).with_cone(0.6 * BEAM, BEAM);
        let aim =
            place.with_translation(LANTERN + Vec3::Z * 0.12).looking_at(Vec3::Z * 4.0, Vec3::Y);
        game.world.spawn((aim, Parent::new(entity), beam.with_range(1.5 * SIGHT[0])));
    }
    Ok(())
}

pub(super) fn keep_watch(game: &mut Context) -> Result<()> {
    let (space, now) = (Space::of(game)?, game.clocks.steps());
    let hero = find::<Hero>(game)?;
    let (controller, fighter) =
        game.world.query_one_mut::<(&Controller, &Fighter)>(hero).map_err(Error::other)?;
    let (prey, is_alive) = (controller.position(), fighter.is_alive());
    let (sight, chest) = if controller.is_crouched() { (SIGHT[1], 0.6) } else { (SIGHT[0], 1.3) };
    let is_prey = is_alive && !game.single::<Hero>()?.is_out;

    type Parts<'a> =
        (&'a mut Guard, &'a mut Agent, &'a mut Controller, &'a mut Director, &'a mut Fighter);
    for (guard, agent, controller, director, fighter) in game.world.query_mut::<Parts<'_>>() {
        let gap = prey - controller.position();
        let facing = (controller.rotation() * Vec3::Z).dot(gap.normalize_or_zero());
        let is_heard = guard.mood == Mood::Chasing && gap.length() < HEARING;
        let is_lit = gap.length() < sight && facing > libm::cosf(BEAM);
        let look = Ray::between(controller.position() + Vec3::Y * 1.6, prey + Vec3::Y * chest);
        let sees = is_prey && (is_lit || is_heard) && space.cast(look, Layers::SOLID).is_none();
        let is_near = sees && gap.length() < ARM_AND_BLADE;

        match guard.mood {
            Mood::Stunned if now < guard.until => agent.stop(),
            _ if sees => {
                (guard.mood, guard.until) = (Mood::Chasing, now + PATIENCE);
                if is_near {
                    agent.stop();
                    fighter.swing(director, now);
                } else if agent.goal().is_none_or(|goal| goal.distance(prey) > 0.5) {
                    agent.go_to(prey);
                }
            }
            Mood::Walking if agent.progress() != Progress::Walking => {
                (guard.mood, guard.until) = (Mood::Waiting, now + WAIT);
            }
            Mood::Waiting | Mood::Chasing | Mood::Stunned if now >= guard.until => {
                guard.mood = Mood::Walking;
                agent.go_to(guard.next_post());
            }
            _ => {}
        }
        let is_chasing = guard.mood == Mood::Chasing;
        agent.set_speed(if is_chasing { CHASE_SPEED } else { WALK_SPEED });
        controller.face((is_chasing && is_near).then(|| libm::atan2f(gap.x, gap.z)));
        director.set_in_combat(is_chasing);
        director.set_stunned(guard.mood == Mood::Stunned);
    }
    Ok(())
}
