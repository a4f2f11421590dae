//! Garments that are cut from the helper mesh.

use super::{
    Draft, Finish, Hold, Layer, Paint, Piece, Vertex, hems,
    patterns::{Fit, Garment, garments},
};
use crate::{
    Outfit,
    authored::{
        geometry::{Blend, Cage, Corner, Drape, Quads, Surface, border, clip, ramp},
        pack::Pack,
        wardrobe::{SurfaceName, Wardrobe},
    },
};
use bunraku::math::{Vec2, Vec3};
use std::collections::HashMap;

/// Up to this far from a hem, in metres, cloth moves as the skin under it does.
const HELD: f32 = 0.045;
/// From this far on, cloth takes no notice of the skin.
const FREE: f32 = hems::WIDEST;
/// Subdivision draws a curved cage in by about this much.
const SHRINKAGE: f32 = 0.0015;
/// Loose cloth spans hollows from this far below the neck. A swimsuit does so below its straps.
const LOOSE_TOP: f32 = 0.03;
const TIGHT_TOP: f32 = 0.11;
/// How far a swimsuit may leave the body anywhere.
const TIGHT_SLACK: f32 = 0.0015;
/// Long faces would cut into the neck and the chest, so every level keeps a hem that is this near
/// to the middle of them. Of a swimsuit it keeps a rim this wide.
const NECKLINE: f32 = 0.09;
const RIM: f32 = 0.008;
/// How far a hem's facing goes into the skin.
const FACING_DEPTH: f32 = 0.006;
/// How much of the sky it sees there. That of swimwear is pale, or it would speckle the trim.
const FACING_LIGHT: [f32; 2] = [0.15, 0.75];

/// Lets cloth span the trunk's hollows, but hardly those that limbs open and close.
pub(crate) fn drape(pack: &Pack, is_loose: bool) -> Drape {
    let marks = &pack.landmarks;
    let armpit = marks.shoulder - Vec3::Y * 0.09;
    let crotch = Vec3::new(0.0, marks.hip.y - 0.11, 0.02);
    let top = marks.neck.y - if is_loose { LOOSE_TOP } else { TIGHT_TOP };
    let slack = |place: Vec3| {
        let place = place.with_x(place.x.abs());
        let free = ramp(0.05, 0.13, place.distance(armpit))
            * ramp(0.03, 0.12, place.distance(crotch))
            * ramp(top, top - 0.07, place.y);
        let on_trunk = ramp(crotch.y - 0.05, crotch.y + 0.05, place.y) * ramp(0.24, 0.18, place.x);
        let on_bust =
            ramp(marks.ribs.y + 0.03, marks.ribs.y + 0.07, place.y) * ramp(0.0, 0.05, place.z);
        if is_loose {
            0.003 + free * (0.008 + 0.022 * on_trunk)
        } else {
            TIGHT_SLACK + free * (0.004 + 0.009 * on_bust)
        }
    };
    Drape::new(
        &pack.tights.quads,
        pack.tights.fitting.fit(&pack.base).into_iter().map(slack).collect(),
    )
}

/// The helper as a swimsuit wears it. Only its cage is drawn onto the skin, so that its hems stay
/// smooth over each bone.
pub(crate) fn shrunk(pack: &Pack) -> Cage {
    let (mut cage, places) = (pack.tights.clone(), pack.tights.fitting.fit(&pack.base));
    let normals = cage.quads.normals(&places);
    for ((anchor, place), normal) in cage.fitting.anchors.iter_mut().zip(places).zip(normals) {
        // It stands off the bust, and no swimsuit reaches the forearms or the knees.
        let is_on_bust = place.z > 0.09 && (0.33..0.43).contains(&place.y);
        if place.x.abs() < 0.25 && place.y > -0.2 && !is_on_bust {
            *anchor = (pack.on_skin.to(place, normal), normal * SHRINKAGE);
        }
    }
    cage
}

pub(crate) fn outfit(wardrobe: &Wardrobe, outfit: Outfit, levels: u32) -> Piece {
    let (pack, garments) = (&wardrobe.pack, garments(outfit));
    let is_loose = garments.iter().any(|garment| garment.is_loose());
    let surface = wardrobe.surface(SurfaceName::Tights { is_loose }, levels);
    let places = surface.refined(pack.tights.fitting.fit(&pack.base));
    let mut draft = Draft::default();
    for &garment in garments {
        let cutter = Cutter { pack, surface: &surface, places: &places, garment };
        cutter.cut(&wardrobe.depths(garment, levels).on_cloth, &mut draft);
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
    fn cut(&self, depths: &[f32], draft: &mut Draft) {
        let (first_vertex, first, mut known) =
            (draft.vertices.len(), draft.triangles.len(), HashMap::new());
        let whole = self.surface.quads.points.iter().flat_map(|it| Quads::triangles(*it));
        for triangle in whole.flat_map(|it| clip(it, |point| depths[point as usize] > 0.0, true)) {
            let triangle = triangle.map(|corner: Corner<u32>| {
                *known.entry(corner).or_insert_with(|| {
                    let (on, depth) = corner.placed(depths);
                    draft.add(self.vertex(on, depth))
                })
            });
            draft.triangles.push(triangle);
        }
        let hems = border(&draft.triangles[first..]);
        self.measure(draft, first_vertex, &hems);
        face_hems(draft, &hems);
    }

    /// Takes each U from the cloth as it is worn, so that a trim has one width all along.
    fn measure(&self, draft: &mut Draft, first_vertex: usize, edges: &[[u32; 2]]) {
        let worn = |it: &Vertex| it.placed(&self.surface.neutral, &self.pack.base, 1.0).0;
        let ends = |edge: &[u32; 2]| edge.map(|it| worn(&draft.vertices[it as usize]));
        let hem: Vec<_> = edges.iter().map(ends).collect();
        for vertex in draft.vertices[first_vertex..].iter_mut().filter(|it| it.uv.x < 0.025) {
            let place = worn(vertex);
            let near = hem.iter().filter(|it| (it[0].y - place.y).abs() < HELD);
            vertex.uv.x =
                near.map(|it| hems::offset_from(*it, place).length()).fold(HELD, f32::min);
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
        let is_neckline = place.x.abs() < NECKLINE && place.y > self.pack.landmarks.ribs.y + 0.1;
        let is_pinned = is_neckline && depth <= if self.garment.is_loose() { 0.0 } else { RIM };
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
                let occlusion = FACING_LIGHT[usize::from(outer.paint.finish == Finish::Swim)];
                let inner = Vertex {
                    hold: outer.hold.map(|hold| Hold::new(hold.anchor, 1.0, 1.0)),
                    lift: -FACING_DEPTH,
                    paint: Paint { occlusion, ..outer.paint },
                    ..outer
                };
                // The copy makes the hem a seam, which coarser levels do not pull under the skin.
                [outer, inner].map(|vertex| draft.add(vertex))
            })
        });
        draft.triangles.extend(Quads::triangles([outer_b, outer_a, inner_a, inner_b]));
    }
}
