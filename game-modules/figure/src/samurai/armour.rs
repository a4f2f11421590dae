//! The armour of the trunk and the limbs, in the bind pose. Pairs are described on the left.

use bunraku::anim::Influences;
use bunraku::assets::MeshData;
use bunraku::math::{Vec3, Vec4, vec3};

use super::plate::Plate;
use crate::curve::ease;
use crate::patch::{Paint, add_cord, add_patch, add_turned};
use crate::rig::{Frame, Joint, Side, Side::Left};
use crate::rotation::pitch;
use crate::weights::WeightField;

/// The joint of a side that a piece follows, the joint that takes the rest, and the first one's
/// share of a point.
type Strapping = (fn(Side) -> Joint, fn(Side) -> Joint, fn(Vec3) -> f32);

type Piece = fn(&mut MeshData);

const TRUNK: Vec3 = vec3(0.0, 0.0, 0.003);

pub(super) fn armour() -> MeshData {
    let (mut mesh, mut influences) = (MeshData::default(), Influences::new());
    cuirass(&mut mesh);
    // Plate does not follow the shoulders, so it takes the weights of the backbone.
    let field = WeightField::new();
    for point in &mesh.positions {
        let weights = field.at(Vec3::Y * point.y.min(1.4)).into_iter();
        influences.push_vertex(weights.map(|(joint, weight)| (joint.index() as u16, weight)));
    }
    let pairs: [(Piece, Strapping); 6] = [
        (skirt, (Joint::Thigh, |_| Joint::Hips, |it| ease(1.04, 0.84, it.y) * (0.72 + it.z))),
        (shoulder_guard, (Joint::UpperArm, Joint::Shoulder, |_| 0.86)),
        (sleeve, (Joint::Forearm, Joint::Forearm, |_| 1.0)),
        (hand_guard, (Joint::Hand, Joint::Hand, |_| 1.0)),
        (thigh_guard, (Joint::Thigh, Joint::Thigh, |_| 1.0)),
        (shin_guard, (Joint::Shin, Joint::Shin, |_| 1.0)),
    ];
    for (add, (joint, rest, share)) in pairs {
        let mut piece = MeshData::default();
        add(&mut piece);
        for side in Side::BOTH {
            append(&mut mesh, &piece, side);
            for share in piece.positions.iter().map(|point| share(*point)) {
                let weights = [(joint(side), share), (rest(side), 1.0 - share)];
                influences.push_vertex(weights.map(|(joint, it)| (joint.index() as u16, it)));
            }
        }
    }
    mesh.influences = Some(influences);
    mesh
}

fn append(mesh: &mut MeshData, piece: &MeshData, side: Side) {
    let first = mesh.positions.len() as u32;
    mesh.positions.extend(piece.positions.iter().map(|point| side.point(*point)));
    mesh.normals.extend(piece.normals.iter().map(|normal| side.point(*normal)));
    mesh.colors.extend(&piece.colors);
    mesh.uvs.extend(&piece.uvs);
    for &[a, b, c] in piece.indices.as_chunks().0 {
        mesh.indices.extend(if side == Left { [a, b, c] } else { [a, c, b] }.map(|it| first + it));
    }
}

fn on_trunk(facing: f32, laces: usize, borders: &[[f32; 4]]) -> Plate<'_> {
    Plate { squareness: 0.4, ..Plate::new(Frame::at(TRUNK), facing, laces, borders) }
}

fn cuirass(mesh: &mut MeshData) {
    let belly = [
        [1.3, 0.183, 0.142, 180.0],
        [1.24, 0.176, 0.138, 180.0],
        [1.18, 0.166, 0.129, 180.0],
        [1.12, 0.157, 0.119, 180.0],
        [1.05, 0.155, 0.115, 180.0],
    ];
    on_trunk(0.0, 16, &belly).add_to(mesh);
    let breast =
        [[1.445, 0.17, 0.108, 36.0], [1.385, 0.184, 0.134, 42.0], [1.295, 0.184, 0.144, 62.0]];
    let back = [[1.47, 0.17, 0.122, 40.0], [1.39, 0.184, 0.146, 46.0], [1.295, 0.184, 0.144, 64.0]];
    for (facing, borders) in [(0.0, &breast), (180.0, &back)] {
        let plate = Plate { paint: Paint::BLACK, ..on_trunk(facing, 0, borders) };
        plate.add_to(mesh);
        let top = Vec4::from(borders[0]);
        let rim: Vec<_> = (-4..=4).map(|it| plate.point(top, it as f32 / 4.0, 0.001)).collect();
        add_cord(mesh, &rim, Vec3::Y, 0.005, Paint::GOLD);
    }
    crest(mesh, Frame::at(vec3(0.0, 1.355, 0.144)).turned(pitch(84.0)));
    crest(mesh, Frame::at(vec3(0.0, 1.36, -0.147)).turned(pitch(-90.0)));
    straps(mesh);
    belt(mesh);
}

/// A gilt ring around a red sun, which faces along Y.
fn crest(mesh: &mut MeshData, frame: Frame) {
    let profile = [(-0.004, 0.04), (0.005, 0.038), (0.005, 0.029), (0.002, 0.028), (0.007, 0.0)];
    let paint = |radius: f32| if radius > 0.0285 { Paint::GOLD } else { Paint::CRIMSON };
    add_turned(mesh, frame, 14, &profile.map(|(y, it)| ([y, it, it], paint(it))));
}

