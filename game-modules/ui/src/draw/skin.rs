//! The look that the theme gives each kind of element. Lengths are in units.

use super::canvas::Surface;
use crate::{
    Color, Theme,
    tree::{Content, Node, Skin},
};

/// A radius that makes any box a pill.
const ROUND: f32 = 1e4;
const SHADOW: Color = Color::BLACK;

pub(super) struct Palette {
    pub(super) accent: Color,
    pub(super) text: Color,
    pub(super) veil: Color,
    panel: Color,
    panel_opacity: f32,
    radius: f32,
}

impl Palette {
    pub(super) fn new(theme: &Theme) -> Self {
        let panel = Color::from(theme.panel);
        Self {
            accent: theme.accent.into(),
            text: theme.text.into(),
            veil: panel.lighter(-0.7).with_alpha(theme.veil_opacity),
            panel,
            panel_opacity: theme.panel_opacity,
            radius: theme.radius,
        }
    }

    /// The box behind a node, and the colour that text takes on it, if any.
    pub(super) fn dress(
        &self,
        node: &Node,
        highlight: f32,
        is_pressed: bool,
    ) -> (Surface, Option<Color>) {
        let (mut surface, text) = self.of_skin(node);
        let look = node.look;
        if let Some(fill) = look.fill {
            (surface.top, surface.bottom) = (fill, fill);
        }
        surface.border = look.border.unwrap_or(surface.border);
        surface.radius = look.radius.unwrap_or(surface.radius);
        let is_plain_text = matches!(node.content, Content::Text(_)) && surface.top.is_clear();
        if let Some(spread) = look.shadow.filter(|_| !is_plain_text) {
            surface.shadow = (spread, spread / 3.0, SHADOW.with_alpha(0.5));
        }
        let text = look.color.or(text);
        if highlight == 0.0 {
            return (surface, text);
        }

        let (lit, lit_text) = self.highlighted(node.skin, surface, is_pressed);
        surface.top = surface.top.mix(lit.top, highlight);
        surface.bottom = surface.bottom.mix(lit.bottom, highlight);
        surface.border = (lit.border.0, surface.border.1.mix(lit.border.1, highlight));
        if surface.shadow.0 == 0.0 {
            surface.shadow = (7.0, 0.0, self.accent.with_alpha(0.3 * highlight));
        }
        (surface, lit_text.map(|lit| text.unwrap_or(self.text).mix(lit, highlight)).or(text))
    }

    fn of_skin(&self, node: &Node) -> (Surface, Option<Color>) {
        let small = self.radius * 0.6;
        let edged =
            |surface, opacity| Surface { border: (1.0, self.text.faded(opacity)), ..surface };
        let surface = match node.skin {
            Skin::Bare if matches!(node.content, Content::Bar(_)) => Surface {
                border: (1.0, SHADOW.with_alpha(0.7)),
                shadow: (3.0, 1.0, SHADOW.with_alpha(0.35)),
                ..Surface::flat(self.raised(0.08).with_alpha(0.8), small * 0.6)
            },
            Skin::Bare => Surface::flat(Color::CLEAR, 0.0),
            Skin::Accent => return (Surface::flat(Color::CLEAR, 0.0), Some(self.accent)),
            Skin::Rule => Surface::flat(self.accent.with_alpha(0.45), 0.0),
            Skin::Panel => Surface {
                top: self.raised(0.04).with_alpha(self.panel_opacity),
                bottom: self.panel.lighter(-0.25).with_alpha(self.panel_opacity),
                border: (1.0, self.text.mix(self.accent, 0.7).with_alpha(0.28)),
                radius: self.radius,
                shadow: (20.0, 7.0, SHADOW.with_alpha(0.45)),
            },
            Skin::Backdrop => {
                Surface { bottom: self.panel.lighter(-0.7), ..Surface::flat(self.panel, 0.0) }
            }
            Skin::Button => Surface {
                bottom: self.raised(0.07),
                ..edged(Surface::flat(self.raised(0.12), small), 0.1)
            },
            Skin::Field => Surface::flat(self.text.faded(0.05), small),
            Skin::PadButton => {
                return (edged(Surface::lit(self.raised(0.14), ROUND, 0.06), 0.5), Some(self.text));
            }
            Skin::Keycap => {
                let cap = Surface {
                    shadow: (0.8, 2.0, SHADOW.with_alpha(0.6)),
                    ..Surface::lit(self.text.mix(self.panel, 0.1), small * 0.65, 0.1)
                };
                return (cap, Some(self.panel));
            }
        };
        (surface, None)
    }

    fn highlighted(
        &self,
        skin: Skin,
        usual: Surface,
        is_pressed: bool,
    ) -> (Surface, Option<Color>) {
        let accent = if is_pressed { self.accent.lighter(-0.18) } else { self.accent };
        match skin {
            Skin::Button => {
                let text = if accent.is_light() { accent.lighter(-0.88) } else { Color::WHITE };
                let border = (1.0, accent.lighter(0.45));
                (Surface { border, ..Surface::lit(accent, 0.0, 0.12) }, Some(text))
            }
            Skin::Field => {
                let tinted = Surface::flat(self.panel.mix(accent, 0.2), 0.0);
                (Surface { border: (1.5, accent), ..tinted }, None)
            }
            _ => (Surface { border: (2.0, accent), ..usual }, None),
        }
    }

    /// The empty part of a slider or a toggle, tinted as far as it is `filled`.
    pub(super) fn groove(&self, filled: f32) -> Surface {
        Surface::lit(self.raised(0.22).mix(self.accent, filled), ROUND, 0.08 * filled)
    }

    pub(super) fn knob(&self) -> Surface {
        let shadow = (3.0, 1.0, SHADOW.with_alpha(0.55));
        Surface { shadow, ..Surface::lit(Color::WHITE.mix(self.accent, 0.12), ROUND, 0.06) }
    }

    /// The groove and the thumb.
    pub(super) fn scroll_bar(&self) -> [Surface; 2] {
        [self.text.faded(0.08), self.accent.faded(0.7)].map(|color| Surface::flat(color, ROUND))
    }

    /// The panel's colour, moved toward the text's.
    fn raised(&self, amount: f32) -> Color {
        self.panel.mix(self.text, amount)
    }
}
