//! Texture maps: their channels, colour spaces and directions.

use super::lighting::reflected;
use crate::studio::{Studio, matte, shape, unlit};
use bunraku::{
    assets::{Image, TextureMap, Wrap},
    math::{Affine2, DQuat, DVec3},
    prelude::*,
};
use std::sync::Arc;

/// One row of unfiltered texels.
fn map(texels: &[[u8; 4]]) -> TextureMap {
    let mut map =
        TextureMap::new(Arc::new(Image::new(texels.len() as u32, 1, texels.concat()).unwrap()));
    (map.sampling.nearest_mag, map.sampling.nearest_min) = (true, true);
    map
}

#[test]
fn each_map_acts_as_the_factor_that_it_holds() {
    // The sRGB code 188 is a linear 0.503.
    let mut mapped =
        Material::default().with_metallic(1.0).with_roughness(1.0).with_emissive(Vec3::splat(0.2));
    mapped.base_color_map = Some(map(&[[188, 255, 188, 255]]));
    mapped.metallic_roughness_map = Some(map(&[[0, 102, 204, 255]]));
    mapped.emissive_map = Some(map(&[[0, 0, 188, 255]]));
    mapped.occlusion_map = Some(map(&[[51, 255, 255, 255]]));
    let plain = Material::colored(Vec3::new(0.503, 1.0, 0.503))
        .with_metallic(0.8)
        .with_roughness(0.4)
        .with_emissive(Vec3::Z * 0.2 * 0.503);
    Studio::open([32, 32], |studio| {
        studio.look(Vec3::new(0.0, 3.0, 3.0), Vec3::ZERO);
        studio.sun(Vec3::new(0.5, 1.0, -1.0), 0.5);
        // Occlusion dims the sky's light alone.
        let [mapped, plain] =
            [(mapped, "0.5,0.5,0.5"), (plain, "0.1,0.1,0.1")].map(|(material, sky)| {
                studio.clear();
                studio.set(&format!("sky.color={sky}"));
                studio.add(shape(MeshData::plane(40.0), material), Vec3::ZERO);
                studio.capture()
            });
        mapped.assert_like(&plain, "maps");
    });
}

#[test]
fn a_normal_map_leans_right_and_up_the_image_on_mirrors_and_back_faces_too() {
    let (texel, sun) = ([191, 166, 231, 255], Vec3::new(0.7, 1.0, -0.4).normalize());
    let [right, up, out, _] = texel.map(|byte| f64::from(byte) / 127.5 - 1.0);
    let mut material = matte(0.8).with_double_sided(true);
    material.normal_map = Some(map(&[texel]));
    let mut plane = MeshData::plane(4.0);
    plane.needs_tangents = true;
    let plane = shape(plane, material);
    Studio::open([8, 8], |studio| {
        studio.look_down(Vec3::Y * 4.0, 2.0);
        studio.sun(sun, 3.0);
        // The plane's image has +X to the right and -Z up. A back face reverses the whole normal.
        for (scale, normal) in [
            (Vec3::ONE, DVec3::new(right, out, -up)),
            (Vec3::new(-1.0, 1.0, 1.0), DVec3::new(-right, out, -up)),
            (Vec3::new(1.0, -1.0, -1.0), DVec3::new(-right, out, -up)),
        ] {
            studio.clear();
            studio
                .world()
                .spawn((Transform::IDENTITY.with_scale(scale), ModelInstance::new(plane.clone())));
            let level = DQuat::from_rotation_arc(normal.normalize(), DVec3::Y);
            let expected =
                reflected(DVec3::splat(0.8), 1.0, level * sun.as_dvec3(), level * DVec3::Y);
            studio.capture().assert_radiance([4, 4], 3.0 * expected);
        }
    });
}

#[test]
fn a_map_follows_its_own_coordinates_transform_and_wrapping() {
    let mut plane = MeshData::plane(6.0);
    plane.second_uvs = plane.uvs.iter().map(|uv| Vec2::new(1.0 - uv.x, uv.y)).collect();
    Studio::open([6, 6], |studio| {
        studio.look_down(Vec3::Y * 4.0, 6.0);
        for (uv_set, wrap, expected) in [
            (0, Wrap::Repeat, [0, 255, 0, 255, 0, 255]),
            (0, Wrap::Mirror, [255, 0, 0, 255, 255, 0]),
            (0, Wrap::Clamp, [0, 0, 0, 255, 255, 255]),
            (1, Wrap::Clamp, [255, 255, 255, 0, 0, 0]),
        ] {
            let mut stripes = map(&[[0, 0, 0, 255], [255; 4]]);
            stripes.transform =
                Affine2::from_scale_angle_translation(Vec2::new(3.0, 1.0), 0.0, Vec2::NEG_X);
            (stripes.uv_set, stripes.sampling.wrap) = (uv_set, [wrap; 2]);
            let mut material = unlit(Vec3::ONE);
            material.base_color_map = Some(stripes);
            studio.clear();
            studio.add(shape(plane.clone(), material), Vec3::ZERO);
            let picture = studio.capture();
            assert_eq!([0, 1, 2, 3, 4, 5].map(|x| picture.bytes([x, 3])[0]), expected, "{wrap:?}");
        }
    });
}
