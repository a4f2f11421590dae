//! The public API, against closed forms and an `f64` reference.

mod allocation;
mod bounds;
mod compression;
mod controller;
mod errors;
mod graphs;
mod ik;
mod influences;
mod poses;
mod random;
mod reference;
mod retargeting;
mod sampling;
mod skinning;
mod springs;
mod transforms;
