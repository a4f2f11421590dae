//! What the face does.

use bunraku::Random;
use serde::{Deserialize, Serialize};

/// The seconds from open eyes to open eyes.
pub(crate) const BLINK_SECONDS: f32 = 0.22;
/// One blink falls somewhere in each span of this many seconds.
const BLINK_SPAN: f32 = 4.0;

/// A look that the face keeps.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Expression {
    /// At rest.
    #[default]
    Neutral,
    /// A smile.
    Happy,
    /// Brows up and mouth open.
    Surprised,
    /// Brows down and eyes narrowed.
    Focused,
    /// A moving mouth.
    Talking,
    /// One of the pack's expression files, such as `laugh01`. The procedural face shows the
    /// nearest of the others.
    Named(String),
}

impl From<&str> for Expression {
    /// Takes a variant's name in lower case, or else a file's.
    fn from(name: &str) -> Self {
        match name {
            "neutral" => Self::Neutral,
            "happy" => Self::Happy,
            "surprised" => Self::Surprised,
            "focused" => Self::Focused,
            "talking" => Self::Talking,
            _ => Self::Named(name.to_owned()),
        }
    }
}

impl Expression {
    pub(crate) fn name(&self) -> &str {
        match self {
            Self::Neutral => "neutral",
            Self::Happy => "happy",
            Self::Surprised => "surprised",
            Self::Focused => "focused",
            Self::Talking => "talking",
            Self::Named(name) => name,
        }
    }
}

/// How far the lids are shut, this long into a blink. They fall faster than they rise.
pub(crate) fn closure(seconds: f32) -> f32 {
    let phase = seconds / BLINK_SECONDS;
    (phase / 0.3).min((1.0 - phase) / 0.55).clamp(0.0, 1.0)
}

/// The seconds since the blink that a seed puts in the present span, or until it if negative.
pub(crate) fn since_seeded_blink(seed: u32, clock: f32) -> f32 {
    let span = (clock / BLINK_SPAN) as u32;
    let mut random = Random::new(u64::from(seed) << 32 | u64::from(span));
    clock % BLINK_SPAN - random.between(0.3..BLINK_SPAN - 0.3)
}
