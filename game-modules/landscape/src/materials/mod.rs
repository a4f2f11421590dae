//! The maps that dress the ground.

mod canvas;
mod noise;
mod soil;
mod stone;
mod texture_set;

pub(crate) use noise::{NOISE_SIDE, noise_texels};
pub(crate) use texture_set::TextureSet;

use crate::GroundMaterial;
use bunraku::math::{DVec3, Vec3};
use std::sync::{Arc, LazyLock};

/// Two tiling images, as the terrain's shaders read them.
pub(crate) struct Maps {
    pub(crate) size: [u32; 2],
    /// The square root of the linear colour, and the roughness.
    pub(crate) colors: Vec<[u8; 4]>,
    /// The normal's X and Z, the share of the sky that is seen, and half the square root of the
    /// brightness over its mean. With [`Self::mean_color`], that is all that matte shading needs.
    pub(crate) bumps: Vec<[u8; 4]>,
    pub(crate) mean_color: Vec3,
}

impl Maps {
    /// Each texel is its linear colour, its roughness, and the first three bytes of its bump.
    fn new(size: [u32; 2], texels: &[(Vec3, f32, [u8; 3])]) -> Self {
        let sum: DVec3 = texels.iter().map(|(color, ..)| color.as_dvec3()).sum();
        let mean_color = (sum / texels.len() as f64).as_vec3();
        let pack = |&(color, roughness, [x, z, open]): &(Vec3, f32, [u8; 3])| {
            let [red, green, blue] = color.to_array().map(|it| byte(it.sqrt()));
            let brightness = color.element_sum() / mean_color.element_sum();
            ([red, green, blue, byte(roughness)], [x, z, open, byte(brightness.sqrt() / 2.0)])
        };
        let (colors, bumps) = texels.iter().map(pack).unzip();
        Self { size, colors, bumps, mean_color }
    }

    /// Each is painted when it is first asked for.
    pub(crate) fn built_in(material: GroundMaterial) -> Arc<Self> {
        static SOIL: LazyLock<Arc<Maps>> = LazyLock::new(|| Arc::new(soil::paint().into_maps()));
        static STONE: LazyLock<Arc<Maps>> = LazyLock::new(|| Arc::new(stone::paint().into_maps()));
        Arc::clone(match material {
            GroundMaterial::Soil => &SOIL,
            GroundMaterial::Stone => &STONE,
        })
    }
}

fn byte(share: f32) -> u8 {
    (share * 255.0 + 0.5) as u8
}
