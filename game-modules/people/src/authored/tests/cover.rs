//! Skin under cloth, in each pose and at each level of detail.

use super::clothes::{CLOTH, OUTFITS};
use super::{Finish, bodies, has_finish, hit, posed, solid};
use crate::authored::geometry::{Blend, Nearest, Quads, border};
use crate::authored::pieces::skin::LINING_SLACK;
use crate::{Appearance, AuthoredBody, Body, Detail, Outfit, People, Person, Posture};
use bunraku::{anim::Pose, assets::Mesh, math::IVec3, prelude::*};
use std::collections::{HashMap, HashSet};

/// The width of a hem's own edge, in metres.
const EDGE: f32 = 0.003;
/// Cloth is over skin, or under it, up to this far away.
const REACH: f32 = 0.028;

type Turns = &'static [(&'static str, [f32; 3])];

const POSES: [(&str, Turns); 5] = [
    ("rest", &[]),
    (
        "raised arms",
        &[
            ("clavicle.", [0.0, 0.0, 20.0]),
            ("shoulder01.", [0.0, 0.0, 20.0]),
            ("upperarm01.", [0.0, 0.0, 75.0]),
        ],
    ),
    (
        "twisted forearms",
        &[
            ("upperarm01.", [0.0, 0.0, -28.0]),
            ("lowerarm02.", [24.0, -21.0, 33.0]),
            ("wrist.", [24.0, -21.0, 33.0]),
        ],
    ),
    (
        "crouch",
        &[
            ("spine04", [20.0, 0.0, 0.0]),
            ("upperleg01.", [-85.0, 0.0, 0.0]),
            ("lowerleg01.", [110.0, 0.0, 0.0]),
            ("foot.", [-25.0, 0.0, 0.0]),
        ],
    ),
    (
        "stride",
        &[
            ("upperleg01.L", [-45.0, 0.0, 0.0]),
            ("upperleg01.R", [25.0, 0.0, 0.0]),
            ("spine02", [0.0, 25.0, 0.0]),
            ("neck01", [15.0, 35.0, 0.0]),
        ],
    ),
];

/// How a person of this shape sits, kneels and lies.
fn resting_poses(look: Appearance) -> Vec<(String, Pose)> {
    let mut app = App::new();
    let person = Person::new(look).unwrap().with_body(Body::Authored);
    let postures = [Posture::Sit, Posture::Kneel, Posture::LieFaceUp, Posture::LieFaceDown];
    let people = postures.map(|it| (Transform::IDENTITY, person.clone().with_posture(it)));
    app.add_module(People).unwrap().context.world.extend(people);
    app.update_frame().unwrap();
    let posed = app.context.world.query_mut::<(&Person, &ModelInstance)>().into_iter();
    posed.map(|(person, it)| (format!("{:?}", person.posture()), it.pose().clone())).collect()
}

/// The solid part's vertices in each test pose. It also checks the culling bounds.
fn in_each_pose(body: &AuthoredBody, resting: &[(String, Pose)]) -> Vec<(String, Vec<Vec3>)> {
    let resting = resting.iter().map(|(name, pose)| {
        let mut instance = ModelInstance::new(body.model().clone());
        instance.pose_mut().clone_from(pose);
        instance.resolve();
        (name.clone(), instance)
    });
    let turned = POSES.iter().map(|(name, turns)| (name.to_string(), posed(body, turns)));
    let places = turned.chain(resting).map(|(name, instance)| {
        let (mut parts, bounds) = (instance.posed_vertices(), instance.bounds());
        assert!(parts.iter().flatten().all(|it| bounds.contains(*it)), "{name}");
        (name, parts.swap_remove(0))
    });
    places.collect()
}

fn facing([a, b, c]: [Vec3; 3]) -> Vec3 {
    (b - a).cross(c - a).normalize_or_zero()
}

/// One level of detail.
struct Level<'a> {
    mesh: &'a Mesh,
    triangles: &'a [[u32; 3]],
    /// How far it may stray, and so where its hems may be.
    error: f32,
}

/// A corner or the middle of a triangle of skin, and the triangles of cloth near it at rest.
type Spot = (Blend, Vec<[u32; 3]>);

