//! The skin that clothes leave bare. What they cover is left out, so it cannot poke through.

use super::{Draft, Finish, Layer, Paint, Piece, Tint, Vertex, complexion, fitted, patterns};
use crate::{
    Outfit,
    authored::{
        geometry::{Blend, ramp},
        pack::ItemName,
        wardrobe::{SurfaceName, Wardrobe},
    },
};

/// How far skin goes on under a hem, in metres.
pub(super) const UNDERLAP: f32 = 0.014;
/// How far it has sunk into the body there.
const SINKING: f32 = 0.004;
/// Faces wholly above this height on the base mesh are the head, which no garment reaches.
const HEAD_START: f32 = 0.635;
const CHIN: f32 = 0.1;

pub(crate) fn head(wardrobe: &Wardrobe, levels: u32) -> Piece {
    let bare = vec![-1.0; wardrobe.pack.on_skin.positions.len()];
    skin(wardrobe, bare, true, levels)
}

pub(crate) fn body(wardrobe: &Wardrobe, outfit: Outfit, shoes: bool, levels: u32) -> Piece {
    let pack = &wardrobe.pack;
    let garments = patterns::garments(outfit);
    let depth =
        |&place| garments.iter().map(|it| it.depth(&pack.landmarks, place)).fold(-1.0, f32::max);
    let mut depths: Vec<f32> = pack.on_skin.positions.iter().map(depth).collect();
    for item in fitted::item_of(outfit).into_iter().chain(shoes.then_some(ItemName::Shoes)) {
        let covers = depths.iter_mut().zip(fitted::depths(pack, item));
        covers.for_each(|(depth, under_item)| *depth = depth.max(under_item));
    }
    skin(wardrobe, depths, false, levels)
}

/// `depths` say how far each vertex of the body lies under cloth.
fn skin(wardrobe: &Wardrobe, depths: Vec<f32>, is_head: bool, levels: u32) -> Piece {
    let (pack, complexion) = (&wardrobe.pack, wardrobe.complexion());
    let surface = wardrobe.surface(SurfaceName::Skin, levels);
    let depths = surface.refined(depths.into_iter().map(|it| it.clamp(-0.05, 0.05)).collect());
    let shades = surface.refined(complexion.shades.clone());
    let finishes = surface.refined(complexion.finishes.clone());
    let keeps = |face: usize| {
        let on_head = pack.skin.quads.points[surface.cage_face(face)].iter().all(|&point| {
            let place = pack.base[point as usize];
            place.y > HEAD_START || (place.z > CHIN && place.y > pack.landmarks.neck.y)
        });
        on_head == is_head
            && surface.quads.points[face].iter().any(|&it| depths[it as usize] < UNDERLAP)
    };
    let draft = Draft::of_faces(&surface.quads, keeps, |_, point, uv| {
        let [roughness, occlusion, beard] = finishes[point].to_array();
        let scalp = complexion::above_hairline(surface.neutral.positions[point]);
        let paint = Paint {
            shade: shades[point],
            alpha: (0.5 + scalp / 0.016).clamp(-1.0, 2.0),
            occlusion: occlusion * (1.0 - 0.35 * ramp(-0.012, 0.008, depths[point])),
            beard,
            ..Paint::new(Finish::Skin, Tint::Skin, roughness)
        };
        let lift = -SINKING * (depths[point] / UNDERLAP).clamp(0.0, 3.0);
        Vertex { lift, ..Vertex::new(Blend::point(point as u32), uv, paint) }
    });
    Piece::new(pack, Layer::Solid, surface, draft)
}
