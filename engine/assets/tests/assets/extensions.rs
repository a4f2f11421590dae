//! Draco, WebP, KTX2, instancing and lights.

use crate::encoded::{DRACO_GRID, KTX2_ETC1S, KTX2_QUARTERS, KTX2_UASTC};
use crate::encoded::{WEBP_FLAT, WEBP_LOSSLESS, WEBP_LOSSY, bytes};
use crate::fbx_materials::texel;
use crate::gltf_file::{F32, Gltf, I16, TRIANGLE, U8, U16, assert_mentions};
use crate::posing::{assert_points, posed};
use bunraku_anim::{ModelPose, Palette, SkinningMethod};
use bunraku_assets::{AssetErrorKind, LightKind};
use glam::{Vec2, Vec3, Vec4};
use serde_json::{Value, json};
use std::f32::consts::{FRAC_1_SQRT_2, FRAC_PI_4};

pub(crate) fn draco_grid() -> Gltf {
    let mut file = Gltf::triangle();
    file.skin(2, &[[0; 4]; 3], &[[0.0; 4]; 3]);
    let map = json!({"index": file.texture([255; 4])});
    file.material(json!({"pbrMetallicRoughness": {"baseColorTexture": map}}));
    let mut ids = json!({});
    let attributes = [
        ("COLOR_0", U8, "VEC4"),
        ("JOINTS_0", U16, "VEC4"),
        ("NORMAL", F32, "VEC3"),
        ("POSITION", F32, "VEC3"),
        ("TEXCOORD_0", F32, "VEC2"),
        ("WEIGHTS_0", F32, "VEC4"),
    ];
    for (id, (name, kind, shape)) in attributes.into_iter().enumerate() {
        let accessor =
            json!({"componentType": kind, "normalized": kind == U8, "count": 9, "type": shape});
        let accessor = file.push("accessors", accessor);
        file.set_attribute(name, accessor);
        ids[name] = id.into();
    }
    let packing = json!({"bufferView": file.view(&bytes(DRACO_GRID)), "attributes": ids});
    file.primitive()["extensions"] = json!({"KHR_draco_mesh_compression": packing});
    file.json["extensionsRequired"] = json!(["KHR_draco_mesh_compression"]);
    file
}

#[test]
fn draco_gives_every_attribute_that_was_packed() {
    let model = draco_grid().load();
    assert_eq!(model.extensions(), ["KHR_draco_mesh_compression"]);
    assert_eq!(model.warnings(), [""; 0]);
    let mesh = &model.meshes()[0];
    let grid = (0..9).map(|i| [i % 3, i / 3, (i % 3) * (i / 3) % 2].map(|it| it as f32));
    assert_points(mesh.positions(), &Vec::from_iter(grid.map(|[x, y, z]| [x, y, z / 2.0])));
    assert_eq!(mesh.triangles().len(), 24);
    for corners in mesh.triangles().as_chunks::<3>().0 {
        let [a, b, c] = corners.map(|vertex| mesh.positions()[vertex as usize]);
        assert!(((b - a).cross(c - a).z - 1.0).abs() < 0.01);
    }
    for (vertex, position) in mesh.positions().iter().enumerate() {
        let Vec3 { x, y, .. } = position.round();
        assert_eq!(mesh.colors()[vertex], Vec4::new(x * 100.0, y * 100.0, 255.0, 255.0) / 255.0);
        assert!(mesh.uvs()[vertex].abs_diff_eq(Vec2::new(x, y) / 2.0, 1e-3));
        assert!(mesh.normals()[vertex].abs_diff_eq(Vec3::Z, 0.02));
        // The joints stand at z = 1 and z = 2, and the second's weight is y / 2.
        let lift = posed(&model, None)[0][vertex].z - position.z;
        assert!((lift - 1.0 - y / 2.0).abs() < 0.01);
    }
}

#[test]
fn draco_data_that_is_cut_or_misdescribed_is_refused() {
    let packing = "/meshes/0/primitives/0/extensions/KHR_draco_mesh_compression";
    let view = draco_grid().json.pointer(packing).unwrap()["bufferView"].clone();
    for (pointer, value, words) in [
        (format!("/bufferViews/{view}/byteLength"), 200, ["KHR_draco", "damaged"]),
        (format!("{packing}/bufferView"), 0, ["KHR_draco", "damaged"]),
        (format!("{packing}/attributes/NORMAL"), 4, ["NORMAL", "no attribute 4 of 3"]),
    ] {
        let mut file = draco_grid();
        *file.json.pointer_mut(&pointer).unwrap() = value.into();
        assert_mentions(file.try_load().unwrap_err(), &words);
    }
}

