//! A tall, narrow flag on a pole, worn on the back.

use super::prop::placed;
use bunraku::prelude::*;

pub(super) const NAME: &str = "banner";

const POLE: Vec3 = Vec3::new(0.02, 1.62, 0.02);
const CLOTH: Vec2 = Vec2::new(0.36, 0.86);
/// How far the cloth billows, in metres.
const BILLOW: f32 = 0.07;
const WOOD: Vec4 = Vec4::new(0.05, 0.04, 0.03, 1.0);
/// From the top down: where each band of the cloth ends, and its shade.
const BANDS: [(f32, f32); 6] =
    [(0.12, 1.0), (0.19, 0.06), (0.25, 1.0), (0.32, 0.06), (0.66, 1.0), (1.0, 1.0)];
const COLUMNS: u32 = 3;

/// It is grey, to take a tint. `foot` is the pole's lower end, from the joint that wears it.
pub(super) fn model(foot: Vec3, scale: f32, albedo: f32) -> Result<Model> {
    let material = Material::colored(Vec3::splat(albedo)).with_roughness(0.9);
    let place = Transform::from_translation(foot).with_scale(Vec3::splat(scale));
    placed(NAME, place, &Model::from_mesh(NAME, mesh().build()?, material))
}

fn mesh() -> MeshData {
    let pole = MeshData::cuboid(POLE);
    let raised = pole.positions.iter().map(|point| *point + Vec3::Y * POLE.y / 2.0);
    let mut mesh = MeshData::new(raised.collect(), pole.indices);
    (mesh.colors, mesh.normals) = (vec![WOOD; mesh.positions.len()], pole.normals);
    let mut top = 0.0;
    for (bottom, shade) in BANDS {
        add_band(&mut mesh, [top, bottom], shade, 1.0);
        add_band(&mut mesh, [top, bottom], shade, -1.0);
        top = bottom;
    }
    mesh
}

/// One face of a band, which looks along `facing` times +Z.
fn add_band(mesh: &mut MeshData, edges: [f32; 2], shade: f32, facing: f32) {
    let first = mesh.positions.len() as u32;
    for (column, down) in (0..=COLUMNS).flat_map(|column| edges.map(|down| (column, down))) {
        let across = column as f32 / COLUMNS as f32;
        let slope = (cloth(across + 0.01, down) - cloth(across, down))
            .cross(cloth(across, down) - cloth(across, down + 0.01));
        mesh.positions.push(cloth(across, down));
        mesh.normals.push(slope.normalize() * facing);
        mesh.colors.push(Vec3::splat(shade).extend(1.0));
    }
    let corners = if facing > 0.0 { [0, 1, 3, 0, 3, 2] } else { [0, 3, 1, 0, 2, 3] };
    mesh.indices.extend((0..COLUMNS).flat_map(|column| corners.map(|it| first + 2 * column + it)));
}

/// A point of the cloth, from 0 to 1 each way. It trails backward, so it shows from the side too.
fn cloth(across: f32, down: f32) -> Vec3 {
    let ripple = BILLOW * across * libm::sinf(3.0 * across + 5.0 * down);
    Vec3::new(CLOTH.x * across * 0.9, POLE.y - CLOTH.y * down, ripple - CLOTH.x * across * 0.45)
}
