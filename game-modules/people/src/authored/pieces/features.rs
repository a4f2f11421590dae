//! Eyes, teeth, tongue, brows and lashes.

use super::{Draft, Finish, Layer, Paint, Piece, Tint, Vertex, paint::SHEER};
use crate::authored::{
    geometry::{Blend, Graph, border, islands, ramp},
    pack::ItemName,
    wardrobe::Wardrobe,
};
use bunraku::math::{Vec2, Vec3};

/// On the base mesh, in metres.
const IRIS_RADIUS: f32 = 0.0059;
/// Warmer than a tongue is, since only the blue sky lights it, and no light bounces in the mouth.
const TONGUE: Vec3 = Vec3::new(0.72, 0.19, 0.12);
/// It is lit as the teeth are that lie this much farther forward.
const TONGUE_LIGHT: f32 = 0.014;

fn at(point: usize) -> Blend {
    Blend::point(point as u32)
}

/// The light that reaches a place in the mouth.
fn in_mouth(place: Vec3) -> f32 {
    0.04 + 0.8 * ramp(0.115, 0.152, place.z)
}

/// Each eye's outer shell. Its coordinates are 1 long at the edge of the iris, which the shader paints.
pub(crate) fn eyes(wardrobe: &Wardrobe, levels: u32) -> Piece {
    let (pack, surface) = (&wardrobe.pack, wardrobe.item(ItemName::Eyes, levels));
    let (faces, places) = (&surface.quads.points, &surface.neutral.positions);
    let islands = islands(faces);
    let apexes = [1.0, -1.0].map(|side| {
        let corners = faces
            .iter()
            .zip(&islands)
            .flat_map(|(face, &it)| face.map(|p| (places[p as usize], it)));
        corners
            .filter(|it| it.0.x * side > 0.0)
            .max_by(|a, b| a.0.z.total_cmp(&b.0.z))
            .unwrap_or_default()
    });
    let keeps = |face: usize| apexes.iter().any(|apex| apex.1 == islands[face]);
    let draft = Draft::of_faces(&surface.quads, keeps, |_, point, _| {
        let (apex, _) = apexes[usize::from(places[point].x < 0.0)];
        let uv = (places[point] - apex).truncate() / IRIS_RADIUS;
        Vertex::new(at(point), uv, Paint::new(Finish::Eye, Tint::Eye, 0.08))
    });
    Piece::new(pack, Layer::Solid, surface, draft)
}

pub(crate) fn teeth(wardrobe: &Wardrobe) -> Piece {
    let surface = wardrobe.item(ItemName::Teeth, 0);
    let islands = islands(&surface.quads.points);
    let mut sizes = vec![0; surface.neutral.positions.len()];
    islands.iter().for_each(|&island| sizes[island as usize] += 1);
    let draft = Draft::of_faces(
        &surface.quads,
        |_| true,
        |face, point, _| {
            let is_gum = 4 * sizes[islands[face] as usize] > islands.len();
            let color =
                if is_gum { Vec3::new(0.5, 0.14, 0.14) } else { Vec3::new(0.86, 0.72, 0.52) };
            let occlusion = in_mouth(surface.neutral.positions[point]);
            Vertex::new(
                at(point),
                Vec2::ZERO,
                Paint { occlusion, ..Paint::plain(Finish::Smooth, color, 0.25) },
            )
        },
    );
    Piece::new(&wardrobe.pack, Layer::Solid, surface, draft)
}

pub(crate) fn tongue(wardrobe: &Wardrobe, levels: u32) -> Piece {
    let surface = wardrobe.item(ItemName::Tongue, levels);
    let paint = Paint::plain(Finish::Smooth, TONGUE, 0.35);
    let draft = Draft::of_faces(
        &surface.quads,
        |_| true,
        |_, point, _| {
            let occlusion = in_mouth(surface.neutral.positions[point] + Vec3::Z * TONGUE_LIGHT);
            Vertex::new(at(point), Vec2::ZERO, Paint { occlusion, ..paint })
        },
    );
    Piece::new(&wardrobe.pack, Layer::Solid, surface, draft)
}

