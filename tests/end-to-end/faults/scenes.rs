//! Small scenes for faults to strike.

use crate::studio::{FIGURE, matte, shape};
use bunraku::{
    assets::{Image, TextureMap},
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
