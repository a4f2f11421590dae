//! FBX materials, and the search for their textures.

use crate::fbx_file::{Fbx, property};
use crate::gltf_file::{assert_mentions, png};
use bunraku_assets::{AlphaMode, TextureMap, Wrap};
use glam::{Vec2, Vec3, Vec4};

const RED: [u8; 4] = [255, 0, 0, 255];
const BLUE: [u8; 4] = [128, 128, 255, 255];

fn painted(values: &[(&str, &[f64])]) -> (Fbx, usize) {
    let mut file = Fbx::new();
    let (node, _) = file.triangle(&[]);
    let material = file.material(node, values);
    (file, material)
}

pub(crate) fn texel(map: &Option<TextureMap>) -> &[u8] {
    &map.as_ref().unwrap().image.pixels()[..4]
}

#[test]
fn phong_factors_become_physical_ones() {
    let (file, _) = painted(&[
        ("DiffuseColor", &[1.0, 0.5, 0.0]),
        ("DiffuseFactor", &[0.5]),
        ("EmissiveColor", &[0.0, 0.0, 1.0]),
        ("EmissiveFactor", &[2.0]),
        ("TransparentColor", &[0.25; 3]),
        ("TransparencyFactor", &[1.0]),
        ("ShininessExponent", &[25.0]),
    ]);
    let model = file.load();
    let material = &model.materials()[0];
    assert_eq!(material.base_color, Vec4::new(0.5, 0.25, 0.0, 0.75));
    assert_eq!((material.emissive, material.roughness), (Vec3::Z * 2.0, 0.5));
    assert_eq!(material.alpha_mode, AlphaMode::Blend);
}

#[test]
fn textures_are_found_wherever_their_author_had_them() {
    for (written, stored) in [
        (r"maps\skin.png", "model/maps/skin.png"),
        (r"..\Shared\SKIN.PNG", "shared/Skin.png"),
        (r"C:\Users\Åsa\My Hero\maps\skin.png", "model/Maps/skin.png"),
        ("/home/someone/hero/skin.png", "model/skin.png"),
        (r"D:\skin.png", "model/Textures/skin.png"),
        ("skin.png", "model/a.fbm/skin.png"),
        ("skin.png", "textures/skin.png"),
    ] {
        let (mut file, material) = painted(&[("DiffuseColor", &[0.0; 3])]);
        file.texture(material, "DiffuseColor", written, "");
        let model = file.load_with(&[(stored, &png(RED))]);
        assert_eq!(texel(&model.materials()[0].base_color_map), RED, "{written}");
        assert_eq!(model.materials()[0].base_color, Vec4::ONE);
        assert!(model.warnings().is_empty(), "{:?}", model.warnings());
    }
}

#[test]
fn an_embedded_texture_comes_first_and_a_missing_one_is_named() {
    let (mut file, material) = painted(&[]);
    let texture = file.texture(material, "DiffuseColor", "skin.png", "");
    file.texture(material, "EmissiveColor", "glow.png", "");
    file.embed(texture, "skin.png", &png(RED));
    let model = file.load_with(&[("model/skin.png", &png(BLUE))]);
    assert_eq!(texel(&model.materials()[0].base_color_map), RED);
    assert_eq!(model.materials()[0].emissive, Vec3::ZERO);
    assert_mentions(model.warnings().concat(), &["glow.png", "no such file"]);
}

#[test]
fn maps_keep_their_place_on_the_mesh() {
    let (mut file, material) = painted(&[]);
    let placement = property("Scaling", &[2.0, 4.0, 1.0])
        + &property("Translation", &[0.5, 0.25, 0.0])
        + &property("WrapModeV", &[1.0]);
    file.texture(material, "NormalMap", "n.png", &format!("Properties70: {{\n{placement}}}\n"));
    let model = file.load_with(&[("model/n.png", &png(BLUE))]);
    let (mesh, map) = (&model.meshes()[0], model.materials()[0].normal_map.as_ref().unwrap());
    assert_eq!(map.sampling.wrap, [Wrap::Repeat, Wrap::Clamp]);
    assert_eq!((mesh.uvs().len(), mesh.tangents().len()), (3, 3));
    for (position, &uv) in mesh.positions().iter().zip(mesh.uvs()) {
        let expected = Vec2::new(position.x * 2.0 + 0.5, 1.0 - (position.y * 4.0 + 0.25));
        assert_eq!(map.transform.transform_point2(uv), expected);
    }
}

#[test]
fn an_opacity_map_becomes_alpha_and_a_height_map_is_left_out() {
    let (mut file, material) = painted(&[]);
    file.texture(material, "DiffuseColor", "skin.png", "");
    file.texture(material, "TransparentColor", "grey.png", "");
    file.texture(material, "Bump", "grey.png", "");
    let grey = png([40, 40, 40, 255]);
    let model = file.load_with(&[("model/skin.png", &png(RED)), ("model/grey.png", &grey)]);
    let material = &model.materials()[0];
    assert_eq!(texel(&material.base_color_map), [255, 0, 0, 40]);
    assert_eq!(material.alpha_mode, AlphaMode::Mask { cutoff: 0.5 });
    assert!(material.normal_map.is_none());
    assert_mentions(model.warnings().concat(), &["paint", "height map"]);
}
