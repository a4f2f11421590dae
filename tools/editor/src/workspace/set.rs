//! The entities that show a model: a floor with a light and a camera of its own, above the game.

use super::rig::Rig;
use super::subject::{Arrival, Reason};
use bunraku::assets::{Image, TextureMap};
use bunraku::math::Affine2;
use bunraku::prelude::*;
use bunraku::render::{GradeSettings, PostSettings, Projection, SkyKind, SkySettings, SunSettings};
use egui::Rect;
use std::sync::{Arc, Weak};

/// Clear of the game's scenery, its mist and its shadows.
const ORIGIN: Vec3 = Vec3::new(0.0, 1000.0, 0.0);
/// The side of the floor and of the box that hides the game, in metres.
const ROOM: f32 = 400.0;
const TEXELS_A_METRE: u32 = 128;
const BACKDROP: Vec3 = Vec3::new(0.062, 0.068, 0.084);
const FIELD_OF_VIEW: f32 = 0.5;
/// The metres that a model may stray before the camera goes with it.
const SLACK: f32 = 0.3;

/// Marks the models of the set, which are not the game's.
pub(super) struct OnSet;

/// How the user has turned the view.
#[derive(Clone, Copy)]
pub(super) struct Orbit {
    pub yaw: f32,
    pub pitch: f32,
    pub zoom: f32,
    /// In metres, across the picture and up it.
    pub pan: Vec2,
}

impl Default for Orbit {
    fn default() -> Self {
        Self { yaw: 0.4, pitch: 0.16, zoom: 1.0, pan: Vec2::ZERO }
    }
}

/// The whole picture, and the part of it that no panel covers.
#[derive(Clone, Copy)]
pub(super) struct Frame {
    pub picture: Rect,
    pub free: Rect,
}

pub(super) struct Set {
    camera: Entity,
    scenery: [Entity; 2],
    /// The model on show, and the one whose clip it has borrowed.
    pub puppets: [Entity; 2],
    /// Holds the model as its file has it, undrawn, where hot reload will find it.
    original: Entity,
    /// The model that was given to `original`.
    watched: Weak<Model>,
    /// At the camera's target, as of the last [`Self::aim`].
    pub points_a_metre: f32,
}

impl Set {
    pub(super) fn spawn(game: &mut Context) -> Result<Self> {
        let walls = Material::colored(BACKDROP).with_unlit(true).with_double_sided(true);
        let walls = Model::from_mesh("walls", MeshData::cuboid(Vec3::splat(ROOM)).build()?, walls);
        let scenery = [floor()?, walls].map(|model| {
            let instance = ModelInstance::new(model).without_shadow().without_decals();
            game.world.spawn((OnSet, Transform::from_translation(ORIGIN), instance))
        });
        let mut sky = SkySettings::default();
        (sky.kind, sky.color, sky.ambient) = (SkyKind::Uniform, BACKDROP, 7.0);
        let mut post = PostSettings::default();
        post.bloom = 0.0;
        let lens = Projection::Perspective { field_of_view: FIELD_OF_VIEW, near: 0.05 };
        let camera = game.world.spawn((
            Camera::new(lens).with_priority(i32::MAX),
            Transform::from_translation(ORIGIN + Vec3::Y),
            SunSettings::default(),
            sky,
            post,
            GradeSettings::default(),
        ));
        let puppets = [(); 2].map(|()| game.world.spawn((OnSet, Transform::IDENTITY)));
        let original = game.world.spawn((OnSet,));
        Ok(Self { camera, scenery, puppets, original, watched: Weak::new(), points_a_metre: 200.0 })
    }

    /// False if the game has cleared its world.
    pub(super) fn is_whole(&self, game: &Context) -> bool {
        self.entities().all(|entity| game.world.contains(entity))
    }

    pub(super) fn despawn(self, game: &mut Context) {
        self.entities().for_each(|entity| drop(game.world.despawn(entity)));
    }

    fn entities(&self) -> impl Iterator<Item = Entity> {
        [self.camera, self.original].into_iter().chain(self.scenery).chain(self.puppets)
    }

