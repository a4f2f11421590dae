//! Hair: the pack's shell, whose edges thin out into strands, under locks that are combed over it.

use super::{Draft, Finish, Layer, Paint, Piece, Tint, Vertex, hair_fit, paint::SHEER};
use crate::authored::{
    geometry::{Blend, Graph, Nearest, Surface, border, ramp},
    pack::ItemName,
    wardrobe::Wardrobe,
};
use bunraku::{
    Random,
    math::{FloatExt, Vec2, Vec3},
};

/// Short hair grows away from this place on the base mesh.
const WHORL: Vec3 = Vec3::new(0.012, 0.85, 0.01);
/// The middle of the skull.
pub(super) const SKULL: Vec3 = Vec3::new(0.0, 0.745, 0.05);
/// The metres of one unit of U, across the strands.
const STRANDS_WIDTH: f32 = 0.085;
/// The shell is opaque from a density of 1. Its fringe goes on over it up to this one.
const FULL: f32 = 1.3;
/// The levels of detail that have locks.
const LOCK_LEVELS: usize = 2;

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

/// How locks are combed. Lengths are in metres.
struct Comb {
    count: usize,
    segments: usize,
    segment_length: f32,
    half_width: f32,
    /// How far a lock may stand off the shell.
    volume: f32,
    /// How far its direction may stray, as a tangent.
    tousle: f32,
}

const SHORT: Comb = Comb {
    count: 520,
    segments: 4,
    segment_length: 0.013,
    half_width: 0.008,
    volume: 0.006,
    tousle: 0.22,
};
const LONG: Comb = Comb {
    count: 220,
    segments: 10,
    segment_length: 0.024,
    half_width: 0.011,
    volume: 0.006,
    tousle: 0.05,
};

pub(crate) fn hair(wardrobe: &Wardrobe, cut: Cut, tier: Tier, levels: u32) -> Piece {
    let (item, levels) =
        if cut.is_long { (ItemName::LongHair, levels) } else { (ItemName::ShortHair, 0) };
    let (pack, surface) = (&wardrobe.pack, wardrobe.item(item, levels));
    let mut draft = match tier {
        Tier::Locks => locks(&surface, cut.is_long),
        _ => shell(&surface, cut.is_long, tier == Tier::Fringe),
    };
    hair_fit::fit(&mut draft, pack, &surface, &wardrobe.under_hair(item, levels), cut);
    match tier {
        Tier::Core => Piece::new(pack, Layer::Hair, surface, draft),
        Tier::Fringe => Piece::new(pack, Layer::Sheer, surface, draft),
        Tier::Locks => Piece::fine(pack, surface, draft, LOCK_LEVELS),
    }
}

fn paint(finish: Finish, shade: f32, alpha: f32, occlusion: f32) -> Paint {
    Paint { shade: Vec3::splat(shade), alpha, occlusion, ..Paint::new(finish, Tint::Hair, 0.9) }
}

/// 0 at the shell's edges, and [`FULL`] well inside them.
fn densities(surface: &Surface, is_long: bool) -> Vec<f32> {
    let (faces, places) = (&surface.quads.points, &surface.neutral.positions);
    let edge = border(faces).into_iter().flatten();
    let length = |a: usize, b: usize| places[a].distance(places[b]);
    let insets = Graph::new(faces, places.len()).distances(edge, 0.1, length);
    let lowest = places.iter().map(|place| place.y).fold(f32::MAX, f32::min);
    let density = |(inset, place): (f32, &Vec3)| {
        let feather = if is_long { 0.017.lerp(0.028, ramp(0.72, 0.66, place.y)) } else { 0.017 };
        let tips = if is_long { (place.y - lowest - 0.05) / 0.16 } else { FULL };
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
        let paint = paint(Finish::Hair, 0.85, alpha * densities[point], 0.8);
        Vertex { lift, ..Vertex::new(Blend::point(point as u32), uv, paint) }
    })
}

