//! Changes from one scene to another.

mod change;
#[cfg(test)]
mod tests;

pub(crate) use change::Change;

use crate::{App, Error, Result, Scene, saving::text};
use serde::{Serialize, de::DeserializeOwned};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

/// How far the next scene, or a saved game, has loaded.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct LoadProgress {
    /// The name of the scene that loads.
    pub scene: String,
    /// From 0 to 1. It never falls.
    pub fraction: f32,
    /// What the scene last [reported](Scenes::report_progress).
    pub note: String,
    /// The real seconds since it began. The game's own clocks stand still meanwhile.
    pub seconds: f32,
}

/// Written by the loader's thread, and read by the window's.
#[derive(Clone, Debug, Default)]
struct SharedProgress(Arc<Mutex<LoadProgress>>);

impl SharedProgress {
    fn lock(&self) -> MutexGuard<'_, LoadProgress> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn reach(&self, fraction: f32) {
        let mut progress = self.lock();
        // `max` also drops a NaN.
        progress.fraction = progress.fraction.max(fraction).min(1.0);
    }
}

/// The scene that is playing, and the way to another.
///
/// A change takes place between two ticks: the tick after the one that asked is the new scene's
/// first, however long the loading takes. In a window the scene is built on another thread, while
/// the old one's frame stages and passes go on and can draw a loading screen.
#[derive(Debug, Default)]
pub struct Scenes {
    current: Option<Scene>,
    /// Those whose saved games can be loaded.
    known: Vec<Scene>,
    /// What this scene was entered with, as text.
    pub(crate) carried: Option<String>,
    wanted: Option<(Scene, Option<String>)>,
    is_restarting: bool,
    restart_error: Option<Error>,
    loading: Option<LoadProgress>,
    /// Of this scene's own start.
    progress: SharedProgress,
}

impl Scenes {
    /// The scene that this game was made from, if it was.
    pub fn current(&self) -> Option<&Scene> {
        self.current.as_ref()
    }

    /// Ends this scene with this tick and starts another, or the same one anew. The seed, the
    /// bindings and the player's settings go along. An error in its start ends the game.
    pub fn switch_to(&mut self, scene: Scene) {
        (self.wanted, self.is_restarting) = (Some((scene, None)), false);
    }

    /// As [`Self::switch_to`], with a value that the scene finds in [`Self::carried`].
    pub fn switch_carrying(&mut self, scene: Scene, value: &impl Serialize) -> Result<()> {
        self.wanted = Some((scene, Some(text::write(value).map_err(Error::other)?)));
        self.is_restarting = false;
        Ok(())
    }

    /// Ends this scene with this tick and starts it anew, with what it was entered with. If
    /// that fails, the game goes on, and [`Self::take_restart_error`] says why.
    pub fn restart(&mut self) -> Result<()> {
        let problem =
            || Error::other("this game was not made from a `Scene`, so it cannot restart");
        self.wanted = Some((self.current.clone().ok_or_else(problem)?, self.carried.clone()));
        self.is_restarting = true;
        Ok(())
    }

    /// Why the last [`Self::restart`] failed, once.
    pub fn take_restart_error(&mut self) -> Option<Error> {
        self.restart_error.take()
    }

    /// What this scene was entered with. A saved game holds it too, so that a load starts the
    /// scene as it was started then.
    pub fn carried<T: DeserializeOwned>(&self) -> Result<Option<T>> {
        self.carried.as_deref().map(text::read).transpose().map_err(|problem| {
            let wanted = std::any::type_name::<T>();
            Error::other(format!("what was carried into this scene is no {wanted}: {problem}"))
        })
    }

    /// How far the next scene is, from the end of the tick that asked for it or for a saved game.
    /// Only frame stages and render features run meanwhile. Without a window it stays at 0.
    pub fn loading(&self) -> Option<LoadProgress> {
        self.loading.clone()
    }

    /// Tells the loading screen how far this scene's start is. Without it, the bar moves on with
    /// each function of [`App::on_start`].
    pub fn report_progress(&self, fraction: f32, note: impl Into<String>) {
        self.progress.reach(fraction);
        self.progress.lock().note = note.into();
    }

    pub(crate) fn enter(&mut self, scene: &Scene) {
        self.current = Some(scene.clone());
        self.learn(scene.clone());
    }

    /// Building the scene counts as one more function.
    pub(crate) fn note_start(&self, done: usize, count: usize) {
        self.progress.reach((done + 1) as f32 / (count + 1) as f32);
    }

    pub(crate) fn known(&self) -> &[Scene] {
        &self.known
    }

    fn learn(&mut self, scene: Scene) {
        self.known.retain(|other| other.name() != scene.name());
        self.known.push(scene);
    }
}

impl App {
    /// Lets this game load the saved games of another scene. Those of scenes that it has been in
    /// load anyway.
    pub fn add_scene(&mut self, scene: Scene) -> &mut Self {
        let scenes = &mut self.context.scenes;
        if scenes.current().is_none_or(|current| current.name() != scene.name()) {
            scenes.learn(scene);
        }
        self
    }
}
