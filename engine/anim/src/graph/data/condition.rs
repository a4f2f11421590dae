//! Tests of a parameter, and their text form.

use serde::{Deserialize, Serialize};
use std::fmt::{self, Display};

/// How a parameter is compared with a value.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Comparison {
    /// `<`
    Less,
    /// `<=`
    AtMost,
    /// `>`
    Greater,
    /// `>=`
    AtLeast,
    /// `==`
    Equal,
    /// `!=`
    Unequal,
}

impl Comparison {
    /// No symbol comes after one of its own prefixes.
    const ALL: [Self; 6] =
        [Self::AtMost, Self::AtLeast, Self::Equal, Self::Unequal, Self::Less, Self::Greater];

    fn symbol(self) -> &'static str {
        match self {
            Self::Less => "<",
            Self::AtMost => "<=",
            Self::Greater => ">",
            Self::AtLeast => ">=",
            Self::Equal => "==",
            Self::Unequal => "!=",
        }
    }

    pub(in crate::graph) fn holds(self, left: f32, right: f32) -> bool {
        match self {
            Self::Less => left < right,
            Self::AtMost => left <= right,
            Self::Greater => left > right,
            Self::AtLeast => left >= right,
            Self::Equal => left == right,
            Self::Unequal => left != right,
        }
    }
}

impl Display for Comparison {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(self.symbol())
    }
}

/// A test of one parameter, written `"speed > 0.5"`, `"|turn_rate| < 1"`, `"grounded"` or
/// `"!grounded"`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
#[non_exhaustive]
pub struct Condition {
    /// The parameter's name.
    pub parameter: String,
    /// Whether the parameter's sign is dropped first.
    pub absolute: bool,
    /// The test.
    pub comparison: Comparison,
    /// Its right-hand side.
    pub value: f32,
}

impl Condition {
    /// Compares a parameter with a value.
    pub fn new(parameter: impl Into<String>, comparison: Comparison, value: f32) -> Self {
        Self { parameter: parameter.into(), absolute: false, comparison, value }
    }

    /// The parameter is greater than `value`.
    pub fn above(parameter: impl Into<String>, value: f32) -> Self {
        Self::new(parameter, Comparison::Greater, value)
    }

    /// The parameter is less than `value`.
    pub fn below(parameter: impl Into<String>, value: f32) -> Self {
        Self::new(parameter, Comparison::Less, value)
    }

    /// The parameter is not 0.
    pub fn on(parameter: impl Into<String>) -> Self {
        Self::new(parameter, Comparison::Unequal, 0.0)
    }

    /// The parameter is 0.
    pub fn off(parameter: impl Into<String>) -> Self {
        Self::new(parameter, Comparison::Equal, 0.0)
    }

    setters!(absolute: bool;);

    fn parse(text: &str) -> Option<Self> {
        let split = |test: Comparison| Some((test, text.split_once(test.symbol())?));
        let Some((comparison, (left, right))) = Comparison::ALL.into_iter().find_map(split) else {
            let negated = text.strip_prefix('!').map(str::trim);
            return Some(negated.map_or_else(|| Self::on(text), Self::off));
        };
        let inner = left.trim().strip_prefix('|').and_then(|rest| rest.strip_suffix('|'));
        let condition =
            Self::new(inner.unwrap_or(left).trim(), comparison, right.trim().parse().ok()?);
        Some(condition.absolute(inner.is_some()))
    }
}

pub(in crate::graph) fn is_parameter_name(name: &str) -> bool {
    !name.is_empty() && name.chars().all(|letter| letter.is_alphanumeric() || letter == '_')
}

impl TryFrom<String> for Condition {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        let condition = Self::parse(text.trim()).filter(|it| is_parameter_name(&it.parameter));
        condition.ok_or_else(|| {
            format!(
                "{text:?} is not one condition like \"speed > 0.5\", \"|turn_rate| <= 1\", \
                 \"weapon == 2\", \"grounded\" or \"!grounded\""
            )
        })
    }
}

impl Display for Condition {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { parameter, absolute, comparison, value } = self;
        match (absolute, comparison, value) {
            (false, Comparison::Unequal, 0.0) => write!(out, "{parameter}"),
            (false, Comparison::Equal, 0.0) => write!(out, "!{parameter}"),
            (false, ..) => write!(out, "{parameter} {comparison} {value}"),
            (true, ..) => write!(out, "|{parameter}| {comparison} {value}"),
        }
    }
}

impl From<Condition> for String {
    fn from(condition: Condition) -> Self {
        condition.to_string()
    }
}
