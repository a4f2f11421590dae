//! Where samples go: to a device, into a capture, or nowhere.

#[cfg(feature = "device")]
mod device;
mod limiter;
mod voice;

pub(crate) use voice::{Level, Voice};

use crate::{Capture, settings::MOST_VOICES};
use kira::backend::{Backend, Renderer};
use kira::{AudioManager, AudioManagerSettings, track::MainTrackBuilder};
use std::convert::Infallible;

/// A kira backend that drives nothing, and hands its renderer to whoever does.
struct Handover(Option<Renderer>);

impl Backend for Handover {
    type Settings = u32;
    type Error = Infallible;

    fn setup(sample_rate: u32, _: usize) -> Result<(Self, u32), Infallible> {
        Ok((Self(None), sample_rate))
    }

    fn start(&mut self, renderer: Renderer) -> Result<(), Infallible> {
        self.0 = Some(renderer);
        Ok(())
    }
}

/// The game's end of a kira mixer.
pub(crate) struct Output(AudioManager<Handover>);

impl Output {
    fn new(sample_rate: u32) -> (Self, Renderer) {
        // Voices that fade out keep their places for a moment.
        let track = MainTrackBuilder::new().sound_capacity(4 * MOST_VOICES as usize);
        let Ok(mut manager) = AudioManager::<Handover>::new(AudioManagerSettings {
            capacities: Default::default(),
            main_track_builder: track.with_built_effect(Box::new(limiter::Limiter::default())),
            internal_buffer_size: 128,
            backend_settings: sample_rate,
        });
        let renderer = manager.backend_mut().0.take().expect("a manager starts its backend");
        (Self(manager), renderer)
    }
}

struct Buffer {
    output: Output,
    renderer: Renderer,
    /// The part of a frame of samples that is due, and not yet rendered.
    owed: f64,
}

impl Buffer {
    fn new() -> Self {
        let (output, renderer) = Output::new(Capture::RATE);
        Self { output, renderer, owed: 0.0 }
    }

    fn render(&mut self, seconds: f32, capture: &mut Capture) {
        self.owed += f64::from(seconds) * f64::from(Capture::RATE);
        let (start, count) = (capture.frames.len(), self.owed.round());
        self.owed -= count;
        capture.frames.resize(start + count as usize, [0.0; 2]);
        self.renderer.on_start_processing();
        self.renderer.process(capture.frames[start..].as_flattened_mut(), 2);
    }
}

#[derive(Default)]
pub(crate) struct Outputs {
    buffer: Option<Buffer>,
    #[cfg(feature = "device")]
    device: Option<device::Device>,
}

impl Outputs {
    /// Opens and closes outputs, and renders the last frame's time into a capture. Returns whether
    /// the output has changed, which ends its voices.
    pub(crate) fn update(
        &mut self,
        has_window: bool,
        capture: Option<&mut Capture>,
        seconds: f32,
    ) -> bool {
        let has_device_changed = self.update_device(has_window && capture.is_none());
        let has_capture_changed = self.buffer.is_some() != capture.is_some();
        match (&mut self.buffer, capture) {
            (Some(buffer), Some(capture)) => buffer.render(seconds, capture),
            (_, capture) => self.buffer = capture.map(|_| Buffer::new()),
        }
        has_device_changed || has_capture_changed
    }

    pub(crate) fn current(&mut self) -> Option<&mut Output> {
        #[cfg(feature = "device")]
        if let Some(device) = &mut self.device {
            return device.output.as_mut();
        }
        self.buffer.as_mut().map(|buffer| &mut buffer.output)
    }

    #[cfg(feature = "device")]
    fn update_device(&mut self, is_wanted: bool) -> bool {
        if is_wanted {
            self.device.get_or_insert_with(device::Device::open).poll()
        } else {
            self.device.take().is_some()
        }
    }

    #[cfg(not(feature = "device"))]
    fn update_device(&mut self, _is_wanted: bool) -> bool {
        false
    }
}
