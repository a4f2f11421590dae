//! Bounds of a posed model that never read its vertices.

mod boxes;
mod drift;

use super::{BindMesh, Binding, MorphTarget, Palette, Skin};
use crate::Aabb;
use crate::simd::{self, Kernel, Lanes, Matrix, Vector, WIDTH};
use boxes::{Region, SlotBoxes};
use drift::Neighbours;
use glam::Vec3;
use std::collections::BTreeMap;

/// Room for `f32` rounding, relative to the size of the coordinates.
const ROUNDING: f32 = 1e-5;

/// What is needed to bound a model's meshes in any pose, at a cost per slot and not per vertex.
///
/// Each slot has a box around the vertices that it moves, grown by the morph weights. A linearly
/// skinned vertex is an average of points in those boxes, so their transformed union holds it.
/// Dual quaternions leave that hull; for them, each vertex is bounded by its heaviest slot's box
/// and a proven limit on how far its other slots can pull it away.
#[derive(Clone, Debug)]
pub struct SkinBounds {
    slot_count: usize,
    /// Each slot's vertices, whatever their weight.
    influenced: SlotBoxes,
    /// The vertices that have each slot as their heaviest.
    led: SlotBoxes,
    neighbours: Neighbours,
    /// Vertices with no influence, as slot 0.
    unskinned: SlotBoxes,
}

impl SkinBounds {
    /// Starts with no meshes.
    pub fn new(skin: &Skin) -> Self {
        let slot_count = skin.slots().len();
        Self {
            slot_count,
            influenced: SlotBoxes::new(slot_count),
            led: SlotBoxes::new(slot_count),
            neighbours: Neighbours::new(slot_count),
            unskinned: SlotBoxes::new(1),
        }
    }

    /// Adds a mesh whose morph targets are driven by the pose's weights from `first_morph_weight`.
    ///
    /// # Panics
    /// If the mesh names a slot or a vertex that does not exist.
    pub fn add(&mut self, mesh: &BindMesh<'_>, binding: Binding, first_morph_weight: usize) {
        let slots = VertexSlots { mesh, binding };
        for (vertex, &position) in mesh.positions.iter().enumerate() {
            self.include(slots, vertex, Region::Bind, position);
        }
        for (index, target) in mesh.morph_targets.iter().enumerate() {
            let region = Region::Morph { weight: first_morph_weight + index };
            for (vertex, offset) in summed_offsets(target) {
                self.include(slots, vertex, region, offset);
            }
        }
        self.neighbours.add(mesh.positions, slots);
        self.influenced.pack();
        self.led.pack();
        self.unskinned.pack();
    }

    fn include(&mut self, slots: VertexSlots<'_>, vertex: usize, region: Region, point: Vec3) {
        match slots.of(vertex).next() {
            Some((heaviest, _)) => self.led.include(heaviest, region, point),
            None => self.unskinned.include(0, region, point),
        }
        for (slot, _) in slots.of(vertex) {
            assert!(slot < self.slot_count, "no slot {slot} in a skin of {}", self.slot_count);
            self.influenced.include(slot, region, point);
        }
    }

    /// A box in model space around every vertex that [`deform`](crate::deform) would give, for any
    /// method, scale, mirror or morph weights. `morph_weights` are the whole pose's; missing ones
    /// count as 0. With no vertices it is empty.
    ///
    /// # Panics
    /// If the palette has another number of slots.
    pub fn posed(&self, palette: &Palette, morph_weights: &[f32]) -> Aabb {
        assert_eq!(palette.matrices().len(), self.slot_count, "the palette is of another skin");
        let bounds = simd::dispatch(Posed { bounds: self, palette, morph_weights });
        if bounds.is_empty() {
            return Aabb::EMPTY;
        }
        let margin = bounds.min.abs().max(bounds.max.abs()).max_element() * ROUNDING;
        Aabb { min: bounds.min - margin, max: bounds.max + margin }
    }
}

/// A target's offset for each vertex that it moves; a vertex listed twice moves by the sum.
fn summed_offsets(target: &MorphTarget) -> BTreeMap<usize, Vec3> {
    let mut offsets = BTreeMap::new();
    for delta in &target.deltas {
        *offsets.entry(delta.vertex as usize).or_default() += delta.position;
    }
    offsets
}

/// The slots that move each vertex of a mesh, rigid or skinned.
#[derive(Clone, Copy)]
struct VertexSlots<'a> {
    mesh: &'a BindMesh<'a>,
    binding: Binding,
}

impl<'a> VertexSlots<'a> {
    /// Slots of the palette and their weights, heaviest first.
    fn of(self, vertex: usize) -> impl Iterator<Item = (usize, f32)> + 'a {
        let (first_slot, influences) = self.mesh.slots_of(vertex, self.binding);
        influences.iter().map(move |entry| (first_slot + usize::from(entry.slot), entry.fraction()))
    }
}

struct Posed<'a> {
    bounds: &'a SkinBounds,
    palette: &'a Palette,
    morph_weights: &'a [f32],
}

impl Kernel for Posed<'_> {
    type Output = Aabb;

    #[inline(always)]
    fn run<L: Lanes>(self) -> Aabb {
        let Self { bounds, palette, morph_weights } = self;
        let dual_quaternions = palette.dual_quaternion_blocks();
        let boxes = if dual_quaternions.is_some() { &bounds.led } else { &bounds.influenced };
        let mut union = Union::<L>::new();
        for block in boxes.blocks() {
            let morphed = block.morphed::<L>(morph_weights);
            let matrix = Matrix::gather(palette.matrix_blocks()[block.index].each_ref());
            let mut extent = matrix.transform_extent(morphed.extent);
            if let Some(dual_quaternions) = dual_quaternions {
                let lead = drift::Lead { block, morphed: &morphed, matrix: &matrix };
                let drift =
                    bounds.neighbours.drift(lead, palette.matrix_blocks(), dual_quaternions);
                extent = extent + Vector([drift; 3]);
            }
            union.include(block.used(), matrix.transform_point(morphed.center), extent);
        }
        for block in bounds.unskinned.blocks() {
            let morphed = block.morphed::<L>(morph_weights);
            union.include(block.used(), morphed.center, morphed.extent);
        }
        union.finish()
    }
}

/// A growing box in each lane.
struct Union<L> {
    min: [L; 3],
    max: [L; 3],
}

impl<L: Lanes> Union<L> {
    #[inline(always)]
    fn new() -> Self {
        Self { min: [L::splat(f32::INFINITY); 3], max: [L::splat(f32::NEG_INFINITY); 3] }
    }

    /// Only lanes where `used` is positive count.
    #[inline(always)]
    fn include(&mut self, used: L, center: Vector<L>, extent: Vector<L>) {
        for axis in 0..3 {
            let extent = L::splat(0.0).if_less(used, extent.0[axis], L::splat(f32::NEG_INFINITY));
            self.min[axis] = (center.0[axis] - extent).min(self.min[axis]);
            self.max[axis] = (center.0[axis] + extent).max(self.max[axis]);
        }
    }

    #[inline(always)]
    fn finish(self) -> Aabb {
        let lows = L::untranspose([self.min[0], self.min[1], self.min[2], self.min[2]]);
        let highs = L::untranspose([self.max[0], self.max[1], self.max[2], self.max[2]]);
        let (mut min, mut max) = (lows[0], highs[0]);
        for lane in 1..WIDTH {
            (min, max) = (min.min(lows[lane]), max.max(highs[lane]));
        }
        Aabb { min: min.truncate(), max: max.truncate() }
    }
}
