//! The passes of a frame.

pub(crate) mod bloom;
pub(crate) mod cull;
pub(crate) mod display;
pub(crate) mod lights;
pub(crate) mod meshes;
pub(crate) mod shadows;
pub(crate) mod skin;
pub(crate) mod spots;
