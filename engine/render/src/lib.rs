//! The renderer of the Bunraku engine.
