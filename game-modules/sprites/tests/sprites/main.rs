//! Sprites, on a device and without one.

mod depth;
mod doll;
mod file;
mod hands;
mod oracle;
mod player;
mod studio;
mod texels;
