//! Profiling zones for the Bunraku engine.
