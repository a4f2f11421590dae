//! Gives every node its rectangle: first all widths, then, with the text wrapped, all heights.

use crate::{
    Align, Anchor, Theme,
    geometry::Rect,
    text::{LINE_HEIGHT, Typesetter},
    tree::{Content, Id, Lettering, Level, Node, Pin, SCREEN, Tree},
};
use bunraku::math::Vec2;
use std::collections::HashMap;

const X: usize = 0;
const Y: usize = 1;
/// A list that scrolls gives up its height down to this.
const LEAST_SCROLL_HEIGHT: f32 = 80.0;
/// Less than this is rounding, and not worth a scroll bar.
const LEAST_OVERFLOW: f32 = 0.5;
/// The share of the screen's height that a long menu leaves free, so that a toast clears its title.
const MENU_CLEARANCE: f32 = 0.15;
const BAR: Vec2 = Vec2::new(200.0, 14.0);
const TRACK: Vec2 = Vec2::new(150.0, 20.0);
const SWITCH: Vec2 = Vec2::new(44.0, 22.0);

pub(crate) struct Layout<'a> {
    pub(crate) tree: &'a mut Tree,
    pub(crate) typesetter: &'a mut Typesetter,
    pub(crate) scrolls: &'a HashMap<Id, f32>,
    pub(crate) theme: &'a Theme,
    pub(crate) canvas: Vec2,
    /// The children of the node at hand.
    pub(crate) children: &'a mut Vec<usize>,
}

