//! Endless terrain under a night sky, for the Bunraku engine.
#![forbid(unsafe_code)]
