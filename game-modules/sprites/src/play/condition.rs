//! States that override a unit's action.

use serde::{Deserialize, Serialize};

/// What has befallen a unit. While it is not [`Self::Normal`], the unit's action waits and a
/// sequence of a fixed name shows, or `idle` in a set that has none of that name.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Condition {
    /// It shows its action.
    #[default]
    Normal,
    /// It shows `idle`.
    Falling,
    /// It shows `idle`.
    Spawning,
    /// It shows `hurt`. If that plays once, the condition ends with it.
    Hurt,
    /// It shows `kneel`.
    Kneeling,
    /// It shows `knocked_out`.
    KnockedOut,
}

impl Condition {
    /// Undoes `as u8`.
    #[inline]
    pub(super) fn numbered(number: u8) -> Self {
        match number {
            0 => Self::Normal,
            1 => Self::Falling,
            2 => Self::Spawning,
            3 => Self::Hurt,
            4 => Self::Kneeling,
            _ => Self::KnockedOut,
        }
    }

    pub(super) fn sequence(self) -> &'static str {
        match self {
            Self::Normal | Self::Falling | Self::Spawning => "idle",
            Self::Hurt => "hurt",
            Self::Kneeling => "kneel",
            Self::KnockedOut => "knocked_out",
        }
    }
}
