//! The things that a game lets its player do.

use super::{Button, bindings::Row};
use crate::{App, Error, Result};
use bunraku_zones::intern;
use glam::Vec2;

/// Up, down, left and right.
pub(super) const DIRECTIONS: [Vec2; 4] = [Vec2::Y, Vec2::NEG_Y, Vec2::NEG_X, Vec2::X];

/// A named button or axis, with the buttons that it has until the player chooses others.
///
/// Players bind its *controls*. A button action has one, of its own name. An axis has
/// `NAME.negative` and `NAME.positive`, and a 2D axis `NAME.up`, `.down`, `.left` and `.right`.
#[derive(Clone, Debug)]
#[must_use]
pub struct Action {
    name: &'static str,
    rows: Vec<Row>,
    is_misbuilt: bool,
}

impl Action {
    /// Is held while any of its buttons is.
    pub fn button(name: &'static str, buttons: impl IntoIterator<Item = Button>) -> Self {
        let action = Self::of(name, [("", Vec2::X)]);
        buttons.into_iter().fold(action, |action, button| action.with([button]))
    }

    /// Runs from -1 to 1. Give it buttons with [`Self::with_pair`].
    pub fn axis(name: &'static str) -> Self {
        Self::of(name, [(".negative", Vec2::NEG_X), (".positive", Vec2::X)])
    }

    /// A vector with +Y up. Give it buttons with [`Self::with_directions`].
    pub fn axis_2d(name: &'static str) -> Self {
        Self::of(name, [".up", ".down", ".left", ".right"].into_iter().zip(DIRECTIONS))
    }

    /// Adds two buttons to an axis.
    pub fn with_pair(self, negative: Button, positive: Button) -> Self {
        self.with([negative, positive])
    }

    /// Adds four buttons to a 2D axis.
    pub fn with_directions(self, up: Button, down: Button, left: Button, right: Button) -> Self {
        self.with([up, down, left, right])
    }

    /// Adds W, A, S and D to a 2D axis.
    pub fn with_wasd(self) -> Self {
        self.with([Button::W, Button::S, Button::A, Button::D])
    }

    /// Adds the left stick to a 2D axis.
    pub fn with_left_stick(self) -> Self {
        self.with(Button::LEFT_STICK)
    }

    /// Adds the right stick to a 2D axis.
    pub fn with_right_stick(self) -> Self {
        self.with(Button::RIGHT_STICK)
    }

    /// Puts it among the actions that are in use at one time, such as `"menu"` or `"riding"`.
    /// Only controls of one group conflict. The default group is `""`.
    pub fn in_group(mut self, group: &'static str) -> Self {
        self.rows.iter_mut().for_each(|row| row.group = group);
        self
    }

    fn of(name: &'static str, parts: impl IntoIterator<Item = (&'static str, Vec2)>) -> Self {
        let row = |(suffix, direction)| Row {
            control: intern(&format!("{name}{suffix}")),
            action: name,
            group: "",
            direction,
            defaults: Vec::new(),
            buttons: Vec::new(),
        };
        Self { name, rows: parts.into_iter().map(row).collect(), is_misbuilt: false }
    }

    fn with<const COUNT: usize>(mut self, buttons: [Button; COUNT]) -> Self {
        self.is_misbuilt |= self.rows.len() != COUNT;
        for (row, button) in self.rows.iter_mut().zip(buttons) {
            if !row.defaults.contains(&button) {
                row.defaults.push(button);
            }
        }
        self
    }

    fn problem(&self, app: &App) -> Option<&'static str> {
        if self.is_misbuilt {
            Some("its buttons do not fit it; give an axis pairs, and a 2D axis four directions")
        } else if self.name.is_empty() || self.name.contains('.') {
            Some("its name is empty or has a dot; rename it")
        } else if app.context.input.bindings.rows.iter().any(|row| row.action == self.name) {
            Some("it was added before; rename one of the two")
        } else {
            None
        }
    }
}

impl App {
    /// Adds actions, which systems then ask [`Input`](crate::Input) for by name.
    pub fn add_actions(&mut self, actions: impl IntoIterator<Item = Action>) -> Result<&mut Self> {
        for action in actions {
            if let Some(problem) = action.problem(self) {
                return Err(Error::other(format!("action {:?}: {problem}", action.name)));
            }
            self.context.input.bindings.declare(action.rows);
        }
        Ok(self)
    }
}

pub(super) use sealed::Named;

mod sealed {
    pub enum Named<'a> {
        Button(super::Button),
        Action(&'a str),
    }
}

/// A [`Button`], or the name of an [`Action`] or of one of its controls.
pub trait Control {
    #[doc(hidden)]
    fn named(&self) -> Named<'_>;
}

impl Control for Button {
    fn named(&self) -> Named<'_> {
        Named::Button(*self)
    }
}

impl Control for &str {
    fn named(&self) -> Named<'_> {
        Named::Action(self)
    }
}
