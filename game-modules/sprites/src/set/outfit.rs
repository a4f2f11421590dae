//! What few sprites change. It is kept out of the component, since the time that a crowd takes is
//! mostly that of reading its components from memory.

use super::SpriteSet;
use std::sync::{Arc, PoisonError};

/// All sprites of a set share one, until they change theirs.
#[derive(Clone, Debug)]
pub(crate) struct Outfit {
    pub(crate) set: Arc<SpriteSet>,
    pub(crate) dress: Dress,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Dress {
    pub(crate) hidden_layers: u64,
    pub(crate) scale: f32,
    pub(crate) tint: [u8; 3],
}

impl Dress {
    pub(crate) const PLAIN: Self = Self { hidden_layers: 0, scale: 1.0, tint: [u8::MAX; 3] };
}

impl Outfit {
    pub(crate) fn plain(set: &Arc<SpriteSet>) -> Arc<Self> {
        let mut shared = set.plain_outfit.lock().unwrap_or_else(PoisonError::into_inner);
        shared.upgrade().unwrap_or_else(|| {
            let outfit = Arc::new(Self { set: Arc::clone(set), dress: Dress::PLAIN });
            *shared = Arc::downgrade(&outfit);
            outfit
        })
    }
}
