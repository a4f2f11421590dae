//! The sun's cascaded shadow maps.

use super::meshes::MeshDraws;
use crate::{
    FrameInput, SHADOW_FORMAT, ShadowSettings, Viewpoint, layout::shader_struct,
    scene::pipelines::MeshPass, sky::Daylight,
};
use bunraku_gpu::{DeviceInfo, ImageDesc, SamplerDesc};
use bunraku_graph::{FrameGraph, Image};
use glam::{DVec3, Mat4, Vec2, Vec3, Vec4};

pub(crate) const MAX_CASCADES: usize = 4;
const PASS_NAMES: [&str; MAX_CASCADES] = ["shadow 0", "shadow 1", "shadow 2", "shadow 3"];
/// As in `shadows.glsl`: the share of a cascade's depth that the next one covers too.
const CASCADE_FADE: f32 = 0.1;
/// From evenly spaced splits at 0 to geometrically spaced ones at 1.
const GEOMETRIC_SHARE: f32 = 0.8;
/// Texels left free at each edge for the filter, the normal offset and snapping.
const BORDER: f32 = 6.0;
pub(crate) const MIN_SIZE: u32 = 64;

shader_struct! {
    struct Cascade as "Cascade" in bunraku_shaders::render::SKY_FRAG, tested by cascade_matches {
        scale: Vec3,
        end: f32,
        offset: Vec3,
        texel_size: f32,
    }
}

/// The cascades of one frame, in camera-relative space.
pub(crate) struct Cascades {
    pub(crate) count: usize,
    pub(crate) size: u32,
    pub(crate) right: Vec3,
    pub(crate) up: Vec3,
    toward_sun: Vec3,
    pub(crate) max_depth: f32,
    pub(crate) clip_from_world: [Mat4; MAX_CASCADES],
    pub(crate) lookups: [Cascade; MAX_CASCADES],
}

impl Cascades {
    pub(crate) fn fit(
        device: &DeviceInfo,
        input: &FrameInput<'_>,
        picture: Vec2,
        daylight: &Daylight,
    ) -> Self {
        let mut settings = input.settings.shadows.clone();
        settings.size = settings.size.clamp(MIN_SIZE, device.max_image_size);
        if daylight.sun_color == Vec3::ZERO || settings.far <= settings.near {
            settings.cascades = 0;
        }
        let fitted = Self::around(
            &input.viewpoint,
            picture.x / picture.y,
            daylight.sun_direction,
            &settings,
        );
        Self { max_depth: if device.depth_clamp { f32::MAX } else { 1.0 }, ..fitted }
    }

    fn around(
        viewpoint: &Viewpoint,
        aspect: f32,
        toward_sun: Vec3,
        settings: &ShadowSettings,
    ) -> Self {
        let right = Vec3::Y.cross(toward_sun).try_normalize().unwrap_or(Vec3::X);
        let mut cascades = Self {
            count: MAX_CASCADES.min(settings.cascades as usize),
            size: settings.size,
            right,
            up: toward_sun.cross(right),
            toward_sun,
            max_depth: 1.0,
            clip_from_world: [Mat4::IDENTITY; MAX_CASCADES],
            lookups: [Cascade { end: f32::MAX, ..Cascade::default() }; MAX_CASCADES],
        };
        let mut start = settings.near;
        for index in 0..cascades.count {
            let end = split_depth(settings, (index + 1) as f32 / cascades.count as f32);
            cascades.cover(index, viewpoint, enclosing_sphere(viewpoint, aspect, start, end), end);
            start = end * (1.0 - CASCADE_FADE);
        }
        cascades
    }

    /// A sphere keeps its size as the camera turns, and its centre moves by whole texels, so the
    /// shadows of still things stay still.
    fn cover(
        &mut self,
        index: usize,
        viewpoint: &Viewpoint,
        (depth, radius): (f32, f32),
        end: f32,
    ) {
        let size = self.size as f32;
        let texel_size = 2.0 * radius / (size - 2.0 * BORDER);
        let half = texel_size * size / 2.0;

        let axes = [self.right, self.up, self.toward_sun];
        let along_axes =
            |point: DVec3| DVec3::from_array(axes.map(|axis| axis.as_dvec3().dot(point)));
        let camera = along_axes(viewpoint.position);
        let center = camera + along_axes((viewpoint.forward() * depth).as_dvec3());
        let center =
            ((center / f64::from(texel_size)).round() * f64::from(texel_size) - camera).as_vec3();

        let scale = Vec3::new(1.0, -1.0, 0.5) / half;
        let offset = Vec3::new(0.0, 0.0, 0.5) - center * scale;
        let [x, y, z] = std::array::from_fn(|row| (axes[row] * scale[row]).extend(offset[row]));
        self.clip_from_world[index] = Mat4::from_cols(x, y, z, Vec4::W).transpose();
        let to_texels = Vec3::new(size / 2.0, size / 2.0, 1.0);
        let offset = (offset + Vec3::new(1.0, 1.0, 0.0)) * to_texels;
        self.lookups[index] = Cascade { scale: scale * to_texels, end, offset, texel_size };
    }
}

