//! The terrain and the leaves as they are drawn, read from the depth image.

use crate::rig::{Rig, SIDE, Shot};
use bunraku::{
    Random,
    assets::Image,
    math::{DVec3, Vec3Swizzles, vec3},
    prelude::*,
};
use bunraku_landscape::Terrain;
use std::collections::BTreeMap;

const ROUGH: &str = "terrain.amplitude=4 terrain.ridge=0.7 terrain.octaves=8 terrain.gain=0.5";

fn clearance(terrain: &Terrain, point: DVec3) -> f32 {
    (point.y - f64::from(terrain.height(point.x as f32, point.z as f32))) as f32
}

/// The heights within `reach` of the picture's middle, by their places in 1/64 m.
fn heights(shot: &Shot, reach: f64) -> BTreeMap<[i64; 2], f64> {
    let middle = shot.middle().point.unwrap().xz();
    let near = shot.points().filter(|it| (it.xz() - middle).abs().max_element() <= reach + 1e-3);
    near.map(|it| ((it.xz() * 64.0).round().as_i64vec2().to_array(), it.y)).collect()
}

#[test]
fn drawn_heights_are_the_processors_near_the_origin_and_ten_kilometres_out() {
    Rig::with("", |rig| {
        for settings in ["", "terrain.seed=7 terrain.ridge=1", ROUGH] {
            rig.set(settings);
            let far = [(10_000.0, 0.0), (-7071.0, 7071.5), (-10_000.0, -10_000.0)];
            for ((x, z), limit) in [((0.0, 0.0), 1e-4)].into_iter().chain(far.map(|it| (it, 1e-3)))
            {
                // The middle of each pixel is a vertex of the finest ring.
                rig.look_down(x, z, 30.0, 0.5);
                let (drawn, terrain) = (heights(&rig.shoot(), 9.5), rig.terrain());
                let errors = drawn.iter().map(|([x, z], y)| {
                    clearance(&terrain, DVec3::new(*x as f64 / 64.0, *y, *z as f64 / 64.0)).abs()
                });
                let worst = errors.fold(0.0, f32::max);
                println!("{settings} at {x}, {z}: {:.4} mm", worst * 1e3);
                assert!(drawn.len() == 39 * 39 && worst < limit, "{worst} m at {x}, {z}");
            }
        }
    });
}

#[test]
fn triangles_stay_near_the_field_between_their_vertices() {
    // The second reach takes in the next ring too, and so bounds the jump when a ring moves.
    for (ridge, reach, limit) in [(0, 9.5, 0.015), (0, 18.0, 0.06), (1, 9.5, 0.2)] {
        Rig::with(&format!("terrain.ridge={ridge}"), |rig| {
            rig.look_down(0.0, 0.0, 30.0, 0.375);
            let (drawn, terrain) = (heights(&rig.shoot(), reach), rig.terrain());
            let gaps = drawn.iter().map(|([x, z], y)| {
                clearance(&terrain, DVec3::new(*x as f64 / 64.0, *y, *z as f64 / 64.0)).abs()
            });
            let worst = gaps.fold(0.0, f32::max);
            println!("ridge {ridge}, within {reach} m: {:.1} mm", worst * 1e3);
            assert!(worst < limit, "{worst} m with ridge {ridge}, within {reach} m");
        });
    }
}

#[test]
fn the_surface_stays_still_as_the_grid_follows() {
    Rig::with(ROUGH, |rig| {
        for start in [0.0, 10_000.0] {
            // Between the vertices too, where a lattice that had shifted would show.
            rig.look_down(start, start, 30.0, 0.1875);
            let first = heights(&rig.shoot(), 9.0);
            let mut moves = 0;
            for pixels in [1.0, 3.0, 8.0, 13.0, 22.0, 35.0] {
                rig.look_down(start + 0.1875 * pixels, start - 0.375 * pixels, 30.0, 0.1875);
                let shot = rig.shoot();
                moves += shot.count_passes("bake");
                let later = heights(&shot, 9.0);
                let changes: Vec<_> =
                    later.iter().filter_map(|(at, y)| Some((first.get(at)? - y).abs())).collect();
                let worst = changes.iter().copied().fold(0.0, f64::max);
                // Rasterising rounds vertices to 1/256 pixel, which is 0.7 mm here.
                assert!(changes.len() > 1000 && worst < 1e-3, "{worst} m after {pixels} pixels");
            }
            assert!(moves >= 4, "the rings moved {moves} times");
        }
    });
}

