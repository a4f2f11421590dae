//! Pixel art by rule. Each function gives a texel as `0xRRGGBB`, or 0 for none.

use bunraku::{
    Random,
    assets::Image,
    math::{IVec2, ivec2},
    prelude::*,
};

/// For a metre, as the sprites have.
pub(super) const TEXELS: f32 = 32.0;
/// The texels after which a wall's picture repeats.
pub(super) const REPEAT: i32 = 128;

/// Ramps, from dark to light.
pub(super) const GRASS: [u32; 6] = [0x27573a, 0x35703c, 0x4a8a3e, 0x64a343, 0x86bb4e, 0xb0d366];
pub(super) const STONE: [u32; 6] = [0x474358, 0x686578, 0x898591, 0xa6a1a3, 0xc0bab2, 0xdcd6c6];
pub(super) const WOOD: [u32; 5] = [0x3a2422, 0x62402c, 0x875c38, 0xa87a48, 0xc89c60];
const EARTH: [u32; 6] = [0x3c2a30, 0x5a3e38, 0x7a5642, 0x977052, 0xb28d66, 0xcbab80];
const TILES: [u32; 5] = [0x54222e, 0x8a3434, 0xb24a3a, 0xd06a48, 0xe8935e];

pub(super) fn image(size: IVec2, texel: impl Fn(IVec2) -> u32) -> Result<Image> {
    let pixels = (0..size.x * size.y).flat_map(|at| {
        let color = texel(ivec2(at % size.x, at / size.x));
        // Smaller mips mix the colour of empty texels in.
        let [_, red, green, blue] = if color == 0 { GRASS[1] } else { color }.to_be_bytes();
        [red, green, blue, if color == 0 { 0 } else { u8::MAX }]
    });
    Ok(Image::new(size.x as u32, size.y as u32, pixels.collect())?)
}

pub(super) fn pick(ramp: &[u32], level: f32) -> u32 {
    ramp[(level as usize).min(ramp.len() - 1)]
}

/// From 0 to 1.
pub(super) fn hash(x: i32, y: i32) -> f32 {
    Random::new(u64::from(x as u32) << 32 | u64::from(y as u32)).between(0.0..1.0)
}

/// From 0 to 1, with blotches of a `size` in texels. It repeats if that divides [`REPEAT`].
pub(super) fn noise(at: IVec2, size: IVec2) -> f32 {
    let (cell, share) = (at.div_euclid(size), at.rem_euclid(size).as_vec2() / size.as_vec2());
    let corner = |x, y| {
        let wrapped = (cell + ivec2(x, y)).rem_euclid(REPEAT / size);
        hash(wrapped.x + 31 * size.x, wrapped.y)
    };
    let share = share * share * (3.0 - 2.0 * share);
    let line = |y| corner(0, y) + (corner(1, y) - corner(0, y)) * share.x;
    line(0) + (line(1) - line(0)) * share.y
}

/// Of stones of about a `size`: the texels to the nearest joint, the way from the stone's middle in
/// such sizes, and a number of the stone's own.
pub(super) fn cobble(at: IVec2, size: IVec2) -> (f32, Vec2, f32) {
    let mut nearest = [(f32::MAX, Vec2::ZERO, 0.0); 2];
    for cell in (0..9).map(|it| at.div_euclid(size) + ivec2(it % 3 - 1, it / 3 - 1)) {
        let IVec2 { x, y } = cell.rem_euclid(REPEAT / size);
        let middle = cell.as_vec2() + Vec2::new(hash(x, y), hash(y, x + 50)) * 0.8;
        let way = at.as_vec2() / size.as_vec2() - middle;
        let stone = (way.length(), way, hash(x + 90, y));
        if stone.0 < nearest[0].0 {
            nearest = [stone, nearest[0]];
        } else if stone.0 < nearest[1].0 {
            nearest[1] = stone;
        }
    }
    ((nearest[1].0 - nearest[0].0) * size.y as f32, nearest[0].1, nearest[0].2)
}

/// Of pieces of a `size` in staggered rows: the texel within its piece, and a number of that's own.
pub(super) fn bond(at: IVec2, size: IVec2) -> (IVec2, f32) {
    let row = at.y.div_euclid(size.y);
    let at = (at + ivec2(row % 2 * size.x / 2, 0)).rem_euclid(IVec2::splat(REPEAT));
    (at % size, hash(at.x / size.x, row))
}

pub(super) fn cliff(at: IVec2) -> u32 {
    let (joint, way, own) = cobble(at, ivec2(16, 8));
    let level = 2.3 + 1.5 * own - 2.0 * way.y + 0.7 * noise(at, ivec2(4, 2));
    match own {
        _ if joint < 1.0 => EARTH[1],
        0.88.. => pick(&STONE, level - 1.6),
        _ => pick(&EARTH, level.max(2.0)),
    }
}

/// Grass that hangs over an edge.
pub(super) fn turf(at: IVec2) -> u32 {
    let blade = [0.0, 2.0, 3.0, 1.0][(at.x % 4) as usize] * (0.3 + hash(at.x / 4, 7));
    let length = 2.5 + 3.0 * noise(at.with_y(0), ivec2(8, 8)) + blade;
    match length - at.y as f32 {
        ..0.0 => 0,
        ..1.2 => GRASS[0],
        _ => pick(&GRASS, 4.2 - 0.6 * at.y as f32).max(GRASS[1]),
    }
}

/// Stone with moss on it.
pub(super) fn mossy(at: IVec2, level: f32, is_joint: bool) -> u32 {
    let moss = noise(at, ivec2(32, 16)) + 0.3 * noise(at, ivec2(4, 4)) + 0.2 * f32::from(is_joint);
    if moss > 1.0 { pick(&GRASS, level * 0.8 + 0.3) } else { pick(&STONE, level) }
}

pub(super) fn masonry(at: IVec2) -> u32 {
    let (within, own) = bond(at, ivec2(16, 8));
    let is_joint = within.x == 15 || within.y == 7;
    let level =
        2.4 + 1.2 * own + 0.7 * noise(at, ivec2(4, 2)) + f32::from(within.min_element() == 0);
    mossy(at, if is_joint { 1.0 } else { level }, is_joint)
}

pub(super) fn planks(at: IVec2) -> u32 {
    let level = 1.7 + 1.2 * hash(at.x / 8, 3) + 1.3 * noise(at, ivec2(1, 16));
    pick(&WOOD, if at.x % 8 == 7 { 0.0 } else { level + f32::from(at.x % 8 == 0) })
}

pub(super) fn plaster(at: IVec2) -> u32 {
    let level = 2.2 * noise(at, ivec2(16, 8)) + 1.2 * noise(at, ivec2(2, 2));
    pick(&[0xd2bc98, 0xe4d2ae, 0xf0e2c2], level)
}

pub(super) fn roof(at: IVec2) -> u32 {
    let (within, own) = bond(at, ivec2(8, 8));
    let rim = 7 - [2, 1, 0, 0, 0, 0, 1, 2][within.x as usize];
    match rim - within.y {
        ..=0 => TILES[0],
        _ if within.x == 7 || within.y == 0 => TILES[1],
        1 => pick(&TILES, 3.0 + 1.5 * own),
        _ => pick(&TILES, 1.9 + 1.4 * own),
    }
}
