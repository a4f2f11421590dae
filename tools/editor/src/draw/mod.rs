//! Draws the panels over the finished picture: a pass for each run of triangles with one texture.

mod textures;

use crate::{Session, shaders};
use bunraku::{
    gpu::{Blend, RasterDesc, RasterPipeline, SamplerDesc, vk},
    graph::{FrameGraph, Image},
    prelude::*,
    render::{FrameTargets, RenderFeature, RenderPoint, RenderSetup},
};
use egui::{
    ClippedPrimitive, Rect, TextureId, TexturesDelta,
    epaint::{ClippedShape, Primitive, Vertex},
};
use std::{mem::offset_of, ops::Range};
use textures::{Sheets, Textures};

/// What the last run of the panels left to draw.
#[derive(Default)]
pub(crate) struct Painting {
    shapes: Vec<ClippedShape>,
    pixels_per_point: f32,
    sheets: Sheets,
    /// Images of this frame, by their `TextureId::User`.
    pub(crate) frame_images: Vec<(u64, Image)>,
    /// Since the panels last ran.
    frames: u32,
}

impl Painting {
    /// Comes before each frame's own run.
    pub(crate) fn clear(&mut self) {
        self.shapes.clear();
        self.frame_images.clear();
        self.frames = self.frames.saturating_add(1);
    }

    /// Whether the last frame showed nothing of the editor.
    pub(crate) fn was_blank(&self) -> bool {
        self.frames > 1 || self.pixels_per_point == 0.0
    }

    /// Whether this frame shows nothing of it.
    #[cfg(test)]
    pub(crate) fn is_stale(&self) -> bool {
        self.frames > 0
    }

    pub(crate) fn update(&mut self, shapes: Vec<ClippedShape>, delta: TexturesDelta, scale: f32) {
        (self.shapes, self.pixels_per_point, self.frames) = (shapes, scale, 0);
        self.sheets.apply(delta);
    }
}

struct Draw {
    texture: TextureId,
    /// Its corner and size, in pixels.
    scissor: [[u32; 2]; 2],
    indices: Range<u32>,
}

pub(crate) struct Overlay {
    pipeline: RasterPipeline,
    textures: Textures,
    vertices: Vec<Vertex>,
    indices: Vec<u32>,
    draws: Vec<Draw>,
}

impl RenderFeature for Overlay {
    fn new(setup: &RenderSetup<'_>) -> Result<Self> {
        let attributes = [
            (0, vk::Format::R32G32_SFLOAT, offset_of!(Vertex, pos) as u32),
            (1, vk::Format::R32G32_SFLOAT, offset_of!(Vertex, uv) as u32),
            (2, vk::Format::R8G8B8A8_UNORM, offset_of!(Vertex, color) as u32),
        ];
        let desc = RasterDesc::new(shaders::PANELS_VERT)
            .fragment(shaders::PANELS_FRAG)
            .vertex_stream(size_of::<Vertex>() as u32, &attributes)
            .color(setup.output_format, Blend::Premultiplied);
        Ok(Self {
            pipeline: setup.device.raster_pipeline("editor", &desc)?,
            textures: Textures::default(),
            vertices: Vec::new(),
            indices: Vec::new(),
            draws: Vec::new(),
        })
    }

    fn add_passes(
        &mut self,
        point: RenderPoint,
        graph: &mut FrameGraph,
        targets: &mut FrameTargets,
        game: &Context,
    ) -> Result<()> {
        let (RenderPoint::Overlay, Some(session)) = (point, Session::of(game)) else {
            return Ok(());
        };
        let state = &mut *session.lock();
        let painting = &mut state.painting;
        if painting.shapes.is_empty() {
            return Ok(());
        }
        let shapes = std::mem::take(&mut painting.shapes);
        let meshes = state.egui.tessellate(shapes, painting.pixels_per_point);
        self.gather(meshes, state.desk.picture, targets.color.size());
        self.textures.upload(&painting.sheets, graph)?;
        if !self.draws.is_empty() {
            self.declare(graph, &mut targets.color, painting, state.desk.picture);
        }
        Ok(())
    }
}

impl Overlay {
    /// While a recording plays, `size` may be unlike the one that the panels were laid out for.
    fn gather(&mut self, meshes: Vec<ClippedPrimitive>, picture: Rect, size: [u32; 2]) {
        self.vertices.clear();
        self.indices.clear();
        self.draws.clear();
        let scale = egui::vec2(size[0] as f32, size[1] as f32) / picture.size();
        let pixel = |at: egui::Pos2| {
            [0, 1].map(|axis| ((at[axis] * scale[axis]).round() as u32).min(size[axis]))
        };
        for ClippedPrimitive { clip_rect, primitive } in meshes {
            let Primitive::Mesh(mesh) = primitive else { continue };
            let (corner, end) = (pixel(clip_rect.min), pixel(clip_rect.max));
            let extent = [0, 1].map(|axis| end[axis].saturating_sub(corner[axis]));
            if extent.contains(&0) || mesh.indices.is_empty() {
                continue;
            }
            let (base, first) = (self.vertices.len() as u32, self.indices.len() as u32);
            self.vertices.extend_from_slice(&mesh.vertices);
            self.indices.extend(mesh.indices.iter().map(|index| base + index));
            let indices = first..self.indices.len() as u32;
            self.draws.push(Draw { texture: mesh.texture_id, scissor: [corner, extent], indices });
        }
    }

    fn declare(
        &self,
        graph: &mut FrameGraph,
        target: &mut Image,
        painting: &Painting,
        picture: Rect,
    ) {
        let vertices = graph.upload("editor vertices", &self.vertices);
        let indices = graph.upload("editor indices", &self.indices);
        let glyphs = self.textures.import(TextureId::default(), &painting.sheets, graph);
        for draws in self.draws.chunk_by(|a, b| a.texture == b.texture) {
            let (sheet, least_alpha) = match draws[0].texture {
                TextureId::Managed(0) => (glyphs, 0.0),
                TextureId::User(id) => {
                    let found = painting.frame_images.iter().rfind(|(other, _)| *other == id);
                    (found.map(|(_, image)| (*image, SamplerDesc::LINEAR_CLAMP)), 1.0)
                }
                id => (self.textures.import(id, &painting.sheets, graph), 0.0),
            };
            let Some((sheet, sampler)) = sheet else { continue };
            let pass = graph.raster("editor").color(target).sample("sheet", sheet, sampler);
            pass.vertices(vertices).indices(indices).commands(|commands| {
                commands.pipeline(&self.pipeline);
                commands.constants([picture.width(), picture.height(), least_alpha]);
                commands.vertex_buffer(0, vertices, 0);
                commands.index_buffer(indices);
                for Draw { scissor: [corner, extent], indices, .. } in draws {
                    commands.scissor(*corner, *extent);
                    commands.draw_indexed(indices.clone(), 0, 0..1);
                }
            });
        }
    }
}
