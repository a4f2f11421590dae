//! Hair against the body and the glasses.

use super::{Finish, bodies, has_finish, hit, joint, posed, solid};
use crate::authored::geometry::{Nearest, Quads};
use crate::{Appearance, Detail, Glasses, Hair, Hat, Outfit};
use bunraku::math::Vec3;

#[test]
fn long_hair_stays_out_of_a_neck_that_bends_and_turns() {
    let Some(bodies) = bodies("long_hair_stays_out_of_a_neck_that_bends_and_turns") else { return };
    for look in [Appearance::woman(), Appearance { build: Appearance::BIGGER, ..Appearance::man() }]
    {
        let look = Appearance { hair: Hair::Long, outfit: Outfit::OnePiece, ..look };
        let body = bodies.build(&look, Detail::Base).unwrap();
        let (mesh, hair) = (solid(&body), body.model().meshes()[1].positions());
        let heights = joint(&body, "neck01").y - 0.04..joint(&body, "neck02").y;
        let skin = mesh.triangles().as_chunks::<3>().0.iter();
        let skin = skin.filter(|it| has_finish(mesh, it[0] as usize, &[Finish::Skin]));
        let skin =
            Quads { points: skin.map(|&[a, b, c]| [a, b, c, c]).collect(), ..Quads::default() };
        for [nod, turn] in [[0.0, 0.0], [15.0, 20.0], [-10.0, -20.0]] {
            let turns = [("neck01", [nod, turn, 0.0]), ("head", [0.0, turn, 0.0])];
            let parts = posed(&body, &turns).posed_vertices();
            let near = Nearest::new(&parts[0], &skin);
            let by_neck = hair.iter().zip(&parts[1]).filter(|it| heights.contains(&it.0.y));
            let gaps = by_neck.filter_map(|(_, &place)| {
                let under = near.to(place, Vec3::ZERO);
                let offset = place - under.of(&near.positions);
                (offset.length() < 0.02).then(|| offset.dot(under.of(&near.normals)))
            });
            let least = gaps.reduce(f32::min).unwrap();
            assert!(least > 0.0, "sex {}, {turns:?}: {least}", look.sex);
        }
    }
}

#[test]
fn the_arms_of_glasses_pass_under_the_hair() {
    let Some(bodies) = bodies("the_arms_of_glasses_pass_under_the_hair") else { return };
    for (hair, hat) in [(Hair::Long, Hat::Sun), (Hair::Long, Hat::None), (Hair::Short, Hat::None)] {
        let look = Appearance { hair, hat, glasses: Glasses::Dark, ..Appearance::woman() };
        let body = bodies.build(&look, Detail::Base).unwrap();
        let (mesh, core, eye) = (solid(&body), &body.model().meshes()[1], joint(&body, "eye.L"));
        let smooth =
            (0..mesh.positions().len()).filter(|it| has_finish(mesh, *it, &[Finish::Smooth]));
        let arm =
            smooth.map(|it| mesh.positions()[it]).filter(|it| it.x > 0.05 && it.z > eye.z - 0.055);
        let covers = arm.filter_map(|place| {
            let cards = core.triangles().as_chunks::<3>().0.iter();
            let hits = cards
                .filter_map(|it| hit(place, Vec3::X, it.map(|v| core.positions()[v as usize])));
            hits.filter(|it| it.abs() < 0.05).reduce(f32::max)
        });
        let covers: Vec<_> = covers.collect();
        assert!(
            covers.len() > 3 && covers.iter().all(|it| *it > 0.0),
            "{hair:?}, {hat:?}: {covers:?}"
        );
    }
}
