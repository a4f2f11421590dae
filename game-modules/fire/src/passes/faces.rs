//! What the burning faces show besides flames: their own glow, and embers.

use super::{FirePasses, Frame, NOISE_SAMPLER};
use bunraku::{graph::FrameGraph, render::FrameTargets};

const BOX_VERTICES: u32 = 36;

impl FirePasses {
    /// It paints on the depth image, so a model keeps its own materials and hooks.
    pub(super) fn heat_surfaces(
        &self,
        frame: &Frame,
        graph: &mut FrameGraph,
        targets: &mut FrameTargets,
    ) {
        if self.plan.sources.iter().all(|source| source.glow.is_none()) {
            return;
        }
        graph
            .raster("hot surfaces")
            .color(&mut targets.color)
            .read("burn", frame.burn)
            .sample("noise", frame.noise, NOISE_SAMPLER)
            .read("pieces", frame.pieces)
            .read("depths", targets.depth)
            .commands(|commands| {
                commands.pipeline(&self.pipelines.glow);
                for (source, group) in self.plan.sources.iter().zip(&self.groups) {
                    let Some(glow) = source.glow else { continue };
                    commands.bind_group(2, group);
                    commands.constants(glow);
                    commands.draw(0..BOX_VERTICES, source.pieces.clone());
                }
            });
    }

    pub(super) fn draw_embers(
        &self,
        frame: &Frame,
        graph: &mut FrameGraph,
        targets: &mut FrameTargets,
    ) {
        if self.plan.sources.iter().all(|source| source.embers.is_none()) {
            return;
        }
        graph
            .raster("embers")
            .color(&mut targets.color)
            .depth_read_only(targets.depth)
            .read("burn", frame.burn)
            .sample("noise", frame.noise, NOISE_SAMPLER)
            .read("intensities", frame.intensities)
            .read("poses", frame.poses)
            .commands(|commands| {
                commands.pipeline(&self.pipelines.embers);
                for (source, group) in self.plan.sources.iter().zip(&self.groups) {
                    let Some(embers) = source.embers else { continue };
                    commands.bind_group(2, group);
                    commands.constants(embers);
                    commands.draw(0..6 * embers.stream.count, 0..1);
                }
            });
    }
}
