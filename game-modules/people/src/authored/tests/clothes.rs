use super::{Finish, bodies, has_finish, hit, joint, posed, solid};
use crate::{
    Age, Appearance, AuthoredBody, Detail,
    Outfit::{self, Casual, Elegant, Jeans, OnePiece, RashGuard, Shirt, Sport, Trunks, TwoPiece},
    authored::geometry::{Nearest, Quads},
};
use bunraku::{assets::Mesh, math::Vec3};

const OUTFITS: [Outfit; 9] =
    [Shirt, RashGuard, Casual, Trunks, OnePiece, TwoPiece, Jeans, Sport, Elegant];
const CLOTH: [Finish; 3] = [Finish::Knit, Finish::Swim, Finish::Woven];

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

fn triangles(mesh: &Mesh) -> impl Iterator<Item = [usize; 3]> {
    mesh.triangles().as_chunks::<3>().0.iter().map(|it| it.map(|vertex| vertex as usize))
}

/// Each skin vertex near cloth at rest, with the triangles of that cloth. Hems are left out.
fn skin_near_cloth(mesh: &Mesh) -> Vec<(usize, Vec<[usize; 3]>)> {
    let is_cloth = |it: &usize| has_finish(mesh, *it, &CLOTH) && mesh.uvs()[*it].x > 0.0;
    let cloth: Vec<_> = triangles(mesh).filter(|it| it.iter().all(is_cloth)).collect();
    let middles: Vec<_> =
        cloth.iter().map(|it| it.map(|v| mesh.positions()[v]).iter().sum::<Vec3>() / 3.0).collect();
    let points = (0..cloth.len() as u32).map(|it| [it; 4]).collect();
    let grid = Nearest::new(&middles, &Quads { points, ..Quads::default() });
    let skin = (0..mesh.positions().len()).filter(|&it| has_finish(mesh, it, &[Finish::Skin]));
    let near = skin.map(|vertex| {
        let mut near = Vec::new();
        grid.each_within(mesh.positions()[vertex], 0.028, |it| near.push(cloth[it]));
        (vertex, near)
    });
    near.filter(|(_, near)| !near.is_empty()).collect()
}

fn facing([a, b, c]: [Vec3; 3]) -> Vec3 {
    (b - a).cross(c - a)
}

/// Whether a vertex lies in a closed fold, such as that of a bent hip, where no one sees it.
fn is_buried(mesh: &Mesh, places: &[Vec3], vertex: usize) -> bool {
    let corners = |triangle: [usize; 3]| triangle.map(|it| places[it]);
    let own = triangles(mesh).filter(|it| it.contains(&vertex));
    let normal = own.map(|it| facing(corners(it))).sum::<Vec3>().normalize();
    let is_blocked = |way: Vec3| {
        let mut hits = triangles(mesh).filter_map(|it| hit(places[vertex], way, corners(it)));
        hits.any(|height| (1e-4..0.6).contains(&height))
    };
    let around = (0..27_u8).map(|it| Vec3::from([it % 3, it / 3 % 3, it / 9].map(f32::from)) - 1.0);
    around.filter_map(Vec3::try_normalize).chain([normal]).all(is_blocked)
}

/// For each entry of `near`, how far above the skin the outermost cloth is, if there is any.
fn clearances(mesh: &Mesh, near: &[(usize, Vec<[usize; 3]>)], places: &[Vec3]) -> Vec<Option<f32>> {
    let mut normals = vec![Vec3::ZERO; places.len()];
    for triangle in triangles(mesh) {
        let area = facing(triangle.map(|it| places[it]));
        triangle.iter().for_each(|&it| normals[it] += area);
    }
    let heights = near.iter().map(|(vertex, cloth)| {
        let normal = normals[*vertex].normalize();
        let cloth = cloth.iter().map(|it| it.map(|corner| places[corner]));
        let aligned = cloth.filter(|it| facing(*it).normalize().dot(normal) > 0.5);
        aligned.filter_map(|it| hit(places[*vertex], normal, it)).reduce(f32::max)
    });
    heights.collect()
}

#[test]
#[ignore = "slow"]
fn no_skin_shows_through_clothes() {
    let Some(bodies) = bodies("no_skin_shows_through_clothes") else { return };
    let man = Appearance { build: Appearance::SLIM, muscle: 0.9, ..Appearance::man() };
    let woman = Appearance { build: Appearance::BIGGER, ..Appearance::woman() };
    let mut faults = Vec::new();
    let looks = [man, woman, Appearance::child()].into_iter().flat_map(|look| {
        OUTFITS.map(|outfit| Appearance {
            outfit,
            shoes: matches!(outfit, Casual | Elegant),
            ..look
        })
    });
    for look in looks.filter(|look| look.worn() == look.outfit) {
        let outfit = look.outfit;
        let body = bodies.build(&look, Detail::Base).unwrap();
        let (mesh, mut near) = (solid(&body), skin_near_cloth(solid(&body)));
        // Bare skin may fold over cloth, as a thigh does over a belly. Covered skin must stay under.
        let mut at_rest = clearances(mesh, &near, mesh.positions()).into_iter();
        near.retain(|_| at_rest.next().flatten().is_some());
        assert!(near.len() > 20, "{look:?}");
        for (pose, turns) in POSES {
            let instance = posed(&body, turns);
            let (places, bounds) = (instance.posed_vertices(), instance.bounds());
            assert!(
                places
                    .iter()
                    .flatten()
                    .all(|it| it.cmpge(bounds.min).all() && it.cmple(bounds.max).all())
            );
            let heights = near.iter().zip(clearances(mesh, &near, &places[0]));
            let pokes = heights.filter(|(_, height)| height.is_some_and(|it| it < 0.0));
            let pokes = pokes.filter(|(it, _)| !is_buried(mesh, &places[0], it.0));
            let pokes: Vec<_> =
                pokes.map(|(it, height)| (mesh.positions()[it.0], height)).collect();
            if !pokes.is_empty() {
                faults.push(format!("{outfit:?}, sex {}, {pose}: {pokes:?}", look.sex));
            }
        }
    }
    assert!(faults.is_empty(), "{faults:#?}");
}

