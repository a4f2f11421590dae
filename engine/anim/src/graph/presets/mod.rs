//! Builders for the layers that most characters have. Each gives plain data, to edit or save.

mod actions;
mod auto;
mod locomotion;

pub use actions::{ActionLayer, OneShot};
pub use auto::Role;
pub(crate) use auto::named_like;
pub(super) use auto::words;
pub use locomotion::{Gate, Locomotion};
