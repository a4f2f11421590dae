//! Locks: ribbons that are combed over a shell of hair, and give it depth and a broken outline.
//! Places are on the base mesh, and lengths in metres.

use super::hair::{FULL, OPENNESS, SKULL, WHORL, above_tips, densities, paint};
use super::{Draft, Finish, Vertex, paint::SHEER};
use crate::authored::geometry::{Blend, Nearest, Surface, ramp};
use bunraku::{
    Random,
    math::{FloatExt, Vec2, Vec3},
};
use std::{collections::BTreeMap, f32::consts::TAU};

/// Roots are spread over cells of this size, however many layers the shell has there.
const ROOT_SPACING: f32 = 0.018;
/// From crest to crest of long hair's waves. `strands.glsl` has the same number.
const WAVELENGTH: f32 = 0.17;
/// The share of its volume that a long lock has on the skull.
const SLEEK: f32 = 0.15;

/// How one kind of lock is combed.
#[derive(Clone, Copy)]
struct Comb {
    count: usize,
    segments: usize,
    segment_length: f32,
    half_width: f32,
    /// As the shell's, which is opaque from 1.
    density: f32,
    /// How far it may stand off the shell, and swing to either side.
    volume: f32,
    wave: f32,
    /// How far its direction may stray, as a tangent.
    tousle: f32,
    /// For each level of detail that has it, the segments that are drawn as one.
    strides: &'static [usize],
}

const SHORT: Comb = Comb {
    count: 520,
    segments: 4,
    segment_length: 0.013,
    half_width: 0.008,
    density: 0.95,
    volume: 0.006,
    wave: 0.0,
    tousle: 0.22,
    strides: &[1, 1],
};
const LONG: Comb = Comb {
    count: 150,
    segments: 17,
    segment_length: 0.023,
    half_width: 0.014,
    density: FULL,
    volume: 0.017,
    wave: 0.007,
    tousle: 0.06,
    strides: &[1, 1, 2, 3],
};
/// A few loose strands over long hair.
const STRAY: Comb = Comb {
    count: 46,
    segments: 12,
    half_width: 0.005,
    density: 0.6,
    volume: 0.027,
    wave: 0.012,
    tousle: 0.16,
    strides: &[1, 1],
    ..LONG
};

struct Head {
    shell: Nearest,
    /// The way that hair falls at each point.
    flow: Vec<Vec3>,
    is_long: bool,
}

/// The locks, from the innermost to the outermost, and their triangles at the coarser levels.
pub(super) fn comb(surface: &Surface, is_long: bool) -> (Draft, Vec<Vec<[u32; 3]>>) {
    let flow = if is_long { along_texture(surface) } else { from_whorl(surface) };
    let head =
        Head { shell: Nearest::new(&surface.neutral.positions, &surface.quads), flow, is_long };
    let combs: &[Comb] = if is_long { &[LONG, STRAY] } else { &[SHORT] };
    let (roots, mut random) = (roots(surface, is_long), Random::new(7));
    let (mut vertices, mut levels) = (Vec::new(), vec![Vec::new(); combs[0].strides.len()]);
    for comb in combs.iter().filter(|_| !roots.is_empty()) {
        for lock in 0..comb.count {
            // Hair from higher up lies over the rest.
            let layer = (lock as f32 + random.between(0.0..1.0)) / comb.count as f32;
            let root = roots[((layer * roots.len() as f32) as usize).min(roots.len() - 1)];
            let course = head.course(root, comb, &mut random);
            if course.len() < 3 {
                continue;
            }
            let (first, last) = (vertices.len(), course.len() - 1);
            vertices.extend(head.ribbon(&course, comb, lock, &mut random));
            for (triangles, &stride) in levels.iter_mut().zip(comb.strides) {
                for row in (0..last).step_by(stride) {
                    let [a, b] = [row, last.min(row + stride)].map(|it| (first + 2 * it) as u32);
                    triangles.extend([[a, a + 1, b + 1], [a, b + 1, b]]);
                }
            }
        }
    }
    (Draft { vertices, triangles: levels.remove(0) }, levels)
}

/// Away from the skull, and from the plumb line under it.
fn outward(place: Vec3) -> Vec3 {
    place - SKULL.with_y(place.y.min(SKULL.y))
}

/// The outermost point of each cell where hair is dense, from the lowest up.
fn roots(surface: &Surface, is_long: bool) -> Vec<Vec3> {
    let mut cells = BTreeMap::new();
    for (&place, density) in surface.neutral.positions.iter().zip(densities(surface, is_long)) {
        if density > 0.6 && (!is_long || above_tips(place) > 0.16) {
            let cell = (place / ROOT_SPACING).floor().as_ivec3();
            let root: &mut Vec3 = cells.entry([cell.y, cell.z, cell.x]).or_insert(place);
            if outward(place).length() > outward(*root).length() {
                *root = place;
            }
        }
    }
    cells.into_values().collect()
}

