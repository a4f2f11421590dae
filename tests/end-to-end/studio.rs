//! A dark, empty world on a validating device, whose pictures show radiance unchanged.

use crate::picture::Picture;
use bunraku::{
    FrameStats, Headless,
    ecs::World,
    gpu::{Device, DeviceOptions},
    math::DVec3,
    prelude::*,
    render::{Projection, SunSettings},
};
use std::sync::{Arc, LazyLock};

const DARK: &str = "sky.kind=uniform sky.color=0,0,0 sun.intensity=0 shadows.size=512 \
    post.tone_curve=linear post.bloom=0 post.anti_aliasing=false";
const FIELD_OF_VIEW: f32 = 0.8;

pub(crate) static FIGURE: LazyLock<Arc<Model>> =
    LazyLock::new(|| Arc::new(bunraku_figure::model().unwrap()));

pub(crate) struct Studio {
    pub(crate) headless: Headless,
    size: [u32; 2],
    camera: Entity,
    place: Transform,
    lens: Projection,
}

/// Where the centre of a pixel looks.
pub(crate) struct Ray {
    pub(crate) origin: DVec3,
    pub(crate) direction: DVec3,
}

impl Ray {
    /// Where it meets the plane y = 0.
    pub(crate) fn on_floor(&self) -> DVec3 {
        self.origin - self.direction * self.origin.y / self.direction.y
    }
}

impl Studio {
    pub(crate) fn open<T>(size: [u32; 2], test: impl FnOnce(&mut Self) -> T) -> T {
        Self::open_with(DeviceOptions::default().validate(true), size, test)
    }

    pub(crate) fn open_with<T>(
        options: DeviceOptions,
        size: [u32; 2],
        test: impl FnOnce(&mut Self) -> T,
    ) -> T {
        Self::open_app(App::new(), options, size, test)
    }

    /// Fails on any validation message, and on anything that outlives the test.
    pub(crate) fn open_app<T>(
        mut app: App,
        options: DeviceOptions,
        size: [u32; 2],
        test: impl FnOnce(&mut Self) -> T,
    ) -> T {
        if log::set_logger(&TestOutput).is_ok() {
            log::set_max_level(log::LevelFilter::Warn);
        }
        let device = Device::new(&options).unwrap();
        let (place, lens) = (Transform::IDENTITY, Projection::default());
        let camera = app.context.world.spawn((place, Camera::new(lens)));
        let headless = Headless::new(app, &device, size).unwrap();
        let mut studio = Self { headless, size, camera, place, lens };
        studio.set(DARK);
        let result = test(&mut studio);

        let audit = device.audit();
        drop((studio, device));
        assert_eq!((audit.validation_messages(), audit.live_allocations()), (0, 0));
        result
    }

    pub(crate) fn world(&mut self) -> &mut World {
        &mut self.headless.app.context.world
    }

    /// Takes `KEY=VALUE` pairs between spaces.
    pub(crate) fn set(&mut self, settings: &str) {
        for (key, value) in settings.split_whitespace().map(|it| it.split_once('=').unwrap()) {
            self.headless.app.context.settings.set(key, value).unwrap();
        }
    }

    pub(crate) fn sun(&mut self, direction: Vec3, irradiance: f32) {
        let sun = self.headless.app.context.settings.get_mut::<SunSettings>();
        sun.set_direction(direction);
        sun.intensity = irradiance;
    }

    pub(crate) fn look(&mut self, eye: Vec3, target: Vec3) {
        let lens = Projection::Perspective { field_of_view: FIELD_OF_VIEW, near: 0.05 };
        self.place_camera(Transform::from_translation(eye).looking_at(target, Vec3::Y), lens);
    }

    /// Looks straight down on `height` metres of the floor, with no perspective. +X is to the right.
    pub(crate) fn look_down(&mut self, eye: Vec3, height: f32) {
        let place = Transform::from_translation(eye).looking_at(eye - Vec3::Y, Vec3::NEG_Z);
        self.place_camera(place, Projection::Orthographic { height, far: 100.0 });
    }

    fn place_camera(&mut self, place: Transform, lens: Projection) {
        let camera = self.camera;
        (self.place, self.lens) = (place, lens);
        self.world().insert(camera, (place, Camera::new(lens))).unwrap();
    }

    pub(crate) fn ray(&self, [x, y]: [u32; 2]) -> Ray {
        let [width, height] = self.size.map(f64::from);
        let offset =
            DVec3::new(f64::from(x) + 0.5 - width / 2.0, height / 2.0 - f64::from(y) - 0.5, 0.0);
        let (eye, turn) = (self.place.translation.as_dvec3(), self.place.rotation.as_dquat());
        match self.lens {
            Projection::Orthographic { height: metres, .. } => Ray {
                origin: eye + turn * offset * f64::from(metres) / height,
                direction: turn * DVec3::NEG_Z,
            },
            _ => {
                let focal_length = height / 2.0 / f64::from(FIELD_OF_VIEW / 2.0).tan();
                Ray { origin: eye, direction: turn * offset.with_z(-focal_length).normalize() }
            }
        }
    }

    pub(crate) fn add(&mut self, model: impl Into<Arc<Model>>, position: Vec3) -> Entity {
        self.world().spawn((Transform::from_translation(position), ModelInstance::new(model)))
    }

    pub(crate) fn change(&mut self, entity: Entity, change: impl FnOnce(&mut ModelInstance)) {
        change(&mut self.world().get::<&mut ModelInstance>(entity).unwrap());
    }

    /// Despawns all but the camera.
    pub(crate) fn clear(&mut self) {
        let camera = self.camera;
        let entities: Vec<_> = self.world().iter().map(|it| it.entity()).collect();
        for entity in entities.into_iter().filter(|entity| *entity != camera) {
            self.world().despawn(entity).unwrap();
        }
    }

    pub(crate) fn capture(&mut self) -> Picture {
        Picture(self.headless.capture().unwrap())
    }

    /// Lets a thirtieth of a second pass, and draws it.
    pub(crate) fn next_frame(&mut self) -> FrameStats {
        self.headless.app.advance(1.0 / 30.0).unwrap();
        self.headless.draw().unwrap();
        self.stats()
    }

    /// Of the last frame.
    pub(crate) fn stats(&mut self) -> FrameStats {
        self.headless.finish().unwrap()
    }
}

pub(crate) fn shape(mesh: MeshData, material: Material) -> Arc<Model> {
    Arc::new(Model::from_mesh("shape", mesh.build().unwrap(), material))
}

pub(crate) fn matte(albedo: f32) -> Material {
    Material::colored(Vec3::splat(albedo)).with_roughness(1.0)
}

pub(crate) fn unlit(color: Vec3) -> Material {
    Material::colored(color).with_unlit(true)
}

/// Shows validation messages with a failed test's output.
struct TestOutput;

impl log::Log for TestOutput {
    fn enabled(&self, _: &log::Metadata<'_>) -> bool {
        true
    }

    fn log(&self, record: &log::Record<'_>) {
        eprintln!("{}", record.args());
    }

    fn flush(&self) {}
}