impl<'a> Level<'a> {
    fn all(mesh: &'a Mesh) -> impl Iterator<Item = Self> {
        mesh.levels().iter().map(move |level| {
            let indices = &mesh.indices()[level.first_index as usize..];
            let triangles = indices[..level.index_count as usize].as_chunks().0;
            Self { mesh, triangles, error: level.error }
        })
    }

    fn of(&self, finishes: &[Finish]) -> impl Iterator<Item = [u32; 3]> {
        self.triangles.iter().copied().filter(|it| has_finish(self.mesh, it[0] as usize, finishes))
    }

    /// A lining goes on from the skin under the cloth, and covers nothing.
    fn is_lining(&self, triangle: &[u32; 3]) -> bool {
        self.mesh.uvs()[triangle[0] as usize].y == LINING_SLACK
    }

    fn spots(&self, triangles: impl Iterator<Item = [u32; 3]>) -> Vec<Spot> {
        let (places, mut is_seen) = (self.mesh.positions(), vec![false; self.mesh.uvs().len()]);
        let mut spots = Vec::new();
        for points in triangles {
            let new =
                (0..3).filter(|it| !std::mem::replace(&mut is_seen[points[*it] as usize], true));
            let shares = new.map(|it| Vec3::AXES[it].to_array()).chain([[1.0 / 3.0; 3]]);
            spots.extend(shares.map(|shares| (Blend { points, shares }, Vec::new())));
        }
        let points = (0..spots.len() as u32).map(|it| [it; 4]).collect();
        let at: Vec<_> = spots.iter().map(|spot| spot.0.of(places)).collect();
        let grid = Nearest::new(&at, &Quads { points, ..Quads::default() });
        let block = |place: Vec3| (place / (2.0 * REACH)).floor().as_ivec3();
        let blocks = HashSet::<_>::from_iter(at.iter().map(|it| block(*it)));
        let around = |it: i32| IVec3::new(it % 3, it / 3 % 3, it / 9) - 1;
        let blocks = blocks.iter().flat_map(|block| (0..27).map(move |it| *block + around(it)));
        let near_skin = HashSet::<_>::from_iter(blocks);
        for triangle in self.of(&CLOTH).filter(|it| !self.is_lining(it)) {
            let corners = triangle.map(|it| places[it as usize]);
            let middle = corners.iter().sum::<Vec3>() / 3.0;
            let size = corners.iter().map(|it| it.distance(middle)).fold(0.0, f32::max);
            if size > REACH || near_skin.contains(&block(middle)) {
                let radius = (size + 0.5 * REACH).min(0.2);
                grid.each_within(middle, radius, |it| spots[it].1.push(triangle));
            }
        }
        spots.retain(|spot| !spot.1.is_empty());
        spots
    }

    /// How far above a spot the outermost cloth is, if there is any.
    fn clearance(&self, (on, cloth): &Spot, places: &[Vec3]) -> Option<f32> {
        let corners = |triangle: [u32; 3]| triangle.map(|it| places[it as usize]);
        let (origin, normal) = (on.of(places), facing(corners(on.points)));
        let heights = cloth.iter().filter_map(|&triangle| {
            let [a, b, c] = corners(triangle);
            let height = hit(origin, normal, [a, b, c]).filter(|it| it.abs() < REACH)?;
            let at = origin + normal * height;
            let areas =
                Vec3::from([(b, c), (c, a), (a, b)].map(|(p, q)| (p - at).cross(q - at).length()));
            let depths = Vec3::from(triangle.map(|it| self.mesh.uvs()[it as usize].x));
            let is_past_hem = depths.dot(areas) / areas.element_sum() > EDGE.max(self.error);
            (is_past_hem && facing([a, b, c]).dot(normal) > 0.5).then_some(height)
        });
        heights.reduce(f32::max)
    }

    /// Bare skin may fold over cloth, as a thigh does over a belly. Covered skin must stay under.
    fn pokes(
        &self,
        triangles: impl Iterator<Item = [u32; 3]>,
        poses: &[(String, Vec<Vec3>)],
    ) -> Vec<String> {
        let (mut spots, rest) = (self.spots(triangles), self.mesh.positions());
        assert!(spots.len() > 20);
        spots.retain(|spot| self.clearance(spot, rest).is_some());
        let pokes = poses.iter().flat_map(|(pose, places)| {
            spots.iter().filter_map(move |spot| {
                let height = self.clearance(spot, places).filter(|it| *it < 0.0)?;
                Some(format!("{pose}: {:.3} by {:.4}", spot.0.of(rest), -height))
            })
        });
        pokes.collect()
    }

