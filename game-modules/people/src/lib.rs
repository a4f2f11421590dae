//! People with bodies, faces and clothes.
#![forbid(unsafe_code)]

mod appearance;
mod authored;

pub use appearance::{Age, Appearance, Glasses, Hair, Hat, Outfit};
pub use authored::{AuthoredBodies, AuthoredBody, Detail, Face};
