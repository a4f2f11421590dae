//! Hands each tick its events, from a script and from the player.

use super::{InputEvent, InputRecorder, InputScript, InputSettings, Phase};
use crate::{App, Context, Error, Result};

/// Where a game's input comes from. It lasts through loads and changes of scene.
#[derive(Default)]
pub(crate) struct Feed {
    /// The real ticks so far.
    pub(crate) ticks: u64,
    pub(crate) script: InputScript,
    pub(crate) recorder: Option<InputRecorder>,
    /// Events from the window, which wait for the next tick.
    live: Vec<InputEvent>,
    /// The real picture, which a script's may hide for a while.
    picture: Option<InputEvent>,
    events: Vec<InputEvent>,
}

impl App {
    /// Plays a script's events as their ticks come. A recorded script brings its bindings, and
    /// [`Scene::replay`](crate::Scene::replay) also takes over its seed and settings.
    pub fn set_input_script(&mut self, script: InputScript) -> &mut Self {
        let input = &mut self.context.input;
        if let Some(recording) = script.recording() {
            input.bindings.adopt(recording.bindings.clone());
        }
        script.events_at(0).filter(is_picture).for_each(|event| input.apply(event));
        self.feed.script = script;
        self
    }

    /// The script that it plays, which is empty by default.
    pub fn input_script(&self) -> &InputScript {
        &self.feed.script
    }

    /// Queues an event for the next tick, as a window does. One with a number that is not finite
    /// is dropped, as is a control character.
    pub fn send_input(&mut self, event: InputEvent) {
        let feed = &mut self.feed;
        match event {
            _ if !event.is_finite() => {}
            InputEvent::Text(letter) if letter.is_control() => {}
            InputEvent::Picture { size, scale } if size.min_element() == 0 || scale <= 0.0 => {}
            InputEvent::Picture { .. } => {
                feed.picture = Some(event);
                // A picture may be drawn before the first tick.
                if feed.ticks == 0 && !feed.script.fixes_picture_at(0) {
                    self.context.input.apply(event);
                }
            }
            // Looking at another window must not spoil a replay.
            InputEvent::FocusLost if feed.script.is_playing_at(feed.ticks) => {}
            _ => feed.live.push(event),
        }
    }
}

impl Feed {
    /// Counts a tick, and applies its events.
    pub(crate) fn apply(&mut self, game: &mut Context) -> Result<()> {
        let (tick, input) = (self.ticks, &mut game.input);
        self.ticks += 1;
        input.analog.settings = *game.settings.get::<InputSettings>();
        input.capture.hidden &= input.all_down();

        let shown = InputEvent::Picture { size: input.picture.size, scale: input.picture.scale };
        let real = self.picture.unwrap_or(shown);
        self.events.clear();
        if !self.script.fixes_picture_at(tick) && (tick == 0 || real != shown) {
            self.events.push(real);
        }
        self.events.extend(self.script.events_at(tick).chain(self.live.drain(..)));
        if let Some(recorder) = &self.recorder {
            recorder.note_tick(tick, &self.events, game);
        }
        game.for_each_tool(|tool, game| tool.take_input(&mut self.events, game))?;
        let input = &mut game.input;
        for event in &self.events {
            // Letting go is harmless, and may come after a change to a scene without the action.
            if let InputEvent::Action(name, value) = *event
                && value != glam::Vec2::ZERO
                && !input.bindings.rows.iter().any(|row| row.action == name)
            {
                let problem = input.bindings.no_action(name);
                return Err(Error::other(format!("the input script, on tick {tick}: {problem}")));
            }
            input.apply(*event);
        }
        input.enter(Phase::Tick);
        Ok(())
    }

    /// Forgets the clicks and taps that were made at a loading screen. What is still held stays.
    pub(crate) fn drop_taps(&mut self) {
        let mut kept: Vec<InputEvent> = Vec::new();
        for event in self.live.drain(..) {
            let kind = std::mem::discriminant(&event);
            match event {
                InputEvent::Wheel(_) | InputEvent::Repeat(_) | InputEvent::Text(_) => continue,
                InputEvent::Release(button) => kept.retain(|it| *it != InputEvent::Press(button)),
                InputEvent::Press(_) | InputEvent::Action(..) | InputEvent::DropFile(_) => {}
                _ => kept.retain(|it| std::mem::discriminant(it) != kind),
            }
            kept.push(event);
        }
        self.live = kept;
    }
}

pub(super) fn is_picture(event: &InputEvent) -> bool {
    matches!(event, InputEvent::Picture { .. })
}
