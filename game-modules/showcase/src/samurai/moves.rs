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
    /// Held.
    Walk,
    Jump,
    Attack(fn() -> Attack),
    Ability,
    /// A part of an ability that is under way. It may share the buttons of another kind.
    Aim,
}

pub(super) const MOVES: [Move; 10] = {
    use {Button::*, Kind::Ability, Kind::Aim};
    [
        Move::new("walk", "Walk", [LeftShift, LeftThumb], Kind::Walk),
        Move::new("jump", "Jump", [Space, PadSouth], Kind::Jump),
        Move::new("kick", "Kick", [E, PadEast], Kind::Attack(Attack::kick)),
        Move::new("slash", "Slash", [R, PadWest], Kind::Attack(Attack::slash)),
        Move::new("slide_cut", "Slide cut", [T, PadNorth], Kind::Attack(Attack::slide_cut)),
        Move::new("shadows", "Shadows", [V, LeftBumper], Ability),
        Move::new("judgement", "Judgement", [C, RightBumper], Ability),
        Move::new("flight", "Flight", [X, LeftTrigger], Ability),
        Move::new("mark", "Mark", [MouseLeft, RightTrigger], Aim),
        Move::new("loose", "Loose", [Space, PadSouth], Aim),
    ]
};

impl Move {
    const fn new(
        name: &'static str,
        label: &'static str,
        buttons: [Button; 2],
        kind: Kind,
    ) -> Self {
        Self { name, label, buttons, kind }
    }

    fn action(&self) -> Action {
        let group = if matches!(self.kind, Kind::Aim) { "aiming" } else { "" };
        Action::button(self.name, self.buttons).in_group(group)
    }
}

pub(super) fn actions() -> impl Iterator<Item = Action> {
    MOVES.iter().map(Move::action).chain([Action::axis_2d("move").with_wasd().with_left_stick()])
}

pub(super) fn attacks() -> impl Iterator<Item = Attack> {
    MOVES.iter().filter_map(|it| match it.kind {
        Kind::Attack(attack) => Some(attack()),
        Kind::Walk | Kind::Jump | Kind::Ability | Kind::Aim => None,
    })
}
