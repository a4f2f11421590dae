//! Fetches and lists the asset packs of the Bunraku engine.
#![forbid(unsafe_code)]
