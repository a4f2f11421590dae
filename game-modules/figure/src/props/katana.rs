//! The katana and its scabbard. They share a frame, so one fits into the other.

use bunraku::anim::Aabb;
use bunraku::assets::MeshData;
use bunraku::math::{Vec3, vec3};

use crate::curve::wave;
use crate::patch::{Paint, Sheen, add_cord, add_patch, add_turned, on_oval, oval};
use crate::rig::Frame;

/// Holds all the steel of [`Prop::Katana`](crate::Prop::Katana), in its own frame, and none of its
/// guard or grip.
pub const KATANA_BLADE: Aabb =
    Aabb { min: vec3(-0.01, 0.07, -0.095), max: vec3(0.01, 0.865, 0.025) };

const GUARD: f32 = 0.058;
/// Where the edge begins to sweep back to the point, and the point.
const SHOULDER: f32 = 0.81;
const POINT: f32 = 0.86;

pub(super) const TEMPERED: Paint = Paint(0xf4f6f8, Sheen::Frosted);
pub(super) const STEEL: Paint = Paint(0xa9b2bf, Sheen::Polished);
pub(super) const BURNISHED: Paint = Paint(0x737c8a, Sheen::Polished);
pub(super) const IRON: Paint = Paint(0x34302f, Sheen::Frosted);
pub(super) const WRAP: Paint = Paint(0x1d1c2a, Sheen::Cloth);
const RAY_SKIN: Paint = Paint(0xe9e2d0, Sheen::Cloth);
pub(super) const SILK: Paint = Paint(0xb3261c, Sheen::Cloth);

/// The middle of the blade at a height. It curves away from the edge.
fn spine(y: f32) -> Vec3 {
    let along = ((y - GUARD) / (POINT - GUARD)).max(0.0);
    vec3(0.0, y, -0.072 * along * along)
}

pub(super) fn katana(mesh: &mut MeshData) {
    blade(mesh);
    guard(mesh);
    grip(mesh, 8, WRAP);
}

/// The katana with a shorter blade, and a grip for one hand.
pub(super) fn short_sword(mesh: &mut MeshData) {
    const BLADE: f32 = 0.56;
    blade(mesh);
    for (point, normal) in mesh.positions.iter_mut().zip(&mut mesh.normals) {
        let y = GUARD + (point.y - GUARD) * BLADE;
        *point = (*point - spine(point.y) * (1.0 - 0.8 * BLADE)).with_y(y);
        normal.y /= BLADE;
    }
    guard(mesh);
    grip(mesh, 5, SILK);
}

/// From the edge, each side has the tempered band, the flat, the ridge, and the bevel of the back.
fn blade(mesh: &mut MeshData) {
    const LENGTHS: usize = 54;
    let body = (0..=LENGTHS).map(|it| 0.09 + (SHOULDER - 0.09) * it as f32 / LENGTHS as f32);
    let tip = [0.3, 0.6, 0.85, 1.0].map(|share| SHOULDER + (POINT - SHOULDER) * share);
    let section = |y: f32| {
        let (along, past) = (y / SHOULDER, ((y - SHOULDER) / (POINT - SHOULDER)).clamp(0.0, 1.0));
        let left = if past < 0.999 { 1.0 - past * past } else { 0.0 };
        let (full, half_thickness) = (0.039 - 0.01 * along, (0.0056 - 0.0014 * along) * left);
        let temper = 0.3 + 0.075 * wave(y / 0.053, 0.0) + 0.04 * wave(y / 0.137, 0.3);
        let at = |share: f32, bulge: f32| {
            spine(y) + vec3(bulge * half_thickness, 0.0, full * (left * (1.0 - share) - 0.5))
        };
        let side = [(0.0, 0.0), (temper, temper / 0.7), (0.7, 1.0), (0.97, 0.3)];
        let other = side.iter().rev().map(|&(share, bulge)| at(share, -bulge));
        side.iter().map(|&(share, bulge)| at(share, bulge)).chain(other).collect::<Vec<_>>()
    };
    let rows: Vec<_> = body.chain(tip).map(section).collect();
    let facets: [(usize, &[Paint]); 5] = [
        (0, &[TEMPERED, STEEL]),
        (2, &[BURNISHED]),
        (3, &[BURNISHED]),
        (4, &[BURNISHED]),
        (5, &[STEEL, TEMPERED]),
    ];
    add_facets(mesh, &rows, &facets);
}

/// Takes the first column and the paints of each facet. A patch for each keeps the ridges sharp.
pub(super) fn add_facets(mesh: &mut MeshData, rows: &[Vec<Vec3>], facets: &[(usize, &[Paint])]) {
    for &(first, paints) in facets {
        let facet: Vec<_> =
            rows.iter().map(|row| row[first..=first + paints.len()].to_vec()).collect();
        add_patch(mesh, &facet, |_, column| paints[column]);
    }
}

