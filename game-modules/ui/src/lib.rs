//! Text, panels, buttons and debug shapes.
//!
#![doc = include_str!("../docs/ui.md")]
#![forbid(unsafe_code)]

mod color;
mod debug;
mod draw;
mod element;
mod geometry;
mod interaction;
mod layout;
mod meter;
mod settings;
mod state;
#[cfg(test)]
mod tests;
mod text;
mod tree;

mod shaders {
    #![allow(unreachable_pub)]
    use bunraku::Shader;

    include!(concat!(env!("OUT_DIR"), "/shaders.rs"));
}

pub use color::Color;
pub use debug::Pen;
pub use element::Element;
pub use geometry::{Align, Anchor};
pub use settings::{Scaling, Theme, UiSettings};
pub use text::Font;

use bunraku::prelude::*;
use state::{Rate, Shared};

/// The module that runs and draws the UI and the debug shapes. Adding it twice does no harm.
///
/// A system that names its components and declares elements names `.writes::<Ui>()` too, so that
/// elements keep their order.
#[derive(Clone, Copy, Debug, Default)]
pub struct Ui;

impl Module for Ui {
    fn add_to(self, app: &mut App) -> Result<()> {
        if app.context.settings.try_get::<UiSettings>().is_some() {
            return Ok(());
        }
        app.add_settings::<UiSettings>()?.add_settings::<Theme>()?;
        app.add_render_feature::<draw::Overlay>();
        app.context.world.spawn((Shared::new(),));

        let tick = System::exclusive("read UI input", |game| {
            Shared::of(game).lock().begin_tick(game);
            Ok(())
        });
        let step = System::new("clear UI step", |game| Shared::of(game).lock().begin(Rate::Step));
        let frame = System::new("begin UI frame", |game| {
            Shared::of(game).lock().begin(Rate::Frame);
            game.ui().declare_own(game);
        });
        app.add_system_first(Stage::Input, tick);
        app.add_system_first(Stage::Gameplay, step);
        app.add_system_first(Stage::Interpolate, frame);
        app.add_system(Stage::Interpolate, meter::system());
        Ok(())
    }
}

/// Gives a [`Context`] its UI and its debug shapes.
///
/// # Panics
/// Both methods panic if the module [`Ui`] was never added.
pub trait GameUi: sealed::Sealed {
    /// The screen, to add elements to. It does not borrow the game.
    fn ui(&self) -> Element;

    /// A pen for debug shapes, which things in front hide.
    fn debug(&self) -> Pen;
}

impl GameUi for Context {
    #[track_caller]
    fn ui(&self) -> Element {
        Element::screen(Shared::of(self))
    }

    #[track_caller]
    fn debug(&self) -> Pen {
        Pen::new(Shared::of(self))
    }
}

mod sealed {
    #[allow(unreachable_pub)]
    pub trait Sealed {}

    impl Sealed for bunraku::Context {}
}
