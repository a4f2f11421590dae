//! A lit set with a turntable, to which a character moves while the game stands still.

mod lighting;
mod preview;
mod set;
mod settings;
mod visit;

pub use settings::{Motion, StudioSettings};

use bunraku::prelude::*;
use set::Set;
use visit::Visit;

/// Moves its entity to the set, and holds the game still. Removing it puts all back as it was.
///
/// The entity needs a [`ModelInstance`] and a [`Transform`]. Of several, one is shown at a time.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Studio {
    /// Holds the motion, the turntable and the framing, as while something is dragged.
    pub is_still: bool,
    /// An entity with a model, such as a worn item, that the camera comes close to. With none it
    /// frames the whole body.
    pub close_up: Option<Entity>,
    /// Shifts what is framed to the right by this share of the picture's height, to clear a panel.
    pub aside: f32,
}

impl Studio {
    /// The entity that is on the set, or goes there with the next tick.
    pub fn subject(game: &Context) -> Option<Entity> {
        let mut subjects =
            game.world.query::<Entity>().with::<(&Self, &ModelInstance, &Transform)>();
        subjects.iter().min()
    }
}

/// The module that runs a [`Studio`]. It adds [`Equipment`](crate::Equipment), and adding it twice
/// does no harm. The set's pipelines are built with the first frame.
#[derive(Clone, Copy, Debug, Default)]
pub struct Studios;

impl Module for Studios {
    fn add_to(self, app: &mut App) -> Result<()> {
        if app.context.settings.try_get::<StudioSettings>().is_some() {
            return Ok(());
        }
        app.add_module(crate::Equipment)?.add_settings::<StudioSettings>()?;
        let set = Set::new()?;
        set.prepare(&app.context.assets);
        for stage in [Stage::Input, Stage::Interpolate] {
            let set = set.clone();
            let run = move |game: &mut Context| run(game, &set, stage == Stage::Input);
            app.add_system_first(stage, System::exclusive("run the studio", run));
        }
        Ok(())
    }
}

fn run(game: &mut Context, set: &Set, is_tick: bool) -> Result<()> {
    let subject = Studio::subject(game);
    let visit = game.world.query_mut::<(Entity, &Visit)>().into_iter().next();
    let visit = visit.map(|(room, visit)| (room, visit.subject));
    if visit.map(|it| it.1) != subject {
        visit.map(|(room, _)| Visit::end(game, room)).transpose()?;
        subject.map(|subject| Visit::begin(game, subject, set)).transpose()?;
    }
    if subject.is_some() {
        // With no speed either, a pause key of the game's lets no step through.
        game.clocks.set_paused(true);
        game.clocks.set_scale(0.0);
        game.single_mut::<Visit>()?.keep_up(game, is_tick)?;
        let camera = game.single::<Visit>()?.camera;
        game.world.insert(camera, lighting::look(&game.settings)).map_err(Error::other)?;
    }
    Ok(())
}
