//! FBX nodes, skins, blend shapes and takes, against answers worked out by hand.

use crate::fbx_file::{Fbx, ROOT, array, layer, property};
use crate::gltf_file::{assert_mentions, load_files};
use crate::posing::{assert_points, posed, triangle_at};
use bunraku_anim::{Clip, SkinningMethod};
use bunraku_assets::Model;
use glam::{DMat4, DVec3, Vec3};
use std::f32::consts::FRAC_1_SQRT_2;

fn points(model: &Model, clip_and_time: Option<(usize, f32)>) -> Vec<Vec3> {
    posed(model, clip_and_time).concat()
}

fn axes(up: [f64; 2], front: [f64; 2], centimetres: f64) -> String {
    let names =
        ["UpAxis", "UpAxisSign", "FrontAxis", "FrontAxisSign", "CoordAxis", "CoordAxisSign"];
    let values = [up, front, [0.0, 1.0]].concat();
    let axes: String = names.iter().zip(values).map(|(name, n)| property(name, &[n])).collect();
    axes + &property("UnitScaleFactor", &[centimetres])
}

#[test]
fn units_and_axes_become_metres_with_y_up() {
    for (settings, expected) in [
        (axes([1.0, 1.0], [2.0, 1.0], 10.0), [[0.1, 0.2, 0.3], [0.2, 0.2, 0.3], [0.1, 0.3, 0.3]]),
        (axes([2.0, 1.0], [1.0, -1.0], 50.0), [[0.5, 1.5, -1.], [1., 1.5, -1.], [0.5, 1.5, -1.5]]),
        (axes([1.0, 1.0], [2.0, -1.0], 100.0), triangle_at([1.0, 2.0, -3.0])),
    ] {
        let mut file = Fbx::new();
        file.settings = settings;
        file.triangle(&[("Lcl Translation", &[1.0, 2.0, 3.0])]);
        let model = file.load();
        assert_points(&points(&model, None), &expected);
        assert!(model.skeleton().rest(0).scale.abs_diff_eq(Vec3::ONE, 1e-6));
    }
}

#[test]
fn a_node_turns_about_its_pivot_between_keys() {
    let mut file = Fbx::new();
    let (node, _) = file.triangle(&[("RotationPivot", &[1.0, 0.0, 0.0])]);
    let layer = file.take("roll", 0.0, 2.0);
    file.curve(layer, node, "Lcl Rotation", "Z", &[(0.0, 0.0), (2.0, 360.0)]);
    let expected = [[1.0, -1.0, 0.0], [1.0, 0.0, 0.0], [0.0, -1.0, 0.0]];
    assert_points(&points(&file.load(), Some((0, 0.5))), &expected);
}

#[test]
fn a_geometry_transform_moves_the_mesh_and_not_the_children() {
    let mut file = Fbx::new();
    let (parent, mesh) = file.triangle(&[("GeometricTranslation", &[0.0, 0.0, 5.0])]);
    let child = file.node("child", parent, &[("Lcl Translation", &[2.0, 0.0, 0.0])]);
    file.connect(mesh, child);
    let model = file.load();
    let part = |name: &str| model.parts().iter().position(|part| part.name == name).unwrap();
    assert_points(&posed(&model, None)[part("triangle")], &triangle_at([0.0, 0.0, 5.0]));
    assert_points(&posed(&model, None)[part("child")], &triangle_at([2.0, 0.0, 0.0]));
    assert_eq!(model.meshes().len(), 1);
}

#[test]
fn each_inherit_mode_has_its_own_result() {
    for (mode, [x, y]) in [(0.0, [2.0, 3.0]), (1.0, [3.0, 2.0]), (2.0, [1.0, 1.0])] {
        let mut file = Fbx::new();
        let parent = file.node("parent", ROOT, &[("Lcl Scaling", &[2.0, 3.0, 1.0])]);
        let values: [(&str, &[f64]); 3] = [
            ("InheritType", &[mode]),
            ("Lcl Translation", &[1.0, 0.0, 0.0]),
            ("Lcl Rotation", &[0.0, 0.0, 90.0]),
        ];
        let child = file.node("child", parent, &values);
        file.mesh(child, &[0.0, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0, 1.0, 0.0], &[0, 1, !2], "");
        let expected = [[2.0, 0.0, 0.0], [2.0, x, 0.0], [2.0 - y, 0.0, 0.0]];
        assert_points(&points(&file.load(), None), &expected);
    }
}

