//! Why a model cannot burn.

use bunraku::{anim::Aabb, math::Vec3};

/// Why a model cannot burn.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum FireError {
    /// The box has a side that is not positive, or something that is not a number.
    #[error(
        "the fire's box on `{model}` is empty or not finite: its size is {size} at {center}; give it three positive sides and a unit rotation"
    )]
    BadBox {
        /// The model's name.
        model: String,
        /// The box's middle.
        center: Vec3,
        /// The box's sides.
        size: Vec3,
    },
    /// No face lies in the box.
    #[error(
        "the fire's box holds no face of `{model}`, which reaches from {} to {}; move the box there or enlarge it",
        bounds.min, bounds.max
    )]
    NothingInBox {
        /// The model's name.
        model: String,
        /// Around its faces, in its own space.
        bounds: Aabb,
    },
    /// The model's visible faces have no area.
    #[error(
        "`{model}` has no visible face with any area, so nothing can burn; show a part, or give it triangles whose corners are not in a line"
    )]
    NoArea {
        /// The model's name.
        model: String,
    },
}

impl From<FireError> for bunraku::Error {
    fn from(error: FireError) -> Self {
        Self::other(error)
    }
}