/// An iron plate of four lobes with a gilt rim, and the collar of the blade.
fn guard(mesh: &mut MeshData) {
    const SIDES: usize = 24;
    let row = |(rise, size): (f32, f32)| {
        let point = |side: usize| {
            let turn = (side % SIDES) as f32 / SIDES as f32;
            let lobe = 0.9 + 0.1 * wave(2.0 * turn, 0.0).abs();
            on_oval([0.042, 0.048], 360.0 * turn) * (size * lobe) + Vec3::Y * (GUARD + rise)
        };
        (0..=SIDES).map(point).collect()
    };
    let profile =
        [(-0.002, 0.0), (-0.002, 0.86), (-0.004, 1.0), (0.004, 1.0), (0.002, 0.86), (0.002, 0.0)];
    add_patch(mesh, &profile.map(row), |band, _| if band % 4 == 0 { IRON } else { Paint::GOLD });
    let collar =
        [[GUARD, 0.0095, 0.023], [0.069, 0.009, 0.0225], [0.094, 0.008, 0.022], [0.094, 0.0, 0.0]];
    add_turned(mesh, Frame::at(Vec3::ZERO), 10, &collar.map(|it| (it, Paint::GOLD)));
}

/// Cord that crosses over ray skin, which shows in a row of diamonds on each side.
fn grip(mesh: &mut MeshData, diamonds: usize, wrap: Paint) {
    const PITCH: f32 = 0.028;
    let butt = 0.039 - PITCH * diamonds as f32;
    let mut profile = vec![
        ([butt - 0.018, 0.0, 0.0], Paint::GOLD),
        ([butt - 0.014, 0.011, 0.015], Paint::GOLD),
        ([butt - 0.002, 0.0135, 0.018], wrap),
    ];
    for half in 0..=2 * diamonds {
        let radii = if half % 2 == 0 { [0.0142, 0.017] } else { [0.012, 0.0188] };
        profile.push(([butt + PITCH * half as f32 / 2.0, radii[0], radii[1]], wrap));
    }
    profile.extend([0.041, GUARD].map(|y| ([y, 0.0142, 0.019], Paint::GOLD)));
    add_turned(mesh, Frame::at(Vec3::ZERO), 8, &profile);
    for (diamond, side) in (0..diamonds).flat_map(|it| [(it, 1.0), (it, -1.0)]) {
        let y = butt + PITCH * (diamond as f32 + 0.5);
        let row = |(rise, out, half): (f32, f32, f32)| {
            let corner = |z: f32| vec3(side * (out - 0.26 * z.abs()), y + rise, -side * z);
            vec![corner(-half), corner(0.0), corner(half)]
        };
        let rows = [(-0.0095, 0.0139, 0.0), (0.0, 0.0125, 0.0085), (0.0095, 0.0139, 0.0)];
        add_patch(mesh, &rows.map(row), |_, _| RAY_SKIN);
    }
}

/// Black lacquer with gilt fittings, and a silk cord that hangs in a loop.
pub(super) fn scabbard(mesh: &mut MeshData) {
    let mut profile =
        vec![(0.064, 0.0, WRAP), (0.064, 1.06, Paint::GOLD), (0.085, 1.06, Paint::BLACK)];
    for band in [0.15, 0.2] {
        profile.extend([(band, 1.0, SILK), (band + 0.004, 1.15, SILK), (band + 0.022, 1.15, SILK)]);
        profile.push((band + 0.026, 1.0, Paint::BLACK));
    }
    profile.extend([0.33, 0.43, 0.53, 0.63, 0.73].map(|y| (y, 1.0, Paint::BLACK)));
    profile.extend(
        [(0.83, 1.0), (0.875, 1.04), (0.888, 0.7), (0.89, 0.0)].map(|(y, it)| (y, it, Paint::GOLD)),
    );
    let row = |&(y, size, _): &(f32, f32, Paint)| {
        oval(Frame::at(spine(y)), [0.0125 * size, (0.0255 - 0.003 * y) * size], 10)
    };
    add_patch(mesh, &profile.iter().map(row).collect::<Vec<_>>(), |band, _| profile[band].2);
    let sag =
        [(0.163, 0.02), (0.17, 0.07), (0.2, 0.11), (0.235, 0.1), (0.235, 0.06), (0.213, 0.02)];
    add_cord(mesh, &sag.map(|(y, drop)| spine(y) - Vec3::Z * drop), Vec3::X, 0.005, SILK);
}
