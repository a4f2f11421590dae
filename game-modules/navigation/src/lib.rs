//! Paths on grids and navigation meshes, and agents that follow them.
#![forbid(unsafe_code)]
