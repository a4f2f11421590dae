//! Finds the edges of the marked models, and paints by the exact distance to them, which one pass
//! along rows and one along columns give.

use super::Chosen;
use crate::{shaders, view::View};
use bunraku::{
    DisplaySettings,
    gpu::{Blend, ImageDesc, RasterDesc, RasterPipeline, vk},
    graph::{FrameGraph, RasterPass},
    math::{BVec3, DAffine3},
    prelude::*,
    render::{
        COLOR_FORMAT, FrameTargets, MARK_FORMAT, Marks, RenderFeature, RenderPoint, RenderSetup,
    },
};
use bytemuck::{Pod, Zeroable};

const ROWS_FORMAT: vk::Format = vk::Format::R32_UINT;
/// Pixels.
const WIDEST: f32 = 32.0;

/// `Outline` of `outline.glsl`.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
struct Row {
    low: Vec2,
    high: Vec2,
    color: Vec4,
    width: f32,
    shows_through_walls: u32,
    padding: [u32; 2],
}

impl Row {
    /// Grows its area to hold a model.
    fn include(&mut self, model: &ModelInstance, place: DAffine3, margin: f32, view: &View) {
        let (bounds, line) = (model.bounds(), (self.width + 2.0) * 2.0 / view.size);
        let side = |corner: u32| BVec3::new(corner & 1 != 0, corner & 2 != 0, corner & 4 != 0);
        let corners = (0..8).map(|corner| Vec3::select(side(corner), bounds.max, bounds.min));
        let corners =
            corners.map(|corner| view.relative(place.transform_point3(corner.as_dvec3())));
        let (low, high) =
            corners.fold((Vec3::MAX, Vec3::MIN), |(low, high), it| (low.min(it), high.max(it)));
        let (low, high) = (low - margin, high + margin);
        if !view.may_see(low.midpoint(high), low.distance(high) / 2.0) {
            return;
        }
        for corner in 0..8 {
            let clip = view.clip_from_world * Vec3::select(side(corner), high, low).extend(1.0);
            // A box that reaches behind the camera may cover any of the picture.
            let spread = if clip.w > 1e-4 { line } else { Vec2::splat(2.0) };
            let point =
                (Vec2::new(clip.x, clip.y) / clip.w.max(1e-4)).clamp(Vec2::NEG_ONE, Vec2::ONE);
            (self.low, self.high) = (self.low.min(point - spread), self.high.max(point + spread));
        }
    }
}

pub(super) struct OutlinePasses {
    edges: RasterPipeline,
    along_rows: RasterPipeline,
    paint: RasterPipeline,
    chosen: Chosen,
    rows: Vec<Row>,
}

impl OutlinePasses {
    fn gather(&mut self, game: &Context, view: &View) {
        self.chosen.choose(game);
        let (chosen, scale) = (&self.chosen, game.settings.get::<DisplaySettings>().render_scale);
        self.rows.clear();
        self.rows.extend(chosen.outlines.iter().map(|(_, outline)| Row {
            low: Vec2::MAX,
            high: Vec2::MIN,
            color: outline.color.clamp(Vec4::ZERO, Vec3::splat(60_000.0).extend(1.0)),
            width: outline.width.min(WIDEST) * scale,
            shows_through_walls: outline.shows_through_walls.into(),
            padding: [0; 2],
        }));
        let models =
            game.world.view::<(&ModelInstance, Option<&GlobalTransform>, Option<&MaterialHooks>)>();
        for (entity, index) in &chosen.members {
            if let Some((model, place, hooks)) = models.get(*entity) {
                let place = place.map_or(DAffine3::IDENTITY, GlobalTransform::affine);
                self.rows[usize::from(*index)].include(
                    model,
                    place,
                    hooks.map_or(0.0, |it| it.margin),
                    view,
                );
            }
        }
        for row in self.rows.iter_mut().filter(|row| row.low.x > row.high.x) {
            *row = Row::zeroed();
        }
    }

    fn draw(&self, graph: &mut FrameGraph, targets: &mut FrameTargets, marks: Marks) {
        let reach = self.rows.iter().map(|row| row.width.ceil() as i32).max().unwrap_or(0);
        if reach == 0 {
            return;
        }
        let (outlines, depth) = (graph.upload("outlines", &self.rows), targets.depth);
        let draw_areas = |pass: RasterPass<'_>, pipeline| {
            let pass =
                pass.read("outlines", outlines).read("marks", marks.numbers).constants(reach);
            pass.offer("mark_depths", marks.depth).offer("depths", depth).commands(|commands| {
                commands.pipeline(pipeline);
                commands.draw(0..6 * self.rows.len() as u32, 0..1);
            });
        };
        let mut edges = graph.image_like("outline edges", marks.numbers);
        draw_areas(graph.raster("outline edges").clear_color(&mut edges, [0.0; 4]), &self.edges);
        let mut rows = graph.image("outline rows", ImageDesc::new(ROWS_FORMAT, edges.size()));
        let pass = graph.raster("outline rows").read("edges", edges);
        draw_areas(pass.clear_color(&mut rows, [0.0; 4]), &self.along_rows);
        draw_areas(
            graph.raster("outlines").read("rows", rows).color(&mut targets.color),
            &self.paint,
        );
    }
}

impl RenderFeature for OutlinePasses {
    fn new(setup: &RenderSetup<'_>) -> Result<Self> {
        let build = |name, fragment, format, blend| {
            let areas = RasterDesc::new(shaders::OUTLINE_VERT).fragment(fragment);
            setup.device.raster_pipeline(name, &areas.color(format, blend))
        };
        Ok(Self {
            edges: build("outline edges", shaders::EDGES_FRAG, MARK_FORMAT, Blend::Replace)?,
            along_rows: build("outline rows", shaders::ROWS_FRAG, ROWS_FORMAT, Blend::Replace)?,
            paint: build("outlines", shaders::OUTLINE_FRAG, COLOR_FORMAT, Blend::Premultiplied)?,
            chosen: Chosen::default(),
            rows: Vec::new(),
        })
    }

    fn add_passes(
        &mut self,
        point: RenderPoint,
        graph: &mut FrameGraph,
        targets: &mut FrameTargets,
        game: &Context,
    ) -> Result<()> {
        if let (RenderPoint::PostProcess, Some(marks)) = (point, targets.marks) {
            self.gather(game, &View::of(game, targets));
            self.draw(graph, targets, marks);
        }
        Ok(())
    }
}
