//! A curved blade on a lacquered pole.

use bunraku::assets::MeshData;
use bunraku::math::{Vec3, vec3};

use super::katana::{BURNISHED, IRON, SILK, STEEL, TEMPERED, WRAP, add_facets};
use crate::curve::wave;
use crate::patch::{Paint, add_cord, add_turned};
use crate::rig::Frame;

const BUTT: f32 = -0.52;
const GUARD: f32 = 0.74;
const POINT: f32 = 1.27;

pub(super) fn naginata(mesh: &mut MeshData) {
    pole(mesh);
    blade(mesh);
    for (side, length) in [(1.0, 0.15), (-1.0, 0.11)] {
        let at = |it: f32| vec3(side * 0.022 * it.sqrt(), 0.6 - 0.2 * length * it, length * it);
        add_cord(mesh, &[0.0, 0.3, 0.65].map(at), Vec3::X, 0.004, SILK);
        add_cord(mesh, &[0.65, 0.8, 1.0].map(at), Vec3::X, 0.009, SILK);
    }
}

/// Black where it is held and crimson above, with a gilt ring at each change.
fn pole(mesh: &mut MeshData) {
    let mut profile = vec![(BUTT, 0.0, IRON), (BUTT + 0.025, 1.15, IRON), (BUTT + 0.09, 1.1, IRON)];
    let rings = [
        (BUTT + 0.1, Paint::BLACK),
        (-0.24, WRAP),
        (0.1, Paint::BLACK),
        (0.4, Paint::CRIMSON),
        (0.52, Paint::CRIMSON),
        (0.6, SILK),
        (0.67, Paint::GOLD),
    ];
    for (y, above) in rings {
        profile.extend([(y, 1.0, Paint::GOLD), (y + 0.002, 1.16, Paint::GOLD)]);
        profile.extend([(y + 0.016, 1.16, Paint::GOLD), (y + 0.018, 1.0, above)]);
    }
    let guard = [(-0.006, 1.1, IRON), (-0.005, 2.5, Paint::GOLD), (0.003, 2.5, IRON)];
    profile.extend(guard.map(|(y, size, paint)| (GUARD + y, size, paint)));
    let collar = [(0.004, 1.1), (0.035, 0.95), (0.036, 0.0)];
    profile.extend(collar.map(|(y, size)| (GUARD + y, size, Paint::GOLD)));
    let ring = |(y, size, paint): (f32, f32, Paint)| ([y, 0.0135 * size, 0.0175 * size], paint);
    add_turned(mesh, Frame::at(Vec3::ZERO), 12, &Vec::from_iter(profile.into_iter().map(ring)));
}

/// It swells toward its last third, and then sweeps back to the point.
fn blade(mesh: &mut MeshData) {
    const LENGTHS: usize = 36;
    let section = |step: usize| {
        let along = step as f32 / LENGTHS as f32;
        let (y, past) = (GUARD + (POINT - GUARD) * along, ((along - 0.68) / 0.32).clamp(0.0, 1.0));
        let left = if step < LENGTHS { 1.0 - past * past } else { 0.0 };
        let (back, width) = (-0.016 - 0.085 * along * along * along, 0.033 + 0.036 * along);
        let temper = 0.3 + 0.07 * wave(y / 0.06, 0.0);
        let at = |share: f32, bulge: f32| {
            vec3(0.0055 * bulge * left, y, back + width * left * (1.0 - share))
        };
        let side = [(0.0, 0.0), (temper, temper / 0.7), (0.7, 1.0), (1.0, 0.0)];
        let other = side.iter().rev().map(|&(share, bulge)| at(share, -bulge));
        side.iter().map(|&(share, bulge)| at(share, bulge)).chain(other).collect::<Vec<_>>()
    };
    let rows: Vec<_> = (0..=LENGTHS).map(section).collect();
    let facets: [(usize, &[Paint]); 4] =
        [(0, &[TEMPERED, STEEL]), (2, &[BURNISHED]), (4, &[BURNISHED]), (5, &[STEEL, TEMPERED])];
    add_facets(mesh, &rows, &facets);
}