#[test]
#[ignore = "slow"]
fn a_skirt_and_jeans_stay_under_their_tops() {
    let Some(bodies) = bodies("a_skirt_and_jeans_stay_under_their_tops") else { return };
    for (outfit, look) in [(Elegant, Appearance::woman()), (Jeans, Appearance::man())] {
        let body = bodies.build(&Appearance { outfit, build: 1.0, ..look }, Detail::Base).unwrap();
        let (mesh, middle) = (solid(&body), joint(&body, "spine05"));
        let top = triangles(mesh).filter(|it| it.iter().all(|v| mesh.uvs()[*v].x > 0.01));
        let top = top.filter(|it| has_finish(mesh, it[0], &[Finish::Knit]));
        let top = top.map(|it| it.map(|vertex| mesh.positions()[vertex]));
        let top: Vec<_> =
            top.filter(|it| it[0].y < middle.y + 0.2 && it[0].x.abs() < 0.28).collect();
        let lower =
            (0..mesh.positions().len()).filter(|it| has_finish(mesh, *it, &[Finish::Woven]));
        let covers = lower.map(|it| mesh.positions()[it]).filter_map(|place| {
            let outward = (place - middle).with_y(0.0).normalize();
            let hits = top.iter().filter_map(|it| hit(place, outward, *it));
            hits.filter(|it| it.abs() < 0.08).reduce(f32::max)
        });
        let covers: Vec<_> = covers.collect();
        assert!(covers.len() > 20 && covers.iter().all(|it| *it > 0.0), "{outfit:?}: {covers:?}");
    }
}

/// Whether the trunk shows nothing but cloth between two heights, from the front and from behind.
fn is_covered(body: &AuthoredBody, [low, high]: [f32; 2], half_width: f32) -> bool {
    let mesh = solid(body);
    let is_near = |it: &[usize; 3]| {
        it.iter().any(|&v| (low - 0.05..high + 0.05).contains(&mesh.positions()[v].y))
    };
    let near: Vec<_> = triangles(mesh).filter(is_near).collect();
    let mut rays =
        (0..6_u8).flat_map(|row| [-1.0, -0.6, 0.6, 1.0].map(|x| (x, f32::from(row) / 5.0)));
    rays.all(|(x, y)| {
        let origin = Vec3::new(x * half_width, low + (high - low) * y, 0.0);
        let hits = near
            .iter()
            .filter_map(|it| Some((hit(origin, Vec3::Z, it.map(|v| mesh.positions()[v]))?, it[0])));
        let mut hits: Vec<_> = hits.collect();
        hits.sort_by(|a, b| a.0.total_cmp(&b.0));
        hits.len() >= 2
            && [hits[0], hits[hits.len() - 1]].iter().all(|it| has_finish(mesh, it.1, &CLOTH))
    })
}

#[test]
#[ignore = "slow"]
fn everyone_is_dressed_and_children_from_shoulders_to_thighs() {
    for outfit in OUTFITS {
        let worn = Appearance { outfit, sex: 1.0, ..Appearance::child() }.worn();
        assert!([Shirt, RashGuard, Casual].contains(&worn));
        assert_ne!(Appearance { outfit, ..Appearance::woman() }.worn(), Trunks);
    }
    let Some(bodies) = bodies("everyone_is_dressed_and_children_from_shoulders_to_thighs") else {
        return;
    };
    let children =
        [Trunks, Sport, Jeans].map(|outfit| Appearance { outfit, ..Appearance::child() });
    let women = [TwoPiece, OnePiece, Sport, Elegant]
        .map(|outfit| Appearance { outfit, ..Appearance::woman() });
    for look in children
        .into_iter()
        .chain(women)
        .chain([Appearance { outfit: Trunks, ..Appearance::man() }])
    {
        let body = bodies.build(&look, Detail::Base).unwrap();
        let [hip, knee, shoulder] =
            ["upperleg01.L", "lowerleg01.L", "upperarm01.L"].map(|it| joint(&body, it));
        assert!(is_covered(&body, [hip.y - 0.06, hip.y - 0.01], 0.4 * hip.x), "{look:?}");
        if look.age == Age::Child {
            assert!(
                is_covered(&body, [hip.lerp(knee, 0.5).y, shoulder.y - 0.02], hip.x),
                "{look:?}"
            );
        } else if look.sex == 0.0 {
            assert!(is_covered(&body, [shoulder.y - 0.13, shoulder.y - 0.09], 0.09), "{look:?}");
        }
    }
}
