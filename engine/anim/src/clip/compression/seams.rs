//! Measures how far a compressed clip moves the vertices that dual quaternions blend.
//!
//! If its slots carry a vertex to the points `y` and turn it by the quaternions `q`, it lands at the
//! vector part of `X = Σ w y q / Q`, where `Q = Σ w q`. Errors `δy` and `δq` therefore move it by
//! `(Σ w δy q' + Σ w (y - X) δq) / Q'`, where a prime marks the compressed value. That is the linear
//! error only while the slots agree. As they turn apart, `Q` shrinks and `y - X` becomes a lever.
//!
//! Measuring every vertex would be slow, so a limit first rules out whole [`Patch`]es.

use crate::simd::Quaternion;
use crate::{Aabb, Influence, ModelPose, Palette, Skin, SkinningMethod};
use glam::{Affine3A, BVec3, Quat, Vec3, Vec4};
use std::collections::BTreeMap;

/// The vertices of one skin that follow several slots.
#[derive(Clone, Debug)]
pub(super) struct Seams {
    skin: Skin,
    /// By their slots: the heaviest, and then the others in order.
    patches: BTreeMap<Vec<usize>, Patch>,
}

#[derive(Clone, Debug, Default)]
struct Patch {
    /// In the bind pose.
    points: Vec<Vec3>,
    bounds: Aabb,
    /// By point, then slot.
    weights: Vec<f32>,
    /// Each slot's greatest `sqrt(w (1 - w))`.
    spreads: Vec<f32>,
}

/// What a slot does: a scale, and then a rigid motion, whose rotation is `turn`.
struct Motion {
    scale: f32,
    rigid: Affine3A,
    turn: Vec4,
}

/// A slot's exact and compressed motions, with their quaternions on one side.
type Motions = [Motion; 2];

impl Seams {
    pub(super) fn new(skin: &Skin) -> Self {
        Self { skin: skin.clone(), patches: BTreeMap::new() }
    }

    pub(super) fn is_of(&self, skin: &Skin) -> bool {
        self.skin.slots() == skin.slots()
    }

    /// Adds a vertex that morphs within a box. Its error is convex, so the corners stand for it.
    pub(super) fn add(&mut self, morphed: Aabb, first_slot: usize, influences: &[Influence]) {
        if influences.len() < 2 {
            return;
        }
        let mut influences = influences.to_vec();
        influences[1..].sort_by_key(|it| it.slot);
        let slots = influences.iter().map(|it| first_slot + usize::from(it.slot)).collect();
        let patch = self.patches.entry(slots).or_default();
        let weights = influences.iter().map(|it| it.fraction());
        patch.bounds = patch.bounds.union(morphed);
        patch.spreads.resize(influences.len(), 0.0);
        for (spread, weight) in patch.spreads.iter_mut().zip(weights.clone()) {
            *spread = spread.max((weight * (1.0 - weight)).sqrt());
        }
        let corners = if morphed.min == morphed.max { 1 } else { 8 };
        for corner in 0..corners {
            let is_low = BVec3::new(corner & 1 == 0, corner & 2 == 0, corner & 4 == 0);
            patch.points.push(Vec3::select(is_low, morphed.min, morphed.max));
            patch.weights.extend(weights.clone());
        }
    }

    /// `None` if there is nothing to measure.
    pub(super) fn gauge(&self) -> Option<SeamGauge<'_>> {
        (!self.patches.is_empty()).then(|| SeamGauge {
            seams: self,
            palettes: [Palette::new(&self.skin), Palette::new(&self.skin)],
            motions: Vec::new(),
        })
    }
}

/// The buffers that measuring takes.
pub(super) struct SeamGauge<'a> {
    seams: &'a Seams,
    palettes: [Palette; 2],
    motions: Vec<Motions>,
}

impl SeamGauge<'_> {
    /// The worst error between an exact and a compressed pose, or `floor` if that is more.
    pub(super) fn worst_error(&mut self, poses: [&ModelPose; 2], floor: f32) -> f32 {
        for (palette, pose) in self.palettes.iter_mut().zip(poses) {
            palette.update(&self.seams.skin, pose, SkinningMethod::DualQuaternion);
        }
        let [Some(exact), Some(rough)] = self.palettes.each_ref().map(motions_of) else {
            return floor;
        };
        self.motions.clear();
        self.motions.extend(exact.zip(rough).map(|(exact, rough)| {
            let turn = beside(rough.turn, exact.turn);
            [exact, Motion { turn, ..rough }]
        }));
        let mut worst = floor;
        for (slots, patch) in &self.seams.patches {
            let motions = slots.iter().map(|slot| &self.motions[*slot]);
            let pivot = &self.motions[slots[0]][0];
            if patch.limit(pivot, motions.clone()) <= worst {
                continue;
            }
            for (point, weights) in patch.points.iter().zip(patch.weights.chunks(slots.len())) {
                worst = worst.max(error_at(*point, pivot, motions.clone().zip(weights)));
            }
        }
        worst
    }
}

