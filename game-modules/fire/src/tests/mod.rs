//! Fire against published figures, brute force and closed forms.

mod baking;
mod color;
mod living;
mod pictures;
mod studio;
mod volumes;

use bunraku::prelude::*;

fn instance(mesh: MeshData) -> ModelInstance {
    let mesh = mesh.build_with_levels(Vec::new()).unwrap();
    ModelInstance::new(Model::from_mesh("shape", mesh, Material::colored(Vec3::ZERO)))
}

fn soup(triangles: &[[Vec3; 3]]) -> ModelInstance {
    let corners = triangles.as_flattened().to_vec();
    instance(MeshData::new(corners, (0..3 * triangles.len() as u32).collect()))
}

#[track_caller]
fn assert_near(seen: f32, expected: f32, share: f32) {
    assert!((seen / expected - 1.0).abs() < share, "{seen} is not {expected}");
}