#[test]
fn polygons_are_triangulated_and_split_by_material() {
    let mut file = Fbx::new();
    let node = file.node("arrow", ROOT, &[]);
    let dart = [0.0, 0.0, 0.0, 2.0, 1.0, 0.0, 4.0, 0.0, 0.0, 2.0, 3.0, 0.0];
    let materials = layer("Material", "ByPolygon", &array("Materials", &[1, 0, 0]));
    file.mesh(node, &dart, &[0, 1, 2, !3, 0, 2, !1, 0, !3], &materials);
    file.material(node, &[("DiffuseColor", &[1.0, 0.0, 0.0])]);
    file.material(node, &[("DiffuseColor", &[0.0, 1.0, 0.0])]);
    let model = file.load();
    let area_and_red = model.parts().iter().map(|part| {
        let mesh = &model.meshes()[part.mesh];
        let triangles = mesh.triangles().as_chunks::<3>().0.iter();
        let corners = triangles.map(|triangle| triangle.map(|v| mesh.positions()[v as usize]));
        let area: f32 = corners.map(|[a, b, c]| (b - a).cross(c - a).length() / 2.0).sum();
        (area, model.materials()[part.material].base_color.x)
    });
    assert_eq!(Vec::from_iter(area_and_red), [(2.0, 1.0), (4.0, 0.0)]);
    assert_mentions(model.warnings().concat(), &["arrow", "lines"]);
}

#[test]
fn every_influence_counts_and_a_vertex_without_one_follows_its_node() {
    let mut file = Fbx::new();
    let (_, mesh) = file.triangle(&[("Lcl Translation", &[0.0, 0.0, -7.0])]);
    let skin = file.skin(mesh, "Linear", &[]);
    for z in 0..12 {
        let bone = file.node("bone", ROOT, &[("Lcl Translation", &[0.0, 0.0, z.into()])]);
        file.cluster(skin, bone, DMat4::IDENTITY, &[0.05, f64::from(z == 11)]);
    }
    let model = file.load();
    assert_points(&points(&model, None), &[[0.0, 0.0, 5.5], [1.0, 0.0, 11.0], [0.0, 1.0, -7.0]]);
    assert_eq!(model.meshes()[0].influences().unwrap().max_per_vertex(), 12);
    assert_mentions(model.warnings().concat(), &["triangle", "no weight"]);
}

/// Every vertex is halfway between a still bone and one that has turned a quarter about Z.
fn add_twisted(file: &mut Fbx, method: &str, shares: &[f64], bound_at: DMat4) {
    let (_, mesh) = file.triangle(&[]);
    let skin = file.skin(mesh, method, shares);
    for degrees in [0.0, 90.0] {
        let bone = file.node("bone", ROOT, &[("Lcl Rotation", &[0.0, 0.0, degrees])]);
        file.cluster(skin, bone, bound_at, &[0.5; 3]);
    }
}

/// The twisted triangle, with its two tips this far along each axis.
fn twisted(first: f32, second: f32) -> [[f32; 3]; 3] {
    [[0.0; 3], [first, first, 0.0], [-second, second, 0.0]]
}

#[test]
fn the_files_skinning_method_is_kept() {
    let (linear, dual) = (0.5, FRAC_1_SQRT_2);
    let mut together = Fbx::new();
    let cases: [(_, &[f64], _, _); 3] = [
        ("Linear", &[], SkinningMethod::Linear, twisted(linear, linear)),
        ("DualQuaternion", &[], SkinningMethod::DualQuaternion, twisted(dual, dual)),
        ("Blend", &[0.0, 0.5, 1.0], SkinningMethod::Blended, twisted((linear + dual) / 2.0, dual)),
    ];
    for (name, shares, method, expected) in cases {
        let mut file = Fbx::new();
        add_twisted(&mut file, name, shares, DMat4::IDENTITY);
        add_twisted(&mut together, name, shares, DMat4::IDENTITY);
        let model = file.load();
        assert_eq!(model.skinning_method(), method);
        assert_points(&points(&model, None), &expected);
    }
    for (part, case) in posed(&together.load(), None).iter().zip(cases) {
        assert_points(part, &case.3);
    }
}

#[test]
fn dual_quaternions_survive_a_stretched_and_mirrored_bind() {
    let mut file = Fbx::new();
    add_twisted(&mut file, "DualQuaternion", &[], DMat4::from_scale(DVec3::new(-2.0, 1.0, 1.0)));
    let model = file.load();
    assert_points(&points(&model, None), &twisted(-2.0 * FRAC_1_SQRT_2, FRAC_1_SQRT_2));
    assert_eq!(model.meshes()[0].normals(), [Vec3::Z; 3]);
}

