//! The one model that plays the samurai and all foes.

use bunraku::anim::graph::{BoundGraph, StateId};
use bunraku::prelude::*;
use bunraku_characters::{Blocking, Character, Controller, FootIk};
use bunraku_combat::{Aura, Foe};
use bunraku_figure::{Prop, samurai_graph, samurai_with};
use bunraku_landscape::ContactShadow;
use std::sync::Arc;

pub(super) struct Cast {
    model: Arc<Model>,
    graph: Arc<BoundGraph>,
    menace: StateId,
    feet: FootIk,
    foe: Foe,
}

impl Cast {
    pub(super) fn new() -> Result<Self> {
        let model = Arc::new(samurai_with(&[Prop::Scabbard, Prop::WarHat])?);
        let graph = samurai_graph(model.skeleton()).bind(model.skeleton(), model.clips())?;
        let menace = graph.state("base", "menace");
        let menace = menace.ok_or_else(|| Error::other("the samurai's graph has no `menace`"))?;
        let inside = Material::colored(Vec3::X * 0.3).with_emissive(Vec3::new(1.6, 0.1, 0.02));
        let (feet, foe) = (FootIk::new(&model)?, Foe::new(&model)?.severable(inside)?);
        Ok(Self { model, graph, menace, feet, foe })
    }

    /// Spawns a body that stands at a place, without some of the model's parts.
    pub(super) fn spawn(
        &self,
        game: &mut Context,
        place: Transform,
        hidden: &[&str],
    ) -> Result<Entity> {
        let mut body = ModelInstance::new(Arc::clone(&self.model));
        hidden.iter().try_for_each(|part| body.set_visible(part, false))?;
        let character = Character::new(Arc::clone(&self.graph), game.random.bits());
        let (mut controller, facing) =
            (Controller::new(place.translation), place.rotation * Vec3::Z);
        controller.set_yaw(libm::atan2f(facing.x, facing.z));
        let (feet, shadow) = (self.feet.clone(), ContactShadow::default());
        Ok(game.world.spawn((place, body, character, controller, Blocking, feet, shadow)))
    }

    /// Each idles at a phase and a pace of its own.
    pub(super) fn spawn_foe(&self, game: &mut Context, place: Transform) -> Result<Entity> {
        let foe = self.spawn(game, place, &["kabuto", "scabbard"])?;
        let character = game.world.query_one_mut::<&mut Character>(foe).map_err(Error::other)?;
        character.set("pace", game.random.between(0.8..1.2))?;
        character.animator_mut().seek(self.menace, game.random.between(0.0..1.0));
        let (aura, hooks) = Aura::ember().bundle();
        game.world.insert(foe, (self.foe.clone(), aura, hooks)).map_err(Error::other)?;
        Ok(foe)
    }
}
