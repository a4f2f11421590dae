use crate::gltf_file::{F32, Gltf, TRIANGLE, U8, assert_mentions, data_uri, load_files, png};
use crate::posing::{assert_points, posed, triangle_at};
use bunraku_assets::Model;
use glam::{Mat4, Quat, Vec3};
use serde_json::json;

#[test]
fn a_prop_follows_its_parents_whether_they_are_matrices_or_parts() {
    let turn = Quat::from_rotation_y(1.0);
    let matrix = Mat4::from_scale_rotation_translation(Vec3::new(2.0, -1.0, 3.0), turn, Vec3::X);
    let mut file = Gltf::triangle();
    file.json["nodes"][0]["translation"] = json!([0, 5, 0]);
    file.push("nodes", json!({"name": "hand", "matrix": matrix.to_cols_array(), "children": [0]}));
    file.json["scenes"][0]["nodes"] = json!([1]);
    let model = file.load();
    let expected = triangle_at([0.0, 5.0, 0.0]).map(|p| matrix.transform_point3(p.into()).into());
    assert_points(&posed(&model, None)[0], &expected);
    assert_eq!(model.parts_named("hand").unwrap(), [0]);
    assert_eq!(model.warnings(), [""; 0]);
}

#[test]
fn shear_in_a_node_is_reported() {
    let mut file = Gltf::triangle();
    file.json["nodes"][0]["matrix"] = json!([1, 0, 0, 0, 1, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1]);
    assert_mentions(&file.load().warnings()[0], &["nodes[0].matrix", "shear"]);
}

#[test]
fn only_the_default_scene_is_read_and_without_scenes_every_node_is() {
    let mut file = Gltf::triangle();
    file.push("nodes", json!({"name": "other", "mesh": 0}));
    file.json["scene"] = file.push("scenes", json!({"nodes": [1]})).into();
    let names = |file: &Gltf| Vec::from_iter(file.load().parts().iter().map(|p| p.name.clone()));
    assert_eq!(names(&file), ["other"]);
    (file.json["scene"], file.json["scenes"]) = (json!(null), json!([]));
    assert_eq!(names(&file), ["body", "other"]);
    assert_eq!(file.load().meshes().len(), 1);
    file.json["nodes"] = json!([]);
    assert_eq!(names(&file), ["node 0"]);
}

#[test]
fn a_scene_is_chosen_by_its_name_or_index_after_the_path() {
    let mut file = Gltf::triangle();
    file.push("nodes", json!({"name": "moon", "mesh": 0}));
    file.push("scenes", json!({"name": "Night #2/b", "nodes": [1]}));
    file.push("scenes", json!({}));
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("no#1.glb"), file.glb()).unwrap();
    let load = |end: &str| Model::load(folder.path().join(format!("no#1.glb{end}")));
    for (end, scene, part) in [("", 0, "body"), ("#1", 1, "moon"), ("#Night #2/b", 1, "moon")] {
        let model = load(end).unwrap();
        assert_eq!((model.name(), model.scene()), ("no#1", Some(scene)));
        assert_eq!(Vec::from_iter(model.parts().iter().map(|it| &it.name)), [part]);
        assert_eq!(model.scenes(), ["scene 0", "Night #2/b", "scene 2"]);
        assert_eq!(model.warnings().len(), usize::from(end.is_empty()));
    }
    assert_mentions(load("#Nihgt").unwrap_err(), &["no#1.glb:", "mean \"Night #2/b\""]);
    assert_mentions(load("#2").unwrap_err(), &["scenes[2]", "empty"]);
}

#[test]
fn reading_again_keeps_the_chosen_scene_and_that_of_borrowed_clips() {
    let mut file = Gltf::triangle();
    let moon = file.push("nodes", json!({"name": "moon", "mesh": 0}));
    let places = file.accessor(F32, &[[0.0_f32; 3], [0.0, 0.0, 4.0]]);
    file.channel(moon, "translation", "LINEAR", &[0.0, 1.0], places);
    file.push("scenes", json!({"name": "Night", "nodes": [moon]}));
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("a.glb");
    std::fs::write(&path, file.glb()).unwrap();
    let night = Model::load(folder.path().join("a.glb#Night")).unwrap();
    let borrower = night.clone().with_clips_from(&night).unwrap();

    file.json["scenes"].as_array_mut().unwrap().insert(0, json!({"nodes": [0]}));
    std::fs::write(&path, file.glb()).unwrap();
    for model in [night, borrower] {
        let again = model.read_again().unwrap().read_again().unwrap();
        assert_eq!((again.scene(), &*again.parts()[0].name), (Some(2), "moon"));
        assert!(again.files().all(|file| file == path));
        assert_points(&posed(&again, Some((0, 0.5)))[0], &triangle_at([0.0, 0.0, 2.0]));
    }
}

