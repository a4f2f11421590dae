//! The landscape as a game sees it: through its ground, and through the frame's images.
#![allow(clippy::unwrap_used)]

mod air;
mod field;
mod footing;
mod grading;
mod rig;
mod surface;
