//! What was declared in one run of a stage, as a flat tree.

use crate::{Align, Anchor, Color, Font, geometry::Rect, text::Lines};
use bunraku::{assets::Image, math::UVec2, prelude::*};
use std::{
    collections::HashMap,
    fmt::{Display, Write},
    hash::{DefaultHasher, Hash, Hasher},
    ops::{Index, IndexMut, Range},
    sync::Arc,
};

/// The index of the node that all others descend from.
pub(crate) const SCREEN: usize = 0;
/// The room between the picture's edge and what is anchored there.
const MARGIN: f32 = 24.0;

/// Tells an element from one tick to the next.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Id(u64);

/// What a node shows besides its children.
#[derive(Clone, Default)]
pub(crate) enum Content {
    #[default]
    Nothing,
    /// A range of [`Tree::text`].
    Text(Range<usize>),
    Picture(Picture),
    Bar(f32),
    Track(f32),
    Switch(bool),
}

#[derive(Clone)]
pub(crate) struct Picture {
    pub(crate) image: Arc<Image>,
    /// The part that is shown, in texels.
    pub(crate) corner: UVec2,
    pub(crate) size: UVec2,
    pub(crate) is_pixelated: bool,
}

/// Which of the theme's looks a node has.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(crate) enum Skin {
    #[default]
    Bare,
    Panel,
    Button,
    /// A line of a menu with a label and a value.
    Field,
    Keycap,
    PadButton,
    /// A thin line in the accent colour.
    Rule,
    /// Text in the accent colour.
    Accent,
    /// The opaque back of a loading screen.
    Backdrop,
}

/// What a node does with input.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub(crate) enum Role {
    #[default]
    Inert,
    Button,
    Slider,
    Choice,
}

/// From back to front, for the screen's children.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(crate) enum Level {
    #[default]
    Hud,
    Menu,
    Loading,
    Toast,
}

/// A point that a node is pinned to, outside its parent's layout.
#[derive(Clone, Copy)]
pub(crate) enum Pin {
    /// Shares of the picture's width and height.
    Screen(Vec2),
    World(Option<Entity>, Vec3),
}

/// What text takes from its ancestors, where it says nothing itself.
#[derive(Clone, Default)]
pub(crate) struct Lettering {
    pub(crate) size: Option<f32>,
    /// Multiplies the inherited size.
    pub(crate) ratio: Option<f32>,
    pub(crate) is_bold: bool,
    pub(crate) font: Option<Font>,
}

/// What a node asks of the layout. Lengths are in units.
#[derive(Clone, Copy, Default)]
pub(crate) struct Shape {
    pub(crate) is_row: bool,
    pub(crate) size: [Option<f32>; 2],
    /// A width that yields to the room and to the contents.
    pub(crate) preferred_width: Option<f32>,
    pub(crate) grow: f32,
    pub(crate) padding: Vec2,
    pub(crate) gap: f32,
    pub(crate) align: Option<Align>,
    pub(crate) anchor: Option<Anchor>,
    pub(crate) pin: Option<Pin>,
    pub(crate) offset: Vec2,
    /// It is never stretched.
    pub(crate) hugs: bool,
    pub(crate) scrolls: bool,
}

/// Where a node departs from its skin.
#[derive(Clone, Copy, Default)]
pub(crate) struct Look {
    pub(crate) color: Option<Color>,
    pub(crate) fill: Option<Color>,
    pub(crate) border: Option<(f32, Color)>,
    pub(crate) radius: Option<f32>,
    pub(crate) shadow: Option<f32>,
    pub(crate) opacity: Option<f32>,
}

/// What the layout found.
#[derive(Clone, Default)]
pub(crate) struct Placed {
    pub(crate) lettering: Lettering,
    pub(crate) em: f32,
    /// The size that it would like, and the least that it can do with.
    pub(crate) natural: Vec2,
    pub(crate) least: Vec2,
    /// Under a pin in the world, this is relative to the pin.
    pub(crate) rect: Rect,
    /// How far its children reach past its bottom, and how far they are scrolled up.
    pub(crate) overflow: f32,
    pub(crate) scrolled: f32,
    pub(crate) lines: Option<Arc<Lines>>,
}

#[derive(Clone, Default)]
pub(crate) struct Node {
    pub(crate) parent: usize,
    first_child: Option<usize>,
    last_child: Option<usize>,
    next: Option<usize>,
    /// The descendant that takes the children that a game adds.
    pub(crate) body: Option<usize>,
    /// The descendant in which a click picks a value.
    pub(crate) handle: Option<usize>,
    pub(crate) id: Option<Id>,
    /// The id of the menu that it is in.
    pub(crate) scope: Id,
    pub(crate) content: Content,
    pub(crate) skin: Skin,
    pub(crate) role: Role,
    pub(crate) level: Level,
    pub(crate) shape: Shape,
    pub(crate) look: Look,
    pub(crate) lettering: Lettering,
    pub(crate) is_disabled: bool,
    pub(crate) is_navigable: bool,
    pub(crate) can_be_cancelled: bool,
    pub(crate) has_changed: bool,
    pub(crate) placed: Placed,
}

