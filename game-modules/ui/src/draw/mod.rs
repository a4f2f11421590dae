//! The one pass that draws the debug shapes and the UI over the finished picture.

mod atlas;
mod bitmap;
mod canvas;
mod paint;
mod skin;
mod textures;

pub(crate) use bitmap::Bitmap;
pub(crate) use paint::KNOB;

use crate::{
    Theme, UiSettings,
    debug::Segment,
    shaders,
    state::{Rate, Shared, State},
    tree::{Level, Pin, SCREEN},
};
use bunraku::{
    FrameStats,
    gpu::{Blend, RasterDesc, RasterPipeline, SamplerDesc, vk},
    graph::FrameGraph,
    math::{UVec2, Vec4Swizzles},
    prelude::*,
    render::{FrameTargets, RenderFeature, RenderPoint, RenderSetup},
};
use canvas::{Canvas, Quad};
use paint::Painter;
use skin::Palette;
use std::mem::offset_of;
use textures::Textures;

const LEVELS: [Level; 4] = [Level::Hud, Level::Menu, Level::Loading, Level::Toast];

/// A node that is pinned in the world, and in front of the camera.
struct Sighted {
    distance: f32,
    rate: Rate,
    index: usize,
    /// In whole pixels, so that its text stays sharp.
    pixel: Vec2,
}

pub(crate) struct Overlay {
    quad_pipeline: RasterPipeline,
    line_pipeline: RasterPipeline,
    canvas: Canvas,
    textures: Textures,
    segments: Vec<Segment>,
    sighted: Vec<Sighted>,
}

impl RenderFeature for Overlay {
    fn new(setup: &RenderSetup<'_>) -> Result<Self> {
        use vk::Format as F;
        let build = |name, vertex, fragment, stride: usize, attributes: &[(F, usize)]| {
            let attributes: Vec<_> =
                (0..).zip(attributes).map(|(index, it)| (index, it.0, it.1 as u32)).collect();
            let desc = RasterDesc::new(vertex)
                .fragment(fragment)
                .topology(vk::PrimitiveTopology::TRIANGLE_STRIP)
                .instance_stream(stride as u32, &attributes)
                .color(setup.output_format, Blend::Premultiplied);
            setup.device.raster_pipeline(name, &desc)
        };
        let quad = [
            (F::R32G32B32A32_SFLOAT, offset_of!(Quad, rect)),
            (F::R32G32B32A32_SFLOAT, offset_of!(Quad, clip)),
            (F::R32G32B32A32_SFLOAT, offset_of!(Quad, texels)),
            (F::R32G32B32A32_SFLOAT, offset_of!(Quad, shape)),
            (F::R8G8B8A8_UNORM, offset_of!(Quad, top)),
            (F::R8G8B8A8_UNORM, offset_of!(Quad, bottom)),
            (F::R8G8B8A8_UNORM, offset_of!(Quad, border)),
            (F::R16G16_UINT, offset_of!(Quad, source)),
        ];
        let segment = [
            (F::R32G32B32A32_SFLOAT, offset_of!(Segment, from)),
            (F::R32G32B32_SFLOAT, offset_of!(Segment, to)),
            (F::R32_UINT, offset_of!(Segment, is_on_top)),
            (F::R8G8B8A8_UNORM, offset_of!(Segment, color)),
        ];
        let (quad_size, segment_size) = (size_of::<Quad>(), size_of::<Segment>());
        use shaders::{LINE_FRAG, LINE_VERT, QUAD_FRAG, QUAD_VERT};
        Ok(Self {
            quad_pipeline: build("ui", QUAD_VERT, QUAD_FRAG, quad_size, &quad)?,
            line_pipeline: build("debug lines", LINE_VERT, LINE_FRAG, segment_size, &segment)?,
            canvas: Canvas::default(),
            textures: Textures::new(),
            segments: Vec::new(),
            sighted: Vec::new(),
        })
    }

    fn add_passes(
        &mut self,
        point: RenderPoint,
        graph: &mut FrameGraph,
        targets: &mut FrameTargets,
        game: &Context,
    ) -> Result<()> {
        if point != RenderPoint::Overlay {
            return Ok(());
        }
        let shared = Shared::of(game);
        let state = &mut *shared.lock();
        let size = UVec2::from(targets.color.size()).as_vec2();
        let settings = game.settings.get::<UiSettings>();
        let units = settings.canvas(&game.input);

        self.segments.clear();
        if settings.debug_shapes {
            self.segments.extend(state.lasting_segments.iter().map(|(_, segment)| segment));
            self.segments.extend(state.segments.iter().flatten());
        }
        Rate::ALL.into_iter().for_each(|rate| state.lay_out(rate, game.settings.get(), units));
        self.sight(state, game, size);
        self.textures.begin_frame(&state.typesetter);
        self.paint(state, game, size, size / units);
        if self.textures.make_room() {
            self.paint(state, game, size, size / units);
        }
        self.textures.upload(graph, !self.canvas.quads.is_empty())?;
        if !(self.segments.is_empty() && self.canvas.quads.is_empty()) {
            self.declare(graph, targets, size, (size / units).min_element());
        }
        Ok(())
    }

