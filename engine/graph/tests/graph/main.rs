//! The frame graph through its public API, on a real device with validation wherever it runs.

mod diagram;
mod drawing;
mod lifecycle;
mod misuse;
mod random_programs;
mod rig;
mod staging;
#[cfg(target_os = "linux")]
mod window;
