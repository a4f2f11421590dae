//! Crowds of up to millions of animated characters, which the GPU animates, moves and draws.
//!
#![doc = include_str!("../docs/crowd-members.md")]
#![forbid(unsafe_code)]

mod bake;
mod coat;
mod crowd;
mod device;
mod draw;
mod entities;
mod error;
mod frame;
mod member;
mod members;
mod motion;
mod promotion;
mod query;
mod recipe;
mod systems;

mod shaders {
    #![allow(unreachable_pub)]
    use bunraku::{MaterialShaders, Shader};

    include!(concat!(env!("OUT_DIR"), "/shaders.rs"));
}

pub use crowd::Crowd;
pub use draw::CrowdDetailSettings;
pub use entities::InCrowd;
pub use error::CrowdError;
pub use member::{ClipId, Member, MemberId, Motion, Parts};
pub use motion::{GroundMap, Path, PathId};
pub use promotion::{Focus, Promoted, PromotionSettings};
pub use query::Found;
pub use recipe::CrowdBuilder;

use bunraku::{App, Module, Result};

/// Moves and draws every entity's [`Crowd`]. It brings the module `Characters` with it, for
/// promoted members. Adding it twice does no harm.
#[derive(Clone, Copy, Debug, Default)]
pub struct Crowds;

impl Module for Crowds {
    fn add_to(self, app: &mut App) -> Result<()> {
        if app.context.settings.try_get::<PromotionSettings>().is_some() {
            return Ok(());
        }
        app.add_module(bunraku_characters::Characters)?;
        systems::add_to(app);
        promotion::add_to(app)?;
        draw::add_to(app)?;
        app.add_render_feature::<frame::CrowdPasses>().hash_component("crowds", Crowd::hash);
        Ok(())
    }
}
