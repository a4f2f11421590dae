//! Fallen leaves, grass and leaves in the wind, in one dispatch and one draw. The shader places
//! each by a hash of its tile, so nothing is kept from frame to frame.

use super::{
    in_scene, once,
    rings::Rings,
    tile_grounds::TileGrounds,
    upload_words,
    view::{View, wrapped},
};
use crate::{
    LandscapeSettings, LeafSettings,
    settings::{color_within, within},
    shaders,
};
use bunraku::{
    Random,
    gpu::{self, Blend, ComputePipeline, Device, RasterPipeline, vk},
    graph::{Buffer, FrameGraph},
    math::{DVec2, DVec3, vec3},
    prelude::*,
    render::FrameTargets,
};
use bytemuck::{Pod, Zeroable};

/// These are as in `grow.comp`.
const TILE: f64 = 2.0;
const DRIFT_SPAN: f64 = 24.0;
const LITTER: u32 = 0;
const GRASS: u32 = 1;
const DRIFT: u32 = 2;
const BATCH_LEAVES: u32 = 8;
const GROUP_BATCHES: usize = 8;
/// Past this many, the farthest tiles stay bare.
const MAX_LEAVES: u32 = 1 << 16;
const VERTEX_BYTES: u32 = 16;
const LEAF_INDICES: [u32; 12] = [0, 1, 2, 1, 3, 2, 2, 3, 4, 3, 5, 4];

/// `Patch` of `grow.comp`: the leaves of one family on one tile.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
struct Patch {
    mapping: Vec4,
    corner: Vec2,
    total: f32,
    seed: u32,
    family: u32,
    padding: Vec3,
}

/// One word of `batches` in `grow.comp`.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
struct Batch {
    first: u16,
    patch: u16,
}

/// `Constants` of `grow.comp`.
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
    /// With the lamps, and with all of the engine's lights.
    grow: [ComputePipeline; 2],
    draw: RasterPipeline,
    indices: Option<gpu::Buffer>,
    patches: Vec<Patch>,
    batches: Vec<Batch>,
    grounds: TileGrounds,
}

