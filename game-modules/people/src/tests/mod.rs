//! What both bodies must do alike.

mod behaviour;
mod device;
mod ground;
mod loading;
mod storage;
mod travel;

use crate::{Appearance, Body, People, Person, Posture};
use bunraku::{ecs::RefMut, prelude::*};
use std::{io::Write, path::PathBuf, sync::LazyLock};

const UPRIGHT: [Posture; 6] = [
    Posture::Stand,
    Posture::Walk,
    Posture::Run,
    Posture::Wave,
    Posture::Crouch,
    Posture::Volleyball,
];
const RESTING: [Posture; 4] =
    [Posture::Kneel, Posture::Sit, Posture::LieFaceUp, Posture::LieFaceDown];

/// The packs' folder. Without one, it reports the calling test as skipped.
fn pack_folder() -> Option<PathBuf> {
    let folder = std::env::var_os("BUNRAKU_ASSETS").filter(|folder| !folder.is_empty());
    if folder.is_none() {
        let test = std::thread::current().name().unwrap_or_default().to_owned();
        writeln!(std::io::stderr(), "skipped (needs asset pack): {test}").unwrap();
    }
    folder.map(PathBuf::from)
}

/// A slim woman, a bigger man in shoes and a child, in each body that there is. Clones share the
/// built bodies.
fn cast() -> Vec<Person> {
    static CASTS: [LazyLock<Vec<Person>>; 2] =
        [LazyLock::new(|| built(Body::Procedural)), LazyLock::new(|| built(Body::Authored))];
    CASTS[..if pack_folder().is_some() { 2 } else { 1 }].iter().flat_map(|it| it.to_vec()).collect()
}

fn built(body: Body) -> Vec<Person> {
    let woman = Appearance { build: Appearance::SLIM, ..Appearance::woman() };
    let man =
        Appearance { build: Appearance::BIGGER, height: 1.9, shoes: true, ..Appearance::man() };
    let build = |look| {
        let mut game = Game::of(Person::new(look).unwrap().with_body(body));
        assert_eq!(game.after(0.0).person().drawn_body(), Some(body));
        game.person().clone()
    };
    [woman, man, Appearance::child()].map(build).into()
}

/// Says who failed.
fn name(person: &Person) -> String {
    let Appearance { height, build, .. } = person.appearance();
    format!("{:?}, {height} m, build {build}, {:?}", person.state.body, person.posture())
}

/// One person in a world with no device.
struct Game {
    app: App,
    entity: Entity,
}

impl Game {
    fn of(person: Person) -> Self {
        Self::at(Transform::IDENTITY, person)
    }

    fn at(place: Transform, person: Person) -> Self {
        let mut app = App::new();
        app.add_module(People).unwrap();
        let entity = app.context.world.spawn((place, person));
        Self { app, entity }
    }

    /// Lets time pass, and poses a frame.
    fn after(&mut self, seconds: f64) -> &mut Self {
        self.app.advance(seconds).unwrap();
        self.app.update_frame().unwrap();
        self
    }

    /// From 50 m, with this `people.full_rate_distance`.
    fn watch_from_afar(&mut self, limit: &str) {
        self.app.context.settings.set("people.full_rate_distance", limit).unwrap();
        self.app.context.world.spawn((Camera::default(), Transform::from_xyz(0.0, 0.0, 50.0)));
    }

    fn person(&self) -> RefMut<'_, Person> {
        self.app.context.world.get::<&mut Person>(self.entity).unwrap()
    }

    fn instance(&self) -> bunraku::ecs::Ref<'_, ModelInstance> {
        self.app.context.world.get::<&ModelInstance>(self.entity).unwrap()
    }

    fn place(&self) -> Transform {
        *self.app.context.world.get::<&Transform>(self.entity).unwrap()
    }

    /// Where a bone is drawn.
    fn joint(&self, bone: bunraku::anim::humanoid::Bone) -> bunraku::math::Affine3A {
        let instance = self.instance();
        let joint =
            bunraku::anim::humanoid::Humanoid::detect(instance.model().skeleton()).joint(bone);
        self.global() * instance.joint_transform(joint.unwrap()).unwrap()
    }

    /// The skin and the clothes, in the world.
    fn vertices(&self) -> Vec<Vec3> {
        let (place, body) = (self.global(), self.instance().posed_vertices().swap_remove(0));
        body.into_iter().map(|vertex| place.transform_point3(vertex)).collect()
    }

    fn global(&self) -> bunraku::math::Affine3A {
        self.app.context.world.get::<&GlobalTransform>(self.entity).unwrap().affine().as_affine3a()
    }
}
