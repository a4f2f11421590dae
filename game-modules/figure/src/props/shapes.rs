//! The props' forms, in the frames of their sockets.

use bunraku::assets::MeshData;
use bunraku::math::{Vec3, vec3};

use crate::patch::{Paint, add_turned};
use crate::rig::Frame;
use crate::rotation::{pitch, roll};
use crate::tube::{add_tube, bent, turned};

const STEEL: u32 = 0xd5d9de;
const IRON: u32 = 0x8a8f98;
const BRASS: u32 = 0xd4a548;
const WOOD: u32 = 0x7a5232;
const LEATHER: u32 = 0x3a2a22;
const IVORY: u32 = 0xe8e0cc;
const VERMILION: u32 = 0xcf3f27;

/// A ring of round section.
const fn round(y: f32, radius: f32, color: u32) -> ([f32; 3], u32) {
    ([y, radius, radius], color)
}

pub(super) fn sword(mesh: &mut MeshData) {
    let hilt = [
        round(-0.165, 0.0, BRASS),
        round(-0.155, 0.02, BRASS),
        round(-0.138, 0.022, BRASS),
        round(-0.125, 0.013, LEATHER),
        round(0.058, 0.015, BRASS),
        ([0.062, 0.024, 0.075], BRASS),
        ([0.078, 0.024, 0.075], BRASS),
        round(0.082, 0.0, BRASS),
    ];
    let blade =
        [([0.078, 0.007, 0.029], STEEL), ([0.76, 0.005, 0.023], STEEL), round(0.86, 0.0, STEEL)];
    add_tube(mesh, 8, &turned(Frame::at(Vec3::ZERO), &hilt));
    add_tube(mesh, 4, &turned(Frame::at(Vec3::ZERO), &blade));
}

/// It lies over the back of the hand and the forearm.
pub(super) fn shield(mesh: &mut MeshData) {
    let profile = [
        round(0.012, 0.0, WOOD),
        round(-0.018, 0.27, LEATHER),
        round(-0.026, 0.29, LEATHER),
        round(-0.002, 0.29, LEATHER),
        round(0.004, 0.265, IVORY),
        round(0.02, 0.19, VERMILION),
        round(0.025, 0.16, IVORY),
        round(0.034, 0.07, BRASS),
        round(0.064, 0.048, BRASS),
        round(0.078, 0.0, BRASS),
    ];
    add_tube(mesh, 20, &turned(Frame::at(vec3(0.07, 0.025, -0.08)).turned(roll(-90.0)), &profile));
    let handle = [[0.085, -0.075], [0.0, -0.055], [0.0, 0.055], [0.085, 0.075]];
    add_tube(mesh, 5, &bent(&handle.map(|[x, y]| ([x, y, 0.0], [0.012; 2], LEATHER))));
}

pub(super) fn spear(mesh: &mut MeshData) {
    let shaft = [
        round(-0.5, 0.0, IRON),
        round(-0.46, 0.016, WOOD),
        round(1.17, 0.015, VERMILION),
        round(1.18, 0.034, VERMILION),
        round(1.26, 0.017, BRASS),
        round(1.31, 0.011, BRASS),
    ];
    let head =
        [([1.3, 0.01, 0.012], STEEL), ([1.37, 0.011, 0.038], STEEL), round(1.55, 0.0, STEEL)];
    add_tube(mesh, 7, &turned(Frame::at(Vec3::ZERO), &shaft));
    add_tube(mesh, 4, &turned(Frame::at(Vec3::ZERO), &head));
}

pub(super) fn bow(mesh: &mut MeshData) {
    // From the grip outward: Y, Z and the two radii.
    const LIMB: [[f32; 4]; 7] = [
        [0.06, 0.0, 0.014, 0.017],
        [0.18, -0.008, 0.02, 0.011],
        [0.32, -0.045, 0.019, 0.009],
        [0.45, -0.105, 0.016, 0.008],
        [0.55, -0.15, 0.012, 0.008],
        [0.62, -0.16, 0.009, 0.007],
        [0.65, -0.15, 0.0, 0.0],
    ];
    let ring = |sign: f32| {
        move |&[y, z, width, depth]: &[f32; 4]| {
            let color = if sign * y == -LIMB[0][0] { LEATHER } else { WOOD };
            ([0.0, sign * y, z], [width, depth], color)
        }
    };
    let stave: Vec<_> =
        LIMB.iter().rev().map(ring(-1.0)).chain(LIMB.iter().map(ring(1.0))).collect();
    add_tube(mesh, 6, &bent(&stave));
    add_tube(mesh, 3, &bent(&[-0.62, 0.62].map(|y| ([0.0, y, -0.165], [0.003; 2], IVORY))));
}