#[test]
fn the_vertices_of_every_ring_lie_on_the_field_wherever_the_camera_is() {
    Rig::with("terrain.mountains=0 terrain.ridge=1", |rig| {
        for (ring, shift) in (1..6).flat_map(|ring| [(ring, 0.0), (ring, 3.0), (ring, -5.0)]) {
            // These are vertices of this ring and of all finer ones, up to its rim.
            let spacing = 0.5 * 2f32.powi(ring);
            rig.look_down(shift * spacing, 2.0 * shift * spacing, 30.0, spacing);
            let (drawn, terrain) =
                (heights(&rig.shoot(), 19.0 * f64::from(spacing)), rig.terrain());
            assert_eq!(drawn.len(), 39 * 39);
            for ([x, z], y) in drawn {
                let gap = clearance(&terrain, DVec3::new(x as f64 / 64.0, y, z as f64 / 64.0));
                assert!(gap.abs() < 1e-4, "ring {ring} is off by {gap} m");
            }
        }
    });
}

#[test]
fn no_ray_slips_between_the_rings_or_past_a_culled_block() {
    assert_no_cracks("low", 8);
}

#[test]
#[ignore = "slow"]
fn finer_rings_have_no_cracks_either() {
    assert_no_cracks("medium", 6);
    assert_no_cracks("high", 6);
}

fn assert_no_cracks(quality: &str, views: u32) {
    let settings =
        format!("{ROUGH} terrain.wavelength=20 terrain.mountains=0 landscape.quality={quality}");
    Rig::with(&settings, |rig| {
        let mut random = Random::new(1);
        for view in 0..views {
            let reach = if view % 2 == 0 { 50.0 } else { 10_000.0 };
            let mut eye = Vec3::from([(); 3].map(|()| random.between(-reach..reach)));
            eye.y = random.between(14.0..30.0);
            let (x, z) = random.between(0.0..6.3).sin_cos();
            // Every ray points down, and meets the ground well within the rings.
            rig.look(eye, vec3(x, -0.62, z), 1.0);
            assert_eq!(rig.shoot().points().count(), SIDE * SIDE, "from {eye}");
        }
    });
}

#[test]
fn a_still_camera_bakes_nothing_and_a_new_shape_is_drawn_at_once() {
    Rig::with("", |rig| {
        rig.look_down(40.0, 40.0, 30.0, 0.5);
        rig.shoot();
        assert_eq!(rig.shoot().count_passes("bake"), 0);
        rig.set("terrain.amplitude=0");
        assert!(rig.shoot().points().all(|point| point.y.abs() < 1e-4));
    });
}

#[test]
fn fallen_leaves_lie_on_the_terrain_and_stay_where_they_are() {
    Rig::with("terrain.amplitude=6 leaves.litter=100", |rig| {
        for start in [0.0, 10_000.0] {
            let terrain = rig.terrain();
            let mut leaves = |x| {
                rig.look_down(x, start, 2.0, 1.0 / 32.0);
                let mut heights = heights(&rig.shoot(), 1.5);
                for ([x, z], y) in &mut heights {
                    let point = DVec3::new(*x as f64 / 64.0, *y, *z as f64 / 64.0);
                    *y = clearance(&terrain, point).into();
                    assert!((-0.02..0.06).contains(y), "something is {y} m above the ground");
                }
                heights
            };
            let (first, later) = (leaves(start + 3.5), leaves(start + 4.5));
            let shared = || later.iter().filter_map(|(at, y)| Some((*first.get(at)?, *y)));
            let covered = shared().filter(|(height, _)| *height > 0.008).count();
            let moved = shared().filter(|(a, b)| (a - b).abs() > 0.002).count();
            assert!(covered > 100 && moved * 20 < covered, "{moved} of {covered} pixels moved");
        }
    });
}

