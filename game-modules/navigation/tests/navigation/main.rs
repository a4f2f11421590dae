//! Paths against independent answers, and agents in the places where they tend to jam.

mod agents;
mod faults;
mod grids;
mod levels;
mod meshes;
mod plot;
mod saving;
mod shortest;
mod walkers;
