//! What each tab of the editor is.

use crate::Host;
use bunraku::prelude::*;
use std::{any::Any, path::Path};

/// A tab. It outlives scenes. The methods that take a `Ui` run once at the end of each frame, and
/// again for each click and key.
pub(crate) trait Panel: Any + Send {
    /// Its value of the setting `editor.panel`.
    fn name(&self) -> &'static str;

    /// The text on its tab.
    fn title(&self) -> &'static str;

    /// Of its side panel at first, in points. With 0 it has none.
    fn width(&self) -> f32 {
        360.0
    }

    /// Whether this scene has the tab.
    fn is_offered(&self, _game: &Context) -> bool {
        true
    }

    /// Adds to each scene's app, maybe on another thread and before the scene's own modules.
    /// It must spawn nothing, since that would change the game's state.
    fn join(&mut self, _app: &mut App) -> Result<()> {
        Ok(())
    }

    /// A load or another scene has taken the place of the game, and of all its entities. If the
    /// tab is shown there, [`Self::set_shown`] says so anew.
    fn enter_scene(&mut self) {}

    /// Runs at the start of each frame, even while the editor is closed.
    fn update(&mut self, _host: &mut Host) {}

    /// Its tab has come to the front, or has left it.
    fn set_shown(&mut self, _is_shown: bool, _host: &mut Host) {}

    /// Fills the side panel.
    fn side(&mut self, _ui: &mut egui::Ui, _host: &mut Host) {}

    /// Paints on the rest of the window, or takes more panels out of it.
    fn over_picture(&mut self, _ui: &mut egui::Ui, _host: &mut Host) {}

    /// Whether it has something to say even while the editor is closed.
    fn has_notice(&self) -> bool {
        false
    }

    /// Says it, in a box among the notices.
    fn notice(&mut self, _ui: &mut egui::Ui, _host: &mut Host) {}

    /// Is offered a file that was dropped on the window. Taking it brings the tab to the front.
    fn open_file(&mut self, _path: &Path, _host: &mut Host) -> bool {
        false
    }
}
