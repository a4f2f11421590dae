//! How members move. A member's place is its *anchor*, which follows from its course and the step
//! alone, plus its *drift*, which others have pushed it by.
//!
//! `shaders/crowd/motion` does the same sums. They use whole numbers, or only the products and sums
//! of floats, so that the host and every GPU agree to the bit.

mod area;
mod avoidance;
mod course;
mod drift;
mod footing;
mod ground_map;
mod outlook;
mod path;

use area::Area;
pub(crate) use avoidance::{Grid, run_round};
pub(crate) use course::Course;
pub(crate) use drift::{Drift, Drifts, Outcome, ROUND_STEPS};
pub(crate) use footing::Footing;
pub use ground_map::GroundMap;
pub(crate) use path::Paths;
pub use path::{Path, PathId};
