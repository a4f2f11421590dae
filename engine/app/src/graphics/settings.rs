//! How the picture reaches the screen.

use crate::{Field, Section};
use bunraku_render::MIN_RENDER_SCALE;

/// The section `display`. A change takes effect with the next frame.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct DisplaySettings {
    /// Whether the window covers its screen, without a border.
    pub fullscreen: bool,
    /// Whether frames wait for the display.
    pub vsync: bool,
    /// The share of the picture's width and height at which the scene is drawn, from 0.25 to 1.
    /// [`RenderPoint::Overlay`](crate::render::RenderPoint::Overlay) stays at full size.
    pub render_scale: f32,
}

impl Default for DisplaySettings {
    fn default() -> Self {
        Self { fullscreen: false, vsync: true, render_scale: 1.0 }
    }
}

impl Section for DisplaySettings {
    const NAME: &str = "display";
    const KEPT: bool = true;

    fn fields(&mut self) -> Vec<Field<'_>> {
        vec![
            Field::toggle("fullscreen", &mut self.fullscreen).rebuilds().about("Covers the screen"),
            Field::toggle("vsync", &mut self.vsync)
                .rebuilds()
                .about("Has frames wait for the display"),
            Field::number("render_scale", &mut self.render_scale, MIN_RENDER_SCALE..=1.0)
                .rebuilds()
                .about("The share of the width and height at which the scene is drawn"),
        ]
    }
}
