//! A tiling patch of ground that is painted in heights and colours.

use super::{Maps, byte};
use bunraku::math::{IVec2, Vec2, Vec3, ivec2};

pub(super) const SIDE: usize = 512;

#[derive(Clone, Copy)]
pub(super) struct Texel {
    /// In widths of a texel.
    pub(super) height: f32,
    pub(super) color: Vec3,
    pub(super) roughness: f32,
}

pub(super) struct Canvas(Vec<Texel>);

impl Canvas {
    pub(super) fn from_fn(texel: impl FnMut(usize) -> Texel) -> Self {
        Self((0..SIDE * SIDE).map(texel).collect())
    }

    /// Lays half an ellipsoid on the ground. `radii` are its length along `heading`, its width and
    /// its height.
    pub(super) fn lay(&mut self, center: Vec2, heading: Vec2, radii: Vec3, color: Vec3) {
        let base = self.0[index(center.as_ivec2())].height;
        let reach = radii.x.max(radii.y) as i32 + 1;
        for y in -reach..=reach {
            for x in -reach..=reach {
                let place = center.as_ivec2() + ivec2(x, y);
                let offset = place.as_vec2() - center;
                let local = Vec2::new(offset.dot(heading), offset.perp_dot(heading));
                let within = 1.0 - (local / radii.truncate()).length_squared();
                if within <= 0.0 {
                    continue;
                }
                let (under, height) = (&mut self.0[index(place)], base + radii.z * within.sqrt());
                if height > under.height {
                    let color = under.color.lerp(color, (3.0 * within).min(0.85));
                    *under = Texel { height, color, roughness: 0.72 };
                }
            }
        }
    }

    pub(super) fn into_maps(self) -> Maps {
        let texels: Vec<_> = (self.0.iter().zip(0..))
            .map(|(texel, number)| {
                let place = ivec2(number % SIDE as i32, number / SIDE as i32);
                let at = |x, y| self.0[index(place + ivec2(x, y))].height;
                let normal = Vec3::new(at(-1, 0) - at(1, 0), 2.0, at(0, -1) - at(0, 1));
                let normal = normal.normalize() * 0.5 + 0.5;
                let around = (at(-4, -3) + at(3, -4) + at(4, 3) + at(-3, 4)) / 4.0;
                let open = (1.0 + 0.3 * (texel.height - around)).clamp(0.35, 1.0);
                let color = texel.color * (0.5 + 0.5 * open);
                (color, texel.roughness, [normal.x, normal.z, open].map(byte))
            })
            .collect();
        Maps::new([SIDE as u32; 2], &texels)
    }
}

fn index(place: IVec2) -> usize {
    let wrapped = |coordinate: i32| coordinate as usize % SIDE;
    wrapped(place.y) * SIDE + wrapped(place.x)
}
