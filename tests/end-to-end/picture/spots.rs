//! The cones and shadows of spot lights against closed forms and traced rays.

use super::{Picture, lighting::reflected, shadows::Block};
use crate::studio::{FIGURE, Ray, Studio, matte, shape};
use bunraku::{
    Random,
    assets::{AlphaMode, Image, TextureMap},
    gpu::DeviceOptions,
    math::DVec3,
    prelude::*,
};
use bunraku_crowd::{Crowd, Crowds, Member};
use std::sync::Arc;

const ALBEDO: f32 = 0.7;

#[derive(Clone, Copy)]
struct Lamp {
    light: SpotLight,
    position: Vec3,
    target: Vec3,
}

impl Lamp {
    fn spawn(&self, studio: &mut Studio) {
        let place = Transform::from_translation(self.position).looking_at(self.target, Vec3::Z);
        studio.world().spawn((self.light, place));
    }

    /// The floor's radiance with nothing in the way.
    fn on_floor(&self, ray: &Ray) -> DVec3 {
        let (light, offset) = (self.light, self.position.as_dvec3() - ray.on_floor());
        let cosine = offset.normalize().dot((self.position - self.target).as_dvec3().normalize());
        let [inner, outer] = [light.inner_angle, light.outer_angle].map(|it| f64::from(it).cos());
        let t = ((cosine - outer) / (inner - outer)).clamp(0.0, 1.0);
        let window = (1.0 - (offset.length() / f64::from(light.range)).powi(4)).max(0.0).powi(2);
        let share = t * t * (3.0 - 2.0 * t) * window / offset.length_squared();
        let albedo = DVec3::splat(ALBEDO.into());
        (light.color * light.intensity).as_dvec3()
            * share
            * reflected(albedo, 1.0, offset.normalize(), -ray.direction)
    }
}

fn stage(studio: &mut Studio, lamps: &[Lamp]) {
    studio.clear();
    studio.set("shadows.spot_size=256");
    studio.add(shape(MeshData::plane(200.0), matte(ALBEDO)), Vec3::ZERO);
    lamps.iter().for_each(|lamp| lamp.spawn(studio));
}

fn shadow_passes(studio: &mut Studio) -> usize {
    studio.stats().passes.iter().filter(|pass| pass.name.starts_with("spot shadow")).count()
}

#[test]
fn cones_narrow_wide_and_grazing_have_their_closed_forms_and_do_not_shadow_the_floor() {
    let mut random = Random::new(3);
    let mut scattered = |_| {
        let mut between = |low, high| random.between(low..high);
        let color = Vec3::new(between(0.2, 1.0), between(0.2, 1.0), between(0.2, 1.0));
        let position = Vec3::new(between(-8.0, 8.0), between(0.7, 3.0), between(-10.0, 5.0));
        let target = position.with_y(0.0) + Vec3::new(between(-4.0, 4.0), 0.0, between(-2.0, 2.0));
        let outer = between(0.15, 1.4);
        let light = SpotLight::new(color, 2.0).with_range(between(3.0, 9.0));
        Lamp { light: light.with_cone(outer * between(0.0, 0.8), outer), position, target }
    };
    let many: Vec<_> = (0..70).map(&mut scattered).collect();
    Studio::open([96, 54], |studio| {
        studio.look(Vec3::new(0.5, 4.0, 6.0), Vec3::ZERO);
        for lamps in [&many[..4], &many[4..8], &many] {
            stage(studio, lamps);
            // Its bit comes before theirs in each cluster, and it lights nothing.
            let buried = Transform::from_xyz(0.0, -1.0, 0.0);
            studio.world().spawn((PointLight::new(Vec3::ONE, 1.0), buried));
            let picture = studio.capture();
            assert!(picture.lit_pixels() > 100);
            for (place, ray) in picture.places().map(|place| (place, studio.ray(place))) {
                picture.assert_radiance(place, lamps.iter().map(|it| it.on_floor(&ray)).sum());
            }
        }
        assert_eq!(shadow_passes(studio), 4);
        studio.set("shadows.spots=1");
        studio.capture();
        assert_eq!(shadow_passes(studio), 1);
        stage(studio, &[]);
        assert_eq!((studio.capture().lit_pixels(), shadow_passes(studio)), (0, 0));
    });
}

