//! Targets, warped attacks and their impact, for the Bunraku engine.
#![forbid(unsafe_code)]
