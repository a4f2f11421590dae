//! One setting: its type, its range, and its text form.

use super::{Setting, SettingEffect, SettingKind};
use crate::error::suggestion;
use glam::Vec3;
use std::{fmt::Display, ops::RangeInclusive, str::FromStr};

type Check = fn(&str) -> crate::Result<()>;

enum Slot<'a> {
    Number(&'a mut f32, RangeInclusive<f32>),
    Integer(&'a mut u32, RangeInclusive<u32>),
    Toggle(&'a mut bool),
    Vector(&'a mut Vec3, RangeInclusive<f32>),
    Text(&'a mut String, Check),
    Choice { names: Vec<&'static str>, current: &'static str, choose: Box<dyn FnOnce(usize) + 'a> },
}

/// A field of a [`Section`](super::Section), borrowed so that it can be read and set by key.
#[must_use]
pub struct Field<'a> {
    name: &'static str,
    unit: &'static str,
    about: &'static str,
    effect: SettingEffect,
    is_color: bool,
    slot: Slot<'a>,
}

impl<'a> Field<'a> {
    /// A number within `range`.
    pub fn number(name: &'static str, value: &'a mut f32, range: RangeInclusive<f32>) -> Self {
        Self::new(name, Slot::Number(value, range))
    }

    /// A whole number within `range`.
    pub fn integer(name: &'static str, value: &'a mut u32, range: RangeInclusive<u32>) -> Self {
        Self::new(name, Slot::Integer(value, range))
    }

    /// True or false.
    pub fn toggle(name: &'static str, value: &'a mut bool) -> Self {
        Self::new(name, Slot::Toggle(value))
    }

    /// Three numbers, each within `range`.
    pub fn vector(name: &'static str, value: &'a mut Vec3, range: RangeInclusive<f32>) -> Self {
        Self::new(name, Slot::Vector(value, range))
    }

    /// Linear red, green and blue, each within `range`. The editor gives it a colour picker.
    pub fn color(name: &'static str, value: &'a mut Vec3, range: RangeInclusive<f32>) -> Self {
        Self { is_color: true, ..Self::vector(name, value, range) }
    }

    /// Any text.
    pub fn text(name: &'static str, value: &'a mut String) -> Self {
        Self::checked_text(name, value, |_| Ok(()))
    }

    /// No text, or one that `check` accepts, such as the path of a file that can be read. A typing
    /// mistake is then refused, where it would else end a running game.
    pub fn checked_text(
        name: &'static str,
        value: &'a mut String,
        check: fn(&str) -> crate::Result<()>,
    ) -> Self {
        Self::new(name, Slot::Text(value, check))
    }

    /// One of some named values.
    pub fn choice<T: Copy + PartialEq>(
        name: &'static str,
        value: &'a mut T,
        options: &'a [(&'static str, T)],
    ) -> Self {
        let current =
            options.iter().find(|(_, option)| option == value).map_or("", |(name, _)| name);
        let names = options.iter().map(|(name, _)| *name).collect();
        Self::new(
            name,
            Slot::Choice { names, current, choose: Box::new(|index| *value = options[index].1) },
        )
    }

    /// Names its unit.
    pub fn unit(self, unit: &'static str) -> Self {
        Self { unit, ..self }
    }

    /// Says what it does.
    pub fn about(self, about: &'static str) -> Self {
        Self { about, ..self }
    }

    /// Says that a change makes something anew, and so may cost a moment.
    pub fn rebuilds(self) -> Self {
        Self { effect: SettingEffect::Rebuilds, ..self }
    }

    /// Says that a change leaves alone what the scene has made at its start.
    pub fn at_start(self) -> Self {
        Self { effect: SettingEffect::AtStart, ..self }
    }

    fn new(name: &'static str, slot: Slot<'a>) -> Self {
        Self { name, unit: "", about: "", effect: SettingEffect::Live, is_color: false, slot }
    }

    pub(super) fn name(&self) -> &'static str {
        self.name
    }

    /// `default` is `None` for a setting that has not been set by key.
    pub(super) fn describe(&self, key: String, default: Option<&String>) -> Setting {
        let (&Self { unit, about, effect, .. }, value) = (self, self.value());
        let default = default.unwrap_or(&value).clone();
        let (kind, accepts) = (self.kind(), self.accepts());
        Setting { key, value, default, accepts, about, unit, kind, effect }
    }

    pub(super) fn value(&self) -> String {
        match &self.slot {
            Slot::Number(value, _) => value.to_string(),
            Slot::Integer(value, _) => value.to_string(),
            Slot::Toggle(value) => value.to_string(),
            Slot::Vector(value, _) => format!("{},{},{}", value.x, value.y, value.z),
            Slot::Text(value, _) => (*value).clone(),
            Slot::Choice { current, .. } => (*current).into(),
        }
    }

    /// For putting back a value that code may have left out of range.
    pub(super) fn unbounded(mut self) -> Self {
        match &mut self.slot {
            Slot::Number(_, range) | Slot::Vector(_, range) => {
                *range = f32::NEG_INFINITY..=f32::INFINITY;
            }
            Slot::Integer(_, range) => *range = 0..=u32::MAX,
            Slot::Text(_, check) => *check = |_| Ok(()),
            _ => {}
        }
        self
    }

    fn kind(&self) -> SettingKind {
        match &self.slot {
            Slot::Number(_, it) => SettingKind::Number { min: *it.start(), max: *it.end() },
            Slot::Integer(_, it) => SettingKind::Integer { min: *it.start(), max: *it.end() },
            Slot::Toggle(_) => SettingKind::Toggle,
            Slot::Vector(_, it) if self.is_color => {
                SettingKind::Color { min: *it.start(), max: *it.end() }
            }
            Slot::Vector(_, it) => SettingKind::Vector { min: *it.start(), max: *it.end() },
            Slot::Text(..) => SettingKind::Text,
            Slot::Choice { names, .. } => SettingKind::Choice { names: names.clone() },
        }
    }

    /// The error is the problem and the repair.
    pub(super) fn set(self, text: &str) -> Result<(), String> {
        let accepts = self.accepts();
        let refusal = |hint: &str| format!("{text:?} does not fit; {hint}it takes {accepts}");
        match self.slot {
            Slot::Number(value, range) => {
                let nearest = |it: f64| (it as f32).max(*range.start()).min(*range.end());
                *value = within(text, &range).ok_or_else(|| refusal(&hint(text, nearest)))?;
            }
            Slot::Integer(value, range) => {
                let nearest = |it: f64| (it.round() as u32).max(*range.start()).min(*range.end());
                *value = within(text, &range).ok_or_else(|| refusal(&hint(text, nearest)))?;
            }
            Slot::Toggle(value) => {
                *value =
                    toggle(text).ok_or_else(|| refusal(&suggestion(text, ["true", "false"])))?;
            }
            Slot::Vector(value, range) => {
                *value = vector(text, &range).ok_or_else(|| refusal(""))?;
            }
            Slot::Text(value, check) => {
                if !text.is_empty() && text != *value {
                    check(text).map_err(|error| error.to_string())?;
                }
                text.clone_into(value);
            }
            Slot::Choice { names, choose, .. } => {
                let index = names.iter().position(|name| name.eq_ignore_ascii_case(text.trim()));
                choose(index.ok_or_else(|| refusal(&suggestion(text, names)))?);
            }
        }
        Ok(())
    }

    fn accepts(&self) -> String {
        let words = match &self.slot {
            Slot::Number(_, range) => format!("a number from {} to {}", range.start(), range.end()),
            Slot::Integer(_, range) => {
                format!("a whole number from {} to {}", range.start(), range.end())
            }
            Slot::Toggle(_) => "true or false".into(),
            Slot::Vector(_, range) => {
                format!("three numbers, as in 1,0.5,0, from {} to {}", range.start(), range.end())
            }
            Slot::Text(..) => "text".into(),
            Slot::Choice { names, .. } => format!("one of {}", names.join(", ")),
        };
        format!("{words} {}", self.unit).trim_end().into()
    }
}

fn within<T: FromStr + PartialOrd>(text: &str, range: &RangeInclusive<T>) -> Option<T> {
    text.trim().parse().ok().filter(|value| range.contains(value))
}

/// Names the nearest number that fits, if the text is one, maybe with a decimal comma.
fn hint<T: Display>(text: &str, nearest: impl Fn(f64) -> T) -> String {
    let number = text.trim().replace(',', ".").parse().ok().filter(|it: &f64| !it.is_nan());
    number.map(|it| format!("did you mean {}? ", nearest(it))).unwrap_or_default()
}

fn toggle(text: &str) -> Option<bool> {
    match text.trim().to_ascii_lowercase().as_str() {
        "true" | "on" | "yes" | "1" => Some(true),
        "false" | "off" | "no" | "0" => Some(false),
        _ => None,
    }
}

fn vector(text: &str, range: &RangeInclusive<f32>) -> Option<Vec3> {
    let numbers = text.trim().trim_start_matches('[').trim_end_matches(']').split(',');
    let numbers: Vec<f32> = numbers.map(|number| within(number, range)).collect::<Option<_>>()?;
    Some(Vec3::from_array(numbers.try_into().ok()?))
}
