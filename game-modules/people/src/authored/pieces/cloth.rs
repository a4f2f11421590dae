//! Garments that are cut from the helper mesh.

use super::{
    Draft, Hold, Layer, Paint, Piece, Vertex,
    patterns::{Fit, Garment, garments},
};
use crate::{
    Outfit,
    authored::{
        geometry::{Blend, Drape, Quads, Surface, border, ramp},
        pack::Pack,
        wardrobe::{SurfaceName, Wardrobe},
    },
};
use bunraku::math::{Vec2, Vec3};
use std::collections::HashMap;

/// Up to this far from a hem there may be skin under the cloth, in metres.
const HELD: f32 = 0.045;
/// From this far on, cloth takes no notice of the skin.
const FREE: f32 = 0.08;
/// How far a hem's facing goes into the skin.
const FACING_DEPTH: f32 = 0.006;

/// Lets cloth span the trunk's hollows, but hardly those that limbs open and close.
pub(crate) fn drape(pack: &Pack, is_loose: bool) -> Drape {
    let marks = &pack.landmarks;
    let armpit = marks.shoulder - Vec3::Y * 0.09;
    let crotch = Vec3::new(0.0, marks.hip.y - 0.11, 0.02);
    let slack = |place: Vec3| {
        let place = place.with_x(place.x.abs());
        let free = ramp(0.05, 0.13, place.distance(armpit))
            * ramp(0.03, 0.12, place.distance(crotch))
            * ramp(marks.neck.y - 0.03, marks.neck.y - 0.1, place.y);
        let on_trunk = ramp(crotch.y - 0.05, crotch.y + 0.05, place.y) * ramp(0.24, 0.18, place.x);
        0.003 + free * if is_loose { 0.008 + 0.022 * on_trunk } else { 0.011 }
    };
    Drape::new(
        &pack.tights.quads,
        pack.tights.fitting.fit(&pack.base).into_iter().map(slack).collect(),
    )
}

pub(crate) fn outfit(wardrobe: &Wardrobe, outfit: Outfit, levels: u32) -> Piece {
    let (pack, garments) = (&wardrobe.pack, garments(outfit));
    let is_loose = garments.iter().any(|garment| garment.is_loose());
    let surface = wardrobe.surface(SurfaceName::Tights { is_loose }, levels);
    let places = surface.refined(pack.tights.fitting.fit(&pack.base));
    let mut draft = Draft::default();
    for &garment in garments {
        Cutter { pack, surface: &surface, places: &places, garment }.cut(&mut draft);
    }
    Piece::new(pack, Layer::Solid, surface, draft)
}

struct Cutter<'a> {
    pack: &'a Pack,
    surface: &'a Surface,
    /// The surface's points before draping.
    places: &'a [Vec3],
    garment: Garment,
}

impl Cutter<'_> {
    fn cut(&self, draft: &mut Draft) {
        let depth = |place: &Vec3| self.garment.depth(&self.pack.landmarks, *place);
        let depths: Vec<f32> = self.places.iter().map(depth).collect();
        let mut known = HashMap::new();
        // With one point twice, the vertex there; else the one at the hem between the two.
        let mut vertex = |draft: &mut Draft, inside: u32, outside: u32| {
            *known.entry((inside, outside)).or_insert_with(|| {
                let (from, to) = (depths[inside as usize], depths[outside as usize]);
                let (t, depth) =
                    if inside == outside { (0.0, from) } else { (from / (from - to), 0.0) };
                let on = Blend { points: [inside, outside, outside], shares: [1.0 - t, t, 0.0] };
                draft.add(self.vertex(on, depth))
            })
        };
        let first = draft.triangles.len();
        for [a, b, c] in self.surface.quads.points.iter().flat_map(|it| Quads::triangles(*it)) {
            let mut outline = Vec::new();
            for (from, to) in [(a, b), (b, c), (c, a)] {
                let [from_is_in, to_is_in] = [from, to].map(|it| depths[it as usize] > 0.0);
                if from_is_in {
                    outline.push(vertex(draft, from, from));
                }
                if from_is_in != to_is_in {
                    let (inside, outside) = if from_is_in { (from, to) } else { (to, from) };
                    outline.push(vertex(draft, inside, outside));
                }
            }
            draft
                .triangles
                .extend((2..outline.len()).map(|i| [outline[0], outline[i - 1], outline[i]]));
        }
        let hems = border(&draft.triangles[first..]);
        face_hems(draft, &hems);
    }

    fn vertex(&self, on: Blend, depth: f32) -> Vertex {
        let place = on.of(self.places);
        let Fit { hug, ease } = self.garment.fit(&self.pack.landmarks, place);
        let hold = (depth < FREE).then(|| Hold {
            anchor: self.pack.on_skin.to(place, on.of(&self.surface.neutral.normals)),
            hug: hug * ramp(FREE, 0.0, depth),
            follow: ramp(FREE, HELD, depth),
        });
        let uv = Vec2::new(depth.min(HELD), f32::from(self.garment.is_loose()));
        Vertex { hold, lift: ease, ..Vertex::new(on, uv, self.garment.paint()) }
    }
}

/// Closes the gap between hems and the skin, so that cloth has a thickness and no one sees under
/// it. The edges' vertices must be held.
pub(super) fn face_hems(draft: &mut Draft, edges: &[[u32; 2]]) {
    let mut known = HashMap::new();
    for &[a, b] in edges {
        let [inner_a, inner_b] = [a, b].map(|index| {
            *known.entry(index).or_insert_with(|| {
                let outer = draft.vertices[index as usize];
                draft.add(Vertex {
                    hold: outer.hold.map(|hold| Hold { hug: 1.0, follow: 1.0, ..hold }),
                    lift: -FACING_DEPTH,
                    paint: Paint { shade: outer.paint.shade * 0.2, occlusion: 0.0, ..outer.paint },
                    ..outer
                })
            })
        });
        draft.triangles.extend(Quads::triangles([b, a, inner_a, inner_b]));
    }
}
