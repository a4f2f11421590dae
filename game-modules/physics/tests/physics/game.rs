//! What the tests share.

use bunraku::ecs::{Component, DynamicBundle};
use bunraku::math::vec3;
use bunraku::{Random, STEP, prelude::*};
use bunraku_characters::{Character, Controller};
use bunraku_physics::{Collider, Physics, Prop, Space};
use std::sync::{Arc, LazyLock};

pub(crate) static FIGURE: LazyLock<Arc<Model>> =
    LazyLock::new(|| Arc::new(bunraku_figure::model().unwrap()));

pub(crate) fn figure() -> (ModelInstance, Character) {
    static CHARACTER: LazyLock<Character> = LazyLock::new(|| Character::auto(&FIGURE, 0).unwrap());
    (ModelInstance::new(Arc::clone(&FIGURE)), CHARACTER.clone())
}

pub(crate) fn void() -> App {
    let mut app = App::new();
    app.add_module(Physics).unwrap();
    app
}

/// A game with a floor of two triangles at y = 0.
pub(crate) fn game() -> App {
    let mut app = void();
    spawn(&mut app, Vec3::ZERO, (Collider::triangles(&MeshData::plane(200.0)).unwrap(),));
    app
}

pub(crate) fn block(x: f32, y: f32, z: f32) -> Collider {
    Collider::cuboid(vec3(x, y, z)).unwrap()
}

/// The same box, as twelve triangles.
pub(crate) fn hollow(x: f32, y: f32, z: f32) -> Collider {
    Collider::triangles(&MeshData::cuboid(vec3(x, y, z))).unwrap()
}

pub(crate) fn spawn(app: &mut App, at: Vec3, more: impl DynamicBundle) -> Entity {
    let entity = app.context.world.spawn(more);
    app.context.world.insert_one(entity, Transform::from_translation(at)).unwrap();
    entity
}

pub(crate) fn walker(app: &mut App, at: Vec3, velocity: Vec3) -> Entity {
    let mut controller = Controller::new(at);
    controller.steer(velocity);
    spawn(app, at, (controller,))
}

/// A cube of 0.8 m.
pub(crate) fn crate_at(app: &mut App, at: Vec3, mass: f32) -> Entity {
    spawn(app, at, (block(0.8, 0.8, 0.8), Prop::new(mass)))
}

/// Sets an entity's transform in each step, from the game's seconds.
pub(crate) fn drive(
    app: &mut App,
    entity: Entity,
    place: impl Fn(f32) -> Transform + Send + 'static,
) {
    edit(app, entity, |it| *it = place(0.0));
    let drive = move |game: &Context| {
        if let Ok(mut transform) = game.world.get::<&mut Transform>(entity) {
            *transform = place(game.clocks.steps() as f32 * STEP);
        }
    };
    app.add_system(Stage::Gameplay, System::new("drive", drive));
}

pub(crate) fn run(app: &mut App, ticks: u64) {
    for _ in 0..ticks {
        app.advance(1.0 / 60.0).unwrap();
    }
}

/// Runs for whole seconds, and looks at each frame.
pub(crate) fn watch(app: &mut App, seconds: u32, rate: u32, mut look: impl FnMut(&mut App)) {
    for _ in 0..seconds * rate {
        app.advance(1.0 / f64::from(rate)).unwrap();
        app.update_frame().unwrap();
        look(app);
    }
}

pub(crate) fn get<T: Component + Clone>(app: &App, entity: Entity) -> T {
    T::clone(&app.context.world.get::<&T>(entity).unwrap())
}

pub(crate) fn edit<T: Component>(app: &App, entity: Entity, change: impl FnOnce(&mut T)) {
    change(&mut app.context.world.get::<&mut T>(entity).unwrap());
}

pub(crate) fn place(app: &App, entity: Entity) -> Vec3 {
    get::<Transform>(app, entity).translation
}

pub(crate) fn feet(app: &App, entity: Entity) -> Vec3 {
    get::<Controller>(app, entity).position()
}

pub(crate) fn space(app: &mut App) -> Space {
    Space::refreshed(&mut app.context).unwrap()
}

pub(crate) fn vector(random: &mut Random, reach: f32) -> Vec3 {
    Vec3::from([(); 3].map(|()| random.between(-reach..reach)))
}

pub(crate) fn rotation(random: &mut Random) -> Quat {
    Quat::from_scaled_axis(vector(random, 3.0))
}

#[track_caller]
pub(crate) fn assert_near(found: Vec3, expected: Vec3, tolerance: f32) {
    assert!(
        found.distance(expected) <= tolerance,
        "{found} is not within {tolerance} of {expected}"
    );
}
