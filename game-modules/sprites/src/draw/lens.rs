//! The frame's camera, as sprites need it.

use crate::play::place::facing_along;
use bunraku::{
    math::{DVec3, Mat4},
    prelude::*,
    render::{Projection, Viewpoint},
};

/// Seen from steeper above than this, a unit's plane leans back instead of standing upright.
const MAX_PITCH: f32 = 60.0 * std::f32::consts::PI / 180.0;
/// No ray of the picture meets that plane at a flatter angle than this.
const MIN_INCIDENCE: f32 = 0.1;

pub(super) struct Lens {
    viewpoint: Viewpoint,
    /// The camera's position is their sum.
    pub(super) high: Vec3,
    pub(super) low: Vec3,
    /// Takes a point to its distances inside the four sides of the view.
    sides: Mat4,
    aspect: f32,
    pub(super) azimuth: f32,
}

/// As `plane.glsl` reads it. All composites lie in planes of one normal, so none cuts another.
#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
pub(super) struct Planes {
    normal: Vec3,
    /// A plane's depth in the middle of the picture is this over its distance from the camera, or
    /// for an orthographic camera 1 less their product.
    depth_scale: f32,
    /// The change of depth from the middle to the right and the lower edge: a share of that
    /// depth, or for an orthographic camera an amount.
    depth_slope: Vec2,
    counts: [u32; 2],
    /// Pixels for a metre, at a view depth of one.
    pixel_scale: f32,
}

impl Lens {
    pub(super) fn new(viewpoint: Viewpoint, size: [u32; 2]) -> Self {
        let aspect = size[0] as f32 / size[1] as f32;
        let [x, y, _, w] = [0, 1, 2, 3].map(|row| viewpoint.clip_from_world(aspect).row(row));
        let sides = [w + x, w - x, w + y, w - y].map(|it| it / it.truncate().length());
        let high = viewpoint.position.as_vec3();
        Self {
            viewpoint,
            high,
            low: (viewpoint.position - high.as_dvec3()).as_vec3(),
            sides: Mat4::from_cols(sides[0], sides[1], sides[2], sides[3]).transpose(),
            aspect,
            azimuth: azimuth_of(viewpoint.rotation),
        }
    }

    #[inline]
    pub(super) fn relative(&self, point: Vec3) -> Vec3 {
        (point - self.high) - self.low
    }

    pub(super) fn relative_precise(&self, point: DVec3) -> Vec3 {
        (point - self.viewpoint.position).as_vec3()
    }

    /// Whether a ball may reach into the picture. One that is not a number does not.
    #[inline]
    pub(super) fn may_see(&self, center: Vec3, radius: f32) -> bool {
        (self.sides * center.extend(1.0)).cmpge(Vec4::splat(-radius)).all()
    }

    /// The clockwise angle from the right of the screen to a way from a point.
    pub(super) fn degrees_along(&self, from: Vec3, way: Vec3) -> f32 {
        let clip = self.viewpoint.clip_from_world(1.0);
        let [from, to] = [from, from + way].map(|it| clip.project_point3(it).truncate());
        (to - from).to_angle().to_degrees()
    }

    pub(super) fn planes(&self, height: u32, counts: [u32; 2]) -> Planes {
        let Viewpoint { rotation, projection, .. } = self.viewpoint;
        let [right, up, back] = Vec3::AXES.map(|axis| rotation * axis);
        let half = Vec2::new(self.aspect, -1.0) * projection.half_height_at(1.0);
        let most = match projection {
            Projection::Perspective { field_of_view, .. } => {
                MAX_PITCH.min((std::f32::consts::PI - field_of_view) / 2.0 - MIN_INCIDENCE).max(0.0)
            }
            _ => MAX_PITCH,
        };
        let pitch = back.y.clamp(-1.0, 1.0).asin();
        let (rise, run) = (pitch - pitch.clamp(-most, most)).sin_cos();
        let normal = Vec3::new(self.azimuth.sin() * run, rise, self.azimuth.cos() * run);
        let facing = -normal.dot(back);
        let slope = Vec2::new(normal.dot(right), normal.dot(up)) * half / facing;
        let (depth_scale, depth_slope) = match projection {
            Projection::Perspective { near, .. } => (near * facing, slope),
            Projection::Orthographic { far, .. } => (1.0 / (facing * far), slope / far),
            _ => (0.0, slope),
        };
        Planes {
            normal,
            depth_scale,
            depth_slope,
            counts,
            pixel_scale: height as f32 / (-2.0 * half.y),
        }
    }
}

/// The side on which a camera is. One that looks straight down is where its picture's foot is.
pub(crate) fn azimuth_of(rotation: Quat) -> f32 {
    let back = rotation * Vec3::Z;
    facing_along(if back.y.abs() < 0.9999 { back } else { rotation * Vec3::NEG_Y * back.y })
}
