//! Point lights, and the list of the point and spot lights in each cell of the view.

use crate::{FrameInput, RenderError, Viewpoint, layout::shader_struct};
use bunraku_gpu::{ComputePipeline, Device};
use bunraku_graph::FrameGraph;
use bunraku_shaders::render::CLUSTERS_COMP;
use glam::{DVec3, Vec2, Vec3, Vec4};

/// The most point lights that one picture shows. Past it the farthest go out, with a warning.
pub const MAX_POINT_LIGHTS: usize = 1024;
/// As in `clusters.glsl`.
const CLUSTER_GRID: [u32; 3] = [16, 9, 24];

/// A light that shines from an entity's position in all directions. It casts no shadow.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct PointLight {
    /// Linear colour.
    pub color: Vec3,
    /// At one metre it lights a surface as a sun of this intensity does.
    pub intensity: f32,
    /// The distance in metres at which it has faded to nothing.
    pub range: f32,
    /// The distance in metres within which it gets no brighter.
    pub radius: f32,
}

impl PointLight {
    /// A small light with a range of 10 m.
    pub fn new(color: Vec3, intensity: f32) -> Self {
        Self { color, intensity, range: 10.0, radius: 0.1 }
    }

    /// Sets [`Self::range`].
    #[must_use]
    pub fn with_range(self, range: f32) -> Self {
        Self { range, ..self }
    }
}

/// A point light and its world position.
pub type PlacedLight = (PointLight, DVec3);

shader_struct! {
    struct LightRow as "PointLight" in CLUSTERS_COMP, tested by light_matches {
        position: Vec3,
        range: f32,
        color: Vec3,
        radius: f32,
    }
}

/// The four planes at the edges of the picture, facing inward.
pub(super) struct ViewSides([Vec4; 4]);

impl ViewSides {
    pub(super) fn new(viewpoint: &Viewpoint, size: Vec2) -> Self {
        let rows = viewpoint.clip_from_world(size.x / size.y).transpose();
        Self([rows.x_axis, -rows.x_axis, rows.y_axis, -rows.y_axis].map(|row| {
            let plane = rows.w_axis + row;
            plane / plane.truncate().length()
        }))
    }

    /// `ball` is a centre, relative to the camera, and a radius.
    pub(super) fn are_reached_by(&self, ball: Vec4) -> bool {
        self.0.iter().all(|plane| plane.dot(ball.with_w(1.0)) > -ball.w)
    }
}

pub(crate) struct Lights {
    pipeline: ComputePipeline,
    visible: Vec<LightRow>,
    has_warned: bool,
}

impl Lights {
    pub(crate) fn new(device: &Device) -> Result<Self, RenderError> {
        let pipeline = device.compute_pipeline(CLUSTERS_COMP, &[])?;
        Ok(Self { pipeline, visible: Vec::new(), has_warned: false })
    }

    /// Offers the lights that reach into the view to every pass, and returns their number.
    pub(crate) fn share(
        &mut self,
        graph: &mut FrameGraph,
        input: &FrameInput<'_>,
        size: Vec2,
    ) -> u32 {
        let sides = ViewSides::new(&input.viewpoint, size);
        let lights = input.lights.iter().map(|(light, position)| LightRow {
            position: (*position - input.viewpoint.position).as_vec3(),
            range: light.range,
            color: light.color * light.intensity,
            radius: light.radius,
        });
        self.visible.clear();
        self.visible.extend(lights.filter(|light| {
            let is_near = sides.are_reached_by(light.position.extend(light.range));
            let is_finite = (light.position + light.color + light.radius).is_finite();
            light.range > 0.0 && light.color.max_element() > 0.0 && is_near && is_finite
        }));
        self.keep_nearest();
        let buffer = graph.upload("point lights", &self.visible);
        graph.share("point_lights", buffer);
        self.visible.len() as u32
    }

    /// Offers each cell's lights to every later pass.
    pub(crate) fn cluster(&self, graph: &mut FrameGraph, spot_count: u32) {
        let mut clusters = graph.upload::<u32>("no light clusters", &[]);
        let words_each = self.visible.len().div_ceil(32) as u32 + spot_count.div_ceil(32);
        if words_each > 0 {
            let words = CLUSTER_GRID.iter().product::<u32>() * words_each;
            clusters = graph.buffer("light clusters", 4 * u64::from(words));
            graph
                .compute("cluster lights", &self.pipeline)
                .write("clusters", &mut clusters)
                .dispatch_threads(CLUSTER_GRID);
        }
        graph.share("light_clusters", clusters);
    }

    fn keep_nearest(&mut self) {
        if self.visible.len() <= MAX_POINT_LIGHTS {
            return;
        }
        if !std::mem::replace(&mut self.has_warned, true) {
            log::warn!(
                "{} point lights reach the view, and only the nearest {MAX_POINT_LIGHTS} shine; shorten their ranges",
                self.visible.len()
            );
        }
        let distance = |light: &LightRow| light.position.length_squared();
        self.visible.sort_unstable_by(|a, b| distance(a).total_cmp(&distance(b)));
        self.visible.truncate(MAX_POINT_LIGHTS);
    }
}