/// Its one texture has a red PNG, and this image under an extension.
pub(crate) fn with_image_under(extension: &str, image: &[u8]) -> Gltf {
    let mut file = Gltf::triangle();
    file.attribute("TEXCOORD_0", &[[0.0; 2]; 3]);
    let map = json!({"index": file.texture([255, 0, 0, 255])});
    file.material(json!({"pbrMetallicRoughness": {"baseColorTexture": map}}));
    let image = json!({"bufferView": file.view(image)});
    file.json["textures"][0]["extensions"][extension]["source"] = file.push("images", image).into();
    file.json["extensionsUsed"] = json!([extension]);
    file.json["extensionsRequired"] = json!([extension]);
    file
}

#[test]
fn webp_comes_before_its_fallback() {
    for (webp, width, last, tolerance) in [
        (WEBP_LOSSLESS, 2, [250, 5, 60, 128], 0),
        (WEBP_LOSSY, 16, [200, 100, 50, 77], 2),
        (WEBP_FLAT, 1024, [9, 8, 7, 255], 0),
    ] {
        let model = with_image_under("EXT_texture_webp", &bytes(webp)).load();
        let image = &model.materials()[0].base_color_map.as_ref().unwrap().image;
        let found: &[u8; 4] = image.pixels().last_chunk().unwrap();
        assert!(found.iter().zip(last).all(|(a, b)| a.abs_diff(b) <= tolerance), "{found:?}");
        assert_eq!((image.width(), model.warnings().len()), (width, 0));
    }
}

#[test]
fn ktx2_gives_the_colours_that_were_encoded() {
    for (ktx2, tolerance) in [(KTX2_ETC1S, 8), (KTX2_UASTC, 0)] {
        let mut file = with_image_under("KHR_texture_basisu", &bytes(ktx2));
        file.json["textures"][0]["source"] = Value::Null;
        let model = file.load();
        let image = &model.materials()[0].base_color_map.as_ref().unwrap().image;
        assert_eq!((image.width(), image.height(), model.warnings().len()), (8, 8, 0));
        for (at, found) in image.pixels().chunks(4).enumerate() {
            let expected = KTX2_QUARTERS[at / 32 * 2 + at % 8 / 4];
            let is_near = found.iter().zip(expected).all(|(a, b)| a.abs_diff(b) <= tolerance);
            assert!(is_near, "texel {at}: {found:?}");
        }
    }
}

#[test]
fn other_kinds_of_ktx2_are_named_and_false_lengths_are_refused() {
    let changed = |at: usize, values: &[u8]| {
        let mut image = bytes(KTX2_UASTC);
        image[at..at + values.len()].copy_from_slice(values);
        with_image_under("KHR_texture_basisu", &image).try_load()
    };
    let (color_model, channel, faces, unpacked_length, frame_flags) = (116, 135, 36, 101, 188);
    for (at, value, words) in
        [(color_model, 134, "other than ETC1S"), (channel, 5, "two channels"), (faces, 6, "faces")]
    {
        let warnings = changed(at, &[value]).unwrap().warnings().concat();
        assert_mentions(warnings, &["KTX2", words, "ktx extract", "placeholder"]);
    }
    for (at, values) in [(unpacked_length, &[1][..]), (frame_flags, &[0, 0xF0])] {
        assert_mentions(changed(at, values).unwrap_err(), &["images[1]", "KTX2", "length"]);
    }
}

#[test]
fn avif_gives_way_to_its_fallback_or_is_refused_by_name() {
    let mut file = with_image_under("EXT_texture_avif", b"\0\0\0\x1Cftypavif");
    let model = file.load();
    assert_eq!(texel(&model.materials()[0].base_color_map), [255, 0, 0, 255]);
    assert_mentions(&model.warnings()[0], &["AVIF", "fallbacks"]);

    file.json["textures"][0]["source"] = Value::Null;
    let error = file.try_load().unwrap_err();
    assert_eq!(error.kind(), AssetErrorKind::Unsupported);
    assert_mentions(error, &["EXT_texture_avif", "AVIF", "export the model with PNG"]);

    file.json["extensionsRequired"] = json!([]);
    assert_mentions(file.load().warnings().concat(), &["with PNG", "placeholder"]);
}

