//! What the samurai wears to be known and feared.

use bunraku::assets::MeshData;
use bunraku::math::{Vec3, vec3};

use super::katana::SILK;
use crate::curve::wave;
use crate::patch::{Paint, Sheen, add_cord, add_patch, add_turned, on_oval};
use crate::rig::Frame;
use crate::rotation::pitch;

const IVORY: Paint = Paint(0xf0e8d4, Sheen::Lacquer);
const VERMILION: Paint = Paint(0xb8241a, Sheen::Lacquer);

/// The cloth's lower and upper edges, and its width.
const CLOTH: [f32; 3] = [0.42, 1.28, 0.36];

/// A demon's nose, cheeks and jaw, in the frame of the head's socket.
pub(super) fn mask(mesh: &mut MeshData) {
    // From under the chin: Y, the radii along X and Z, the nose's height, and the mouth's half angle.
    const ROWS: [[f32; 5]; 10] = [
        [-0.166, 0.02, 0.07, 0.0, 0.0],
        [-0.158, 0.046, 0.104, 0.006, 0.0],
        [-0.136, 0.064, 0.115, 0.008, 0.0],
        [-0.118, 0.072, 0.119, 0.0, 30.0],
        [-0.11, 0.075, 0.117, 0.0, 36.0],
        [-0.092, 0.079, 0.118, 0.0, 36.0],
        [-0.084, 0.082, 0.123, 0.0, 0.0],
        [-0.072, 0.087, 0.119, 0.022, 0.0],
        [-0.056, 0.087, 0.116, 0.017, 0.0],
        [-0.043, 0.08, 0.106, 0.007, 0.0],
    ];
    const COLUMNS: i8 = 14;
    let degrees = |column: i8| 6.0 * f32::from(column);
    let point = |[y, x, z, nose, _]: [f32; 5], degrees: f32| {
        let ridge = nose * (1.0 - (degrees / 15.0).powi(2)).max(0.0);
        // The corners of the mouth and of the jaw are drawn up.
        let rise = (-0.04 - y) * 0.42 * (degrees / 84.0).abs() * (degrees / 84.0).abs().sqrt();
        on_oval([x, z + ridge], degrees).with_y(y + rise)
    };
    let row = |it: [f32; 5]| Vec::from_iter((-COLUMNS..=COLUMNS).map(|at| point(it, degrees(at))));
    add_patch(mesh, &ROWS.map(row), |band, column| {
        let aside = (degrees(column as i8 - COLUMNS) + 3.0).abs();
        match band {
            4 if aside < ROWS[band][4] - 6.0 => Paint::BLACK,
            3..=5 if aside < ROWS[band.min(5)][4] => Paint::GOLD,
            _ => VERMILION,
        }
    });
    let brim: Vec<_> = (-COLUMNS..=COLUMNS).map(|at| point(ROWS[9], degrees(at))).collect();
    add_cord(mesh, &brim, Vec3::Y, 0.0025, Paint::GOLD);
    for side in [1.0, -1.0] {
        let teeth = [(3.5, 5, -0.011), (10.5, 5, -0.011), (17.5, 5, -0.011), (26.0, 4, 0.036)];
        for (angle, row, length) in teeth {
            let turn = pitch(if length > 0.0 { 14.0 } else { 180.0 });
            let root = Frame::at(point(ROWS[row], side * angle)).turned(turn);
            let length = f32::abs(length);
            let tooth = [[0.0, 0.0065, 0.004], [0.55 * length, 0.0052, 0.0035], [length, 0.0, 0.0]];
            add_turned(mesh, root, 6, &tooth.map(|it| (it, IVORY)));
        }
    }
}

/// A pole with a crossbar, from which hangs a crimson cloth with a ring and a sun. It faces +Z.
pub(super) fn banner(mesh: &mut MeshData) {
    let [low, high, width] = CLOTH;
    let pole = [
        (-0.22, 0.0, Paint::GOLD),
        (-0.215, 0.017, Paint::GOLD),
        (-0.19, 0.016, Paint::BLACK),
        (0.13, 0.016, Paint::GOLD),
        (0.16, 0.017, Paint::GOLD),
        (0.162, 0.009, Paint::BLACK),
        (high + 0.03, 0.008, Paint::GOLD),
        (high + 0.05, 0.018, Paint::GOLD),
        (high + 0.12, 0.0, Paint::GOLD),
    ];
    add_turned(mesh, Frame::at(Vec3::ZERO), 8, &pole.map(|(y, it, paint)| ([y, it, it], paint)));
    let bar = [-0.02, width + 0.04].map(|x| vec3(x, high + 0.012, 0.0));
    add_cord(mesh, &bar, Vec3::Y, 0.007, Paint::BLACK);
    for y in (0..5).map(|it| low + 0.03 + (high - low - 0.06) * it as f32 / 4.0) {
        let tie = [y - 0.012, y + 0.012].map(|y| ([y, 0.019, 0.011], Paint::CORD));
        add_turned(mesh, Frame::at(Vec3::X * 0.008), 8, &tie);
    }

    let (columns, bands) = (12, 28);
    let row = |band: usize| {
        let y = low + (high - low) * band as f32 / bands as f32;
        Vec::from_iter((0..=columns).map(|it| on_cloth(width * it as f32 / columns as f32, y, 0.0)))
    };
    let paint = |band, _| match band {
        0..3 | 4 | 26 => Paint(0x15141c, Sheen::Cloth),
        3 | 5 | 27 => Paint::CORD,
        _ => SILK,
    };
    add_patch(mesh, &Vec::from_iter((0..=bands).map(row)), paint);
    for lift in [0.002, -0.002] {
        for radii in [&[0.135, 0.112][..], &[0.085, 0.06, 0.03, 0.0]] {
            let ring = |radius: &f32| {
                let around = (0..=28).map(|it| on_oval([*radius; 2], it as f32 * 360.0 / 28.0));
                Vec::from_iter(around.map(|it| on_cloth(width / 2.0 + it.x, 0.96 - it.z, lift)))
            };
            add_patch(mesh, &Vec::from_iter(radii.iter().map(ring)), |_, _| Paint::CORD);
        }
    }
}

/// Its free corner lifts in the wind.
fn on_cloth(x: f32, y: f32, lift: f32) -> Vec3 {
    let [low, high, width] = CLOTH;
    let freedom = x / width * (high - y) / (high - low);
    let billow = 0.028 * wave(2.4 * x - 1.7 * y, 0.0) - 0.06 * freedom;
    vec3(0.022 + x, y, freedom * billow + lift)
}
