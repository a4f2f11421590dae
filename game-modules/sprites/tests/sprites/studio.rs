//! A black picture with nothing between the sprites' colours and the pixels.

use bunraku::{
    Headless,
    assets::Image,
    gpu::{Device, DeviceOptions},
    prelude::*,
    render::Projection,
};
use bunraku_sprites::{Sprite, SpritePlace, Sprites};

/// Metres from the camera to what it looks at.
const DISTANCE: f32 = 20.0;

pub(crate) struct Studio {
    pub(crate) headless: Headless,
    camera: Entity,
    pub(crate) eye: Transform,
    pixels_per_metre: f32,
}

/// Runs `test` on a validating device, and fails on any message or leak.
pub(crate) fn in_studio(size: [u32; 2], test: impl FnOnce(&mut Studio)) {
    let device = Device::new(&DeviceOptions::default().validate(true)).unwrap();
    let mut app = App::new();
    app.add_module(Sprites).unwrap();
    let camera = app.context.world.spawn((Camera::default(), Transform::IDENTITY));
    let headless = Headless::new(app, &device, size).unwrap();
    let mut studio = Studio { headless, camera, eye: Transform::IDENTITY, pixels_per_metre: 1.0 };
    studio.set(&["sky.kind=uniform", "sky.color=0,0,0", "shadows.cascades=0", "post.bloom=0"]);
    studio.set(&["post.tone_curve=linear", "post.anti_aliasing=false"]);
    test(&mut studio);
    let audit = device.audit();
    drop((studio, device));
    assert_eq!((audit.validation_messages(), audit.live_allocations()), (0, 0));
}

impl Studio {
    pub(crate) fn app(&mut self) -> &mut App {
        &mut self.headless.app
    }

    pub(crate) fn world(&mut self) -> &mut bunraku::ecs::World {
        &mut self.headless.app.context.world
    }

    pub(crate) fn set(&mut self, settings: &[&str]) {
        for (key, value) in settings.iter().filter_map(|it| it.split_once('=')) {
            self.app().context.settings.set(key, value).unwrap();
        }
    }

    /// Leaves only the camera.
    pub(crate) fn clear(&mut self) {
        let (camera, world) = (self.camera, self.world());
        let others: Vec<_> =
            world.iter().map(|it| it.entity()).filter(|it| *it != camera).collect();
        others.into_iter().for_each(|entity| world.despawn(entity).unwrap());
    }

    /// Looks at the origin, where a metre then covers so many pixels.
    pub(crate) fn aim(
        &mut self,
        yaw: f32,
        pitch: f32,
        pixels_per_metre: f32,
        has_perspective: bool,
    ) {
        let height = self.headless.size()[1] as f32 / pixels_per_metre;
        let field_of_view = 2.0 * (height / 2.0 / DISTANCE).atan();
        let lens = match has_perspective {
            true => Projection::Perspective { field_of_view, near: 0.1 },
            false => Projection::Orthographic { height, far: 100.0 },
        };
        let rotation = Quat::from_rotation_y(yaw) * Quat::from_rotation_x(-pitch);
        self.eye =
            Transform::from_translation(rotation * Vec3::Z * DISTANCE).with_rotation(rotation);
        self.pixels_per_metre = pixels_per_metre;
        let (camera, eye) = (self.camera, self.eye);
        self.world().insert(camera, (Camera::new(lens), eye)).unwrap();
    }

    /// The point as far away as the origin that is at this corner of a pixel.
    pub(crate) fn point_at(&self, pixel: [i32; 2]) -> Vec3 {
        let [x, y] =
            [0, 1].map(|axis| pixel[axis] as f32 - self.headless.size()[axis] as f32 / 2.0);
        self.eye.rotation * Vec3::new(x, -y, 0.0) / self.pixels_per_metre
    }

    pub(crate) fn spawn(&mut self, sprite: Sprite, position: Vec3, facing: f32) -> Entity {
        self.world().spawn((sprite, SpritePlace::new(position, facing)))
    }

    pub(crate) fn capture(&mut self) -> Image {
        self.headless.capture().unwrap()
    }
}

pub(crate) fn pixel(picture: &Image, [x, y]: [i32; 2]) -> [u8; 3] {
    picture.pixels()[(y * picture.width() as i32 + x) as usize * 4..][..3].try_into().unwrap()
}

pub(crate) fn pixels(picture: &Image) -> impl Iterator<Item = [u8; 3]> {
    picture.pixels().chunks(4).map(|it| [it[0], it[1], it[2]])
}
