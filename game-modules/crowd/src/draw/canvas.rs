//! Draws impostors and specks with compute shaders, since a triangle of a few pixels wastes most
//! of what a rasterizer does for it. All crowds of one finish share a canvas in each view.

use super::{
    lists::{COMMAND_BYTES, Judged, List, zeros},
    resident::TABLES_SET,
};
use crate::{coat::Coat, shaders};
use bunraku::{
    Result, Shader,
    gpu::{Blend, ComputePipeline, Device, RasterDesc, RasterPipeline, vk},
    graph::{Buffer, FrameGraph, Image},
    render::{COLOR_FORMAT, DEPTH_FORMAT, SHADOW_FORMAT},
};
use bytemuck::{Pod, Zeroable};

/// As in `canvas.glsl`.
const TILE: u32 = 32;
const VERTICES_PER_TILE: u32 = 6;

/// What the camera's canvas is lit with, besides its pixels.
#[repr(C)]
#[derive(Clone, Copy, PartialEq, Pod, Zeroable)]
pub(super) struct Finish {
    pub(super) coat: Coat,
    pub(super) brightest_glow: f32,
}

pub(super) struct Canvases {
    camera: Pipelines,
    shadow: Pipelines,
}

struct Pipelines {
    /// For impostors and for specks.
    splats: [ComputePipeline; 2],
    show: RasterPipeline,
    /// Of the passes of those three.
    names: [&'static str; 3],
    words_per_pixel: usize,
}

pub(super) struct Canvas<'a> {
    pipelines: &'a Pipelines,
    buffer: Buffer,
    view: u32,
    tiles: u32,
}

impl Canvases {
    pub(super) fn new(device: &Device) -> Result<Self> {
        let splats = |for_shadow| -> Result<_> {
            let splat =
                |specks| device.compute_pipeline(shaders::SPLAT_COMP, &[for_shadow, specks]);
            Ok([splat(0)?, splat(1)?])
        };
        let tiles = |fragment: Shader, for_shadow, depth| {
            RasterDesc::new(shaders::TILES_VERT)
                .fragment(fragment)
                .specialization(&[for_shadow])
                .depth(depth, vk::CompareOp::GREATER_OR_EQUAL, true)
        };
        let color =
            tiles(shaders::CANVAS_COLOR_FRAG, 0, DEPTH_FORMAT).color(COLOR_FORMAT, Blend::Replace);
        let shadow = tiles(shaders::CANVAS_SHADOW_FRAG, 1, SHADOW_FORMAT);
        Ok(Self {
            camera: Pipelines {
                splats: splats(0)?,
                show: device.raster_pipeline("crowd canvas", &color)?,
                names: ["crowd impostors", "crowd specks", "crowd canvas"],
                words_per_pixel: 3,
            },
            shadow: Pipelines {
                splats: splats(1)?,
                show: device.raster_pipeline("crowd shadow canvas", &shadow)?,
                names: ["crowd shadow impostors", "crowd shadow specks", "crowd shadow canvas"],
                words_per_pixel: 1,
            },
        })
    }

    pub(super) fn for_camera(&self, graph: &mut FrameGraph, size: [u32; 2]) -> Canvas<'_> {
        Canvas::new(graph, &self.camera, 0, size)
    }

    pub(super) fn for_cascade(
        &self,
        graph: &mut FrameGraph,
        view: u32,
        size: [u32; 2],
    ) -> Canvas<'_> {
        Canvas::new(graph, &self.shadow, view, size)
    }
}

impl<'a> Canvas<'a> {
    fn new(graph: &mut FrameGraph, pipelines: &'a Pipelines, view: u32, size: [u32; 2]) -> Self {
        let [width, height] = size;
        let tiles = width.div_ceil(TILE) * height.div_ceil(TILE);
        let words = tiles as usize + width as usize * height as usize * pipelines.words_per_pixel;
        Self { pipelines, buffer: zeros(graph, "crowd canvas", words), view, tiles }
    }

    /// Adds the impostors and the specks of a list.
    pub(super) fn splat(&mut self, graph: &mut FrameGraph, crowd: &Judged, list: List) {
        for (level, pipeline) in self.pipelines.splats.iter().enumerate() {
            crowd
                .pass(graph, self.pipelines.names[level], pipeline)
                .read("commands", list.commands)
                .indirect(list.commands)
                .read("entries", list.entries)
                .modify("canvas", &mut self.buffer)
                .constants(self.view)
                .commands(|commands| {
                    commands.bind_group(TABLES_SET, &crowd.resident.tables);
                    commands.dispatch_indirect(list.commands, level as u64 * COMMAND_BYTES);
                });
        }
    }

    /// Carries it into the view's images. Only the camera has `color`.
    pub(super) fn show(
        self,
        graph: &mut FrameGraph,
        color: Option<(&mut Image, Finish)>,
        depth: &mut Image,
    ) {
        let mut pass = graph.raster(self.pipelines.names[2]).read("canvas", self.buffer);
        if let Some((color, finish)) = color {
            pass = pass.color(color).constants(finish);
        }
        pass.depth(depth).commands(|commands| {
            commands.pipeline(&self.pipelines.show);
            commands.draw(0..self.tiles * VERTICES_PER_TILE, 0..1);
        });
    }
}
