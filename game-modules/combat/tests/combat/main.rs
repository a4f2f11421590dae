//! Combat as a game uses it.

mod abilities;
mod attacks;
mod contact;
mod foes;
mod game;
mod horde;
mod jumps;
mod pictures;
mod severing;
