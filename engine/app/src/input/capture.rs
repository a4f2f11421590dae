//! Input that a menu takes for itself: claimed buttons, and "press a button for jump".

use super::{Button, Input, Phase, Rebound};
use crate::Result;

#[derive(Clone, Debug, Default)]
pub(super) struct Capture {
    /// The row of the bindings that waits for a button.
    row: Option<usize>,
    result: Option<Rebound>,
    /// Buttons that were captured or claimed. No system sees them until they are pressed anew.
    pub(super) hidden: u128,
}

impl Capture {
    pub(super) fn hides(&self, button: Button) -> bool {
        self.hidden & button.bit() != 0
    }

    pub(super) fn for_next_scene(&self) -> Self {
        Self { hidden: self.hidden, ..Self::default() }
    }
}

impl Input {
    /// Hides a button from all systems that run later, and from its actions: its press, its being
    /// held and its release. That lasts until it comes up, and at least for this tick, so a stick's
    /// direction that is claimed on each tick moves nothing however lightly it is pushed.
    pub fn claim(&mut self, button: Button) {
        self.capture.hidden |= button.bit();
        for phase in 0..self.changes.len() {
            let mut changes = std::mem::take(&mut self.changes[phase]);
            let touched = changes.pressed | changes.released;
            changes.pressed &= !button.bit();
            changes.released &= !button.bit();
            changes.edges.retain(|(row, went_down)| {
                let others = if *went_down { changes.pressed } else { changes.released };
                let buttons = &self.bindings.rows[*row].buttons;
                touched & button.bit() == 0
                    || !buttons.contains(&button)
                    || buttons.iter().any(|it| others & it.bit() != 0)
            });
            self.changes[phase] = changes;
        }
    }

    /// Whether the button is claimed and still down.
    pub fn is_claimed(&self, button: Button) -> bool {
        self.capture.hidden & self.all_down() & button.bit() != 0
    }

    /// Hides this tick's turn of the wheel from all systems that run later.
    pub fn claim_wheel(&mut self) {
        let turn = self.changes[Phase::Tick as usize].wheel;
        self.changes.iter_mut().for_each(|changes| changes.wheel -= turn);
        self.claim(Button::WheelUp);
        self.claim(Button::WheelDown);
    }

    /// The buttons that went down since.
    pub fn pressed(&self) -> impl Iterator<Item = Button> + use<> {
        Button::in_set(self.changes().pressed)
    }

    /// [Binds](crate::Bindings::bind) the next button that goes down to `control`. No system sees
    /// that press. Escape and the gamepad's Start cancel, unless they are the control's defaults.
    pub fn capture(&mut self, control: &str) -> Result<()> {
        self.capture.row = Some(self.bindings.index_of(control)?);
        self.capture.result = None;
        Ok(())
    }

    /// The control that waits for a button.
    pub fn capturing(&self) -> Option<&'static str> {
        self.capture.row.map(|row| self.bindings.rows[row].control)
    }

    /// Stops waiting for a button.
    pub fn cancel_capture(&mut self) {
        self.capture.row = None;
    }

    /// What the last capture bound, once.
    pub fn take_captured(&mut self) -> Option<Rebound> {
        self.capture.result.take()
    }

    pub(super) fn offer_to_capture(&mut self, button: Button) {
        let Some(row) = self.capture.row.take() else { return };
        self.capture.hidden |= button.bit();
        let row = &self.bindings.rows[row];
        if !matches!(button, Button::Escape | Button::PadStart) || row.defaults.contains(&button) {
            self.capture.result = self.bindings.bind(row.control, button).ok();
        }
    }
}
