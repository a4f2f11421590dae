//! Sprites, on a device and without one.

mod builtin;
mod crowds;
mod depth;
mod doll;
mod file;
mod floors;
mod hands;
mod import;
mod oracle;
mod player;
mod studio;
mod texels;
