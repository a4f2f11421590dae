//! The camera, and the tiles into which its picture is cut.

use crate::FireSettings;
use bunraku::{
    anim::Aabb,
    math::{BVec3, DVec3, Mat4, UVec2},
    prelude::*,
    render::Viewpoint,
};

/// As in `settle.comp`.
const NEAREST: f32 = 1e-3;

pub(crate) struct View {
    camera: Viewpoint,
    clip_from_world: Mat4,
    /// Pixels.
    pub(crate) size: UVec2,
    pub(crate) ray_pixels: u32,
    pub(crate) tile_rays: u32,
}

/// Where a box shows.
#[derive(Clone, Copy)]
pub(crate) struct Extent {
    pub(crate) first_tile: UVec2,
    pub(crate) last_tile: UVec2,
    /// View depths, from 0 on.
    pub(crate) near: f32,
    pub(crate) far: f32,
}

impl View {
    pub(crate) fn new(camera: Viewpoint, size: [u32; 2], settings: &FireSettings) -> Self {
        let ray_pixels = settings.ray_pixels.clamp(1, 4);
        Self {
            camera,
            clip_from_world: camera.clip_from_world(size[0] as f32 / size[1] as f32),
            size: size.into(),
            ray_pixels,
            tile_rays: if ray_pixels > 2 { 4 } else { 16 / ray_pixels },
        }
    }

    pub(crate) fn rays(&self) -> UVec2 {
        self.size.map(|side| side.div_ceil(self.ray_pixels))
    }

    pub(crate) fn tiles(&self) -> UVec2 {
        self.rays().map(|side| side.div_ceil(self.tile_rays))
    }

    /// A point as shaders take it.
    pub(crate) fn relative(&self, point: DVec3) -> Vec3 {
        (point - self.camera.position).as_vec3()
    }

    /// What turns such a point, times `scale`, into a place in noise that is shifted by some metres.
    pub(crate) fn noise_offset(&self, scale: f32, shift: DVec3) -> Vec3 {
        ((self.camera.position + shift) * f64::from(scale)).fract_gl().as_vec3()
    }

    /// The metres that a pixel covers at a view depth.
    pub(crate) fn pixel_at(&self, depth: f32) -> f32 {
        2.0 * self.camera.projection.half_height_at(depth) / self.size.y as f32
    }

    /// `None` for a box that is out of the picture, empty or not finite.
    pub(crate) fn extent(&self, bounds: Aabb) -> Option<Extent> {
        let corners = (0..8).map(|bits| BVec3::new(bits & 1 > 0, bits & 2 > 0, bits & 4 > 0));
        let corners = corners.map(|is_high| Vec3::select(is_high, bounds.max, bounds.min));
        let (mut shown, mut beyond) = (Aabb::EMPTY, Vec4::INFINITY);
        for corner in corners {
            let clip = self.clip_from_world * corner.extend(1.0);
            let (place, depth) = (Vec2::new(clip.x, clip.y), corner.dot(self.camera.forward()));
            let ends = if clip.w > NEAREST { [place / clip.w; 2] } else { [-Vec2::ONE, Vec2::ONE] };
            shown = shown.including(ends[0].extend(depth)).including(ends[1].extend(depth));
            beyond = beyond.min(Vec4::from((place, -place)) - clip.w);
        }
        let tile = |place: Vec3| {
            let pixel = (place.truncate() * 0.5 + 0.5) * self.size.as_vec2();
            (pixel.as_uvec2() / (self.tile_rays * self.ray_pixels)).min(self.tiles() - 1)
        };
        let shows = bounds.size().is_finite() && !bounds.is_empty() && shown.max.z > 0.0;
        (shows && beyond.max_element() <= 0.0).then(|| Extent {
            first_tile: tile(shown.min),
            last_tile: tile(shown.max),
            near: shown.min.z.max(0.0),
            far: shown.max.z,
        })
    }
}
