//! The sky, the haze and the mist.

use crate::rig::{Rig, SIDE, Shot};
use bunraku::{math::vec3, prelude::*, render::SunSettings};
use bunraku_landscape::{LeafSettings, MistSettings, NightSettings, TerrainSettings};
use std::f32::consts::PI;

/// Black mist only takes light away, so its opacity can be read from the picture.
const SOOT: &str = "mist.color=0,0,0 mist.wisps=0 mist.valleys=0 mist.height=1";

fn optical_depths(rig: &mut Rig, density: f32) -> (Shot, Vec<f32>) {
    rig.set("mist.density=0");
    let clear = rig.shoot();
    assert_eq!(clear.count_passes("mist"), 0);
    rig.set(&format!("mist.density={density}"));
    let misty = rig.shoot();
    let pairs = clear.pixels.iter().zip(&misty.pixels);
    let depths = pairs.map(|(clear, misty)| (clear.radiance.z / misty.radiance.z).ln()).collect();
    (misty, depths)
}

#[test]
fn even_mist_on_a_plane_has_its_closed_form() {
    Rig::with(&format!("{SOOT} terrain.amplitude=0"), |rig| {
        rig.look(Vec3::Y * 3.0, vec3(0.0, -1.0, -1.0), 0.6);
        for density in [0.05, 0.3] {
            let (shot, depths) = optical_depths(rig, density);
            for (pixel, found) in shot.pixels.iter().zip(depths) {
                let wanted = density * (1.0 - (-2.9f32).exp()) / -pixel.direction.y;
                assert!((found / wanted - 1.0).abs() < 0.04, "{found} for {wanted}");
            }
        }
    });
}

#[test]
fn the_banks_in_the_valleys_have_their_closed_form() {
    let banks = "terrain.amplitude=0 mist.height=0.05 mist.valleys=1 mist.valley_height=20";
    Rig::with(&format!("{SOOT} {banks}"), |rig| {
        rig.look(Vec3::Y * 100.0, vec3(0.0, -1.0, -1.0), 0.6);
        let (shot, depths) = optical_depths(rig, 0.02);
        for (pixel, found) in shot.pixels.iter().zip(depths) {
            // They start 25 m along the ray.
            let fall = -pixel.direction.y;
            let wanted = 0.02 * 20.0 / fall * (1.0 - ((25.0 * fall - 100.0) / 20.0).exp());
            assert!((found / wanted - 1.0).abs() < 0.04, "{found} for {wanted}");
        }
    });
}

#[test]
fn settings_that_are_no_numbers_leave_the_picture_finite() {
    Rig::with("mist.density=0.1 leaves.litter=20 leaves.grass=40 night.stars=900", |rig| {
        let (settings, nan) = (&mut rig.headless.app.context.settings, f32::NAN);
        let mist = settings.get_mut::<MistSettings>();
        (mist.color, mist.height, mist.wisps, mist.glow) = (Vec3::NAN, nan, nan, nan);
        (mist.valleys, mist.valley_height) = (nan, nan);
        let night = settings.get_mut::<NightSettings>();
        (night.clouds, night.star_brightness) = (nan, nan);
        (night.moon_phase, night.moon_brightness) = (nan, nan);
        let leaves = settings.get_mut::<LeafSettings>();
        (leaves.color, leaves.size, leaves.grass_color) = (Vec3::NAN, nan, Vec3::NAN);
        let terrain = settings.get_mut::<TerrainSettings>();
        (terrain.tint, terrain.moss, terrain.tile_size) = (Vec3::NAN, nan, nan);
        (terrain.spacing, terrain.distance) = (nan, nan);
        rig.look(Vec3::Y, Vec3::NEG_Z, 1.2);
        let shot = rig.shoot();
        assert!(shot.mean().is_finite() && shot.points().count() > 100);
    });
}

#[test]
fn mist_is_as_deep_on_hills_as_in_hollows() {
    Rig::with(&format!("{SOOT} terrain.amplitude=6 terrain.octaves=2"), |rig| {
        for start in [0.0, 10_000.0] {
            rig.look_down(start, start, 30.0, 0.5);
            let (shot, depths) = optical_depths(rig, 0.3);
            let heights = || shot.points().map(|point| point.y as f32);
            assert!(heights().fold(f32::MIN, f32::max) - heights().fold(f32::MAX, f32::min) > 4.0);
            assert!(depths.iter().all(|depth| (depth - 0.3).abs() < 0.04), "at {start}");
        }
    });
}

