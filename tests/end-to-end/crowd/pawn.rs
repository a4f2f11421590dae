//! A model so plain that its poses can be written down, and games around it.

use crate::studio::Studio;
use bunraku::{
    anim::{ClipBuilder, Interpolation, SkeletonBuilder},
    assets::ModelBuilder,
    ecs::RefMut,
    gpu::DeviceOptions,
    prelude::*,
};
use bunraku_crowd::{ClipId, Crowd, CrowdBuilder, Crowds, Member, MemberId};
use std::sync::{Arc, LazyLock};

pub(super) const RADIUS: f32 = 0.3;
pub(super) const HEIGHT: f32 = 1.8;
pub(super) const HAT: usize = 1;

/// A body with a hat. In 2 s, `slide` takes the hat 2 m along +X and `lift` takes it 2 m up.
pub(super) static PAWN: LazyLock<Arc<Model>> = LazyLock::new(|| {
    let mut skeleton = SkeletonBuilder::new();
    skeleton.joint("body", None, Transform::from_xyz(0.0, 0.7, 0.0));
    skeleton.joint("top", Some(0), Transform::from_translation(Vec3::Y));
    let skeleton = skeleton.build().unwrap();
    let clips = [("idle", Vec3::ZERO), ("slide", Vec3::X), ("lift", Vec3::Y)].map(|(name, way)| {
        let places = vec![Vec3::Y, Vec3::Y + 2.0 * way];
        let mut clip = ClipBuilder::new(name);
        clip.translation(HAT, Interpolation::Linear, vec![0.0, 2.0], places);
        clip.build(&skeleton).unwrap()
    });
    let mut model = ModelBuilder::new("pawn", skeleton);
    let material = model.material(Material::colored(Vec3::splat(0.5)).with_unlit(true));
    for (joint, name, size) in [(0, "trunk", [0.5, 1.4, 0.3]), (HAT, "hat", [0.2, 0.2, 0.6])] {
        let mesh = model.mesh(MeshData::cuboid(size.into()).build().unwrap());
        model.rigid_part(name, joint, mesh, material);
    }
    Arc::new(model.build().unwrap().with_clips(clips))
});

pub(super) fn pawns() -> CrowdBuilder {
    Crowd::builder(PAWN.clone()).body(RADIUS, HEIGHT)
}

pub(super) fn at(x: f32, z: f32) -> Member {
    Member::new(Vec3::new(x, 0.0, z), ClipId::default())
}

pub(super) fn game() -> App {
    let mut app = App::new();
    app.add_module(Crowds).unwrap();
    app
}

pub(super) fn studio<T>(size: [u32; 2], test: impl FnOnce(&mut Studio) -> T) -> T {
    Studio::open_app(game(), DeviceOptions::default().validate(true), size, test)
}

/// Spawns a crowd with these members.
pub(super) fn muster(
    app: &mut App,
    builder: CrowdBuilder,
    members: impl IntoIterator<Item = Member>,
) -> (Entity, Vec<MemberId>) {
    let mut crowd = builder.build().unwrap();
    let ids = crowd.extend(members).unwrap();
    (app.context.world.spawn((crowd,)), ids)
}

pub(super) fn crowd(app: &App, entity: Entity) -> RefMut<'_, Crowd> {
    app.context.world.get::<&mut Crowd>(entity).unwrap()
}

pub(super) fn run(app: &mut App, steps: u64) {
    app.advance_to_tick(app.context.clocks.ticks() + steps).unwrap();
}

#[track_caller]
pub(super) fn assert_near(seen: Vec3, expected: Vec3, tolerance: f32) {
    assert!(seen.distance(expected) <= tolerance, "{seen} is not within {tolerance} of {expected}");
}
