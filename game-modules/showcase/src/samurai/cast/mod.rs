//! Who plays the samurai and the foes: the built-in model, or any humanoid with any clips.

mod body;
mod borrowing;
mod grip;
mod horde;
mod poser;
mod settings;
mod timing;

use bunraku::anim::graph::{BoundGraph, StateId};
use bunraku::prelude::*;
use bunraku_characters::{Blocking, Character, Controller, FootIk};
use bunraku_combat::{Attack, Aura, Foe};
use bunraku_equipment::Catalogue;
use bunraku_figure::{Prop, SAMURAI_RUN_SPEED, WALK_SPEED, samurai_graph, samurai_with};
use bunraku_landscape::ContactShadow;
use grip::Grip;
use settings::CastSettings;
use std::sync::Arc;
use timing::Timing;

pub(super) use horde::tend as tend_horde;

pub(super) fn add_to(app: &mut App) -> Result<()> {
    app.add_settings::<CastSettings>()?;
    horde::add_to(app)
}

/// The game has one: `game.single::<Cast>()`. A clone is cheap.
#[derive(Clone)]
pub(super) struct Cast {
    hero: Arc<Actor>,
    /// The built-in samurai and the hero's own grip, where the hero has another body.
    swap: Option<(Arc<Model>, Grip)>,
    /// Where the hero or its clips are not the built-in ones.
    timing: Option<Arc<Timing>>,
    foes: Arc<Actor>,
    menace: StateId,
    foe: Foe,
}

struct Actor {
    model: Arc<Model>,
    graph: Arc<BoundGraph>,
    feet: FootIk,
    hidden: &'static [&'static str],
}

impl Cast {
    /// Builds it from the settings, and spawns a clone.
    pub(super) fn new(game: &mut Context) -> Result<Self> {
        let settings = game.settings.get::<CastSettings>();
        settings.check()?;
        let samurai = Arc::new(samurai_with(&[Prop::WarHat])?);
        let swap = |key, file: &str| {
            let swapped = || body::swapped(&*game.assets.load_model(file).wait()?, &samurai);
            (!file.is_empty()).then(swapped).transpose().map_err(|error| blame(key, &error))
        };
        let foes = match swap("foe_model", &settings.foe_model)? {
            Some(model) => Actor::new(Arc::new(model), None, &[])?,
            None => Actor::new(Arc::clone(&samurai), None, &["kabuto"])?,
        };

        let swapped = swap("model", &settings.model)?;
        let hidden: &[_] = if swapped.is_some() { &[] } else { &["war_hat"] };
        let grip = swapped
            .as_ref()
            .map_or(Ok(Grip::of_the_samurai(&samurai)), |it| Grip::of(it, &samurai))?;
        let swap = swapped.as_ref().map(|_| (Arc::clone(&samurai), grip));
        let (hero, timing) = if swapped.is_none() && settings.clips.is_empty() {
            (Actor::new(samurai, None, hidden)?, None)
        } else {
            let model = swapped.unwrap_or_else(|| Model::clone(&samurai));
            let (model, borrowed) = borrowing::borrow(game, model)?;
            let timing = Timing::new((&model, grip), &samurai, &borrowed)?;
            (Actor::new(Arc::new(model), Some(&timing), hidden)?, Some(Arc::new(timing)))
        };

        let menace = foes.graph.state("base", "menace");
        let menace = menace.ok_or_else(|| Error::other("the samurai's graph has no `menace`"))?;
        let foe = severable(&foes.model)?;
        let cast = Self { hero: Arc::new(hero), swap, timing, foes: Arc::new(foes), menace, foe };
        game.world.spawn((cast.clone(),));
        Ok(cast)
    }

    pub(super) fn spawn_hero(&self, game: &mut Context, place: Transform) -> Result<Entity> {
        self.hero.spawn(game, place)
    }

    /// Each idles at a phase and a pace of its own.
    pub(super) fn spawn_foe(&self, game: &mut Context, place: Transform) -> Result<Entity> {
        let foe = self.foes.spawn(game, place)?;
        let character = game.world.query_one_mut::<&mut Character>(foe).map_err(Error::other)?;
        character.set("pace", game.random.between(0.8..1.2))?;
        character.animator_mut().seek(self.menace, game.random.between(0.0..1.0));
        let (aura, hooks) = Aura::ember().bundle();
        game.world.insert(foe, (self.foe.clone(), aura, hooks)).map_err(Error::other)?;
        Ok(foe)
    }

    pub(super) fn hero_model(&self) -> &Model {
        &self.hero.model
    }

    /// Moves gear that was placed on the built-in samurai to the hero's body.
    pub(super) fn refit(&self, catalogue: &mut Catalogue) -> Result<()> {
        let Some((samurai, grip)) = &self.swap else { return Ok(()) };
        catalogue.items_mut().try_for_each(|item| grip.refit(item, &self.hero.model, samurai))
    }

    /// One of the built-in samurai's attacks, with the times and the reach of the hero's clip.
    pub(super) fn fitted(&self, attack: Attack) -> Attack {
        match &self.timing {
            Some(timing) => timing.fitted(attack),
            None => attack,
        }
    }

    /// The hero's walk and run, in metres a second. Shorter strides are made up for half by a
    /// quicker pace, and half by going more slowly.
    pub(super) fn speeds(&self) -> [f32; 2] {
        [("walk", WALK_SPEED), ("run", SAMURAI_RUN_SPEED)].map(|(clip, usual)| {
            let own = self.timing.as_ref().and(self.hero.graph.gait_speed(clip));
            own.map_or(usual, |own| (own * usual).sqrt().clamp(usual / 2.0, usual))
        })
    }
}

impl Actor {
    fn new(
        model: Arc<Model>,
        timing: Option<&Timing>,
        hidden: &'static [&'static str],
    ) -> Result<Self> {
        let mut graph = samurai_graph(model.skeleton());
        timing.inspect(|timing| timing.move_events(&mut graph));
        let graph = graph.bind(model.skeleton(), model.clips())?;
        Ok(Self { feet: FootIk::new(&model)?, model, graph, hidden })
    }

    fn spawn(&self, game: &mut Context, place: Transform) -> Result<Entity> {
        let mut body = ModelInstance::new(Arc::clone(&self.model));
        self.hidden.iter().try_for_each(|part| body.set_visible(part, false))?;
        let character = Character::new(Arc::clone(&self.graph), game.random.bits());
        let (mut controller, facing) =
            (Controller::new(place.translation), place.rotation * Vec3::Z);
        controller.set_yaw(libm::atan2f(facing.x, facing.z));
        let (feet, shadow) = (self.feet.clone(), ContactShadow::default());
        Ok(game.world.spawn((place, body, character, controller, Blocking, feet, shadow)))
    }
}

fn severable(model: &Arc<Model>) -> Result<Foe> {
    let inside = Material::colored(Vec3::X * 0.3).with_emissive(Vec3::new(1.6, 0.1, 0.02));
    Foe::new(model)?.severable(inside)
}

/// The same error, as that of a setting.
fn blame(key: &str, error: &dyn std::fmt::Display) -> Error {
    Error::other(format!("the setting cast.{key}: {error}"))
}
