//! The built-in scenes, played with no device.

mod animation;
mod beach;
mod cast;
mod courtyard;
mod samurai;
mod tactics;
