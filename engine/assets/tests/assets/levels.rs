use crate::brute_force::{assert_well_formed, distance, indices_of};
use bunraku_anim::{
    ClipBuilder, Influences, Interpolation, MorphDelta, MorphTarget, SkeletonBuilder, Transform,
};
use bunraku_assets::{Level, Material, Mesh, MeshData, Model, ModelBuilder};
use glam::{Affine3A, Vec2, Vec3, Vec4};

/// A flat unit square of `cells` by `cells`.
pub(crate) fn sheet(cells: u32) -> MeshData {
    let side = cells + 1;
    let position = |i: u32| Vec3::new((i % side) as f32, (i / side) as f32, 0.0) / cells as f32;
    let corners = (0..side * cells).filter(|i| i % side != cells);
    let indices = corners.flat_map(|i| [i, i + 1, i + side, i + 1, i + side + 1, i + side]);
    MeshData::new((0..side * side).map(position).collect(), indices.collect())
}

fn coarsest_within(mesh: &Mesh, error: f32) -> &Level {
    mesh.levels().iter().rfind(|level| level.error <= error).unwrap()
}

#[test]
fn errors_are_neither_too_low_nor_padded() {
    // The second is dense enough for the quadrics.
    for cells in [16, 40] {
        let mut data = sheet(cells);
        data.positions.iter_mut().for_each(|p| p.z = 0.1 * (p.x * 7.0).sin() * (p.y * 5.0).cos());
        let mesh = data.build().unwrap();
        assert_well_formed(&mesh);
        assert!(mesh.levels().len() >= 5 && mesh.levels().last().unwrap().index_count <= 3 * 24);
        for level in &mesh.levels()[1..] {
            let ratio = distance(&mesh, level, mesh.positions()) / level.error;
            assert!((0.65..=1.0).contains(&ratio), "{ratio} at {level:?}");
        }
    }
}

#[test]
fn a_flat_sheet_collapses_at_no_error() {
    let mesh = sheet(16).build().unwrap();
    assert!(coarsest_within(&mesh, 2e-3).index_count <= 3 * 12);
}

#[test]
fn a_joint_still_bends_a_flat_sheet() {
    let mut data = sheet(16);
    let share = |p: Vec3| ((p.x - 0.375) * 4.0).clamp(0.0, 1.0);
    let influences = data.influences.insert(Influences::new());
    for &position in &data.positions {
        influences.push_vertex([(0, 1.0 - share(position)), (1, share(position))]);
    }
    let mut skeleton = SkeletonBuilder::new();
    let joints = ["still", "bent"].map(|name| skeleton.joint(name, None, Transform::IDENTITY));
    let mut model = ModelBuilder::new("sheet", skeleton.build().unwrap());
    let (mesh, material) = (model.mesh(data.build().unwrap()), model.material(Material::default()));
    let skin = model.skin(&joints.map(|joint| (joint, Affine3A::IDENTITY)));
    model.skinned_part("sheet", 0, skin, mesh, material);
    let mesh = model.build().unwrap().meshes()[0].clone();
    let turn = glam::Quat::from_rotation_y(0.8);
    let bend = |&p: &Vec3| p.lerp(turn * (p - Vec3::X * 0.5) + Vec3::X * 0.5, share(p));
    let bent: Vec<Vec3> = mesh.positions().iter().map(bend).collect();
    let level = coarsest_within(&mesh, 0.01);
    assert!(level.index_count < 3 * 64 && distance(&mesh, level, &bent) < 0.025, "{level:?}");
}

