//! Moves clips from one rig to another, once, at load.
//!
//! [`SameRig`] copies by name between two files of one rig. [`Retargeter`] works between any two
//! humanoids, whatever their rest poses, bone axes, facing, spines, proportions and units.
//!
//! ```
//! use bunraku_anim::retarget::{RetargetError, Retargeter, Rig};
//! use bunraku_anim::{Clip, Skeleton};
//!
//! /// The walk for `hero`, and the ground speed at which its feet stand still.
//! fn lend(walk: &Clip, actor: &Skeleton, hero: &Skeleton) -> Result<(Clip, f32), RetargetError> {
//!     let retargeter = Retargeter::new(Rig::detect(actor)?, Rig::detect(hero)?);
//!     Ok((retargeter.clip(walk)?, 1.35 * retargeter.scale()))
//! }
//! ```

mod at_rest;
mod bind_pose;
mod drivers;
mod error;
mod footing;
mod puppet;
mod retargeter;
mod rig;
mod same_rig;
mod shape;
mod sole;
mod stance;
mod take;
pub(crate) mod turn;

pub use error::RetargetError;
pub use retargeter::Retargeter;
pub use rig::Rig;
pub use same_rig::SameRig;

use crate::Clip;

/// The longest clip that can be moved, as its keys are made anew at a fixed rate.
pub const MAX_SECONDS: f32 = 1200.0;

/// Even times from 0 to the clip's end, about `per_second` of them a second.
fn key_times(clip: &Clip, per_second: f32) -> Result<Vec<f32>, RetargetError> {
    let seconds = clip.duration();
    if seconds > MAX_SECONDS {
        return Err(RetargetError::TooLong { clip: clip.name().to_owned(), seconds });
    }
    let steps = ((seconds * per_second).round() as usize).max(usize::from(seconds > 0.0));
    Ok((0..=steps).map(|step| seconds * (step as f32 / steps.max(1) as f32)).collect())
}
