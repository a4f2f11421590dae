//! Scenes that are loaded and dropped again and again.

use crate::studio::{FIGURE, matte, shape};
use bunraku::{
    Headless,
    assets::{Image, TextureMap},
    gpu::{Device, DeviceOptions},
    prelude::*,
};
use bunraku_crowd::{ClipId, Crowd, Crowds, Member};
use bunraku_fire::{Fire, Fires};
use bunraku_landscape::Landscape;
use bunraku_sprites::{Sprite, SpritePlace, Sprites, builtin::Item};
use std::sync::Arc;

pub(super) fn textured_ball() -> ModelInstance {
    let texture = Image::new(16, 16, vec![200; 1024]).unwrap();
    let mut material = matte(0.8);
    material.base_color_map = Some(TextureMap::new(Arc::new(texture)));
    ModelInstance::new(shape(MeshData::sphere(0.3), material))
}

/// A running figure, and no module.
pub(super) fn plain() -> Scene {
    Scene::new("plain", "", |app| {
        let game = &mut app.context;
        game.settings.set("shadows.size", "256")?;
        game.settings.set("meshes.anisotropy", "1")?;
        let running = ClipPlayer::new(&FIGURE, 0)?;
        game.world.spawn((Transform::IDENTITY, ModelInstance::new(FIGURE.clone()), running));
        game.world.spawn(OrbitCamera::new(Vec3::Y, 5.0).bundle());
        Ok(())
    })
}

/// Terrain, a fire, a sprite and a crowd, each made anew.
pub(super) fn rich() -> Scene {
    Scene::new("rich", "", |app| {
        app.add_module(Landscape)?.add_module(Fires)?.add_module(Sprites)?.add_module(Crowds)?;
        let game = &mut app.context;
        game.settings.set("shadows.size", "256")?;
        game.settings.set("meshes.anisotropy", "1")?;
        let ball = textured_ball();
        let mut crowd = Crowd::new(shape(MeshData::cuboid(Vec3::ONE), matte(0.5)))?;
        crowd.spawn(Member::new(Vec3::NEG_X, ClipId::default()).with_velocity(Vec2::X))?;
        game.world.spawn((crowd,));
        game.world.spawn((Transform::from_xyz(1.0, 0.5, 0.0), Fire::new(&ball)?, ball));
        game.world.spawn((Sprite::new(&Item::Stone.set()?), SpritePlace::new(Vec3::Z, 0.0)));
        game.world.spawn(OrbitCamera::new(Vec3::Y, 5.0).bundle());
        Ok(())
    })
}

#[test]
#[ignore = "slow"]
fn a_hundred_loads_and_drops_return_heap_and_device_memory_to_the_start() {
    let run = || {
        let device = Device::new(&DeviceOptions::default()).unwrap();
        let mut game = Headless::new(plain().app(0).unwrap(), &device, [32, 32]).unwrap();
        let mut there_and_back = |other: Scene| {
            for scene in [other, plain()] {
                game.app.context.scenes.switch_to(scene);
                game.app.advance_to_tick(game.app.ticks() + 2).unwrap();
                game.capture().unwrap();
            }
            let usage = device.usage();
            let objects = device.audit().live_allocations();
            ((objects, usage.memory_bytes), device.memory_report().reserved_bytes)
        };
        // The first rounds fill the caches of layouts, samplers and built-in content.
        let [_, start] = [(); 2].map(|()| there_and_back(rich()));
        let heap = allocation_counter::measure(|| {
            for round in 0..50 {
                let other = if round % 10 == 0 { rich() } else { plain() };
                let (live, reserved) = there_and_back(other);
                assert!(live == start.0 && reserved <= start.1, "{round}: {live:?} {reserved}");
            }
        });
        // Every block is freed. The GPU allocator's hash table may have doubled once, by 11 KiB.
        assert!(heap.bytes_total > 10_000_000, "{heap:?}");
        assert!(heap.bytes_current.abs() < 16_384 && heap.count_current == 0, "{heap:?}");
    };
    // The heap is counted for one thread, so that one does all of the work.
    rayon::ThreadPoolBuilder::new().num_threads(1).build().unwrap().install(run);
}
