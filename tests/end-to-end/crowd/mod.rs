//! Crowds.

mod crossfades;
mod dolly;
mod drawing;
mod levels;
mod likeness;
mod members;
mod motion;
mod pawn;
mod promotion;
mod shown;

pub(crate) use drawing::balls;
