//! From laid-out nodes to quads.

use super::{
    canvas::{Canvas, Mask, Quad, Surface},
    skin::Palette,
    textures::Textures,
};
use crate::{
    Align, Color,
    geometry::Rect,
    interaction::Interaction,
    text::{GlyphKey, LINE_HEIGHT, Lines, Typesetter},
    tree::{Content, Level, Node, SCREEN, Tree},
};
use bunraku::math::Vec2;

/// The diameter of a slider's knob, in units.
pub(crate) const KNOB: f32 = 18.0;
const TRACK_HEIGHT: f32 = 6.0;
const DISABLED_OPACITY: f32 = 0.4;
/// The shadow of text that stands right on the game, in ems.
const HALO: f32 = 0.14;
const MAX_HALO_PIXELS: f32 = 32.0;
/// How far from its origin a glyph's ink may lie, in ems.
const INK_REACH: f32 = 3.0;

/// What a node hands down to its children.
#[derive(Clone, Copy)]
struct Brush {
    mask: Mask,
    text: Color,
    has_background: bool,
}

pub(super) struct Painter<'a> {
    pub(super) canvas: &'a mut Canvas,
    pub(super) textures: &'a mut Textures,
    pub(super) typesetter: &'a mut Typesetter,
    pub(super) interaction: &'a Interaction,
    pub(super) palette: Palette,
    /// Of the picture, in pixels.
    pub(super) size: Vec2,
    /// Pixels for each unit. The two differ while a recording plays in a picture of another shape.
    pub(super) scale: Vec2,
    /// The pixel that units count from.
    pub(super) origin: Vec2,
}

