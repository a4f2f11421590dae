//! Builds the next game, for another scene or from a save, and puts it in the place of this one.

use super::{LoadProgress, Scenes, SharedProgress};
use crate::{
    App, DisplaySettings, Result, Scene,
    saving::{SaveFile, SaveOutcome},
    threads,
};
use std::{path::Path, thread::JoinHandle, time::Instant};

type Build = Box<dyn FnOnce() -> Result<App> + Send>;

enum Work {
    /// With no window to keep drawing, the next tick does it.
    Waiting(Build),
    Running(JoinHandle<Result<App>>, Instant),
}

/// A game that is on its way.
pub(crate) struct Change {
    work: Work,
    progress: SharedProgress,
    /// The slot that it is loaded from.
    slot: Option<String>,
}

impl App {
    /// Loads a saved game now, where a system would ask [`Saves::load`](crate::saving::Saves::load). If it fails, nothing has
    /// changed.
    pub fn load(&mut self, path: impl AsRef<Path>) -> Result<()> {
        let (build, _) = self.plan_load(path.as_ref())?;
        self.give_way_to(build()?);
        Ok(())
    }

    /// Has a window open at once and show `curtain`, while the functions of [`Self::on_start`] run
    /// on another thread. Only its frame stages run, and [`Scenes::loading`] gives them the
    /// progress. Without a window it is never built.
    pub fn show_while_starting(&mut self, curtain: Scene) -> &mut Self {
        self.curtain = Some(curtain);
        self
    }

    /// The game itself once it has started, or else its curtain with the game on its way.
    pub(crate) fn start_behind_curtain(mut self) -> Result<Self> {
        let Some(curtain) = self.curtain.take().filter(|_| !self.has_started()) else {
            return self.start().map(|()| self);
        };
        let mut shown = curtain.app(self.seed())?;
        *shown.context.settings.get_mut::<DisplaySettings>() = *self.context.settings.get();
        shown.context.has_window = self.context.has_window;
        shown.context.saves.folder = self.context.saves.folder.clone();
        shown.feed = std::mem::take(&mut self.feed);
        shown.start()?;
        let progress = self.context.scenes.progress.clone();
        progress.lock().scene = self.context.scenes.current().unwrap_or(&curtain).name().into();
        shown.begin_change((Box::new(move || self.start().map(|()| self)), progress), None);
        Ok(shown)
    }

    /// Does what systems asked for in the tick that has just ended.
    pub(crate) fn serve_requests(&mut self) {
        let switch = self.context.scenes.wanted.take();
        if let Some(slot) = self.serve_saves() {
            match self.path_to_load(&slot).and_then(|path| self.plan_load(&path)) {
                Ok(plan) => return self.begin_change(plan, Some(slot)),
                Err(error) => self.context.saves.report(SaveOutcome::NotLoaded { slot, error }),
            }
        }
        if let Some((scene, carried)) = switch {
            let plan = self.plan(scene, self.seed(), carried, None);
            self.begin_change(plan, None);
        }
    }

    /// Returns false while the next game is still loading.
    pub(crate) fn finish_change(&mut self) -> Result<bool> {
        if let Some(Change { work: Work::Running(thread, began), progress, .. }) = &self.change
            && !thread.is_finished()
        {
            let seconds = began.elapsed().as_secs_f32();
            self.context.scenes.loading = Some(LoadProgress { seconds, ..progress.lock().clone() });
            return Ok(false);
        }
        let Some(Change { work, slot, .. }) = self.change.take() else { return Ok(true) };
        self.context.scenes.loading = None;
        let built = match work {
            Work::Waiting(build) => build(),
            Work::Running(thread, _) => {
                self.feed.drop_taps();
                thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
            }
        };
        match (built.map(|next| self.give_way_to(next)), slot) {
            (Err(error), None) if self.context.scenes.is_restarting => {
                self.context.scenes.restart_error = Some(error);
            }
            (outcome, None) => outcome?,
            (Ok(()), Some(slot)) => self.context.saves.report(SaveOutcome::Loaded { slot }),
            (Err(error), Some(slot)) => {
                self.context.saves.report(SaveOutcome::NotLoaded { slot, error });
            }
        }
        Ok(true)
    }

    fn begin_change(&mut self, (build, progress): (Build, SharedProgress), slot: Option<String>) {
        self.context.scenes.loading = Some(progress.lock().clone());
        let work = if self.context.has_window {
            Work::Running(threads::spawn_loader(build), Instant::now())
        } else {
            Work::Waiting(build)
        };
        self.change = Some(Change { work, progress, slot });
    }

    fn plan_load(&mut self, path: &Path) -> Result<(Build, SharedProgress)> {
        let save = SaveFile::open(path)?;
        let scene = save.scene_among(self.context.scenes.known())?;
        Ok(self.plan(scene, save.seed(), save.carried(), Some(save)))
    }

    /// Takes all that the next game needs of this one, so that building it can disturb nothing.
    fn plan(
        &mut self,
        scene: Scene,
        seed: u64,
        carried: Option<String>,
        save: Option<SaveFile>,
    ) -> (Build, SharedProgress) {
        let progress = SharedProgress::default();
        progress.lock().scene = scene.name().into();
        let (mut next, game) = (App::with_seed(seed), &mut self.context);
        let known = game.scenes.known.clone();
        next.context.scenes =
            Scenes { known, carried, progress: progress.clone(), ..Scenes::default() };
        next.context.saves = game.saves.for_next_scene();
        next.context.input = game.input.for_next_scene();
        next.context.assets = game.assets.for_next_scene();
        next.context.has_window = game.has_window;
        let (settings, tools) = (game.settings.for_next_scene(), game.tools.clone());

        let build = move || {
            let _zone = bunraku_zones::zone("load scene");
            tools.into_iter().try_for_each(|tool| next.adopt(tool))?;
            scene.fill(&mut next)?;
            next.context.settings.take_over(settings);
            next.start()?;
            if let Some(save) = save {
                save.restore(&mut next)?;
            }
            Ok(next)
        };
        (Box::new(build), progress)
    }

    fn give_way_to(&mut self, mut next: App) {
        next.feed = std::mem::take(&mut self.feed);
        next.serial = self.serial + 1;
        next.context.clocks.go_on_from(&self.context.clocks);
        next.context.saves.go_on_from(&mut self.context.saves);
        next.context.wants_to_quit |= self.context.wants_to_quit;
        *self = next;
        self.context.tools.iter().for_each(|tool| tool.enter_scene());
    }
}
