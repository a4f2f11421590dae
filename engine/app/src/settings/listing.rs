//! Settings as tools see them.

use serde::Serialize;

/// One setting, for listing.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Setting {
    /// `section.field`.
    pub key: String,
    /// The current value, as [`Settings::set`](crate::Settings::set) takes it.
    pub value: String,
    /// The value that [`Settings::reset`](crate::Settings::reset) would leave it with.
    pub default: String,
    /// The values that it takes, in words.
    pub accepts: String,
    /// What it does.
    pub about: &'static str,
    /// Its unit, or nothing.
    pub unit: &'static str,
    /// Its type and range.
    #[serde(flatten)]
    pub kind: SettingKind,
    /// What a change does to a running game.
    pub effect: SettingEffect,
}

/// The type of a setting, named as the function of [`Field`](crate::Field) that made it.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
#[non_exhaustive]
pub enum SettingKind {
    /// A number.
    Number {
        /// The least.
        min: f32,
        /// The most.
        max: f32,
    },
    /// A whole number.
    Integer {
        /// The least.
        min: u32,
        /// The most.
        max: u32,
    },
    /// True or false.
    Toggle,
    /// Three numbers.
    Vector {
        /// The least of each.
        min: f32,
        /// The most of each.
        max: f32,
    },
    /// Linear red, green and blue.
    Color {
        /// The least of each.
        min: f32,
        /// The most of each.
        max: f32,
    },
    /// Any text.
    Text,
    /// One of some names.
    Choice {
        /// All of them.
        names: Vec<&'static str>,
    },
}

/// What a change of a setting does to a running game.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum SettingEffect {
    /// It holds from the next frame or step.
    Live,
    /// It does too, but something is made anew for it, which may cost a moment.
    Rebuilds,
    /// It needs the scene to start again.
    AtStart,
}
