//! Where the picture is taken from.

use glam::{DVec3, Mat4, Quat, Vec2, Vec3, Vec4};

/// A camera's lens.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Projection {
    /// Sees to infinity.
    Perspective {
        /// The full vertical angle, in radians.
        field_of_view: f32,
        /// The nearest view depth, in metres.
        near: f32,
    },
    /// Sees from its own plane on.
    Orthographic {
        /// The full height of the view, in metres.
        height: f32,
        /// The farthest view depth, in metres.
        far: f32,
    },
}

impl Default for Projection {
    fn default() -> Self {
        Self::Perspective { field_of_view: 45f32.to_radians(), near: 0.05 }
    }
}

impl Projection {
    /// Half the view's height at a view depth, in metres.
    pub fn half_height_at(self, depth: f32) -> f32 {
        match self {
            Self::Perspective { field_of_view, .. } => depth * (field_of_view / 2.0).tan(),
            Self::Orthographic { height, .. } => height / 2.0,
        }
    }

    pub(crate) fn is_perspective(self) -> bool {
        matches!(self, Self::Perspective { .. })
    }

    /// To Vulkan's clip space, with +Y down and depth reversed.
    fn clip_from_view(self, aspect: f32) -> Mat4 {
        let scale = Vec2::new(1.0 / aspect, -1.0) / self.half_height_at(1.0);
        let (z, w) = match self {
            Self::Perspective { near, .. } => (Vec4::NEG_W, Vec4::Z * near),
            Self::Orthographic { far, .. } => (Vec4::Z / far, Vec4::Z + Vec4::W),
        };
        Mat4::from_cols(Vec4::X * scale.x, Vec4::Y * scale.y, z, w)
    }
}

/// A placed camera. It looks along its own -Z, with +Y up.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Viewpoint {
    /// In double precision, so that it moves smoothly far from the origin.
    pub position: DVec3,
    /// From the camera's axes to the world's.
    pub rotation: Quat,
    /// Its lens.
    pub projection: Projection,
}

impl Viewpoint {
    /// A camera at `position`.
    pub fn new(position: DVec3, rotation: Quat, projection: Projection) -> Self {
        Self { position, rotation, projection }
    }

    /// The direction in which it looks.
    pub fn forward(&self) -> Vec3 {
        self.rotation * Vec3::NEG_Z
    }

    /// From camera-relative world space to clip space. `aspect` is width over height.
    pub fn clip_from_world(&self, aspect: f32) -> Mat4 {
        self.projection.clip_from_view(aspect) * Mat4::from_quat(self.rotation.inverse())
    }
}

/// Two singles whose sum is `position` to about 48 bits.
pub(crate) fn split(position: DVec3) -> (Vec3, Vec3) {
    let high = position.as_vec3();
    (high, (position - high.as_dvec3()).as_vec3())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_upper_right_corner_lands_on_the_first_row_with_depth_reversed() {
        let lens = Projection::Perspective { field_of_view: 90f32.to_radians(), near: 0.5 };
        let corner = lens.clip_from_view(2.0).project_point3(Vec3::new(4.0, 2.0, -2.0));
        assert!(corner.abs_diff_eq(Vec3::new(1.0, -1.0, 0.25), 1e-6), "{corner}");

        let lens = Projection::Orthographic { height: 4.0, far: 8.0 };
        let corner = lens.clip_from_view(2.0).project_point3(Vec3::new(4.0, 2.0, -2.0));
        assert!(corner.abs_diff_eq(Vec3::new(1.0, -1.0, 0.75), 1e-6), "{corner}");
    }
}
