//! Metallic-roughness materials and their texture maps.

use crate::Image;
use glam::{Affine2, Vec3, Vec4};
use std::sync::Arc;

/// How a surface looks. Each factor multiplies its map, as in glTF.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Material {
    /// The name in the file; may be empty.
    pub name: String,
    /// Linear colour and alpha.
    pub base_color: Vec4,
    /// 0 for a dielectric, 1 for a metal.
    pub metallic: f32,
    /// Perceptual roughness, from 0 to 1.
    pub roughness: f32,
    /// Linear emitted light, already multiplied by its strength.
    pub emissive: Vec3,
    /// Scales the X and Y of the normal map.
    pub normal_scale: f32,
    /// How much of the occlusion map applies, from 0 to 1.
    pub occlusion_strength: f32,
    /// What alpha means.
    pub alpha_mode: AlphaMode,
    /// Whether back faces are drawn.
    pub double_sided: bool,
    /// Whether the base colour is shown without lighting.
    pub unlit: bool,
    /// sRGB colour with linear alpha.
    pub base_color_map: Option<TextureMap>,
    /// Linear: roughness in green, metallic in blue.
    pub metallic_roughness_map: Option<TextureMap>,
    /// Linear, in tangent space, with green pointing up the image.
    pub normal_map: Option<TextureMap>,
    /// Linear, in red.
    pub occlusion_map: Option<TextureMap>,
    /// sRGB.
    pub emissive_map: Option<TextureMap>,
}

impl Default for Material {
    /// A white dielectric of middling roughness.
    fn default() -> Self {
        Self {
            name: String::new(),
            base_color: Vec4::ONE,
            metallic: 0.0,
            roughness: 0.5,
            emissive: Vec3::ZERO,
            normal_scale: 1.0,
            occlusion_strength: 1.0,
            alpha_mode: AlphaMode::Opaque,
            double_sided: false,
            unlit: false,
            base_color_map: None,
            metallic_roughness_map: None,
            normal_map: None,
            occlusion_map: None,
            emissive_map: None,
        }
    }
}

impl Material {
    /// An opaque dielectric of a linear colour.
    pub fn colored(linear: Vec3) -> Self {
        Self { base_color: linear.extend(1.0), ..Self::default() }
    }

    /// Sets [`roughness`](Self::roughness).
    #[must_use]
    pub fn with_roughness(self, roughness: f32) -> Self {
        Self { roughness, ..self }
    }

    /// Sets [`metallic`](Self::metallic).
    #[must_use]
    pub fn with_metallic(self, metallic: f32) -> Self {
        Self { metallic, ..self }
    }

    /// Sets [`emissive`](Self::emissive).
    #[must_use]
    pub fn with_emissive(self, emissive: Vec3) -> Self {
        Self { emissive, ..self }
    }

    /// Sets [`alpha_mode`](Self::alpha_mode).
    #[must_use]
    pub fn with_alpha_mode(self, alpha_mode: AlphaMode) -> Self {
        Self { alpha_mode, ..self }
    }

    /// Sets [`double_sided`](Self::double_sided).
    #[must_use]
    pub fn with_double_sided(self, double_sided: bool) -> Self {
        Self { double_sided, ..self }
    }

    /// Sets [`unlit`](Self::unlit).
    #[must_use]
    pub fn with_unlit(self, unlit: bool) -> Self {
        Self { unlit, ..self }
    }

    pub(crate) fn maps(&self) -> impl Iterator<Item = &TextureMap> {
        let Self { base_color_map, metallic_roughness_map, normal_map, .. } = self;
        [
            base_color_map,
            metallic_roughness_map,
            normal_map,
            &self.occlusion_map,
            &self.emissive_map,
        ]
        .into_iter()
        .flatten()
    }
}

/// What a material's alpha means.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub enum AlphaMode {
    /// Alpha is ignored.
    #[default]
    Opaque,
    /// The surface is either there or not.
    Mask {
        /// The least alpha that is drawn.
        cutoff: f32,
    },
    /// The surface is blended over what lies behind it.
    Blend,
}

/// An image and the way that it lies on a mesh.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct TextureMap {
    /// The texels. Maps that use one image of a file share it.
    pub image: Arc<Image>,
    /// 0 for the mesh's first texture coordinates, 1 for its second.
    pub uv_set: u32,
    /// Applied to the coordinates before sampling.
    pub transform: Affine2,
    /// Filtering and wrapping.
    pub sampling: Sampling,
}

impl TextureMap {
    /// A filtered, repeating map on the first texture coordinates.
    pub fn new(image: Arc<Image>) -> Self {
        Self { image, uv_set: 0, transform: Affine2::IDENTITY, sampling: Sampling::default() }
    }
}

/// How a map is filtered and wrapped. The default filters linearly and repeats.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Sampling {
    /// No filtering when a texel is larger than a pixel.
    pub nearest_mag: bool,
    /// No filtering within a mip when a texel is smaller than a pixel.
    pub nearest_min: bool,
    /// For U and V.
    pub wrap: [Wrap; 2],
}

/// What lies outside texture coordinates 0 to 1.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Wrap {
    /// The image again.
    #[default]
    Repeat,
    /// The image, flipped every other time.
    Mirror,
    /// The edge texel.
    Clamp,
}
