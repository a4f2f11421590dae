//! The helmet, in the frame of the head's socket.

use bunraku::assets::MeshData;
use bunraku::math::{Vec3, vec3};

use super::plate::Plate;
use crate::patch::{Paint, add_patch, add_turned, on_oval};
use crate::rig::Frame;
use crate::rotation::{pitch, roll, yaw};

pub(super) fn kabuto() -> MeshData {
    let (mut mesh, frame) = (MeshData::default(), Frame::at(Vec3::ZERO));
    bowl(&mut mesh);
    let visor = [[0.03, 0.09, 0.11, 62.0], [0.004, 0.108, 0.156, 50.0]];
    Plate { paint: Paint::BLACK, ..Plate::new(frame, 0.0, 0, &visor) }.add_to(&mut mesh);
    let neck_guard = [
        [0.016, 0.094, 0.112, 124.0],
        [-0.016, 0.119, 0.136, 123.0],
        [-0.05, 0.14, 0.156, 121.0],
        [-0.085, 0.158, 0.172, 118.0],
        [-0.12, 0.172, 0.184, 114.0],
    ];
    Plate::new(frame, 180.0, 11, &neck_guard).add_to(&mut mesh);
    for side in [1.0, -1.0] {
        // The ends of the neck guard turn back in two wings.
        let root =
            Frame::at(vec3(side * 0.118, 0.0, 0.035)).turned(yaw(side * 28.0) * roll(side * 14.0));
        let wing = [[0.022, 0.04, 0.036, 52.0], [-0.045, 0.046, 0.04, 56.0]];
        Plate { paint: Paint::BLACK, ..Plate::new(root, 0.0, 0, &wing) }.add_to(&mut mesh);
        horn(&mut mesh, side);
    }
    let boss = [(-0.012, 0.026), (0.004, 0.025), (0.005, 0.017), (0.012, 0.0)];
    let boss =
        boss.map(|(y, it)| ([y, it, it], if it > 0.02 { Paint::GOLD } else { Paint::CRIMSON }));
    add_turned(&mut mesh, Frame::at(vec3(0.0, 0.052, 0.128)).turned(pitch(90.0)), 12, &boss);
    mesh
}

/// Black gores between gilt ribs, under a knob.
fn bowl(mesh: &mut MeshData) {
    const RIBS: usize = 12;
    let row = |(y, size): (f32, f32)| {
        let point = |column: usize| {
            let degrees = 360.0 * (column / 2) as f32 / RIBS as f32 + [-1.5, 1.5][column % 2];
            on_oval([0.094 * size, 0.112 * size], degrees).with_y(y)
        };
        (0..=2 * RIBS).map(point).collect()
    };
    let profile =
        [(0.01, 1.01), (0.022, 1.01), (0.055, 0.96), (0.085, 0.8), (0.107, 0.52), (0.118, 0.15)];
    let paint =
        |band, column| if band == 0 || column % 2 == 0 { Paint::GOLD } else { Paint::BLACK };
    add_patch(mesh, &profile.map(row), paint);
    let knob = [[0.115, 0.022, 0.024], [0.126, 0.014, 0.015], [0.13, 0.0, 0.0]];
    add_turned(mesh, Frame::at(Vec3::ZERO), 8, &knob.map(|it| (it, Paint::GOLD)));
}

/// One half of the crescent on the brow: a blade with a ridge down its middle.
fn horn(mesh: &mut MeshData, side: f32) {
    const STEPS: usize = 9;
    let row = |step: usize| {
        let along = step as f32 / STEPS as f32;
        let (sine, cosine) = libm::sincosf(1.95 * along);
        let middle = vec3(0.125 * sine, 0.05 + 0.15 * (1.0 - cosine), 0.124 + 0.03 * along);
        let width = 0.019 * (1.0 - along * along);
        let (out, ridge) = (vec3(sine, -cosine, 0.0) * width * side, Vec3::Z * width * 0.4);
        [-out, ridge, out, -ridge, -out].map(|it| (middle + it) * vec3(side, 1.0, 1.0)).to_vec()
    };
    add_patch(mesh, &(0..=STEPS).map(row).collect::<Vec<_>>(), |_, _| Paint::GOLD);
}
