//! People with bodies, faces and clothes.
#![forbid(unsafe_code)]

mod appearance;

pub use appearance::{Age, Appearance, Glasses, Hair, Hat, Outfit};
