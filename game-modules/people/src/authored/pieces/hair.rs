//! Hair: the pack's shell, whose edges thin out into strands, under locks that are combed over it.

use super::{Draft, Finish, Layer, Paint, Piece, Tint, Vertex, hair_fit, locks, paint::SHEER};
use crate::authored::{
    geometry::{Blend, Graph, Surface, border, ramp},
    pack::ItemName,
    wardrobe::Wardrobe,
};
use bunraku::math::{FloatExt, Vec2, Vec3};

/// Short hair grows away from this place on the base mesh.
pub(super) const WHORL: Vec3 = Vec3::new(0.012, 0.85, 0.01);
/// The middle of the skull.
pub(super) const SKULL: Vec3 = Vec3::new(0.0, 0.745, 0.05);
/// The metres of one unit of U, across the strands.
const STRANDS_WIDTH: f32 = 0.085;
/// The height that long hair ends at over the spine, and how that rises with the square of X.
const TIPS: f32 = 0.24;
const ROUNDING: f32 = 8.0;
/// How much of the sky the shell sees, and how much where long locks hang over it.
pub(super) const OPENNESS: f32 = 0.8;
const UNDER_LOCKS: f32 = 0.5;
/// The shell is opaque from a density of 1. Its fringe goes on over it up to this one.
pub(super) const FULL: f32 = 1.3;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct Cut {
    pub(crate) is_long: bool,
    pub(crate) under_hat: bool,
}

/// Only the core is opaque and casts a shadow. The rest is blended over it, in this order.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Tier {
    Core,
    Fringe,
    Locks,
}

impl Tier {
    pub(crate) const ALL: [Self; 3] = [Self::Core, Self::Fringe, Self::Locks];
}

pub(crate) fn hair(wardrobe: &Wardrobe, cut: Cut, tier: Tier, levels: u32) -> Piece {
    let (item, levels) =
        if cut.is_long { (ItemName::LongHair, levels) } else { (ItemName::ShortHair, 0) };
    let (pack, surface) = (&wardrobe.pack, wardrobe.item(item, levels));
    let (Draft { mut vertices, triangles }, coarser) = match tier {
        Tier::Locks => locks::comb(&surface, cut.is_long),
        _ => (shell(&surface, cut.is_long, tier == Tier::Fringe), Vec::new()),
    };
    hair_fit::fit(&mut vertices, pack, &surface, &wardrobe.under_hair(item, levels), cut);
    let mut levels: Vec<_> = [triangles].into_iter().chain(coarser).collect();
    if cut.under_hat {
        levels.iter_mut().for_each(|it| hair_fit::trim_to_hat(it, &vertices, &surface));
    }
    let layer = match tier {
        Tier::Core => Layer::Hair,
        Tier::Fringe => Layer::Sheer,
        Tier::Locks => return Piece::sheer(pack, surface, vertices, levels),
    };
    Piece::new(pack, layer, surface, Draft { vertices, triangles: levels.swap_remove(0) })
}

/// How far a place is above the line that long hair is cut along, which is lowest in the middle.
pub(super) fn above_tips(place: Vec3) -> f32 {
    place.y - TIPS - ROUNDING * place.x * place.x
}

pub(super) fn paint(finish: Finish, shade: f32, alpha: f32, occlusion: f32) -> Paint {
    Paint { shade: Vec3::splat(shade), alpha, occlusion, ..Paint::new(finish, Tint::Hair, 0.9) }
}

/// 0 at the shell's edges, and [`FULL`] well inside them.
pub(super) fn densities(surface: &Surface, is_long: bool) -> Vec<f32> {
    let (faces, places) = (&surface.quads.points, &surface.neutral.positions);
    let edge = border(faces).into_iter().flatten();
    let length = |a: usize, b: usize| places[a].distance(places[b]);
    let insets = Graph::new(faces, places.len()).distances(edge, 0.1, length);
    let density = |(inset, place): (f32, &Vec3)| {
        let feather = if is_long { 0.017.lerp(0.028, ramp(0.72, 0.66, place.y)) } else { 0.017 };
        let tips = if is_long { (above_tips(*place) - 0.02) / 0.13 } else { FULL };
        (inset / feather).min(tips).clamp(0.0, FULL)
    };
    insets.into_iter().zip(places).map(density).collect()
}

fn shell(surface: &Surface, is_long: bool, is_fringe: bool) -> Draft {
    let (places, densities) = (&surface.neutral.positions, densities(surface, is_long));
    let keeps = |face: usize| {
        let mut own = surface.quads.points[face].iter().map(|it| densities[*it as usize]);
        own.any(|density| if is_fringe { density < FULL } else { density > 1.0 })
    };
    Draft::of_faces(&surface.quads, keeps, |_, point, uv| {
        let uv = if is_long {
            uv * Vec2::new(10.0, 5.0)
        } else {
            // Mirrored, so that the angle has no seam.
            let away = places[point] - WHORL;
            Vec2::new(libm::atan2f(away.x.abs(), away.z), away.length() / STRANDS_WIDTH)
        };
        let (alpha, lift) = if is_fringe { (SHEER / FULL, 0.0002) } else { (0.5, 0.0) };
        // What shows between long locks lies in their shade.
        let depth = f32::from(is_long) * ramp(0.8, 0.68, places[point].y);
        let paint =
            paint(Finish::Hair, 0.85, alpha * densities[point], OPENNESS.lerp(UNDER_LOCKS, depth));
        Vertex { lift, ..Vertex::new(Blend::point(point as u32), uv, paint) }
    })
}
