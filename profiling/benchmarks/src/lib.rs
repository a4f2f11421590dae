//! The benchmarks of the Bunraku engine.
