//! What a crowd refuses.

use crate::MemberId;

/// Why a crowd could not be built or changed. The crowd is as it was before the call.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum CrowdError {
    /// The model has no such clip or part, or the crowd was built without it.
    #[error("{0}")]
    Unknown(String),
    /// The model's clips or meshes cannot be baked.
    #[error("{0}")]
    Bake(String),
    /// A stated limit would be passed.
    #[error("{model}: a crowd takes at most {limit} {what}; {repair}")]
    #[non_exhaustive]
    Full {
        /// The name of the crowd's model.
        model: String,
        /// What there would be too many of.
        what: &'static str,
        /// The most that there can be.
        limit: usize,
        /// What to do instead.
        repair: &'static str,
    },
    /// A number is out of its range, or is NaN.
    #[error("{what} is {value}; give {range}")]
    #[non_exhaustive]
    OutOfRange {
        /// Whose number, and which.
        what: &'static str,
        /// As it was given.
        value: f32,
        /// What it may be.
        range: String,
    },
    /// The member was removed.
    #[error("{0:?} is not in this crowd; ask `Crowd::contains` first")]
    NoMember(MemberId),
}

impl From<CrowdError> for bunraku::Error {
    fn from(error: CrowdError) -> Self {
        Self::other(error)
    }
}

/// Refuses each of `values` that is not from `low` to `high`.
pub(crate) fn check_range<const N: usize>(
    what: &'static str,
    values: [f32; N],
    low: f32,
    high: f32,
) -> Result<(), CrowdError> {
    match values.into_iter().find(|value| !(low..=high).contains(value)) {
        Some(value) => {
            Err(CrowdError::OutOfRange { what, value, range: format!("{low} to {high}") })
        }
        None => Ok(()),
    }
}
