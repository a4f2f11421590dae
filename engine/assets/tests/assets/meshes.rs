use crate::brute_force::assert_well_formed;
use crate::gltf_file::assert_mentions;
use bunraku_anim::{Influences, MorphDelta, MorphTarget};
use bunraku_assets::{Mesh, MeshData};
use glam::{Vec2, Vec3, Vec4};
use std::f32::consts::PI;

/// A unit square as two triangles that share no vertex. Corners 0 and 3, and 2 and 4, coincide.
fn loose_square() -> MeshData {
    let corners = [Vec3::ZERO, Vec3::X, Vec3::X + Vec3::Y, Vec3::ZERO, Vec3::X + Vec3::Y, Vec3::Y];
    MeshData::new(corners.to_vec(), (0..6).collect())
}

fn corners(mesh: &Mesh) -> impl Iterator<Item = [Vec3; 3]> {
    mesh.triangles().as_chunks::<3>().0.iter().map(|t| t.map(|v| mesh.positions()[v as usize]))
}

#[test]
fn vertices_weld_unless_weights_or_morphs_tell_them_apart() {
    let plain = loose_square().build().unwrap();
    assert_eq!((plain.normals(), plain.is_flat_shaded()), (&[Vec3::Z; 4][..], true));

    let mut data = loose_square();
    let influences = data.influences.insert(Influences::new());
    for vertex in 0..6 {
        influences.push_vertex([(u16::from(vertex == 3), 1.0)]);
    }
    assert_eq!(data.build().unwrap().positions().len(), 5);

    let mut data = loose_square();
    let delta =
        |vertex| MorphDelta { vertex, position: Vec3::Z, normal: Vec3::ZERO, tangent: Vec3::ZERO };
    data.morph_targets
        .push(MorphTarget { name: "open".into(), deltas: [4, 3, 0].map(delta).into() });
    let mesh = data.build().unwrap();
    let deltas = mesh.morph_targets()[0].deltas.iter();
    let moved: Vec<f32> = deltas.map(|delta| mesh.positions()[delta.vertex as usize].x).collect();
    assert_eq!((mesh.positions().len(), moved.len(), moved.iter().sum()), (5, 2, 1.0));
}

#[test]
fn generated_normals_are_weighted_by_area_across_seams() {
    let positions = [Vec3::ZERO, Vec3::X, Vec3::Y * 3.0, Vec3::ZERO, Vec3::Z, Vec3::X];
    let mut data = MeshData::new(positions.to_vec(), (0..6).collect());
    data.uvs = (0..6).map(|vertex| Vec2::splat(vertex as f32)).collect();
    let mesh = data.build().unwrap();
    let at_origin = mesh.positions().iter().zip(mesh.normals()).filter(|(p, _)| **p == Vec3::ZERO);
    let expected = Vec3::new(0.0, 1.0, 3.0).normalize();
    assert_eq!(at_origin.filter(|(_, normal)| normal.abs_diff_eq(expected, 1e-6)).count(), 2);
}

#[test]
fn normals_and_tangents_of_any_length_become_unit_vectors() {
    for length in [1e-22, 0.0, 1e8] {
        let mut data = loose_square();
        data.normals = vec![Vec3::Z * length; 6];
        data.tangents = vec![Vec4::new(length, 0.0, 0.0, 1.0); 6];
        assert_well_formed(&data.build().unwrap());
    }
}

#[test]
fn tangents_point_right_and_bitangents_up_the_image() {
    let mut data = MeshData::plane(2.0);
    data.needs_tangents = true;
    let mesh = data.clone().build().unwrap();
    assert_eq!(mesh.tangents(), [Vec4::new(1.0, 0.0, 0.0, 1.0); 4]);
    data.uvs.iter_mut().for_each(|uv| uv.x = -uv.x);
    assert_eq!(data.build().unwrap().tangents(), [Vec4::new(-1.0, 0.0, 0.0, -1.0); 4]);
}

