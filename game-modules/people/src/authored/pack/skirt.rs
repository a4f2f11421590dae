//! Hangs a skirt from the thighs.
//!
//! The weights of the nearest skin would tear it between the legs, and fold it at the knees.

use crate::authored::geometry::{Cage, Rows, ramp};
use bunraku::math::{FloatExt, Vec3};

/// The share of the thighs' rise that the cloth between them stays behind, and so sags into a lap.
const LAG: f32 = 0.2;
/// From the middle to where it moves with one thigh alone, in metres: at the hips, and at the hem.
const HALF_GAPS: [f32; 2] = [0.08, 0.115];

/// Below the hips, gives each side of the cage to its thigh, and spans the gap between them evenly.
pub(super) fn hang(cage: &mut Cage, base: &[Vec3], [left, right]: [usize; 2], hip_height: f32) {
    let mut weights = Rows::default();
    for (place, own) in cage.fitting.fit(base).into_iter().zip(cage.weights.rows()) {
        let drop = hip_height - place.y;
        // The lap folds at the groin, and the seat only under the buttocks.
        let (front, half_gap) =
            (ramp(-0.06, 0.06, place.z), HALF_GAPS[0].lerp(HALF_GAPS[1], ramp(0.1, 0.36, drop)));
        let lag = LAG * front * ramp(half_gap, 0.0, place.x.abs());
        let hung = ramp(0.02, 0.22.lerp(0.12, front), drop) * (1.0 - lag);
        let on_left = ramp(-half_gap, half_gap, place.x);
        let thighs = [(left as u32, hung * on_left), (right as u32, hung * (1.0 - on_left))];
        weights.push(own.iter().map(|&(joint, it)| (joint, it * (1.0 - hung))).chain(thighs));
    }
    cage.weights = weights;
}
