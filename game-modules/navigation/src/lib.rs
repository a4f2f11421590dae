//! Paths on grids and navigation meshes, and agents that follow them.
//!
#![doc = include_str!("../docs/paths.md")]
#![forbid(unsafe_code)]

mod agents;
mod error;
mod grid;
mod mesh;
mod plane;

pub use agents::{Agent, Avoided, Progress};
pub use error::{NavError, PathError};
pub use grid::{Grid, GridPath, Moves, Reachable};
pub use mesh::{NavMesh, NavMeshBuilder, Path};

use bunraku::prelude::*;

/// The module that runs [`Agent`]s. Grids and meshes answer questions without it. Adding it twice
/// does no harm.
#[derive(Clone, Copy, Debug, Default)]
pub struct Navigation;

impl Module for Navigation {
    fn add_to(self, app: &mut App) -> Result<()> {
        if app.state_hash().parts().any(|(name, _)| name == "agents") {
            return Ok(());
        }
        app.hash_component("agents", Agent::hash).hash_component("avoided", Avoided::hash);
        app.save_component::<Agent>("agent")?.save_component::<Avoided>("avoided")?;
        // Between the rules that set goals and the controllers, whichever module was added first.
        app.add_system(Stage::Animate, agents::steer_system());
        app.add_system(Stage::Move, agents::move_system());
        Ok(())
    }
}
