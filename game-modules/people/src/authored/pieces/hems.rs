//! Makes a pattern's edge a fair curve on the body, and measures all depths from that.
//!
//! A pattern alone has corners, and wavers where the body runs along its cut.

use super::patterns::Garment;
use crate::authored::{
    geometry::{Corner, Nearest, Quads, Surface},
    pack::Pack,
};
use bunraku::math::Vec3;

/// No depth counts for more than this either way, in metres.
pub(super) const WIDEST: f32 = 0.08;
/// A hem is averaged over this far to either side.
const FAIRING: f32 = 0.034;
/// This near to it, the hem and not the pattern says which side a point is on.
const NEAR: f32 = 0.015;
/// Skin that is this near to a hem takes its depth from the cloth.
const TRACED: f32 = 0.05;

/// A piece of a hem. The cloth is on its left.
pub(super) type Stitch = [Vec3; 2];

/// The metres to a garment's hem: positive under it, and negative beside it.
pub(crate) struct Depths {
    /// For each point of the helper.
    pub(super) on_cloth: Vec<f32>,
    /// For each vertex of the body.
    pub(super) on_skin: Vec<f32>,
}

impl Depths {
    pub(crate) fn new(pack: &Pack, helper: &Surface, garment: Garment) -> Self {
        let rough = |place: &Vec3| garment.depth(&pack.landmarks, *place);
        let cloth =
            Nearest::new(&helper.refined(pack.tights.fitting.fit(&pack.base)), &helper.quads);
        let pattern: Vec<_> = cloth.positions.iter().map(rough).collect();
        let hem = faired(&trace(&helper.quads, &cloth.positions, &pattern));

        let mut on_cloth: Vec<_> = pattern.iter().map(|it| WIDEST.copysign(*it)).collect();
        let mut is_traced = vec![false; pack.on_skin.positions.len()];
        for &[from, to] in &hem {
            cloth.each_within(from, WIDEST, |point| {
                let offset = offset_from([from, to], cloth.positions[point]);
                let distance = offset.length();
                if distance < on_cloth[point].abs() {
                    let inward = cloth.normals[point].cross(to - from).normalize_or_zero();
                    on_cloth[point] = if distance < NEAR {
                        distance.copysign(offset.dot(inward))
                    } else {
                        distance.copysign(pattern[point])
                    };
                }
            });
            pack.on_skin.each_within(from, TRACED, |point| is_traced[point] = true);
        }
        let skin = pack.on_skin.positions.iter().zip(&pack.on_skin.normals).zip(is_traced);
        let on_skin = skin.map(|((place, normal), is_traced)| match is_traced {
            true => {
                cloth.to(*place, *normal).scaled(1.0).map(|it| on_cloth[it.0 as usize] * it.1).sum()
            }
            false => TRACED.copysign(rough(place)),
        });
        Self { on_skin: on_skin.collect(), on_cloth }
    }
}

/// From the nearest point of a stitch.
pub(super) fn offset_from([from, to]: Stitch, place: Vec3) -> Vec3 {
    let (along, offset) = (to - from, place - from);
    offset - along * (offset.dot(along) / along.length_squared().max(1e-12)).clamp(0.0, 1.0)
}

/// Where the depths are 0.
fn trace(quads: &Quads, places: &[Vec3], depths: &[f32]) -> Vec<Stitch> {
    let is_deep = |point: u32| depths[point as usize] > 0.0;
    let stitch = |[a, b, c]: [u32; 3]| {
        let sides = [(a, b), (b, c), (c, a)];
        let leaving = sides.iter().find(|it| is_deep(it.0) && !is_deep(it.1))?;
        let entering = sides.iter().find(|it| !is_deep(it.0) && is_deep(it.1))?;
        let ends = [Corner(leaving.0, leaving.1), Corner(entering.1, entering.0)];
        Some(ends.map(|end| end.placed(depths).0.of(places)))
    };
    quads.points.iter().flat_map(|it| Quads::triangles(*it)).filter_map(stitch).collect()
}

/// The far side of a strap runs the other way, and has no say.
fn faired(hem: &[Stitch]) -> Vec<Stitch> {
    let fair = |place: Vec3, way: Vec3| {
        let (mut sum, mut total) = (Vec3::ZERO, 1e-9);
        for &[from, to] in hem {
            let offset = from.midpoint(to) - place;
            let nearness = 1.0 - offset.length_squared() / (FAIRING * FAIRING);
            if nearness > 0.0 && (to - from).normalize_or_zero().dot(way) > -0.6 {
                let weight = nearness * nearness * from.distance(to);
                (sum, total) = (sum + offset * weight, total + weight);
            }
        }
        place + sum / total
    };
    let long = hem.iter().filter(|[from, to]| from.distance(*to) > 2e-4);
    long.map(|ends| ends.map(|end| fair(end, (ends[1] - ends[0]).normalize()))).collect()
}
