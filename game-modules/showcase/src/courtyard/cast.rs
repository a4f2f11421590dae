//! What the hero and the guards have in common.

use super::fight::Fighter;
use super::sounds;
use crate::army::dye::dyed;
use bunraku::anim::director::{Director, Repertoire};
use bunraku::math::vec3;
use bunraku::{prelude::*, saving::Saved};
use bunraku_audio::EventSounds;
use bunraku_characters::{Blocking, Character, Controller, FootIk, Socket};
use bunraku_figure::{Prop, Socket as Grip};
use bunraku_particles::Trail;
use bunraku_physics::HitBoxes;
use std::sync::Arc;

pub(super) struct Cast {
    pub hero: Arc<Model>,
    pub guard: Arc<Model>,
    sword: Arc<Model>,
    repertoire: Arc<Repertoire>,
    foot_ik: FootIk,
    hit_boxes: HitBoxes,
    footfalls: EventSounds,
}

impl Cast {
    pub(super) fn new() -> Result<Self> {
        let hero = bunraku_figure::model()?;
        Ok(Self {
            guard: Arc::new(dyed(&hero, vec3(0.3, 0.02, 0.02), vec3(0.6, 0.4, 0.08))?),
            sword: Arc::new(Prop::Sword.model()?),
            repertoire: Repertoire::probe(hero.skeleton(), hero.clips())?,
            foot_ik: FootIk::new(&hero)?,
            hit_boxes: HitBoxes::humanoid(&hero)?,
            footfalls: sounds::footfalls()?,
            hero: Arc::new(hero),
        })
    }

    /// A figure with a sword.
    pub(super) fn spawn(
        &self,
        game: &mut Context,
        name: &'static str,
        model: &Arc<Model>,
        controller: Controller,
    ) -> Result<Entity> {
        let director = Director::new(Arc::clone(&self.repertoire));
        let character = Character::from(director.animator(game.random.bits()));
        let place = Transform::from_translation(controller.position());
        let entity = game.world.spawn((
            Saved::new(name),
            place.with_rotation(controller.rotation()),
            ModelInstance::new(Arc::clone(model)),
            controller,
            character,
            director,
            Blocking,
            Fighter::default(),
            self.foot_ik.clone(),
            self.hit_boxes.clone(),
            self.footfalls.clone(),
        ));
        let sword = give(game, entity, &self.sword, Grip::RightHand)?;
        let trail = Trail::between(Vec3::Y * 0.3, Vec3::Y * 0.86, 0.18).with_emitting(false);
        game.world.insert_one(sword, trail).map_err(Error::other)?;
        Ok(entity)
    }
}

pub(super) fn give(game: &mut Context, to: Entity, prop: &Arc<Model>, at: Grip) -> Result<Entity> {
    let (socket, parent, place) = Socket::on(&game.world, to, at.joint(), at.offset())?;
    let body = ModelInstance::new(Arc::clone(prop)).without_decals();
    Ok(game.world.spawn((socket, parent, place, body)))
}
