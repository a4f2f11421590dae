//! Keys and the gamepad.

use super::{Interaction, Use, navigation};
use crate::tree::{Role, Tree};
use bunraku::{Button, Input, math::IVec2};

const DIRECTIONS: [(IVec2, [Button; 3]); 4] = [
    (IVec2::NEG_Y, [Button::Up, Button::PadUp, Button::LeftStickUp]),
    (IVec2::Y, [Button::Down, Button::PadDown, Button::LeftStickDown]),
    (IVec2::NEG_X, [Button::Left, Button::PadLeft, Button::LeftStickLeft]),
    (IVec2::X, [Button::Right, Button::PadRight, Button::LeftStickRight]),
];
const ACCEPT: [Button; 4] = [Button::Enter, Button::NumpadEnter, Button::Space, Button::PadSouth];
const CANCEL: [Button; 2] = [Button::Escape, Button::PadEast];
/// A held direction acts again after this many ticks, and then at this interval.
const REPEAT_DELAY: u32 = 24;
const REPEAT_INTERVAL: u32 = 5;
/// Units that a key scrolls a list of plain text by.
const SCROLL_STEP: f32 = 40.0;

impl Interaction {
    pub(super) fn read_keys(&mut self, tree: &Tree, group: usize, input: &mut Input) {
        let direction = self.read_direction(input);
        let is_tabbed = take(input, &[Button::Tab]).is_some();
        let is_accepted = take(input, &ACCEPT).is_some();
        if tree[group].can_be_cancelled && take(input, &CANCEL).is_some() {
            self.used = tree[group].id.map(|id| (id, Use::Cancel));
            return;
        }
        let Some((id, stop)) = self.focus.and_then(|id| Some((id, self.stop_of(tree, id)?))) else {
            return;
        };

        let takes_nudges = matches!(tree[stop].role, Role::Slider | Role::Choice);
        match direction {
            Some(IVec2 { x, y: 0 }) if takes_nudges => self.used = Some((id, Use::Nudge(x))),
            Some(direction) => {
                let has_scrolled = tree[stop].shape.scrolls
                    && self.scroll(tree, stop, direction.y as f32 * SCROLL_STEP) != 0.0;
                let next = navigation::neighbour(tree, group, &self.stops, stop, direction);
                if let Some(next) = next.filter(|_| !has_scrolled) {
                    self.move_focus(tree, next);
                }
            }
            None if is_tabbed => {
                let is_back = input.is_held(Button::LeftShift) || input.is_held(Button::RightShift);
                let count = self.stops.len();
                let place = self.stops.iter().position(|it| *it == stop).unwrap_or_default();
                let next = (place + if is_back { count - 1 } else { 1 }) % count;
                self.move_focus(tree, self.stops[next]);
            }
            None => {}
        }
        if is_accepted {
            self.used = self.focus.map(|id| (id, Use::Click));
        }
    }

    /// The direction that was pressed on this tick, or that is held and repeats on it.
    fn read_direction(&mut self, input: &mut Input) -> Option<IVec2> {
        let still_held = self.repeat.filter(|(button, _)| input.is_claimed(*button));
        self.repeat = still_held.map(|(button, ticks)| (button, ticks.saturating_add(1)));
        for (_, buttons) in DIRECTIONS {
            if let Some(button) = take(input, &buttons) {
                self.repeat = Some((button, 0));
            }
            // A tilt that is too light to move the focus must not move the player either.
            input.claim(buttons[2]);
        }
        let (button, ticks) = self.repeat?;
        let repeats = ticks.checked_sub(REPEAT_DELAY).is_some_and(|it| it % REPEAT_INTERVAL == 0);
        let (direction, _) = DIRECTIONS.iter().find(|(_, buttons)| buttons.contains(&button))?;
        (ticks == 0 || repeats).then_some(*direction)
    }
}

/// Claims those of the buttons that went down, and returns one of them.
fn take(input: &mut Input, buttons: &[Button]) -> Option<Button> {
    let mut taken = None;
    for button in buttons {
        if input.was_pressed(*button) {
            input.claim(*button);
            taken = Some(*button);
        }
    }
    taken
}
