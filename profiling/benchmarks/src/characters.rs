//! Draws the Bevy peer's scene, with an entity for each character.

pub use crate::grid::{CameraPlace, Options};

use crate::{BenchError, Report, grid};
use bunraku::{gpu::Device, prelude::*};
use std::sync::Arc;

const MAX_COUNT: u32 = 200_000;

/// Times whole frames: the game step, posing, recording, and the device finishing all of it.
pub fn run(options: &Options, device: &Device) -> Result<Report, BenchError> {
    if options.count > MAX_COUNT {
        let rule = format!("must be from 1 to {MAX_COUNT}; `bench crowd` takes more");
        return Err(BenchError::BadOption { option: "count", rule });
    }
    let (report, last) = grid::measure("characters", app(options)?, options, device)?;
    // The ground is one more instance, of two triangles, at level 0.
    let without_ground = |by_level: &[u32], ground: u32| {
        let mut by_level = by_level.to_vec();
        by_level.iter_mut().take(1).for_each(|finest| *finest = finest.saturating_sub(ground));
        by_level
    };
    Ok(report
        .with("skinned_vertices", last.skinned_vertices)
        .with("characters_by_level", without_ground(&last.instances_by_level, 1))
        .with("triangles_by_level", without_ground(&last.triangles_by_level, 2)))
}

fn app(options: &Options) -> Result<App> {
    let mut app = App::new();
    let game = &mut app.context;
    let model = game.assets.load_model(&options.model).wait()?;
    let player = ClipPlayer::new(&model, &options.clip)?;
    game.world.spawn_batch(options.places().map(|(position, time)| {
        let place = Transform::from_translation(position).with_scale(Vec3::splat(options.scale));
        (place, ModelInstance::new(Arc::clone(&model)), player.clone().with_time(time))
    }));
    grid::set_stage(game, options)?;
    Ok(app)
}
