//! Crowds.

mod drawing;
mod likeness;
mod members;
mod motion;
mod pawn;
mod promotion;
