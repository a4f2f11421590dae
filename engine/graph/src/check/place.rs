//! The smallest pieces that the checker tells apart.

use std::ops::Range;

use bunraku_gpu::Part;
use bunraku_gpu::trace::{Region, Target};

/// Some bytes of a buffer, or one mip of one layer of an image.
#[derive(Debug, Clone)]
pub(super) struct Place {
    pub(super) target: Target,
    /// Mip and layer; zeros for a buffer.
    pub(super) cell: (u32, u32),
    /// Within the resource; everything for an image.
    bytes: Range<u64>,
}

fn meet(a: &Range<u64>, b: &Range<u64>) -> bool {
    a.start.max(b.start) < a.end.min(b.end)
}

/// Where an image keeps each mip is the driver's secret, so all of it counts.
pub(super) fn share_memory(a: &Target, b: &Target) -> bool {
    a.id != b.id && a.memory == b.memory && meet(&a.bytes, &b.bytes)
}

impl Place {
    pub(super) fn all(target: &Target, region: &Region) -> Vec<Self> {
        let place = |cell, bytes| Self { target: target.clone(), cell, bytes };
        match region {
            Region::Bytes(bytes) => vec![place((0, 0), bytes.clone())],
            Region::Texels(part, _) => {
                let cells =
                    part.mips().flat_map(|mip| part.layers().map(move |layer| (mip, layer)));
                cells.map(|cell| place(cell, 0..u64::MAX)).collect()
            }
        }
    }

    fn is_in_cell_of(&self, other: &Self) -> bool {
        self.target.id == other.target.id && self.cell == other.cell
    }

    pub(super) fn overlaps(&self, other: &Self) -> bool {
        share_memory(&self.target, &other.target)
            || (self.is_in_cell_of(other) && meet(&self.bytes, &other.bytes))
    }

    pub(super) fn contains(&self, other: &Self) -> bool {
        self.is_in_cell_of(other)
            && self.bytes.start <= other.bytes.start
            && other.bytes.end <= self.bytes.end
    }

    /// Whether a barrier on this part of this image reaches the place.
    pub(super) fn is_under(&self, image: &Target, part: &Part) -> bool {
        let (mip, layer) = self.cell;
        share_memory(&self.target, image)
            || (self.target.id == image.id
                && part.mips().contains(&mip)
                && part.layers().contains(&layer))
    }
}
