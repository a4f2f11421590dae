//! Particles, trails, decals and outlines against closed forms.
//!
//! Building pipelines takes most of the time, so each feature's checks share one device.

mod decals;
mod files;
mod outlines;
mod particles;
mod trails;

use crate::{picture::Picture, studio::Studio};
use bunraku::{assets::Image, gpu::DeviceOptions, math::DVec3, prelude::*};
use std::{
    panic::{AssertUnwindSafe, catch_unwind},
    sync::Arc,
};

const SIDE: u32 = 64;
/// The metres of floor that the picture shows, and that a pixel does.
const VIEW: f32 = 6.4;
const PIXEL: f64 = 0.1;

/// Runs each check in an empty world, seen from 10 m above, with only this module.
fn check_all(module: impl Module + Copy, checks: &[fn(&mut Studio)]) {
    let mut app = App::new();
    app.add_module(module).unwrap().add_module(module).unwrap();
    app.add_system(Stage::Move, System::new("travel", travel));
    Studio::open_app(app, DeviceOptions::default().validate(true), [SIDE; 2], |studio| {
        let fails = |check: &&fn(&mut Studio)| {
            studio.look_down(Vec3::Y * 10.0, VIEW);
            let outcome = catch_unwind(AssertUnwindSafe(|| check(studio)));
            studio.clear();
            studio.set("sun.intensity=0 sky.color=0,0,0");
            outcome.is_err()
        };
        assert_eq!(checks.iter().filter(fails).count(), 0, "failed checks");
        assert_eq!(passes(studio), ["opaque", "tone map"], "with nothing to draw");
    });
}

fn passes(studio: &mut Studio) -> Vec<String> {
    studio.headless.draw().unwrap();
    studio.stats().passes.into_iter().map(|pass| pass.name).filter(|it| it != "uploads").collect()
}

/// Moves its entity to a function of the seconds since it was spawned.
struct Travel(fn(f32) -> Transform, u32);

fn travel(game: &Context) {
    for (travel, transform) in &mut game.world.query::<(&mut Travel, &mut Transform)>() {
        travel.1 += 1;
        *transform = travel.0(travel.1 as f32 / 60.0);
    }
}

fn wait(studio: &mut Studio, seconds: f64) -> Picture {
    studio.headless.app.advance(seconds).unwrap();
    studio.capture()
}

/// The same instant three ways: with no frame before it, at 144 frames a second, and after slow
/// motion and a pause. `seconds` is a multiple of a twelfth.
fn assert_same_at_any_pace(studio: &mut Studio, seconds: f64, spawn: impl Fn(&mut Studio)) {
    let [direct, fast, slow] =
        [(1, 1.0), ((seconds * 144.0) as u32, 1.0), (7, 0.25)].map(|(frames, speed)| {
            studio.clear();
            spawn(studio);
            studio.headless.app.context.clocks.set_scale(speed);
            for frame in 0..frames {
                let app = &mut studio.headless.app;
                app.advance(seconds / f64::from(speed) / f64::from(frames)).unwrap();
                app.update_frame().unwrap();
                if frame % 30 == 3 {
                    studio.headless.draw().unwrap();
                }
            }
            studio.headless.app.context.clocks.set_scale(1.0);
            studio.headless.app.context.clocks.set_paused(speed < 1.0);
            let picture = wait(studio, if speed < 1.0 { 0.5 } else { 0.0 });
            studio.headless.app.context.clocks.set_paused(false);
            picture
        });
    assert!(direct.lit_pixels() > 40, "{}", direct.lit_pixels());
    assert_eq!([direct.pixels_unlike(&fast, 1), direct.pixels_unlike(&slow, 1)], [0, 0]);
}

/// The red light in a picture, in square metres of radiance 1, and its middle on the floor.
fn light_in(studio: &Studio, picture: &Picture) -> (f64, DVec3) {
    let pixels = picture.places().map(|it| (picture.radiance(it).x, studio.ray(it).on_floor()));
    let (sum, moment) = pixels.fold((0.0, DVec3::ZERO), |(sum, moment), (light, place)| {
        (sum + light, moment + place * light)
    });
    (sum * PIXEL * PIXEL, moment / sum)
}

/// The pixel whose centre is nearest to a place on the floor.
fn pixel_at(x: f64, z: f64) -> [u32; 2] {
    [x, z].map(|metres| (metres / PIXEL + f64::from(SIDE) / 2.0) as u32)
}

/// Red, green, blue and clear white, in reading order.
fn quarters(side: u32) -> Arc<Image> {
    let colors = [[255, 0, 0, 255], [0, 255, 0, 255], [0, 0, 255, 255], [255, 255, 255, 0]];
    let quarter = |index: u32| 2 * (2 * (index / side) / side) + 2 * (index % side) / side;
    let pixels = (0..side * side).flat_map(|index| colors[quarter(index) as usize]);
    Arc::new(Image::new(side, side, pixels.collect()).unwrap())
}

/// `offset` is from the middle of [`quarters`] to the middle of each, which are on black.
#[track_caller]
fn assert_quarters(picture: &Picture, offset: f64) {
    let colors = [
        (-1.0, -1.0, DVec3::X),
        (1.0, -1.0, DVec3::Y),
        (-1.0, 1.0, DVec3::Z),
        (1.0, 1.0, DVec3::ZERO),
    ];
    for (x, z, color) in colors {
        picture.assert_radiance(pixel_at(x * offset, z * offset), color);
    }
}

#[track_caller]
fn assert_near(seen: f64, expected: f64, share: f64) {
    assert!((seen / expected - 1.0).abs() < share, "{seen} is not {expected}");
}
