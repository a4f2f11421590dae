//! What a frame must not spend.

use crate::studio::{FIGURE, Studio};
use bunraku::{gpu::DeviceOptions, prelude::*};

/// Replaces the world with a grid of running figures, all in view at one level of detail.
fn crowd(studio: &mut Studio, count: u16) {
    studio.clear();
    studio.set("shadows.cascades=1 shadows.size=64 meshes.lod_error=8");
    studio.sun(Vec3::ONE, 3.0);
    studio.look_down(Vec3::new(16.0, 10.0, 16.0), 40.0);
    for index in 0..count {
        let figure =
            studio.add(FIGURE.clone(), Vec3::new((index % 32).into(), 0.0, (index / 32).into()));
        let player = ClipPlayer::new(&FIGURE, "run").unwrap().with_time(0.01 * f32::from(index));
        studio.world().insert_one(figure, player).unwrap();
    }
    for _ in 0..6 {
        studio.next_frame();
    }
}

#[test]
fn a_still_pose_is_neither_uploaded_nor_skinned() {
    Studio::open([64, 64], |studio| {
        let mut frames = |count| {
            crowd(studio, count);
            let moving = studio.next_frame();
            studio.headless.app.context.clocks.set_paused(true);
            studio.next_frame();
            let still = studio.next_frame();
            studio.headless.app.context.clocks.set_paused(false);
            (moving, still)
        };
        let ((_, one), (moving, still)) = (frames(1), frames(50));
        let palettes = 50 * 48 * FIGURE.skin().slots().len() as u64;
        assert!(moving.skinned_vertices > 0 && moving.uploaded_bytes >= palettes, "{moving:?}");
        assert_eq!((still.skinned_vertices, still.uploaded_bytes), (0, one.uploaded_bytes));
        assert_eq!(still.triangles, moving.triangles);
    });
}

#[test]
fn draws_do_not_grow_from_ten_to_a_thousand_characters() {
    Studio::open([64, 64], |studio| {
        let [few, many] = [10, 1000].map(|count| {
            crowd(studio, count);
            let stats = studio.next_frame();
            assert_eq!(stats.instances_by_level.iter().sum::<u32>(), u32::from(count));
            stats
        });
        assert!(few.draws > 0 && many.triangles > 50 * few.triangles);
        assert_eq!((many.draws, many.dispatches), (few.draws, few.dispatches));
        // A crowd that may overflow the pool adds one call for each mesh in each view.
        assert!(many.draw_calls <= few.draw_calls + 2 * FIGURE.meshes().len() as u64);
    });
}

#[test]
fn spawning_a_prepared_model_builds_no_pipeline() {
    Studio::open([64, 64], |studio| {
        let pipelines = |studio: &mut Studio| {
            studio.next_frame();
            studio.headless.device().usage().pipelines
        };
        let ball =
            crate::studio::shape(MeshData::sphere(1.0), Material::default().with_unlit(true));
        let at_start = pipelines(studio);
        studio.headless.app.context.assets.prepare(&ball, None);
        let prepared = pipelines(studio);
        studio.add(ball, Vec3::ZERO);
        assert!(prepared > at_start);
        assert_eq!(pipelines(studio), prepared);
    });
}

#[test]
fn a_steady_frame_creates_no_vulkan_object_and_its_allocations_do_not_follow_the_entities() {
    let allocations = |studio: &mut Studio, count| {
        crowd(studio, count);
        let created = studio.headless.device().usage().objects_created;
        let counted =
            allocation_counter::measure(|| (0..4).for_each(|_| drop(studio.next_frame())));
        assert_eq!(studio.headless.device().usage().objects_created, created);
        counted
    };
    // Only this thread's allocations are counted, so all jobs must run on it. Validation is off,
    // since its checker allocates for each command that it sees.
    let pool = rayon::ThreadPoolBuilder::new().num_threads(1).build().unwrap();
    let [few, many] = pool.install(|| {
        Studio::open_with(DeviceOptions::default(), [64, 64], |studio| {
            [100, 1000].map(|count| allocations(studio, count))
        })
    });
    assert!(many.count_total <= few.count_total, "{few:?} grew to {many:?}");
    assert!(many.bytes_total <= few.bytes_total, "{few:?} grew to {many:?}");
}

#[test]
fn models_share_a_call_if_their_materials_are_equal() {
    Studio::open([64, 64], |studio| {
        let [one, alike, unlike] = [&[1.0][..], &[1.0; 3], &[1.0, 0.5, 1.0]].map(|grays| {
            studio.clear();
            studio.set("shadows.cascades=0");
            studio.look_down(Vec3::new(2.0, 10.0, 0.0), 8.0);
            for (x, gray) in [0.0, 2.0, 4.0].into_iter().zip(grays) {
                let material = Material::colored(Vec3::splat(*gray));
                let cube = crate::studio::shape(MeshData::cuboid(Vec3::ONE), material);
                studio.add(cube, Vec3::X * x);
            }
            (0..4).map(|_| studio.next_frame()).last().unwrap()
        });
        assert_eq!((alike.draw_calls, alike.draws), (one.draw_calls, one.draws + 2));
        assert_eq!(unlike.draw_calls, one.draw_calls + 1);
    });
}
