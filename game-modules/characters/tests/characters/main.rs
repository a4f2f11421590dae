//! The components in a running game, with no device.

mod corrections;
mod director;
mod game;
mod graphs;
mod placement;
mod rates;
