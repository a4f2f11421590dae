//! Hair: the pack's shell, with frayed edges, under locks that are combed over it.

use super::{Draft, Finish, Hold, Layer, Paint, Piece, Tint, Vertex, headwear::above_band};
use crate::authored::{
    geometry::{Blend, Graph, Nearest, Surface, border, ramp},
    pack::{ItemName, Pack},
    wardrobe::Wardrobe,
};
use bunraku::{
    Random,
    math::{FloatExt, Vec2, Vec3},
};

/// Short hair grows away from this place on the base mesh.
const WHORL: Vec3 = Vec3::new(0.012, 0.85, 0.01);
/// The width of the picture of strands, in metres.
const STRANDS_WIDTH: f32 = 0.085;
/// Vertex alphas at which every strand is there, and at which none is.
const DENSE: f32 = 2.9;
const BARE: f32 = 0.5;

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
    count: 700,
    segments: 4,
    segment_length: 0.012,
    half_width: 0.006,
    volume: 0.007,
    tousle: 0.3,
};
const LONG: Comb = Comb {
    count: 300,
    segments: 11,
    segment_length: 0.02,
    half_width: 0.008,
    volume: 0.007,
    tousle: 0.06,
};

pub(crate) fn hair(wardrobe: &Wardrobe, item: ItemName, under_hat: bool, levels: u32) -> Piece {
    let is_long = item == ItemName::LongHair;
    let (pack, surface) = (&wardrobe.pack, wardrobe.item(item, if is_long { levels } else { 0 }));
    let mut draft = shell(&surface, is_long);
    let flow = if is_long { along_texture(&surface) } else { from_whorl(&surface) };
    add_locks(&mut draft, &surface, &flow, if is_long { &LONG } else { &SHORT });
    if under_hat {
        tuck_under_hat(&mut draft, pack, &surface);
    }
    Piece::new(pack, Layer::Hair, surface, draft)
}

fn paint(shade: f32, alpha: f32, occlusion: f32) -> Paint {
    Paint {
        shade: Vec3::splat(shade),
        alpha,
        occlusion,
        ..Paint::new(Finish::Hair, Tint::Hair, 0.9)
    }
}

fn shell(surface: &Surface, is_long: bool) -> Draft {
    let (faces, places) = (&surface.quads.points, &surface.neutral.positions);
    let edge = border(faces).into_iter().flatten();
    let length = |a: usize, b: usize| places[a].distance(places[b]);
    let insets = Graph::new(faces, places.len()).distances(edge, 0.1, length);
    let lowest = places.iter().map(|place| place.y).fold(f32::MAX, f32::min);
    Draft::of_faces(
        &surface.quads,
        |_| true,
        |_, point, uv| {
            let (place, mut density) = (places[point], (insets[point] / 0.02).min(1.0));
            let uv = if is_long {
                density = density.min(ramp(lowest + 0.08, lowest + 0.4, place.y));
                uv * Vec2::new(10.0, 5.0)
            } else {
                // Mirrored, so that the angle has no seam.
                let away = place - WHORL;
                Vec2::new(libm::atan2f(away.x.abs(), away.z), away.length() / STRANDS_WIDTH)
            };
            Vertex::new(Blend::point(point as u32), uv, paint(0.8, BARE.lerp(DENSE, density), 0.7))
        },
    )
}

fn from_whorl(surface: &Surface) -> Vec<Vec3> {
    let flow = |&place: &Vec3| {
        let fringe = Vec3::X * -0.45 * ramp(0.08, 0.15, place.z);
        (place - WHORL).normalize_or(Vec3::Z) + fringe - Vec3::Y * ramp(0.83, 0.75, place.y)
    };
    surface.neutral.positions.iter().map(flow).collect()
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

fn add_locks(draft: &mut Draft, surface: &Surface, flow: &[Vec3], comb: &Comb) {
    let shell = Nearest::new(&surface.neutral.positions, &surface.quads);
    let mut random = Random::new(7);
    for _ in 0..comb.count {
        let root = shell.positions[random.below(shell.positions.len())];
        let mut on = shell.to(root, Vec3::ZERO);
        let (stray, height) = (random.between(-1.0..1.0) * comb.tousle, random.between(0.15..1.0));
        let (shade, first_u) = (random.between(0.85..1.3), random.between(0.0..1.0));
        let mut course = Vec::new();
        while course.len() <= comb.segments {
            let (place, normal) =
                (on.of(&shell.positions), on.of(&shell.normals).normalize_or(Vec3::Y));
            let ahead = on.of(flow).reject_from_normalized(normal).normalize_or_zero();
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
                let offset = side * comb.half_width * (1.0 - 0.6 * t * t);
                let uv = Vec2::new(first_u + side * comb.half_width / STRANDS_WIDTH, first_u + t);
                let alpha = if step == 0 { BARE } else { 1.9.lerp(BARE, t * t) };
                let paint = paint(shade.lerp(0.8, (1.0 - t) * (1.0 - t)), alpha, 0.7.lerp(1.0, t));
                let vertex = Vertex::new(shell.to(place + across * offset, normal), uv, paint);
                draft.add(Vertex { lift: 0.0005 + comb.volume * height * t.sqrt(), ..vertex });
            }
        }
        for at in (first..draft.vertices.len() as u32 - 2).step_by(2) {
            draft.triangles.extend([[at, at + 1, at + 3], [at, at + 3, at + 2]]);
        }
    }
}

/// Presses the hair to the scalp at the hat's band, and leaves out what is above.
fn tuck_under_hat(draft: &mut Draft, pack: &Pack, surface: &Surface) {
    let height = |vertex: &Vertex| above_band(vertex.on.of(&surface.neutral.positions));
    for vertex in &mut draft.vertices {
        let hug = ramp(-0.05, -0.004, height(vertex));
        if hug > 0.0 {
            let place = vertex.on.of(&surface.neutral.positions);
            let anchor =
                pack.on_skin.to(place, place - pack.landmarks.eye * Vec3::Y - Vec3::Z * 0.05);
            vertex.hold = Some(Hold { anchor, hug, follow: hug });
            vertex.lift = vertex.lift.lerp(0.002 + 0.2 * vertex.lift, hug);
        }
    }
    let Draft { vertices, triangles } = draft;
    triangles.retain(|triangle| triangle.iter().any(|&it| height(&vertices[it as usize]) < 0.01));
}
