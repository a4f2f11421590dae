//! The connection to a Tracy viewer.

#[cfg_attr(not(feature = "tracy"), path = "absent.rs")]
mod client;

pub(crate) use client::{Span, allocate, frame_mark, free, gpu_pass, open, plot};

use crate::listeners::Listener;
use std::{
    net::{Ipv4Addr, SocketAddr, TcpListener},
    ops::RangeInclusive,
    sync::{
        atomic::{AtomicBool, Ordering},
        mpsc,
    },
    time::{Duration, Instant},
};

/// The version of the viewer and of `tracy-capture` that can connect. Tracy refuses any other.
pub const TRACY_VERSION: &str = "0.13.1";

/// Tracy takes the first of these that is free, unless `TRACY_PORT` names one.
const USUAL_PORTS: RangeInclusive<u16> = 8086..=8105;
/// How long a viewer gets to fetch the last events.
const FAREWELL: Duration = Duration::from_secs(5);

/// Why Tracy did not start.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum TracyError {
    /// The cargo feature is off.
    #[error("this build has no Tracy; turn on the cargo feature `tracy` of `bunraku`")]
    NotBuilt,
    /// A process can start it once.
    #[error("Tracy has been started before in this process; keep the first `Tracy` alive")]
    AlreadyStarted,
    /// `TRACY_PORT` holds this text.
    #[error("TRACY_PORT is {0:?}; set it to a number from 1 to 65535, or unset it")]
    BadPort(String),
    /// Another program has this port, and those after it that Tracy would try.
    #[error("Tracy cannot listen on port {0}; set TRACY_PORT to a free one")]
    PortTaken(u16),
}

/// An open port on the loopback interface, to which one viewer at a time can connect.
/// Events are kept only while one is connected. Dropping this sends the last and closes the port.
#[derive(Debug)]
#[must_use = "the port closes when this is dropped"]
pub struct Tracy {
    port: u16,
}

impl Tracy {
    /// Opens the port. Nothing of Tracy runs before this.
    pub fn start() -> Result<Self, TracyError> {
        static WAS_STARTED: AtomicBool = AtomicBool::new(false);
        if !cfg!(feature = "tracy") {
            return Err(TracyError::NotBuilt);
        }
        let port = free_port()?;
        if WAS_STARTED.swap(true, Ordering::AcqRel) {
            return Err(TracyError::AlreadyStarted);
        }
        client::start();
        Listener::Tracy.turn_on();
        Ok(Self { port })
    }

    /// Whether the port is open.
    pub fn is_running() -> bool {
        Listener::Tracy.is_on()
    }

    /// Where the viewer connects.
    pub fn address(&self) -> SocketAddr {
        (Ipv4Addr::LOCALHOST, self.port).into()
    }

    /// Sleeps until a viewer is connected or `limit` has passed, and says whether one is.
    pub fn wait_for_viewer(&self, limit: Duration) -> bool {
        let start = Instant::now();
        while !client::is_connected() && start.elapsed() < limit {
            std::thread::sleep(Duration::from_millis(5));
        }
        client::is_connected()
    }
}

impl Drop for Tracy {
    fn drop(&mut self) {
        Listener::Tracy.turn_off();
        // Tracy waits for the viewer's answer without a limit, so it does that on another thread.
        let (stopped, when_stopped) = mpsc::channel::<()>();
        let farewell = std::thread::Builder::new().name("Tracy farewell".into());
        let stop = move || {
            client::stop();
            drop(stopped);
        };
        if farewell.spawn(stop).is_ok() {
            when_stopped.recv_timeout(FAREWELL).ok();
        }
    }
}

/// Repeats Tracy's own search, whose result it does not tell.
fn free_port() -> Result<u16, TracyError> {
    let mut ports = match std::env::var_os("TRACY_PORT") {
        None => USUAL_PORTS,
        Some(text) => {
            let text = text.to_string_lossy();
            let port = text.parse().ok().filter(|port| *port > 0);
            port.map(|port| port..=port).ok_or_else(|| TracyError::BadPort(text.into()))?
        }
    };
    let taken = TracyError::PortTaken(*ports.start());
    ports.find(|port| TcpListener::bind((Ipv4Addr::LOCALHOST, *port)).is_ok()).ok_or(taken)
}