#[test]
fn shadows_fall_where_rays_say_beside_the_suns_and_from_casters_out_of_view() {
    let lamp = |color: Vec3, position| Lamp {
        light: SpotLight::new(color, 40.0).with_range(30.0).with_cone(0.3, 0.45),
        position,
        target: Vec3::ZERO,
    };
    let lamps = [
        lamp(Vec3::X, Vec3::new(4.0, 6.0, 1.0)),
        lamp(Vec3::Y, Vec3::new(-5.0, 5.0, -2.0)),
        lamp(Vec3::Z, Vec3::new(0.5, 7.0, 4.0)),
        lamp(Vec3::X, Vec3::new(0.0, 9.0, -6.0)),
    ];
    let blocks = [
        Block { center: Vec3::new(0.3, 0.5, 0.2), size: Vec3::ONE },
        Block { center: Vec3::new(3.0, 5.0, 0.6), size: Vec3::splat(0.2) },
        // Nearer to its lamp than the map's near plane.
        Block { center: Vec3::new(-4.72, 4.75, -1.95), size: Vec3::splat(0.04) },
    ];
    Studio::open([96, 96], |studio| {
        stage(studio, &lamps);
        // With four cascades, the last lamp's level is in the verdict's second word.
        studio.sun(Vec3::Y, 1e-4);
        studio.set("shadows.size=64");
        studio.look_down(Vec3::Y * 3.0, 6.0);
        for block in blocks {
            studio.add(shape(MeshData::cuboid(block.size), matte(0.5)), block.center);
        }
        let (picture, mut shaded) = (studio.capture(), [[0; 3]; 4]);
        for (place, ray) in picture.places().map(|place| (place, studio.ray(place))) {
            let mut expected = Some(DVec3::ZERO).filter(|_| !blocks[0].stops(&ray, 0.05));
            for (lamp, shaded) in lamps.iter().zip(&mut shaded) {
                let origin = ray.on_floor();
                let to_lamp = Ray { origin, direction: lamp.position.as_dvec3() - origin };
                // The filter reaches 2 texels, and the normal offset a little more than 1.
                let edge = |it: &Block| f64::from(it.center.distance(lamp.position)) * 3.5 / 256.0;
                if let Some(block) = blocks.iter().position(|it| it.stops(&to_lamp, -edge(it))) {
                    shaded[block] += usize::from(expected.is_some());
                } else if blocks.iter().any(|it| it.stops(&to_lamp, edge(it))) {
                    expected = None;
                } else {
                    expected = expected.map(|sum| sum + lamp.on_floor(&ray));
                }
            }
            expected.into_iter().for_each(|expected| picture.assert_radiance(place, expected));
        }
        let counts =
            [shaded[0][0], shaded[1][0], shaded[2][0], shaded[3][0], shaded[0][1], shaded[1][2]];
        assert!(counts.iter().all(|pixels| *pixels >= 20), "{shaded:?}");
    });
}

/// The pixels that are black in `picture` and were not in `open`.
fn darkened(picture: &Picture, open: &Picture) -> usize {
    open.lit_pixels() - picture.lit_pixels()
}

#[test]
fn skinned_and_cut_out_casters_shade_a_distant_lamp_as_they_shade_the_sun() {
    let light = SpotLight::new(Vec3::ONE, 4000.0).with_range(80.0).with_cone(0.045, 0.05);
    let lamp = Lamp { light, position: Vec3::new(0.0, 30.0, -30.0), target: Vec3::ZERO };
    let stripes = Image::new(2, 1, vec![255, 255, 255, 255, 255, 255, 255, 0]).unwrap();
    let mut half = matte(0.5).with_alpha_mode(AlphaMode::Mask { cutoff: 0.5 });
    half.base_color_map = Some(TextureMap::new(Arc::new(stripes)));
    let casters = [
        (Arc::clone(&FIGURE), Vec3::new(0.0, 2.0, -3.0)),
        (shape(MeshData::plane(1.5), half), Vec3::new(0.0, 3.0, -3.0)),
    ];
    Studio::open([64, 64], |studio| {
        studio.look_down(Vec3::Y, 2.4);
        studio.set("shadows.cascades=1 shadows.far=2 shadows.size=256 shadows.filter=narrow");
        for (model, position) in casters {
            let [by_lamp, by_sun] = [(&[lamp][..], 0.0), (&[], 3.0)].map(|(lamps, sun)| {
                stage(studio, lamps);
                studio.sun(lamp.position, sun);
                let open = studio.capture();
                studio.add(Arc::clone(&model), position);
                darkened(&studio.capture(), &open) as f32
            });
            // The lamp is 9 times as far from the caster as the floor is, so it magnifies a little.
            assert!(
                by_sun > 100.0 && (1.0..1.45).contains(&(by_lamp / by_sun)),
                "{by_lamp}, {by_sun}"
            );
        }
    });
}

#[test]
fn members_of_a_crowd_in_view_or_not_cast_the_shadows_of_models() {
    let places = [Vec3::new(0.5, 0.6, 0.0), Vec3::new(-1.0, 1.0, 1.0), Vec3::new(2.0, 4.0, 1.5)];
    let light = SpotLight::new(Vec3::ONE, 40.0);
    let lamps = [Vec3::new(3.0, 7.0, 2.0), Vec3::new(-4.0, 5.0, 0.0)].map(|position| Lamp {
        light,
        position,
        target: Vec3::ZERO,
    });
    let model = crate::crowd::balls(&[matte(0.5)], 1.0);
    let mut app = App::new();
    app.add_module(Crowds).unwrap();
    Studio::open_app(app, DeviceOptions::default().validate(true), [64, 64], |studio| {
        // The camera sees meshes. The sun, if it shone, would see impostors.
        studio
            .set("crowd_detail.impostor_size=0 crowd_detail.mesh_error=0.01 meshes.lod_error=0.01");
        studio.look_down(Vec3::Y * 3.0, 6.0);
        stage(studio, &lamps);
        let open = studio.capture();
        let mut crowd = Crowd::new(Arc::clone(&model)).unwrap();
        let member =
            |place| Member::new(place, crowd.clip("turn").unwrap()).floating().with_speed(0.0);
        let members = places.map(member);
        crowd.extend(members).unwrap();
        let crowd = studio.world().spawn((crowd,));
        let as_members = studio.capture();
        studio.world().despawn(crowd).unwrap();
        places.into_iter().for_each(|place| _ = studio.add(Arc::clone(&model), place));
        let as_models = studio.capture();
        assert!(as_models.pixels_unlike(&open, 20) > 500);
        as_members.assert_like(&as_models, "members");
    });
}
