//! Positioned sound and music.
//!
#![doc = include_str!("../docs/sound.md")]
#![forbid(unsafe_code)]

mod capture;
mod events;
mod listener;
mod mixer;
mod mixing;
mod output;
mod playing;
mod settings;
mod sound;
mod speaker;

pub use capture::Capture;
pub use events::{EventSounds, Moment};
pub use listener::Listener;
pub use mixer::Mixer;
pub use settings::{AudioSettings, Group};
pub use sound::Sound;
pub use speaker::Speaker;

use bunraku::anim::graph::Clock;
use bunraku::prelude::*;

/// The module that plays this crate's components. Adding it twice does no harm.
#[derive(Clone, Copy, Debug, Default)]
pub struct Audio;

impl Module for Audio {
    fn add_to(self, app: &mut App) -> Result<()> {
        if app.context.settings.try_get::<AudioSettings>().is_some() {
            return Ok(());
        }
        let mixer = Mixer::new(app.seed());
        app.add_settings::<AudioSettings>()?.context.world.spawn((mixer,));
        app.add_system(Stage::Input, events::system(Clock::Real));
        app.add_system(Stage::Move, events::system(Clock::Game));
        app.add_system(Stage::Attach, mixing::system());
        Ok(())
    }
}