fn split_depth(settings: &ShadowSettings, fraction: f32) -> f32 {
    let near = settings.near.max(settings.far / 100.0);
    let even = near + (settings.far - near) * fraction;
    even + (near * (settings.far / near).powf(fraction) - even) * GEOMETRIC_SHARE
}

/// The view depth and radius of the smallest sphere around a slice of the view.
fn enclosing_sphere(viewpoint: &Viewpoint, aspect: f32, start: f32, end: f32) -> (f32, f32) {
    let corner = |depth: f32| viewpoint.projection.half_height_at(depth) * aspect.hypot(1.0);
    let (near, far) = (corner(start), corner(end));
    let depth = ((start + end + (far * far - near * near) / (end - start)) / 2.0).min(end);
    (depth, far.hypot(end - depth))
}

/// The layers of this frame's map. With shadows off it is one texel that no shader reads.
pub(crate) fn map(graph: &mut FrameGraph, cascades: &Cascades) -> Image {
    let side = if cascades.count == 0 { 1 } else { cascades.size };
    let desc = ImageDesc::new(SHADOW_FORMAT, [side, side]).layers(cascades.count.max(1) as u32);
    graph.image("shadow map", desc)
}

pub(crate) fn draw(graph: &mut FrameGraph, meshes: &MeshDraws<'_>, layers: &mut [Image]) {
    for ((view, name), layer) in (1..).zip(PASS_NAMES).zip(layers) {
        meshes
            .pass(graph, name)
            .clear_depth(layer, 0.0)
            .commands(|commands| meshes.draw_view(commands, MeshPass::Shadow, view));
    }
}

/// Offers the finished map to every later pass.
pub(crate) fn share(graph: &mut FrameGraph, mut map: Image, cascades: &Cascades) {
    if cascades.count == 0 {
        graph.raster("no shadows").clear_depth(&mut map, 0.0).commands(|_| {});
    }
    let map = graph.latest(map);
    graph.share_image("shadow_map", map, SamplerDesc::NEAREST_CLAMP);
    // Shaders need some image here, and this one costs nothing.
    graph.share_image("spot_shadow_map", map, SamplerDesc::NEAREST_CLAMP);
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Projection;
    use glam::{EulerRot, Quat, Vec3Swizzles};

    const ASPECT: f32 = 16.0 / 9.0;

    fn wandering(step: u32, projection: Projection) -> (Viewpoint, Cascades) {
        let t = step as f32;
        let position =
            DVec3::new(10_000.0, 2.0, -7_000.0) + f64::from(t) * DVec3::new(0.013, 0.002, 0.031);
        let rotation = Quat::from_euler(EulerRot::YXZ, t * 0.7, (t * 1.3).sin(), 0.0);
        let viewpoint = Viewpoint::new(position, rotation, projection);
        let sun = Vec3::new(0.4, 0.7, -0.3).normalize();
        (viewpoint, Cascades::around(&viewpoint, ASPECT, sun, &ShadowSettings::default()))
    }

    #[test]
    fn a_still_point_keeps_its_place_within_a_texel_ten_kilometres_out() {
        let texel_of = |step, index: usize| {
            let (viewpoint, cascades) = wandering(step, Projection::default());
            let point = (DVec3::new(10_001.0, 0.0, -6_999.0) - viewpoint.position).as_vec3();
            cascades.clip_from_world[index].transform_point3(point).xy() * cascades.size as f32
                / 2.0
        };
        for (step, index) in
            (1..50).flat_map(|step| (0..MAX_CASCADES).map(move |index| (step, index)))
        {
            let moved = texel_of(step, index) - texel_of(0, index);
            assert!((moved - moved.round()).length() < 0.01, "step {step} moved it by {moved}");
        }
    }

    #[test]
    fn every_corner_of_a_slice_is_inside_its_cascade() {
        let lenses = [Projection::default(), Projection::Orthographic { height: 12.0, far: 100.0 }];
        for (step, lens) in (0..20).flat_map(|step| lenses.map(|lens| (step, lens))) {
            let (viewpoint, cascades) = wandering(step, lens);
            let mut start = 0.0;
            for (matrix, lookup) in cascades.clip_from_world.iter().zip(cascades.lookups) {
                for corner in 0..8 {
                    let depth = if corner & 4 == 0 { start } else { lookup.end };
                    let half = lens.half_height_at(depth);
                    let side = |bit: u32| if corner & bit == 0 { -half } else { half };
                    let point = viewpoint.rotation * Vec3::new(side(1) * ASPECT, side(2), -depth);
                    let clip = matrix.transform_point3(point);
                    assert!(
                        clip.xy().abs().max_element() < 0.997 && (0.0..1.0).contains(&clip.z),
                        "{clip}"
                    );
                }
                start = lookup.end * (1.0 - CASCADE_FADE);
            }
        }
    }
}
