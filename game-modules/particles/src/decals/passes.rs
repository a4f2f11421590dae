//! Draws a box for each decal, which paints what the depth image holds inside it.

use super::{Decal, DecalSettings};
use crate::{pictures::Pictures, shaders, view::View};
use bunraku::{
    gpu::{Blend, ImageDesc, RasterDesc, RasterPipeline, vk},
    graph::{FrameGraph, RasterPass},
    prelude::*,
    render::{COLOR_FORMAT, FrameTargets, RenderFeature, RenderPoint, RenderSetup},
};
use bytemuck::{Pod, Zeroable};
use std::cmp::Reverse;

const GROUND_FORMAT: vk::Format = vk::Format::R8_UNORM;
const BOX_VERTICES: u32 = 36;
/// The share of `decals.distance` over which they fade.
const DISTANCE_FADE: f32 = 0.2;

/// The order, and then the age: the least lies at the bottom.
type Rank = (i32, Reverse<u64>, Entity);

/// `Decal` of `decal.glsl`.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
struct Row {
    axes: [Vec4; 3],
    center: Vec3,
    hole: f32,
    color: Vec4,
    picture: Vec3,
    softness: f32,
    arc: f32,
    roughness: f32,
    glows: u32,
    padding: u32,
}

impl Row {
    /// `None` for a decal that cannot show.
    fn new(decal: &Decal, place: &GlobalTransform, game: &Context, view: &View) -> Option<Self> {
        let (scale, rotation, _) = place.affine().to_scale_rotation_translation();
        let extent = Vec3::new(decal.extent.x, decal.reach, decal.extent.y) * scale.abs().as_vec3();
        let (center, limit) =
            (view.relative(place.position()), game.settings.get::<DecalSettings>().distance);
        let nearness = (limit + extent.length() - center.length()) / (DISTANCE_FADE * limit);
        let alpha = decal.color.w.min(1.0)
            * decal.presence(game.clocks.step_fraction())
            * nearness.min(1.0);
        let shows =
            alpha > 0.0 && limit > 0.0 && extent.cmpgt(Vec3::ZERO).all() && extent.is_finite();
        (shows && view.may_see(center, extent.length())).then(|| Self {
            axes: [0, 1, 2]
                .map(|axis| (rotation.as_quat() * Vec3::AXES[axis]).extend(extent[axis])),
            center,
            hole: decal.hole / decal.extent.x,
            color: decal.color.max(Vec4::ZERO).with_w(alpha),
            softness: decal.softness / decal.extent.min_element(),
            arc: decal.arc / 2.0,
            roughness: decal.roughness,
            glows: decal.glows.into(),
            ..Self::zeroed()
        })
    }
}

pub(super) struct DecalPasses {
    ground: RasterPipeline,
    /// For frames with no lit decal, and with some.
    paint: [RasterPipeline; 2],
    pictures: Pictures,
    ranked: Vec<(Rank, Row)>,
    rows: Vec<Row>,
}

impl DecalPasses {
    fn gather(&mut self, game: &Context, view: &View) {
        for (entity, decal, place) in &mut game.world.query::<(Entity, &Decal, &GlobalTransform)>()
        {
            if let Some(row) = Row::new(decal, place, game, view) {
                let row = Row { picture: self.pictures.find(decal.image.as_ref()), ..row };
                self.ranked.push(((decal.order, Reverse(decal.steps), entity), row));
            }
        }
        self.ranked.sort_unstable_by_key(|(rank, _)| *rank);
        self.rows.clear();
        self.rows.extend(self.ranked.drain(..).map(|(_, row)| row));
    }

    fn draw(&mut self, graph: &mut FrameGraph, targets: &mut FrameTargets) -> Result<()> {
        let (pictures, decals) = (self.pictures.import(graph)?, graph.upload("decals", &self.rows));
        let draw_boxes = |pass: RasterPass<'_>, pipeline| {
            pass.read("decals", decals).commands(|commands| {
                commands.pipeline(pipeline);
                commands.draw(0..BOX_VERTICES * self.rows.len() as u32, 0..1);
            });
        };
        let mut ground = graph.image("ground", ImageDesc::new(GROUND_FORMAT, targets.color.size()));
        let pass = graph.raster("find ground").read("radiance", targets.color);
        draw_boxes(pass.clear_color(&mut ground, [0.0; 4]), &self.ground);

        let pass = graph.raster("decals").color(&mut targets.color).read("depths", targets.depth);
        let paint = &self.paint[usize::from(self.rows.iter().any(|row| row.glows == 0))];
        draw_boxes(pass.read("ground", ground).read("pictures", pictures), paint);
        Ok(())
    }
}

impl RenderFeature for DecalPasses {
    fn new(setup: &RenderSetup<'_>) -> Result<Self> {
        let boxes = |fragment| {
            RasterDesc::new(shaders::DECAL_VERT).fragment(fragment).cull(vk::CullModeFlags::FRONT)
        };
        let ground = boxes(shaders::GROUND_FRAG).color(GROUND_FORMAT, Blend::Replace);
        let paint = |is_lit| {
            let desc = boxes(shaders::DECAL_FRAG).color(COLOR_FORMAT, Blend::Premultiplied);
            setup.device.raster_pipeline("decals", &desc.specialization(&[is_lit]))
        };
        Ok(Self {
            ground: setup.device.raster_pipeline("find ground", &ground)?,
            paint: [paint(0)?, paint(1)?],
            pictures: Pictures::new("decal images", 1),
            ranked: Vec::new(),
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
        if point != RenderPoint::Decals {
            return Ok(());
        }
        self.gather(game, &View::of(game, targets));
        if self.rows.is_empty() { Ok(()) } else { self.draw(graph, targets) }
    }
}
