//! Draws all ribbons in one draw, from far to near.

use super::{
    Ribbons, Trail, TrailSettings,
    ribbon::{Rung, Showing},
};
use crate::{pictures::Pictures, shaders, stepped::RATE, view::View};
use bunraku::{
    gpu::{Blend, RasterDesc, RasterPipeline, vk},
    graph::FrameGraph,
    prelude::*,
    render::{COLOR_FORMAT, DEPTH_FORMAT, FrameTargets, RenderFeature, RenderPoint, RenderSetup},
};

pub(super) struct TrailPasses {
    pipeline: RasterPipeline,
    pictures: Pictures,
    farthest: Vec<(f32, Entity)>,
    rungs: Vec<Rung>,
}

impl TrailPasses {
    fn lay_ribbons(&mut self, game: &Context, view: &View) {
        self.rungs.clear();
        let Ok(ribbons) = game.single::<Ribbons>() else { return };
        let distances =
            ribbons.0.iter().map(|(entity, it)| (view.relative(it.head()).length(), *entity));
        self.farthest.extend(distances);
        self.farthest.sort_unstable_by(|a, b| b.0.total_cmp(&a.0).then(a.1.cmp(&b.1)));
        let owners = game.world.view::<(&Trail, &GlobalTransform)>();
        for (_, entity) in self.farthest.drain(..) {
            let ribbon = &ribbons.0[&entity];
            let showing = Showing {
                view,
                now: game.clocks.game_time() * RATE,
                owner: owners.get(entity).map(|(_, place)| place.affine()),
                picture: self.pictures.find(ribbon.trail.image.as_ref()),
                most_pieces: game.settings.get::<TrailSettings>().pieces,
            };
            ribbon.lay(&showing, &mut self.rungs);
        }
    }
}

impl RenderFeature for TrailPasses {
    fn new(setup: &RenderSetup<'_>) -> Result<Self> {
        let ribbons = RasterDesc::new(shaders::TRAIL_VERT)
            .depth(DEPTH_FORMAT, vk::CompareOp::GREATER_OR_EQUAL, false)
            .fragment(shaders::TRAIL_FRAG)
            .color(COLOR_FORMAT, Blend::Premultiplied);
        Ok(Self {
            pipeline: setup.device.raster_pipeline("trails", &ribbons)?,
            pictures: Pictures::new("trail images", 1),
            farthest: Vec::new(),
            rungs: Vec::new(),
        })
    }

    fn add_passes(
        &mut self,
        point: RenderPoint,
        graph: &mut FrameGraph,
        targets: &mut FrameTargets,
        game: &Context,
    ) -> Result<()> {
        if point != RenderPoint::Transparent {
            return Ok(());
        }
        self.lay_ribbons(game, &View::of(game, targets));
        if !self.rungs.is_empty() {
            let (pictures, rungs) =
                (self.pictures.import(graph)?, graph.upload("rungs", &self.rungs));
            let pass =
                graph.raster("trails").color(&mut targets.color).depth_read_only(targets.depth);
            pass.read("pictures", pictures).read("rungs", rungs).commands(|commands| {
                commands.pipeline(&self.pipeline);
                commands.draw(0..6 * (self.rungs.len() as u32 - 1), 0..1);
            });
        }
        Ok(())
    }
}
