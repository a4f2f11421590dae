//! Saves and loads chosen entities and components.
//!
//! A load builds the [`Scene`](crate::Scene) afresh, brings it to the saved state, and only then
//! puts it in the place of the running game. So whatever the scene spawns at its start needs no
//! saving beyond what changes, and a load that fails changes nothing.

mod bytes;
mod engine;
pub mod entity;
mod file;
mod format;
mod layout;
mod registry;
mod restore;
mod roster;
mod slots;
mod snapshot;
#[cfg(test)]
mod tests;
pub(crate) mod text;

pub use bytes::Bytes;
pub(crate) use engine::add_engine_parts;
pub(crate) use file::SaveFile;
pub use format::SaveFormat;
pub(crate) use registry::Registry;
pub(crate) use roster::Roster;
pub use roster::Saved;
pub use slots::{SaveOutcome, Saves};
