//! Positioned sound and music.
#![forbid(unsafe_code)]
