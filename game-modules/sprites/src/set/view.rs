//! Which side of a unit the camera sees, and which drawing shows it.

use serde::{Deserialize, Serialize};
use std::f32::consts::FRAC_PI_4;

/// Which way a unit faces on the screen, in eight steps.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum View {
    /// Toward the camera.
    Front,
    /// Toward the camera and to the right.
    FrontRight,
    /// To the right of the screen.
    Right,
    /// Away from the camera and to the right.
    BackRight,
    /// Away from the camera.
    Back,
    /// Away from the camera and to the left.
    BackLeft,
    /// To the left of the screen.
    Left,
    /// Toward the camera and to the left.
    FrontLeft,
}

impl View {
    /// In the order in which a unit shows them as its facing grows.
    pub const ALL: [Self; 8] = [
        Self::Front,
        Self::FrontRight,
        Self::Right,
        Self::BackRight,
        Self::Back,
        Self::BackLeft,
        Self::Left,
        Self::FrontLeft,
    ];

    /// The view of a unit from a camera. Both angles are radians from +Z toward +X: where the
    /// unit faces, and the side on which the camera is, as in `OrbitCamera::yaw`.
    #[inline]
    pub fn of(facing: f32, azimuth: f32) -> Self {
        let steps = (facing - Self::nudged(azimuth)) * Self::STEPS_PER_RADIAN;
        Self::ALL[((steps + Self::ROUNDER).to_bits() & 7) as usize]
    }

    pub(crate) const STEPS_PER_RADIAN: f32 = 1.0 / FRAC_PI_4;
    /// A sum with this has the nearest whole number in its lowest bits.
    pub(crate) const ROUNDER: f32 = (3 << 22) as f32;

    /// Rounding errors must not decide a view that is exactly between two.
    #[inline]
    pub(crate) fn nudged(azimuth: f32) -> f32 {
        azimuth - FRAC_PI_4 / 1024.0
    }
}

/// The views that a sequence has drawings for. A [`Step`](crate::Step) names one frame for each,
/// in the order given here.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Directions {
    /// One drawing for all views. It is mirrored only while it is held or thrown toward the left.
    #[default]
    One,
    /// Front right and back right, mirrored into four patterns.
    Two,
    /// Front, right and back. The left is mirrored, and diagonals show the side.
    Three,
    /// Front, right, back and left. Diagonals show the side.
    Four,
    /// Front, front right, right, back right and back. The left is mirrored.
    Five,
    /// All of [`View::ALL`].
    Eight,
}

impl Directions {
    /// The number of frames that a step names.
    pub fn count(self) -> usize {
        self.drawings().into_iter().max().unwrap_or(0) + 1
    }

    /// Which of a step's frames shows a view, and whether it is mirrored.
    pub(crate) fn drawing(self, view: View) -> (usize, bool) {
        let first_mirrored = match self {
            Self::Two => View::Back as usize,
            Self::Three | Self::Five => View::BackLeft as usize,
            Self::One | Self::Four | Self::Eight => View::ALL.len(),
        };
        (self.drawings()[view as usize], view as usize >= first_mirrored)
    }

    fn drawings(self) -> [usize; 8] {
        match self {
            Self::One => [0; 8],
            Self::Two => [0, 0, 1, 1, 1, 1, 0, 0],
            Self::Three => [0, 1, 1, 1, 2, 1, 1, 1],
            Self::Four => [0, 1, 1, 1, 2, 3, 3, 3],
            Self::Five => [0, 1, 2, 3, 4, 3, 2, 1],
            Self::Eight => [0, 1, 2, 3, 4, 5, 6, 7],
        }
    }
}
