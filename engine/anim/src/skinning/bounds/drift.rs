//! How far dual-quaternion skinning can take a vertex from where its heaviest slot alone puts it.
//!
//! Let slot `i`, with weight `w_i`, real part `q_i` (on the side of `q_0`), dual part `d_i` and
//! scale `s_i`, take the point `p` to `y_i`, so that `y_i q_i = s_i q_i p + 2 d_i`. The blends
//! `q`, `d` and `s` take it to the `y` that is the vector part of `(s q p + 2 d) / q`. Subtracting,
//!
//! ```text
//! s q p + 2 d - y_0 q = Σ w_i (y_i - y_0) q_i - Σ w_i (s_i - s_0) (q_i - q) p
//! |y - y_0| ≤ (Σ w_i |y_i - y_0| + |p| Σ w_i |s_i - s_0| |q_i - q|) / |q|
//! ```
//!
//! Each factor is bounded for all vertices that slot 0 leads:
//!
//! - `|q| ≥ q · q_0 = 1 - Σ w_i (1 - q_i · q_0)`, which is never under `w_0`;
//! - `|q_i - q| ≤ 2 max |q_i - q_0|`;
//! - `|y_i - y_0|` is at most its value at a fixed centre `c`, plus `|p - c|` times the norm of the
//!   difference of the two scaled rotations, `sqrt((s_i - s_0)² + 4 s_i s_0 (1 - (q_i · q_0)²))`.
//!
//! The linear result is within `Σ w_i |y_i - y_0|` of `y_0`, so the same ball holds it and any mix
//! of the two.

use super::boxes::{BoxBlock, Morphed};
use super::{ROUNDING, VertexSlots};
use crate::pose::set_lane;
use crate::simd::{Lanes, Matrix, Quaternion, Row, Vector, WIDTH};
use crate::skinning::palette::SlotBlock;
use glam::{DVec4, Vec3, Vec4};
use std::collections::BTreeMap;

/// A matrix and its dual quaternion move `p` to points under `6 distortion s |p|` apart, and the
/// argument above swaps one for the other four times.
const SLACK_PER_DISTORTION: f32 = 24.0;

/// Keeps a squared sine from rounding down.
const SINE_ROUNDING: f32 = 1e-6;

/// For each slot, the other slots that share the vertices which it leads.
#[derive(Clone, Debug)]
pub(super) struct Neighbours {
    /// By the leading slot and the other.
    seams: BTreeMap<(usize, usize), Seam>,
    /// By block: the least weight that each slot has in a vertex which it leads.
    least_lead: Vec<Row>,
    /// By block: the first seam of each slot, then the second, and so on.
    layers: Vec<Vec<SeamLayer>>,
}

/// The vertices that one slot leads and another pulls on, with weight `w`.
#[derive(Clone, Copy, Debug)]
struct Seam {
    /// An average of some of the vertices.
    center: Vec3,
    /// The greatest `w`.
    weight: f32,
    /// The greatest `w |p - center|`.
    radius: f32,
}

/// One seam for each slot of a block. A slot that has run out pairs with itself, at no weight.
#[derive(Clone, Debug, Default)]
struct SeamLayer {
    others: [usize; WIDTH],
    center: [Row; 3],
    weight: Row,
    radius: Row,
}

/// A block of leading slots in the current pose.
pub(super) struct Lead<'a, L> {
    pub block: &'a BoxBlock,
    pub morphed: &'a Morphed<L>,
    pub matrix: &'a Matrix<L>,
}

impl Neighbours {
    pub(super) fn new(slot_count: usize) -> Self {
        let blocks = slot_count.div_ceil(WIDTH);
        Self {
            seams: BTreeMap::new(),
            least_lead: vec![Row([1.0; WIDTH]); blocks],
            layers: vec![Vec::new(); blocks],
        }
    }

    pub(super) fn add(&mut self, positions: &[Vec3], slots: VertexSlots<'_>) {
        // By the leading slot, which has few others: a search of them is quicker than a map.
        let mut shared = BTreeMap::<usize, Vec<(usize, Vec<_>)>>::new();
        for (vertex, &position) in positions.iter().enumerate() {
            let mut slots = slots.of(vertex);
            let Some((lead, lead_weight)) = slots.next() else { continue };
            let least = &mut self.least_lead[lead / WIDTH].0[lead % WIDTH];
            *least = least.min(lead_weight);
            let others = shared.entry(lead).or_default();
            for (other, weight) in slots {
                match others.iter_mut().find(|(known, _)| *known == other) {
                    Some((_, vertices)) => vertices.push((position, weight)),
                    None => others.push((other, vec![(position, weight)])),
                }
            }
        }
        for (lead, others) in shared {
            for (other, vertices) in &others {
                let seam = self.seams.entry((lead, *other));
                seam.or_insert_with(|| Seam::amid(vertices)).include(vertices);
            }
            self.pack(lead);
        }
    }

    /// Copies one slot's seams into its lane of the layers.
    fn pack(&mut self, lead: usize) {
        let (block, lane) = (lead / WIDTH, lead % WIDTH);
        let layers = &mut self.layers[block];
        for (depth, (&(_, other), seam)) in self.seams.range((lead, 0)..(lead + 1, 0)).enumerate() {
            if depth == layers.len() {
                let others = std::array::from_fn(|lane| block * WIDTH + lane);
                layers.push(SeamLayer { others, ..SeamLayer::default() });
            }
            layers[depth].set(lane, other, seam);
        }
    }

