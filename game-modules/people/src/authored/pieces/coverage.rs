//! Which skin a fitted item covers: that which has its cloth straight above it.
//!
//! The file's own list of hidden vertices leaves a wide margin, and is only the start.

use super::{Paint, fitted};
use crate::authored::{
    geometry::{Graph, Quads, ramp},
    pack::ItemName,
    wardrobe::Wardrobe,
};
use bunraku::math::{FloatExt, Vec3};

/// No depth counts for more than this either way, in metres.
pub(super) const DEEPEST: f32 = 0.05;
/// The farthest that cloth stands off the skin; and a skirt, off the far leg.
const WIDEST_GAP: f32 = 0.05;
const SKIRT_GAP: f32 = 0.45;
/// How much farther than under cut clothes the skin goes on: under a hem that is turned in, and
/// under a skirt.
const HEM_TUCK: f32 = 0.004;
const SKIRT_TUCK: f32 = 0.025;
/// It ends sooner where it folds, or turns inside a collar, and so could cross the cloth.
const GROIN_TUCK: f32 = -0.008;
const ARMPIT_TUCK: f32 = -0.006;
const COLLAR_TUCK: f32 = -0.002;
/// Cloth may lie this far under the skin.
const SUNKEN: f32 = 0.01;

/// The garment at one vertex of the body.
#[derive(Clone, Copy)]
pub(super) struct Cover {
    /// The metres to its hem: positive under it, and negative beside it.
    pub(super) depth: f32,
    pub(super) paint: Paint,
    /// Whether one can look in this far, so that the lining must go on.
    pub(super) is_lined: bool,
}

struct Face {
    corners: [Vec3; 4],
    middle: Vec3,
    radius_squared: f32,
    facing: Vec3,
    paint: Paint,
}

impl Face {
    fn new((corners, paint): ([Vec3; 4], Paint)) -> Self {
        let ([a, b, c, d], middle) = (corners, corners.iter().sum::<Vec3>() / 4.0);
        let radius_squared =
            corners.iter().map(|it| it.distance_squared(middle)).fold(0.0, f32::max);
        Self {
            corners,
            middle,
            radius_squared,
            facing: (c - a).cross(d - b).normalize_or_zero(),
            paint,
        }
    }

    /// Whether a ray comes out through it within `reach`.
    fn is_pierced(&self, origin: Vec3, way: Vec3, reach: f32) -> bool {
        let offset = self.middle - origin;
        let (along, slant) = (offset.dot(way), self.facing.dot(way));
        if offset.length_squared() - along * along > self.radius_squared || slant < 0.1 {
            return false;
        }
        let encloses = |triangle: [u32; 3]| {
            let [a, b, c] = triangle.map(|it| self.corners[it as usize] - origin);
            [(a, b), (b, c), (c, a)].iter().all(|(from, to)| from.cross(*to).dot(way) >= 0.0)
        };
        (-SUNKEN..reach).contains(&(offset.dot(self.facing) / slant))
            && Quads::triangles([0, 1, 2, 3]).into_iter().any(encloses)
    }
}

/// One for each vertex of the body, unless the item has no hem on it.
pub(super) fn covers(wardrobe: &Wardrobe, item: ItemName, levels: u32) -> Vec<Option<Cover>> {
    let (pack, skin) = (&wardrobe.pack, &wardrobe.pack.on_skin);
    let faces: Vec<_> = fitted::worn(wardrobe, item, levels).into_iter().map(Face::new).collect();
    let cloth_over = |from: usize, to: usize, share: f32| {
        let [place, normal] =
            [&skin.positions, &skin.normals].map(|it| it[from].lerp(it[to], share));
        let (way, reach) = match item == ItemName::Elegant && place.y < pack.landmarks.hip.y {
            true => (normal.with_y(0.0), SKIRT_GAP),
            false => (normal, WIDEST_GAP),
        };
        let way = way.normalize_or_zero();
        faces.iter().find(|face| face.is_pierced(place, way, reach)).map(|face| face.paint)
    };

    let graph = Graph::new(&pack.skin.quads.points, skin.positions.len());
    let mut is_covered = pack.item(item).hides[..skin.positions.len()].to_vec();
    let mut open: Vec<_> = (0..is_covered.len()).filter(|it| is_covered[*it]).collect();
    let mut hem = Vec::new();
    while let Some(from) = open.pop() {
        for to in graph.neighbours(from as u32).iter().map(|it| *it as usize) {
            if is_covered[to] {
                continue;
            } else if cloth_over(from, to, 1.0).is_some() {
                is_covered[to] = true;
                open.push(to);
                continue;
            }
            let (mut share, mut paint) = (0.0, cloth_over(from, to, 0.0));
            for step in [0.5, 0.25, 0.125, 0.0625] {
                if let Some(found) = cloth_over(from, to, share + step) {
                    (share, paint) = (share + step, Some(found));
                }
            }
            let place = skin.positions[from].lerp(skin.positions[to], share + 0.03);
            hem.extend(paint.map(|paint| (place, paint)));
        }
    }

    let marks = &pack.landmarks;
    let cover = |(place, is_covered): (&Vec3, bool)| {
        let gaps = hem.iter().map(|(at, paint)| (at.distance_squared(*place), paint));
        let (gap, &paint) = gaps.min_by(|a, b| a.0.total_cmp(&b.0))?;
        let (gap, hip) = (gap.sqrt(), marks.hip.y);
        let is_lined = item == ItemName::Elegant && place.y < hip + 0.02;
        let is_tight = f32::from(item == ItemName::Sport);
        let tuck = (HEM_TUCK.lerp(GROIN_TUCK, is_tight * marks.by_groin(*place)))
            .lerp(ARMPIT_TUCK, marks.by_armpit(*place))
            .lerp(COLLAR_TUCK, ramp(-0.05, -0.02, place.y - marks.neck.y));
        let (tuck, paint) =
            if is_lined { (SKIRT_TUCK, fitted::paint(item, false)) } else { (tuck, paint) };
        let depth = if is_covered { gap } else { -gap } - tuck;
        Some(Cover { depth: depth.clamp(-DEEPEST, DEEPEST), paint, is_lined })
    };
    skin.positions.iter().zip(is_covered).map(cover).collect()
}
