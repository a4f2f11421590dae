//! Agents. Each step they find their wish along a route, adjust it to their neighbours, and move.

mod agent;
mod allowed;
mod avoidance;
mod avoided;
mod jam;
mod manners;
mod neighbours;
mod route;
mod systems;

pub use agent::{Agent, Progress};
pub use avoided::Avoided;
pub(crate) use systems::{move_system, steer_system};

/// The length of a step, as steering counts.
const STEP: f64 = bunraku::STEP as f64;
