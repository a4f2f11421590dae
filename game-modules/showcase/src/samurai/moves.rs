//! The one table of moves, which gives the key map and the HUD.

use super::hero;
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

/// What a press would do now.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Status {
    Locked,
    Ready,
    /// It would take a target, or its aim is up.
    Aimed,
    /// It is under way.
    Active,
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

    pub(super) fn status(&self, game: &Context) -> Result<Status> {
        let fighter = hero::fighter(game)?;
        let swing = fighter.swing().map(|(attack, _)| attack.name.as_str());
        Ok(match self.kind {
            Kind::Ability | Kind::Aim => Status::Locked,
            Kind::Walk if game.input.is_held(self.name) => Status::Active,
            Kind::Walk => Status::Ready,
            Kind::Attack(_) if swing == Some(self.name) => Status::Active,
            Kind::Jump if fighter.is_busy() && swing.is_none() => Status::Active,
            _ if fighter.is_busy() => Status::Locked,
            _ if fighter.target(self.name).is_some() => Status::Aimed,
            _ => Status::Ready,
        })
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
