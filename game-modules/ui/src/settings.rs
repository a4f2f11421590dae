//! The UI's size and its look.

use crate::{Color, Font};
use bunraku::{Input, prelude::*};

/// With [`Scaling::Picture`], the screen has at least this many units each way.
const REFERENCE: Vec2 = Vec2::new(960.0, 720.0);

/// What the size of a unit follows.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Scaling {
    /// The picture is 720 units high, or 960 wide if it is narrower than 4:3.
    Picture,
    /// A unit is a pixel times the display's scale factor, as in a desktop program.
    Display,
}

/// The settings `ui.*`.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct UiSettings {
    /// Multiplies every size.
    pub scale: f32,
    /// What the size of a unit follows.
    pub scaling: Scaling,
    /// Whether a change of scene shows the built-in loading screen.
    pub loading_screen: bool,
    /// Whether debug shapes are drawn.
    pub debug_shapes: bool,
    /// Whether the frame rate and what frames cost are shown in the upper right corner.
    pub frame_stats: bool,
}

impl Default for UiSettings {
    fn default() -> Self {
        Self {
            scale: 1.0,
            scaling: Scaling::Picture,
            loading_screen: true,
            debug_shapes: true,
            frame_stats: false,
        }
    }
}

impl Section for UiSettings {
    const NAME: &str = "ui";
    const KEPT: bool = true;

    fn fields(&mut self) -> Vec<Field<'_>> {
        let scalings = &[("picture", Scaling::Picture), ("display", Scaling::Display)];
        vec![
            Field::number("scale", &mut self.scale, 0.25..=4.0).about("Multiplies every size"),
            Field::choice("scaling", &mut self.scaling, scalings)
                .about("What the size of a unit follows"),
            Field::toggle("loading_screen", &mut self.loading_screen)
                .about("Shows the built-in screen while a scene loads"),
            Field::toggle("debug_shapes", &mut self.debug_shapes).about("Draws debug shapes"),
            Field::toggle("frame_stats", &mut self.frame_stats)
                .about("Shows the frame rate and what frames cost"),
        ]
    }
}

impl UiSettings {
    /// The size of the screen in units. It comes from the input, so that a recording's clicks land
    /// where they did.
    pub(crate) fn canvas(&self, input: &Input) -> Vec2 {
        let pixels = input.picture_size().as_vec2().max(Vec2::ONE);
        let unit = match self.scaling {
            Scaling::Picture => (pixels / REFERENCE).min_element(),
            Scaling::Display => input.display_scale(),
        };
        pixels / (unit * self.scale).max(1e-4)
    }
}

/// The settings `theme.*`, from which every element takes its look. Colours are linear.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Theme {
    /// The focus, and the filled part of sliders, toggles and bars.
    pub accent: Vec3,
    /// Panels and menus.
    pub panel: Vec3,
    /// Text.
    pub text: Vec3,
    /// How much of the game a panel hides.
    pub panel_opacity: f32,
    /// How much of the game a menu's veil hides.
    pub veil_opacity: f32,
    /// The radius of a panel's corners. Controls have about half of it.
    pub radius: f32,
    /// The height of an em of plain text.
    pub text_size: f32,
    /// Each character comes from the first of these that has it, and else from the built-in font.
    pub fonts: Vec<Font>,
}

impl Default for Theme {
    fn default() -> Self {
        Self {
            accent: Color::hex(0xe8b75c).into(),
            panel: Color::hex(0x171a24).into(),
            text: Color::hex(0xf2ede2).into(),
            panel_opacity: 0.94,
            veil_opacity: 0.55,
            radius: 14.0,
            text_size: 18.0,
            fonts: Vec::new(),
        }
    }
}

impl Section for Theme {
    const NAME: &str = "theme";

    fn fields(&mut self) -> Vec<Field<'_>> {
        vec![
            Field::color("accent", &mut self.accent, 0.0..=1.0)
                .about("The focus, and the filled part of controls"),
            Field::color("panel", &mut self.panel, 0.0..=1.0).about("Panels and menus"),
            Field::color("text", &mut self.text, 0.0..=1.0).about("The colour of text"),
            Field::number("panel_opacity", &mut self.panel_opacity, 0.0..=1.0)
                .about("How much of the game a panel hides"),
            Field::number("veil_opacity", &mut self.veil_opacity, 0.0..=1.0)
                .about("How much of the game a menu's veil hides"),
            Field::number("radius", &mut self.radius, 0.0..=60.0).about("Of a panel's corners"),
            Field::number("text_size", &mut self.text_size, 6.0..=96.0)
                .about("The height of an em of plain text"),
        ]
    }
}
