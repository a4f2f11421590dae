use super::{Finish, bodies, has_finish, hit, joint, solid};
use crate::{
    Age, Appearance, AuthoredBody, Detail,
    Outfit::{self, Casual, Elegant, Jeans, OnePiece, RashGuard, Shirt, Sport, Trunks, TwoPiece},
};
use bunraku::{assets::Mesh, math::Vec3};

pub(super) const OUTFITS: [Outfit; 9] =
    [Shirt, RashGuard, Casual, Trunks, OnePiece, TwoPiece, Jeans, Sport, Elegant];
pub(super) const CLOTH: [Finish; 3] = [Finish::Knit, Finish::Swim, Finish::Woven];

pub(super) fn triangles(mesh: &Mesh) -> impl Iterator<Item = [usize; 3]> {
    mesh.triangles().as_chunks::<3>().0.iter().map(|it| it.map(|vertex| vertex as usize))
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
