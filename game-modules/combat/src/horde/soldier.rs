//! A promoted member: a whole foe, who plays what its member does, so that either can take over.

use super::orders::Order;
use crate::heading::yaw_of;
use crate::{Aura, Foe};
use bunraku::anim::graph::{Blend, BoundGraph, Graph, Layer, State, StateId};
use bunraku::{STEP, ecs::World, prelude::*};
use bunraku_characters::{Blocking, Character, Controller, FootIk};
use bunraku_crowd::{Crowd, Motion, Promoted};
use std::sync::Arc;

const STATES: [&str; 2] = ["stand", "march"];
/// Radians a second: a little slower than a member.
const TURN_SPEED: f32 = 4.0;

/// What each of a horde's soldiers gets.
#[derive(Debug)]
pub(super) struct Kit {
    pub(super) foe: Foe,
    pub(super) aura: Aura,
    /// Of the marching clip, in metres a second.
    pub(super) pace: f32,
    /// Of the model: the standing one and the marching one.
    pub(super) clips: [usize; 2],
    graph: Arc<BoundGraph>,
    states: [StateId; 2],
    feet: FootIk,
}

impl Kit {
    pub(super) fn new(foe: &Foe, aura: Aura, [stand, march]: [&str; 2]) -> Result<Self> {
        let model = &foe.model;
        let state = |name, clip| State::clip(name, clip).rate_parameter("pace");
        let layer =
            Layer::new("base").state(state(STATES[0], stand)).state(state(STATES[1], march));
        // Never entered. It has the walk's speed measured.
        let layer = layer.state(State::clip("gait", march).gait(true));
        let graph = Graph::new().parameter("pace", 1.0).layer(layer);
        let graph = graph.bind(model.skeleton(), model.clips())?;
        let unfit = || {
            let name = model.name();
            Error::other(format!("a horde of {name} cannot march to {march:?}; name a walk"))
        };
        let [standing, marching] = STATES.map(|name| graph.state("base", name).ok_or_else(unfit));
        Ok(Self {
            foe: foe.clone(),
            aura,
            pace: graph.gait_speed(march).filter(|it| *it > 0.05).ok_or_else(unfit)?,
            clips: [model.clip_index(stand)?, model.clip_index(march)?],
            states: [standing?, marching?],
            feet: FootIk::new(model)?,
            graph,
        })
    }

    pub(super) fn outfit(&self, game: &mut Context, entity: Entity) -> Result<()> {
        let promoted = game.world.get::<&Promoted>(entity).map_err(Error::other)?;
        let crowd = game.world.get::<&Crowd>(promoted.crowd()).map_err(Error::other)?;
        let Some(member) = crowd.get(promoted.member()) else { return Ok(()) };
        let (marches, length) =
            (member.clip == crowd.clip(self.clips[1])?, crowd.duration(member.clip));
        drop((promoted, crowd));

        let mut character = Character::new(Arc::clone(&self.graph), 0);
        character.set("pace", member.speed)?;
        // The graphs have advanced in this step, and the crowd has yet to.
        let phase = ((member.time + STEP * member.speed) / length).fract();
        character.animator_mut().seek(self.states[usize::from(marches)], phase);
        let mut body = Controller::new(member.position);
        body.set_yaw(member.yaw);
        if let Motion::Velocity(velocity) = member.motion {
            let velocity = Vec3::new(velocity.x, 0.0, velocity.y);
            body.launch(velocity);
            body.steer(velocity);
        }
        body.tuning.turn_speed = TURN_SPEED;
        let mut foe = self.foe.clone();
        foe.height *= member.scale;
        let (aura, hooks) = self.aura.bundle();
        let parts = (character, body, Blocking, self.feet.clone(), foe, aura, hooks);
        game.world.insert(entity, parts).map_err(Error::other)
    }

    /// With a `fade`, it begins the other clip.
    pub(super) fn obey(
        &self,
        world: &World,
        own: Entity,
        order: Order,
        pace: f32,
        fade: Option<f32>,
    ) {
        let mut query = world.query_one::<(&mut Controller, &mut Character)>(own);
        let Ok((body, character)) = query.get() else { return };
        body.steer(order.way * if order.marches { pace } else { 0.0 });
        body.face(Some(yaw_of(order.way)));
        let animator = character.animator_mut();
        if let Some(fade) = fade.filter(|_| Arc::ptr_eq(animator.graph(), &self.graph)) {
            animator.play(self.states[usize::from(order.marches)], fade, Blend::Crossfade);
        }
    }
}

/// Takes the member of a promoted character out of its crowd for good, and leaves the entity.
pub(crate) fn discharge(world: &mut World, entity: Entity) {
    if let Ok(promoted) = world.remove_one::<Promoted>(entity)
        && let Ok(crowd) = world.query_one_mut::<&mut Crowd>(promoted.crowd())
    {
        crowd.remove(promoted.member()).ok();
    }
}
