//! Square grids around the camera, each twice as coarse as the last, whose heights the device bakes.
//!
//! A ring moves by two whole blocks at a time. So its vertices stay on one lattice, and it fills
//! whole blocks of the next.

use super::{upload_words, view::View};
use crate::{
    TerrainSettings,
    settings::within,
    shaders,
    terrain::{Relief, UNIT},
};
use bunraku::{
    gpu::{self, ComputePipeline, Device, ImageDesc, vk},
    graph::{FrameGraph, Image},
    math::{DVec2, IVec2, ivec2},
    prelude::*,
};
use bytemuck::{Pod, Zeroable};
use std::sync::Arc;

/// Along a side of a ring, as in `block.glsl`.
const RING_BLOCKS: i32 = 12;
pub(super) const MAX_BLOCK_CELLS: i32 = 8;
const SIDE: i32 = RING_BLOCKS * MAX_BLOCK_CELLS + 1;
const MAX_RINGS: usize = 14;
/// The floor's layer follows those of the rings. Its spacing is 2 m, so it reaches at least 80 m.
const FLOOR_LAYER: usize = MAX_RINGS;
const FLOOR_SPACING: i32 = 32;
/// Metres. Beyond this the lattice's units would overflow, and the rings stay behind.
const FARTHEST: f64 = 1e8;

/// Lengths are in [`UNIT`]s.
#[derive(Clone, Copy, Default, PartialEq)]
pub(super) struct Grid {
    pub(super) corner: IVec2,
    pub(super) spacing: i32,
    block_cells: i32,
}

impl Grid {
    fn around(place: DVec2, spacing: i32, block_cells: i32) -> Self {
        let block = spacing * block_cells;
        let place = place.max(DVec2::splat(-FARTHEST)).min(DVec2::splat(FARTHEST));
        let middle = (place / (UNIT * f64::from(2 * block))).round().as_ivec2() * 2;
        Self { corner: (middle - RING_BLOCKS / 2) * block, spacing, block_cells }
    }

    pub(super) fn block_size(&self) -> i32 {
        self.spacing * self.block_cells
    }

    /// Each block's place in the grid, and the X and Z of its middle in metres.
    pub(super) fn blocks(&self) -> impl Iterator<Item = (IVec2, DVec2)> {
        let blocks =
            (0..RING_BLOCKS * RING_BLOCKS).map(|it| ivec2(it % RING_BLOCKS, it / RING_BLOCKS));
        let (corner, size) = (self.corner.as_dvec2(), f64::from(self.block_size()));
        blocks.map(move |block| (block, (corner + (block.as_dvec2() + 0.5) * size) * UNIT))
    }

    pub(super) fn holds(&self, place: DVec2) -> bool {
        let within = place / UNIT - self.corner.as_dvec2();
        within.min_element() >= 0.0
            && within.max_element() <= (RING_BLOCKS * self.block_size()).into()
    }

    /// The texture coordinates of `place`, their change for each metre, and the layer.
    fn mapping(&self, place: DVec2, layer: usize) -> Vec4 {
        let (spacing, side) = (f64::from(self.spacing), f64::from(SIDE));
        let uv = ((place / UNIT - self.corner.as_dvec2()) / spacing + 0.5) / side;
        uv.as_vec2().extend((UNIT * spacing * side).recip() as f32).extend(layer as f32)
    }
}

#[derive(Default)]
pub(super) struct Ring {
    pub(super) grid: Grid,
    /// The height in the middle of each block, for culling.
    pub(super) heights: Vec<f32>,
}

/// `Constants` of `bake.comp`.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
struct Baking {
    corner: IVec2,
    spacing: i32,
    side: i32,
    wave_count: u32,
    ridge: f32,
    origin_height: f32,
    unit: f32,
}

pub(super) struct Rings {
    bake: ComputePipeline,
    layers: gpu::Image,
    /// What they were baked from, and its table on the device.
    source: Option<(Arc<Relief>, gpu::Buffer)>,
    /// As each layer was last baked.
    baked: [Ring; MAX_RINGS + 1],
    count: usize,
}

