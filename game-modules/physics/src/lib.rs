//! Levels, rigid bodies and casts.
#![forbid(unsafe_code)]
