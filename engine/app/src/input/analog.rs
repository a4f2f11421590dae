//! Sticks and triggers: their dead zones, and when they count as pressed.

use super::Button;
use crate::{Field, Section};
use glam::Vec2;

/// The amount at which a stick's direction or a trigger goes down.
pub(super) const PRESS_AT: f32 = 0.5;
/// It comes up only well below that, so that a trembling thumb is one press.
const RELEASE_AT: f32 = 0.35;
const MAX_DEAD_ZONE: f32 = 0.9;

const STICKS: [[Button; 4]; 2] = [Button::LEFT_STICK, Button::RIGHT_STICK];
const TRIGGERS: [Button; 2] = [Button::LeftTrigger, Button::RightTrigger];

/// The section `input`.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct InputSettings {
    /// The radius within which a stick is at rest. Its value rises from 0 at that rim.
    pub stick_dead_zone: f32,
    /// The pull up to which a trigger is at rest.
    pub trigger_dead_zone: f32,
}

impl Default for InputSettings {
    fn default() -> Self {
        Self { stick_dead_zone: 0.15, trigger_dead_zone: 0.05 }
    }
}

impl Section for InputSettings {
    const NAME: &str = "input";
    const KEPT: bool = true;

    fn fields(&mut self) -> Vec<Field<'_>> {
        vec![
            Field::number("stick_dead_zone", &mut self.stick_dead_zone, 0.0..=MAX_DEAD_ZONE)
                .about("The radius within which a stick is at rest"),
            Field::number("trigger_dead_zone", &mut self.trigger_dead_zone, 0.0..=MAX_DEAD_ZONE)
                .about("The pull up to which a trigger is at rest"),
        ]
    }
}

/// Left, then right, as the device gave them.
#[derive(Clone, Debug, Default)]
pub(super) struct Analog {
    pub(super) settings: InputSettings,
    sticks: [Vec2; 2],
    triggers: [f32; 2],
    held: u128,
}

impl Analog {
    pub(super) fn new(settings: InputSettings) -> Self {
        Self { settings, ..Self::default() }
    }

    pub(super) fn held(&self) -> u128 {
        self.held
    }

    pub(super) fn move_stick(&mut self, side: usize, to: Vec2) {
        self.sticks[side] = to.clamp(Vec2::NEG_ONE, Vec2::ONE);
        STICKS[side].into_iter().for_each(|button| self.settle(button));
    }

    pub(super) fn pull_trigger(&mut self, side: usize, to: f32) {
        self.triggers[side] = to;
        self.settle(TRIGGERS[side]);
    }

    /// 0 for a button that is not analog.
    pub(super) fn amount(&self, button: Button) -> f32 {
        for side in 0..2 {
            if button == TRIGGERS[side] {
                return beyond(self.triggers[side], self.settings.trigger_dead_zone);
            }
            if let Some(index) = STICKS[side].iter().position(|it| *it == button) {
                let stick = self.sticks[side];
                let reach = beyond(stick.length(), self.settings.stick_dead_zone);
                let direction = stick.normalize_or_zero();
                return (direction.dot(super::action::DIRECTIONS[index]) * reach).clamp(0.0, 1.0);
            }
        }
        0.0
    }

    fn settle(&mut self, button: Button) {
        let amount = self.amount(button);
        if amount >= PRESS_AT {
            self.held |= button.bit();
        } else if amount < RELEASE_AT {
            self.held &= !button.bit();
        }
    }
}

/// Maps the rim of the dead zone to 0, and 1 to 1.
fn beyond(value: f32, dead_zone: f32) -> f32 {
    let dead_zone = if dead_zone > 0.0 { dead_zone.min(MAX_DEAD_ZONE) } else { 0.0 };
    ((value - dead_zone) / (1.0 - dead_zone)).clamp(0.0, 1.0)
}
