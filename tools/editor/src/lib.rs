//! The live editor.
#![forbid(unsafe_code)]
