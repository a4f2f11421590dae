//! Radiance against the closed forms of the glTF specification's appendix B.

use crate::studio::{Ray, Studio, matte, shape};
use bunraku::{Random, math::DVec3, prelude::*, render::SkySettings};
use std::f64::consts::PI;

/// The radiance of a dielectric floor under unit irradiance from `light`.
pub(super) fn reflected(albedo: DVec3, roughness: f64, light: DVec3, view: DVec3) -> DVec3 {
    let (halfway, alpha2) = ((light + view).normalize(), roughness.powi(4));
    let distribution = alpha2 / (PI * (halfway.y.powi(2) * (alpha2 - 1.0) + 1.0).powi(2));
    let slope = |cosine: f64| (alpha2 + (1.0 - alpha2) * cosine * cosine).sqrt();
    let visibility = 0.5 / (light.y * slope(view.y) + view.y * slope(light.y));
    let fresnel = 0.04 + 0.96 * (1.0 - view.dot(halfway)).powi(5);
    (albedo / PI * (1.0 - fresnel) + distribution * visibility * fresnel) * light.y
}

/// The inverse square, faded to nothing at the light's range.
fn lit_by((light, position): &(PointLight, Vec3), albedo: f64, ray: &Ray) -> DVec3 {
    let offset = position.as_dvec3() - ray.on_floor();
    let window = (1.0 - (offset.length() / f64::from(light.range)).powi(4)).max(0.0).powi(2);
    let irradiance = (light.color * light.intensity).as_dvec3() * window / offset.length_squared();
    irradiance * reflected(DVec3::splat(albedo), 1.0, offset.normalize(), -ray.direction)
}

#[test]
fn a_sunlit_plane_has_its_closed_form_radiance() {
    Studio::open([48, 32], |studio| {
        let albedo = Vec3::new(0.8, 0.4, 0.2);
        studio.look(Vec3::new(0.0, 3.0, 3.0), Vec3::ZERO);
        for (roughness, sun) in
            [(1.0, Vec3::Y), (0.8, Vec3::new(2.0, 1.0, 0.5)), (0.4, Vec3::new(0.2, 1.0, -1.0))]
        {
            studio.clear();
            let material = Material::colored(albedo).with_roughness(roughness);
            studio.add(shape(MeshData::plane(40.0), material), Vec3::ZERO);
            studio.sun(sun, 2.0);
            let picture = studio.capture();
            for place in picture.places() {
                let (light, view) = (sun.as_dvec3().normalize(), -studio.ray(place).direction);
                picture.assert_radiance(
                    place,
                    2.0 * reflected(albedo.as_dvec3(), roughness.into(), light, view),
                );
            }
        }
    });
}

#[test]
fn one_point_light_and_hundreds_give_the_sum_of_their_closed_forms() {
    let mut random = Random::new(1);
    let mut scattered = |_| {
        let mut between = |low, high| random.between(low..high);
        let color = Vec3::new(between(0.2, 1.0), between(0.2, 1.0), between(0.2, 1.0));
        let position = Vec3::new(between(-12.0, 12.0), between(0.4, 1.2), between(-16.0, 8.0));
        (PointLight::new(color, 0.5).with_range(between(1.0, 4.0)), position)
    };
    let many: Vec<_> = (0..500).map(&mut scattered).collect();
    let one = vec![(PointLight::new(Vec3::new(1.0, 0.6, 0.3), 6.0), Vec3::new(1.0, 1.5, 0.0))];

    Studio::open([96, 54], |studio| {
        for lights in [one, many] {
            studio.clear();
            studio.add(shape(MeshData::plane(200.0), matte(0.7)), Vec3::ZERO);
            for (light, position) in &lights {
                studio.world().spawn((*light, Transform::from_translation(*position)));
            }
            let check = |studio: &mut Studio| {
                let picture = studio.capture();
                assert!(picture.lit_pixels() > 2000);
                for (place, ray) in picture.places().map(|place| (place, studio.ray(place))) {
                    picture.assert_radiance(
                        place,
                        lights.iter().map(|it| lit_by(it, 0.7, &ray)).sum(),
                    );
                }
            };
            studio.look(Vec3::new(0.5, 4.0, 6.0), Vec3::ZERO);
            check(studio);
            studio.look_down(Vec3::Y * 6.0, 10.0);
            check(studio);
        }
    });
}

