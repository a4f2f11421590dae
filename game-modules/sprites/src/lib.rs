//! Layered sprite characters in a 3D world, for the Bunraku engine.
#![forbid(unsafe_code)]