#[test]
fn leaves_drift_above_the_terrain_by_the_game_clock() {
    Rig::with("leaves.drift=9000 leaves.size=0.3", |rig| {
        rig.look_down(0.0, 0.0, 20.0, 0.125);
        let mut after = |seconds, is_paused| {
            rig.headless.app.context.clocks.set_paused(is_paused);
            rig.headless.app.advance(seconds).unwrap();
            let (shot, terrain) = (rig.shoot(), rig.terrain());
            let aloft: Vec<_> = shot.points().filter(|it| clearance(&terrain, *it) > 0.5).collect();
            assert!(aloft.len() > 100 && aloft.iter().all(|it| clearance(&terrain, *it) < 5.5));
            aloft
        };
        let (first, paused, later) = (after(0.5, false), after(0.5, true), after(0.5, false));
        assert!(first == paused && first != later);
        assert!(first.iter().chain(&later).all(|it| it.xz().length() > 1.0), "one is at the lens");
    });
}

#[test]
fn a_texture_set_is_lit_as_lamberts_law_says_with_either_kind_of_normal_map() {
    Rig::with("terrain.amplitude=0 terrain.moss=0 sky.intensity=0 sun.color=1,1,1", |rig| {
        rig.look_down(0.0, 0.0, 9.0, 0.01);
        let mut radiance = |maps: &[(&str, [u8; 3])]| {
            let folder = tempfile::tempdir().unwrap();
            for (name, [r, g, b]) in maps {
                let image = Image::new(2, 2, [*r, *g, *b, 255].repeat(4)).unwrap();
                image.save_png(folder.path().join(name)).unwrap();
            }
            let settings = &mut rig.headless.app.context.settings;
            settings.set("terrain.texture_set", folder.path().to_str().unwrap()).unwrap();
            rig.set("sun.azimuth=0 sun.elevation=0.5");
            rig.shoot().middle().radiance
        };
        let white = radiance(&[("a_Color.png", [255; 3])]);
        let paint = ("rough_ground_diff_1k.png", [188, 255, 137]);
        assert!((radiance(&[paint]) / white).abs_diff_eq(vec3(0.5, 1.0, 0.25), 0.01));

        // Half a unit toward the bottom of the image, which is +Z and toward the light.
        let tilted = (0.5f32.sin() + 0.5 * 0.5f32.cos()) / 1.25f32.sqrt() / 0.5f32.sin();
        for map in [("a_NormalGL.png", [128, 64, 238]), ("a_nor_dx_1k.png", [128, 191, 238])] {
            let found = radiance(&[paint, map]).y / white.y;
            assert!((found - tilted).abs() < 0.03, "{} gives {found} for {tilted}", map.0);
        }
    });
}

#[test]
#[ignore = "slow"]
fn each_quality_shows_about_the_same_light_and_builds_nothing_in_play() {
    Rig::with("leaves.litter=20 leaves.grass=40 mist.density=0.04 shadows.cascades=2", |rig| {
        rig.spawn((Transform::from_xyz(1.0, 1.0, -3.0), PointLight::new(Vec3::X, 10.0)));
        rig.look(vec3(0.0, 2.0, 0.0), vec3(0.0, -0.5, -1.0), 0.8);
        let pipelines = rig.headless.device().usage().pipelines;
        let means = ["low", "medium", "high"].map(|quality| {
            rig.set(&format!("landscape.quality={quality}"));
            rig.shoot().mean()
        });
        for mean in means {
            assert!((mean / means[2]).abs_diff_eq(Vec3::ONE, 0.12), "{means:?}");
        }
        let mut walk = || {
            for step in [0.0, 9.0, 18.0] {
                rig.look(vec3(step, 4.0, 0.0), vec3(0.0, -0.5, -1.0), 0.8);
                rig.shoot();
            }
            rig.headless.device().usage()
        };
        let [_, second, third] = [walk(), walk(), walk()];
        assert_eq!((third.pipelines, third.objects_created), (pipelines, second.objects_created));
    });
}
