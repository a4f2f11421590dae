//! Crowds.

mod members;
mod motion;
mod pawn;
mod promotion;
