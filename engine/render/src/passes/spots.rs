//! Spot lights, and the shadow maps of the nearest few.

use super::{lights::ViewSides, meshes::MeshDraws, shadows::MIN_SIZE};
use crate::{FrameInput, SHADOW_FORMAT, layout::shader_struct, scene::pipelines::MeshPass};
use bunraku_gpu::{ImageDesc, SamplerDesc};
use bunraku_graph::{FrameGraph, Image};
use glam::{DVec3, Mat4, Quat, Vec2, Vec3, Vec4};
use std::f32::consts::FRAC_PI_4;

/// The most spot lights that one picture shows. Past it the farthest go out, with a warning.
pub const MAX_SPOT_LIGHTS: usize = 256;
/// As in `cull/types.glsl`. They take the cascades' places in the `frame` block.
pub(crate) const MAX_SHADOWED: usize = 4;
const PASS_NAMES: [&str; MAX_SHADOWED] =
    ["spot shadow 0", "spot shadow 1", "spot shadow 2", "spot shadow 3"];
/// Radians from the axis. One map cannot hold a half space.
const ANGLES: (f32, f32) = (0.005, 1.4);
/// As in `spots.glsl`: the share of its range at which a light's shadows start.
const NEAR_SHARE: f32 = 1.0 / 64.0;
/// Texels left free around the cone for the filter and the normal offset.
const BORDER: f32 = 4.0;
/// The last shadow fades as the next light comes within this share of its light's distance.
const HANDOVER: f32 = 0.2;

/// A light that shines in a cone along its entity's -Z, as a camera looks, and casts shadows.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct SpotLight {
    /// Linear colour.
    pub color: Vec3,
    /// At one metre on its axis it lights a surface as a sun of this intensity does.
    pub intensity: f32,
    /// The distance in metres at which it has faded to nothing.
    pub range: f32,
    /// The distance in metres within which it gets no brighter.
    pub radius: f32,
    /// Radians from the axis at which it starts to fade.
    pub inner_angle: f32,
    /// Radians from the axis at which it has faded to nothing, up to 1.4.
    pub outer_angle: f32,
    /// Whether it asks for one of the `shadows.spots` shadow maps, which go to the nearest lights.
    pub casts_shadows: bool,
}

impl SpotLight {
    /// A small light with shadows and a range of 15 m, that fades from 0.35 to 0.5 radians.
    pub fn new(color: Vec3, intensity: f32) -> Self {
        Self {
            color,
            intensity,
            range: 15.0,
            radius: 0.1,
            inner_angle: 0.35,
            outer_angle: 0.5,
            casts_shadows: true,
        }
    }

    /// Sets [`Self::range`].
    #[must_use]
    pub fn with_range(self, range: f32) -> Self {
        Self { range, ..self }
    }

    /// Sets [`Self::inner_angle`] and [`Self::outer_angle`].
    #[must_use]
    pub fn with_cone(self, inner_angle: f32, outer_angle: f32) -> Self {
        Self { inner_angle, outer_angle, ..self }
    }

    /// Clears [`Self::casts_shadows`].
    #[must_use]
    pub fn without_shadow(self) -> Self {
        Self { casts_shadows: false, ..self }
    }
}

/// A spot light, and its world position and orientation.
pub type PlacedSpot = (SpotLight, DVec3, Quat);

shader_struct! {
    struct SpotRow as "SpotLight" in bunraku_shaders::render::CLUSTERS_COMP, tested by spot_matches {
        bounds: Vec4,
        position: Vec3,
        range: f32,
        color: Vec3,
        radius: f32,
        direction: Vec3,
        outer_cosine: f32,
        right: Vec3,
        edge_scale: f32,
        texel_size: f32,
        shadow_layer: f32,
        shadow_strength: f32,
        padding: f32,
    }
}

impl SpotRow {
    fn new((light, position, rotation): &PlacedSpot, camera: DVec3, map_size: f32) -> Self {
        let (position, direction) = ((*position - camera).as_vec3(), *rotation * Vec3::NEG_Z);
        let outer = light.outer_angle.clamp(ANGLES.0, ANGLES.1);
        let (sine, cosine) = outer.sin_cos();
        let edge = light.inner_angle.max(0.0).min(outer).cos() - cosine;
        // The smallest ball passes through the apex of a narrow cone, and the rim of a wide one.
        let (along, radius) =
            if outer < FRAC_PI_4 { (0.5 / cosine, 0.5 / cosine) } else { (cosine, sine) };
        Self {
            bounds: (position + direction * along * light.range).extend(radius * light.range),
            position,
            range: light.range,
            color: light.color * light.intensity,
            radius: light.radius,
            direction,
            outer_cosine: cosine,
            right: *rotation * Vec3::X,
            edge_scale: edge.max(1e-6).recip(),
            texel_size: 2.0 * sine / cosine / (map_size - 2.0 * BORDER),
            shadow_layer: 0.0,
            shadow_strength: light.casts_shadows.into(),
            padding: 0.0,
        }
    }