/// U counts across the hairs and V along them, in metres. They rise by the nose and then lie flat.
pub(crate) fn brows(wardrobe: &Wardrobe) -> Piece {
    let surface = wardrobe.item(ItemName::Brows, 1);
    let (faces, places) = (&surface.quads.points, &surface.neutral.positions);
    let edge = border(faces).into_iter().flatten();
    let length = |a: usize, b: usize| places[a].distance(places[b]);
    let insets = Graph::new(faces, places.len()).distances(edge, 0.01, length);
    let draft = Draft::of_faces(
        &surface.quads,
        |_| true,
        |_, point, _| {
            let (outward, height) = (places[point].x.abs() - 0.009, places[point].y);
            let course =
                0.014 * (1.0 - libm::expf(-outward / 0.007)) + outward * (0.6 - 10.0 * outward);
            let density =
                ramp(-0.0004, 0.002, insets[point]) * (0.55 + 0.45 * ramp(0.0, 0.01, outward));
            let paint = Paint::new(Finish::Brow, Tint::Hair, 0.7);
            let paint = Paint { shade: Vec3::splat(0.55), alpha: SHEER * density, ..paint };
            let uv = Vec2::new(height - course, outward + height + places[point].x.signum());
            // The pack's brow cuts the corner of the temple.
            let lift = 0.0004 + 0.0009 * ramp(0.025, 0.04, outward);
            Vertex { lift, ..Vertex::new(at(point), uv, paint) }
        },
    );
    Piece::new(&wardrobe.pack, Layer::Sheer, surface, draft)
}

/// Each strip is a grid. U runs along the lid from 0 to 1, and V from root to tip.
pub(crate) fn lashes(wardrobe: &Wardrobe) -> Piece {
    let (pack, surface) = (&wardrobe.pack, wardrobe.item(ItemName::Lashes, 1));
    let (faces, places) = (&surface.quads.points, &surface.neutral.positions);
    let graph = Graph::new(faces, places.len());
    let steps_from = |point: u32| graph.distances([point], f32::MAX, |_, _| 1.0);
    let from_eye = |point: &u32| {
        let place = places[*point as usize];
        place.with_x(place.x.abs()).distance(pack.landmarks.eye)
    };
    let mut corners: Vec<u32> =
        (0..places.len() as u32).filter(|&it| graph.neighbours(it).len() == 2).collect();
    corners.sort_by(|a, b| from_eye(a).total_cmp(&from_eye(b)));
    let mut uvs = vec![Vec2::ONE; places.len()];
    let mut is_upper = vec![false; places.len()];
    // The corner that is nearest to the eye is a root, and so is the one along the longer side.
    while let Some(&root) = corners.first() {
        let near = steps_from(root);
        let mut own: Vec<u32> =
            corners.extract_if(.., |it| near[*it as usize] < f32::MAX).collect();
        own.sort_by(|&a, &b| near[a as usize].total_cmp(&near[b as usize]));
        let [_, tip, other_root, _] = own[..] else { continue };
        let (far, rows, columns) =
            (steps_from(other_root), near[tip as usize], near[other_root as usize]);
        let strip = || (0..places.len()).filter(|&point| near[point] < f32::MAX);
        let rises = strip().map(|point| places[point].y - pack.landmarks.eye.y).sum::<f32>() > 0.0;
        for point in strip() {
            let (sum, difference) = (near[point] + far[point], near[point] - far[point]);
            uvs[point] = Vec2::new((difference + columns) / columns, (sum - columns) / rows) / 2.0;
            is_upper[point] = rises;
        }
    }
    let draft = Draft::of_faces(
        &surface.quads,
        |_| true,
        |_, point, _| {
            let alpha = SHEER * if is_upper[point] { 1.0 } else { 0.45 };
            let paint = Paint {
                shade: Vec3::splat(0.12),
                alpha,
                ..Paint::new(Finish::Lash, Tint::Hair, 0.9)
            };
            Vertex::new(at(point), uvs[point], paint)
        },
    );
    Piece::new(pack, Layer::Sheer, surface, draft)
}
