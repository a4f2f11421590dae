//! One black picture on a validating device, which the tests take turns at. A unit is a pixel.

use crate::{
    Theme,
    state::{Rate, Shared},
};
use bunraku::{
    FrameStats, Headless,
    assets::Image,
    gpu::{Device, DeviceOptions},
    prelude::*,
    render::Projection,
};
use std::{
    ops::Range,
    sync::{LazyLock, Mutex, PoisonError},
};

pub(super) const SIZE: [u32; 2] = [256, 192];
const SETTINGS: &str = "sky.kind=uniform sky.color=0,0,0 sun.intensity=0 shadows.cascades=0 \
    post.bloom=0 post.anti_aliasing=false ui.scaling=display ui.scale=1 ui.debug_shapes=true \
    display.render_scale=1";

pub(super) struct Studio(pub(super) Headless);

impl Studio {
    /// The camera is at the origin and sees 90 degrees: a metre is 96 pixels at a metre's distance.
    pub(super) fn open(test: impl FnOnce(&mut Self)) {
        static STUDIO: LazyLock<Mutex<Studio>> = LazyLock::new(|| {
            log::set_logger(&TestOutput).map(|()| log::set_max_level(log::LevelFilter::Warn)).ok();
            let device = Device::new(&DeviceOptions::default().validate(true)).unwrap();
            Mutex::new(Studio(Headless::new(super::app(), &device, SIZE).unwrap()))
        });
        let studio = &mut *STUDIO.lock().unwrap_or_else(PoisonError::into_inner);
        let world = &mut studio.game().world;
        let placed: Vec<_> = world.query_mut::<Entity>().with::<&Transform>().into_iter().collect();
        placed.into_iter().for_each(|entity| world.despawn(entity).unwrap());
        let lens = Projection::Perspective { field_of_view: 90f32.to_radians(), near: 0.1 };
        world.spawn((Transform::IDENTITY, Camera::new(lens)));
        *studio.game().settings.get_mut() = Theme::default();
        studio.set(SETTINGS).clear();
        test(studio);
        assert_eq!(studio.stats().validation_messages, 0);
    }

    pub(super) fn game(&mut self) -> &mut Context {
        &mut self.0.app.context
    }

    pub(super) fn set(&mut self, settings: &str) -> &mut Self {
        for (key, value) in settings.split_whitespace().map(|it| it.split_once('=').unwrap()) {
            self.game().settings.set(key, value).unwrap();
        }
        self
    }

    /// What is declared after this stays through any number of pictures.
    pub(super) fn clear(&mut self) -> &mut Context {
        Shared::of(self.game()).lock().begin(Rate::Tick);
        self.game()
    }

    pub(super) fn picture(&mut self) -> Picture {
        Picture(self.0.capture().unwrap())
    }

    pub(super) fn stats(&mut self) -> FrameStats {
        self.0.finish().unwrap()
    }
}

#[derive(PartialEq, Debug)]
pub(super) struct Picture(Image);

impl Picture {
    pub(super) fn at(&self, x: u32, y: u32) -> [u8; 3] {
        let pixel = &self.0.pixels()[((y * SIZE[0] + x) * 4) as usize..];
        [pixel[0], pixel[1], pixel[2]]
    }

    /// Each pixel's centre, and its red from 0 to 1.
    pub(super) fn reds(&self) -> impl Iterator<Item = (Vec2, f32)> {
        let places = (0..SIZE[1]).flat_map(|y| (0..SIZE[0]).map(move |x| (x, y)));
        places.map(|(x, y)| {
            (Vec2::new(x as f32, y as f32) + 0.5, f32::from(self.at(x, y)[0]) / 255.0)
        })
    }

    /// The area that white covers, in pixels.
    pub(super) fn ink(&self) -> f32 {
        self.reds().map(|(_, red)| red).sum()
    }

    pub(super) fn ink_in_column(&self, x: u32, rows: Range<u32>) -> f32 {
        rows.map(|y| f32::from(self.at(x, y)[0]) / 255.0).sum()
    }

    /// Left, top, width and height of the pixels that are at least half covered.
    pub(super) fn bounds(&self) -> [f32; 4] {
        let lit = || self.reds().filter(|(_, red)| *red >= 0.5).map(|(at, _)| at);
        let (min, max) = (lit().fold(Vec2::MAX, Vec2::min), lit().fold(Vec2::MIN, Vec2::max));
        Vec4::from((min - 0.5, max - min + 1.0)).into()
    }
}

/// Shows validation messages with the test that failed.
struct TestOutput;

impl log::Log for TestOutput {
    fn enabled(&self, metadata: &log::Metadata<'_>) -> bool {
        metadata.target().starts_with("bunraku")
    }

    fn log(&self, record: &log::Record<'_>) {
        eprintln!("{}: {}", record.level(), record.args());
    }

    fn flush(&self) {}
}
