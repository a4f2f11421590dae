//! Reads a model's materials on the CPU, filtered as the GPU would.

use super::surface::Facet;
use bunraku::{
    assets::{AlphaMode, Image, Material, Mesh, Model, TextureMap, Wrap},
    math::{IVec2, Mat2, Vec2, Vec3, Vec4},
};
use std::{collections::HashMap, sync::Arc};

/// The largest mip that is kept. An impostor shows no finer detail.
const MAX_SIDE: u32 = 256;
/// The alpha from which a blended surface is in an impostor.
const BLENDED_CUTOFF: f32 = 0.5;

pub(super) struct Paints<'a> {
    model: &'a Model,
    brightest_glow: f32,
    /// By the image's address and whether it is sRGB.
    mips: HashMap<(usize, bool), Vec<Mip>>,
}

/// A point of a triangle, as a view shows it.
pub(super) struct Spot<'a> {
    pub(super) facet: &'a Facet,
    /// The weights of its corners.
    pub(super) weights: Vec3,
    /// From a step of one pixel to the change in the weights of the second and third corner.
    pub(super) pixel: Mat2,
}

pub(super) struct Finish {
    pub(super) roughness: f32,
    pub(super) metallic: f32,
    /// The light that it gives, if that outshines what it reflects, as a share of the brightest.
    pub(super) glow: Option<Vec3>,
}

struct Mip {
    size: IVec2,
    texels: Vec<Vec4>,
}

impl<'a> Paints<'a> {
    pub(super) fn new(model: &'a Model) -> Self {
        let mut mips = HashMap::new();
        for material in model.materials() {
            let Material { base_color_map, emissive_map, metallic_roughness_map, .. } = material;
            let maps =
                [(base_color_map, true), (emissive_map, true), (metallic_roughness_map, false)];
            for (map, is_srgb) in maps.into_iter().filter_map(|it| Some((it.0.as_ref()?, it.1))) {
                mips.entry(key(map, is_srgb)).or_insert_with(|| Mip::chain(&map.image, is_srgb));
            }
        }
        Self { model, brightest_glow: brightest_glow(model), mips }
    }

    pub(super) fn material(&self, part: usize) -> &'a Material {
        &self.model.materials()[self.model.parts()[part].material]
    }

    pub(super) fn is_hole(&self, spot: &Spot<'_>) -> bool {
        match self.material(spot.facet.part).alpha_mode {
            AlphaMode::Opaque => false,
            AlphaMode::Mask { cutoff } => self.base_color(spot).w < cutoff,
            _ => self.base_color(spot).w < BLENDED_CUTOFF,
        }
    }

    pub(super) fn base_color(&self, spot: &Spot<'_>) -> Vec4 {
        let (material, colors) = (self.material(spot.facet.part), self.mesh(spot).colors());
        let [a, b, c] =
            spot.facet.vertices.map(|it| *colors.get(it as usize).unwrap_or(&Vec4::ONE));
        let painted = a * spot.weights.x + b * spot.weights.y + c * spot.weights.z;
        material.base_color * painted * self.read(&material.base_color_map, true, spot)
    }

    pub(super) fn finish(&self, spot: &Spot<'_>, base_color: Vec3) -> Finish {
        let material = self.material(spot.facet.part);
        let mapped = self.read(&material.metallic_roughness_map, false, spot);
        let emitted = material.emissive * self.read(&material.emissive_map, true, spot).truncate();
        let outshines = emitted.element_sum() > base_color.element_sum() / 2.0;
        let glow = match material.unlit {
            true => Some(base_color),
            false => outshines.then_some(emitted + base_color / 2.0),
        };
        Finish {
            roughness: material.roughness * mapped.y,
            metallic: material.metallic * mapped.z,
            glow: glow.map(|it| it / self.brightest_glow),
        }
    }

    fn mesh(&self, spot: &Spot<'_>) -> &'a Mesh {
        &self.model.meshes()[self.model.parts()[spot.facet.part].mesh]
    }

    fn read(&self, map: &Option<TextureMap>, is_srgb: bool, spot: &Spot<'_>) -> Vec4 {
        let Some(map) = map else { return Vec4::ONE };
        let (mesh, mips) = (self.mesh(spot), &self.mips[&key(map, is_srgb)]);
        let uvs = if map.uv_set == 0 { mesh.uvs() } else { mesh.second_uvs() };
        let [a, b, c] = spot.facet.vertices.map(|vertex| {
            map.transform.transform_point2(uvs.get(vertex as usize).copied().unwrap_or_default())
        });
        let uv = a * spot.weights.x + b * spot.weights.y + c * spot.weights.z;
        let (steps, size) = (Mat2::from_cols(b - a, c - a) * spot.pixel, mips[0].size.as_vec2());
        let texels = (steps.x_axis * size).length().max((steps.y_axis * size).length());
        let level = libm::log2f(texels.max(1.0)).min((mips.len() - 1) as f32);
        let read = |level: f32| mips[level as usize].read(uv, map.sampling.wrap);
        read(level.floor()).lerp(read(level.ceil()), level.fract())
    }
}

