//! The engine's components, and the systems that give them meaning.

mod camera;
mod clip_player;
mod model_instance;
pub(crate) mod transform;

pub use camera::{Camera, OrbitCamera};
pub use clip_player::{ClipKey, ClipPlayer};
pub use model_instance::ModelInstance;
pub use transform::{GlobalTransform, Parent};

use crate::{App, Stage};
use bunraku_zones::Label;
use hecs::{Query, World};
use rayon::iter::{ParallelBridge, ParallelIterator};

/// Entities for each job. Fewer than this are not worth waking a thread for.
const BATCH_SIZE: u32 = 64;

pub(crate) fn add_systems(app: &mut App) {
    app.add_system(Stage::Input, camera::steer_system())
        .add_system(Stage::Animate, clip_player::advance_system())
        .add_system(Stage::Interpolate, transform::interpolate_system())
        .add_system(Stage::Camera, camera::place_system())
        .add_system(Stage::Pose, clip_player::sample_system())
        .add_system(Stage::Attach, model_instance::resolve_system())
        .add_system(Stage::Attach, transform::attach_system());
}

/// Runs `work` on each match of a query, spread over the threads.
fn for_each_in_parallel<Q: Query>(world: &World, work: impl Fn(Q::Item<'_>) + Sync)
where
    for<'a> Q::Item<'a>: Send,
{
    let mut query = world.query::<Q>();
    if query.iter().len() <= BATCH_SIZE as usize {
        query.iter().for_each(work);
    } else {
        let system = bunraku_zones::current();
        query.iter_batched(BATCH_SIZE).par_bridge().for_each(|batch| {
            let _zone = system.map(Label::enter);
            batch.for_each(&work);
        });
    }
}
