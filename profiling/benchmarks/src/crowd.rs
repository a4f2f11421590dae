//! Draws the Bevy peer's scene as one crowd.

pub use crate::grid::{CameraPlace, Options};

use crate::{BenchError, Report, grid};
use bunraku::{gpu::Device, prelude::*};
use bunraku_crowd::{Crowd, CrowdBuilder, CrowdDetailSettings, Crowds, Member};

/// Times whole frames. The levels in the report are six of meshes, then impostors, then specks.
pub fn run(options: &Options, device: &Device) -> Result<Report, BenchError> {
    let (report, last) = grid::measure("crowd", app(options, |crowd| crowd)?, options, device)?;
    Ok(report
        .with("characters_by_level", last.counts.get("crowd_members_by_level"))
        .with("triangles_by_level", last.counts.get("crowd_triangles_by_level")))
}

/// The scene that [`run`] times. `choose` may change what the crowd is built with.
pub fn app(options: &Options, choose: impl FnOnce(CrowdBuilder) -> CrowdBuilder) -> Result<App> {
    let mut app = App::new();
    app.add_module(Crowds)?;
    let game = &mut app.context;
    let model = game.assets.load_model(&options.model).wait()?;
    let mut crowd = choose(Crowd::builder(model).clips([&options.clip])).build()?;
    let clip = crowd.clip(&options.clip)?;
    let member = |(place, time)| Member::new(place, clip).with_scale(options.scale).with_time(time);
    crowd.extend(options.places().map(member))?;
    game.world.spawn((crowd,));
    game.settings.get_mut::<CrowdDetailSettings>().occlusion = !options.no_lod;
    grid::set_stage(game, options)?;
    Ok(app)
}
