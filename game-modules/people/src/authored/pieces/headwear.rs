//! Hats and glasses. They are drawn up on the base mesh, in metres, and tied to the skin nearby,
//! so that they fit any head.

use super::{Draft, Finish, Layer, Paint, Piece, Tint, Vertex};
use crate::{
    Glasses, Hat,
    authored::{
        geometry::{Blend, Cage, Span, Surface, ramp},
        pack::Pack,
    },
};
use bunraku::math::{Vec2, Vec3};
use std::{f32::consts::TAU, sync::Arc};

/// The middle of a hat's band, and the band's axes: to the left, up and forward.
const BAND: Vec3 = Vec3::new(0.0, 0.757, 0.055);
const BAND_AXES: [Vec3; 3] = [Vec3::X, Vec3::new(0.0, 0.98, -0.2), Vec3::new(0.0, 0.2, 0.98)];
/// The skull's reach along those.
const SKULL: Vec3 = Vec3::new(0.076, 0.097, 0.097);
/// The room between the skull and a crown.
const HAT_EASE: f32 = 0.0095;
/// The middle of the left lens, and half of its size.
const LENS: (Vec2, Vec2) = (Vec2::new(0.033, 0.727), Vec2::new(0.0245, 0.018));
const LENS_POINTS: usize = 14;
/// Where the arms of glasses pass the temples.
pub(super) const ARM_HEIGHT: f32 = 0.737;

pub(super) fn above_band(place: Vec3) -> f32 {
    (place - BAND).dot(BAND_AXES[1])
}

/// A place, and the place on the skin that carries it.
type Tied = (Vec3, Blend);

/// A cage that moves with the head.
struct Maker<'a> {
    pack: &'a Pack,
    cage: Cage,
}

impl<'a> Maker<'a> {
    fn new(pack: &'a Pack) -> Self {
        let mut cage = Cage::default();
        cage.quads.uvs.push(Vec2::ZERO);
        // Offsets grow with the head: across the skull, from chin to crown, from back to brow.
        let ends = [
            [Vec3::new(-0.075, 0.76, 0.055), Vec3::new(0.075, 0.76, 0.055)],
            [Vec3::new(0.0, 0.616, 0.13), Vec3::new(0.0, 0.85, 0.055)],
            [Vec3::new(0.0, 0.75, -0.04), Vec3::new(0.0, 0.75, 0.152)],
        ];
        cage.fitting.spans = [0, 1, 2].map(|axis| {
            let ends = ends[axis].map(|end| pack.on_skin.to(end, Vec3::ZERO).points[0]);
            let [a, b] = ends.map(|end| pack.base[end as usize][axis]);
            Some(Span { ends, length: (a - b).abs().max(1e-3) })
        });
        Self { pack, cage }
    }

    fn skin_under(&self, place: Vec3) -> Blend {
        self.pack.on_skin.to(place, place - BAND)
    }

    /// Joins closed rings of equal length, each to the next.
    fn loft(&mut self, rings: &[Vec<Tied>]) {
        let (first, count) = (self.cage.fitting.anchors.len(), rings[0].len());
        for &(place, anchor) in rings.iter().flatten() {
            self.cage.fitting.anchors.push((anchor, place - anchor.of(&self.pack.base)));
            self.cage.weights.push([(self.pack.head, 1.0)]);
        }
        for (ring, i) in (1..rings.len()).flat_map(|ring| (0..count).map(move |i| (ring, i))) {
            let at = |ring: usize, i: usize| (first + ring * count + i % count) as u32;
            self.cage.quads.points.push([
                at(ring - 1, i),
                at(ring, i),
                at(ring, i + 1),
                at(ring - 1, i + 1),
            ]);
            self.cage.quads.corners.push([0; 4]);
        }
    }

    /// A bar of square section. `up` must not lie along it.
    fn bar(&mut self, path: &[Tied], up: Vec3, radius: f32) {
        let ring = |index: usize| {
            let ahead = path[(index + 1).min(path.len() - 1)].0 - path[index.saturating_sub(1)].0;
            let (side, (place, anchor)) = (ahead.cross(up).normalize_or_zero(), path[index]);
            [up, -side, -up, side].map(|it| (place + it * radius, anchor)).to_vec()
        };
        self.loft(&(0..path.len()).map(ring).collect::<Vec<_>>());
    }

    fn finish(self, layer: Layer, look: impl Fn(Vec3) -> (Vec2, Paint)) -> Piece {
        let surface = Arc::new(Surface::new(&self.cage, None, 1, &self.pack.base));
        let draft = Draft::of_faces(
            &surface.quads,
            |_| true,
            |_, point, _| {
                let (uv, paint) = look(surface.neutral.positions[point]);
                Vertex::new(Blend::point(point as u32), uv, paint)
            },
        );
        Piece::new(self.pack, layer, surface, draft)
    }
}

