//! A play-through, written down so that it replays exactly.

use super::{InputEvent, InputScript, bindings::Table};
use crate::{App, Context, Error, Result, Scene, VersionedFile, clocks::RATE};
use serde::Deserialize;
use std::{
    collections::BTreeMap,
    path::Path,
    sync::{Arc, Mutex, MutexGuard, PoisonError},
};

/// All but the input that decided a recorded game: the `[recording]` table of an [`InputScript`].
#[derive(Clone, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Recording {
    /// The scene's name.
    pub scene: String,
    /// The game's seed.
    pub seed: u64,
    /// How many ticks were played.
    pub ticks: u64,
    /// The settings that differed from the scene's own at the start.
    #[serde(default)]
    pub settings: BTreeMap<String, String>,
    /// The buttons of every control at the start.
    #[serde(default)]
    pub(super) bindings: Table,
    /// The slots that were in use at the start, with the text of those that were loaded.
    #[serde(default)]
    pub(super) saves: BTreeMap<String, String>,
    /// The parts of [`App::state_hash`] after the last tick. Empty if the game did not end cleanly.
    #[serde(default)]
    pub(super) state: BTreeMap<String, String>,
}

impl Recording {
    /// Tells the log whether a replay that has reached the last tick is the game that was played.
    pub(crate) fn check_replay(&self, app: &App) {
        if app.ticks() != self.ticks || self.state.is_empty() {
            return;
        }
        let seconds = self.ticks as f64 / RATE;
        match app.state_hash().parts_unlike(&self.state).as_str() {
            "" => log::info!("the replay matches the recording at its end, {seconds:.2} s"),
            parts => log::warn!(
                "the replay differs from the recording at its end, {seconds:.2} s, in: {parts}. \
                 The game or its settings have changed, or gameplay depends on the frame rate"
            ),
        }
    }
}

/// Notes an app's input as it is played. Clones share the notes, which outlive an app that fails.
#[derive(Clone, Debug)]
pub struct InputRecorder(Arc<Mutex<InputScript>>);

impl InputRecorder {
    /// Starts to record a game of `scene`. Call it once its settings are made, before it starts.
    pub fn attach(app: &mut App, scene: &Scene) -> Result<Self> {
        if app.ticks() > 0 {
            return Err(Error::other(
                "the game is under way; record it from before its first tick",
            ));
        }
        let usual = scene.app(app.seed())?.context.settings.list();
        let changed = app.context.settings.list().into_iter().filter(|it| !usual.contains(it));
        let recording = Some(Recording {
            scene: scene.name().into(),
            seed: app.seed(),
            settings: changed.map(|setting| (setting.key, setting.value)).collect(),
            ..Recording::default()
        });
        let recorder = Self(Arc::new(Mutex::new(InputScript { events: Vec::new(), recording })));
        app.feed.recorder = Some(recorder.clone());
        Ok(recorder)
    }

    /// The game so far.
    pub fn script(&self) -> InputScript {
        self.lock().clone()
    }

    /// Notes the state in which the game ended, so that a replay can be checked against it.
    pub fn note_end(&self, app: &App) {
        if let Some(recording) = &mut self.lock().recording {
            recording.state = app.state_hash().as_text();
        }
    }

    /// `tick` counts from 0.
    pub(super) fn note_tick(&self, tick: u64, events: &[InputEvent], game: &Context) {
        let mut script = self.lock();
        script.events.extend(events.iter().map(|event| (tick, *event)));
        if let Some(recording) = &mut script.recording {
            if tick == 0 {
                recording.bindings = game.input.bindings.table(|_| true);
                let slots = game.saves.slots().into_iter();
                recording.saves = slots.map(|slot| (slot, String::new())).collect();
            }
            recording.ticks = tick + 1;
            recording.state.clear();
        }
    }

