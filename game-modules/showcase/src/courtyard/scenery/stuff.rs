//! What the courtyard is made of, with maps that are drawn by code.

use bunraku::assets::{Image, TextureMap};
use bunraku::math::vec3;
use bunraku::{Random, prelude::*};
use std::sync::{Arc, LazyLock};

/// Texels along each side of a map.
const SIZE: usize = 384;
/// Metres along each side.
pub(super) const SPAN: f32 = 2.4;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Stuff {
    Ashlar,
    Paving,
    Planks,
    Tiles,
    /// Takes all of its colour from its vertices.
    Plain,
}

/// Pieces that are laid in rows, with joints between them.
struct Bond {
    rows: usize,
    pieces: usize,
    /// How far a joint strays, in lengths of a piece.
    stagger: f32,
    /// Metres over which a piece's edge rounds off.
    bevel: f32,
    /// How many times longer than wide its blotches are.
    grain: usize,
    /// Metres by which a piece's lower edge stands out.
    lap: f32,
    colors: [Vec3; 2],
}

static MATERIALS: LazyLock<[Material; 4]> = LazyLock::new(|| {
    let colors = [vec3(0.5, 0.43, 0.33), vec3(0.33, 0.31, 0.29)];
    let ashlar =
        Bond { rows: 6, pieces: 3, stagger: 0.5, bevel: 0.035, grain: 1, lap: 0.0, colors };
    let paving = [vec3(0.55, 0.46, 0.36), vec3(0.38, 0.34, 0.3)];
    let planks = [vec3(0.4, 0.22, 0.1), vec3(0.24, 0.125, 0.055)];
    let tiles = [vec3(0.42, 0.13, 0.06), vec3(0.24, 0.075, 0.05)];
    [
        Bond { ..ashlar },
        Bond { rows: 5, pieces: 4, bevel: 0.04, colors: paving, ..ashlar },
        Bond { rows: 12, pieces: 1, bevel: 0.014, grain: 8, colors: planks, ..ashlar },
        Bond { rows: 8, pieces: 10, stagger: 0.05, lap: 0.05, colors: tiles, ..ashlar },
    ]
    .map(|bond| bond.material())
});

impl Stuff {
    pub(super) fn material(self) -> Material {
        let material = match self {
            Self::Plain => Material::default(),
            _ => MATERIALS[self as usize].clone(),
        };
        material.with_roughness(0.85)
    }
}

impl Bond {
    fn material(&self) -> Material {
        let texels: Vec<(Vec3, f32)> = (0..SIZE * SIZE)
            .map(|at| self.texel(Vec2::new((at % SIZE) as f32, (at / SIZE) as f32) / SIZE as f32))
            .collect();
        let height = |x: usize, y: usize| texels[y % SIZE * SIZE + x % SIZE].1;
        let normals = (0..SIZE * SIZE).map(|at| {
            let (x, y) = (at % SIZE + SIZE, at / SIZE + SIZE);
            let across = height(x - 1, y) - height(x + 1, y);
            let up = height(x, y + 1) - height(x, y - 1);
            vec3(across, up, 2.0 * SPAN / SIZE as f32).normalize() * 0.5 + 0.5
        });
        let mut material = Material::default();
        // A square root is near enough to the sRGB curve for colours that are chosen by eye.
        material.base_color_map = map(texels.iter().map(|(color, _)| color.map(f32::sqrt) * 0.95));
        material.normal_map = map(normals);
        material
    }

    /// Its colour, and its height in metres.
    fn texel(&self, place: Vec2) -> (Vec3, f32) {
        let (blotch, speck) = (noise(place, 16, self.grain), noise(place, 96, self.grain));
        let down = place.y * self.rows as f32;
        let row = down as usize;
        let along = place.x * self.pieces as f32 + row as f32 * 0.5 + self.stagger * hash(row, 99);
        let joint = |piece: usize| piece as f32 + self.stagger * hash(row, piece % self.pieces);
        let (along, guess) = (along + 1.0, along as usize + 1);
        let piece = if along < joint(guess) { guess - 1 } else { guess };

        let to_end = (along - joint(piece)).min(joint(piece + 1) - along) / self.pieces as f32;
        let to_side = down.fract().min(1.0 - down.fract()) / self.rows as f32;
        let inset = Vec2::new(to_end, to_side) * SPAN / self.bevel;
        let face = (1.0 - (1.0 - inset).max(Vec2::ZERO).length() - 0.3 * blotch + 0.1).max(0.0);
        let face = face.min(1.0);
        let own = hash(row + 50, piece % self.pieces);
        let color = self.colors[0].lerp(self.colors[1], own) * (0.75 + 0.3 * blotch + 0.2 * speck);
        let relief = 0.45 * self.bevel * face * (2.0 - face) + 0.008 * blotch + 0.002 * speck;
        (color * (0.35 + 0.65 * (2.5 * face).min(1.0)), relief + self.lap * down.fract())
    }
}

fn map(texels: impl Iterator<Item = Vec3>) -> Option<TextureMap> {
    let bytes = texels.flat_map(|it| (it.extend(1.0) * 255.0).to_array().map(|it| it as u8));
    let image = Image::new(SIZE as u32, SIZE as u32, bytes.collect()).ok()?;
    Some(TextureMap::new(Arc::new(image)))
}

fn hash(x: usize, y: usize) -> f32 {
    Random::new((x << 16 | y) as u64).between(0.0..1.0)
}

/// From 0 to 1. It repeats with the map.
fn noise(place: Vec2, cells: usize, stretch: usize) -> f32 {
    let (wide, high) = (cells / stretch, cells * stretch.min(2));
    let point = place * Vec2::new(wide as f32, high as f32);
    let corner = |x, y| hash((point.x as usize + x) % wide, (point.y as usize + y) % high);
    let share = point.fract().map(|it| it * it * (3.0 - 2.0 * it));
    let line = |y| corner(0, y) + (corner(1, y) - corner(0, y)) * share.x;
    line(0) + (line(1) - line(0)) * share.y
}
