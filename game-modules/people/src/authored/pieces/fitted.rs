//! The pack's own clothes and shoes.

use super::{Draft, Finish, Hold, Layer, Paint, Piece, Tint, Vertex, cloth::face_hems};
use crate::{
    Outfit,
    authored::{
        geometry::{Blend, Graph, Nearest, Quads, Surface, border, islands, ramp},
        pack::{ItemName, Pack},
        wardrobe::Wardrobe,
    },
};
use bunraku::math::{FloatExt, Vec2, Vec3};
use std::collections::HashMap;

/// Up to this far from a hem, cloth is tied to the skin, in metres.
const HELD: f32 = 0.06;
/// The pack turns hems in toward the skin. That rim is this wide, and stays this far above it.
const RIM: f32 = 0.014;
const OVER_SKIN: f32 = 0.002;
/// By an armpit it is tied only this far, or a short sleeve could not be drawn taut.
const HELD_BY_ARMPIT: f32 = 0.02;
/// How far the hems of sportswear are drawn onto the skin, from 0 to 1.
const SPORT_HUG: f32 = 0.3;
const WAISTBAND_HUG: f32 = 0.9;
/// How far above its lowest point a skirt is closed, and how much of the sky its inside sees.
const CLOSED_AT: f32 = 0.1;
const INSIDE_LIGHT: f32 = 0.4;
/// Cloth lies over other cloth that is no farther away than this.
const WIDEST_GAP: f32 = 0.07;

pub(crate) fn item_of(outfit: Outfit) -> Option<ItemName> {
    match outfit {
        Outfit::Jeans => Some(ItemName::Jeans),
        Outfit::Sport => Some(ItemName::Sport),
        Outfit::Elegant => Some(ItemName::Elegant),
        _ => None,
    }
}

/// Each point's distance from a hem, up to [`HELD`].
fn from_hems(quads: &Quads, places: &[Vec3]) -> Vec<f32> {
    let hems = border(&quads.points).into_iter().flatten();
    Graph::new(&quads.points, places.len())
        .distances(hems, HELD, |a, b| places[a].distance(places[b]))
}

/// Of an item's upper garment, or of its lower one. That of shoes is a sock.
pub(super) fn paint(item: ItemName, is_top: bool) -> Paint {
    match (item, is_top) {
        (ItemName::Shoes, _) => Paint::plain(Finish::Knit, Vec3::splat(0.7), 0.9),
        (ItemName::Sport, true) => Paint::new(Finish::Swim, Tint::Top, 0.65),
        (ItemName::Sport, false) => Paint::new(Finish::Swim, Tint::Bottom, 0.65),
        (_, true) => Paint::new(Finish::Knit, Tint::Top, 0.85),
        (_, false) => Paint::new(Finish::Woven, Tint::Bottom, 0.85),
    }
}

/// An item's faces as they are worn on the base mesh, each with its paint.
pub(super) fn worn(wardrobe: &Wardrobe, item: ItemName, levels: u32) -> Vec<([Vec3; 4], Paint)> {
    let (pack, surface) = (&wardrobe.pack, wardrobe.item(item, levels));
    let tops = island_tops(&surface, &surface.quads.points);
    let draft =
        sewn(pack, &surface, item, |point| paint(item, tops[point] > pack.landmarks.ribs.y));
    let place =
        |point: u32| draft.vertices[point as usize].placed(&surface.neutral, &pack.base, 1.0).0;
    let face = |face: &[u32; 4]| (face.map(place), draft.vertices[face[0] as usize].paint);
    surface.quads.points.iter().map(face).collect()
}

