//! The maps that dress the ground.

mod canvas;
mod noise;
mod soil;
mod stone;
mod texture_set;

pub(crate) use noise::{NOISE_SIDE, noise_texels};
pub(crate) use texture_set::TextureSet;

use crate::GroundMaterial;
use bunraku::math::Vec3;
use std::sync::{Arc, LazyLock};

/// Two tiling images, as `terrain.frag` reads them.
pub(crate) struct Maps {
    pub(crate) size: [u32; 2],
    /// The square root of the linear colour, and the roughness.
    pub(crate) colors: Vec<[u8; 4]>,
    /// The normal's X and Z, and the share of the sky that is seen.
    pub(crate) bumps: Vec<[u8; 4]>,
}

impl Maps {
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

fn color_texel(linear: Vec3, roughness: f32) -> [u8; 4] {
    [byte(linear.x.sqrt()), byte(linear.y.sqrt()), byte(linear.z.sqrt()), byte(roughness)]
}