/// They hang the cuirass from the shoulders.
fn straps(mesh: &mut MeshData) {
    let path = [
        (1.425, 0.118),
        (1.48, 0.074),
        (1.522, 0.01),
        (1.53, -0.045),
        (1.505, -0.098),
        (1.45, -0.13),
    ];
    for side in [1.0, -1.0] {
        let row = |(y, z): (f32, f32)| {
            let point =
                |out: f32| vec3(side * (0.098 + out), y - 0.3 * out * ease(1.42, 1.52, y), z);
            [-0.026, -0.02, 0.02, 0.026].map(|across| point(side * across)).to_vec()
        };
        add_patch(mesh, &path.map(row), |_, column| [Paint::GOLD, Paint::CRIMSON][column % 2]);
    }
}

/// Two turns of rope, with a knot and its ends in front.
fn belt(mesh: &mut MeshData) {
    let waist = on_trunk(0.0, 0, &[]);
    for y in [1.052, 1.03] {
        let border = Vec4::new(y, 0.163, 0.124, 180.0);
        let turn: Vec<_> =
            (-10..=10).map(|it| waist.point(border, it as f32 / 10.0, 0.0)).collect();
        add_cord(mesh, &turn, Vec3::Y, 0.0135, Paint::CORD);
    }
    let knot = [(-0.026, 0.0), (-0.018, 0.02), (0.0, 0.026), (0.018, 0.02), (0.026, 0.0)];
    let knot = knot.map(|(y, it)| ([y, it, 0.8 * it], Paint::CORD));
    add_turned(mesh, Frame::at(vec3(0.0, 1.04, 0.14)), 8, &knot);
    for (side, length) in [(1.0, 0.12), (-1.0, 0.09)] {
        let point = |it: f32| vec3(side * 0.03 * it.sqrt(), 1.04 - length * it, 0.145 + 0.03 * it);
        add_cord(mesh, &[0.0, 0.4, 1.0].map(point), Vec3::Z, 0.009, Paint::CORD);
    }
}

/// Three panels a side, which ride on the thigh.
fn skirt(mesh: &mut MeshData) {
    let borders = [
        [1.03, 0.158, 0.118, 29.0],
        [0.965, 0.184, 0.143, 29.0],
        [0.9, 0.206, 0.163, 28.5],
        [0.835, 0.225, 0.178, 28.0],
        [0.77, 0.241, 0.19, 27.5],
        [0.705, 0.255, 0.2, 27.0],
    ];
    for facing in [30.0, 90.0, 150.0] {
        Plate { squareness: 0.25, ..on_trunk(facing, 3, &borders) }.add_to(mesh);
    }
}

fn shoulder_guard(mesh: &mut MeshData) {
    let frame = Joint::UpperArm(Left).bind().moved(Vec3::X * 0.012);
    let cap = [[0.07, 0.022, 0.1, 34.0], [0.04, 0.058, 0.125, 40.0]];
    Plate { paint: Paint::BLACK, ..Plate::new(frame, 90.0, 0, &cap) }.add_to(mesh);
    let borders = [
        cap[1],
        [-0.015, 0.07, 0.132, 42.0],
        [-0.07, 0.078, 0.137, 43.0],
        [-0.125, 0.085, 0.141, 44.0],
        [-0.18, 0.093, 0.145, 45.0],
    ];
    Plate::new(frame, 90.0, 4, &borders).add_to(mesh);
}

fn sleeve(mesh: &mut MeshData) {
    let borders =
        [[-0.03, 0.052, 0.053, 115.0], [-0.12, 0.044, 0.049, 120.0], [-0.235, 0.029, 0.037, 120.0]];
    Plate::new(Joint::Forearm(Left).bind(), 90.0, 5, &borders).add_to(mesh);
}

fn hand_guard(mesh: &mut MeshData) {
    let borders = [[-0.008, 0.022, 0.034, 60.0], [-0.088, 0.018, 0.05, 60.0]];
    Plate::new(Joint::Hand(Left).bind(), 90.0, 0, &borders).add_to(mesh);
}

fn thigh_guard(mesh: &mut MeshData) {
    let borders = [
        [-0.2, 0.094, 0.104, 72.0],
        [-0.26, 0.094, 0.102, 74.0],
        [-0.32, 0.092, 0.097, 74.0],
        [-0.38, 0.088, 0.09, 72.0],
    ];
    Plate { paint: Paint::BLACK, ..Plate::new(Joint::Thigh(Left).bind(), 18.0, 0, &borders) }
        .add_to(mesh);
}

fn shin_guard(mesh: &mut MeshData) {
    let frame = Joint::Shin(Left).bind().moved(Vec3::Z * -0.008);
    let knee =
        [[0.02, 0.07, 0.082, 34.0], [-0.035, 0.074, 0.082, 62.0], [-0.09, 0.066, 0.066, 84.0]];
    Plate::new(frame, 0.0, 0, &knee).add_to(mesh);
    let splints =
        [[-0.09, 0.064, 0.062, 105.0], [-0.2, 0.059, 0.054, 105.0], [-0.35, 0.038, 0.047, 105.0]];
    Plate::new(frame, 0.0, 5, &splints).add_to(mesh);
}
