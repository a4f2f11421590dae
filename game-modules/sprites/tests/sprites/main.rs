//! Sprites, on a device and without one.

mod builtin;
mod depth;
mod doll;
mod file;
mod hands;
mod import;
mod oracle;
mod player;
mod studio;
mod texels;
