//! What the whole body does.

use bunraku::prelude::*;
use serde::{Deserialize, Serialize};
use std::sync::Arc;

/// A pose or a loop that a person keeps up, on the spot.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Posture {
    /// At ease.
    #[default]
    Stand,
    /// For a person whom something else moves.
    Walk,
    /// Likewise.
    Run,
    /// With the right hand.
    Wave,
    /// Low, on both feet.
    Crouch,
    /// On both knees, bent forward.
    Kneel,
    /// On the ground, with the knees up.
    Sit,
    /// Ready for a ball.
    Volleyball,
    /// With the head toward -Z.
    LieFaceUp,
    /// With the head toward +Z.
    LieFaceDown,
    /// Loops the clip of this name from a [`ClipLibrary`].
    Clip(String),
}

impl Posture {
    /// All but a library's.
    pub(crate) fn built_in() -> &'static [Self; 10] {
        use Posture::{
            Crouch, Kneel, LieFaceDown, LieFaceUp, Run, Sit, Stand, Volleyball, Walk, Wave,
        };
        &[Stand, Walk, Run, Wave, Crouch, Kneel, Sit, Volleyball, LieFaceUp, LieFaceDown]
    }

    /// The name of its clip, among [`bunraku_figure::postures`] unless it is a library's.
    pub(crate) fn clip(&self) -> &str {
        match self {
            Self::Stand => "idle",
            Self::Walk => "walk",
            Self::Run => "run",
            Self::Wave => "waving",
            Self::Crouch => "crouch_idle",
            Self::Kneel => "kneel_both",
            Self::Sit => "sit",
            Self::Volleyball => "ready",
            Self::LieFaceUp => "lie_face_up",
            Self::LieFaceDown => "lie_face_down",
            Self::Clip(name) => name,
        }
    }

    /// Whether more than the soles bear the body.
    pub(crate) fn is_resting(&self) -> bool {
        matches!(self, Self::Kneel | Self::Sit) || self.threshold().is_some()
    }

    /// The posture by way of which one lies down like this, and gets up again.
    pub(crate) fn threshold(&self) -> Option<&'static Self> {
        match self {
            Self::LieFaceUp => Some(&Self::Sit),
            Self::LieFaceDown => Some(&Self::Kneel),
            _ => None,
        }
    }
}

/// Offers the clips of a humanoid model or a BVH file to [`Posture::Clip`]. Spawn it on any entity.
#[derive(Clone, Debug)]
pub struct ClipLibrary(pub(crate) Arc<Model>);

impl ClipLibrary {
    /// Each clip is retargeted to a body when that first plays it.
    pub fn new(model: impl Into<Arc<Model>>) -> Self {
        Self(model.into())
    }
}