impl Head {
    /// The shell's normal, but for its folds.
    fn up(&self, on: Blend) -> Vec3 {
        let normal = on.of(&self.shell.normals).normalize_or(Vec3::Y);
        let out = outward(on.of(&self.shell.positions)).normalize_or(Vec3::Y);
        if self.is_long { (out + normal * normal.dot(out)).normalize() } else { normal }
    }

    /// Where a lock lies on the shell.
    fn course(&self, root: Vec3, comb: &Comb, random: &mut Random) -> Vec<Blend> {
        let (stray, end) = (random.between(-1.0..1.0) * comb.tousle, random.between(-0.05..0.06));
        let mut course = vec![self.shell.to(root, Vec3::ZERO)];
        while let Some(&on) = course.last().filter(|_| course.len() <= comb.segments) {
            let (place, up) = (on.of(&self.shell.positions), self.up(on));
            let ahead = on.of(&self.flow).reject_from_normalized(up).normalize_or_zero();
            let mut aim = place + (ahead + ahead.cross(up) * stray) * comb.segment_length;
            if self.is_long {
                // It keeps to the outer layer, and gathers toward the spine.
                aim += up * 0.006 - Vec3::X * (0.025 * place.x * ramp(0.56, 0.44, place.y));
            }
            let next = self.shell.to(aim, if self.is_long { Vec3::ZERO } else { up });
            let is_stuck =
                (next.of(&self.shell.positions) - place).dot(ahead) < 0.4 * comb.segment_length;
            if is_stuck || (self.is_long && above_tips(aim) < end) {
                break;
            }
            course.push(next);
        }
        course
    }

    /// Two vertices for each point of the course. The fraction of U runs across.
    fn ribbon(
        &self,
        course: &[Blend],
        comb: &Comb,
        lock: usize,
        random: &mut Random,
    ) -> Vec<Vertex> {
        let mut path: Vec<_> = course.iter().map(|on| on.of(&self.shell.positions)).collect();
        let (last, passes) = (path.len() - 1, if self.is_long { 3 } else { 0 });
        for step in (0..passes).flat_map(|_| 1..last) {
            path[step] = path[step].midpoint(path[step - 1].midpoint(path[step + 1]));
        }
        let [height, breadth, shade, lag, roll] =
            [0.2..1.0, 0.65..1.2, 0.8..1.35, -0.9..0.9, -0.5..0.5].map(|it| random.between(it));
        let (length, mut vertices) = (last as f32 * comb.segment_length, Vec::new());
        for (step, (&on, &place)) in course.iter().zip(&path).enumerate() {
            let (t, gone) = (step as f32 / last as f32, step as f32 * comb.segment_length);
            let (up, under) = (self.up(on), on.of(&self.shell.positions));
            let ahead = path[last.min(step + 1)] - path[step.saturating_sub(1)];
            let across = ahead.cross(up).normalize_or_zero();
            // Long hair is sleek on the skull, and loosens below it.
            let loose = if self.is_long { ramp(0.8, 0.62, place.y) } else { 0.0 };
            let stand = if self.is_long {
                ramp(0.0, 0.09, gone) * SLEEK.lerp(1.0, loose)
            } else {
                t.sqrt()
            };
            let phase = TAU * place.y / WAVELENGTH + 14.0 * place.x + lag;
            let (swing, swell) = libm::sincosf(phase);
            let rise = 0.0008 + stand * comb.volume * height * (1.0 + 0.25 * loose * swell);
            let middle = (place - under).reject_from_normalized(up)
                + up * (rise + (place - under).dot(up).max(0.0))
                + across * (comb.wave * swing * loose * stand);
            let tip = ramp(length.min(0.13), 0.0, length - gone);
            let half = (across + up * roll * loose * stand)
                * comb.half_width
                * breadth
                * (1.0 - 0.55 * tip);
            let density =
                comb.density * ramp(0.0, (0.2 * length).min(0.05), gone) * (1.0 - tip * tip);
            let paint = paint(
                Finish::Lock,
                0.85.lerp(shade, stand.sqrt()),
                SHEER * density / FULL,
                OPENNESS.lerp(0.6 + 0.4 * height, stand),
            );
            vertices.extend([-1.0, 1.0].map(|side: f32| {
                let along = if self.is_long { gone / 0.14 } else { t };
                let uv = Vec2::new((lock % 61) as f32 + 0.5 + 0.49 * side, along);
                Vertex { offset: middle + half * side, ..Vertex::new(on, uv, paint) }
            }));
        }
        vertices
    }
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
