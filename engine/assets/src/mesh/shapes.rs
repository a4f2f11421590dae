//! Simple shapes, centred on the origin, with normals and texture coordinates.

use super::MeshData;
use glam::{Vec2, Vec3};
use std::f32::consts::{PI, TAU};

const SPHERE_SEGMENTS: u32 = 48;
const SPHERE_RINGS: u32 = 24;

impl MeshData {
    /// A square that faces +Y.
    pub fn plane(size: f32) -> Self {
        let mut data = Self::default();
        data.push_face(Vec3::Y, Vec3::NEG_Z, Vec3::new(size, 0.0, size));
        data
    }

    /// A box with these side lengths. Each face shows the whole texture.
    pub fn cuboid(size: Vec3) -> Self {
        let mut data = Self::default();
        for normal in [Vec3::X, Vec3::NEG_X, Vec3::Z, Vec3::NEG_Z] {
            data.push_face(normal, Vec3::Y, size);
        }
        data.push_face(Vec3::Y, Vec3::NEG_Z, size);
        data.push_face(Vec3::NEG_Y, Vec3::Z, size);
        data
    }

    /// A sphere with its poles on Y and an equirectangular texture.
    pub fn sphere(radius: f32) -> Self {
        let mut data = Self::default();
        for ring in 0..=SPHERE_RINGS {
            for segment in 0..=SPHERE_SEGMENTS {
                let normal = sphere_normal(ring, segment);
                let u = segment as f32 / SPHERE_SEGMENTS as f32;
                data.push_vertex(normal * radius, normal, u, ring as f32 / SPHERE_RINGS as f32);
            }
        }
        for ring in 0..SPHERE_RINGS {
            for segment in 0..SPHERE_SEGMENTS {
                let above = ring * (SPHERE_SEGMENTS + 1) + segment;
                let below = above + SPHERE_SEGMENTS + 1;
                if ring > 0 {
                    data.indices.extend([above, below, above + 1]);
                }
                if ring < SPHERE_RINGS - 1 {
                    data.indices.extend([above + 1, below, below + 1]);
                }
            }
        }
        data
    }

    fn push_face(&mut self, normal: Vec3, up: Vec3, size: Vec3) {
        let first = self.positions.len() as u32;
        let right = up.cross(normal);
        for [u, v] in [[0.0, 0.0], [0.0, 1.0], [1.0, 1.0], [1.0, 0.0]] {
            let corner = normal * 0.5 + right * (u - 0.5) + up * (0.5 - v);
            self.push_vertex(corner * size, normal, u, v);
        }
        self.indices.extend([0, 1, 2, 0, 2, 3].map(|corner| first + corner));
    }

    fn push_vertex(&mut self, position: Vec3, normal: Vec3, u: f32, v: f32) {
        self.positions.push(position);
        self.normals.push(normal);
        self.uvs.push(Vec2::new(u, v));
    }
}

/// Bit for bit the same on both sides of the seam and around each pole, so the surface is closed.
fn sphere_normal(ring: u32, segment: u32) -> Vec3 {
    match ring {
        0 => Vec3::Y,
        SPHERE_RINGS => Vec3::NEG_Y,
        _ => {
            let (width, height) = (PI * ring as f32 / SPHERE_RINGS as f32).sin_cos();
            let turn = (segment % SPHERE_SEGMENTS) as f32 / SPHERE_SEGMENTS as f32;
            let (x, z) = (TAU * turn).sin_cos();
            Vec3::new(x * width, height, z * width)
        }
    }
}