/// One vertex for each point, with the hems faced. `paint` is given a point. A skirt hangs free.
fn sewn(pack: &Pack, surface: &Surface, item: ItemName, paint: impl Fn(usize) -> Paint) -> Draft {
    let (places, normals) = (&surface.neutral.positions, &surface.neutral.normals);
    let anchors = pack.item(item).cage.fitting.anchors.iter();
    let fitted_to = surface.refined(anchors.map(|(anchor, _)| anchor.of(&pack.base)).collect());
    let is_skirt =
        |point: usize| item == ItemName::Elegant && places[point].y < pack.landmarks.hip.y - 0.1;
    let vertex = |(point, depth): (usize, f32)| {
        let hold = (depth < HELD && !is_skirt(point)).then(|| {
            // The ribs may be nearer to a sleeve than its own arm is.
            let limb = pack.on_skin.to(fitted_to[point], Vec3::ZERO).of(&pack.on_skin.normals);
            let anchor = pack.on_skin.to(places[point], limb);
            let gap = anchor.of(&pack.base) - places[point];
            let is_over_skin = anchor.of(&pack.on_skin.normals).dot(normals[point]) > 0.0;
            let reach = HELD.lerp(HELD_BY_ARMPIT, pack.landmarks.by_armpit(places[point]));
            let follow = ramp(reach, reach - HELD / 2.0, depth) * ramp(0.05, 0.02, gap.length());
            let tight = SPORT_HUG.lerp(WAISTBAND_HUG, pack.landmarks.by_groin(places[point]));
            let hug = if item == ItemName::Sport { tight * follow } else { 0.0 };
            let hold = Hold::new(anchor, hug, follow);
            let up = anchor.of(&pack.on_skin.normals).normalize_or_zero();
            let hold = Hold { clearance: (depth < RIM).then_some((up, OVER_SKIN)), ..hold };
            (is_over_skin || depth < RIM).then_some(hold)
        });
        let vertex = Vertex::new(Blend::point(point as u32), Vec2::new(depth, 0.5), paint(point));
        // A neck turns and swells inside its collar.
        let collar = ramp(-0.07, -0.03, places[point].y - pack.landmarks.neck.y);
        let is_pinned = (depth < RIM || collar == 1.0) && item != ItemName::Shoes;
        Vertex { hold: hold.flatten(), lift: 0.0035 * (1.0 + collar), is_pinned, ..vertex }
    };
    let mut draft = Draft {
        vertices: from_hems(&surface.quads, places).into_iter().enumerate().map(vertex).collect(),
        triangles: surface.quads.points.iter().flat_map(|it| Quads::triangles(*it)).collect(),
    };
    let mut hems = border(&surface.quads.points);
    hems.retain(|edge| !edge.iter().any(|it| is_skirt(*it as usize)));
    face_hems(&mut draft, &hems);
    draft
}

/// For each point, the greatest height of the island that it is on. `faces` decide the islands.
fn island_tops(surface: &Surface, faces: &[[u32; 4]]) -> Vec<f32> {
    let (islands, quads, places) = (islands(faces), &surface.quads, &surface.neutral.positions);
    let corners = || {
        quads
            .points
            .iter()
            .zip(&islands)
            .flat_map(|(face, &it)| face.map(|point| (point as usize, it as usize)))
    };
    let mut tops = vec![f32::MIN; islands.iter().max().map_or(0, |&it| it as usize + 1)];
    corners().for_each(|(point, island)| tops[island] = tops[island].max(places[point].y));
    let mut lowest = vec![f32::MAX; places.len()];
    corners().for_each(|(point, island)| lowest[point] = lowest[point].min(tops[island]));
    lowest
}

pub(crate) fn clothes(wardrobe: &Wardrobe, item: ItemName, levels: u32) -> Piece {
    let (pack, surface) = (&wardrobe.pack, wardrobe.item(item, levels));
    let tops = island_tops(&surface, &surface.quads.points);
    let is_top = |point: usize| tops[point] > pack.landmarks.ribs.y;
    let mut draft = sewn(pack, &surface, item, |point| paint(item, is_top(point)));
    tuck_in(&mut draft, pack, &surface, is_top);
    if item == ItemName::Elegant {
        add_inside(&mut draft, &surface, pack.landmarks.hip.y);
    }
    Piece::new(pack, Layer::Solid, surface, draft)
}

