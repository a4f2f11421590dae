//! Particles, trails, decals and outlines.
#![forbid(unsafe_code)]