#[test]
fn clips_that_only_move_or_scale_a_joint_count_in_the_error() {
    let (lift, swell) = (Vec3::Z * 0.5, Vec3::new(1.0, 3.0, 1.0));
    let share = |p: Vec3| 0.1 * (1.0 + (p.x * 12.0).sin());
    for (cells, scales) in [(16, false), (16, true), (40, false)] {
        let mut data = sheet(cells);
        let influences = data.influences.insert(Influences::new());
        for &position in &data.positions {
            influences.push_vertex([(0, 1.0 - share(position)), (1, share(position))]);
        }
        let (mut skeleton, mut clip) = (SkeletonBuilder::new(), ClipBuilder::new("clip"));
        let joints =
            ["still", "moving"].map(|name| skeleton.joint(name, None, Transform::IDENTITY));
        match scales {
            true => clip.scale(1, Interpolation::Step, vec![0.0], vec![swell]),
            false => clip.translation(1, Interpolation::Step, vec![0.0], vec![lift]),
        };
        let skeleton = skeleton.build().unwrap();
        let clip = clip.build(&skeleton).unwrap();
        let mut model = ModelBuilder::new("sheet", skeleton);
        let (mesh, material) =
            (model.mesh(data.build().unwrap()), model.material(Material::default()));
        let skin = model.skin(&joints.map(|joint| (joint, Affine3A::IDENTITY)));
        model.skinned_part("sheet", 0, skin, mesh, material);
        model.clip(clip);
        let model = model.build().unwrap();

        let mesh = &model.meshes()[0];
        let pose = |&p: &Vec3| p.lerp(if scales { p * swell } else { p + lift }, share(p));
        let posed: Vec<Vec3> = mesh.positions().iter().map(pose).collect();
        assert!(mesh.levels().len() > 2);
        for level in &mesh.levels()[1..] {
            let found = distance(mesh, level, &posed);
            assert!(found <= level.error + 1e-4, "{found} at {level:?}");
        }
    }
}

#[test]
fn a_glossy_material_keeps_the_normals_that_a_rough_one_gives_up() {
    let [rough, glossy] = [0.8, 0.1].map(|roughness| {
        let mut data = sheet(16);
        let ripple = |p: &Vec3| Vec3::new((p.x * 9.0).sin(), (p.y * 9.0).sin(), 2.0).normalize();
        data.normals = data.positions.iter().map(ripple).collect();
        let material = Material::default().with_roughness(roughness);
        let model = Model::from_mesh("sheet", data.build().unwrap(), material);
        coarsest_within(&model.meshes()[0], 0.01).index_count / 3
    });
    assert!(rough <= 24 && glossy > 150, "{rough} and {glossy} triangles");
}

#[test]
fn every_morph_of_a_flat_sheet_counts_in_the_error() {
    let mut data = sheet(16);
    for vertex in [40, 70, 100, 140, 180, 230] {
        let delta =
            MorphDelta { vertex, position: Vec3::Z * 0.2, normal: Vec3::ZERO, tangent: Vec3::ZERO };
        data.morph_targets.push(MorphTarget { name: String::new(), deltas: vec![delta] });
    }
    let mesh = data.build().unwrap();
    assert!(mesh.levels().len() > 2);
    for target in mesh.morph_targets() {
        let mut positions = mesh.positions().to_vec();
        target.deltas.iter().for_each(|d| positions[d.vertex as usize] += d.position);
        for level in &mesh.levels()[1..] {
            let found = distance(&mesh, level, &positions);
            assert!(found <= level.error + 1e-5, "{found} at {level:?}");
        }
    }
}

#[test]
fn a_painted_spot_on_a_flat_sheet_is_not_lost_at_no_error() {
    for cells in [16, 40] {
        let mut data = sheet(cells);
        let color =
            |p: &Vec3| if p.distance(Vec3::new(0.5, 0.5, 0.0)) < 0.2 { Vec4::W } else { Vec4::ONE };
        data.colors = data.positions.iter().map(color).collect();
        let mesh = data.build().unwrap();
        let level = coarsest_within(&mesh, 0.02);
        assert!(level.index_count * 2 < mesh.levels()[0].index_count);
        assert!(indices_of(&mesh, level).iter().any(|&v| mesh.colors()[v as usize] == Vec4::W));
    }
}

#[test]
fn no_triangle_spans_two_swatches_of_a_palette() {
    for cells in [16, 40] {
        let sheet = sheet(cells);
        let mut data = MeshData::default();
        for triangle in sheet.indices.as_chunks::<3>().0 {
            let corners = triangle.map(|vertex| sheet.positions[vertex as usize]);
            let swatch =
                ((corners[0] + corners[1] + corners[2]).truncate() * 5.0 / 3.0).floor() / 5.0;
            data.positions.extend(corners.map(|p| p.with_z((p.x * 4.0).sin() * p.y * 0.3)));
            data.uvs.extend([swatch; 3]);
        }
        data.indices = (0..data.positions.len() as u32).collect();
        let mesh = data.build().unwrap();
        assert!(mesh.levels().last().unwrap().index_count <= 3 * 24, "25 swatches had to merge");
        for triangle in mesh.indices().as_chunks::<3>().0 {
            let [a, b, c]: [Vec2; 3] = triangle.map(|vertex| mesh.uvs()[vertex as usize]);
            assert!(a == b && b == c);
        }
    }
}
