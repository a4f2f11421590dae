//! A disc of glowing script, which one material hook draws.

use super::Models;
use crate::shaders::SEAL_MATERIAL;
use bunraku::{assets::AlphaMode, prelude::*};
use std::sync::Arc;

/// How a seal looks in a frame. It lies across its entity's Y, with a radius of 1 and its top at +Z.
pub(super) struct Seal {
    pub(super) radiance: Vec3,
    /// The share of a turn that is written.
    pub(super) written: f32,
    /// The radians by which its rings have turned against each other.
    pub(super) turn: f32,
    /// How far the hole in its middle is open, from 0 to 1.
    pub(super) hole: f32,
    /// Nothing is drawn within this radius.
    pub(super) inside: f32,
}

pub(super) fn model() -> Result<Model> {
    let ink = Material::default().with_unlit(true).with_double_sided(true);
    // The margin is for the glow.
    let disc = MeshData::plane(2.3).build()?;
    Ok(Model::from_mesh("seal", disc, ink.with_alpha_mode(AlphaMode::Blend)))
}

/// The components of one that is not yet written.
pub(super) fn bundle(game: &Context) -> Result<(ModelInstance, MaterialHooks)> {
    let model = Arc::clone(&game.single::<Models>()?.seal);
    Ok((ModelInstance::new(model).without_shadow(), MaterialHooks::new(SEAL_MATERIAL)))
}

impl Seal {
    pub(super) fn write(&self, hooks: &mut MaterialHooks) {
        hooks.parameters =
            [self.radiance.extend(self.written), Vec4::new(self.turn, self.hole, self.inside, 0.0)];
    }
}
