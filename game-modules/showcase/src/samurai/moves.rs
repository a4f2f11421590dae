//! The one table of moves, which gives the key map and the HUD.

use bunraku::{Action, prelude::*};
use bunraku_combat::Attack;

pub(super) struct Move {
    /// Of its action, and of its attack if it has one.
    pub name: &'static str,
    pub label: &'static str,
    buttons: [Button; 2],
    pub kind: Kind,
}

#[derive(Clone, Copy)]
pub(super) enum Kind {
    Attack(fn() -> Attack),
    Jump,
    /// Held.
    Walk,
}

pub(super) const MOVES: [Move; 5] = [
    Move::new("kick", "Kick", [Button::E, Button::PadEast], Kind::Attack(Attack::kick)),
    Move::new("slash", "Slash", [Button::R, Button::PadWest], Kind::Attack(Attack::slash)),
    Move::new(
        "slide_cut",
        "Slide cut",
        [Button::T, Button::PadNorth],
        Kind::Attack(Attack::slide_cut),
    ),
    Move::new("jump", "Jump", [Button::Space, Button::PadSouth], Kind::Jump),
    Move::new("walk", "Walk", [Button::LeftShift, Button::LeftBumper], Kind::Walk),
];

impl Move {
    const fn new(
        name: &'static str,
        label: &'static str,
        buttons: [Button; 2],
        kind: Kind,
    ) -> Self {
        Self { name, label, buttons, kind }
    }
}

pub(super) fn actions() -> impl Iterator<Item = Action> {
    let moves = MOVES.iter().map(|it| Action::button(it.name, it.buttons));
    moves.chain([Action::axis_2d("move").with_wasd().with_left_stick()])
}

pub(super) fn attacks() -> impl Iterator<Item = Attack> {
    MOVES.iter().filter_map(|it| match it.kind {
        Kind::Attack(attack) => Some(attack()),
        Kind::Jump | Kind::Walk => None,
    })
}