pub(crate) fn hat(pack: &Pack, hat: Hat) -> Piece {
    const AROUND: usize = 24;
    let mut maker = Maker::new(pack);
    let [left, up, forward] = BAND_AXES;
    let toward = |it: Vec3| left * it.x + up * it.y + forward * it.z;
    // `stand` gives the distance out and up from the skull, by how far forward a point faces.
    let ring = |elevation: f32, stand: &dyn Fn(f32) -> Vec2| -> Vec<Tied> {
        let point = |index: usize| {
            let ((x, z), (y, flat)) =
                (libm::sincosf(TAU * index as f32 / AROUND as f32), libm::sincosf(elevation));
            let direction = Vec3::new(x * flat, y, z * flat);
            let anchor = maker.skin_under(BAND + toward(direction * SKULL * 1.04));
            let radius = (anchor.of(&pack.base) - BAND).dot(toward(direction * SKULL).normalize());
            let skull = BAND + toward(direction * SKULL).normalize() * radius;
            (skull + toward(direction) * stand(z).x + up * stand(z).y, anchor)
        };
        (0..AROUND).map(point).collect()
    };
    let reach = |front: f32| match hat {
        Hat::Cap => 0.002 + 0.066 * ramp(0.25, 1.0, front).sqrt(),
        _ => 0.068,
    };
    let brim = |share: f32, rise: f32| {
        ring(0.0, &|front| {
            let sag = if hat == Hat::Cap { 0.22 + 0.9 * (1.0 - front) } else { 0.3 + 0.1 * front };
            Vec2::new(HAT_EASE + reach(front) * share, rise - reach(front) * share * sag)
        })
    };
    let crown = |elevation| ring(elevation, &|_| Vec2::new(HAT_EASE, 0.008 * elevation));
    let mut rings: Vec<_> = [TAU / 4.0, 1.3, 1.0, 0.7, 0.45, 0.2, 0.06].map(crown).into();
    rings.extend(
        [(0.0, 0.002), (0.3, 0.001), (0.95, 0.001), (1.0, -0.001)].map(|(a, b)| brim(a, b)),
    );
    rings.extend([(0.95, -0.003), (0.0, -0.003)].map(|(a, b)| brim(a, b)));
    rings.push(ring(0.0, &|_| Vec2::new(-0.004, 0.0)));
    maker.loft(&rings);
    maker.finish(Layer::Solid, |place| {
        let paint = Paint::new(Finish::Woven, Tint::Accent, 0.9);
        let is_ribbon = hat == Hat::Sun && (0.003..0.022).contains(&above_band(place));
        let shade = Vec3::splat(if is_ribbon { 0.12 } else { 1.0 });
        (Vec2::new((above_band(place) + 0.003).abs(), 0.0), Paint { shade, ..paint })
    })
}

/// The outline of one lens, shrunk to `size`, from the nose upward.
fn outline(maker: &Maker<'_>, side: f32, size: f32) -> Vec<Tied> {
    let anchor = maker.skin_under(Vec3::new(0.031 * side, 0.742, 0.15));
    let point = |index: usize| {
        let (y, x) = libm::sincosf(TAU * index as f32 / LENS_POINTS as f32);
        let squared = Vec2::new(-x, y) / (x.powi(4) + y.powi(4)).sqrt().sqrt().sqrt();
        let offset = squared * LENS.1 * Vec2::new(1.0 + 0.1 * y, 1.0) * size;
        let flat = LENS.0 + offset;
        let depth = 0.162 - 2.6 * flat.x * flat.x - 3.0 * offset.y * offset.y;
        (Vec3::new(flat.x * side, flat.y, depth), anchor)
    };
    (0..LENS_POINTS).map(point).collect()
}

pub(crate) fn frame(pack: &Pack, glasses: Glasses) -> Piece {
    let mut maker = Maker::new(pack);
    let radius = if glasses == Glasses::Dark { 0.003 } else { 0.0019 };
    let rims = [1.0, -1.0].map(|side| outline(&maker, side, 1.0));
    for (side, rim) in [1.0, -1.0].into_iter().zip(&rims) {
        maker.bar(&[&rim[..], &rim[..2]].concat(), Vec3::Z, radius);
        let arm = [
            [0.065, ARM_HEIGHT - 0.002, 0.147],
            [0.068, ARM_HEIGHT, 0.11],
            [0.0745, ARM_HEIGHT, 0.07],
            [0.077, ARM_HEIGHT, 0.045],
            [0.074, 0.722, 0.028],
        ];
        let tied =
            arm.map(|[x, y, z]| Vec3::new(x * side, y, z)).map(|it| (it, maker.skin_under(it)));
        maker.bar(&[&[rim[LENS_POINTS / 2 - 1]], &tied[..]].concat(), Vec3::Y, radius);
    }
    let (left, right) = (rims[0][1], rims[1][1]);
    let arch = |(place, anchor): Tied| {
        (place * Vec3::new(0.4, 1.0, 1.0) + Vec3::splat(0.0015).with_x(0.0), anchor)
    };
    maker.bar(&[left, arch(left), arch(right), right], Vec3::Y, radius);
    maker.finish(Layer::Solid, |_| {
        (Vec2::ZERO, Paint::plain(Finish::Smooth, Vec3::splat(0.015), 0.3))
    })
}

pub(crate) fn lenses(pack: &Pack, glasses: Glasses) -> Piece {
    let mut maker = Maker::new(pack);
    for side in [1.0, -1.0] {
        let mut rings = [0.0, 0.5, 1.0].map(|size| outline(&maker, side, size));
        if side > 0.0 {
            rings.reverse();
        }
        maker.loft(&rings);
    }
    let alpha = if glasses == Glasses::Dark { 0.94 } else { 0.06 };
    let paint = Paint { alpha, ..Paint::plain(Finish::Lens, Vec3::splat(0.004), 0.08) };
    maker.finish(Layer::Sheer, |_| (Vec2::ZERO, paint))
}