    fn add_stats(&mut self, _: &FrameGraph, stats: &mut FrameStats) {
        stats.counts.insert("ui_quads", vec![self.canvas.quads.len() as u64]);
        stats.counts.insert("ui_atlas_pages", vec![self.textures.page_count() as u64]);
        stats.counts.insert("debug_lines", vec![self.segments.len() as u64]);
    }
}

impl Overlay {
    /// Projects the pins in the world, and sorts them from far to near.
    fn sight(&mut self, state: &State, game: &Context, size: Vec2) {
        self.sighted.clear();
        let Some(view) = game.viewpoint().filter(|_| game.scenes.loading().is_none()) else {
            return;
        };
        let clip_from_world = view.clip_from_world(size.x / size.y);
        let places = game.world.view::<&GlobalTransform>();
        for rate in Rate::ALL {
            let nodes = state.trees[rate as usize].nodes.iter().enumerate().skip(1);
            self.sighted.extend(nodes.filter_map(|(index, node)| {
                let Some(Pin::World(entity, offset)) = node.shape.pin else { return None };
                let base = entity.map_or(Some(Default::default()), |entity| {
                    places.get(entity).map(GlobalTransform::position)
                })?;
                let point = (base + offset.as_dvec3() - view.position).as_vec3();
                let clip = clip_from_world * point.extend(1.0);
                let pixel = ((clip.xy() / clip.w + 1.0) / 2.0 * size).round();
                let is_seen = clip.z <= clip.w && pixel.is_finite();
                is_seen.then(|| Sighted { distance: point.dot(view.forward()), rate, index, pixel })
            }));
        }
        let order = |it: &Sighted| (it.rate as usize, it.index);
        self.sighted.sort_unstable_by(|a, b| {
            b.distance.total_cmp(&a.distance).then_with(|| order(a).cmp(&order(b)))
        });
    }

    fn paint(&mut self, state: &mut State, game: &Context, size: Vec2, scale: Vec2) {
        self.canvas.clear();
        let mut painter = Painter {
            canvas: &mut self.canvas,
            textures: &mut self.textures,
            typesetter: &mut state.typesetter,
            interaction: &state.interaction,
            palette: Palette::new(game.settings.get::<Theme>()),
            size,
            scale,
            origin: Vec2::ZERO,
        };
        for sighted in &self.sighted {
            painter.root(&state.trees[sighted.rate as usize], sighted.index, sighted.pixel);
        }
        // No tick or step runs while a scene loads, so what they declared is out of date.
        let rates: &[Rate] =
            if game.scenes.loading().is_some() { &[Rate::Frame] } else { &Rate::ALL };
        for level in LEVELS {
            for tree in rates.iter().map(|rate| &state.trees[*rate as usize]) {
                let roots = tree.children(SCREEN).filter(|it| !tree[*it].is_in_world());
                for root in roots.filter(|root| tree[*root].level == level) {
                    painter.root(tree, root, Vec2::ZERO);
                }
            }
        }
    }

    fn declare(&self, graph: &mut FrameGraph, targets: &mut FrameTargets, size: Vec2, unit: f32) {
        let (segments, quads) = (&self.segments, &self.canvas.quads);
        let segment_buffer = (!segments.is_empty()).then(|| graph.upload("debug lines", segments));
        let quad_buffer = (!quads.is_empty()).then(|| graph.upload("ui quads", quads));
        let mut pass = graph.raster("ui").color(&mut targets.color);
        if let Some(buffer) = segment_buffer {
            let sampler = SamplerDesc::NEAREST_CLAMP;
            pass = pass.vertices(buffer).sample("scene_depth", targets.depth, sampler);
        }
        if let Some(buffer) = quad_buffer {
            pass = pass.vertices(buffer);
        }
        pass.commands(|commands| {
            if let Some(buffer) = segment_buffer {
                commands.pipeline(&self.line_pipeline);
                commands.constants(size.extend(unit));
                commands.vertex_buffer(0, buffer, 0);
                commands.draw(0..4, 0..segments.len() as u32);
            }
            let Some(buffer) = quad_buffer else { return };
            commands.pipeline(&self.quad_pipeline);
            commands.constants(size);
            commands.vertex_buffer(0, buffer, 0);
            for (sheet, quads) in self.canvas.batches() {
                if let Some(group) = self.textures.group(sheet) {
                    commands.bind_group(2, group);
                    commands.draw(0..4, quads);
                }
            }
        });
    }
}