/// The radiance that white stands for where an impostor glows.
pub(super) fn brightest_glow(model: &Model) -> f32 {
    model.materials().iter().map(|it| it.emissive.max_element()).fold(1.0, f32::max)
}

fn key(map: &TextureMap, is_srgb: bool) -> (usize, bool) {
    (Arc::as_ptr(&map.image).addr(), is_srgb)
}

impl Mip {
    fn chain(image: &Image, is_srgb: bool) -> Vec<Self> {
        let decode = |byte: usize| match byte as f32 / 255.0 {
            level if !is_srgb => level,
            level if level <= 0.04045 => level / 12.92,
            level => libm::powf((level + 0.055) / 1.055, 2.4),
        };
        let linear: [f32; 256] = std::array::from_fn(decode);
        let pixels = image.pixels().as_chunks::<4>().0;
        let texel = |index: usize| {
            let [red, green, blue, alpha] = pixels[index].map(usize::from);
            Vec4::new(linear[red], linear[green], linear[blue], alpha as f32 / 255.0)
        };
        let size = IVec2::new(image.width() as i32, image.height() as i32);
        let block = image.width().max(image.height()).div_ceil(MAX_SIDE) as i32;
        let halved = |mip: &Self| {
            (mip.size != IVec2::ONE).then(|| Self::reduced(mip.size, 2, |index| mip.texels[index]))
        };
        std::iter::successors(Some(Self::reduced(size, block, texel)), halved).collect()
    }

    /// The means of squares of `block` texels a side.
    fn reduced(source: IVec2, block: i32, texel: impl Fn(usize) -> Vec4) -> Self {
        let size = (source / block).max(IVec2::ONE);
        let mean = |index: i32| {
            let corner = IVec2::new(index % size.x, index / size.x) * block;
            let places = (0..block * block).map(|it| corner + IVec2::new(it % block, it / block));
            let places = places.map(|place| place.min(source - 1));
            let sum: Vec4 = places.map(|it| texel((it.y * source.x + it.x) as usize)).sum();
            sum / (block * block) as f32
        };
        Self { size, texels: (0..size.x * size.y).map(mean).collect() }
    }

    fn read(&self, uv: Vec2, wrap: [Wrap; 2]) -> Vec4 {
        let place = uv * self.size.as_vec2() - 0.5;
        let (corner, share) = (place.floor().as_ivec2(), place - place.floor());
        let along = |axis: usize| {
            [0, 1]
                .map(|step| wrapped(corner[axis].saturating_add(step), self.size[axis], wrap[axis]))
        };
        let ([left, right], rows) = (along(0), along(1));
        let [top, bottom] = rows.map(|row| {
            let row = &self.texels[row * self.size.x as usize..];
            row[left].lerp(row[right], share.x)
        });
        top.lerp(bottom, share.y)
    }
}

fn wrapped(texel: i32, size: i32, wrap: Wrap) -> usize {
    let inside = match wrap {
        Wrap::Repeat => texel.rem_euclid(size),
        Wrap::Mirror => texel.rem_euclid(2 * size).min(2 * size - 1 - texel.rem_euclid(2 * size)),
        Wrap::Clamp => texel.clamp(0, size - 1),
    };
    inside as usize
}
