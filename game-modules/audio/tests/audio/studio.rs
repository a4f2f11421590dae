//! A game whose sound is captured.

use bunraku::ecs::{Component, RefMut};
use bunraku::prelude::*;
use bunraku_audio::{Audio, Capture, Mixer, Sound};
use std::f64::consts::TAU;

pub(crate) struct Studio(pub(crate) App);

impl Studio {
    pub(crate) fn new() -> Self {
        let mut app = App::new();
        app.add_module(Audio).unwrap().add_module(Audio).unwrap();
        let studio = Self(app);
        studio.mixer().start_capture();
        studio
    }

    pub(crate) fn mixer(&self) -> RefMut<'_, Mixer> {
        self.0.context.single_mut().unwrap()
    }

    pub(crate) fn world(&mut self) -> &mut bunraku::ecs::World {
        &mut self.0.context.world
    }

    pub(crate) fn get<T: Component>(&self, entity: Entity) -> RefMut<'_, T> {
        self.0.context.world.get::<&mut T>(entity).unwrap()
    }

    pub(crate) fn set(&mut self, key: &str, value: &str) {
        self.0.context.settings.set(key, value).unwrap();
    }

    pub(crate) fn record_at(&mut self, frame_rate: f64, seconds: f64) -> Capture {
        self.0.update_frame().unwrap();
        for _ in 0..(seconds * frame_rate).round() as u32 {
            self.0.advance(1.0 / frame_rate).unwrap();
            self.0.update_frame().unwrap();
        }
        self.mixer().take_capture()
    }

    pub(crate) fn record(&mut self, seconds: f64) -> Capture {
        self.record_at(60.0, seconds)
    }

    /// A tenth of a second, once changes have taken effect.
    pub(crate) fn settled(&mut self) -> Capture {
        self.record(0.05);
        self.record(0.1)
    }
}

/// A sine with an amplitude of 0.1.
pub(crate) fn tone(hertz: f64, seconds: f32) -> Sound {
    Sound::from_fn(seconds, |time| 0.1 * (TAU * hertz * f64::from(time)).sin() as f32).unwrap()
}

/// The amplitude of one frequency on each side, as a share of a tone's.
pub(crate) fn strength(capture: &Capture, hertz: f64) -> [f32; 2] {
    [0, 1].map(|side| {
        let (mut sine, mut cosine) = (0.0, 0.0);
        for (frame, index) in capture.frames().iter().zip(0..) {
            let angle = TAU * hertz * f64::from(index) / 48_000.0;
            sine += angle.sin() * f64::from(frame[side]);
            cosine += angle.cos() * f64::from(frame[side]);
        }
        (20.0 * f64::hypot(sine, cosine) / capture.frames().len() as f64) as f32
    })
}

#[track_caller]
pub(crate) fn assert_near(heard: [f32; 2], expected: [f32; 2]) {
    let is_near = heard.iter().zip(expected).all(|(a, b)| (a - b).abs() < 0.003 + 0.005 * b);
    assert!(is_near, "{heard:?} instead of {expected:?}");
}

/// The start and length in samples of each stretch that is not silent.
pub(crate) fn bursts(capture: &Capture) -> Vec<(usize, usize)> {
    let mut bursts: Vec<(usize, usize)> = Vec::new();
    for (index, _) in capture.frames().iter().enumerate().filter(|(_, it)| it[0].abs() > 1e-3) {
        match bursts.last_mut() {
            Some((start, length)) if index < *start + *length + 100 => *length = index + 1 - *start,
            _ => bursts.push((index, 1)),
        }
    }
    bursts
}

/// A constant 0.1 for this many samples.
pub(crate) fn pulse(length: usize) -> Sound {
    Sound::from_samples(48_000, vec![0.1; length]).unwrap()
}
