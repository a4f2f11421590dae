//! What a tick's input does to the elements that the last tick declared.

mod keys;
mod navigation;
mod pointer;

use crate::tree::{Content, Id, Level, Role, SCREEN, Tree};
use bunraku::{Button, Input, math::Vec2};
use std::collections::HashMap;

/// The share of its way that a highlight or a switch moves in a tick.
const EASING: f32 = 0.25;
/// The room that stays around the focus when a list scrolls to it.
const REVEAL_MARGIN: f32 = 24.0;

/// What the player did to an element.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Use {
    Click,
    /// Right or left, by keys or at a choice's arrows.
    Nudge(i32),
    /// To this share of a slider's track.
    Drag(f32),
    Cancel,
}

/// What the left mouse button went down on.
#[derive(Clone, Copy, PartialEq)]
enum Grip {
    Control(Id),
    /// With the ends of the knob's travel at the press, as shares of the picture's width. They hold
    /// even if the slider's own value moves it, as the UI's scale does.
    Track(Id, [f32; 2]),
    /// With the cursor's distance from the top of the thumb.
    Thumb(Id, f32),
}

/// Values that move from 0 to 1 and back over a few ticks.
#[derive(Clone, Copy, Default)]
pub(crate) struct Eased {
    pub(crate) highlight: f32,
    pub(crate) switch: f32,
}

#[derive(Default)]
pub(crate) struct Interaction {
    pub(crate) used: Option<(Id, Use)>,
    pub(crate) has_cursor: bool,
    /// The element under the cursor and its ancestors.
    pub(crate) hovered: Vec<Id>,
    pub(crate) focus: Option<Id>,
    pub(crate) scrolls: HashMap<Id, f32>,
    pub(crate) eased: HashMap<Id, Eased>,
    last_eased: HashMap<Id, Eased>,
    grip: Option<Grip>,
    /// The direction that is held, and for how many ticks.
    repeat: Option<(Button, u32)>,
    /// The nodes that the focus can stop at, in order.
    stops: Vec<usize>,
    /// For each menu since there last was none: its focus, and that one's place among the stops.
    bookmarks: HashMap<Id, (Id, usize)>,
}

impl Interaction {
    pub(crate) fn read(&mut self, tree: &Tree, input: &mut Input, canvas: Vec2) {
        self.used = None;
        self.scrolls.retain(|id, _| tree.find(*id).is_some());
        let menu = tree.children(SCREEN).filter(|it| tree[*it].level == Level::Menu).last();
        let group = menu.or_else(|| tree.nodes.iter().rposition(|node| node.is_navigable));
        self.find_focus(tree, group);
        self.read_pointer(tree, menu, input, canvas);
        if let Some(group) = group {
            self.read_keys(tree, group, input);
            let place = self.stops.iter().position(|stop| tree[*stop].id == self.focus);
            self.bookmarks.extend(tree[group].id.zip(self.focus.zip(place)));
        }
        self.ease(tree);
    }

    /// Whether the mouse holds it down.
    pub(crate) fn is_pressed(&self, id: Id) -> bool {
        self.grip == Some(Grip::Control(id)) && self.hovered.contains(&id)
    }

    /// Keeps the focus on its element. If that is gone, the one in its place takes over.
    fn find_focus(&mut self, tree: &Tree, group: Option<usize>) {
        self.stops.clear();
        let Some(group) = group else {
            self.bookmarks.clear();
            (self.focus, self.repeat) = (None, None);
            return;
        };
        navigation::collect_stops(tree, group, &mut self.stops);
        let bookmark = tree[group].id.and_then(|id| self.bookmarks.get(&id).copied());
        let kept = bookmark.and_then(|(id, _)| self.stop_of(tree, id));
        let place = bookmark.map_or(0, |(_, place)| place);
        match kept.or(self.stops.get(place).or(self.stops.last()).copied()) {
            Some(stop) if tree[stop].id != self.focus => self.move_focus(tree, stop),
            Some(_) => {}
            None => self.focus = None,
        }
    }

    fn stop_of(&self, tree: &Tree, id: Id) -> Option<usize> {
        self.stops.iter().copied().find(|stop| tree[*stop].id == Some(id))
    }

    /// Also scrolls it into view.
    fn move_focus(&mut self, tree: &Tree, stop: usize) {
        self.focus = tree[stop].id;
        let mut wanted = tree[stop].placed.rect.grown(Vec2::Y * REVEAL_MARGIN);
        for list in tree.ancestry(stop).skip(1).filter(|it| tree[*it].placed.overflow > 0.0) {
            let window = tree[list].placed.rect;
            let by = (wanted.max.y - window.max.y).max(0.0).min(wanted.min.y - window.min.y);
            let moved = self.scroll(tree, list, by);
            wanted.min.y -= moved;
            wanted.max.y -= moved;
        }
    }

    /// Returns how far the list could move.
    fn scroll(&mut self, tree: &Tree, list: usize, by: f32) -> f32 {
        let placed = &tree[list].placed;
        let scrolled = (placed.scrolled + by).max(0.0).min(placed.overflow);
        self.scrolls.extend(tree[list].id.map(|id| (id, scrolled)));
        scrolled - placed.scrolled
    }

    fn ease(&mut self, tree: &Tree) {
        std::mem::swap(&mut self.eased, &mut self.last_eased);
        self.eased.clear();
        for (index, node) in tree.nodes.iter().enumerate() {
            let Some(id) = node.id else { continue };
            // In a menu the mouse moves the focus, so that only one control is ever lit.
            let is_pointed_at = node.role != Role::Inert
                && self.hovered.contains(&id)
                && !self.stops.contains(&index)
                && tree.is_enabled(index);
            let is_on = |child: usize| matches!(tree[child].content, Content::Switch(true));
            let goal = Eased {
                highlight: f32::from(is_pointed_at || self.focus == Some(id)),
                switch: f32::from(tree.children(index).any(is_on)),
            };
            let last = self.last_eased.get(&id).unwrap_or(&goal);
            let toward = |from: f32, to: f32| from + (to - from).clamp(-EASING, EASING);
            let highlight = toward(last.highlight, goal.highlight);
            self.eased.insert(id, Eased { highlight, switch: toward(last.switch, goal.switch) });
        }
    }
}
