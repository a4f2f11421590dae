//! All that levels depend on besides the mesh.

use crate::{Image, Material, TextureMap};
use bytemuck::cast_slice;
use glam::Vec3;
use std::hash::{DefaultHasher, Hash, Hasher};

const GLOSSY_ROUGHNESS: f32 = 0.3;

/// What a model knows about the use of a mesh.
pub(crate) struct Guide<'a> {
    /// The base colour map, with the [`digest`] of its image.
    pub(super) map: Option<(&'a TextureMap, u64)>,
    /// Whether a shift of texture coordinates may show even where `map` has one colour.
    pub(super) any_slide_shows: bool,
    /// Whether the material may show a sharp reflection. A map can make any part of it smooth.
    pub(crate) is_glossy: bool,
    /// The mesh's positions in some frames of its clips, in mesh units.
    pub(crate) poses: Vec<Vec<Vec3>>,
}

impl<'a> Guide<'a> {
    /// For a mesh that is in no model yet.
    pub(crate) const UNKNOWN: Self =
        Self { map: None, any_slide_shows: true, is_glossy: false, poses: Vec::new() };

    pub(crate) fn new(
        material: &'a Material,
        poses: Vec<Vec<Vec3>>,
        digest_of: impl Fn(&TextureMap) -> u64,
    ) -> Self {
        let map = material.base_color_map.as_ref().map(|map| (map, digest_of(map)));
        Self {
            map,
            any_slide_shows: material.maps().count() > usize::from(map.is_some()),
            is_glossy: material.roughness < GLOSSY_ROUGHNESS
                || material.metallic_roughness_map.is_some(),
            poses,
        }
    }
}

impl Hash for Guide<'_> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        let Self { map, any_slide_shows, is_glossy, poses } = self;
        let map = map.map(|(TextureMap { image: _, uv_set, transform, sampling }, image)| {
            (image, uv_set, transform.to_cols_array().map(f32::to_bits), sampling)
        });
        (map, any_slide_shows, is_glossy, poses.len()).hash(state);
        poses.iter().for_each(|pose| cast_slice::<_, u32>(pose).hash(state));
    }
}

/// Stands for an image, which many meshes may share.
pub(crate) fn digest(image: &Image) -> u64 {
    let mut hasher = DefaultHasher::new();
    (image.width(), image.pixels()).hash(&mut hasher);
    hasher.finish()
}
