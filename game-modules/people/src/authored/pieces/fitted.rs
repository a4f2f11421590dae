//! The pack's own clothes and shoes.

use super::{
    Draft, Finish, Hold, Layer, Paint, Piece, Tint, Vertex, cloth::face_hems, skin::UNDERLAP,
};
use crate::{
    Outfit,
    authored::{
        geometry::{Blend, Graph, Nearest, Quads, Surface, border, islands, ramp},
        pack::{ItemName, Pack},
        wardrobe::Wardrobe,
    },
};
use bunraku::math::{Vec2, Vec3};

/// Up to this far from a hem, cloth is tied to the skin, in metres.
const HELD: f32 = 0.06;
/// Skin is under cloth if that is no farther away than this.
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

/// How far each vertex of the body lies under an item. The file's own list leaves a wide margin.
pub(super) fn depths(pack: &Pack, name: ItemName) -> Vec<f32> {
    let (item, skin) = (pack.item(name), &pack.on_skin);
    let cloth = Nearest::new(&item.cage.fitting.fit(&pack.base), &item.cage.quads);
    let hems = from_hems(&item.cage.quads, &cloth.positions);
    let hidden = (0..skin.positions.len() as u32).filter(|&point| item.hides[point as usize]);
    let length = |a: usize, b: usize| skin.positions[a].distance(skin.positions[b]);
    let reach = if name == ItemName::Elegant { 0.4 } else { 0.12 };
    let graph = Graph::new(&pack.skin.quads.points, skin.positions.len());
    let depth = |(point, from_hidden): (usize, f32)| {
        let place = skin.positions[point];
        let is_far =
            from_hidden == reach || place.y > pack.landmarks.neck.y || place.x.abs() > 0.45;
        if from_hidden == 0.0 || is_far {
            return if is_far { -UNDERLAP } else { 3.0 * UNDERLAP };
        }
        let over = cloth.to(place, Vec3::ZERO);
        let depth: f32 = over.scaled(1.0).map(|(it, share)| hems[it as usize] * share).sum();
        if over.of(&cloth.positions).distance(place) < WIDEST_GAP {
            depth - UNDERLAP
        } else {
            -UNDERLAP
        }
    };
    graph.distances(hidden, reach, length).into_iter().enumerate().map(depth).collect()
}

/// One vertex for each point, with the hems faced. `paint` is given a point. Below the hips, a
/// skirt moves as the legs do, so that they stay inside it, and spans the gap between them.
fn sewn(pack: &Pack, surface: &Surface, item: ItemName, paint: impl Fn(usize) -> Paint) -> Draft {
    let (places, normals) = (&surface.neutral.positions, &surface.neutral.normals);
    let vertex = |(point, depth): (usize, f32)| {
        let hip = pack.landmarks.hip.y;
        let on_legs = f32::from(item == ItemName::Elegant)
            * ramp(hip, hip - 0.12, places[point].y)
            * ramp(-0.02, 0.09, places[point].x.abs());
        let hold = (depth < HELD || on_legs > 0.0).then(|| {
            let anchor = pack.on_skin.to(places[point], Vec3::ZERO);
            let gap = anchor.of(&pack.base) - places[point];
            let is_over_skin = anchor.of(&pack.on_skin.normals).dot(normals[point]) > 0.0;
            let follow = ramp(HELD, HELD / 2.0, depth) * ramp(0.05, 0.02, gap.length());
            let hug = if item == ItemName::Sport { 0.5 * follow } else { 0.0 };
            let hold = Hold { anchor, hug, follow: follow.max(on_legs) };
            (is_over_skin || depth == 0.0 || on_legs > 0.0).then_some(hold)
        });
        let vertex = Vertex::new(Blend::point(point as u32), Vec2::new(depth, 0.5), paint(point));
        // A neck turns and swells inside its collar.
        let collar = ramp(-0.07, -0.03, places[point].y - pack.landmarks.neck.y);
        Vertex { hold: hold.flatten(), lift: 0.0035 * (1.0 + collar), ..vertex }
    };
    let mut draft = Draft {
        vertices: from_hems(&surface.quads, places).into_iter().enumerate().map(vertex).collect(),
        triangles: surface.quads.points.iter().flat_map(|it| Quads::triangles(*it)).collect(),
    };
    face_hems(&mut draft, &border(&surface.quads.points));
    draft
}

/// For each point, the greatest height of the island that it is on. `faces` decide the islands.
fn island_tops(surface: &Surface, faces: &[[u32; 4]]) -> Vec<f32> {
    let (islands, places) = (islands(faces), &surface.neutral.positions);
    let corners = || {
        surface
            .quads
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
    let mut draft =
        sewn(pack, &surface, item, |point| match (item, tops[point] > pack.landmarks.ribs.y) {
            (ItemName::Sport, true) => Paint::new(Finish::Swim, Tint::Top, 0.65),
            (ItemName::Sport, false) => Paint::new(Finish::Swim, Tint::Bottom, 0.65),
            (_, true) => Paint::new(Finish::Knit, Tint::Top, 0.85),
            (_, false) => Paint::new(Finish::Woven, Tint::Bottom, 0.85),
        });
    tuck_in(&mut draft, pack, &surface, |point| tops[point] > pack.landmarks.ribs.y);
    Piece::new(pack, Layer::Solid, surface, draft)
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
            let Hold { hug, follow, .. } =
                vertex.hold.unwrap_or(Hold { anchor, hug: 0.0, follow: 0.0 });
            vertex.hold = Some(Hold { anchor, hug: hug.max(tuck), follow });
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
            Paint::plain(Finish::Knit, Vec3::splat(0.7), 0.9)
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
