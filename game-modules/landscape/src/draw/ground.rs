//! Draws the blocks of the rings, as instances of one grid.

use super::{
    in_scene, once,
    rings::{MAX_BLOCK_CELLS, Rings},
    upload_image, upload_words,
    view::{View, wrapped},
};
use crate::{
    TerrainSettings,
    materials::Maps,
    settings::{color_within, within},
    shaders,
    terrain::UNIT,
};
use bunraku::{
    gpu::{self, Blend, Device, ImageDesc, RasterDesc, RasterPipeline, SamplerDesc, vk},
    graph::{Buffer, FrameGraph, Image, RasterPass},
    math::{DVec3, IVec2},
    prelude::*,
    render::{FrameTargets, MeshSettings, SHADOW_FORMAT, ShadowSettings},
};
use bytemuck::{Pod, Zeroable};
use std::{f32::consts::FRAC_1_SQRT_2, sync::Arc};

/// As in `terrain.frag`.
const BROAD_SCALE: f64 = 0.137;
/// A software driver's anisotropic filter is too slow, and a finer mip stands in for it.
const SOFTWARE_MIP_BIAS: f32 = -1.3;
/// Hills cast shadows from this many times as far as shadows are seen.
const CASTER_REACH: f32 = 1.5;

/// The inputs of `block.glsl`.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
struct Block {
    ring_corner: IVec2,
    spacing: i32,
    layer: u32,
    first_texel: IVec2,
    corner_in_next: IVec2,
}

/// `Constants` of `constants.glsl`.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
struct Constants {
    anchor: Vec2,
    unit: f32,
    block_cells: i32,
    map_offsets: [Vec2; 2],
    tint: Vec3,
    maps_per_metre: f32,
    ring_count: u32,
    view: u32,
    mip_bias: f32,
    moss: f32,
    texels_per_pixel: f32,
}

impl Constants {
    fn new(view: &View<'_>, rings: &Rings) -> Self {
        let settings = view.game.settings.get::<TerrainSettings>();
        let tile_size = within(settings.tile_size, 0.1, 100.0);
        let in_maps = view.place() / f64::from(tile_size);
        Self {
            anchor: (rings.all()[0].grid.corner.as_dvec2() * UNIT - view.place()).as_vec2(),
            unit: UNIT as f32,
            block_cells: view.detail.block_cells,
            map_offsets: [wrapped(in_maps, 1.0), wrapped(in_maps * BROAD_SCALE, 1.0)],
            tint: color_within(settings.tint, 4.0),
            maps_per_metre: tile_size.recip(),
            ring_count: rings.all().len() as u32,
            view: 0,
            mip_bias: if view.is_software { SOFTWARE_MIP_BIAS } else { 0.0 },
            moss: within(settings.moss, 0.0, 1.0),
            texels_per_pixel: 2.0 * view.camera.projection.half_height_at(1.0)
                / (view.height * tile_size),
        }
    }
}

/// What one draw of blocks needs.
#[derive(Clone, Copy)]
struct Blocks {
    rings: Image,
    indices: Buffer,
    instances: Buffer,
    count: u32,
    constants: Constants,
}

impl Blocks {
    fn draw(self, pass: RasterPass<'_>, pipeline: &RasterPipeline, view: u32) {
        let pass = pass.read("rings", self.rings).indices(self.indices).vertices(self.instances);
        pass.constants(Constants { view, ..self.constants }).commands(|commands| {
            commands.pipeline(pipeline);
            commands.index_buffer(self.indices);
            commands.vertex_buffer(0, self.instances, 0);
            commands.draw_indexed(
                0..6 * self.constants.block_cells.pow(2) as u32,
                0,
                0..self.count,
            );
        });
    }
}

pub(super) struct GroundPasses {
    full: RasterPipeline,
    matte: RasterPipeline,
    shadow: RasterPipeline,
    indices: Option<gpu::Buffer>,
    maps: Option<(Arc<Maps>, [gpu::Image; 2])>,
    blocks: Vec<Block>,
}

impl GroundPasses {
    pub(super) fn new(device: &Device) -> Result<Self> {
        let of_blocks = |desc: RasterDesc| {
            let format = vk::Format::R32G32B32A32_SINT;
            let desc = desc.cull(vk::CullModeFlags::BACK);
            desc.instance_stream(size_of::<Block>() as u32, &[(0, format, 0), (1, format, 16)])
        };
        let color = |vertex, fragment| {
            device.raster_pipeline(
                "terrain",
                &of_blocks(in_scene(vertex, fragment, Blend::Replace, true)),
            )
        };
        let shadow = of_blocks(RasterDesc::new(shaders::TERRAIN_SHADOW_VERT))
            // The slopes that face away from the light cast the same shadows, and none on the rest.
            .cull(vk::CullModeFlags::FRONT)
            .depth(SHADOW_FORMAT, vk::CompareOp::GREATER_OR_EQUAL, true)
            .depth_clamp();
        Ok(Self {
            full: color(shaders::TERRAIN_VERT, shaders::TERRAIN_FRAG)?,
            matte: color(shaders::MATTE_VERT, shaders::MATTE_FRAG)?,
            shadow: device.raster_pipeline("terrain shadows", &shadow)?,
            indices: None,
            maps: None,
            blocks: Vec::new(),
        })
    }

