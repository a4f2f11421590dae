//! Input past the stated limits is refused from its counts and headers, before its data is read.

use crate::encoded::{KTX2_ETC1S, WEBP_FLAT, bytes};
use crate::extensions::{instanced, with_image_under};
use crate::gltf_file::{F32, Gltf, assert_mentions, load_files, png};
use bunraku_assets::{AssetError, AssetErrorKind, Model};
use serde_json::json;

#[track_caller]
fn assert_too_large(outcome: Result<Model, AssetError>, words: &[&str]) {
    let error = outcome.unwrap_err();
    assert_eq!(error.kind(), AssetErrorKind::TooLarge, "{error}");
    assert_mentions(error, words);
}

/// The header of a lossless WebP file of another size. Decoding it would fail.
fn flat_webp(side: u32) -> Vec<u8> {
    let mut file = bytes(WEBP_FLAT);
    file[21..25].copy_from_slice(&((side - 1) | (side - 1) << 14).to_le_bytes());
    file.truncate(34);
    file
}

#[test]
fn a_file_is_judged_by_its_length() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("huge.glb");
    std::fs::File::create(&path).unwrap().set_len((2 << 30) + 1).unwrap();
    assert_too_large(Model::load(path), &["huge.glb", "limit of 2147483648"]);
}

#[test]
fn counts_are_judged_before_their_data() {
    let mut file = Gltf::character();
    file.json["accessors"][1]["count"] = json!(3 * (1 << 24) + 3);
    assert_too_large(file.try_load(), &["indices", "16777217 triangles"]);
    file.json["accessors"][0]["count"] = json!((1 << 24) + 1);
    assert_too_large(file.try_load(), &["POSITION", "16777217 vertices"]);

    let mut file = instanced();
    file.json["accessors"][2]["count"] = json!((1 << 18) + 1);
    assert_too_large(file.try_load(), &["262145 instances"]);
}

#[test]
fn an_obj_mesh_is_counted_before_it_is_parsed() {
    let text = format!("f{}\n", " 1".repeat(1 << 14)).repeat(1025);
    assert_too_large(load_files(&[("a.obj", text.as_bytes())]), &["line 1025", "corners"]);
}

/// None of these files could be parsed, so only a count can find them too large.
#[test]
fn objects_and_joints_are_counted_in_any_encoding_and_with_any_line_ends() {
    for (file, item, what) in [
        ("a.obj", "g a\n f 1", "line 131072: 65536 objects"),
        ("a.bvh", "{\n\tjoint a", "line 131072: 65536 joints"),
        ("a.fbx", "}\n\tModel: 7, ?", "line 131072: 65536 nodes"),
    ] {
        let text = format!("{item}\n").repeat(65_536);
        let wide: Vec<u8> =
            format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect();
        let [windows, mac] = ["\r\n", "\r"].map(|end| text.replace('\n', end).into_bytes());
        for bytes in [&text.as_bytes().to_vec(), &windows, &mac, &wide] {
            assert_too_large(load_files(&[(file, bytes.as_slice())]), &[file, what]);
        }
        let at_the_limit = load_files(&[(file, &text.as_bytes()[item.len() + 1..])]);
        assert_eq!(at_the_limit.unwrap_err().kind(), AssetErrorKind::Invalid, "{file}");
    }
}

/// A binary FBX file of records that each hold the next. The last has an array with no data.
fn nested_records(version: u32, names: &[&str], array_length: u32) -> Vec<u8> {
    let width = if version < 7500 { 4 } else { 8 };
    let array = [&b"i"[..], &array_length.to_le_bytes(), &[0; 8]].concat();
    let mut file = [&b"Kaydara FBX Binary  \0\x1a\0"[..], &version.to_le_bytes()].concat();
    let headers: usize = names.iter().map(|name| 3 * width + 1 + name.len()).sum();
    let end = file.len() + headers + array.len();
    for (depth, name) in (1..).zip(names) {
        let values = usize::from(depth == names.len());
        for number in [end, values, values * array.len()] {
            file.extend(&(number as u64).to_le_bytes()[..width]);
        }
        file.push(name.len() as u8);
        file.extend(name.bytes());
    }
    [file, array].concat()
}

#[test]
fn an_fbx_mesh_is_judged_by_the_length_that_its_faces_declare() {
    let load = |bytes: &[u8]| load_files(&[("a.fbx", bytes)]);
    let text = "; FBX\nObjects: {\n\t\tPolygonVertexIndex: *16777217 {\n";
    assert_too_large(load(text.as_bytes()), &["line 3: 16777217 corners"]);
    for (version, place) in [(7400, "byte 68: 16777217 corners"), (7500, "byte 92: 16777217")] {
        let names = ["Objects", "Geometry", "PolygonVertexIndex"];
        assert_too_large(load(&nested_records(version, &names, (1 << 24) + 1)), &[place]);
    }
}

#[test]
fn a_shared_mesh_counts_each_time_that_it_is_placed() {
    let points = Vec::from_iter((0..3000).map(|i| [i as f32, (i % 3 / 2) as f32, 0.0]));
    let mut file = Gltf::with_positions(&points);
    let places = json!({"componentType": F32, "type": "VEC3", "count": 90_000});
    let attributes = json!({"TRANSLATION": file.push("accessors", places)});
    file.json["nodes"][0]["extensions"]["EXT_mesh_gpu_instancing"]["attributes"] = attributes;
    assert_too_large(file.try_load(), &["270000000 vertices of all parts"]);
}

#[test]
fn json_is_counted_before_it_is_parsed() {
    let load = |text: String| load_files(&[("a.gltf", text.as_bytes())]);
    let nodes = |count: usize| format!(r#"{{"a\"[": "{{", "nodes": [{}"#, "{},".repeat(count));
    assert_too_large(load(nodes(65_536)), &["nodes", "65536 nodes"]);
    assert_mentions(load(nodes(65_535)).unwrap_err(), &["truncated"]);
    assert_too_large(load(format!(r#"{{"extras": {}"#, "[".repeat(100))), &["101 levels"]);
}

#[test]
fn images_are_judged_by_their_headers_alone_and_together() {
    let load = |image: &[u8]| with_image_under("EXT_texture_webp", image).try_load();
    assert_too_large(load(&flat_webp(16_000)), &["images[1]", "256000000 texels"]);
    let mut ktx2 = bytes(KTX2_ETC1S);
    ktx2[20..24].copy_from_slice(&16_385_u32.to_le_bytes());
    assert_too_large(load(&ktx2), &["images[1]", "16385x8"]);

    let mut file = with_image_under("EXT_texture_webp", &flat_webp(8000));
    let image = file.push("images", file.json["images"][1].clone());
    let texture = file.push("textures", json!({"source": image}));
    file.json["materials"][0]["emissiveTexture"] = json!({"index": texture});
    assert_too_large(file.try_load(), &["images", "128000000 texels"]);

    let materials = b"newmtl a\nmap_Kd a.png\nmap_Ke b.webp";
    let files = [
        ("a.obj", &b"mtllib a.mtl\nv 0 0 0\nv 1 0 0\nv 0 1 0\nusemtl a\nf 1 2 3"[..]),
        ("a.mtl", materials),
        ("a.png", &png([0; 4])),
        ("b.webp", &flat_webp(16_000)),
    ];
    assert_too_large(load_files(&files), &["b.webp", "texels"]);
}