/// Gives a skirt a dark inner side below the hips, and closes it around the legs just above its
/// hem. The belly of one who sits is between the thighs, and would show through it from below.
fn add_inside(draft: &mut Draft, surface: &Surface, hip_height: f32) {
    let (places, mut known) = (&surface.neutral.positions, HashMap::new());
    let mut inner = |draft: &mut Draft, point: u32| {
        *known.entry(point).or_insert_with(|| {
            let outer = draft.vertices[point as usize];
            let paint = Paint { occlusion: INSIDE_LIGHT, ..outer.paint };
            draft.add(Vertex { lift: outer.lift - 0.002, paint, ..outer })
        })
    };
    let below = |height: f32| {
        let is_low = |face: &[u32; 4]| face.iter().all(|it| places[*it as usize].y < height);
        Vec::from_iter(surface.quads.points.iter().copied().filter(is_low))
    };
    for [a, b, c, d] in below(hip_height - 0.03) {
        let quad = [a, d, c, b].map(|point| inner(draft, point));
        draft.triangles.extend(Quads::triangles(quad));
    }

    let height = places.iter().map(|it| it.y).fold(f32::MAX, f32::min) + CLOSED_AT;
    let (mut ring, hems) = (border(&below(height)), border(&surface.quads.points));
    ring.retain(|edge| !hems.contains(edge));
    // It goes on across the slit.
    let [first, last] = [0, 1].map(|end| {
        ring.iter().map(|it| it[end]).find(|point| ring.iter().all(|it| it[1 - end] != *point))
    });
    ring.extend(last.zip(first).map(<[u32; 2]>::from));
    let by_x = |a: &u32, b: &u32| places[*a as usize].x.total_cmp(&places[*b as usize].x);
    let points = || ring.iter().map(|edge| edge[0]);
    let Some((left, right)) = points().max_by(by_x).zip(points().min_by(by_x)) else { return };
    let side = draft.vertices[left as usize];
    let on = Blend { points: [left, right, right], shares: [0.5, 0.5, 0.0] };
    let paint = Paint { occlusion: 0.5 * INSIDE_LIGHT, ..side.paint };
    let middle = draft.add(Vertex { is_pinned: true, ..Vertex::new(on, side.uv, paint) });
    for edge in ring {
        let [from, to] = edge.map(|point| inner(draft, point));
        draft.vertices[from as usize].is_pinned = true;
        draft.triangles.push([from, to, middle]);
    }

    // Above that, a pleat lies behind the slit.
    let Some((first, last)) = first.zip(last) else { return };
    let heights = places[first as usize].y.min(places[last as usize].y)..hip_height - 0.03;
    let is_slit = |it: &u32| heights.contains(&places[*it as usize].y);
    for [from, to] in hems.into_iter().filter(|it| it.iter().all(is_slit) && !it.contains(&first)) {
        let triangle = [to, from, first].map(|point| inner(draft, point));
        draft.triangles.push(triangle);
    }
}

/// Sinks what the top covers of the lower garment into the body, so that no shape brings it out.
fn tuck_in(draft: &mut Draft, pack: &Pack, surface: &Surface, is_top: impl Fn(usize) -> bool) {
    let (places, normals) = (&surface.neutral.positions, &surface.neutral.normals);
    let faces = surface.quads.points.iter().filter(|face| is_top(face[0] as usize));
    let quads = Quads { points: faces.copied().collect(), ..Quads::default() };
    let (top, hems) = (Nearest::new(places, &quads), from_hems(&quads, places));
    let corners = quads.points.as_flattened().iter();
    let lowest = corners.map(|point| places[*point as usize].y).fold(f32::MAX, f32::min);
    for vertex in &mut draft.vertices {
        let point = vertex.on.points[0] as usize;
        if is_top(point) || places[point].y < lowest {
            continue;
        }
        let over = top.to(places[point], normals[point]);
        let depth: f32 = over.scaled(1.0).map(|(it, share)| hems[it as usize] * share).sum();
        let tuck = ramp(0.0, 0.02, depth);
        if tuck > 0.0 && over.of(places).distance(places[point]) < WIDEST_GAP {
            let anchor = pack.on_skin.to(places[point], normals[point]);
            let (hug, follow) = vertex.hold.map_or((0.0, 0.0), |it| (it.hug, it.follow));
            vertex.hold = Some(Hold::new(anchor, hug.max(tuck), follow));
            vertex.lift -= 0.01 * tuck;
        }
    }
}

/// Shoes with soles, and socks.
pub(crate) fn shoes(wardrobe: &Wardrobe, under_trousers: bool, levels: u32) -> Piece {
    let (pack, surface) = (&wardrobe.pack, wardrobe.item(ItemName::Shoes, levels));
    let (ankle, places) = (pack.landmarks.ankle.y, &surface.neutral.positions);
    let tops = island_tops(&surface, &surface.quads.corners);
    let sole = places.iter().map(|place| place.y).fold(f32::MAX, f32::min) + 0.006;
    let is_sock = |point: usize| tops[point] > ankle + 0.09;
    let mut draft = sewn(pack, &surface, ItemName::Shoes, |point| {
        if is_sock(point) {
            paint(ItemName::Shoes, false)
        } else {
            Paint { shade: Vec3::splat(0.75), ..Paint::new(Finish::Woven, Tint::Accent, 0.65) }
        }
    });
    for vertex in &mut draft.vertices {
        let point = vertex.on.points[0] as usize;
        vertex.uv.y = 0.0;
        if is_sock(point) && under_trousers {
            vertex.lift -= 0.012 * ramp(ankle + 0.03, ankle + 0.07, places[point].y);
        } else if !is_sock(point) && vertex.lift > 0.0 {
            // A shoe is stiff, and its sole is drawn as a hem.
            vertex.hold = None;
            vertex.uv.x = vertex.uv.x.min((places[point].y - sole).max(0.003));
        }
    }
    Piece::new(pack, Layer::Solid, surface, draft)
}