#[test]
fn a_white_ball_vanishes_in_a_white_furnace() {
    let folder = tempfile::tempdir().unwrap();
    let even_image = sky_image(&folder, |_| [0.5; 3]);
    Studio::open([32, 32], |studio| {
        studio.set("sky.color=0.5,0.5,0.5");
        studio.look(Vec3::Z * 3.0, Vec3::ZERO);
        for file in [String::new(), even_image] {
            studio.headless.app.context.settings.get_mut::<SkySettings>().file = file;
            for (metallic, roughness) in
                [(0.0, 0.1), (0.0, 1.0), (1.0, 0.0), (1.0, 0.5), (1.0, 1.0)]
            {
                studio.clear();
                let material =
                    Material::default().with_metallic(metallic).with_roughness(roughness);
                studio.add(shape(MeshData::sphere(1.0), material), Vec3::ZERO);
                let picture = studio.capture();
                picture
                    .places()
                    .for_each(|place| picture.assert_radiance(place, DVec3::splat(0.5)));
            }
            studio.add(shape(MeshData::sphere(1.1), matte(0.2)), Vec3::ZERO);
            assert!(studio.capture().radiance([16, 16]).x < 0.15);
        }
    });
}

/// Its red, green and blue grow toward +X, +Y and +Z.
fn compass(direction: DVec3) -> DVec3 {
    0.5 + 0.4 * direction
}

/// Writes an equirectangular image whose middle looks along -Z, with +X to its right and +Y above.
fn sky_image(folder: &tempfile::TempDir, radiance: impl Fn(DVec3) -> [f64; 3]) -> String {
    let mut bytes = b"#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y 256 +X 512\n".to_vec();
    for (y, x) in (0..256).flat_map(|y| (0..512).map(move |x| (f64::from(y), f64::from(x)))) {
        let (reach, height) = ((y + 0.5) / 256.0 * PI).sin_cos();
        let (right, ahead) = ((x + 0.5) / 256.0 * PI - PI).sin_cos();
        let color = radiance(DVec3::new(right * reach, height, -ahead * reach));
        bytes.extend(color.map(|channel| (channel * 256.0).round() as u8));
        bytes.push(128);
    }
    let path = folder.path().join("sky.hdr");
    std::fs::write(&path, bytes).unwrap();
    path.to_str().unwrap().into()
}

#[test]
fn a_sky_image_is_seen_reflected_and_diffused_the_right_way_round() {
    let folder = tempfile::tempdir().unwrap();
    let file = sky_image(&folder, |direction| compass(direction).to_array());
    Studio::open([24, 24], |studio| {
        studio.headless.app.context.settings.get_mut::<SkySettings>().file = file;
        let mut check =
            |eye: Vec3, material: Option<Material>, expected: &dyn Fn(DVec3) -> DVec3| {
                studio.clear();
                if let Some(material) = material {
                    studio.add(shape(MeshData::plane(100.0), material), Vec3::ZERO);
                }
                studio.look(eye, Vec3::ZERO);
                let picture = studio.capture();
                for place in picture.places() {
                    picture.assert_radiance(place, expected(studio.ray(place).direction));
                }
            };
        for eye in [
            Vec3::X,
            Vec3::NEG_X,
            Vec3::Z,
            Vec3::NEG_Z,
            Vec3::new(0.1, 1.0, 0.2),
            Vec3::new(0.2, -1.0, 0.1),
        ] {
            check(eye, None, &compass);
        }
        let mirror = Material::default().with_metallic(1.0).with_roughness(0.0);
        check(Vec3::new(1.0, 2.0, 1.5), Some(mirror), &|ray| compass(ray.with_y(-ray.y)));
        // A cosine lobe keeps two thirds of light that varies linearly with direction.
        check(Vec3::new(0.1, 2.0, 0.1), Some(matte(1.0)), &|_| compass(DVec3::Y * 2.0 / 3.0));

        studio.clear();
        studio.set("sky.rotation=1.5708");
        studio.look(Vec3::ZERO, Vec3::X);
        let picture = studio.capture();
        let DVec3 { x, y, z } = studio.ray([12, 12]).direction;
        picture.assert_radiance([12, 12], compass(DVec3::new(-z, y, x)));
    });
}