impl LeafPass {
    pub(super) fn new(device: &Device) -> Result<Self> {
        let inputs = [(0, vk::Format::R32G32B32_SFLOAT, 0), (1, vk::Format::R32_UINT, 12)];
        let desc = in_scene(shaders::LEAVES_VERT, shaders::LEAVES_FRAG, Blend::Replace, true);
        let grow = |is_full| device.compute_pipeline(shaders::GROW_COMP, &[is_full]);
        Ok(Self {
            grow: [grow(0)?, grow(1)?],
            draw: device.raster_pipeline("leaves", &desc.vertex_stream(VERTEX_BYTES, &inputs))?,
            indices: None,
            patches: Vec::new(),
            batches: Vec::new(),
            grounds: TileGrounds::default(),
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
        self.gather(view, rings);
        let indices = once(&mut self.indices, || {
            let of_leaf = |leaf: u32| LEAF_INDICES.map(|index| 6 * leaf + index);
            upload_words(graph, "leaves", &(0..MAX_LEAVES).flat_map(of_leaf).collect::<Vec<_>>())
        })?;
        if self.batches.is_empty() {
            return Ok(());
        }
        let leaves = view.game.settings.get::<LeafSettings>();
        let half_height = |depth| view.camera.projection.half_height_at(depth);
        let constants = Constants {
            leaf_color: color_within(leaves.color, 1.0),
            leaf_size: within(leaves.size, 0.01, 0.5),
            grass_color: color_within(leaves.grass_color, 1.0),
            grass_height: within(leaves.grass_height, 0.05, 2.0),
            blown: wrapped(view.land.blown(view.game), 8.0 * DRIFT_SPAN),
            camera_place: wrapped(view.place(), DRIFT_SPAN),
            wind: view.game.settings.get::<LandscapeSettings>().wind(),
            reach: view.detail.leaf_reach,
            pixel_size: 2.0 * (half_height(1.0) - half_height(0.0)) / view.height,
        };
        let (rings, indices) = (rings.import(graph), graph.import_buffer("leaves", indices));
        let count = BATCH_LEAVES * (self.batches.len() * LEAF_INDICES.len()) as u32;
        self.batches.resize(self.batches.len().next_multiple_of(GROUP_BATCHES), Batch::zeroed());
        let patches = graph.upload("leaf patches", &self.patches);
        let batches = graph.upload("leaf batches", &self.batches);
        let mut vertices = graph.buffer("leaf vertices", (6 * VERTEX_BYTES * MAX_LEAVES).into());
        graph
            .compute("grow leaves", &self.grow[usize::from(view.is_fully_lit())])
            .read("rings", rings)
            .read("patches", patches)
            .read("batches", batches)
            .offer("Lamps", lamps)
            .write("vertices", &mut vertices)
            .constants(constants)
            .dispatch([(self.batches.len() / GROUP_BATCHES) as u32, 1, 1]);
        let pass = graph.raster("leaves").color(&mut targets.color).depth(&mut targets.depth);
        pass.indices(indices).vertices(vertices).commands(|commands| {
            commands.pipeline(&self.draw);
            commands.index_buffer(indices);
            commands.vertex_buffer(0, vertices, 0);
            commands.draw_indexed(0..count, 0, 0..1);
        });
        Ok(())
    }

    fn gather(&mut self, view: &View<'_>, rings: &Rings) {
        let leaves = view.game.settings.get::<LeafSettings>();
        self.patches.clear();
        self.batches.clear();
        let total = leaves.drift.min(LeafSettings::MAX_DRIFT) as f32 * view.detail.share;
        let mapping = rings.floor_mapping(view.place());
        self.add(Patch { mapping, total, family: DRIFT, ..Patch::zeroed() }, 1.0);

        let tiles = (f64::from(view.detail.leaf_reach[1]) / TILE).ceil() as i32;
        let own_tile = (view.place() / TILE).floor();
        for z in -tiles..tiles + 1 {
            for x in -tiles..tiles + 1 {
                let tile = own_tile + DVec2::new(x.into(), z.into());
                self.add_tile(view, rings, tile, leaves);
            }
        }
        let room = (MAX_LEAVES / BATCH_LEAVES) as usize;
        if self.batches.len() > room {
            let corner = |batch: &Batch| self.patches[usize::from(batch.patch)].corner;
            let distance = |batch: &Batch| (corner(batch) + TILE as f32 / 2.0).length_squared();
            self.batches.sort_unstable_by(|a, b| distance(a).total_cmp(&distance(b)));
            self.batches.truncate(room);
        }
    }

    fn add_tile(&mut self, view: &View<'_>, rings: &Rings, tile: DVec2, leaves: &LeafSettings) {
        let (middle, half) = ((tile + 0.5) * TILE, TILE as f32 / 2.0);
        let gap = ((middle - view.place()).as_vec2().abs() - half).max(Vec2::ZERO).length();
        if gap >= view.detail.leaf_reach[1] {
            return;
        }
        let ground = self.grounds.at(&view.land.relief, tile, middle);
        let center = view.relative(DVec3::new(middle.x, ground.x.into(), middle.y));
        // With room for bumps, and for grass that leans out of it.
        let rise = half * (0.25 + ground.y.abs() + ground.z.abs());
        let bounds = Vec3::new(half, rise, half)
            + vec3(1.0, 1.4, 1.0) * within(leaves.grass_height, 0.05, 2.0);
        if !view.may_see(center, bounds) {
            return;
        }
        let Some(mapping) = rings.mapping(tile * TILE, TILE) else { return };
        let gap = Vec2::new(gap, (center.y.abs() - bounds.y).max(0.0)).length();
        let share = kept_share(gap, view.detail.leaf_reach);
        let mut seeds =
            Random::new(u64::from(tile.x as i32 as u32) << 32 | u64::from(tile.y as i32 as u32));
        for (family, density) in [(LITTER, leaves.litter), (GRASS, leaves.grass)] {
            let patch = Patch {
                corner: (tile * TILE - view.place()).as_vec2(),
                mapping,
                total: within(density, 0.0, LeafSettings::MAX_DENSITY) * (TILE * TILE) as f32,
                seed: seeds.bits() as u32,
                family,
                ..Patch::zeroed()
            };
            self.add(patch, share);
        }
    }

    /// Adds enough batches for the first `share` of the leaves.
    fn add(&mut self, leaves: Patch, share: f32) {
        let firsts = (0..(leaves.total * share).ceil() as u16).step_by(BATCH_LEAVES as usize);
        let patch = self.patches.len() as u16;
        self.batches.extend(firsts.map(|first| Batch { first, patch }));
        self.patches.push(leaves);
    }
}

/// The share of leaves that show at a distance, as in `presence` of `grow.comp`.
fn kept_share(distance: f32, [full, reach]: [f32; 2]) -> f32 {
    (full / distance).powi(2).min(1.0) * within(3.0 - 3.0 * distance / reach, 0.0, 1.0)
}
