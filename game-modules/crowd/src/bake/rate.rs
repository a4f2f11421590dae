//! Finds how many frames a clip needs, given that the GPU mixes the matrices of two of them.

use super::poses::{Posed, Subject};
use bunraku::{
    anim::Aabb,
    math::{Vec3, Vec4},
};

/// The most that a vertex may stray at the places that are checked, as a share of the model's size.
const TOLERANCE: f32 = 0.0007;
const CHECKED_SHARES: [f32; 3] = [0.5, 0.25, 0.75];
/// Frames a second. A clip bends at its keys, so a multiple of their rate fits it soonest.
pub(super) const RATES: [f32; 16] =
    [24., 25., 30., 48., 50., 60., 72., 90., 96., 120., 150., 180., 240., 300., 360., 480.];

/// What each number of a pose can move.
pub(super) struct Levers {
    /// For each slot that has vertices, the corners of a box around them in the bind pose.
    slots: Vec<(usize, [Vec4; 8])>,
    /// The farthest that each morph weight moves a vertex, in model units.
    morphs: Vec<f32>,
}

impl Levers {
    pub(super) fn new(subject: &Subject<'_>) -> Self {
        let model = subject.model;
        let mut boxes = vec![Aabb::EMPTY; model.skin().slots().len()];
        let mut morphs = vec![0.0_f32; model.skeleton().morph_weight_count()];
        for (index, part) in model.parts().iter().enumerate() {
            let mesh = subject.mesh(index);
            for (vertex, position) in mesh.positions().iter().enumerate() {
                for (slot, _) in subject.slots(index, vertex) {
                    boxes[slot] = boxes[slot].including(*position);
                }
            }
            let weights = morphs.iter_mut().skip(part.first_morph_weight);
            for (reach, target) in weights.zip(mesh.morph_targets()) {
                let lengths = target.deltas.iter().map(|delta| delta.position.length());
                *reach = reach.max(lengths.fold(0.0, f32::max) * subject.scale(index));
            }
        }
        let used = boxes.into_iter().enumerate().filter(|(_, bounds)| !bounds.is_empty());
        Self { slots: used.map(|(slot, bounds)| (slot, corners(bounds))).collect(), morphs }
    }

    /// The fewest intervals that stay within the tolerance. A clip that jumps gets the most.
    pub(super) fn intervals(&self, subject: &Subject<'_>, clip: usize) -> usize {
        let [rates @ .., fastest] = RATES.map(|rate| subject.intervals(clip, rate));
        rates.into_iter().find(|count| self.fits(subject, clip, *count)).unwrap_or(fastest)
    }

    fn fits(&self, subject: &Subject<'_>, clip: usize, intervals: usize) -> bool {
        let [mut from, mut to, mut between] = [(); 3].map(|()| subject.posed(clip, 0.0));
        (0..intervals).all(|interval| {
            let phase = |share: f32| (interval as f32 + share) / intervals as f32;
            std::mem::swap(&mut from, &mut to);
            subject.sample(clip, phase(1.0), &mut to);
            CHECKED_SHARES.into_iter().all(|share| {
                subject.sample(clip, phase(share), &mut between);
                self.error([&from, &to], share, &between) <= TOLERANCE * subject.size
            })
        })
    }

    fn error(&self, ends: [&Posed; 2], share: f32, truth: &Posed) -> f32 {
        let mut farthest = 0.0_f32;
        let [from, to, real] = [ends[0], ends[1], truth].map(|it| it.palette.matrices());
        for (slot, corners) in &self.slots {
            let row = |row: usize| from[*slot][row].lerp(to[*slot][row], share) - real[*slot][row];
            let [x, y, z] = [row(0), row(1), row(2)];
            for corner in corners {
                let offset = Vec3::new(x.dot(*corner), y.dot(*corner), z.dot(*corner));
                farthest = farthest.max(offset.length_squared());
            }
        }
        let [from, to, real] = [ends[0], ends[1], truth].map(|it| it.pose.morph_weights());
        let morphed = self.morphs.iter().enumerate().map(|(index, reach)| {
            (from[index] + (to[index] - from[index]) * share - real[index]).abs() * reach
        });
        farthest.sqrt() + morphed.sum::<f32>()
    }
}

fn corners(Aabb { min, max }: Aabb) -> [Vec4; 8] {
    std::array::from_fn(|corner| {
        Vec3::from_array([0, 1, 2].map(|axis| [min, max][corner >> axis & 1][axis])).extend(1.0)
    })
}
