//! The one table of moves, which gives the key map and the HUD.

use super::icons::{self, Stroke};
use super::{abilities, hero};
use bunraku::{Action, prelude::*};
use bunraku_combat::{Attack, Fighter};

pub(super) struct Move {
    /// Of its action, and of its attack if it has one.
    pub name: &'static str,
    pub label: &'static str,
    buttons: [Button; 2],
    pub kind: Kind,
    pub icon: &'static [Stroke],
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
    /// It is about the game, and no part of it.
    Switch,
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

/// Moves of one kind stand together.
pub(super) const MOVES: [Move; 13] = {
    use {Button::*, Kind::Ability, Kind::Aim, Kind::Jump, Kind::Switch, Kind::Walk, icons::*};
    [
        Move::new("walk", "Walk", [LeftShift, LeftThumb], Walk, WALK),
        Move::new("jump", "Jump", [Space, PadSouth], Jump, JUMP),
        Move::new("kick", "Kick", [E, PadEast], Kind::Attack(Attack::kick), KICK),
        Move::new("slash", "Slash", [R, PadWest], Kind::Attack(Attack::slash), SLASH),
        Move::new(
            "slide_cut",
            "Slide cut",
            [T, PadNorth],
            Kind::Attack(Attack::slide_cut),
            SLIDE_CUT,
        ),
        Move::new("shadows", "Shadows", [V, LeftBumper], Ability, SHADOWS),
        Move::new("judgement", "Judgement", [C, RightBumper], Ability, JUDGEMENT),
        Move::new("flight", "Flight", [X, LeftTrigger], Ability, FLIGHT),
        Move::new("mark", "Mark", [MouseLeft, RightTrigger], Aim, &[]),
        Move::new("loose", "Loose", [Space, PadSouth], Aim, &[]),
        Move::new("pause", "Pause", [P, PadStart], Switch, &[]),
        Move::new("statistics", "Statistics", [F, PadSelect], Switch, &[]),
        Move::new("studio", "Equipment", [Tab, RightThumb], Switch, &[]),
    ]
};

impl Kind {
    /// Of its panel in the HUD, if it has one.
    pub(super) fn title(self) -> Option<&'static str> {
        match self {
            Self::Walk | Self::Jump => Some("MOVE"),
            Self::Attack(_) => Some("STRIKE"),
            Self::Ability => Some("SUMMON"),
            Self::Aim | Self::Switch => None,
        }
    }
}

impl Move {
    const fn new(
        name: &'static str,
        label: &'static str,
        buttons: [Button; 2],
        kind: Kind,
        icon: &'static [Stroke],
    ) -> Self {
        Self { name, label, buttons, kind, icon }
    }

    pub(super) fn status(&self, game: &Context, fighter: &Fighter) -> Result<Status> {
        let swing = fighter.swing().map(|(attack, _)| attack.name.as_str());
        let is_taken = || hero::is_grounded(game).map(|it| !it || fighter.is_busy());
        Ok(match self.kind {
            Kind::Ability | Kind::Aim => abilities::status(game, self.name)?,
            Kind::Attack(_) | Kind::Jump if abilities::is_flying(game) => Status::Locked,
            Kind::Walk if game.input.is_held(self.name) => Status::Active,
            Kind::Walk | Kind::Switch => Status::Ready,
            Kind::Attack(_) if swing == Some(self.name) => Status::Active,
            Kind::Jump if is_taken()? && swing.is_none() => Status::Active,
            _ if is_taken()? => Status::Locked,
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
    let run = Action::axis_2d("move").with_wasd().with_left_stick();
    let zoom = Action::axis("zoom").with_pair(Button::Equal, Button::Minus);
    MOVES.iter().map(Move::action).chain([run, zoom.with_pair(Button::PadUp, Button::PadDown)])
}

pub(super) fn attacks() -> impl Iterator<Item = Attack> {
    MOVES.iter().filter_map(|it| match it.kind {
        Kind::Attack(attack) => Some(attack()),
        _ => None,
    })
}