#[test]
fn mist_glows_in_the_colour_of_a_light_as_single_scattering_says() {
    let settings = "terrain.amplitude=0 terrain.tint=0,0,0 sun.intensity=0 sky.intensity=0 \
        mist.color=1,1,1 mist.wisps=0 mist.height=50 mist.density=0.002 mist.glow=1 mist.valleys=0";
    Rig::with(settings, |rig| {
        let (eye, lamp) = (vec3(0.0, 1.0, 0.0), vec3(2.0, 1.0, -8.0));
        rig.look(eye, Vec3::NEG_Z, 0.3);
        assert_eq!(rig.shoot().mean(), Vec3::ZERO);
        // More than the mist has room for, which all matter less.
        for x in 0..6u8 {
            rig.spawn((Transform::from_xyz(x.into(), 1.0, 30.0), PointLight::new(Vec3::Z, 9.0)));
        }
        let light = PointLight::new(vec3(1.0, 0.5, 0.0), 1000.0).with_range(1000.0);
        rig.spawn((Transform::from_translation(lamp), light));
        let scattered = |step: u16| {
            let along = 0.01 * f32::from(step);
            let lit = 1000.0 / lamp.distance_squared(eye - Vec3::Z * along) / (4.0 * PI);
            0.01 * 0.002 * lit * (-0.002 * along).exp()
        };
        let wanted = light.color * (0..20_000).map(scattered).sum::<f32>();
        let found = rig.shoot().at(SIDE / 2, SIDE / 2 - 3).radiance;
        assert!(found.abs_diff_eq(wanted, 0.08 * wanted.x), "{found} for {wanted}");
    });
}

#[test]
fn the_moon_hangs_where_the_light_comes_from_and_hills_hide_it() {
    Rig::with("night.moon_size=0.2 night.moon_brightness=50 night.moon_phase=0", |rig| {
        for (azimuth, elevation) in [(2.85, 0.4), (-1.0, 0.9), (0.3, 1.5)] {
            rig.set(&format!("sun.azimuth={azimuth} sun.elevation={elevation}"));
            let toward = rig.headless.app.context.settings.get::<SunSettings>().direction();
            rig.look(Vec3::Y * 400.0, toward + vec3(0.05, -0.08, 0.06), 0.6);
            let shot = rig.shoot();
            let disc = || shot.pixels.iter().filter(|pixel| pixel.radiance.z > 7.0);
            let middle = disc().map(|pixel| pixel.direction).sum::<Vec3>().normalize();
            assert!(middle.distance(toward) < 0.004, "{middle} for {toward}");
            assert!(disc().all(|pixel| pixel.direction.distance(toward) < 0.105));
        }
        rig.set("sun.azimuth=3.14 sun.elevation=0.05 night.moon_size=0.02 terrain.mountains=120");
        let toward = rig.headless.app.context.settings.get::<SunSettings>().direction();
        for (height, is_hidden) in [(5.0, true), (2000.0, false)] {
            rig.look(Vec3::Y * height, toward, 0.6);
            assert_eq!(rig.shoot().pixels.iter().all(|it| it.radiance.z < 1.0), is_hidden);
        }
    });
}

#[test]
fn stars_stay_in_the_sky_as_the_camera_moves_and_clouds_hide_them() {
    Rig::with("", |rig| {
        let mut stars = |eye, settings| {
            rig.look(eye, vec3(0.0, 1.0, 1.0), 0.5);
            rig.set(&format!("{settings} night.stars=0"));
            let empty = rig.shoot().pixels;
            rig.set("night.stars=5000");
            let pairs = rig.shoot().pixels.into_iter().zip(empty);
            pairs.map(|(a, b)| a.radiance.y - b.radiance.y > 0.05).collect::<Vec<_>>()
        };
        let count = |stars: &[bool]| stars.iter().filter(|it| **it).count();
        let here = stars(Vec3::Y * 9.0, "");
        assert!(count(&here) > 30 && here == stars(vec3(1e4, 900.0, 0.0), ""));
        assert!(count(&stars(Vec3::Y * 9.0, "night.clouds=1")) * 10 < count(&here));
    });
}

#[test]
fn distant_ground_fades_into_the_sky_that_the_engine_would_draw() {
    Rig::with("terrain.amplitude=0 sky.haze_distance=300", |rig| {
        for sky in ["night", "daylight"] {
            rig.set(&format!("sky.kind={sky}"));
            rig.look(Vec3::Y * 10.0, Vec3::X, 0.3);
            let shot = rig.shoot();
            let column = (0..SIDE).map(|y| shot.at(SIDE / 2, y));
            let horizon = column.take_while(|pixel| pixel.point.is_none()).count();
            let [sky, far, near] = [horizon - 1, horizon, SIDE - 1].map(|y| shot.at(9, y).radiance);
            assert!(far.distance(sky) < 0.04 * sky.length(), "{far} against {sky}");
            assert!(near.distance(sky) > 0.2 * sky.length());
        }
    });
}
