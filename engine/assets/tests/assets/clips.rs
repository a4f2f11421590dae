use crate::gltf_file::{F32, Gltf, I16, U8, assert_mentions};
use crate::posing::{assert_points, posed, triangle_at};
use serde_json::json;

#[test]
fn each_interpolation_gives_its_closed_form() {
    let line = [[0.0_f32; 3], [4.0, 0.0, 0.0]];
    // x = t^3 on 0..2: the slope is 0 at the start and 12 at the end.
    let cubic = [9.0, 0.0, 0.0, 12.0, 8.0, 9.0].map(|x| [x, 0.0, 0.0]);
    for (interpolation, values, x) in
        [("STEP", &line[..], 0.0), ("LINEAR", &line, 3.0), ("CUBICSPLINE", &cubic, 3.375)]
    {
        let mut file = Gltf::triangle();
        let output = file.accessor(F32, values);
        file.channel(0, "translation", interpolation, &[0.0, 2.0], output);
        assert_points(&posed(&file.load(), Some((0, 1.5)))[0], &triangle_at([x, 0.0, 0.0]));
    }
}

#[test]
fn integer_rotations_play_and_what_has_no_track_holds_its_rest() {
    let mut file = Gltf::triangle();
    file.json["nodes"][0]["scale"] = json!([2, 2, 2]);
    file.push("nodes", json!({"translation": [0, 0, 3], "children": [0]}));
    file.json["scenes"][0]["nodes"] = json!([1]);
    let output = file.normalized(I16, &[[0, 0, 0, i16::MAX], [0, 0, 23_170, 23_170]]);
    file.channel(0, "rotation", "LINEAR", &[0.0, 1.0], output);
    let expected = [[0.0, 0.0, 3.0], [0.0, 2.0, 3.0], [-2.0, 0.0, 3.0]];
    assert_points(&posed(&file.load(), Some((0, 1.0)))[0], &expected);
}

#[test]
fn morphs_take_names_and_weights_from_mesh_node_and_clip() {
    let mut file = Gltf::triangle();
    let dense = file.accessor(F32, &[[1.0_f32, 0.0, 0.0]; 3]);
    let sparse = file.sparse(None, 3, &[0, 1, 2], &[[0.0, 0.0, 1.0]; 3]);
    file.primitive()["targets"] = json!([{"POSITION": dense}, {"POSITION": sparse}]);
    file.json["meshes"][0]["weights"] = json!([0.5, 0]);
    file.json["meshes"][0]["extras"] = json!({"targetNames": ["right"]});
    let second = file.push("nodes", json!({"mesh": 0, "weights": [0, 2]}));
    file.json["scenes"][0]["nodes"] = json!([0, second]);
    let output = file.normalized(U8, &[[0_u8], [0], [255], [51]]);
    file.channel(second, "weights", "LINEAR", &[0.0, 1.0], output);

    let model = file.load();
    let names: Vec<_> = model.meshes()[0].morph_targets().iter().map(|t| &t.name).collect();
    assert_eq!(names, ["right", "target 1"]);
    let (rest, played) = (posed(&model, None), posed(&model, Some((0, 0.5))));
    assert_points(&rest[1], &triangle_at([0.0, 0.0, 2.0]));
    assert_points(&played[0], &triangle_at([0.5, 0.0, 0.0]));
    assert_points(&played[1], &triangle_at([0.5, 0.0, 0.1]));
}

#[test]
fn a_file_of_clips_alone_loads_and_unknown_channels_warn() {
    let mut file = Gltf::triangle();
    file.channel(0, "scale", "LINEAR", &[0.0, 1.0, 2.5], 0);
    file.channel(0, "pointer", "LINEAR", &[0.0, 1.0, 9.0], 0);
    (file.json["meshes"], file.json["scenes"]) = (json!([]), json!([]));
    file.json["nodes"] = json!([{"name": "hips"}]);
    let model = file.load();
    assert!(model.parts().is_empty());
    assert!(model.clips()[0].animates(model.skeleton().find("hips").unwrap()));
    assert_eq!(model.clips()[0].duration(), 2.5);
    assert_mentions(&model.warnings()[0], &["animations[0]", "skipped"]);
}
