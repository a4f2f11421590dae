use crate::gltf_file::{Gltf, TRIANGLE, assert_mentions, load_files, png};
use bunraku_assets::{AlphaMode, TextureMap, Wrap};
use glam::{Vec2, Vec3, Vec4};
use serde_json::json;
use std::f32::consts::FRAC_PI_2;
use std::sync::Arc;

const UVS: [[f32; 2]; 3] = [[0.0, 1.0], [1.0, 1.0], [0.0, 0.0]];

#[test]
fn every_factor_and_map_arrives() {
    let mut file = Gltf::triangle();
    file.attribute("TEXCOORD_0", &UVS);
    file.attribute("TEXCOORD_2", &UVS.map(|[u, v]| [v, u]));
    let [a, b, c, d] = [1, 2, 3, 4].map(|red| file.texture([red, 0, 0, 255]));
    let sampler = json!({"magFilter": 9728, "minFilter": 9987, "wrapS": 33071, "wrapT": 33648});
    file.json["textures"][a]["sampler"] = file.push("samplers", sampler).into();
    let transform =
        json!({"offset": [1, 2], "rotation": FRAC_PI_2, "scale": [2, 3], "texCoord": 2});
    file.material(json!({
        "pbrMetallicRoughness": {
            "baseColorFactor": [0.1, 0.2, 0.3, 0.4], "metallicFactor": 0.25, "roughnessFactor": 0.75,
            "baseColorTexture": {"index": a}, "metallicRoughnessTexture": {"index": b},
        },
        "normalTexture": {"index": c, "scale": 2, "texCoord": 2},
        "occlusionTexture": {"index": b, "strength": 0.5},
        "emissiveTexture": {"index": d, "extensions": {"KHR_texture_transform": transform}},
        "emissiveFactor": [1, 0.5, 0], "alphaMode": "MASK", "alphaCutoff": 0.3, "doubleSided": true,
        "extensions": {"KHR_materials_emissive_strength": {"emissiveStrength": 4}},
    }));
    let model = file.load();
    let m = &model.materials()[0];
    assert_eq!((m.base_color, m.emissive), (Vec4::new(0.1, 0.2, 0.3, 0.4), Vec3::new(4., 2., 0.)));
    assert_eq!(
        [m.metallic, m.roughness, m.normal_scale, m.occlusion_strength],
        [0.25, 0.75, 2., 0.5]
    );
    assert_eq!(
        (m.alpha_mode, m.double_sided, m.unlit),
        (AlphaMode::Mask { cutoff: 0.3 }, true, false)
    );
    let maps = [
        &m.base_color_map,
        &m.metallic_roughness_map,
        &m.normal_map,
        &m.occlusion_map,
        &m.emissive_map,
    ];
    let maps: [&TextureMap; 5] = maps.map(|map| map.as_ref().unwrap());
    assert_eq!(
        maps.map(|map| (map.image.pixels()[0], map.uv_set)),
        [(1, 0), (2, 0), (3, 1), (2, 0), (4, 1)]
    );
    assert!(Arc::ptr_eq(&maps[1].image, &maps[3].image));
    let sampling = maps[0].sampling;
    assert_eq!((sampling.nearest_mag, sampling.nearest_min), (true, false));
    assert_eq!(sampling.wrap, [Wrap::Clamp, Wrap::Mirror]);
    // Scaled to (2, 3); a quarter turn takes right to up the image, and down to right.
    assert!(maps[4].transform.transform_point2(Vec2::ONE).abs_diff_eq(Vec2::new(4.0, 0.0), 1e-5));
    // On the normal map's own coordinates, U runs along -Y and up the image is -X.
    assert!(model.meshes()[0].tangents()[0].abs_diff_eq(Vec4::new(0.0, -1.0, 0.0, -1.0), 1e-5));
}

