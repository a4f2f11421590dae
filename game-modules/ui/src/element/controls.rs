//! Elements that answer to the player. They do so only in `Stage::Input`.

use super::Element;
use crate::{
    Align,
    color::share,
    interaction::{Interaction, Use},
    state::Rate,
    tree::{Content, Id, Role, Skin},
};
use bunraku::math::Vec2;
use std::{fmt::Display, ops::RangeInclusive};

const PADDING: Vec2 = Vec2::new(16.0, 9.0);
/// The places that keys stop a slider at, and those that the mouse does.
const KEY_STOPS: f32 = 20.0;
const DRAG_STOPS: f32 = 100.0;
const READOUT_WIDTH: f32 = 52.0;
const CHOICE_WIDTH: f32 = 210.0;

impl Element {
    /// Adds a button. Ask it whether it was [`Self::clicked`].
    pub fn button(&self, label: impl Display) -> Self {
        let (button, label) = self.control(Role::Button, Skin::Button, label);
        label.align(Align::Center);
        button
    }

    /// Adds a switch that flips `value`.
    pub fn toggle(&self, label: impl Display, value: &mut bool) -> Self {
        let (toggle, _) = self.control(Role::Button, Skin::Field, label);
        let has_changed = toggle.clicked();
        *value ^= has_changed;
        toggle.add(|node| node.content = Content::Switch(*value));
        toggle.set(|node| node.has_changed = has_changed)
    }

    /// Adds a slider that sets `value`. Keys move it by twentieths of the range and the mouse by
    /// hundredths. A range from 0 to 1 reads as a percentage.
    pub fn slider(&self, label: impl Display, value: &mut f32, range: RangeInclusive<f32>) -> Self {
        let (slider, _) = self.control(Role::Slider, Skin::Field, label);
        let (start, end) = range.into_inner();
        let place = |value: f32| share((value - start) / (end - start));
        let stop = match slider.used() {
            Some(Use::Nudge(steps)) => {
                Some(((place(*value) * KEY_STOPS).round() + steps as f32, KEY_STOPS))
            }
            Some(Use::Drag(to)) => Some(((to * DRAG_STOPS).round(), DRAG_STOPS)),
            _ => None,
        };
        let before = *value;
        if let Some((stop, stops)) = stop {
            let amount = f64::from(stop.clamp(0.0, stops)) / f64::from(stops);
            *value = (f64::from(start) * (1.0 - amount) + f64::from(end) * amount) as f32;
        }

        let track = slider.add(|node| node.content = Content::Track(place(*value)));
        let readout = match (end - start).abs() {
            _ if (start, end) == (0.0, 1.0) => slider.text(format_args!("{:.0}%", *value * 100.0)),
            20.0.. => slider.text(format_args!("{value:.0}")),
            2.0.. => slider.text(format_args!("{value:.1}")),
            _ => slider.text(format_args!("{value:.2}")),
        };
        readout.align(Align::End).set(|node| {
            (node.shape.preferred_width, node.lettering.ratio) = (Some(READOUT_WIDTH), Some(0.9));
        });
        let has_changed = stop.is_some() && *value != before;
        slider.set(|node| (node.handle, node.has_changed) = (Some(track.index), has_changed))
    }

    /// Adds a field that steps `index` round through `options`.
    pub fn choice(&self, label: impl Display, index: &mut usize, options: &[impl Display]) -> Self {
        let (choice, _) = self.control(Role::Choice, Skin::Field, label);
        let steps = match choice.used() {
            Some(Use::Nudge(steps)) => steps,
            Some(Use::Click) => 1,
            _ => 0,
        };
        let before = *index;
        if let (true, Some(last)) = (steps != 0, options.len().checked_sub(1)) {
            *index = (before.min(last) + options.len()).saturating_add_signed(steps as isize)
                % options.len();
        }

        let picker = choice.row().set(|node| node.shape.preferred_width = Some(CHOICE_WIDTH));
        picker.text('◂').set(|node| node.skin = Skin::Accent);
        let shown = options.get(*index).map_or_else(|| picker.text(""), |it| picker.text(it));
        shown.grow(1.0).align(Align::Center);
        picker.text('▸').set(|node| node.skin = Skin::Accent);
        choice.set(|node| (node.handle, node.has_changed) = (Some(picker.index), *index != before))
    }

    /// Whether the player clicked it on this tick, or chose it with a key or the gamepad. Asking
    /// makes any element a button: an image, or a panel with children.
    pub fn clicked(&self) -> bool {
        self.set(|node| {
            if node.role == Role::Inert && self.home.is_some() {
                node.role = Role::Button;
            }
        });
        self.used() == Some(Use::Click)
    }

    /// Whether the player changed the value of this slider, toggle or choice on this tick.
    pub fn changed(&self) -> bool {
        self.visit(|state, rate| state.trees[rate as usize][self.index].has_changed) == Some(true)
    }

    /// Whether the cursor is on it. For the screen, whether the UI takes the mouse's clicks.
    pub fn hovered(&self) -> bool {
        match self.home {
            None => self.shared.lock().interaction.has_cursor,
            Some(_) => self.ask(|it, id| it.hovered.contains(&id)) == Some(true),
        }
    }

    /// Whether keys and the gamepad act on it. For the screen, whether they act on any element.
    pub fn focused(&self) -> bool {
        match self.home {
            None => self.shared.lock().interaction.focus.is_some(),
            Some(_) => self.ask(|it, id| it.focus == Some(id)) == Some(true),
        }
    }

    /// Whether the player left this menu on this tick, with Escape or the gamepad's east button.
    /// Only a menu that is asked takes those buttons from the game.
    pub fn cancelled(&self) -> bool {
        self.set(|node| node.can_be_cancelled = true).used() == Some(Use::Cancel)
    }

    /// With `false`, greys it and its children out, and lets the focus pass them by.
    pub fn enabled(&self, is_enabled: bool) -> Self {
        self.set(|node| node.is_disabled = !is_enabled)
    }

    /// Lets keys and the gamepad reach its controls as they do a menu's, while the rest of the
    /// screen stays the game's.
    pub fn navigable(&self) -> Self {
        self.set(|node| node.is_navigable = true).ask(|_, _| ());
        self.clone()
    }

    /// A row with a label that fills it, and that label.
    pub(super) fn control(&self, role: Role, skin: Skin, label: impl Display) -> (Self, Self) {
        let control = self.row().set(|node| {
            (node.role, node.skin, node.shape.padding) = (role, skin, PADDING);
        });
        let label = control.text(label).grow(1.0);
        control.visit(|state, rate| {
            let tree = &mut state.trees[rate as usize];
            tree.identify(control.index, label.index);
        });
        (control, label)
    }

    /// What the player did to it on this tick.
    fn used(&self) -> Option<Use> {
        let used = self.ask(|it, id| it.used.filter(|(target, _)| *target == id))??;
        let is_enabled =
            self.visit(|state, rate| state.trees[rate as usize].is_enabled(self.index));
        is_enabled?.then_some(used.1)
    }

    /// Gives it an id if it has none, so that the next tick can answer.
    fn ask<T>(&self, question: impl FnOnce(&Interaction, Id) -> T) -> Option<T> {
        self.home?;
        self.visit(|state, rate| {
            if rate != Rate::Tick && !std::mem::replace(&mut state.has_warned_of_stage, true) {
                log::warn!("a control never answers outside `Stage::Input`; declare it there");
            }
            let id = state.trees[rate as usize].identify(self.index, self.index);
            (rate == Rate::Tick).then(|| question(&state.interaction, id))
        })?
    }
}
