//! A bind-space box for each slot, and how morph weights move it.

use super::ROUNDING;
use crate::Aabb;
use crate::pose::set_lane;
use crate::simd::{Lanes, Row, Vector, WIDTH};
use glam::Vec3;
use std::collections::BTreeMap;

/// Which of a slot's boxes a point belongs in.
#[derive(Clone, Copy)]
pub(super) enum Region {
    /// A position in the bind pose.
    Bind,
    /// An offset of the target that the pose's weight with this index drives.
    Morph { weight: usize },
}

#[derive(Clone, Debug)]
pub(super) struct SlotBoxes {
    drafts: Vec<Draft>,
    /// The drafts to pack again: a model of many parts must not pack all for each.
    changed: Vec<usize>,
    /// The drafts that hold any vertex, as of the last [`SlotBoxes::pack`].
    blocks: Vec<BoxBlock>,
}

/// The boxes of [`WIDTH`] consecutive slots, while vertices are being added.
#[derive(Clone, Debug, Default)]
struct Draft {
    is_changed: bool,
    bind: [Aabb; WIDTH],
    morphs: BTreeMap<usize, [Aabb; WIDTH]>,
}

impl SlotBoxes {
    pub(super) fn new(slot_count: usize) -> Self {
        let drafts = vec![Draft::default(); slot_count.div_ceil(WIDTH)];
        Self { drafts, changed: Vec::new(), blocks: Vec::new() }
    }

    pub(super) fn include(&mut self, slot: usize, region: Region, point: Vec3) {
        let draft = &mut self.drafts[slot / WIDTH];
        if !std::mem::replace(&mut draft.is_changed, true) {
            self.changed.push(slot / WIDTH);
        }
        let boxes = match region {
            Region::Bind => &mut draft.bind,
            // The vertices that a target leaves alone have an offset of zero.
            Region::Morph { weight } => {
                let still = Aabb { min: Vec3::ZERO, max: Vec3::ZERO };
                draft.morphs.entry(weight).or_insert([still; WIDTH])
            }
        };
        boxes[slot % WIDTH] = boxes[slot % WIDTH].including(point);
    }

    /// Brings the blocks up to date with the points included since the last call.
    pub(super) fn pack(&mut self) {
        for index in self.changed.drain(..) {
            self.drafts[index].is_changed = false;
            let packed = BoxBlock::new(index, &self.drafts[index]);
            match self.blocks.binary_search_by_key(&index, |block| block.index) {
                Ok(place) => self.blocks[place] = packed,
                Err(place) => self.blocks.insert(place, packed),
            }
        }
    }

    #[inline(always)]
    pub(super) fn blocks(&self) -> &[BoxBlock] {
        &self.blocks
    }
}

#[derive(Clone, Debug, Default)]
struct PackedBoxes {
    center: [Row; 3],
    extent: [Row; 3],
}

impl PackedBoxes {
    fn new(boxes: &[Aabb; WIDTH]) -> Self {
        let mut packed = Self::default();
        for (lane, bounds) in boxes.iter().enumerate() {
            let (center, extent) = (bounds.center(), bounds.size() * 0.5);
            let margin = (center.abs() + extent) * ROUNDING;
            set_lane(&mut packed.center, lane, &center.to_array());
            set_lane(&mut packed.extent, lane, &(extent + margin).to_array());
        }
        packed
    }
}

#[derive(Clone, Debug)]
pub(super) struct BoxBlock {
    /// Which block of the palette these slots are.
    pub index: usize,
    used: Row,
    bind: PackedBoxes,
    morphs: Vec<(usize, PackedBoxes)>,
}

/// Each lane's box with the morph weights applied.
pub(super) struct Morphed<L> {
    pub center: Vector<L>,
    pub extent: Vector<L>,
    /// Along each axis, no vertex is moved further than this.
    pub travel: Vector<L>,
}

impl BoxBlock {
    fn new(index: usize, draft: &Draft) -> Self {
        let morphs = draft.morphs.iter().map(|(weight, boxes)| (*weight, PackedBoxes::new(boxes)));
        Self {
            index,
            used: Row(draft.bind.map(|bounds| f32::from(!bounds.is_empty()))),
            bind: PackedBoxes::new(&draft.bind),
            morphs: morphs.collect(),
        }
    }

    /// 1 for a slot with vertices, else 0.
    #[inline(always)]
    pub(super) fn used<L: Lanes>(&self) -> L {
        L::load(&self.used)
    }

    /// No vertex is further from the origin than this in the bind pose.
    #[inline(always)]
    pub(super) fn reach<L: Lanes>(&self) -> L {
        (Vector::<L>::load(&self.bind.center).abs() + Vector::load(&self.bind.extent)).length()
    }

    #[inline(always)]
    pub(super) fn morphed<L: Lanes>(&self, weights: &[f32]) -> Morphed<L> {
        let mut shift = Vector([L::splat(0.0); 3]);
        let mut growth = shift;
        for (index, offsets) in &self.morphs {
            let weight = weights.get(*index).copied().unwrap_or(0.0);
            if weight != 0.0 {
                shift = shift + Vector::load(&offsets.center) * L::splat(weight);
                growth = growth + Vector::load(&offsets.extent) * L::splat(weight.abs());
            }
        }
        Morphed {
            center: Vector::load(&self.bind.center) + shift,
            extent: Vector::load(&self.bind.extent) + growth,
            travel: shift.abs() + growth,
        }
    }
}