/// Two copies of a triangle on a node that is moved: one shifted, one turned and doubled.
pub(crate) fn instanced() -> Gltf {
    let mut file = Gltf::triangle();
    let half = (FRAC_1_SQRT_2 * 32767.0) as i16;
    let attributes = json!({
        "TRANSLATION": file.accessor(F32, &[[5.0_f32, 0.0, 0.0], [0.0, 0.0, 3.0]]),
        "ROTATION": file.normalized(I16, &[[0, 0, 0, 32767], [0, 0, half, half]]),
        "SCALE": file.accessor(F32, &[[1.0_f32; 3], [2.0, 1.0, 1.0]]),
    });
    file.json["nodes"][0]["extensions"]["EXT_mesh_gpu_instancing"]["attributes"] = attributes;
    file.json["nodes"][0]["translation"] = json!([0, 10, 0]);
    file
}

#[test]
fn instances_share_a_mesh_and_stand_in_their_nodes_space() {
    let mut file = instanced();
    let model = file.load();
    let parts = posed(&model, None);
    assert_eq!((parts.len(), model.meshes().len(), model.skeleton().joint_count()), (2, 1, 1));
    assert_points(&parts[0], &TRIANGLE.map(|[x, y, z]| [x + 5.0, y + 10.0, z]));
    assert_points(&parts[1], &[[0.0, 10.0, 3.0], [0.0, 12.0, 3.0], [-1.0, 10.0, 3.0]]);

    let mut palette = Palette::new(model.skin());
    palette.update(model.skin(), &ModelPose::rest(model.skeleton()), SkinningMethod::Linear);
    let bounds = model.bounds().posed(&palette, &[]);
    assert_points(&[bounds.min, bounds.max], &[[-1.0, 10.0, 0.0], [6.0, 12.0, 3.0]]);

    file.json["accessors"][3]["count"] = 1.into();
    assert_mentions(file.try_load().unwrap_err(), &["nodes[0] -> EXT_mesh_gpu", "instances"]);
}

pub(crate) fn lit(lights: Value) -> Gltf {
    let mut file = Gltf::triangle();
    for light in 0..lights.as_array().unwrap().len() {
        let extensions = json!({"KHR_lights_punctual": {"light": light}});
        let node = json!({"name": "lamp", "translation": [light, 2, 0], "extensions": extensions});
        let node = file.push("nodes", node);
        file.json["scenes"][0]["nodes"].as_array_mut().unwrap().push(node.into());
    }
    file.json["extensions"]["KHR_lights_punctual"]["lights"] = lights;
    file
}

#[test]
fn lights_arrive_on_their_joints_and_go_with_a_prop() {
    let model = lit(json!([
        {"type": "point", "color": [1, 0.5, 0], "intensity": 20, "range": 7},
        {"type": "spot", "spot": {"innerConeAngle": 0.25}},
        {"type": "directional", "intensity": 3},
    ]))
    .load();
    let found =
        model.lights().iter().map(|it| (it.joint, it.kind, it.color, it.intensity, it.range));
    let spot = LightKind::Spot { inner_angle: 0.25, outer_angle: FRAC_PI_4 };
    let expected = [
        (1, LightKind::Point, Vec3::new(1.0, 0.5, 0.0), 20.0, Some(7.0)),
        (2, spot, Vec3::ONE, 1.0, None),
        (3, LightKind::Directional, Vec3::ONE, 3.0, None),
    ];
    assert_eq!(Vec::from_iter(found), expected);

    let carried = Gltf::triangle().load().with_prop(&model, "body").unwrap();
    let light = &carried.lights()[1];
    assert_eq!((light.joint, light.position), (0, Vec3::new(1.0, 2.0, 0.0)));
}

#[test]
fn lights_for_a_real_camera_are_scaled_and_impossible_ones_are_refused() {
    let sun = json!({"type": "directional", "intensity": 2049});
    let model = lit(json!([sun, {"type": "point", "intensity": 170.75}])).load();
    assert_eq!(Vec::from_iter(model.lights().iter().map(|it| it.intensity)), [3.0, 0.25]);
    assert_mentions(&model.warnings()[0], &["683"]);
    for light in [json!({"type": "point", "intensity": -1}), json!({"type": "area"})] {
        assert_mentions(lit(json!([light])).try_load().unwrap_err(), &["lights[0]"]);
    }
}