impl Layout<'_> {
    pub(crate) fn run(mut self) {
        let indices = 0..self.tree.nodes.len();
        self.typesetter.use_fonts(&self.theme.fonts);
        indices.clone().for_each(|index| self.inherit(index));
        self.tree[SCREEN].placed.rect = Rect::sized(Vec2::ZERO, self.canvas);
        for axis in [X, Y] {
            indices.clone().rev().for_each(|index| self.measure(index, axis));
            indices.clone().for_each(|index| self.arrange(index, axis));
        }
    }

    fn inherit(&mut self, index: usize) {
        let (own, parent) = (&self.tree[index].lettering, &self.tree[self.tree[index].parent]);
        let (em, above) = match index {
            SCREEN => (self.theme.text_size, own),
            _ => (parent.placed.em, &parent.placed.lettering),
        };
        let em = own.size.unwrap_or(em * own.ratio.unwrap_or(1.0));
        let lettering = Lettering {
            is_bold: own.is_bold || above.is_bold,
            font: own.font.as_ref().or(above.font.as_ref()).cloned(),
            ..Lettering::default()
        };
        let placed = &mut self.tree[index].placed;
        (placed.em, placed.lettering) = (em, lettering);
    }

    /// Finds a node's natural and least lengths from its children's.
    fn measure(&mut self, index: usize, axis: usize) {
        let content = self.measure_content(index, axis);
        let shape = self.tree[index].shape;
        let children = self.tree.children(index).map(|child| &self.tree[child]);
        let lengths = children
            .filter(|child| child.is_in_line())
            .map(|child| Vec2::new(child.placed.natural[axis], child.placed.least[axis]));
        let is_along = shape.is_row == (axis == X);
        let joined = lengths.reduce(|a, b| if is_along { a + b + shape.gap } else { a.max(b) });
        let padded = joined.unwrap_or_default().max(content) + 2.0 * shape.padding[axis];
        let [mut natural, mut least] = shape.size[axis].map_or(padded.to_array(), |it| [it; 2]);
        if shape.size[axis].is_none() {
            match (axis, shape.preferred_width) {
                (X, _) if self.tree[index].is_cap() => {
                    let height = self.tree[index].placed.em * LINE_HEIGHT + 2.0 * shape.padding.y;
                    [natural, least] = [natural.max(height); 2];
                }
                (X, Some(width)) => natural = width.max(least),
                (Y, _) if shape.scrolls => least = least.min(LEAST_SCROLL_HEIGHT),
                _ => {}
            }
        }
        let placed = &mut self.tree[index].placed;
        (placed.natural[axis], placed.least[axis]) = (natural, least);
    }

    /// The natural length and the least.
    fn measure_content(&mut self, index: usize, axis: usize) -> Vec2 {
        let Node { content, shape, placed, .. } = &self.tree[index];
        let width = placed.rect.size().x - 2.0 * shape.padding.x;
        let shrinking = |size: Vec2| Vec2::new(size[axis], if axis == X { 40.0 } else { size.y });
        match content {
            Content::Nothing => Vec2::ZERO,
            Content::Bar(_) => shrinking(BAR),
            Content::Track(_) => shrinking(TRACK),
            Content::Switch(_) => Vec2::splat(SWITCH[axis]),
            Content::Picture(picture) => {
                let size = picture.size.as_vec2();
                Vec2::splat(match axis {
                    X => shape.size[Y].map_or(size.x, |height| height * size.x / size.y),
                    _ => width * size.y / size.x,
                })
            }
            Content::Text(_) => {
                let (em, text) = (placed.em, self.tree.text_of(index));
                let limit = if axis == X { f32::INFINITY } else { width / em };
                let lines = match &placed.lines {
                    Some(lines) if axis == Y && lines.fits(limit) => lines.clone(),
                    _ => self.typesetter.set(text, &placed.lettering, limit),
                };
                let least = if axis == X { lines.longest_word } else { lines.size.y };
                let lengths = Vec2::new(lines.size[axis], least) * em;
                self.tree[index].placed.lines = Some(lines);
                lengths
            }
        }
    }

    /// Places a node's children within its own rectangle.
    fn arrange(&mut self, index: usize, axis: usize) {
        let mut children = std::mem::take(self.children);
        children.clear();
        children.extend(self.tree.children(index));
        let shape = self.tree[index].shape;
        let inner = self.tree[index].placed.rect.grown(-shape.padding);
        let (start, room) = (inner.min[axis], inner.size()[axis].max(0.0));
        children.retain(|child| {
            let is_in_line = self.tree[*child].is_in_line();
            if !is_in_line {
                self.float(*child, axis, start, room);
            }
            is_in_line
        });
        if shape.is_row == (axis == X) {
            self.line_up(index, &children, axis, start, room);
        } else {
            let usual = if shape.is_row { Align::Center } else { Align::Stretch };
            let align = shape.align.unwrap_or(usual);
            for child in &children {
                let Node { shape, placed, .. } = &self.tree[*child];
                let length = match shape.size[axis] {
                    Some(length) => length,
                    None if align == Align::Stretch && !shape.hugs => room,
                    None => placed.natural[axis].min(room),
                };
                self.put(*child, axis, start + (room - length) * align.share(), length);
            }
        }
        *self.children = children;
    }

    /// Spare room goes to the children that grow. Missing room is taken from all, in proportion to
    /// what each can give.
    fn line_up(&mut self, index: usize, children: &[usize], axis: usize, start: f32, room: f32) {
        let sum = |of: &dyn Fn(&Node) -> f32| children.iter().map(|it| of(&self.tree[*it])).sum();
        let give = |node: &Node| (node.placed.natural - node.placed.least)[axis].max(0.0);
        let (shape, id) = (self.tree[index].shape, self.tree[index].id);
        let gaps = shape.gap * children.len().saturating_sub(1) as f32;
        let [wanted, all_grow, all_give]: [f32; 3] =
            [sum(&|it| it.placed.natural[axis]), sum(&|it| it.shape.grow), sum(&give)];
        let spare = room - gaps - wanted;

        let mut at = start;
        if axis == Y && shape.scrolls {
            let placed = &mut self.tree[index].placed;
            placed.overflow =
                Some(-spare - all_give).filter(|it| *it > LEAST_OVERFLOW).unwrap_or(0.0);
            let scrolled = id.and_then(|id| self.scrolls.get(&id));
            placed.scrolled = scrolled.map_or(0.0, |it| it.min(placed.overflow));
            at -= placed.scrolled;
        }
        for child in children {
            let node = &self.tree[*child];
            let change = match spare {
                0.0.. if all_grow > 0.0 => spare * node.shape.grow / all_grow,
                ..0.0 if all_give > 0.0 => give(node) * (spare / all_give).max(-1.0),
                _ => 0.0,
            };
            let length = node.placed.natural[axis] + change;
            self.put(*child, axis, at, length);
            at += length + shape.gap;
        }
    }

    /// Places a node that has an anchor or a pin. `start` and `room` are its parent's inside.
    fn float(&mut self, index: usize, axis: usize, start: f32, room: f32) {
        let Node { shape, placed, parent, .. } = &self.tree[index];
        let natural = placed.natural[axis];
        let share = |usual: Anchor| shape.anchor.unwrap_or(usual).shares()[axis];
        let (start, length) = match shape.pin {
            Some(Pin::World(..)) => (-natural * share(Anchor::Bottom), natural),
            Some(Pin::Screen(point)) => {
                ((point * self.canvas)[axis] - natural * share(Anchor::Center), natural)
            }
            None if shape.anchor == Some(Anchor::Fill) => {
                let outer = self.tree[*parent].placed.rect;
                (outer.min[axis], outer.size()[axis])
            }
            None => {
                let yields = *parent == SCREEN && shape.size[axis].is_none();
                let is_menu = self.tree[index].level == Level::Menu;
                let spared = if is_menu && axis == Y { room * MENU_CLEARANCE } else { 0.0 };
                let length = if yields { natural.min(room - spared) } else { natural };
                (start + (room - length) * share(Anchor::TopLeft), length)
            }
        };
        self.put(index, axis, start, length);
    }

    fn put(&mut self, index: usize, axis: usize, start: f32, length: f32) {
        let Node { shape, placed, .. } = &mut self.tree[index];
        placed.rect.min[axis] = start + shape.offset[axis];
        placed.rect.max[axis] = placed.rect.min[axis] + length;
    }
}