#[test]
fn shapes_face_outward_and_have_their_volume() {
    let shapes = [
        (MeshData::cuboid(Vec3::new(1.0, 2.0, 3.0)), 6.0),
        (MeshData::sphere(2.0), PI * 32.0 / 3.0),
    ];
    for (data, volume) in shapes {
        let mesh = data.build().unwrap();
        assert_well_formed(&mesh);
        let found: f32 = corners(&mesh).map(|[a, b, c]| a.dot(b.cross(c)) / 6.0).sum();
        assert!((found / volume - 1.0).abs() < 0.01, "{found} for {volume}");
        assert!(mesh.positions().iter().zip(mesh.normals()).all(|(p, n)| p.dot(*n) > 0.4));
    }
}

#[test]
fn level_zero_keeps_every_triangle_of_any_soup() {
    let key = |[a, b, c]: [Vec3; 3]| {
        let turns = [[a, b, c], [b, c, a], [c, a, b]];
        turns.map(|turn| turn.map(|p| p.to_array().map(f32::to_bits))).into_iter().min()
    };
    for seed in 0..40 {
        let mut rng = fastrand::Rng::with_seed(seed);
        let scale = [1e-20, 1e-3, 1.0, 1e8][seed as usize % 4];
        let mut point = || Vec3::from_array([(); 3].map(|()| rng.u8(..4).into())) * scale;
        let positions: Vec<Vec3> = (0..30).map(|_| point()).collect();
        let indices: Vec<u32> = (0..rng.usize(1..80) * 3).map(|_| rng.u32(..30)).collect();
        let triangles = indices.as_chunks::<3>().0.iter();
        let mut expected: Vec<_> =
            triangles.map(|t| key(t.map(|v| positions[v as usize]))).collect();
        let mut data = MeshData::new(positions, indices);
        data.uvs = (0..30).map(|_| Vec2::new(rng.f32(), rng.f32())).collect();
        data.needs_tangents = true;
        let mesh = data.build().unwrap();
        assert_well_formed(&mesh);
        let mut found: Vec<_> = corners(&mesh).map(key).collect();
        expected.sort();
        found.sort();
        assert_eq!(found, expected, "seed {seed}");
    }
}

#[test]
fn faulty_data_is_refused() {
    let refusal = |change: fn(&mut MeshData)| {
        let mut data = loose_square();
        change(&mut data);
        data.build().unwrap_err()
    };
    assert_mentions(refusal(|data| data.indices.clear()), &["indices", "at least one"]);
    assert_mentions(refusal(|data| data.indices[0] = 6), &["vertex 6"]);
    assert_mentions(refusal(|data| data.uvs.push(Vec2::ZERO)), &["uvs", "1 values for 6"]);
    assert_mentions(refusal(|data| data.positions[2].y = f32::NAN), &["positions", "vertex 2"]);
    assert_mentions(refusal(|data| data.influences = Some(Influences::new())), &["influences"]);
}

#[test]
fn given_levels_are_checked_and_outlast_the_model_builder() {
    let mesh = loose_square().build_with_levels(vec![(vec![3, 4, 5], 0.5)]).unwrap();
    let glossy = bunraku_assets::Material::default().with_roughness(0.1);
    let model = bunraku_assets::Model::from_mesh("square", mesh, glossy);
    let mesh = &model.meshes()[0];
    let levels = mesh.levels().iter().map(|it| (it.index_count, it.vertex_count, it.error));
    assert_eq!(levels.collect::<Vec<_>>(), [(6, 6, 0.0), (3, 3, 0.5)]);
    assert_eq!(corners(mesh).collect::<Vec<_>>().as_flattened(), loose_square().positions);
    assert_eq!(mesh.positions()[..3], loose_square().positions[3..]);

    for level in [(vec![3, 4, 6], 0.5), (vec![], 0.5), (vec![3, 4, 5], f32::NAN)] {
        let error = loose_square().build_with_levels(vec![level]).unwrap_err();
        assert_eq!(error.place(), "level 1");
    }
}