    /// Watches `model`, and sends for what hot reload has put in its place, once.
    pub(super) fn reloaded(&mut self, game: &mut Context, model: &Arc<Model>) -> Option<Arrival> {
        let held = game.world.get::<&ModelInstance>(self.original).ok();
        let is_watched = self.watched.as_ptr() == Arc::as_ptr(model);
        let newer = held.filter(|it| is_watched && !Arc::ptr_eq(it.model(), model));
        let arrival = newer.map(|it| Arrival::of_instance(&it, Reason::Reloaded));
        self.watched = Arc::downgrade(model);
        dress(game, self.original, Some(model));
        arrival
    }

    /// Frames the shot in the free part of the picture.
    pub(super) fn aim(&mut self, game: &Context, orbit: Orbit, frame: Frame, shot: Shot) {
        let Shot { size, travel } = shot;
        let room = frame.free.size().max(egui::Vec2::splat(80.0));
        self.points_a_metre = (room.x / size.x).min(room.y / (size.y * 1.3)) * orbit.zoom;
        let height = frame.picture.height().max(1.0) / self.points_a_metre;
        let distance = height / (2.0 * (FIELD_OF_VIEW / 2.0).tan());
        let aside = (frame.free.center() - frame.picture.center()) / self.points_a_metre;
        let target = ORIGIN + Vec3::Y * size.y * 0.5 + travel - travel.clamp_length_max(SLACK);
        let rotation = Quat::from_rotation_y(orbit.yaw) * Quat::from_rotation_x(-orbit.pitch);
        let arm = (orbit.pan + Vec2::new(-aside.x, aside.y)).extend(distance);

        let mut camera = game.world.query_one::<Look<'_>>(self.camera);
        if let Ok((transform, sun, sky)) = camera.get() {
            *transform =
                Transform::from_translation(target + rotation * arm).with_rotation(rotation);
            (sun.azimuth, sun.elevation, sun.intensity) = (orbit.yaw - 0.7, 0.8, 2.6);
            sky.haze_distance = 3.5 * distance.max(4.0);
        }
    }
}

type Look<'a> = (&'a mut Transform, &'a mut SunSettings, &'a mut SkySettings);

/// What the camera must keep in view, in metres.
#[derive(Clone, Copy)]
pub(super) struct Shot {
    pub size: Vec2,
    pub travel: Vec3,
}

/// Makes `entity` hold `model`, or none.
pub(super) fn dress(game: &mut Context, entity: Entity, model: Option<&Arc<Model>>) {
    let held = game.world.get::<&ModelInstance>(entity).ok().map(|it| Arc::as_ptr(it.model()));
    match model {
        _ if held == model.map(Arc::as_ptr) => {}
        Some(model) => drop(game.world.insert_one(entity, ModelInstance::new(Arc::clone(model)))),
        None => drop(game.world.remove_one::<ModelInstance>(entity)),
    }
}

/// Poses a puppet, and stands it where `offset` says, given its travel. Returns that travel.
pub(super) fn pose(
    game: &Context,
    puppet: Entity,
    rig: &Rig,
    write: impl FnOnce(&mut ModelInstance),
    offset: impl FnOnce(Vec3) -> Vec3,
) -> Vec3 {
    let mut query = game.world.query_one::<(&mut ModelInstance, &mut Transform)>(puppet);
    let Ok((instance, transform)) = query.get() else { return Vec3::ZERO };
    for (part, is_visible) in rig.visible.iter().enumerate() {
        instance.set_part_visible(part, *is_visible);
    }
    write(instance);
    instance.resolve();
    let travel = rig.travel(instance);
    *transform = rig.placement;
    transform.translation += ORIGIN + offset(travel);
    travel
}

/// A line every half metre, and a stronger one every metre.
fn floor() -> Result<Model> {
    let strength = |texel: u32| match texel % (TEXELS_A_METRE / 2) {
        0 if texel == 0 => 44,
        0 => 18,
        _ => 0,
    };
    let texel = |index: u32| {
        let grey = 84 + strength(index % TEXELS_A_METRE).max(strength(index / TEXELS_A_METRE));
        [grey, grey + 2, grey + 6, 255]
    };
    let texels = (0..TEXELS_A_METRE * TEXELS_A_METRE).flat_map(texel).collect();
    let mut grid = TextureMap::new(Arc::new(Image::new(TEXELS_A_METRE, TEXELS_A_METRE, texels)?));
    grid.transform = Affine2::from_scale(Vec2::splat(ROOM));
    let mut material = Material::default().with_roughness(1.0);
    material.base_color_map = Some(grid);
    Ok(Model::from_mesh("floor", MeshData::plane(ROOM).build()?, material))
}