#[test]
fn one_shape_in_two_colours_is_one_mesh() {
    let mut file = Gltf::triangle();
    file.json["materials"] = json!([{"name": "red"}, {"name": "blue"}]);
    let primitive = |material| json!({"attributes": {"POSITION": 0}, "material": material});
    file.json["meshes"][0]["primitives"] = json!([primitive(1), primitive(0)]);
    let model = file.load();
    let names: Vec<_> = model.parts().iter().map(|p| &model.materials()[p.material].name).collect();
    assert_eq!(names, ["blue", "red"]);
    assert_eq!(model.meshes().len(), 1);
}

#[test]
fn a_very_deep_hierarchy_loads() {
    let mut file = Gltf::triangle();
    for child in 0..20_000 {
        file.push("nodes", json!({"children": [child]}));
    }
    file.json["scenes"][0]["nodes"] = json!([20_000]);
    assert_points(&posed(&file.load(), None)[0], &TRIANGLE);
}

#[test]
fn strips_and_fans_keep_their_winding_and_lines_are_skipped() {
    let mut file = Gltf::with_positions(&[[0., 0., 0.], [1., 0., 0.], [0., 1., 0.], [1., 1., 0.]]);
    for (mode, corners) in [(5, &[[0u8], [1], [2], [3], [3]][..]), (6, &[[0], [1], [3], [2]])] {
        file.primitive()["mode"] = mode.into();
        file.primitive()["indices"] = file.accessor(U8, corners).into();
        let model = file.load();
        assert_eq!(model.meshes()[0].triangles().len(), 6);
        assert_eq!(model.meshes()[0].normals(), [Vec3::Z; 4]);
    }
    file.primitive()["mode"] = 1.into();
    let model = file.load();
    assert!(model.parts().is_empty());
    assert_mentions(&model.warnings()[0], &["meshes[0].primitives[0]", "lines"]);
}

#[test]
fn text_files_load_with_a_mark_odd_paths_and_inline_data() {
    let mut file = Gltf::character();
    file.json["images"][0] = json!({"uri": "maps\\100%25 é.png"});
    let marked = format!("\u{feff}\r\n\t{}", file.text("my%20%E2%9D%A4.bin"));
    let pixel = png([1, 2, 3, 4]);
    let files = [
        ("Ünï ❤.GLTF", marked.as_bytes()),
        ("my ❤.bin", &file.binary),
        ("maps/100% é.png", &pixel),
    ];
    let external = load_files(&files).unwrap();
    assert_eq!(external.name(), "Ünï ❤");

    file.json["images"][0] = json!({"uri": data_uri(&pixel)});
    file.json["accessors"][0]["count"] = json!(20.0);
    let inline = load_files(&[("a.gltf", file.text(&data_uri(&file.binary)).as_bytes())]).unwrap();
    for model in [external, inline] {
        assert_eq!(
            model.materials()[0].base_color_map.as_ref().unwrap().image.pixels(),
            [1, 2, 3, 4]
        );
        assert_eq!(posed(&model, Some((0, 0.5))), posed(&file.load(), Some((0, 0.5))));
    }
}

#[test]
fn unknown_names_get_the_nearest_and_the_list() {
    let model = Gltf::character().load();
    assert_eq!((model.clip_index("move").unwrap(), model.clip_index("0").unwrap()), (0, 0));
    assert_mentions(model.clip_index("Mvoe").unwrap_err(), &["model.glb", "Mvoe", "mean \"move\""]);
    assert_mentions(model.clip_index("1").unwrap_err(), &["clips (1) are: move"]);
    assert_mentions(model.parts_named("bdy").unwrap_err(), &["mean \"body\""]);
    assert_mentions(Gltf::triangle().load().clip_index("0").unwrap_err(), &["has no clips"]);
}
