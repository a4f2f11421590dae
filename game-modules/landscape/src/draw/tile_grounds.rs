//! The ground under the tiles of leaves, remembered from frame to frame.

use crate::terrain::Relief;
use bunraku::math::{DVec2, Vec3};
use std::sync::Arc;

/// Tiles that are this many apart share a slot.
const SIDE: i64 = 64;

#[derive(Default)]
pub(super) struct TileGrounds {
    relief: Option<Arc<Relief>>,
    /// A tile, and the ground at its middle.
    slots: Vec<(DVec2, Vec3)>,
}

impl TileGrounds {
    /// [`Relief::at`] for the middle of a tile.
    pub(super) fn at(&mut self, relief: &Arc<Relief>, tile: DVec2, middle: DVec2) -> Vec3 {
        if !self.relief.as_ref().is_some_and(|known| Arc::ptr_eq(known, relief)) {
            self.relief = Some(Arc::clone(relief));
            self.slots = vec![(DVec2::NAN, Vec3::ZERO); (SIDE * SIDE) as usize];
        }
        let [x, z] = tile.to_array().map(|it| (it as i64).rem_euclid(SIDE));
        let slot = &mut self.slots[(z * SIDE + x) as usize];
        if slot.0 != tile {
            *slot = (tile, relief.at(middle));
        }
        slot.1
    }
}
