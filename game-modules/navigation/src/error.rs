//! Why there is no map, or no path.

use serde::{Deserialize, Serialize};

/// Why a grid or a mesh could not be made or changed. The message names the repair.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum NavError {
    /// A number, a cell or a triangle is wrong.
    #[error("navigation: {0}")]
    Invalid(String),
    /// It would take too much time or memory.
    #[error("navigation: {0}")]
    TooLarge(String),
    /// The level has no place where the agent fits.
    #[error(
        "navigation: the level has no floor for this agent; check that its triangles face up, \
         that it is in metres, and the agent's radius, height and slope"
    )]
    NoFloor,
}

impl NavError {
    pub(crate) fn check(name: &str, value: f32, least: f32, most: f32) -> Result<(), Self> {
        if (least..=most).contains(&value) {
            return Ok(());
        }
        Err(Self::Invalid(format!("the {name} is {value}; give one from {least} to {most}")))
    }
}

/// Why there is no path.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, thiserror::Error)]
#[non_exhaustive]
pub enum PathError {
    /// The start is outside the grid, or not near the mesh.
    #[error("the path's start is off the map")]
    StartOffMap,
    /// The goal is outside the grid, or not near the mesh.
    #[error("the path's goal is off the map")]
    GoalOffMap,
    /// Both are on the map, and nothing joins them.
    #[error("no way leads from the path's start to its goal")]
    NoWay,
}

impl From<NavError> for bunraku::Error {
    fn from(error: NavError) -> Self {
        Self::other(error)
    }
}

impl From<PathError> for bunraku::Error {
    fn from(error: PathError) -> Self {
        Self::other(error)
    }
}