pub(super) fn crossbow(mesh: &mut MeshData) {
    const DECK: f32 = 0.095;
    let stock = [
        round(-0.13, 0.0, LEATHER),
        ([-0.125, 0.02, 0.036], WOOD),
        ([0.0, 0.02, 0.026], WOOD),
        ([0.44, 0.018, 0.021], IRON),
        ([0.5, 0.018, 0.021], IRON),
        round(0.505, 0.0, IRON),
    ];
    add_tube(mesh, 6, &turned(Frame::at(Vec3::Y * 0.074).turned(pitch(90.0)), &stock));
    let grip =
        [round(-0.06, 0.0, LEATHER), round(-0.055, 0.016, LEATHER), round(0.06, 0.016, WOOD)];
    add_tube(mesh, 6, &turned(Frame::at(Vec3::ZERO), &grip));
    let limb = |step: i8| {
        let out = f32::from(step) / 3.0;
        ([0.3 * out, DECK, 0.47 - 0.12 * out * out], [0.016 - 0.01 * out.abs(); 2], IRON)
    };
    add_tube(mesh, 5, &bent(&(-3..=3).map(limb).collect::<Vec<_>>()));
    let string = [[-0.3, DECK, 0.35], [0.0, DECK + 0.008, 0.12], [0.3, DECK, 0.35]];
    add_tube(mesh, 3, &bent(&string.map(|place| (place, [0.003; 2], IVORY))));
}

/// It is tipped back, to clear the brow and to hold the topknot.
pub(super) fn helmet(mesh: &mut MeshData) {
    let frame = Frame::at(vec3(0.0, 0.003, -0.02)).turned(pitch(-12.0));
    let bowl = [
        ([0.03, 0.0, 0.0], LEATHER),
        ([-0.008, 0.09, 0.128], LEATHER),
        ([-0.026, 0.128, 0.168], IRON),
        ([-0.018, 0.128, 0.168], IRON),
        ([0.004, 0.098, 0.138], BRASS),
        ([0.024, 0.096, 0.137], IRON),
        ([0.066, 0.086, 0.128], IRON),
        ([0.104, 0.06, 0.094], IRON),
        ([0.128, 0.016, 0.022], BRASS),
        ([0.15, 0.009, 0.009], BRASS),
        ([0.15, 0.0, 0.0], BRASS),
    ];
    add_tube(mesh, 14, &turned(frame, &bowl));
    let plume = [
        ([0.0, 0.135, -0.062], [0.007, 0.007], VERMILION),
        ([0.0, 0.19, -0.09], [0.018, 0.024], VERMILION),
        ([0.0, 0.195, -0.15], [0.02, 0.028], VERMILION),
        ([0.0, 0.145, -0.21], [0.014, 0.02], VERMILION),
        ([0.0, 0.06, -0.24], [0.0, 0.0], VERMILION),
    ];
    add_tube(mesh, 6, &bent(&plume));
}

pub(super) fn war_hat(mesh: &mut MeshData) {
    let profile = [
        (0.05, 0.08, Paint::BLACK),
        (-0.004, 0.25, Paint::GOLD),
        (0.004, 0.25, Paint::BLACK),
        (0.04, 0.17, Paint::CRIMSON),
        (0.054, 0.142, Paint::BLACK),
        (0.125, 0.022, Paint::GOLD),
        (0.145, 0.0, Paint::GOLD),
    ];
    let profile = profile.map(|(y, radius, paint)| ([y, radius, radius], paint));
    add_turned(mesh, Frame::at(Vec3::Y * 0.005).turned(pitch(4.0)), 20, &profile);
}
