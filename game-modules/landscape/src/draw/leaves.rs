//! Fallen leaves, grass and leaves in the wind, in one draw. The shader places each by a hash of its
//! tile, so nothing is stored.

use super::{
    both_shadings, in_scene, once,
    rings::Rings,
    upload_words,
    view::{View, wrapped},
};
use crate::{LandscapeSettings, LeafSettings, settings::within, shaders};
use bunraku::{
    Random,
    gpu::{self, Blend, Device, RasterPipeline, vk},
    graph::{Buffer, FrameGraph},
    math::{DVec2, DVec3},
    prelude::*,
    render::FrameTargets,
};
use bytemuck::{Pod, Zeroable};

/// These are as in `leaves.vert`.
const TILE: f64 = 4.0;
const DRIFT_SPAN: f64 = 24.0;
const LITTER: u32 = 0;
const GRASS: u32 = 1;
const DRIFT: u32 = 2;
/// Leaves in an instance. A software driver is slow to start each.
const BATCH_LEAVES: u32 = 32;
const LEAF_INDICES: [u32; 12] = [0, 1, 2, 1, 3, 2, 2, 3, 4, 3, 5, 4];

/// The inputs of `leaves.vert`.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
struct Batch {
    corner: Vec2,
    mapping: [f32; 4],
    total: f32,
    first: f32,
    seed: u32,
    family: u32,
}

/// `Constants` of `leaves.vert`.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
struct Constants {
    leaf_color: Vec3,
    leaf_size: f32,
    grass_color: Vec3,
    grass_height: f32,
    blown: Vec2,
    camera_place: Vec2,
    wind: Vec2,
    reach: [f32; 2],
    pixel_size: f32,
}

pub(super) struct LeafPass {
    pipelines: [RasterPipeline; 2],
    indices: Option<gpu::Buffer>,
    batches: Vec<Batch>,
}

impl LeafPass {
    pub(super) fn new(device: &Device) -> Result<Self> {
        let (floats, words) = (vk::Format::R32G32B32A32_SFLOAT, vk::Format::R32G32_UINT);
        let inputs = [(0, floats, 0), (1, floats, 16), (2, words, 32)];
        let desc = in_scene(shaders::LEAVES_VERT, shaders::LEAVES_FRAG, Blend::Replace, true)
            .instance_stream(size_of::<Batch>() as u32, &inputs);
        let pipelines = both_shadings(device, "leaves", &desc)?;
        Ok(Self { pipelines, indices: None, batches: Vec::new() })
    }

    pub(super) fn draw(
        &mut self,
        graph: &mut FrameGraph,
        targets: &mut FrameTargets,
        view: &View<'_>,
        rings: &Rings,
        lamps: Buffer,
    ) -> Result<()> {
        self.gather(view, rings);
        let indices = once(&mut self.indices, || {
            let of_leaf = |leaf: u32| LEAF_INDICES.map(|index| 6 * leaf + index);
            upload_words(graph, "leaves", &(0..BATCH_LEAVES).flat_map(of_leaf).collect::<Vec<_>>())
        })?;
        if self.batches.is_empty() {
            return Ok(());
        }
        let leaves = view.game.settings.get::<LeafSettings>();
        let half_height = |depth| view.camera.projection.half_height_at(depth);
        let constants = Constants {
            leaf_color: leaves.color,
            leaf_size: leaves.size,
            grass_color: leaves.grass_color,
            grass_height: leaves.grass_height,
            blown: wrapped(view.land.blown(view.game), 8.0 * DRIFT_SPAN),
            camera_place: wrapped(view.place(), DRIFT_SPAN),
            wind: view.game.settings.get::<LandscapeSettings>().wind(),
            reach: view.detail.leaf_reach,
            pixel_size: 2.0 * (half_height(1.0) - half_height(0.0))
                / targets.depth.size()[1] as f32,
        };
        let (rings, indices) = (rings.import(graph), graph.import_buffer("leaves", indices));
        let batches = graph.upload("leaf batches", &self.batches);
        let pass = graph.raster("leaves").color(&mut targets.color).depth(&mut targets.depth);
        let pass = pass.read("rings", rings).offer("Lamps", lamps).constants(constants);
        pass.indices(indices).vertices(batches).commands(|commands| {
            commands.pipeline(&self.pipelines[view.shading()]);
            commands.index_buffer(indices);
            commands.vertex_buffer(0, batches, 0);
            let count = BATCH_LEAVES * LEAF_INDICES.len() as u32;
            commands.draw_indexed(0..count, 0, 0..self.batches.len() as u32);
        });
        Ok(())
    }

    fn gather(&mut self, view: &View<'_>, rings: &Rings) {
        let leaves = view.game.settings.get::<LeafSettings>();
        self.batches.clear();
        let total = leaves.drift.min(LeafSettings::MAX_DRIFT) as f32;
        let mapping = rings.floor_mapping(view.place()).into();
        self.add(Batch { mapping, total, family: DRIFT, ..Batch::zeroed() }, 1.0);

        let tiles = (f64::from(view.detail.leaf_reach[1]) / TILE).ceil() as i32;
        for z in -tiles..=tiles {
            for x in -tiles..=tiles {
                let tile = (view.place() / TILE).floor() + DVec2::new(x.into(), z.into());
                self.add_tile(view, rings, tile, leaves);
            }
        }
    }

    fn add_tile(&mut self, view: &View<'_>, rings: &Rings, tile: DVec2, leaves: &LeafSettings) {
        let (middle, half) = ((tile + 0.5) * TILE, TILE as f32 / 2.0);
        let gap = ((middle - view.place()).as_vec2().abs() - half).max(Vec2::ZERO).length();
        if kept_share(gap, view.detail.leaf_reach) == 0.0 {
            return;
        }
        let height = view.land.relief.height(middle);
        let center = view.relative(DVec3::new(middle.x, height.into(), middle.y));
        // Wide enough for grass that leans out of it, and as tall as a slope of 45 degrees.
        let bounds = Vec3::new(half, 1.5 * half, half) + 1.5 * leaves.grass_height;
        let Some(mapping) =
            rings.mapping(tile * TILE, TILE).filter(|_| view.may_see(center, bounds))
        else {
            return;
        };
        let gap = gap.hypot((center.y.abs() - bounds.y).max(0.0));
        let mut seeds =
            Random::new(u64::from(tile.x as i32 as u32) << 32 | u64::from(tile.y as i32 as u32));
        for (family, density) in [(LITTER, leaves.litter), (GRASS, leaves.grass)] {
            let batch = Batch {
                corner: (tile * TILE - view.place()).as_vec2(),
                mapping: mapping.into(),
                total: within(density, 0.0, LeafSettings::MAX_DENSITY) * (TILE * TILE) as f32,
                first: 0.0,
                seed: seeds.bits() as u32,
                family,
            };
            self.add(batch, kept_share(gap, view.detail.leaf_reach));
        }
    }

    /// Adds enough batches for the first `share` of the leaves.
    fn add(&mut self, batch: Batch, share: f32) {
        let firsts = (0..(batch.total * share).ceil() as u32).step_by(BATCH_LEAVES as usize);
        self.batches.extend(firsts.map(|first| Batch { first: first as f32, ..batch }));
    }
}

/// The share of leaves that show at a distance, as in `presence` of `leaves.vert`.
fn kept_share(distance: f32, [full, reach]: [f32; 2]) -> f32 {
    (full / distance).powi(2).min(1.0) * within(3.0 - 3.0 * distance / reach, 0.0, 1.0)
}
