//! Captures a profile of a game, writes its reports, and compares two.
//!
//! ```no_run
//! use bunraku::{App, Headless, gpu::Device};
//! use bunraku_reports::{Capture, CaptureOptions, CompareOptions, Comparison, Profile};
//!
//! let device = Device::new(&Default::default())?;
//! let mut game = Headless::new(App::new(), &device, [1280, 720])?;
//! let capture = Capture::run(&mut game, &CaptureOptions::new("empty").frames(600), |_, _| {})?;
//! capture.save("out/after")?;
//!
//! let before = Profile::load("out/before")?;
//! let comparison = Comparison::new(&before, capture.profile(), &CompareOptions::default());
//! assert!(!comparison.has_slowdown(), "{comparison}");
//! # Ok::<(), bunraku::Error>(())
//! ```
#![forbid(unsafe_code)]

mod capture;
mod compare;
mod page;
mod profile;
mod statistics;
mod tracy_file;

pub use capture::{Capture, CaptureOptions, MAX_FRAMES};
pub use compare::{Change, CompareOptions, Comparison, Measure, Verdict};
pub use profile::{FrameTimes, PassTimes, Profile, Setup, ZoneTimes};
pub use tracy_file::TracyFile;
