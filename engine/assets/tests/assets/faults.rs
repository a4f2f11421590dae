use crate::gltf_file::{F32, Gltf, U16, assert_mentions, load_files};
use bunraku_assets::{AssetErrorKind, Model};
use serde_json::{Value, json};

#[track_caller]
fn assert_refused(file: &Gltf, words: &[&str]) {
    let error = file.try_load().expect_err(words[0]);
    assert!(error.file().unwrap().ends_with("model.glb") && !error.repair().is_empty());
    assert_mentions(error, words);
}

#[test]
fn a_wrong_value_is_refused_with_its_path() {
    let primitive = "/meshes/0/primitives/0";
    let at = |rest: &str| format!("{primitive}/{rest}");
    let cases: [(&str, Value, &[&str]); 24] = [
        ("/asset/version", json!("1.0"), &["asset.version", "2.0"]),
        ("/scenes/0/nodes/0", json!(9), &["scenes[0].nodes", "nodes[9]"]),
        ("/nodes/0/mesh", json!(9), &["nodes[0]", "meshes[9]"]),
        ("/nodes/0/mesh", json!(-1), &["nodes[0].mesh", "-1"]),
        ("/nodes/0/skin", json!(9), &["nodes[0].skin", "skins[9]"]),
        ("/nodes/1", json!({"children": [1]}), &["nodes[1]", "own ancestor"]),
        ("/nodes/1", json!({"children": [2, 2]}), &["nodes[1].children", "already a child"]),
        ("/nodes/1", json!({"rotation": [0, 0, 0, 0]}), &["nodes[1]", "rotation"]),
        ("/nodes/1/translation", json!([1e39, 0, 0]), &["nodes[1]"]),
        ("/nodes/1/translation", json!([1, 2]), &["nodes[1].translation"]),
        ("/skins/0/joints", json!([1]), &["JOINTS_0", "names joint 1"]),
        ("/skins/0/joints", json!([1, 2, 0]), &["inverseBindMatrices", "2 matrices for 3"]),
        ("/accessors/0/count", json!(21), &["POSITION -> accessors[0]", "pass the end"]),
        ("/accessors/0/count", json!(u64::MAX), &["accessors[0]", "pass the limit"]),
        ("/accessors/0/type", json!("VEC2"), &["accessors[0]", "VEC3 is needed"]),
        ("/accessors/1/count", json!(4), &["primitives[0] -> indices", "whole triangles"]),
        ("/accessors/2/count", json!(19), &["NORMAL", "19 elements for 20"]),
        ("/bufferViews/0/byteOffset", json!(u64::MAX), &["bufferViews[0]", "pass the end"]),
        ("/buffers/0/byteLength", json!(1u64 << 40), &["buffers[0]", "truncated"]),
        (&at("material"), json!(9), &["primitives[0]", "materials[9]"]),
        (&at("indices"), json!(0), &["indices -> accessors[0]", "unsigned"]),
        ("/textures/0/source", json!(9), &["textures[0].source", "images[9]"]),
        ("/animations/0/channels/0/target/node", json!(9), &["channels[0]", "nodes[9]"]),
        (
            "/animations/0/samplers/0/interpolation",
            json!("CUBICSPLINE"),
            &["samplers[0] -> output", "need 6"],
        ),
    ];
    let sound = Gltf::character();
    for (pointer, value, words) in cases {
        let mut file = sound.clone();
        *file.json.pointer_mut(pointer).unwrap() = value;
        assert_refused(&file, words);
    }
}

#[test]
fn wrong_binary_data_is_refused_with_its_accessor() {
    let changed = |change: &dyn Fn(&mut Gltf)| {
        let mut file = Gltf::triangle();
        change(&mut file);
        file
    };
    let file = changed(&|file| file.attribute("NORMAL", &[[0.0, f32::NAN, 0.0]; 3]));
    assert_refused(&file, &["NORMAL -> accessors[1]", "not finite"]);
    let file =
        changed(&|f| f.primitive()["indices"] = f.accessor(U16, &[[0_u16], [1], [3]]).into());
    assert_refused(&file, &["indices", "vertex 3"]);
    let file = changed(&|file| file.skin(1, &[[0; 4]; 3], &[[2.0, -1.0, 0.0, 0.0]; 3]));
    assert_refused(&file, &["WEIGHTS_0", "negative"]);
    let mut file = Gltf::character();
    file.attribute("WEIGHTS_1", &[[0.0; 4]; 20]);
    assert_refused(&file, &["WEIGHTS_1", "no JOINTS_1"]);
    let file = changed(&|file| file.channel(0, "scale", "STEP", &[0.0, 2.0, 1.0], 0));
    assert_refused(&file, &["samplers[0] -> input", "backward"]);
    let file = changed(&|file| {
        let positions = file.sparse(None, 3, &[3], &[[0.0; 3]]);
        file.set_attribute("POSITION", positions);
    });
    assert_refused(&file, &["sparse.indices", "past the 3"]);
}

#[test]
fn a_huge_count_without_data_is_refused_before_allocating() {
    let mut file = Gltf::triangle();
    file.json["accessors"][0] = json!({"componentType": F32, "type": "VEC3", "count": 16_000_000});
    assert_eq!(file.try_load().unwrap_err().kind(), AssetErrorKind::TooLarge);
}

#[test]
fn an_extension_is_refused_only_when_required() {
    let mut file = Gltf::triangle();
    file.json["extensionsUsed"] = json!(["KHR_materials_pbrSpecularGlossiness"]);
    assert_mentions(
        &file.load().warnings()[0],
        &["KHR_materials_pbrSpecularGlossiness", "ignored"],
    );
    file.json["extensionsRequired"] = file.json["extensionsUsed"].clone();
    assert_refused(&file, &["KHR_materials_pbrSpecularGlossiness", "gltf-transform"]);
}

#[test]
fn files_that_are_not_there_or_not_models_are_named() {
    let triangle = Gltf::triangle();
    let refusal = |name, text: &str| load_files(&[(name, text.as_bytes())]).unwrap_err();
    assert_mentions(
        refusal("a.gltf", &triangle.text("gone.bin")),
        &["a.gltf", "buffers[0]", "gone.bin"],
    );
    assert_mentions(
        refusal("a.gltf", &triangle.text("https://models.invalid/a.bin")),
        &["never fetched"],
    );
    assert_mentions(Model::load("https://models.invalid/a.glb").unwrap_err(), &["never fetched"]);
    assert_mentions(refusal("a.gltf", &triangle.text(".")), &["not a regular file"]);
    assert_mentions(refusal("a.gltf", &triangle.text("data:;base64,*")), &["data URI"]);
    assert_mentions(
        refusal("a.glb", "version https://git-lfs.github.com/spec/v1"),
        &["git lfs pull"],
    );
    assert_mentions(refusal("a.glb", "<html>"), &["not a glTF file"]);
    assert_mentions(refusal("a.DAE", "<COLLADA>"), &["DAE", "glTF 2.0"]);
    assert_mentions(Model::load("no/such.glb").unwrap_err(), &["such.glb", "no such file"]);
}

#[test]
fn a_file_cut_anywhere_is_refused() {
    let file = Gltf::character();
    for bytes in [file.glb(), file.text("a.bin").into_bytes()] {
        for length in (4..bytes.len()).step_by(97) {
            assert_mentions(load_files(&[("a", &bytes[..length])]).unwrap_err(), &["truncated"]);
        }
    }
    let files = [("a.gltf", &file.text("a.bin").into_bytes()[..]), ("a.bin", &file.binary[..99])];
    assert_mentions(load_files(&files).unwrap_err(), &["a.bin is truncated"]);
}
