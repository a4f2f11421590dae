//! Profiles, Tracy and recorded play, through the real binary and the library.

mod capture;
mod commands;
mod desk;
#[cfg(target_os = "linux")]
mod record;
#[cfg(all(target_os = "linux", feature = "tracy"))]
mod tracy;