impl Node {
    pub(crate) fn is_in_world(&self) -> bool {
        matches!(self.shape.pin, Some(Pin::World(..)))
    }

    /// Whether its parent lines it up with its siblings.
    pub(crate) fn is_in_line(&self) -> bool {
        self.parent != SCREEN && self.shape.anchor.is_none() && self.shape.pin.is_none()
    }

    /// Whether it shows a button, and so is at least square and never wraps.
    pub(crate) fn is_cap(&self) -> bool {
        matches!(self.skin, Skin::Keycap | Skin::PadButton)
    }

    /// Whether the mouse stops at it.
    pub(crate) fn is_solid(&self) -> bool {
        self.id.is_some() || matches!(self.skin, Skin::Panel | Skin::Backdrop)
    }

    /// The groove and the thumb of its scroll bar, just right of it, if it overflows.
    pub(crate) fn scroll_bar(&self) -> Option<(Rect, Rect)> {
        let Placed { rect, overflow, scrolled, .. } = self.placed;
        (overflow > 0.0).then(|| {
            let height = rect.size().y;
            let groove = Rect::sized(rect.min.with_x(rect.max.x + 5.0), Vec2::new(5.0, height));
            let length = (height * height / (height + overflow)).max(height.min(24.0));
            let top = groove.min + Vec2::Y * (height - length) * scrolled / overflow;
            (groove, Rect::sized(top, groove.size().with_y(length)))
        })
    }
}

/// A parent comes before its children. Clearing keeps the memory.
#[derive(Default)]
pub(crate) struct Tree {
    pub(crate) nodes: Vec<Node>,
    pub(crate) text: String,
    /// Changes with each clearing, so that an element from before is known to be stale.
    pub(crate) epoch: u64,
    /// How many nodes have had each name.
    namesakes: HashMap<u64, u32>,
}

impl Tree {
    /// `name` keeps its ids apart from those of other trees.
    pub(crate) fn clear(&mut self, name: usize) {
        self.nodes.clear();
        self.text.clear();
        self.namesakes.clear();
        self.epoch += 1;
        let shape = Shape { padding: Vec2::splat(MARGIN), ..Shape::default() };
        self.nodes.push(Node { shape, scope: Id(name as u64), ..Node::default() });
    }

    /// Adds a bare node as the last child of `parent`.
    pub(crate) fn add(&mut self, parent: usize) -> usize {
        let index = self.nodes.len();
        self.nodes.push(Node { parent, scope: self[parent].scope, ..Node::default() });
        match self[parent].last_child.replace(index) {
            Some(sibling) => self[sibling].next = Some(index),
            None => self[parent].first_child = Some(index),
        }
        index
    }

    pub(crate) fn add_text(&mut self, parent: usize, text: impl Display) -> usize {
        let (index, start) = (self.add(parent), self.text.len());
        write!(self.text, "{text}").ok();
        self[index].content = Content::Text(start..self.text.len());
        index
    }

    /// Names a node by its menu, its role, the text of `label`, and how many such came before it.
    /// So what comes and goes around a control does not change its id.
    pub(crate) fn identify(&mut self, index: usize, label: usize) -> Id {
        if let Some(id) = self[index].id {
            return id;
        }
        let mut hasher = DefaultHasher::new();
        let node = &self[index];
        (node.scope, node.role, node.shape.scrolls, self.text_of(label)).hash(&mut hasher);
        let count = self.namesakes.entry(hasher.finish()).or_default();
        *count += 1;
        count.hash(&mut hasher);
        *self[index].id.insert(Id(hasher.finish()))
    }

    pub(crate) fn text_of(&self, index: usize) -> &str {
        match &self[index].content {
            Content::Text(range) => &self.text[range.clone()],
            _ => "",
        }
    }

    pub(crate) fn find(&self, id: Id) -> Option<usize> {
        self.nodes.iter().position(|node| node.id == Some(id))
    }

    pub(crate) fn children(&self, index: usize) -> impl Iterator<Item = usize> + Clone {
        std::iter::successors(self[index].first_child, |child| self[*child].next)
    }

    /// The node, then its parent, and so on up to the screen.
    pub(crate) fn ancestry(&self, index: usize) -> impl Iterator<Item = usize> + Clone {
        std::iter::successors(Some(index), |index| (*index != SCREEN).then(|| self[*index].parent))
    }

    pub(crate) fn is_within(&self, index: usize, ancestor: usize) -> bool {
        self.ancestry(index).any(|it| it == ancestor)
    }

    pub(crate) fn is_enabled(&self, index: usize) -> bool {
        self.ancestry(index).all(|it| !self[it].is_disabled)
    }
}

impl Index<usize> for Tree {
    type Output = Node;

    fn index(&self, index: usize) -> &Node {
        &self.nodes[index]
    }
}

impl IndexMut<usize> for Tree {
    fn index_mut(&mut self, index: usize) -> &mut Node {
        &mut self.nodes[index]
    }
}
