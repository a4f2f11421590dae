//! Trees, bushes and flowers: sprites that sway.

use super::paint::{GRASS, WOOD, cobble, hash, image, noise, pick};
use crate::tactics::board::{Cell, Kind};
use bunraku::{
    Random,
    math::{IVec2, ivec2, vec3},
    prelude::*,
};
use bunraku_sprites::{
    Frame, Piece, Playback, Sequence, Sprite, SpritePlace, SpriteSetBuilder, Step, Tile,
};

const LEAVES: [u32; 6] = [0x16352e, 0x1f5036, 0x2e703a, 0x4b943e, 0x7ab648, 0xb2d660];
const AUTUMN: [u32; 6] = [0x4a2028, 0x7e302c, 0xb24e2a, 0xda7a2c, 0xf0a83c, 0xfad868];
const BLOSSOM: [u32; 6] = [0x542a4c, 0x8c4470, 0xc06a92, 0xe294b0, 0xf4bccc, 0xfee4e6];

/// Where the clumps of a crown are from the foot, and their radii, from back to front.
const CROWN: [([i32; 2], i32); 7] = [
    ([-15, -50], 14),
    ([14, -52], 14),
    ([0, -62], 16),
    ([-20, -37], 12),
    ([20, -38], 12),
    ([-7, -42], 14),
    ([9, -36], 12),
];
const BUSH: [([i32; 2], i32); 3] = [([1, -14], 10), ([-8, -7], 8), ([8, -7], 8)];

const TUFTS: [[&str; 7]; 3] = [
    ["...5.....", "5..4...5.", ".4.4..4..", ".4.3.44.5", "..33.3.4.", ".2232323.", "..11211.."],
    ["..w......", ".wyw...w.", "..w...wyw", "..3....w.", "..2.4..3.", ".3223.22.", "..11211.."],
    ["......r..", ".r...ryr.", "ryr...r..", ".r..4.3..", ".3..3.2..", ".22.2323.", "..11211.."],
];

/// A ball of leaves that is lit from the upper left.
fn clump(at: IVec2, radius: i32) -> u32 {
    let (_, leaf, own) = cobble(at + 13 * radius, ivec2(4, 4));
    // Each leaf is in or out as a whole, which scallops the rim.
    let way = (at.as_vec2() - 3.0 * leaf - (radius + 2) as f32) / radius as f32;
    let level = 3.2 - 0.8 * way.x - 1.7 * way.y + 0.7 * own - 1.1 * leaf.y;
    match way.length() {
        1.0.. => 0,
        0.88.. if way.y > -0.3 => pick(&LEAVES, level - 1.2),
        _ => pick(&LEAVES, level.max(1.0)),
    }
}

fn trunk(at: IVec2) -> u32 {
    let half_width = 3.5 + 4.5 * (at.y as f32 / 33.0).powi(6);
    let across = (at.x as f32 - 8.5 - 1.5 * libm::sinf(at.y as f32 / 7.0 + 1.6)) / half_width;
    match across.abs() {
        1.0.. => 0,
        0.75.. => WOOD[0],
        _ => pick(&WOOD, (at.y as f32 / 9.0).min(1.6) - across + noise(at, ivec2(1, 8))),
    }
}

fn tuft(rows: [&str; 7], at: IVec2) -> u32 {
    match rows[at.y as usize].as_bytes()[at.x as usize] {
        b'.' => 0,
        b'w' => 0xfff8ec,
        b'y' => 0xffd040,
        b'r' => 0xf0607a,
        digit => GRASS[usize::from(digit - b'0')],
    }
}

fn add_tile(
    set: &mut SpriteSetBuilder,
    name: &str,
    size: IVec2,
    texel: impl Fn(IVec2) -> u32,
) -> Result<()> {
    set.sheet(name, image(size, texel)?)
        .tile(name, Tile::new(name, [0, 0, size.x as u32, size.y as u32]));
    Ok(())
}

/// The wind pushes one of the `loose` pieces after the other by a texel.
fn add_plant(set: &mut SpriteSetBuilder, name: &str, fixed: Piece, loose: &[Piece]) {
    let mut sway = Sequence::new(Playback::Loop);
    for pose in 0..6 {
        let mut frame = Frame::new().with(fixed.clone());
        for (index, mut piece) in loose.iter().cloned().enumerate() {
            piece.at[0] += i32::from((pose + index) % 6 < 3);
            frame = frame.with(piece);
        }
        set.frame(format!("{name} {pose}"), frame);
        sway = sway.step(Step::new([format!("{name} {pose}")], 19));
    }
    set.sequence(name, sway);
}

fn plants() -> Result<SpriteSetBuilder> {
    let mut set = SpriteSetBuilder::new();
    let mut clumps = Vec::new();
    for ([x, y], radius) in CROWN.into_iter().chain(BUSH) {
        let name = format!("clump {radius}");
        add_tile(&mut set, &name, IVec2::splat(2 * radius + 5), |at| clump(at, radius))?;
        clumps.push(Piece::new(name, [x - radius - 2, y - radius - 2]));
    }
    add_tile(&mut set, "trunk", ivec2(18, 34), trunk)?;
    add_plant(&mut set, "tree", Piece::new("trunk", [-9, -32]), &clumps[..CROWN.len()]);
    add_plant(&mut set, "bush", clumps[CROWN.len()].clone(), &clumps[CROWN.len() + 1..]);
    for (index, rows) in TUFTS.into_iter().enumerate() {
        let [roots, tips] = ["roots", "tips"].map(|part| format!("{part} {index}"));
        add_tile(&mut set, &roots, ivec2(9, 3), |at| tuft(rows, at + ivec2(0, 4)))?;
        add_tile(&mut set, &tips, ivec2(9, 4), |at| tuft(rows, at))?;
        add_plant(
            &mut set,
            &format!("tuft {index}"),
            Piece::new(roots, [-4, -3]),
            &[Piece::new(tips, [-4, -7])],
        );
    }
    let rgb = |color: u32| [16, 8, 0].map(|shift| (color >> shift) as u8);
    for (name, ramp) in [("autumn", AUTUMN), ("blossom", BLOSSOM)] {
        set.palette(name, LEAVES.map(rgb).into_iter().zip(ramp.map(rgb)));
    }
    Ok(set)
}

pub(super) fn spawn(game: &mut Context) -> Result<()> {
    let (set, mut random) = (plants()?.build()?, Random::new(4));
    let mut seasons = [None, Some("autumn"), None, Some("blossom")].into_iter().cycle();
    for cell in Cell::all() {
        let mut plant = |name: &str, offset: Vec3, palette| -> Result<()> {
            let mut sprite = Sprite::new(&set).playing(name)?;
            sprite.seek((100.0 * hash(cell.at.x, cell.at.y)) as u32);
            sprite.set_palette(palette)?;
            game.world.spawn((sprite, SpritePlace::new(cell.top() + offset, 0.0)));
            Ok(())
        };
        match cell.kind {
            Kind::Tree => plant("tree", Vec3::ZERO, seasons.next().flatten())?,
            Kind::Bush => plant("bush", Vec3::ZERO, None)?,
            _ => {}
        }
        let is_green = matches!(cell.kind, Kind::Grass | Kind::Tree | Kind::Lantern);
        for _ in 0..if is_green { random.below(3) } else { 0 } {
            let offset = vec3(random.between(-0.42..0.42), 0.0, random.between(-0.42..0.42));
            plant(&format!("tuft {}", [0, 0, 0, 1, 2][random.below(5)]), offset, None)?;
        }
    }
    Ok(())
}
