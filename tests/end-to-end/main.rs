//! Tests of the whole engine, through the command line and the public API.
//!
//! Devices validate, and any message or leak fails the test.
#![cfg(test)]
#![forbid(unsafe_code)]

mod app;
mod assets;
mod commands;
mod crowd;
mod editor;
mod effects;
mod faults;
mod new_game;
mod packs;
mod picture;
mod pose;
mod reference;
mod regression;
mod rig;
mod scene_files;
mod shell;
mod stored;
mod studio;
mod terminal;
mod text_formats;
#[cfg(target_os = "linux")]
mod window;
