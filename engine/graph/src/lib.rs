//! The frame graph of the Bunraku engine.