impl Painter<'_> {
    /// Paints a child of the screen, or a node that is pinned in the world at `origin`.
    pub(super) fn root(&mut self, tree: &Tree, index: usize, origin: Vec2) {
        self.origin = origin;
        let (screen, look) = (Rect::sized(Vec2::ZERO, self.size), tree[SCREEN].look);
        let mask = Mask { clip: screen, opacity: look.opacity.unwrap_or(1.0) };
        if tree[index].level == Level::Menu {
            let opacity = mask.opacity * tree[index].look.opacity.unwrap_or(1.0);
            let veil = Surface::flat(self.palette.veil, 0.0);
            self.canvas.surface(screen, &veil, Mask { opacity, ..mask });
        }
        let text = look.color.unwrap_or(self.palette.text);
        self.node(tree, index, Brush { mask, text, has_background: false });
    }

    fn node(&mut self, tree: &Tree, index: usize, mut brush: Brush) {
        let node = &tree[index];
        let dimming = if node.is_disabled { DISABLED_OPACITY } else { 1.0 };
        brush.mask.opacity *= node.look.opacity.unwrap_or(1.0) * dimming;
        if brush.mask.opacity == 0.0 {
            return;
        }
        let eased = node.id.and_then(|id| self.interaction.eased.get(&id));
        let is_pressed = node.id.is_some_and(|id| self.interaction.is_pressed(id));
        // A list shows the focus in its scroll bar.
        let highlight = eased.map_or(0.0, |it| it.highlight);
        let on_box = if node.shape.scrolls { 0.0 } else { highlight };
        let (surface, text) = self.palette.dress(node, on_box, is_pressed);
        brush.text = text.unwrap_or(brush.text);
        brush.has_background |= !surface.top.is_clear();

        let rect = node.placed.rect;
        self.surface(rect, surface, brush.mask);
        self.content(tree, node, surface, brush);

        if let Some(parts) = node.scroll_bar() {
            let [groove, thumb] = self.palette.scroll_bar();
            self.surface(parts.0, groove, brush.mask);
            self.surface(parts.1.grown(Vec2::X * highlight * 1.5), thumb, brush.mask);
            brush.mask.clip = brush.mask.clip.between_rows_of(self.snap(rect));
        }
        for child in tree.children(index).filter(|child| !tree[*child].is_in_world()) {
            self.node(tree, child, brush);
        }
    }

    fn content(&mut self, tree: &Tree, node: &Node, surface: Surface, brush: Brush) {
        let (inner, mask) = (node.placed.rect.grown(-node.shape.padding), brush.mask);
        match &node.content {
            Content::Nothing => {}
            Content::Text(_) => {
                let parent = tree[node.parent].shape;
                let align = node.shape.align.or(parent.align.filter(|_| !parent.is_row));
                if let Some(lines) = &node.placed.lines {
                    self.text(node, lines, align.unwrap_or(Align::Start), brush);
                }
            }
            Content::Picture(picture) => {
                let (rect, tint) = (self.snap(inner), node.look.color.unwrap_or(Color::WHITE));
                let is_flush = node.shape.padding == Vec2::ZERO;
                let plain = Surface::flat(tint, 0.0);
                let framed = Surface { border: surface.border, radius: surface.radius, ..plain };
                let look = if is_flush { framed } else { plain }.scaled(self.unit());
                if rect.overlaps(mask.clip)
                    && let Some(slot) = self.textures.picture(picture, rect.size())
                {
                    self.canvas.bitmap(rect, &look, &slot, picture.is_pixelated, mask);
                }
            }
            Content::Bar(filled) => {
                let color = node.look.color.unwrap_or(self.palette.accent);
                let edge = surface.scaled(self.unit());
                let rect = self.snap(inner).grown(Vec2::splat(-edge.border.0));
                let fill = Surface::lit(color, (edge.radius - edge.border.0).max(0.0), 0.2);
                // The last sliver of health still shows.
                let width = (rect.size().x * filled).round().max(filled.ceil());
                let mut mask = mask;
                mask.clip.max.x = (rect.min.x + width).min(mask.clip.max.x).max(mask.clip.min.x);
                self.canvas.surface(rect, &fill, mask);
            }
            Content::Track(place) => {
                let groove = Rect::around(inner.center(), inner.size().with_y(TRACK_HEIGHT));
                let x = inner.min.x + KNOB / 2.0 + (inner.size().x - KNOB) * place;
                self.surface(groove, self.palette.groove(0.0), mask);
                let filled = Rect { max: groove.max.with_x(x), ..groove };
                self.surface(filled, self.palette.groove(1.0), mask);
                self.knob(groove, x, KNOB, mask);
            }
            Content::Switch(is_on) => {
                let eased = tree[node.parent].id.and_then(|id| self.interaction.eased.get(&id));
                let (on, height) =
                    (eased.map_or(f32::from(*is_on), |it| it.switch), inner.size().y);
                self.surface(inner, self.palette.groove(on), mask);
                let x = inner.min.x + height / 2.0 + (inner.size().x - height) * on;
                self.knob(inner, x, height - 6.0, mask);
            }
        }
    }

    fn text(&mut self, node: &Node, lines: &Lines, align: Align, brush: Brush) {
        let inner = node.placed.rect.grown(-node.shape.padding);
        let (room, em) = (inner.size() * self.scale, node.placed.em * self.unit());
        let mut corner = self.origin + inner.min * self.scale;
        corner.y += ((room.y - lines.size.y * em) / 2.0).max(0.0);
        let reach = brush.mask.clip.grown(Vec2::splat(em * INK_REACH));

        let usual = if brush.has_background { 0.0 } else { node.placed.em * HALO };
        let spread = node.look.shadow.filter(|_| node.look.fill.is_none()).unwrap_or(usual);
        let halo = (spread * self.unit()).ceil().min(MAX_HALO_PIXELS);
        let shade = Color::BLACK.with_alpha(0.75 * brush.text.alpha());
        let shadow = (halo > 0.0).then_some((halo as u8, (halo / 3.0).round(), shade));

        for (halo, fall, color) in shadow.into_iter().chain([(0, 0.0, brush.text)]) {
            let ink = Quad::ink(color, brush.mask);
            for (row, line) in lines.lines.iter().enumerate() {
                let share = if line.is_right_to_left { 1.0 - align.share() } else { align.share() };
                let indent = (room.x - line.width * em) * share;
                let start = corner + Vec2::new(indent, row as f32 * LINE_HEIGHT * em + fall);
                let start = start.with_x(start.x.round());
                for glyph in &lines.glyphs[line.glyphs.clone()] {
                    let origin = start + glyph.origin * em;
                    if reach.contains(origin) {
                        self.glyph(
                            GlyphKey::new(glyph, em, origin, halo),
                            (color, &ink),
                            brush.mask,
                        );
                    }
                }
            }
        }
    }

    fn glyph(&mut self, (key, origin): (GlyphKey, Vec2), (color, ink): (Color, &Quad), mask: Mask) {
        if let Some(slot) = self.textures.glyph(self.typesetter, key) {
            let rect = Rect::sized(origin + slot.offset, slot.texels.size());
            let own =
                slot.is_colored.then(|| Quad::ink(Color::WHITE.with_alpha(color.alpha()), mask));
            self.canvas.stamp(rect, own.as_ref().unwrap_or(ink), &slot, mask);
        }
    }

    /// A disc at `x`, centred on the pixels that the groove got.
    fn knob(&mut self, groove: Rect, x: f32, diameter: f32, mask: Mask) {
        let center = self.snap(groove).center().with_x(self.origin.x + x * self.scale.x);
        let rect = Rect::around(center, Vec2::splat(diameter * self.unit()));
        self.canvas.surface(rect, &self.palette.knob().scaled(self.unit()), mask);
    }

    fn surface(&mut self, rect: Rect, surface: Surface, mask: Mask) {
        self.canvas.surface(self.snap(rect), &surface.scaled(self.unit()), mask);
    }

    /// On whole pixels, so that edges are sharp. What has any size keeps a pixel.
    fn snap(&self, rect: Rect) -> Rect {
        let [min, max] = [rect.min, rect.max].map(|it| self.origin + (it * self.scale).round());
        Rect { min, max: max.max(min + rect.size().clamp(Vec2::ZERO, Vec2::ONE).ceil()) }
    }

    fn unit(&self) -> f32 {
        self.scale.min_element()
    }
}
