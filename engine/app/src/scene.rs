//! A named way to set up a game.

use crate::{App, Module, Result};
use std::sync::Arc;

type BuildFunction = dyn Fn(&mut App) -> Result<()> + Send + Sync;

/// Something that the scene commands can open by name.
#[derive(Clone)]
pub struct Scene {
    name: String,
    about: String,
    build: Arc<BuildFunction>,
}

impl Scene {
    /// `build` adds modules and systems and sets the scene's own defaults. Presets and overrides
    /// are applied after it, so whatever depends on a setting belongs in [`App::on_start`].
    pub fn new(
        name: impl Into<String>,
        about: impl Into<String>,
        build: impl Fn(&mut App) -> Result<()> + Send + Sync + 'static,
    ) -> Self {
        Self { name: name.into(), about: about.into(), build: Arc::new(build) }
    }

    /// The same scene, with a module that is added before all else.
    #[must_use]
    pub fn with_module(self, module: impl Module + Clone + Send + Sync + 'static) -> Self {
        let build = self.build;
        Self::new(self.name, self.about, move |app| build(app.add_module(module.clone())?))
    }

    /// What it is opened by.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// One line on what it shows.
    pub fn about(&self) -> &str {
        &self.about
    }

    /// A new game of this scene, not yet started.
    pub fn app(&self, seed: u64) -> Result<App> {
        let mut app = App::with_seed(seed);
        self.fill(&mut app)?;
        Ok(app)
    }

    pub(crate) fn fill(&self, app: &mut App) -> Result<()> {
        app.context.scenes.enter(self);
        (self.build)(app)?;
        app.context.settings.take_as_defaults();
        Ok(())
    }
}

impl std::fmt::Debug for Scene {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(formatter, "Scene({:?})", self.name)
    }
}
