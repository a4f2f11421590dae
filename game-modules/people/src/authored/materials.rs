//! The three materials that all bodies share, so that they share draw calls too.

use super::pieces::Layer;
use crate::{Appearance, Hair};
use bunraku::{
    Result,
    assets::{AlphaMode, Image, Material, TextureMap, Wrap},
    render::MaterialHooks,
};
use std::sync::Arc;

mod shaders {
    #![allow(unreachable_pub)]
    use bunraku::{MaterialShaders, Shader};

    include!(concat!(env!("OUT_DIR"), "/people.rs"));
}

pub(super) fn hooks(look: &Appearance) -> MaterialHooks {
    let stubble = if look.hair == Hair::Bald { 0.0 } else { 1.0 };
    let parameters = [look.hair_color.extend(stubble), look.accent_color.extend(0.0)];
    MaterialHooks::new(shaders::AUTHORED_MATERIAL).with_parameters(parameters)
}

/// In the order of [`Layer::ALL`].
pub(super) fn materials() -> Result<[Material; 3]> {
    let occlusion = occlusion_ramp()?;
    Ok(Layer::ALL.map(|layer| {
        let mut material = Material::default().with_double_sided(layer != Layer::Solid);
        material.name = format!("person, {}", layer.name());
        material.occlusion_map = Some(occlusion.clone());
        match layer {
            Layer::Solid => {}
            Layer::Hair => material.alpha_mode = AlphaMode::Mask { cutoff: 0.5 },
            Layer::Sheer => material.alpha_mode = AlphaMode::Blend,
        }
        material
    }))
}

/// Turns the second V of a vertex into its occlusion.
fn occlusion_ramp() -> Result<TextureMap> {
    let pixels = (0..=255).flat_map(|level| [level; 4]).collect();
    let mut map = TextureMap::new(Arc::new(Image::new(1, 256, pixels)?));
    (map.uv_set, map.sampling.wrap) = (1, [Wrap::Clamp; 2]);
    Ok(map)
}
