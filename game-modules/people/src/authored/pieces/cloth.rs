//! Garments that are cut from the helper mesh.

use super::{
    Draft, Hold, Layer, Paint, Piece, Vertex,
    patterns::{Fit, Garment, garments},
};
use crate::{
    Outfit,
    authored::{
        geometry::{Blend, Corner, Drape, Quads, Surface, border, clip, ramp},
        pack::Pack,
        wardrobe::{SurfaceName, Wardrobe},
    },
};
use bunraku::math::{Vec2, Vec3};
use std::collections::HashMap;

/// Up to this far from a hem, in metres, cloth is cut by the place of the skin under it.
const TRACED: f32 = 0.014;
/// Up to this far, it moves as that skin does.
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
        let depths: Vec<f32> = (0..self.places.len()).map(|point| self.depth(point)).collect();
        let (first, mut known) = (draft.triangles.len(), HashMap::new());
        let whole = self.surface.quads.points.iter().flat_map(|it| Quads::triangles(*it));
        for triangle in whole.flat_map(|it| clip(it, |point| depths[point as usize] > 0.0, true)) {
            let triangle = triangle.map(|corner: Corner<u32>| {
                *known.entry(corner).or_insert_with(|| {
                    let (on, depth) = corner.placed(&depths);
                    draft.add(self.vertex(on, depth))
                })
            });
            draft.triangles.push(triangle);
        }
        let hems = border(&draft.triangles[first..]);
        face_hems(draft, &hems);
    }

    /// A hem must come down on the very line where the skin ends.
    fn depth(&self, point: usize) -> f32 {
        let at = |place| self.garment.depth(&self.pack.landmarks, place);
        match at(self.places[point]) {
            depth if depth.abs() > TRACED => depth,
            _ => at(self.skin_under(Blend::point(point as u32)).of(&self.pack.base)),
        }
    }

    fn skin_under(&self, on: Blend) -> Blend {
        self.pack.on_skin.to(on.of(self.places), on.of(&self.surface.neutral.normals))
    }

    fn vertex(&self, on: Blend, depth: f32) -> Vertex {
        let place = on.of(self.places);
        let Fit { hug, ease } = self.garment.fit(&self.pack.landmarks, place);
        let hold = (depth < FREE).then(|| {
            Hold::new(self.skin_under(on), hug * ramp(FREE, 0.0, depth), ramp(FREE, HELD, depth))
        });
        let uv = Vec2::new(depth.min(HELD), f32::from(self.garment.is_loose()));
        // Long faces would cut into the chest under a tight neckline, so every level keeps its rim.
        let is_neckline = place.x.abs() < 0.08 && place.y > self.pack.landmarks.ribs.y + 0.1;
        let is_pinned = depth < 0.008 && is_neckline && !self.garment.is_loose();
        Vertex { hold, lift: ease, is_pinned, ..Vertex::new(on, uv, self.garment.paint()) }
    }
}

/// Closes the gap between hems and the skin, so that cloth has a thickness and no one sees under
/// it. The edges' vertices must be held.
pub(super) fn face_hems(draft: &mut Draft, edges: &[[u32; 2]]) {
    let mut known = HashMap::new();
    for &[a, b] in edges {
        let [[outer_a, inner_a], [outer_b, inner_b]] = [a, b].map(|index| {
            *known.entry(index).or_insert_with(|| {
                let outer = draft.vertices[index as usize];
                let inner = Vertex {
                    hold: outer.hold.map(|hold| Hold::new(hold.anchor, 1.0, 1.0)),
                    lift: -FACING_DEPTH,
                    paint: Paint { shade: outer.paint.shade * 0.2, occlusion: 0.0, ..outer.paint },
                    ..outer
                };
                // The copy makes the hem a seam, which coarser levels do not pull under the skin.
                [outer, inner].map(|vertex| draft.add(vertex))
            })
        });
        draft.triangles.extend(Quads::triangles([outer_b, outer_a, inner_a, inner_b]));
    }
}
