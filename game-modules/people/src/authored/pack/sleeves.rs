//! Fits short, tight sleeves to the armpits anew.
//!
//! The file fits some of their points to the ribs, and lets them sag between those and the arm.
//! A raised arm would draw that out as a flap, and a lowered one would come through it.

use crate::authored::geometry::{Cage, Nearest, Rows, ramp};
use bunraku::math::Vec3;

/// From the shoulder to the armpit, in metres.
const ARMPIT: Vec3 = Vec3::new(0.0, -0.09, 0.0);
/// Points this near to it are fitted anew. The nearest come to lie [`GAP`] above the skin.
const REACH: f32 = 0.1;
const SNUG: f32 = 0.05;
const GAP: f32 = 0.002;

/// Ties each point by an armpit to the nearest skin that faces its own way.
pub(super) fn refit(
    cage: &mut Cage,
    base: &[Vec3],
    (skin, weights): (&Nearest, &Rows),
    shoulder: Vec3,
) {
    let places = cage.fitting.fit(base);
    let (normals, scale) = (cage.quads.normals(&places), cage.fitting.scale(base));
    for ((anchor, place), normal) in cage.fitting.anchors.iter_mut().zip(places).zip(normals) {
        let distance = place.with_x(place.x.abs()).distance(shoulder + ARMPIT);
        if distance < REACH {
            let under = skin.to(place, normal);
            let snug = under.of(&skin.normals) * GAP;
            let offset = (place - under.of(base)).lerp(snug, ramp(REACH, SNUG, distance));
            *anchor = (under, offset / scale);
        }
    }
    cage.weights = cage.fitting.weights(weights);
}
