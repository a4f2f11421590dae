//! Keeps the system's default audio device open for as long as there is one, on a thread of its own.
//!
//! kira's own backend panics when a device fails to reopen, and asks for a lost one twice a
//! second, which ALSA answers on the console each time.

use super::Output;
use kira::backend::cpal::cpal::{
    self, ErrorKind,
    traits::{DeviceTrait, HostTrait, StreamTrait},
};
use std::{
    path::PathBuf,
    sync::mpsc::{Receiver, Sender, channel},
    time::{Duration, Instant},
};

const POLL_INTERVAL: Duration = Duration::from_secs(1);
/// A device that is lost sooner than this never worked.
const SHORTEST_LIFE: Duration = Duration::from_secs(2);

#[derive(PartialEq)]
enum Signal {
    Lost,
    Close,
}

pub(super) struct Device {
    pub(super) output: Option<Output>,
    /// An output for each device that opens, and `None` when it is lost.
    news: Receiver<Option<Output>>,
    signal: Sender<Signal>,
}

impl Device {
    pub(super) fn open() -> Self {
        let ((tell, news), (signal, signals)) = (channel(), channel());
        let (thread, own) = (std::thread::Builder::new(), signal.clone());
        let work = move || keep_open(&tell, &own, &signals);
        if let Err(error) = thread.name("audio device".into()).spawn(work) {
            log::debug!("no sound: {error}");
        }
        Self { output: None, news, signal }
    }

    /// Whether a device has opened or been lost.
    pub(super) fn poll(&mut self) -> bool {
        self.news.try_iter().last().map(|output| self.output = output).is_some()
    }
}

impl Drop for Device {
    fn drop(&mut self) {
        self.signal.send(Signal::Close).ok();
    }
}

fn keep_open(tell: &Sender<Option<Output>>, signal: &Sender<Signal>, signals: &Receiver<Signal>) {
    // ALSA prints a page for each failure, so it is asked again only when something has changed.
    let mut last_signs = Vec::new();
    loop {
        let signs = signs_of_devices();
        let is_worth_trying =
            !cfg!(target_os = "linux") || !signs.is_empty() && signs != last_signs;
        last_signs = signs;
        match is_worth_trying.then(|| start(signal.clone())) {
            Some(Ok((_stream, output))) => {
                let opened = Instant::now();
                tell.send(Some(output)).ok();
                if signals.recv() != Ok(Signal::Lost) {
                    return;
                }
                tell.send(None).ok();
                if opened.elapsed() > SHORTEST_LIFE {
                    last_signs.clear();
                }
            }
            // Whoever holds it, such as the last scene, may let go.
            Some(Err(error)) if error.kind() == ErrorKind::DeviceBusy => last_signs.clear(),
            Some(Err(error)) => log::debug!("no sound: {error}"),
            None => {}
        }
        std::thread::sleep(POLL_INTERVAL);
        if signals.try_iter().any(|signal| signal == Signal::Close) {
            return;
        }
    }
}

fn start(signal: Sender<Signal>) -> Result<(cpal::Stream, Output), cpal::Error> {
    let device = cpal::default_host().default_output_device();
    let device = device.ok_or_else(|| cpal::Error::from(ErrorKind::DeviceNotAvailable))?;
    let config = device.default_output_config()?.config();
    let (output, mut renderer) = Output::new(config.sample_rate);
    let fill = move |samples: &mut [f32], _: &_| {
        renderer.on_start_processing();
        renderer.process(samples, config.channels);
    };
    let note = move |error: cpal::Error| {
        use ErrorKind::{DeviceChanged, RealtimeDenied, Xrun};
        if !matches!(error.kind(), DeviceChanged | RealtimeDenied | Xrun) {
            signal.send(Signal::Lost).ok();
        }
    };
    let stream = device.build_output_stream(config, fill, note, None)?;
    stream.play()?;
    Ok((stream, output))
}

/// What shows on Linux that ALSA may have somewhere to play: cards, sound servers, or a
/// configuration of the user's. They are only looked at.
fn signs_of_devices() -> Vec<PathBuf> {
    let variable = |name| std::env::var_os(name).map(PathBuf::from);
    let under = |name, file| variable(name).map(|folder| folder.join(file));
    let cards = std::fs::read_dir("/dev/snd").into_iter().flatten().flatten().map(|it| it.path());
    let cards = cards.filter(|path| path.to_string_lossy().starts_with("/dev/snd/pcm"));
    let files = [
        under("XDG_RUNTIME_DIR", "pipewire-0"),
        under("XDG_RUNTIME_DIR", "pulse/native"),
        under("HOME", ".asoundrc"),
        Some("/etc/asound.conf".into()),
    ];
    let files = files.into_iter().flatten().filter(|path| path.exists());
    let named = ["ALSA_CONFIG_PATH", "PULSE_SERVER"].into_iter().filter_map(variable);
    let mut signs: Vec<_> = cards.chain(files).chain(named).collect();
    signs.sort();
    signs
}
