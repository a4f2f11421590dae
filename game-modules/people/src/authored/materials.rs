//! The three materials that all bodies share, so that they share draw calls too.

use super::pieces::Layer;
use crate::{Appearance, Hair};
use bunraku::{
    Random, Result,
    assets::{AlphaMode, Image, Material, TextureMap, Wrap},
    render::MaterialHooks,
};
use std::sync::Arc;

mod shaders {
    #![allow(unreachable_pub)]
    use bunraku::{MaterialShaders, Shader};

    include!(concat!(env!("OUT_DIR"), "/people.rs"));
}

/// The size of the picture of strands, which run along V.
const STRANDS: [usize; 2] = [256, 64];

pub(super) fn hooks(look: &Appearance) -> MaterialHooks {
    let stubble = if look.hair == Hair::Bald { 0.0 } else { 1.0 };
    let parameters = [look.hair_color.extend(stubble), look.accent_color.extend(0.0)];
    MaterialHooks::new(shaders::AUTHORED_MATERIAL).with_parameters(parameters)
}

/// In the order of [`Layer::ALL`].
pub(super) fn materials() -> Result<[Material; 3]> {
    let (occlusion, strands) = (occlusion_ramp()?, TextureMap::new(Arc::new(strands()?)));
    Ok(Layer::ALL.map(|layer| {
        let mut material = Material::default().with_double_sided(layer != Layer::Solid);
        material.name = format!("person, {}", layer.name());
        material.occlusion_map = Some(occlusion.clone());
        match layer {
            Layer::Solid => {}
            Layer::Hair => {
                material.alpha_mode = AlphaMode::Mask { cutoff: 0.5 };
                material.base_color_map = Some(strands.clone());
            }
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

/// Each strand has its own brightness, and an alpha that decides how soon it ends as a card fades.
fn strands() -> Result<Image> {
    let [width, height] = STRANDS;
    let mut random = Random::new(1);
    let mut noise =
        |count: usize| -> Vec<f32> { (0..count).map(|_| random.between(0.0..1.0)).collect() };
    let (locks, shades, lengths, phases) = (noise(32), noise(width), noise(width), noise(width));
    let mut pixels = Vec::with_capacity(4 * width * height);
    for (y, x) in (0..height).flat_map(|y| (0..width).map(move |x| (y, x))) {
        let along = (x * locks.len()) as f32 / width as f32;
        let [left, right] = [0, 1].map(|next| locks[(along as usize + next) % locks.len()]);
        let lock = left + (right - left) * along.fract();
        let wave = libm::sinf(std::f32::consts::TAU * (y as f32 / height as f32 + phases[x]));
        let shade = 0.45 + 0.14 * lock + 0.36 * shades[x] + 0.05 * wave;
        let alpha = 0.18 + 0.3 * lock + 0.52 * lengths[x];
        pixels.extend([shade, shade, shade, alpha].map(|it| (255.0 * it) as u8));
    }
    Ok(Image::new(width as u32, height as u32, pixels)?)
}
