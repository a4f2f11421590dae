//! Layered sprite characters in a 3D world, for the Bunraku engine.
//!
#![doc = include_str!("../docs/sprites.md")]
#![forbid(unsafe_code)]

pub mod builtin;
mod draw;
mod import;
mod play;
mod set;

mod shaders {
    #![allow(unreachable_pub)]
    use bunraku::Shader;

    include!(concat!(env!("OUT_DIR"), "/shaders.rs"));
}

pub use import::Aseprite;
pub use play::{Condition, Flight, Held, Sprite, SpriteLeap, SpritePlace, sprite_at};
pub use set::{
    Directions, Frame, Piece, Playback, Point, Sequence, SpriteSet, SpriteSetBuilder, Step, Tile,
    View,
};

use bunraku::{App, Module, Result};

/// Plays and draws every [`Sprite`]. Add it once.
#[derive(Clone, Copy, Debug, Default)]
pub struct Sprites;

impl Module for Sprites {
    fn add_to(self, app: &mut App) -> Result<()> {
        play::add_to(app)?;
        app.add_render_feature::<draw::SpritePasses>();
        Ok(())
    }
}
