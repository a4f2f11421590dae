//! The public API, against closed forms and an `f64` reference.

mod allocation;
mod bounds;
mod errors;
mod influences;
mod poses;
mod random;
mod reference;
mod sampling;
mod skinning;
mod transforms;
