//! The table of which buttons do what.

use super::Button;
use crate::{Error, Result, error::suggestion};
use glam::Vec2;
use std::collections::BTreeMap;

/// Buttons by the name of their control.
pub(super) type Table = BTreeMap<String, Vec<Button>>;

/// One control.
#[derive(Clone, Debug)]
pub(super) struct Row {
    pub(super) control: &'static str,
    pub(super) action: &'static str,
    pub(super) group: &'static str,
    /// Which way it pulls its action's value.
    pub(super) direction: Vec2,
    pub(super) defaults: Vec<Button>,
    pub(super) buttons: Vec<Button>,
}

/// What binding a button did.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Rebound {
    /// The control that has the button now.
    pub control: &'static str,
    /// The button.
    pub button: Button,
    /// The control that had it, and that got the replaced button in exchange.
    pub taken_from: Option<&'static str>,
}

/// The buttons of each control of the game's [`Action`](crate::Action)s.
#[derive(Clone, Debug, Default)]
pub struct Bindings {
    pub(super) rows: Vec<Row>,
    /// The player's choices for controls of other scenes, or of other versions of the game.
    elsewhere: Table,
    pub(super) file_problem: Option<String>,
}

impl Bindings {
    /// The names of all controls, in the order in which their actions were added.
    pub fn controls(&self) -> impl Iterator<Item = &'static str> {
        self.rows.iter().map(|row| row.control)
    }

    /// A control's buttons; none if there is no such control.
    pub fn buttons(&self, control: &str) -> &[Button] {
        self.row(control).map_or(&[], |row| &row.buttons)
    }

    /// A control's [group](crate::Action::in_group).
    pub fn group(&self, control: &str) -> &'static str {
        self.row(control).map_or("", |row| row.group)
    }

    /// Each button that two controls of one group share, with those two.
    pub fn conflicts(&self) -> Vec<(Button, &'static str, &'static str)> {
        let mut conflicts = Vec::new();
        for (index, row) in self.rows.iter().enumerate() {
            for other in self.rows[index + 1..].iter().filter(|other| other.group == row.group) {
                let shared = row.buttons.iter().filter(|button| other.buttons.contains(button));
                conflicts.extend(shared.map(|button| (*button, row.control, other.control)));
            }
        }
        conflicts
    }

    /// Why the player's file of bindings was not read, if it is damaged. The defaults then hold.
    pub fn file_problem(&self) -> Option<&str> {
        self.file_problem.as_deref()
    }

    /// Puts `button` in the place of the control's first one on the same device: a gamepad, or the
    /// keys and the mouse. A control of the same group that had it gets the replaced one instead.
    pub fn bind(&mut self, control: &str, button: Button) -> Result<Rebound> {
        let index = self.index_of(control)?;
        let Row { control, buttons, .. } = &mut self.rows[index];
        let mut rebound = Rebound { control, button, taken_from: None };
        let replaced = match buttons.iter().position(|it| it.is_gamepad() == button.is_gamepad()) {
            _ if buttons.contains(&button) => None,
            Some(at) => Some(std::mem::replace(&mut buttons[at], button)),
            None => {
                buttons.push(button);
                None
            }
        };
        rebound.taken_from = self.take_from_others(index, button, replaced);
        Ok(rebound)
    }

    /// Gives a control exactly these buttons, even if that makes [`Self::conflicts`].
    pub fn set(&mut self, control: &str, buttons: &[Button]) -> Result<()> {
        let index = self.index_of(control)?;
        self.rows[index].buttons = distinct(buttons);
        Ok(())
    }

    /// Gives a control the game's own buttons back. Where the player had moved one of them to
    /// another control, that gets a freed button in exchange.
    pub fn reset(&mut self, control: &str) -> Result<()> {
        let index = self.index_of(control)?;
        let defaults = self.rows[index].defaults.clone();
        let mut freed = std::mem::replace(&mut self.rows[index].buttons, defaults.clone());
        let returning: Vec<_> = defaults.iter().filter(|it| !freed.contains(it)).collect();
        freed.retain(|button| !defaults.contains(button));
        for button in returning {
            let at = freed.iter().position(|it| it.is_gamepad() == button.is_gamepad());
            self.take_from_others(index, *button, at.map(|at| freed.remove(at)));
        }
        Ok(())
    }

    /// Gives every control the game's own buttons back, those of other scenes too.
    pub fn reset_all(&mut self) {
        self.elsewhere.clear();
        self.adopt(Table::new());
    }

    pub(super) fn declare(&mut self, rows: Vec<Row>) {
        let choices = self.choices();
        self.rows.extend(rows);
        self.adopt(choices);
    }

    /// Controls that `choices` leaves out get their defaults, less those buttons that the player
    /// chose for something else: the game may have gained them after the choices were made.
    pub(super) fn adopt(&mut self, mut choices: Table) {
        let chosen: Vec<_> = self.rows.iter().map(|row| choices.remove(row.control)).collect();
        let mut taken = Vec::new();
        for (row, buttons) in self.rows.iter().zip(&chosen) {
            let moved = buttons.iter().flatten().filter(|button| !row.defaults.contains(button));
            taken.extend(moved.map(|button| (row.group, *button)));
        }
        for (row, buttons) in self.rows.iter_mut().zip(chosen) {
            let free = row.defaults.iter().filter(|it| !taken.contains(&(row.group, **it)));
            row.buttons = buttons.map_or_else(|| free.copied().collect(), |it| distinct(&it));
        }
        self.elsewhere = choices;
    }

    /// The least from which [`Self::adopt`] makes these bindings again. Leaving the rest out lets
    /// a later version of the game improve its defaults.
    pub(super) fn choices(&self) -> Table {
        let is_changed = |row: &Row| row.buttons != row.defaults;
        let shares = |row: &Row, other: &Row| {
            other.group == row.group
                && other
                    .buttons
                    .iter()
                    .any(|it| row.buttons.contains(it) && !other.defaults.contains(it))
        };
        self.table(|row| is_changed(row) || self.rows.iter().any(|other| shares(row, other)))
    }

    pub(super) fn table(&self, is_wanted: impl Fn(&Row) -> bool) -> Table {
        let here = self.rows.iter().filter(|row| is_wanted(row));
        let here = here.map(|row| (row.control.to_owned(), row.buttons.clone()));
        self.elsewhere.clone().into_iter().chain(here).collect()
    }

    pub(super) fn for_next_scene(&self) -> Self {
        Self {
            rows: Vec::new(),
            elsewhere: self.choices(),
            file_problem: self.file_problem.clone(),
        }
    }

    /// The rows of an action, or the row of a control.
    #[track_caller]
    pub(super) fn rows_of(&self, name: &str) -> impl Iterator<Item = usize> {
        let fits = move |row: &Row| row.action == name || row.control == name;
        if !self.rows.iter().any(fits) {
            panic!("{}", self.no_action(name));
        }
        (0..self.rows.len()).filter(move |index| fits(&self.rows[*index]))
    }

    pub(super) fn no_action(&self, name: &str) -> String {
        let hint = suggestion(name, self.rows.iter().map(|row| row.action));
        format!("the game has no action {name:?}; {hint}`App::add_actions` adds them")
    }

    pub(super) fn index_of(&self, control: &str) -> Result<usize> {
        self.rows.iter().position(|row| row.control == control).ok_or_else(|| {
            let (hint, all) = (suggestion(control, self.controls()), self.controls());
            let all = all.collect::<Vec<_>>().join(", ");
            Error::other(format!("the game has no control {control:?}; {hint}There are: {all}"))
        })
    }

    fn row(&self, control: &str) -> Option<&Row> {
        self.rows.iter().find(|row| row.control == control)
    }

    /// Returns the first control that lost the button. Sharing that the game meant is left alone.
    fn take_from_others(
        &mut self,
        owner: usize,
        button: Button,
        mut exchange: Option<Button>,
    ) -> Option<&'static str> {
        let (group, is_default) =
            (self.rows[owner].group, self.rows[owner].defaults.contains(&button));
        let mut first = None;
        for (index, row) in self.rows.iter_mut().enumerate() {
            let is_meant = is_default && row.defaults.contains(&button);
            let Some(at) = row.buttons.iter().position(|it| *it == button) else { continue };
            if index != owner && row.group == group && !is_meant {
                match exchange.take().filter(|it| !row.buttons.contains(it)) {
                    Some(other) => row.buttons[at] = other,
                    None => _ = row.buttons.remove(at),
                }
                first.get_or_insert(row.control);
            }
        }
        first
    }
}

fn distinct(buttons: &[Button]) -> Vec<Button> {
    let firsts = buttons.iter().enumerate().filter(|(at, it)| !buttons[..*at].contains(it));
    firsts.map(|(_, button)| *button).collect()
}
