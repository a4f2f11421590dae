//! Things on the sand, gathered into one painted mesh.

use super::shore::on_sand;
use bunraku::assets::{AlphaMode, Image, TextureMap};
use bunraku::prelude::*;
use std::{f32::consts::TAU, sync::Arc};

pub(super) const WHITE: Vec3 = Vec3::new(0.8, 0.78, 0.72);
const DAMP_SAND: Vec3 = Vec3::new(0.47, 0.35, 0.2);

#[derive(Default)]
pub(super) struct Props(MeshData);

impl Props {
    pub(super) fn into_instance(self, name: &str) -> Result<ModelInstance> {
        let material = Material::colored(Vec3::ONE).with_roughness(0.85).with_double_sided(true);
        let mesh = self.0.build_with_levels(Vec::new())?;
        Ok(ModelInstance::new(Model::from_mesh(name, mesh, material)))
    }

    fn quad(&mut self, corners: [Vec3; 4], color: Vec3) {
        let first = self.0.positions.len() as u32;
        self.0.positions.extend(corners);
        self.0.colors.extend([color.extend(1.0); 4]);
        self.0.indices.extend([0, 1, 2, 0, 2, 3].map(|corner| first + corner));
    }

    /// Turns an outline of radii and heights about the upright through `base`.
    pub(super) fn lathe(&mut self, base: Vec3, sides: usize, outline: &[[f32; 2]], paint: &[Vec3]) {
        let point = |side: usize, [radius, height]: [f32; 2]| {
            let (sine, cosine) = libm::sincosf(TAU * (side as f32 + 0.5) / sides as f32);
            base + Vec3::new(sine * radius, height, cosine * radius)
        };
        for (side, band) in (0..sides).flat_map(|side| outline.windows(2).map(move |it| (side, it)))
        {
            let corners = [(side, 0), (side + 1, 0), (side + 1, 1), (side, 1)];
            self.quad(corners.map(|(side, end)| point(side, band[end])), paint[side % paint.len()]);
        }
    }

    /// It lies along Z, in stripes.
    pub(super) fn towel(&mut self, middle: Vec2, turn: Quat, color: Vec3) {
        const STRIPES: usize = 13;
        let point = |x: f32, stripe: usize| {
            let offset = turn * Vec3::new(x, 0.0, 2.1 * (stripe as f32 / STRIPES as f32 - 0.5));
            on_sand(middle + Vec2::new(offset.x, offset.z)) + Vec3::Y * 0.004
        };
        for stripe in 0..STRIPES {
            let corners = [(-0.5, 0), (-0.5, 1), (0.5, 1), (0.5, 0)];
            let is_pale = stripe % 2 == 1 && !(4..9).contains(&stripe);
            self.quad(
                corners.map(|(x, end)| point(x, stripe + end)),
                if is_pale { WHITE } else { color },
            );
        }
    }

    pub(super) fn parasol(&mut self, place: Vec2, color: Vec3) {
        let canopy = [[1.12, 1.8], [1.1, 1.88], [0.75, 2.08], [0.35, 2.2], [0.0, 2.25]];
        self.lathe(on_sand(place), 6, &[[0.02, -0.1], [0.02, 2.3], [0.0, 2.33]], &[WHITE]);
        self.lathe(on_sand(place), 12, &canopy, &[color, WHITE]);
    }