    /// The bound on `|y - y_0|` for each slot of a block.
    #[inline(always)]
    pub(super) fn drift<L: Lanes>(
        &self,
        lead: Lead<'_, L>,
        matrices: &[SlotBlock],
        (dual_quaternions, distortion): (&[SlotBlock], f32),
    ) -> L {
        let (index, one) = (lead.block.index, L::splat(1.0));
        let own = Spin::<L>::gather(dual_quaternions[index].each_ref());
        let mut pull = Pull::new(own, lead.morphed.travel.length());
        for layer in &self.layers[index] {
            let matrix = Matrix::gather(layer.pick(matrices));
            let center = Vector::load(&layer.center);
            let gap = matrix.transform_point(center) - lead.matrix.transform_point(center);
            pull.add(layer, gap.length(), Spin::gather(layer.pick(dual_quaternions)));
        }
        let others_weight = one - L::load(&self.least_lead[index]);
        let least_length = one - pull.shortening.min(others_weight * pull.widest_turn);
        let widest_chord = (L::splat(2.0) * pull.widest_turn + L::splat(SINE_ROUNDING)).sqrt();
        let slack = L::splat(SLACK_PER_DISTORTION * distortion + ROUNDING) * pull.largest_scale;
        let reach = lead.block.reach::<L>() + pull.travel;
        let from_scale = L::splat(2.0) * widest_chord * pull.scale_gap;
        (pull.distance + reach * (from_scale + slack)) / least_length
    }
}

impl Seam {
    /// Starts at the centre of positions with weights. Heavy vertices set the radius, so they
    /// count for more than their weight.
    fn amid(vertices: &[(Vec3, f32)]) -> Self {
        let terms =
            vertices.iter().map(|(position, weight)| position.extend(1.0) * weight * weight);
        let sum = terms.map(|term| term.as_dvec4()).sum::<DVec4>();
        Self { center: (sum.truncate() / sum.w).as_vec3(), weight: 0.0, radius: 0.0 }
    }

    fn include(&mut self, vertices: &[(Vec3, f32)]) {
        for &(position, weight) in vertices {
            self.weight = self.weight.max(weight);
            self.radius = self.radius.max(weight * position.distance(self.center));
        }
    }
}

impl SeamLayer {
    fn set(&mut self, lane: usize, other: usize, seam: &Seam) {
        self.others[lane] = other;
        set_lane(&mut self.center, lane, &seam.center.to_array());
        self.weight.0[lane] = seam.weight;
        self.radius.0[lane] = seam.radius;
    }

    /// Each lane's other slot.
    #[inline(always)]
    fn pick<'a>(&self, blocks: &'a [SlotBlock]) -> [&'a [Vec4; 3]; WIDTH] {
        let slots = blocks.as_flattened();
        let mut picked = [&slots[0]; WIDTH];
        for (record, &other) in picked.iter_mut().zip(&self.others) {
            *record = &slots[other];
        }
        picked
    }
}

/// A slot's rotation and uniform scale.
#[derive(Clone, Copy)]
struct Spin<L> {
    rotation: Quaternion<L>,
    scale: L,
}

impl<L: Lanes> Spin<L> {
    #[inline(always)]
    fn gather(slots: [&[Vec4; 3]; WIDTH]) -> Self {
        Self { rotation: Quaternion(L::gather(slots, 0)), scale: L::gather(slots, 2)[0] }
    }
}

/// Upper bounds over the seams of each leading slot, in the terms of this module's proof.
struct Pull<L> {
    lead: Spin<L>,
    /// How far morphs move `p`.
    travel: L,
    /// `Σ w_i |y_i - y_0|`.
    distance: L,
    /// `Σ w_i |s_i - s_0|`.
    scale_gap: L,
    /// `Σ w_i (1 - q_i · q_0)`.
    shortening: L,
    /// `max (1 - q_i · q_0)`.
    widest_turn: L,
    /// `max s_i`.
    largest_scale: L,
}

impl<L: Lanes> Pull<L> {
    #[inline(always)]
    fn new(lead: Spin<L>, travel: L) -> Self {
        let zero = L::splat(0.0);
        Self {
            lead,
            travel,
            distance: zero,
            scale_gap: zero,
            shortening: zero,
            widest_turn: zero,
            largest_scale: lead.scale,
        }
    }

    /// `gap` is `|y_i - y_0|` at the seam's centre.
    #[inline(always)]
    fn add(&mut self, seam: &SeamLayer, gap: L, other: Spin<L>) {
        let (one, weight) = (L::splat(1.0), L::load(&seam.weight));
        let cosine = self.lead.rotation.dot(other.rotation).abs().min(one);
        let sine_squared = one - cosine * cosine + L::splat(SINE_ROUNDING);
        let scale_gap = (other.scale - self.lead.scale).abs();
        let scales = L::splat(4.0) * other.scale * self.lead.scale;
        let norm = (scale_gap * scale_gap + scales * sine_squared).sqrt();
        let radius = L::load(&seam.radius) + weight * self.travel;

        self.distance = self.distance + (weight * gap + norm * radius);
        self.scale_gap = self.scale_gap + weight * scale_gap;
        self.shortening = self.shortening + weight * (one - cosine);
        self.widest_turn = self.widest_turn.max(one - cosine);
        self.largest_scale = self.largest_scale.max(other.scale);
    }
}