    /// Keeps a save that was there before the game, since a replay has none of the player's files.
    pub(crate) fn note_load(&self, slot: &str, path: &Path) {
        if let Some(text) = self.lock().recording.as_mut().and_then(|it| it.saves.get_mut(slot))
            && let Ok(file) = VersionedFile::load(path, u32::MAX)
        {
            *text = file.text().into();
        }
    }

    fn lock(&self) -> MutexGuard<'_, InputScript> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Scene {
    /// A new game that plays `script`, not yet started. A recorded script brings its settings,
    /// its bindings, the saved games that it loads, and its seed unless `seed` gives one.
    pub fn replay(&self, script: InputScript, seed: Option<u64>) -> Result<App> {
        let mut app = self.app(seed.or(script.recording().map(|it| it.seed)).unwrap_or(0))?;
        if let Some(Recording { scene, settings, saves, .. }) = script.recording() {
            if scene != self.name() {
                log::warn!("the input was recorded in {scene:?}, and this is {:?}", self.name());
            }
            app.context.saves.stand_in(saves)?;
            for (key, value) in settings {
                app.context.settings.set(key, value).map_err(|error| {
                    Error::other(format!("[recording.settings] of the input script: {error}"))
                })?;
            }
        }
        app.set_input_script(script);
        Ok(app)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Button, Random, Stage, System, render::ShadowSettings};
    use bunraku_anim::Transform;
    use glam::{Vec2, Vec3};

    /// Its state depends on the seed, a setting, and the order and the tick of every event.
    fn scene() -> Scene {
        Scene::new("a \"quoted\"\n\\ name", "", |app| {
            let walker = app.context.world.spawn((Transform::IDENTITY,));
            let walk = System::exclusive("walk", move |game| {
                let (input, far) = (&game.input, game.settings.get::<ShadowSettings>().far);
                let key = if input.is_held(Button::W) { far } else { input.wheel() };
                let luck = (game.random.bits() % 8) as f32;
                let place = &mut game.world.get::<&mut Transform>(walker).unwrap().translation;
                *place = *place * 0.999 + input.cursor_motion().extend(key) + Vec3::X * luck;
                Ok(())
            });
            app.add_system(Stage::Gameplay, walk);
            Ok(())
        })
    }

    fn play_at_an_uneven_rate(app: &mut App, random: &mut Random) {
        let mut number = || (random.bits() % 100_003) as f32 / 100_003.0;
        for _ in 0..300 {
            app.send_input(match (number() * 4.0) as u32 {
                0 => InputEvent::Press(Button::W),
                1 => InputEvent::Release(Button::W),
                2 => InputEvent::Cursor(Vec2::new(number(), number() * 1e-6)),
                _ => InputEvent::Wheel(number() - 0.5),
            });
            app.advance(f64::from(number()) / 25.0).unwrap();
            app.update_frame().unwrap();
        }
    }

    #[test]
    fn a_saved_recording_replays_to_the_same_state() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("played.toml");
        for seed in [0, 7, u64::MAX] {
            let mut app = scene().app(seed).unwrap();
            app.context.settings.set("shadows.far", "33.3").unwrap();
            let recorder = InputRecorder::attach(&mut app, &scene()).unwrap();
            play_at_an_uneven_rate(&mut app, &mut Random::new(seed));
            recorder.note_end(&app);
            recorder.script().save(&path).unwrap();

            let script = InputScript::load(&path).unwrap();
            assert_eq!(script, recorder.script());
            let recording = script.recording().unwrap();
            assert_eq!(recording.settings.keys().collect::<Vec<_>>(), ["shadows.far"]);
            let replayed = |seed| {
                let mut replay = scene().replay(script.clone(), seed).unwrap();
                replay.advance_to_tick(recording.ticks).unwrap();
                replay.state_hash()
            };
            assert_eq!(replayed(None), app.state_hash());
            assert_ne!(replayed(Some(1)), app.state_hash());
            assert!(InputRecorder::attach(&mut app, &scene()).is_err());
        }
    }
}
