//! The components in a running game, with no device.

mod bodies;
mod corrections;
mod director;
mod falls;
mod game;
mod graphs;
mod placement;
mod rates;
mod solids;
