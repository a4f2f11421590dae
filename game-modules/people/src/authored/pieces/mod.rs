//! The pieces that a person is made of. Each is made once, on the base mesh, and fits any shape.

pub(crate) mod cloth;
mod complexion;
mod coverage;
pub(crate) mod features;
pub(crate) mod fitted;
pub(crate) mod hair;
pub(crate) mod hair_fit;
pub(crate) mod headwear;
mod hems;
mod locks;
mod paint;
mod patterns;
mod piece;
pub(crate) mod skin;

pub(crate) use complexion::Complexion;
pub(crate) use hems::Depths;
pub(crate) use paint::{Finish, Layer, Paint, Tint};
pub(crate) use patterns::Garment;
pub(crate) use piece::{Draft, Hold, Piece, TOLERANCES, Vertex};