/// `None` if the pose is skinned with matrices after all.
fn motions_of(palette: &Palette) -> Option<impl Iterator<Item = Motion>> {
    let slots = palette.dual_quaternions()?.iter().zip(palette.matrices());
    Some(slots.map(|(&[turn, _, scale], &[x, y, z])| {
        let shift = Vec3::new(x.w, y.w, z.w);
        let rigid = Affine3A::from_rotation_translation(Quat::from_vec4(turn), shift);
        Motion { scale: scale.x, rigid, turn }
    }))
}

impl Patch {
    /// No point's error is greater. It is infinite where `Q` might vanish.
    ///
    /// `1 - |Q|²` is the variance of `q`, whose root is at most `Σ spread |q - pivot|`. And
    /// `Σ w |y - X|` is at most `Σ 2 spread² |y - y of the pivot| / |Q|`.
    fn limit<'a>(&self, pivot: &Motion, slots: impl Iterator<Item = &'a Motions> + Clone) -> f32 {
        let (mut scale_gap, mut scale_error) = (0.0_f32, 0.0_f32);
        for [exact, rough] in slots.clone() {
            scale_gap = scale_gap.max((exact.scale - pivot.scale).abs());
            scale_error = scale_error.max((rough.scale - exact.scale).abs());
        }
        // A ball around the points, whatever blend of the scales they get.
        let (center, radius) = (self.bounds.center(), 0.5 * self.bounds.size().length());
        let reach = center.length() + radius;
        let (center, radius) = (center * pivot.scale, radius * pivot.scale + reach * scale_gap);
        let origin = pivot.rigid.transform_point3(center);

        let (mut point_error, mut turn_error) = (0.0_f32, 0.0_f32);
        let (mut lever, mut deviation) = (0.0_f32, 0.0_f32);
        for ([exact, rough], spread) in slots.zip(&self.spreads) {
            let carried = exact.rigid.transform_point3(center);
            let shift = carried.distance(rough.rigid.transform_point3(center));
            let spin = length(rough.turn - exact.turn);
            point_error = point_error.max(shift + 2.0 * spin * radius);
            turn_error = turn_error.max(spin);
            let chord = length(beside(exact.turn, pivot.turn) - pivot.turn);
            lever += 2.0 * spread * spread * (carried.distance(origin) + 2.0 * chord * radius);
            deviation += spread * chord;
        }
        let least_length = (1.0 - deviation * deviation).max(0.0).sqrt() - turn_error;
        if least_length <= 0.0 {
            return f32::INFINITY;
        }
        (point_error + reach * scale_error + turn_error * lever / least_length) / least_length
    }
}

/// Both blends take the exact pose's way round. Where the compressed pose would take the other, the
/// skin is jumping anyway, and only the instant differs.
fn error_at<'a>(
    point: Vec3,
    pivot: &Motion,
    pulls: impl Iterator<Item = (&'a Motions, &'a f32)> + Clone,
) -> f32 {
    // Short offsets keep their precision in the products.
    let origin = pivot.rigid.transform_point3(point * pivot.scale);
    let [exact, rough] = [0_usize, 1].map(|side| {
        let scale: f32 = pulls.clone().map(|(motions, weight)| motions[side].scale * weight).sum();
        let (mut sum, mut turn) = (Vec4::ZERO, Vec4::ZERO);
        for (motions, weight) in pulls.clone() {
            let share = motions[side].turn * weight.copysign(dot(motions[0].turn, pivot.turn));
            let carried = motions[side].rigid.transform_point3(point * scale) - origin;
            sum += product(carried.extend(0.0), share);
            turn += share;
        }
        product(sum, (-turn.truncate()).extend(turn.w)).truncate() / dot(turn, turn)
    });
    exact.distance(rough)
}

/// Whichever of a rotation's two quaternions is nearer to `other`.
fn beside(turn: Vec4, other: Vec4) -> Vec4 {
    turn * 1.0_f32.copysign(dot(turn, other))
}

/// Unlike glam's, this and [`product`] sum alike on every processor.
fn dot(a: Vec4, b: Vec4) -> f32 {
    Quaternion(a.to_array()).dot(Quaternion(b.to_array()))
}

fn length(turn: Vec4) -> f32 {
    dot(turn, turn).sqrt()
}

fn product(a: Vec4, b: Vec4) -> Vec4 {
    Vec4::from_array((Quaternion(a.to_array()) * Quaternion(b.to_array())).0)
}
