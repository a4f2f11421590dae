//! The four state machines. They know nothing of clips or of each other.

mod activity;
mod combat;
mod locomotion;
mod mount;

pub(super) use activity::Activity;
pub(super) use combat::Combat;
pub(super) use locomotion::{Locomotion, Paces};
pub(super) use mount::Mount;