#[test]
fn a_slider_passes_through_its_shapes() {
    let mut file = Fbx::new();
    file.settings = property("UnitScaleFactor", &[200.0]);
    let (_, mesh) = file.triangle(&[]);
    file.slider(mesh, "lift", 25.0, &[(100.0, [0.0, 2.0, 0.0])]);
    let bend = file.slider(mesh, "bend", 0.0, &[(50.0, [0.0, 0.0, 1.0]), (100.0, [1.0, 0.0, 0.0])]);
    let layer = file.take("talk", 0.0, 1.0);
    file.curve(layer, bend, "DeformPercent", "DeformPercent", &[(0.0, 0.0), (1.0, 100.0)]);
    let model = file.load();
    let targets = model.meshes()[0].morph_targets();
    assert_eq!(Vec::from_iter(targets.iter().map(|it| &it.name)), ["lift", "bend 50%", "bend"]);
    for (time, [x, z]) in [(0.0, [0., 0.]), (0.25, [0., 1.]), (0.75, [1., 1.]), (1.0, [2., 0.])] {
        assert_points(&points(&model, Some((0, time))), &[[0.0; 3], [2.0, 0.0, 0.0], [x, 3.0, z]]);
    }
    let tilted = Vec3::new(0.0, -FRAC_1_SQRT_2, FRAC_1_SQRT_2);
    assert_eq!(targets[1].deltas.len(), 3);
    assert!(targets[1].deltas.iter().all(|it| (Vec3::Z + it.normal).abs_diff_eq(tilted, 1e-6)));
}

#[test]
fn an_older_file_animates_its_shapes_through_the_mesh() {
    let mut file = Fbx::new();
    let node = file.node("face", ROOT, &[]);
    let shape = format!(
        "Properties70: {{\nP: \"open\", \"Number\", \"\", \"A\",0\n}}\nShape: \"open\" {{\n{}{}}}\n",
        array("Indexes", &[2]),
        array("Vertices", &[0, 0, 4])
    );
    let mesh = file.mesh(node, &[0., 0., 0., 1., 0., 0., 0., 1., 0.], &[0, 1, !2], &shape);
    let layer = file.take("talk", 0.0, 1.0);
    file.curve(layer, mesh, "open", "open", &[(0.0, 0.0), (1.0, 100.0)]);
    let text = file.text().replace("7.4.0", "7.1.0").replace("Version: 7400", "Version: 7100");
    let model = load_files(&[("a.fbx", text.as_bytes())]).unwrap();
    assert_points(&points(&model, Some((0, 0.25))), &[[0.0; 3], [1.0, 0.0, 0.0], [0.0, 1.0, 1.0]]);
}

#[test]
fn a_scene_out_of_all_proportion_is_refused() {
    let refusal = |file: Fbx| load_files(&[("a.fbx", file.text().as_bytes())]).unwrap_err();
    let mut deep = Fbx::new();
    (0..1100).fold(ROOT, |parent, _| deep.node("link", parent, &[]));
    assert_mentions(refusal(deep), &["1024 deep"]);

    let mut shared = Fbx::new();
    let node = shared.node("crowd", ROOT, &[]);
    let mesh = shared.mesh(node, &[0.0; 9], &[0, 1, !2].repeat(3000), "");
    for _ in 0..200 {
        shared.slider(mesh, "shape", 0.0, &[(100.0, [1.0; 3]); 4]);
    }
    assert_mentions(refusal(shared), &["crowd", "far more data"]);
}

#[test]
fn takes_are_cut_from_the_timeline_and_start_at_zero() {
    let mut file = Fbx::new();
    let (node, _) = file.triangle(&[]);
    file.take("Take 001", 0.0, 1.0);
    for (name, start, end) in [("Rig|Early", -1.0, 1.0), ("Rig|Late", 2.0, 3.0), ("All", 0.0, 0.0)]
    {
        let layer = file.take(name, start, end);
        file.curve(layer, node, "Lcl Translation", "X", &[(-2.0, -20.0), (4.0, 40.0)]);
    }
    let model = file.load();
    let clips = Vec::from_iter(model.clips().iter().map(|clip| (clip.name(), clip.duration())));
    assert_eq!(clips, [("Early", 2.0), ("Late", 1.0), ("All", 6.0)]);
    for (frame, x) in [((0, 0.0), -10.0), ((1, 0.5), 25.0), ((1, 9.0), 30.0), ((2, 1.0), -10.0)] {
        assert_points(&points(&model, Some(frame)), &triangle_at([x, 0.0, 0.0]));
    }
}

#[test]
fn a_file_may_hold_only_clips() {
    let mut file = Fbx::new();
    let hips = file.node("mixamorig:Hips", ROOT, &[]);
    for name in ["A|Walk", "B|Walk"] {
        let layer = file.take(name, 0.0, 1.0);
        file.curve(layer, hips, "Lcl Translation", "Y", &[(0.0, 0.0), (1.0, 1.0)]);
    }
    let model = file.load();
    assert!(model.parts().is_empty() && model.warnings().is_empty());
    assert_eq!(model.skeleton().name(0), "mixamorig:Hips");
    assert_eq!(Vec::from_iter(model.clips().iter().map(Clip::name)), ["A|Walk", "B|Walk"]);
}