    /// The edges of skin that nothing joins, where one could see into the body.
    fn gaps(&self, places: &[Vec3]) -> usize {
        let mut known = HashMap::new();
        let mut weld =
            |it: u32| *known.entry(places[it as usize].to_array().map(f32::to_bits)).or_insert(it);
        let skin: Vec<_> = self.of(&[Finish::Skin]).map(|it| it.map(&mut weld)).collect();
        let mut open = HashSet::<_>::from_iter(border(&skin));
        assert!(!open.is_empty());
        for [a, b, c] in self.of(&CLOTH).filter(|it| self.is_lining(it)).map(|it| it.map(&mut weld))
        {
            [[b, a], [c, b], [a, c]].iter().for_each(|edge| _ = open.remove(edge));
        }
        open.len()
    }
}

fn check(look: Appearance, outfits: &[(Outfit, Detail)]) {
    let Some(bodies) = bodies(std::thread::current().name().unwrap_or_default()) else { return };
    let (resting, mut faults) = (resting_poses(look), Vec::new());
    for &(outfit, detail) in outfits {
        let shoes = matches!(outfit, Outfit::Casual | Outfit::Elegant);
        let look = Appearance { outfit, shoes, hair: crate::Hair::Bald, ..look };
        if look.worn() != outfit {
            continue;
        }
        let body = bodies.build(&look, detail).unwrap();
        let poses = in_each_pose(&body, &resting);
        for (index, level) in Level::all(solid(&body)).enumerate() {
            // Only weights could part two vertices, and no shape changes those.
            let gaps = if look.build == Appearance::BIGGER { level.gaps(&poses[5].1) } else { 0 };
            let pokes = level.pokes(level.of(&[Finish::Skin]), &poses);
            if gaps > 0 || !pokes.is_empty() {
                let (count, first) = (pokes.len(), &pokes[..pokes.len().min(3)]);
                faults.push(format!(
                    "{outfit:?}, {detail:?}, level {index}: {gaps} gaps, {count} pokes {first:?}"
                ));
            }
        }
    }
    assert!(faults.is_empty(), "\n{}", faults.join("\n"));
}

/// Hardly any skin is under cloth, so this shows that the search below can fail.
#[test]
#[ignore = "slow"]
fn a_lining_that_is_pushed_through_its_cloth_is_found() {
    let Some(bodies) = bodies("a_lining_that_is_pushed_through_its_cloth_is_found") else { return };
    let look = Appearance { outfit: Outfit::OnePiece, ..Appearance::woman() };
    let body = bodies.build(&look, Detail::Base).unwrap();
    let (mesh, level) = (solid(&body), Level::all(solid(&body)).next().unwrap());
    let [sunk, pushed] = [-0.003, 0.012].map(|lift| {
        let vertices = mesh.positions().iter().zip(mesh.normals()).zip(mesh.uvs());
        let places =
            vertices.map(|((at, up), uv)| *at + *up * lift * f32::from(uv.y == LINING_SLACK));
        let lining = level.of(&CLOTH).filter(|it| level.is_lining(it));
        level.pokes(lining, &[(String::new(), places.collect())]).len()
    });
    assert!(pushed > 200 && sunk < pushed / 50, "{sunk}, {pushed}");
}

#[test]
#[ignore = "slow"]
fn no_skin_shows_through_a_bigger_womans_clothes() {
    let mut outfits = OUTFITS.map(|outfit| (outfit, Detail::Base)).to_vec();
    outfits.extend([Outfit::OnePiece, Outfit::Sport].map(|it| (it, Detail::Fine)));
    check(Appearance { build: Appearance::BIGGER, ..Appearance::woman() }, &outfits);
}

#[test]
#[ignore = "slow"]
fn no_skin_shows_through_a_slim_mans_or_a_childs_clothes() {
    let man = Appearance { build: Appearance::SLIM, muscle: 0.9, ..Appearance::man() };
    for look in [man, Appearance::child()] {
        check(look, &OUTFITS.map(|outfit| (outfit, Detail::Base)));
    }
}
