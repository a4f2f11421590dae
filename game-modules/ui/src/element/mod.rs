//! The handle through which a game declares its UI.

mod bindings;
mod controls;
mod pieces;
mod style;

use crate::{
    Align,
    color::share,
    state::{Rate, Shared, State},
    tree::{Content, Node, Picture, SCREEN, Skin, Tree},
};
use bunraku::{
    assets::Image,
    math::{UVec2, Vec2},
};
use std::{fmt::Display, sync::Arc};

/// Longer lengths are cut to this, so that sums of them stay finite.
const MAX_LENGTH: f32 = 1e6;
const GAP: f32 = 8.0;

/// One thing on the screen, or the screen itself.
///
/// A method that adds a child returns the child, and one that sets something returns the element
/// again. Any element can have children, which form a column unless it is a row. An element lasts
/// until the stage that declared it runs again, and its handle then does nothing.
#[derive(Clone)]
pub struct Element {
    shared: Shared,
    index: usize,
    /// The tree that it is in, and that tree's epoch. The screen is that of the running stage.
    home: Option<(Rate, u64)>,
}

impl Element {
    /// Adds an invisible box whose children stand from top to bottom, each as wide as the box.
    pub fn column(&self) -> Self {
        self.add(|node| node.shape.gap = GAP)
    }

    /// Adds an invisible box whose children stand from left to right.
    pub fn row(&self) -> Self {
        self.column().set(|node| node.shape.is_row = true)
    }

    /// Adds a column with a background, a border and a shadow. It takes the mouse's clicks.
    pub fn panel(&self) -> Self {
        self.column()
            .set(|node| (node.skin, node.shape.padding) = (Skin::Panel, Vec2::new(18.0, 14.0)))
    }

    /// Adds a column that scrolls when its children do not fit.
    pub fn list(&self) -> Self {
        self.add_with(|tree, parent| {
            let list = tree.add(parent);
            (tree[list].shape.gap, tree[list].shape.scrolls) = (GAP, true);
            tree.identify(list, list);
            list
        })
    }

    /// Adds a gap that takes the spare room of a row or a column.
    pub fn space(&self) -> Self {
        self.add(|node| node.shape.grow = 1.0)
    }

    /// Adds text, which wraps where it must. `format_args!` saves making a `String`.
    pub fn text(&self, text: impl Display) -> Self {
        self.add_with(|tree, parent| tree.add_text(parent, text))
    }

    /// Adds large, bold text.
    pub fn heading(&self, text: impl Display) -> Self {
        self.text(text).bold().set(|node| node.lettering.ratio = Some(1.6))
    }

    /// Adds an image, a unit for each texel unless a width or a height is set. Keep the `Arc`: the
    /// device's copy goes by its address.
    pub fn image(&self, image: &Arc<Image>) -> Self {
        let picture = Picture {
            image: Arc::clone(image),
            corner: UVec2::ZERO,
            size: UVec2::new(image.width(), image.height()),
            is_pixelated: false,
        };
        self.add(|node| (node.content, node.shape.hugs) = (Content::Picture(picture), true))
    }

    /// Adds a bar that is filled by this share, from 0 to 1.
    pub fn bar(&self, filled: f32) -> Self {
        self.add(|node| node.content = Content::Bar(share(filled)))
    }

    /// Adds the picture of a key with this label.
    pub fn keycap(&self, label: impl Display) -> Self {
        self.text(label).bold().align(Align::Center).set(|node| {
            (node.skin, node.lettering.ratio) = (Skin::Keycap, Some(0.8));
            (node.shape.padding, node.shape.hugs) = (Vec2::new(7.0, 3.5), true);
        })
    }

    pub(crate) fn screen(shared: Shared) -> Self {
        Self { shared, index: SCREEN, home: None }
    }

    /// As the last layout placed it.
    #[cfg(test)]
    pub(crate) fn placed(&self) -> crate::tree::Placed {
        self.visit(|state, rate| state.trees[rate as usize][self.index].placed.clone()).unwrap()
    }

    fn to_screen(&self) -> Self {
        Self::screen(self.shared.clone())
    }

    /// Runs `work` unless the handle is stale.
    fn visit<T>(&self, work: impl FnOnce(&mut State, Rate) -> T) -> Option<T> {
        let mut state = self.shared.lock();
        let Some((rate, epoch)) = self.home else {
            let rate = state.rate;
            return Some(work(&mut state, rate));
        };
        (state.trees[rate as usize].epoch == epoch).then(|| work(&mut state, rate))
    }

    fn set(&self, change: impl FnOnce(&mut Node)) -> Self {
        self.visit(|state, rate| change(&mut state.trees[rate as usize][self.index]));
        self.clone()
    }

    /// Changes the node that holds its children.
    fn set_body(&self, change: impl FnOnce(&mut Node)) -> Self {
        self.visit(|state, rate| {
            let tree = &mut state.trees[rate as usize];
            let body = tree[self.index].body.unwrap_or(self.index);
            change(&mut tree[body]);
        });
        self.clone()
    }

    fn add(&self, prepare: impl FnOnce(&mut Node)) -> Self {
        self.add_with(|tree, parent| {
            let child = tree.add(parent);
            prepare(&mut tree[child]);
            child
        })
    }

    /// `build` is given the parent's index, and returns the child's.
    fn add_with(&self, build: impl FnOnce(&mut Tree, usize) -> usize) -> Self {
        let child = self.visit(|state, rate| {
            let tree = &mut state.trees[rate as usize];
            let index = build(tree, tree[self.index].body.unwrap_or(self.index));
            Self { shared: self.shared.clone(), index, home: Some((rate, tree.epoch)) }
        });
        child.unwrap_or_else(|| self.clone())
    }
}

/// A length that the layout can use. What is negative or not a number counts as 0.
pub(crate) fn length(units: f32) -> f32 {
    if units > 0.0 { units.min(MAX_LENGTH) } else { 0.0 }
}

fn signed_lengths(units: Vec2) -> Vec2 {
    units.map(|it| length(it.abs()).copysign(it))
}