    pub(super) fn draw(
        &mut self,
        graph: &mut FrameGraph,
        targets: &mut FrameTargets,
        view: &View<'_>,
        rings: &Rings,
        lamps: Buffer,
    ) -> Result<()> {
        let mut blocks = self
            .gather(graph, view, rings, f32::INFINITY, |center, half| view.may_see(center, half))?;
        let maps = view.land.maps(view.game);
        let [colors, bumps] = self.maps(graph, Arc::clone(&maps))?;
        let anisotropy = view.game.settings.get::<MeshSettings>().anisotropy;
        let sampler =
            SamplerDesc::LINEAR_REPEAT.anisotropy(if view.is_software { 1 } else { anisotropy });
        let pass = graph.raster("terrain").color(&mut targets.color).depth(&mut targets.depth);
        let pass = pass.sample("bump_map", bumps, sampler);
        if view.is_fully_lit() {
            blocks.draw(pass.sample("color_map", colors, sampler), &self.full, 0);
        } else {
            blocks.constants.tint *= maps.mean_color;
            blocks.constants.texels_per_pixel *= maps.size[0] as f32;
            blocks.draw(pass.read("Lamps", lamps), &self.matte, 0);
        }
        Ok(())
    }

    pub(super) fn cast_shadows(
        &mut self,
        graph: &mut FrameGraph,
        targets: &mut FrameTargets,
        view: &View<'_>,
        rings: &Rings,
    ) -> Result<()> {
        if !view.detail.casts_shadows || targets.cascades.is_empty() {
            return Ok(());
        }
        let reach = CASTER_REACH * view.game.settings.get::<ShadowSettings>().far;
        let is_near = |center: Vec3, half: Vec3| (center.abs() - half).max_element() < reach;
        let blocks = self.gather(graph, view, rings, reach, is_near)?;
        for (index, cascade) in (1..).zip(&mut targets.cascades) {
            blocks.draw(graph.raster("terrain shadows").depth(cascade), &self.shadow, index);
        }
        Ok(())
    }

    /// The blocks that no finer ring covers and whose boxes are `wanted`, from the finest ring out.
    /// None is wanted that lies farther along X or Z than `reach`.
    fn gather(
        &mut self,
        graph: &mut FrameGraph,
        view: &View<'_>,
        rings: &Rings,
        reach: f32,
        wanted: impl Fn(Vec3, Vec3) -> bool,
    ) -> Result<Blocks> {
        let all = rings.all();
        self.blocks.clear();
        for (layer, ring) in all.iter().enumerate() {
            let (grid, finer) = (ring.grid, all[..layer].last());
            let corners = [-reach, reach].map(|it| view.place() + f64::from(it));
            if finer.is_some_and(|it| corners.iter().all(|corner| it.grid.holds(*corner))) {
                break;
            }
            let next = all.get(layer + 1).unwrap_or(ring).grid;
            let size = grid.block_size() as f32 * UNIT as f32;
            let rise = view.land.relief.greatest_rise(size * FRAC_1_SQRT_2);
            let half = Vec3::new(size / 2.0, rise, size / 2.0);
            for ((block, middle), height) in grid.blocks().zip(&ring.heights) {
                let center = view.relative(DVec3::new(middle.x, f64::from(*height), middle.y));
                if wanted(center, half) && !finer.is_some_and(|it| it.grid.holds(middle)) {
                    self.blocks.push(Block {
                        ring_corner: grid.corner - all[0].grid.corner,
                        spacing: grid.spacing,
                        layer: layer as u32,
                        first_texel: block * view.detail.block_cells,
                        corner_in_next: (grid.corner - next.corner) / next.spacing,
                    });
                }
            }
        }
        let indices = once(&mut self.indices, || upload_words(graph, "block", &block_indices()))?;
        Ok(Blocks {
            rings: rings.import(graph),
            indices: graph.import_buffer("terrain block", indices),
            instances: graph.upload("terrain blocks", &self.blocks),
            count: self.blocks.len() as u32,
            constants: Constants::new(view, rings),
        })
    }

    fn maps(&mut self, graph: &mut FrameGraph, maps: Arc<Maps>) -> Result<[Image; 2]> {
        self.maps.take_if(|(known, _)| !Arc::ptr_eq(known, &maps));
        let (_, images) = once(&mut self.maps, || {
            let desc = ImageDesc::new(vk::Format::R8G8B8A8_UNORM, maps.size).full_mips();
            let colors = upload_image(graph, "ground colours", desc, &maps.colors)?;
            let bumps = upload_image(graph, "ground bumps", desc, &maps.bumps)?;
            Ok((maps, [colors, bumps]))
        })?;
        Ok(images.each_ref().map(|image| graph.import_image("ground map", image)))
    }
}

/// The cells of the largest block, in such an order that each smaller block is a prefix.
fn block_indices() -> Vec<u32> {
    let (side, stride) = (MAX_BLOCK_CELLS as u32, MAX_BLOCK_CELLS as u32 + 1);
    let mut cells: Vec<_> = (0..side * side).map(|it| (it % side, it / side)).collect();
    cells.sort_by_key(|(x, z)| x.max(z) / 2);
    let corners = [0, stride, stride + 1, 0, stride + 1, 1];
    cells.into_iter().flat_map(|(x, z)| corners.map(|it| z * stride + x + it)).collect()
}