impl Rings {
    pub(super) fn new(device: &Device) -> Result<Self> {
        let desc = ImageDesc::new(vk::Format::R32G32B32A32_SFLOAT, [SIDE as u32; 2])
            .layers(MAX_RINGS as u32 + 1)
            .usage(vk::ImageUsageFlags::STORAGE);
        Ok(Self {
            bake: device.compute_pipeline(shaders::BAKE_COMP, &[])?,
            layers: device.image("terrain rings", desc)?,
            source: None,
            baked: Default::default(),
            count: 0,
        })
    }

    /// From the finest.
    pub(super) fn all(&self) -> &[Ring] {
        &self.baked[..self.count]
    }

    pub(super) fn import(&self, graph: &mut FrameGraph) -> Image {
        graph.import_image("terrain rings", &self.layers)
    }

    /// As [`Grid::mapping`], in the finest ring that holds a square from `corner` on.
    pub(super) fn mapping(&self, corner: DVec2, side: f64) -> Option<Vec4> {
        let mut grids = self.all().iter().map(|ring| ring.grid).enumerate();
        let (layer, grid) = grids.find(|(_, it)| it.holds(corner) && it.holds(corner + side))?;
        Some(grid.mapping(corner, layer))
    }

    /// As [`Grid::mapping`], in the floor under mist and drifting leaves.
    pub(super) fn floor_mapping(&self, place: DVec2) -> Vec4 {
        self.baked[FLOOR_LAYER].grid.mapping(place, FLOOR_LAYER)
    }

    /// Bakes the layers that the camera has moved, or all after a change of the terrain.
    pub(super) fn follow(&mut self, graph: &mut FrameGraph, view: &View<'_>) -> Result<()> {
        let (relief, cells) = (&view.land.relief, view.detail.block_cells);
        let table = self.take_in(graph, relief)?;
        let settings = view.game.settings.get::<TerrainSettings>();
        // Slopes are taken half a spacing away, which must be a whole unit too.
        let spacing =
            2 * (f64::from(within(settings.spacing, 0.125, 4.0)) / UNIT / 2.0).round() as i32;
        let first_reach = UNIT as f32 * ((RING_BLOCKS / 2 - 1) * cells * spacing) as f32;
        let doublings = within((settings.distance / first_reach).log2().ceil(), 0.0, 31.0);
        self.count = MAX_RINGS.min(doublings as usize + 1);

        let rings = (0..self.count).map(|layer| (layer, spacing << layer, cells));
        for (layer, spacing, cells) in rings.chain([(FLOOR_LAYER, FLOOR_SPACING, MAX_BLOCK_CELLS)])
        {
            let grid = Grid::around(view.place(), spacing, cells);
            if self.baked[layer].grid != grid {
                self.bake(graph, relief, &table, grid, layer);
            }
        }
        Ok(())
    }

    fn take_in(&mut self, graph: &mut FrameGraph, relief: &Arc<Relief>) -> Result<gpu::Buffer> {
        let before = self.source.take();
        if !before.as_ref().is_some_and(|(known, _)| Arc::ptr_eq(known, relief)) {
            self.baked.iter_mut().for_each(|ring| ring.grid = Grid::default());
        }
        let table = match before.filter(|(known, _)| known.shape.seed == relief.shape.seed) {
            Some((_, table)) => table,
            None => upload_words(graph, "terrain noise", &relief.table.cells)?,
        };
        self.source = Some((Arc::clone(relief), table.clone()));
        Ok(table)
    }

    fn bake(
        &mut self,
        graph: &mut FrameGraph,
        relief: &Relief,
        table: &gpu::Buffer,
        grid: Grid,
        layer: usize,
    ) {
        let ring = &mut self.baked[layer];
        ring.grid = grid;
        ring.heights.clear();
        ring.heights.extend(grid.blocks().map(|(_, middle)| relief.height(middle)));

        let side = RING_BLOCKS * grid.block_cells + 1;
        let constants = Baking {
            corner: grid.corner,
            spacing: grid.spacing,
            side,
            wave_count: relief.wave_count() as u32,
            ridge: relief.shape.ridge,
            origin_height: relief.origin_height,
            unit: UNIT as f32,
        };
        let (waves, table) =
            (graph.upload("waves", &relief.waves), graph.import_buffer("terrain noise", table));
        let mut target = self.import(graph).layer(layer as u32);
        graph
            .compute("bake terrain", &self.bake)
            .read("Waves", waves)
            .read("table", table)
            .modify("ring", &mut target)
            .constants(constants)
            .dispatch_threads([side as u32, side as u32, 1]);
    }
}
