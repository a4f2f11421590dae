//! Marches the field, and lays the result over the picture.

use super::{FirePasses, Frame, NOISE_SAMPLER, field::Field, rows::Tiles};
use bunraku::{
    gpu::{ImageDesc, RasterPipeline, SamplerDesc},
    graph::{FrameGraph, RasterPass},
    render::{COLOR_FORMAT, FrameTargets},
};

/// As in `blend.frag`.
const MOST_SHIFT: f32 = 1.0 / 200.0;

impl FirePasses {
    pub(super) fn march(
        &self,
        frame: &Frame,
        field: &Field,
        graph: &mut FrameGraph,
        targets: &mut FrameTargets,
    ) {
        let view = &frame.view;
        let of_rays =
            Tiles { target_size: view.rays().as_vec2(), side: view.tile_rays as f32, margin: 0.0 };
        let side = of_rays.side * view.ray_pixels as f32;
        let of_pixels = Tiles { target_size: view.size.as_vec2(), side, margin: 0.0 };
        let draw = |pass: RasterPass<'_>, pipeline: &RasterPipeline, tiles: Tiles| {
            let pass = pass.read("burn", frame.burn).read("cover", field.cover);
            pass.constants(tiles).commands(|commands| {
                commands.pipeline(pipeline);
                commands.draw(0..6 * frame.covered, 0..1);
            });
        };

        let desc = ImageDesc::new(COLOR_FORMAT, view.rays().into());
        let [mut to_nearest, mut to_farthest, mut depths_shift] =
            ["fire to nearest", "fire to farthest", "fire depths"].map(|it| graph.image(it, desc));
        let pass = graph
            .raster("march fire")
            .clear_color(&mut to_nearest, [0.0; 4])
            .clear_color(&mut to_farthest, [0.0; 4])
            .clear_color(&mut depths_shift, [0.0; 4])
            .sample("noise", frame.noise, NOISE_SAMPLER)
            .sample("depths", targets.depth, SamplerDesc::NEAREST_CLAMP)
            .read("volumes", field.volumes)
            .read("field", field.cells);
        draw(pass, &self.pipelines.march, of_rays);

        let has_haze = self.volumes.iter().any(|volume| volume.haze > 0.0);
        let mut behind = to_nearest;
        if has_haze {
            behind = graph.image_like("behind fire", targets.color);
            let margin = (MOST_SHIFT * of_pixels.target_size.y).ceil() + 1.0;
            let pass =
                graph.raster("behind fire").color(&mut behind).read("radiance", targets.color);
            draw(pass, &self.pipelines.behind, Tiles { margin, ..of_pixels });
        }
        let pass = graph
            .raster("blend fire")
            .color(&mut targets.color)
            .read("depths", targets.depth)
            .offer("behind", behind)
            .read("to_nearest", to_nearest)
            .read("to_farthest", to_farthest)
            .read("depths_shift", depths_shift);
        draw(pass, &self.pipelines.blend[usize::from(has_haze)], of_pixels);
    }
}
