//! The landscape's passes.

mod contact;
mod ground;
mod lamps;
mod leaves;
mod mist;
mod rings;
mod sky;
mod tile_grounds;
mod view;

use crate::{
    Indoors,
    land::Land,
    materials::{NOISE_SIDE, noise_texels},
};
use bunraku::{
    Shader,
    gpu::{self, Blend, ImageDesc, RasterDesc, vk},
    graph::FrameGraph,
    prelude::*,
    render::{COLOR_FORMAT, DEPTH_FORMAT, FrameTargets, RenderFeature, RenderPoint, RenderSetup},
};
use view::View;

pub(crate) struct LandscapePasses {
    rings: rings::Rings,
    lamps: lamps::Lamps,
    ground: ground::GroundPasses,
    leaves: leaves::LeafPass,
    sky: sky::SkyPass,
    contact: contact::ContactPass,
    mist: mist::MistPasses,
    /// For clouds and wisps. It is made with the first frame, as all that must be uploaded is.
    noise: Option<gpu::Image>,
}

impl RenderFeature for LandscapePasses {
    fn new(&RenderSetup { device, .. }: &RenderSetup<'_>) -> Result<Self> {
        Ok(Self {
            rings: rings::Rings::new(device)?,
            lamps: lamps::Lamps::default(),
            ground: ground::GroundPasses::new(device)?,
            leaves: leaves::LeafPass::new(device)?,
            sky: sky::SkyPass::new(device)?,
            contact: contact::ContactPass::new(device)?,
            mist: mist::MistPasses::new(device)?,
            noise: None,
        })
    }

    fn add_passes(
        &mut self,
        point: RenderPoint,
        graph: &mut FrameGraph,
        targets: &mut FrameTargets,
        game: &Context,
    ) -> Result<()> {
        use RenderPoint::{Begin, Fog, Opaque, Shadows, SpotShadows};
        if !matches!(point, Begin | Shadows | SpotShadows | Opaque | Fog) {
            return Ok(());
        }
        if game.camera().is_some_and(|it| game.world.satisfies::<&Indoors>(it)) {
            return Ok(());
        }
        let land = game.single::<Land>()?;
        let view = &View::new(game, &land, targets, graph.device());
        let noise = once(&mut self.noise, || {
            let desc = ImageDesc::new(vk::Format::R8G8B8A8_UNORM, [NOISE_SIDE; 2]);
            upload_image(graph, "landscape noise", desc, noise_texels())
        })?;
        match point {
            Begin => {
                targets.draws_sky &= !sky::is_night(game);
                self.rings.follow(graph, view)?;
                self.lamps.choose(view);
            }
            Opaque => {
                let lamps = self.lamps.upload(graph);
                self.leaves.draw(graph, targets, view, &self.rings, lamps)?;
                self.ground.draw(graph, targets, view, &self.rings, lamps)?;
                self.sky.draw(graph, targets, view, noise);
            }
            Fog => {
                self.contact.draw(graph, targets, view);
                self.mist.draw(graph, targets, view, &self.rings, &self.lamps, noise);
            }
            _ => self.ground.cast_shadows(graph, targets, view, &self.rings)?,
        }
        Ok(())
    }
}

/// A pipeline that draws into the frame's colour, behind or at its depth.
fn in_scene(vertex: Shader, fragment: Shader, blend: Blend, writes_depth: bool) -> RasterDesc {
    let desc = RasterDesc::new(vertex).fragment(fragment).color(COLOR_FORMAT, blend);
    desc.depth(DEPTH_FORMAT, vk::CompareOp::GREATER_OR_EQUAL, writes_depth)
}

fn once<T>(slot: &mut Option<T>, make: impl FnOnce() -> Result<T>) -> Result<&T> {
    let value = slot.take().map_or_else(make, Ok)?;
    Ok(slot.insert(value))
}

fn upload_image(
    graph: &mut FrameGraph,
    name: &str,
    desc: ImageDesc,
    texels: &[[u8; 4]],
) -> Result<gpu::Image> {
    let image = graph.device().image(name, desc)?;
    graph.write_image(&image, 0, 0, texels.as_flattened());
    if desc.mip_count() > 1 {
        graph.generate_mips(&image);
    }
    Ok(image)
}

fn upload_words(graph: &mut FrameGraph, name: &str, words: &[u32]) -> Result<gpu::Buffer> {
    let buffer = graph.device().buffer(name, size_of_val(words) as u64)?;
    graph.write_buffer(&buffer, 0, bytemuck::cast_slice(words));
    Ok(buffer)
}