    /// Depth is 1 at the near plane and 0 at the light's range, and w is metres along the axis.
    fn clip_from_world(&self, map_size: f32) -> Mat4 {
        let plane = |normal: Vec3| normal.extend(-normal.dot(self.position));
        let zoom = 2.0 / (self.texel_size * map_size);
        let (down, w) = (self.direction.cross(self.right), plane(self.direction));
        let z = (Vec4::W * self.range - w) * NEAR_SHARE / (1.0 - NEAR_SHARE);
        Mat4::from_cols(plane(self.right) * zoom, plane(down) * zoom, z, w).transpose()
    }

    /// To the middle of what it lights, which matters more than where it hangs.
    fn distance(&self) -> f32 {
        self.bounds.truncate().length()
    }
}

/// The spot lights of one frame.
#[derive(Default)]
pub(crate) struct Spots {
    /// From near to far.
    visible: Vec<SpotRow>,
    /// From camera-relative space to each shadow map.
    pub(crate) views: Vec<Mat4>,
    pub(crate) map_size: u32,
    has_warned: bool,
}

impl Spots {
    /// Offers the lights that reach into the view to every pass.
    pub(crate) fn share(&mut self, graph: &mut FrameGraph, input: &FrameInput<'_>, size: Vec2) {
        let settings = &input.settings.shadows;
        self.map_size = settings.spot_size.clamp(MIN_SIZE, graph.device().info().max_image_size);
        let (sides, map_size) = (ViewSides::new(&input.viewpoint, size), self.map_size as f32);
        let rows =
            input.spots.iter().map(|it| SpotRow::new(it, input.viewpoint.position, map_size));
        self.visible.clear();
        self.visible.extend(rows.filter(|it| {
            let shines = it.range > 0.0 && it.color.max_element() > 0.0;
            let is_finite = (it.bounds + it.color.extend(it.radius)).is_finite();
            shines && is_finite && sides.are_reached_by(it.bounds)
        }));
        self.keep_nearest();
        self.give_out_maps(MAX_SHADOWED.min(settings.spots as usize));
        let buffer = graph.upload("spot lights", &self.visible);
        graph.share("spot_lights", buffer);
    }

    pub(crate) fn count(&self) -> u32 {
        self.visible.len() as u32
    }

    /// Draws the meshes into a map for each shadowed light, and lets `extend` add to them. The
    /// `frame` block must hold [`Self::views`].
    pub(crate) fn draw(
        &self,
        graph: &mut FrameGraph,
        meshes: &MeshDraws<'_>,
        extend: impl FnOnce(&mut FrameGraph, Vec<Image>),
    ) {
        let count = self.views.len() as u32;
        let desc = ImageDesc::new(SHADOW_FORMAT, [self.map_size; 2]).layers(count);
        let map = graph.image("spot shadow map", desc);
        let mut layers: Vec<_> = (0..count).map(|layer| map.layer(layer)).collect();
        let first_view = meshes.culled.map_or(0, |culled| culled.sizes.first_spot_view);
        for ((index, name), layer) in (0..).zip(PASS_NAMES).zip(&mut layers) {
            meshes.pass(graph, name).clear_depth(layer, 0.0).commands(|commands| {
                meshes.draw_view_as(commands, MeshPass::Shadow, first_view + index, 1 + index);
            });
        }
        extend(graph, layers);
        let map = graph.latest(map);
        graph.share_image("spot_shadow_map", map, SamplerDesc::NEAREST_CLAMP);
    }

    fn keep_nearest(&mut self) {
        self.visible.sort_unstable_by(|a, b| a.distance().total_cmp(&b.distance()));
        if self.visible.len() > MAX_SPOT_LIGHTS && !std::mem::replace(&mut self.has_warned, true) {
            log::warn!(
                "{} spot lights reach the view, and only the nearest {MAX_SPOT_LIGHTS} shine; shorten their ranges",
                self.visible.len()
            );
        }
        self.visible.truncate(MAX_SPOT_LIGHTS);
    }

    fn give_out_maps(&mut self, maps: usize) {
        self.views.clear();
        let mut asking = self.visible.iter_mut().filter(|it| it.shadow_strength > 0.0);
        let mut last = None;
        for light in asking.by_ref().take(maps) {
            light.shadow_layer = self.views.len() as f32;
            self.views.push(light.clip_from_world(self.map_size as f32));
            last = Some(light);
        }
        for light in asking {
            light.shadow_strength = 0.0;
            if let Some(last) = last.take() {
                let lead = light.distance() / last.distance().max(1e-6) - 1.0;
                last.shadow_strength = (lead / HANDOVER).clamp(0.0, 1.0);
            }
        }
    }
}
