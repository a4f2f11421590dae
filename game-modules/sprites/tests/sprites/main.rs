//! Sprites, on a device and without one.
