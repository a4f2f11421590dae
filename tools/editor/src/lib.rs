//! The live editor of the Bunraku engine.
//!
#![doc = include_str!("../docs/editor.md")]
#![forbid(unsafe_code)]

mod clipboard;
mod console;
mod draw;
mod hands;
#[cfg(test)]
mod harness;
mod host;
mod inspector;
mod layout;
mod list_row;
mod overlay;
mod panel;
#[cfg(feature = "hot-reload")]
mod reload;
mod routing;
mod session;
mod settings;
mod studio;
#[cfg(test)]
mod tests;
mod theme;
mod tuning;
mod widgets;
mod workspace;

mod shaders {
    #![allow(unreachable_pub)]
    use bunraku::Shader;

    include!(concat!(env!("OUT_DIR"), "/shaders.rs"));
}

use bunraku::prelude::*;
use host::Host;
use panel::Panel;
use session::Session;

/// The module that adds the editor, which F1 opens. It stays through loads and changes of scene,
/// and adding it twice does no harm.
#[derive(Clone, Copy, Debug, Default)]
pub struct Editor;

impl Module for Editor {
    fn add_to(self, app: &mut App) -> Result<()> {
        if Session::of(&app.context).is_none() {
            app.add_tool(Session::new())?;
        }
        Ok(())
    }
}
