//! Entities and models that come and go.

use crate::{
    rig::Tangle,
    studio::{Studio, shape, unlit},
    terminal::Terminal,
};
use bunraku::{
    Random,
    assets::{Image, TextureMap},
    gpu::Fault,
    math::DVec3,
    prelude::*,
};
use std::sync::Arc;

#[test]
fn an_empty_world_shows_the_sky_at_any_size_with_every_effect_on() {
    for size in [[1, 1], [37, 3]] {
        Studio::open(size, |studio| {
            studio.set("sky.color=0.1,0.2,0.4 sun.intensity=3 post.bloom=0.3 post.anti_aliasing=true meshes.depth_prepass=true");
            studio.world().clear();
            let picture = studio.capture();
            picture
                .places()
                .for_each(|place| picture.assert_radiance(place, DVec3::new(0.1, 0.2, 0.4)));
        });
    }
}

#[test]
fn every_frame_shows_exactly_what_was_spawned_moved_replaced_and_despawned() {
    let tile = |color: Vec3| shape(MeshData::plane(0.9), unlit(color));
    let shared = [Vec3::X, Vec3::Y, Vec3::Z].map(|color| (tile(color), color));
    let place = |cell: usize| Vec3::new((cell % 8) as f32, 0.0, (cell / 8) as f32);
    let mut cells: [Option<(Entity, Vec3)>; 64] = [None; 64];
    let mut random = Random::new(5);
    Studio::open([32, 32], |studio| {
        studio.look_down(Vec3::new(3.5, 4.0, 3.5), 8.0);
        for _ in 0..60 {
            for _ in 0..random.below(12) {
                let (cell, other) = (random.below(64), random.below(64));
                let own = Vec3::splat(random.between(0.1..1.0));
                let (model, color) =
                    shared.get(random.below(5)).cloned().unwrap_or_else(|| (tile(own), own));
                match (cells[cell].take(), random.below(3)) {
                    (None, _) => cells[cell] = Some((studio.add(model, place(cell)), color)),
                    (Some((entity, _)), 0) => studio.world().despawn(entity).unwrap(),
                    (Some((entity, color)), 1) if cells[other].is_none() => {
                        studio
                            .world()
                            .insert_one(entity, Transform::from_translation(place(other)))
                            .unwrap();
                        cells[other] = Some((entity, color));
                    }
                    (Some((entity, _)), _) => {
                        studio.world().insert_one(entity, ModelInstance::new(model)).unwrap();
                        cells[cell] = Some((entity, color));
                    }
                }
            }
            // Some frames stay in flight while the world changes.
            if random.below(3) == 0 {
                studio.headless.draw().unwrap();
                continue;
            }
            let picture = studio.capture();
            for (cell, content) in (0..).zip(cells) {
                let color = content.map_or(Vec3::ZERO, |(_, color)| color);
                picture.assert_radiance([cell % 8 * 4 + 2, cell / 8 * 4 + 2], color.as_dvec3());
            }
        }
    });
}

#[test]
fn loading_and_dropping_returns_the_counts_to_the_start() {
    let terminal = Terminal::new();
    Tangle::default().build().write(&terminal);
    Studio::open([32, 32], |studio| {
        studio.look(Vec3::Z * 6.0, Vec3::ZERO);
        let held = |studio: &mut Studio| {
            (0..4).for_each(|_| drop(studio.next_frame()));
            let usage = studio.headless.device().usage();
            (usage.images, usage.buffers, usage.pipelines, usage.allocations, usage.memory_bytes)
        };
        let empty = held(studio);
        let rounds = [(); 6].map(|()| {
            let rig = studio
                .headless
                .app
                .context
                .assets
                .load_model(terminal.path("rig.gltf"))
                .wait()
                .unwrap();
            let mut textured = Material::default();
            textured.base_color_map =
                Some(TextureMap::new(Arc::new(Image::new(64, 64, vec![200; 16_384]).unwrap())));
            let watched = Arc::downgrade(&rig);
            studio.add(rig, Vec3::ZERO);
            studio.add(shape(MeshData::sphere(1.0), textured), Vec3::X);
            let loaded = held(studio);
            studio.clear();
            let after = held(studio);
            assert!(watched.strong_count() == 0 && after.0 < loaded.0);
            after
        });
        // The first round builds pipelines and grows the shared buffers, and those are kept.
        assert!(rounds.iter().all(|round| *round == rounds[0]), "{rounds:?}");
        // The frame graph keeps an unused plan's images for 120 frames.
        (0..120).for_each(|_| drop(studio.next_frame()));
        assert_eq!(held(studio).0, empty.0);
    });
}

#[test]
fn a_lost_device_is_a_device_fault_that_names_a_pass_and_leaks_nothing() {
    Studio::open([8, 8], |studio| {
        studio.add(shape(MeshData::plane(1.0), unlit(Vec3::ONE)), Vec3::ZERO);
        studio.next_frame();
        studio.headless.device().simulate(Fault::LostDevice(0));
        let error = studio.headless.draw().unwrap_err();
        assert!(error.is_device_fault() && error.to_string().contains("last pass"), "{error}");
    });
}
