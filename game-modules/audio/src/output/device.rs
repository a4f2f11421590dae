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
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering},
        mpsc::{Receiver, RecvTimeoutError, Sender, channel},
    },
    time::Duration,
};

const POLL_INTERVAL: Duration = Duration::from_secs(1);

pub(super) struct Device {
    pub(super) output: Option<Output>,
    /// An output for each device that opens, and `None` when it is lost.
    news: Receiver<Option<Output>>,
    /// Dropping it ends the thread.
    _alive: Sender<()>,
}

impl Device {
    pub(super) fn open() -> Self {
        let ((tell, news), (_alive, alive)) = (channel(), channel());
        let thread = std::thread::Builder::new().name("audio device".into());
        if let Err(error) = thread.spawn(move || keep_open(&tell, &alive)) {
            log::debug!("no sound: {error}");
        }
        Self { output: None, news, _alive }
    }

    /// Whether a device has opened or been lost.
    pub(super) fn poll(&mut self) -> bool {
        self.news.try_iter().last().map(|output| self.output = output).is_some()
    }
}

fn keep_open(tell: &Sender<Option<Output>>, alive: &Receiver<()>) {
    let rest = || alive.recv_timeout(POLL_INTERVAL) == Err(RecvTimeoutError::Timeout);
    // ALSA prints a page for each failure, so it is asked again only when something has changed.
    let mut failed_with = Vec::new();
    loop {
        let signs = signs_of_devices();
        if !cfg!(target_os = "linux") || !signs.is_empty() && signs != failed_with {
            let is_lost = Arc::new(AtomicBool::new(false));
            match start(Arc::clone(&is_lost)) {
                Ok((_stream, output)) => {
                    tell.send(Some(output)).ok();
                    while rest() && !is_lost.load(Ordering::Relaxed) {}
                    tell.send(None).ok();
                    failed_with.clear();
                }
                Err(error) => {
                    log::debug!("no sound: {error}");
                    // Whoever holds it, such as the last scene, may let go.
                    let is_busy = error.kind() == ErrorKind::DeviceBusy;
                    failed_with = if is_busy { Vec::new() } else { signs };
                }
            }
        }
        if !rest() {
            return;
        }
    }
}

fn start(is_lost: Arc<AtomicBool>) -> Result<(cpal::Stream, Output), cpal::Error> {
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
            is_lost.store(true, Ordering::Relaxed);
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
