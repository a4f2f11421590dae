//! The skin that clothes leave bare. It ends just inside each hem, so none is there to poke through.
//!
//! From its edge a lining of the garment's own cloth goes on a little way, which leaves no gap.

use super::coverage::{self, Cover, DEEPEST};
use super::{
    Draft, Finish, Garment, Layer, Paint, Piece, Tint, Vertex, complexion, fitted, patterns,
};
use crate::{
    Outfit,
    authored::{
        geometry::{Corner, Quads, clip, ramp},
        pack::{ItemName, Pack},
        wardrobe::{SurfaceName, Wardrobe},
    },
};
use bunraku::math::{FloatExt, Vec2, Vec3};
use std::collections::HashMap;

/// The skin goes this far under a hem, in metres.
const TUCK: f32 = 0.004;
/// It goes less far under a swimsuit, which leaves it no room, and least where it folds.
const SWIM_TUCK: f32 = 0.002;
const GROIN_TUCK: f32 = -0.001;
/// A hem presses the skin in by this much at its end, and over this width.
const DIP: f32 = 0.0035;
const GROIN_DIP: f32 = 0.001;
const DIP_WIDTH: f32 = 0.016;
/// How far the lining goes on from there.
const UNDERLAP: f32 = 0.014;
/// How far it sinks into the body over that way.
const SINKING: f32 = 0.004;
/// Its V, which no outer cloth has. `cloth.glsl` has the same number.
pub(crate) const LINING_SLACK: f32 = 0.25;
/// Faces wholly above this height on the base mesh are the head, which no garment reaches.
const HEAD_START: f32 = 0.635;
const CHIN: f32 = 0.1;

impl Cover {
    fn none() -> Self {
        Self { depth: -DEEPEST, paint: Paint::new(Finish::Knit, Tint::Top, 0.9), is_lined: false }
    }

    fn or_deeper(self, other: Self) -> Self {
        if other.depth > self.depth { other } else { self }
    }
}

fn is_on_head(pack: &Pack, place: Vec3) -> bool {
    place.y > HEAD_START || (place.z > CHIN && place.y > pack.landmarks.neck.y)
}

pub(crate) fn head(wardrobe: &Wardrobe, levels: u32) -> Piece {
    skin(wardrobe, &vec![Cover::none(); wardrobe.pack.on_skin.positions.len()], true, levels)
}

pub(crate) fn body(wardrobe: &Wardrobe, outfit: Outfit, shoes: bool, levels: u32) -> Piece {
    let (pack, garments) = (&wardrobe.pack, patterns::garments(outfit));
    let cuts: Vec<_> =
        garments.iter().map(|it| (*it, wardrobe.depths(*it, levels.max(1)))).collect();
    let items = fitted::item_of(outfit).into_iter().chain(shoes.then_some(ItemName::Shoes));
    let items: Vec<_> = items.map(|item| coverage::covers(wardrobe, item, levels.min(1))).collect();
    let cover = |(point, &place): (usize, &Vec3)| {
        let tuck = |garment: Garment| match garment {
            Garment::Trunks => SWIM_TUCK,
            _ if garment.is_loose() => TUCK,
            _ => SWIM_TUCK.lerp(GROIN_TUCK, pack.landmarks.by_groin(place)),
        };
        let cut = cuts.iter().map(|(garment, depths)| Cover {
            depth: depths.on_skin[point] + TUCK - tuck(*garment),
            paint: garment.paint(),
            is_lined: false,
        });
        let all = cut.chain(items.iter().filter_map(|covers| covers[point]));
        all.filter(|_| !is_on_head(pack, place)).fold(Cover::none(), Cover::or_deeper)
    };
    let covers: Vec<_> = pack.on_skin.positions.iter().enumerate().map(cover).collect();
    skin(wardrobe, &covers, false, levels)
}

fn skin(wardrobe: &Wardrobe, covers: &[Cover], is_head: bool, levels: u32) -> Piece {
    let (pack, complexion) = (&wardrobe.pack, wardrobe.complexion());
    let surface = wardrobe.surface(SurfaceName::Skin, levels);
    let depths = surface.refined(covers.iter().map(|it| it.depth.min(DEEPEST) - TUCK).collect());
    let shades = surface.refined(complexion.shades.clone());
    let finishes = surface.refined(complexion.finishes.clone());
    // Each end of the corner is a point, and its texture coordinates.
    let vertex = |Corner(from, to): Corner<(u32, u32)>, lining: Option<Paint>| {
        let (on, depth) = Corner(from.0, to.0).placed(&depths);
        let place = on.of(&surface.neutral.positions);
        let dip = DIP.lerp(GROIN_DIP, pack.landmarks.by_groin(place));
        let lift =
            -dip * ramp(-DIP_WIDTH, 0.0, depth) - SINKING * (depth / UNDERLAP).clamp(0.0, 3.0);
        if let Some(paint) = lining {
            let paint = Paint { occlusion: 0.6.lerp(1.0, ramp(0.0, UNDERLAP, depth)), ..paint };
            return Vertex { lift, ..Vertex::new(on, Vec2::new(depth, LINING_SLACK), paint) };
        }
        let [roughness, occlusion, beard] = on.of(&finishes).to_array();
        let scalp = complexion::above_hairline(place);
        let paint = Paint {
            shade: on.of(&shades),
            alpha: (0.5 + scalp / 0.016).clamp(-1.0, 2.0),
            occlusion: occlusion * (1.0 - 0.35 * ramp(-0.016, 0.004, depth)),
            beard,
            ..Paint::new(Finish::Skin, Tint::Skin, roughness)
        };
        let [near, far] = [from.1, to.1].map(|uv| surface.quads.uvs[uv as usize]);
        Vertex { lift, ..Vertex::new(on, near.lerp(far, on.shares[1]), paint) }
    };

    let (mut draft, mut known) = (Draft::default(), HashMap::new());
    for (face, points) in surface.quads.points.iter().enumerate() {
        let cage = pack.skin.quads.points[surface.cage_face(face)].map(|it| it as usize);
        let is_hidden = points.iter().all(|it| depths[*it as usize] >= UNDERLAP)
            && !cage.iter().all(|it| covers[*it].is_lined);
        if is_hidden || cage.iter().all(|it| is_on_head(pack, pack.base[*it])) != is_head {
            continue;
        }
        let by_hem = cage.iter().map(|it| &covers[*it]);
        let by_hem = by_hem.min_by(|a, b| a.depth.abs().total_cmp(&b.depth.abs()));
        let ends = |it: u32| (points[it as usize], surface.quads.corners[face][it as usize]);
        for lining in [None, by_hem.map(|cover| cover.paint)] {
            let kind = lining.map(|paint| (paint.finish as u8, paint.tint as u8));
            let is_deep = |(point, _): (u32, u32)| depths[point as usize] > 0.0;
            let halves = Quads::triangles([0, 1, 2, 3]).into_iter();
            for triangle in halves.flat_map(|it| clip(it.map(ends), is_deep, lining.is_some())) {
                let triangle = triangle.map(|it| {
                    *known.entry((it, kind)).or_insert_with(|| draft.add(vertex(it, lining)))
                });
                draft.triangles.push(triangle);
            }
        }
    }
    Piece::new(pack, Layer::Solid, surface, draft)
}
