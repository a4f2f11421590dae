//! Volumetric fire for the Bunraku engine.
#![forbid(unsafe_code)]
