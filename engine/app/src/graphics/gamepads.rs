//! Reads gamepads. All that are plugged in act as one.

use crate::{Button, InputEvent};
use gilrs::{
    Axis, EventType, Gilrs, GilrsBuilder,
    ev::filter::{Filter, axis_dpad_to_button},
};
use glam::Vec2;
use std::collections::BTreeMap;

/// Values are rounded to this many steps, which keeps the tremor of a resting stick out of
/// recordings.
const STEPS: f32 = 128.0;

pub(super) struct Gamepads {
    system: Gilrs,
    pads: Pads,
}

impl Gamepads {
    /// Gives nothing on a system without gamepad support, which is no error.
    pub(super) fn open() -> Option<Self> {
        // The game's settings hold the dead zones.
        let builder = GilrsBuilder::new().with_default_filters(false).with_force_feedback(false);
        let system = builder.build().inspect_err(|error| log::debug!("no gamepads: {error}"));
        Some(Self { system: system.ok()?, pads: Pads::default() })
    }

    /// Without the focus, all pads count as let go.
    pub(super) fn poll(&mut self, has_focus: bool, mut send: impl FnMut(InputEvent)) {
        self.pads.send_changes(has_focus, &mut send);
        while let Some(event) = self.system.next_event() {
            let event = Some(event).filter_ev(&axis_dpad_to_button, &mut self.system);
            if let Some((pad, change)) = event.and_then(|it| Some((it.id, change_of(it.event)?))) {
                self.pads.change(pad.into(), change);
                self.pads.send_changes(has_focus, &mut send);
            }
        }
    }
}

/// Sticks and triggers are left, then right.
#[derive(Clone, Copy, Debug)]
enum Change {
    Button(Button, bool),
    Stick { side: usize, axis: usize, to: f32 },
    Trigger(usize, f32),
    Unplugged,
}

fn change_of(event: EventType) -> Option<Change> {
    use gilrs::Button::{LeftTrigger2, RightTrigger2};
    let stick = |side, axis, to| Change::Stick { side, axis, to };
    Some(match event {
        EventType::ButtonChanged(LeftTrigger2, to, _) => Change::Trigger(0, to),
        EventType::ButtonChanged(RightTrigger2, to, _) => Change::Trigger(1, to),
        EventType::ButtonPressed(button, _) => Change::Button(button_of(button)?, true),
        EventType::ButtonReleased(button, _) => Change::Button(button_of(button)?, false),
        EventType::AxisChanged(Axis::LeftStickX, to, _) => stick(0, 0, to),
        EventType::AxisChanged(Axis::LeftStickY, to, _) => stick(0, 1, to),
        EventType::AxisChanged(Axis::RightStickX, to, _) => stick(1, 0, to),
        EventType::AxisChanged(Axis::RightStickY, to, _) => stick(1, 1, to),
        EventType::Disconnected => Change::Unplugged,
        _ => return None,
    })
}

fn button_of(button: gilrs::Button) -> Option<Button> {
    use gilrs::Button as Pad;
    Some(match button {
        Pad::South => Button::PadSouth,
        Pad::East => Button::PadEast,
        Pad::West => Button::PadWest,
        Pad::North => Button::PadNorth,
        Pad::DPadUp => Button::PadUp,
        Pad::DPadDown => Button::PadDown,
        Pad::DPadLeft => Button::PadLeft,
        Pad::DPadRight => Button::PadRight,
        Pad::Start => Button::PadStart,
        Pad::Select => Button::PadSelect,
        Pad::LeftTrigger => Button::LeftBumper,
        Pad::RightTrigger => Button::RightBumper,
        Pad::LeftThumb => Button::LeftThumb,
        Pad::RightThumb => Button::RightThumb,
        _ => return None,
    })
}

#[derive(Clone, Copy, Debug, Default)]
struct Pad {
    buttons: u128,
    sticks: [Vec2; 2],
    triggers: [f32; 2],
}

impl Pad {
    /// Of each stick and trigger, the one that is pushed farther counts.
    fn with(self, other: &Self) -> Self {
        let farther =
            |a: Vec2, b: Vec2| if b.length_squared() > a.length_squared() { b } else { a };
        Self {
            buttons: self.buttons | other.buttons,
            sticks: [0, 1].map(|side| farther(self.sticks[side], other.sticks[side])),
            triggers: [0, 1].map(|side| self.triggers[side].max(other.triggers[side])),
        }
    }
}

#[derive(Default)]
struct Pads {
    plugged: BTreeMap<usize, Pad>,
    /// As the game knows them.
    sent: Pad,
}

impl Pads {
    fn change(&mut self, id: usize, change: Change) {
        let (pad, rounded) =
            (self.plugged.entry(id).or_default(), |to: f32| (to * STEPS).round() / STEPS);
        match change {
            Change::Button(button, true) => pad.buttons |= button.bit(),
            Change::Button(button, false) => pad.buttons &= !button.bit(),
            Change::Stick { side, axis, to } => pad.sticks[side][axis] = rounded(to),
            Change::Trigger(side, to) => pad.triggers[side] = rounded(to),
            Change::Unplugged => _ = self.plugged.remove(&id),
        }
    }

    fn send_changes(&mut self, has_focus: bool, send: &mut impl FnMut(InputEvent)) {
        let now = self.plugged.values().filter(|_| has_focus).fold(Pad::default(), Pad::with);
        let before = std::mem::replace(&mut self.sent, now);
        Button::in_set(before.buttons & !now.buttons).for_each(|it| send(InputEvent::Release(it)));
        Button::in_set(now.buttons & !before.buttons).for_each(|it| send(InputEvent::Press(it)));
        let analog = |Pad { sticks, triggers, .. }| {
            [
                InputEvent::LeftStick(sticks[0]),
                InputEvent::RightStick(sticks[1]),
                InputEvent::LeftTrigger(triggers[0]),
                InputEvent::RightTrigger(triggers[1]),
            ]
        };
        let changed =
            analog(now).into_iter().zip(analog(before)).filter(|(now, before)| now != before);
        changed.for_each(|(now, _)| send(now));
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use InputEvent::{LeftStick, Press, Release, RightTrigger};

    #[test]
    fn pads_act_as_one_and_let_go_when_unplugged_or_out_of_focus() {
        let mut pads = Pads::default();
        let mut after = |id, change, has_focus| {
            let mut events = Vec::new();
            pads.change(id, change);
            pads.send_changes(has_focus, &mut |event| events.push(event));
            events
        };
        let (south, push) = (Button::PadSouth, |to| Change::Stick { side: 0, axis: 1, to });
        assert_eq!(after(0, Change::Button(south, true), true), [Press(south)]);
        assert_eq!(after(1, Change::Button(south, true), true), []);
        assert_eq!(after(0, push(1.0), true), [LeftStick(Vec2::Y)]);
        assert_eq!(after(1, push(-0.501), true), []);
        assert_eq!(after(0, Change::Unplugged, true), [LeftStick(Vec2::Y * -0.5)]);
        assert_eq!(after(1, push(-0.499), true), []);
        assert_eq!(
            after(1, Change::Trigger(1, 1.0), false),
            [Release(south), LeftStick(Vec2::ZERO)]
        );
        assert_eq!(after(1, push(0.0), true), [Press(south), RightTrigger(1.0)]);
        assert_eq!(after(1, Change::Unplugged, true), [Release(south), RightTrigger(0.0)]);
    }
}