/// Down the meridians, however the shell folds, and swept aside on the brow.
fn from_whorl(surface: &Surface) -> Vec<Vec3> {
    let flow = |(&place, &normal): (&Vec3, &Vec3)| {
        let axis = (WHORL - SKULL).normalize().lerp(Vec3::Y, ramp(0.82, 0.77, place.y));
        let onward = axis.cross(place - SKULL).cross(normal).normalize_or(Vec3::Z);
        onward - Vec3::X * 0.3 * ramp(0.08, 0.15, place.z)
    };
    surface.neutral.positions.iter().zip(&surface.neutral.normals).map(flow).collect()
}

/// The direction in which V grows, at each point.
fn along_texture(surface: &Surface) -> Vec<Vec3> {
    let (quads, places) = (&surface.quads, &surface.neutral.positions);
    let mut flow = vec![Vec3::ZERO; places.len()];
    for (face, corners) in quads.points.iter().zip(&quads.corners) {
        let [a, b, c, d] = face.map(|point| places[point as usize]);
        let [e, f, g, h] = corners.map(|corner| quads.uvs[corner as usize]);
        let (first, second) = (g - e, h - f);
        let along = ((d - b) * first.x - (c - a) * second.x) * first.perp_dot(second).signum();
        face.iter().for_each(|&point| flow[point as usize] += along.normalize_or_zero());
    }
    flow
}

/// Ribbons, from the lowest to the highest. The fraction of U runs across each.
fn locks(surface: &Surface, is_long: bool) -> Draft {
    let (flow, comb) =
        if is_long { (along_texture(surface), LONG) } else { (from_whorl(surface), SHORT) };
    let places = surface.neutral.positions.iter().zip(densities(surface, is_long));
    let roots: Vec<_> = places.filter(|(_, density)| *density > 0.6).map(|it| *it.0).collect();
    let shell = Nearest::new(&surface.neutral.positions, &surface.quads);
    let (mut draft, mut random) = (Draft::default(), Random::new(7));
    for lock in (0..comb.count).filter(|_| !roots.is_empty()) {
        let root = roots[random.below(roots.len())];
        let mut on = shell.to(root, Vec3::ZERO);
        let (stray, height) =
            (random.between(-1.0..1.0) * comb.tousle, (lock as f32 / comb.count as f32).max(0.15));
        let (shade, first_u) = (random.between(0.9..1.25), (lock % 61) as f32);
        let mut course = Vec::new();
        while course.len() <= comb.segments {
            let (place, normal) =
                (on.of(&shell.positions), on.of(&shell.normals).normalize_or(Vec3::Y));
            let ahead = on.of(&flow).reject_from_normalized(normal).normalize_or_zero();
            let across = ahead.cross(normal);
            course.push((place, normal, across));
            on = shell.to(place + (ahead + across * stray) * comb.segment_length, normal);
            if (on.of(&shell.positions) - place).dot(ahead) < 0.4 * comb.segment_length {
                break;
            }
        }
        if course.len() < 3 {
            continue;
        }
        let first = draft.vertices.len() as u32;
        for (step, &(place, normal, across)) in course.iter().enumerate() {
            let t = step as f32 / (course.len() - 1) as f32;
            for side in [-1.0, 1.0] {
                let offset = side * comb.half_width * (1.0 - 0.4 * t * t);
                let uv = Vec2::new(first_u + 0.5 + 0.49 * side, t);
                let alpha = if step == 0 { 0.0 } else { SHEER * 0.7 * (1.0 - t * t) };
                let paint =
                    paint(Finish::Lock, 0.85.lerp(shade, t.sqrt()), alpha, 0.8.lerp(1.0, t));
                let vertex = Vertex::new(shell.to(place + across * offset, normal), uv, paint);
                draft.add(Vertex { lift: 0.0005 + comb.volume * height * t.sqrt(), ..vertex });
            }
        }
        for at in (first..draft.vertices.len() as u32 - 2).step_by(2) {
            draft.triangles.extend([[at, at + 1, at + 3], [at, at + 3, at + 2]]);
        }
    }
    draft
}