    pub(super) fn castle(&mut self, place: Vec2) {
        let (base, sand) = (on_sand(place), [DAMP_SAND]);
        let tower = |radius: f32, top: f32| {
            let rim = [[radius, top - 0.04], [radius * 1.15, top - 0.03], [radius * 1.15, top]];
            [&[[radius * 1.35, 0.0]], &rim[..], &[[radius * 0.8, top], [0.0, top - 0.03]]].concat()
        };
        self.lathe(base, 14, &[[0.46, -0.03], [0.36, 0.06], [0.0, 0.08]], &sand);
        self.lathe(base, 4, &[[0.31, 0.0], [0.28, 0.21], [0.0, 0.21]], &sand);
        self.lathe(base, 10, &tower(0.085, 0.46), &sand);
        for [x, z] in [[1.0, 1.0], [1.0, -1.0], [-1.0, 1.0], [-1.0, -1.0]] {
            self.lathe(base + Vec3::new(x, 0.0, z) * 0.2, 10, &tower(0.055, 0.31), &sand);
        }
        self.lathe(base, 4, &[[0.004, 0.4], [0.004, 0.64]], &[WHITE]);
        let flag = [[0.0, 0.56], [0.11, 0.595], [0.11, 0.605], [0.0, 0.64]];
        self.quad(flag.map(|[x, y]| base + Vec3::new(x, y, 0.0)), Vec3::new(0.7, 0.04, 0.03));
        let bucket = [[0.07, -0.01], [0.095, 0.17], [0.088, 0.17], [0.066, 0.02], [0.0, 0.02]];
        self.lathe(
            on_sand(place + Vec2::new(0.25, 0.85)),
            12,
            &bucket,
            &[Vec3::new(0.03, 0.25, 0.7)],
        );
    }

    /// Adds posts, tapes and lines, and returns the net that hangs between them along Z.
    pub(super) fn court(&mut self, middle: Vec2, half: Vec2) -> Result<ModelInstance> {
        let (level, reach, [low, high]) = (on_sand(middle).y, half.y + 0.3, [1.45, 2.21]);
        let strip = |from: f32, to: f32| {
            let corners = [[-reach, from], [reach, from], [reach, to], [-reach, to]];
            corners.map(|[z, y]| Vec3::new(middle.x, level + y, middle.y + z))
        };
        self.quad(strip(low - 0.05, low), WHITE);
        self.quad(strip(high, high + 0.06), WHITE);
        for sign in [-1.0, 1.0] {
            let foot = Vec3::new(middle.x, level, middle.y + sign * reach);
            self.lathe(
                foot,
                8,
                &[[0.04, -0.4], [0.04, 2.35], [0.0, 2.37]],
                &[Vec3::new(0.8, 0.5, 0.03)],
            );
        }
        let corners = [[-1.0, -1.0], [1.0, -1.0], [1.0, 1.0], [-1.0, 1.0], [-1.0, -1.0]];
        for (edge, piece) in corners.windows(2).flat_map(|it| (0..8).map(move |piece| (it, piece)))
        {
            let along = |step: i32| Vec2::from(edge[0]).lerp(edge[1].into(), step as f32 / 8.0);
            let corners = [(piece, 0.0), (piece + 1, 0.0), (piece + 1, 0.09), (piece, 0.09)];
            let point = |(step, out): (i32, f32)| on_sand(middle + along(step) * (half + out));
            self.quad(corners.map(|it| point(it) + Vec3::Y * 0.005), Vec3::new(0.03, 0.12, 0.5));
        }
        net(strip(low, high))
    }
}

/// A blended texture, since cords thinner than a pixel would flicker as geometry.
fn net(corners: [Vec3; 4]) -> Result<ModelInstance> {
    const SIDE: u32 = 16;
    const MESHES_PER_METRE: f32 = 9.0;
    let alpha = |texel: u32| if texel % SIDE < 2 || texel / SIDE < 2 { 255 } else { 0 };
    let pixels = (0..SIDE * SIDE).flat_map(|texel| [30, 30, 34, alpha(texel)]).collect();
    let mut material = Material::colored(Vec3::ONE).with_alpha_mode(AlphaMode::Blend);
    material.base_color_map = Some(TextureMap::new(Arc::new(Image::new(SIDE, SIDE, pixels)?)));
    let mut mesh = MeshData::new(corners.into(), vec![0, 1, 2, 0, 2, 3]);
    mesh.uvs = corners.map(|corner| Vec2::new(corner.z, corner.y) * MESHES_PER_METRE).into();
    let model = Model::from_mesh("net", mesh.build()?, material.with_double_sided(true));
    Ok(ModelInstance::new(model).without_shadow())
}