#[test]
fn each_map_keeps_the_coordinates_of_its_own_uv_set() {
    let mut file = Gltf::triangle();
    file.attribute("TEXCOORD_0", &UVS);
    file.attribute("TEXCOORD_1", &TRIANGLE.map(|[x, y, _]| [x / 4.0, y / 2.0]));
    let [first, second] = [0, 1].map(|set| json!({"index": file.texture([9; 4]), "texCoord": set}));
    for (color, occlusion) in [(&first, &second), (&second, &first), (&second, &second)] {
        let surface = json!({"baseColorTexture": color});
        file.material(json!({"pbrMetallicRoughness": surface, "occlusionTexture": occlusion}));
        let model = file.load();
        let (material, mesh) = (&model.materials()[0], &model.meshes()[0]);
        for (map, info) in [(&material.base_color_map, color), (&material.occlusion_map, occlusion)]
        {
            let uvs = [mesh.uvs(), mesh.second_uvs()][map.as_ref().unwrap().uv_set as usize];
            let uv = |&Vec3 { x, y, .. }: &Vec3| match info == &first {
                true => Vec2::new(x, 1.0 - y),
                false => Vec2::new(x / 4.0, y / 2.0),
            };
            assert_eq!(uvs, Vec::from_iter(mesh.positions().iter().map(uv)));
        }
    }
}

#[test]
fn the_default_material_is_gltfs_and_unused_attributes_are_dropped() {
    let mut file = Gltf::triangle();
    file.attribute("NORMAL", &[[0.0, 0.0, 1.0]; 3]);
    file.attribute("TANGENT", &[[1.0, 0.0, 0.0, 1.0]; 3]);
    file.attribute("TEXCOORD_0", &UVS);
    file.attribute("COLOR_0", &[[1.0; 4]; 3]);
    let model = file.load();
    let (material, mesh) = (&model.materials()[0], &model.meshes()[0]);
    assert_eq!((material.metallic, material.roughness), (1.0, 1.0));
    assert!(mesh.tangents().is_empty() && mesh.uvs().is_empty() && mesh.colors().is_empty());

    file.attribute("COLOR_0", &[[1.0, 0.5, 0.0]; 3]);
    file.material(json!({"alphaMode": "BLEND", "extensions": {"KHR_materials_unlit": {}}}));
    let model = file.load();
    assert_eq!(model.meshes()[0].colors(), [Vec4::new(1.0, 0.5, 0.0, 1.0); 3]);
    assert_eq!(
        (model.materials()[0].alpha_mode, model.materials()[0].unlit),
        (AlphaMode::Blend, true)
    );
}

#[test]
fn a_texture_that_cannot_be_had_warns_and_gets_a_placeholder() {
    for (uri, words) in [
        ("gone.png", "gone.png: no such file"),
        ("https://textures.invalid/a.png", "never fetched"),
        ("pointer.png", "Git LFS pointer"),
        (r"\\server\maps\a.png", "never fetched"),
        ("new.png", "KTX 1 images"),
    ] {
        let mut file = Gltf::character();
        file.json["images"][0] = json!({"uri": uri});
        let pointer = b"version https://git-lfs.github.com/spec/v1\n";
        let files = [
            ("a.glb", &file.glb()[..]),
            ("pointer.png", pointer),
            ("new.png", b"\xABKTX 11\xBB\r\n\x1A\n"),
        ];
        let model = load_files(&files).unwrap();
        assert_mentions(&model.warnings()[0], &["images[0]", words, "placeholder"]);
        let material = &model.materials()[0];
        assert_eq!(
            material.base_color_map.as_ref().unwrap().image.pixels()[..4],
            [255, 0, 255, 255]
        );
        assert!(material.normal_map.is_none());
    }
}

#[test]
fn textures_are_found_wherever_their_author_had_them() {
    for (uri, stored) in [
        ("Maps/SKIN.PNG", "maps/skin.png"),
        (r"C:\Users\Ada\skin.png", "Textures/skin.png"),
        ("file:///home/ada/my%20skin.png", "my skin.png"),
        ("100%25.png", "100%25.png"),
        ("\u{c9}p\u{e9}e.png", "e\u{301}pe\u{301}e.png"),
        ("mu\u{308}tze.png", "m\u{fc}tze.png"),
    ] {
        let mut file = Gltf::character();
        file.json["images"][0] = json!({"uri": uri});
        let other = png([0; 4]);
        let files = [("a.glb", &file.glb()), (stored, &png([1, 2, 3, 4])), ("epee.png", &other)];
        let model = load_files(&files.map(|(name, bytes)| (name, &bytes[..]))).unwrap();
        let map = model.materials()[0].base_color_map.as_ref().unwrap();
        assert_eq!(map.image.pixels(), [1, 2, 3, 4], "{uri}");
    }
}
