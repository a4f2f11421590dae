//! The map as seen from above, in one picture for the land and one for the water.

use super::{
    paint::{GRASS, TEXELS, bond, cobble, hash, mossy, noise, pick},
    surface,
};
use crate::tactics::board::{Cell, Kind};
use bunraku::math::{IVec2, Vec2, ivec2};

const SAND: [u32; 5] = [0x6e5440, 0x94764e, 0xb49560, 0xccb078, 0xe2cb96];
const WATER: [u32; 5] = [0x1f5f96, 0x2878ac, 0x3598be, 0x56bccc, 0xc8f0ee];

fn cell_under(at: IVec2) -> Option<Cell> {
    Cell::of(at.div_euclid(IVec2::splat(TEXELS as i32)))
}

/// The texels to the nearest cell around that is `such`. Those off the map are `None`.
fn distance_to(at: IVec2, such: impl Fn(Option<Cell>) -> bool) -> f32 {
    let point = (at.as_vec2() + 0.5) / TEXELS;
    let around = (0..9).map(|it| point.as_ivec2() + ivec2(it % 3 - 1, it / 3 - 1));
    let gap = |cell: IVec2| ((point - cell.as_vec2() - 0.5).abs() - 0.5).max(Vec2::ZERO).length();
    around.filter(|it| such(Cell::of(*it))).map(gap).fold(1.0, f32::min) * TEXELS
}

pub(super) fn land(at: IVec2) -> u32 {
    let Some(cell) = cell_under(at).filter(|it| !it.is_wet()) else { return GRASS[3] };
    let ragged = 5.0 * noise(at, ivec2(8, 8)) + 3.0 * noise(at, ivec2(2, 2));
    let to_wall = distance_to(at, |it| {
        it.is_some_and(|it| it.height > cell.height || it.kind == Kind::House)
    });
    let to_edge = distance_to(at, |it| it.is_none_or(|it| surface(it) < cell.height));
    let light = f32::from(to_edge < 2.0) - (1.6 - to_wall / 5.0).max(0.0);
    match cell.kind {
        Kind::Paving | Kind::Pillar => paving(at, light),
        Kind::Path => {
            let is_verge = |it: Cell| {
                !matches!(it.kind, Kind::Path | Kind::Bridge | Kind::Paving | Kind::House)
            };
            match distance_to(at, |it| it.is_some_and(is_verge)) - ragged {
                ..0.0 => grass(at, cell, light),
                ..1.3 => SAND[1],
                _ => path(at, light),
            }
        }
        _ => grass(at, cell, light),
    }
}

fn grass(at: IVec2, cell: Cell, light: f32) -> u32 {
    // Alternate cells differ a little, so that the player can count them.
    let check = 0.5 * (cell.at.element_sum() % 2) as f32;
    let (patch, within) = (at / 6, at % 6);
    let tuft =
        within - (Vec2::new(hash(patch.x, patch.y), hash(patch.y, patch.x + 9)) * 3.0).as_ivec2();
    let blades = match (tuft.x, tuft.y) {
        _ if hash(patch.x + 70, patch.y) < 0.45 => 0.0,
        (0 | 2, 0) | (1, 1) => 1.0,
        (0 | 2, 1) | (1, 2) => -1.0,
        _ => 0.0,
    };
    let blotches = 1.2 * noise(at, ivec2(64, 32)) + 0.5 * noise(at, ivec2(8, 8));
    pick(&GRASS, 2.3 + blotches + check + blades + light)
}

fn path(at: IVec2, light: f32) -> u32 {
    let (joint, way, own) = cobble(at, ivec2(8, 8));
    let pebble = if own > 0.72 && joint > 2.5 {
        1.0 - 2.0 * f32::from(way.element_sum() > 0.2)
    } else {
        0.0
    };
    pick(&SAND, 2.3 + 1.3 * noise(at, ivec2(16, 8)) + 0.3 * hash(at.x, at.y) + pebble + light)
}

fn paving(at: IVec2, light: f32) -> u32 {
    let (within, own) = bond(at, ivec2(16, 16));
    let is_joint = within.max_element() == 15;
    let level = 2.5 + own + 0.8 * noise(at, ivec2(4, 4)) + f32::from(within.min_element() == 0);
    mossy(at, if is_joint { 1.5 } else { level + light }, is_joint)
}

pub(super) fn water(at: IVec2) -> u32 {
    let Some(cell) = cell_under(at).filter(|it| it.is_wet()) else { return WATER[3] };
    let to_bank = distance_to(at, |it| it.is_some_and(|it| surface(it) > surface(cell)));
    match to_bank + 3.0 * noise(at, ivec2(4, 4)) {
        ..3.2 => WATER[4],
        depth => pick(&WATER[..4], 4.3 - depth / 6.0),
    }
}
