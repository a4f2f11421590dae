//! The shapes that a close look would find fault with: armpits, hems and skirts.

use super::clothes::{CLOTH, OUTFITS, triangles};
use super::{Finish, bodies, has_finish, hit, joint, posed, solid};
use crate::authored::pieces::skin::LINING_SLACK;
use crate::{Appearance, Detail, Hair, Outfit};
use bunraku::{assets::Mesh, math::FloatExt, prelude::*};
use std::collections::HashMap;

fn bigger_woman(outfit: Outfit) -> Appearance {
    Appearance { outfit, build: Appearance::BIGGER, hair: Hair::Bald, ..Appearance::woman() }
}

fn slim_man(outfit: Outfit) -> Appearance {
    Appearance { outfit, build: Appearance::SLIM, hair: Hair::Bald, ..Appearance::man() }
}

/// Neither a lining, nor a facing, nor the inside of a skirt.
fn is_outer_cloth(mesh: &Mesh, vertex: usize) -> bool {
    has_finish(mesh, vertex, &CLOTH)
        && mesh.uvs()[vertex].y != LINING_SLACK
        && mesh.second_uvs()[vertex].y == 1.0
}

#[test]
#[ignore = "slow"]
fn the_side_runs_straight_from_the_ribs_to_a_raised_arm() {
    let Some(bodies) = bodies("the_side_runs_straight_from_the_ribs_to_a_raised_arm") else {
        return;
    };
    let outfits = [Outfit::OnePiece, Outfit::Sport, Outfit::Elegant].map(bigger_woman);
    for look in
        [Outfit::Trunks, Outfit::Shirt, Outfit::Jeans].map(slim_man).into_iter().chain(outfits)
    {
        let body = bodies.build(&look, Detail::Base).unwrap();
        let turns = [("clavicle.", 20.0), ("shoulder01.", 17.0), ("upperarm01.", 95.0)];
        let mut instance = posed(&body, &turns.map(|(name, angle)| (name, [0.0, 0.0, angle])));
        let lowest = joint(&body, "upperarm01.L").y - 0.2;
        let bulge = |instance: &ModelInstance| {
            let mut widths = [0.0_f32; 14];
            for place in instance.posed_vertices().swap_remove(0).iter().filter(|it| it.y > lowest)
            {
                if let Some(width) = widths.get_mut(((place.y - lowest) / 0.03) as usize) {
                    *width = width.max(place.x);
                }
            }
            let chord = |band: usize| widths[0].lerp(widths[13], band as f32 / 13.0);
            (0..14).map(|band| widths[band] - chord(band)).fold(0.0, f32::max)
        };
        let corrected = bulge(&instance);
        instance.pose_mut().morph_weights_mut().fill(0.0);
        instance.resolve();
        let plain = bulge(&instance);
        assert!(corrected < 0.026 && plain > 0.06, "{:?}: {corrected}, {plain}", look.outfit);
    }
}

#[test]
#[ignore = "slow"]
fn a_swimsuits_hems_are_fair_curves() {
    let Some(bodies) = bodies("a_swimsuits_hems_are_fair_curves") else { return };
    for look in [
        bigger_woman(Outfit::OnePiece),
        Appearance { build: Appearance::SLIM, ..bigger_woman(Outfit::TwoPiece) },
    ] {
        let body = bodies.build(&look, Detail::Base).unwrap();
        let mesh = solid(&body);
        let on_hem = |it: &usize| is_outer_cloth(mesh, *it) && mesh.uvs()[*it].x < 1e-6;
        let hem: Vec<_> =
            (0..mesh.uvs().len()).filter(on_hem).map(|it| mesh.positions()[it]).collect();
        // How far a place is off the chord of the hem around it, and how far an arc of unit bend is.
        let sag = |place: Vec3, radius: f32| {
            let farthest = |from: Vec3| {
                let near = hem.iter().copied().filter(|it| it.distance(place) < radius);
                near.max_by(|a, b| a.distance(from).total_cmp(&b.distance(from))).unwrap()
            };
            let (end, other) = (farthest(place), farthest(farthest(place)));
            let way = (other - end).try_normalize()?;
            let arc = (place - end).dot(way) * (other - place).dot(way);
            Some(((place - end).reject_from_normalized(way), arc))
        };
        // A fair curve bends over 3 cm as it does over 6.
        let mut waves = Vec::from_iter(hem.iter().filter_map(|&place| {
            let (short, long) = (sag(place, 0.015)?, sag(place, 0.03)?);
            (long.1 > 1e-5).then(|| short.0.distance(long.0 * short.1 / long.1))
        }));
        waves.sort_by(f32::total_cmp);
        let most = waves[waves.len() * 9 / 10];
        assert!(waves.len() > 300 && most < 0.0007, "{:?}: {most}", look.outfit);
    }
}

#[test]
#[ignore = "slow"]
fn linings_begin_under_the_cloth_but_in_the_folds_of_tight_clothes() {
    let Some(bodies) = bodies("linings_begin_under_the_cloth_but_in_the_folds_of_tight_clothes")
    else {
        return;
    };
    for outfit in OUTFITS {
        let is_mans = matches!(outfit, Outfit::Trunks | Outfit::Jeans | Outfit::Shirt);
        let look = if is_mans { slim_man(outfit) } else { bigger_woman(outfit) };
        let body = bodies.build(&look, Detail::Base).unwrap();
        let (mesh, places) = (solid(&body), solid(&body).positions());
        let by_hem = |it: &usize| is_outer_cloth(mesh, *it) && mesh.uvs()[*it].x <= 0.06;
        let cloth = triangles(mesh).filter(|it| it.iter().any(by_hem));
        let cloth: Vec<_> = cloth.map(|it| it.map(|vertex| places[vertex])).collect();
        let (hip, shoulder) = (joint(&body, "upperleg01.L"), joint(&body, "upperarm01.L"));
        let is_in_fold = |place: Vec3| {
            let by_groin = place.z > hip.z && (place.y - hip.y).abs() < 0.16;
            let by_armpit = place.with_x(place.x.abs()).distance(shoulder - Vec3::Y * 0.09) < 0.12;
            match outfit {
                Outfit::OnePiece | Outfit::TwoPiece => by_groin,
                Outfit::Sport => by_groin || by_armpit,
                _ => false,
            }
        };
        let is_edge = |it: &usize| mesh.uvs()[*it] == Vec2::Y * LINING_SLACK;
        let edge = (0..places.len()).filter(|it| is_edge(it) && !is_in_fold(places[*it]));
        let edge: Vec<_> = edge.collect();
        let bare = edge.iter().filter(|&&vertex| {
            let (place, up) = (places[vertex], mesh.normals()[vertex]);
            // Between the knees, a skirt is far off to the side.
            let is_under_skirt = outfit == Outfit::Elegant && place.y < hip.y - 0.15;
            let up = if is_under_skirt { up.with_y(0.0) } else { up };
            let near = cloth.iter().filter(|it| (it[0].y - place.y).abs() < 0.07);
            !near.filter_map(|it| hit(place, up, *it)).any(|it| (0.0..0.4).contains(&it))
        });
        let bare: Vec<_> = bare.map(|it| places[*it]).collect();
        assert!(edge.len() > 100 && 100 * bare.len() < edge.len(), "{outfit:?}: {bare:?}");
    }
}

#[test]
#[ignore = "slow"]
fn a_skirt_stays_smooth_over_raised_and_parted_knees() {
    let Some(bodies) = bodies("a_skirt_stays_smooth_over_raised_and_parted_knees") else { return };
    let body = bodies.build(&bigger_woman(Outfit::Elegant), Detail::Base).unwrap();
    let (mesh, lap) = (solid(&body), joint(&body, "upperleg01.L").y - 0.17);
    let on_skirt = |it: &usize| {
        is_outer_cloth(mesh, *it)
            && has_finish(mesh, *it, &[Finish::Woven])
            && mesh.positions()[*it].y < lap
    };
    let skirt: Vec<_> = triangles(mesh).filter(|it| it.iter().all(on_skirt)).collect();
    let sharpest_fold = |places: &[Vec3]| {
        let (mut facings, mut sharpest) = (HashMap::new(), 0.0_f32);
        for &[a, b, c] in &skirt {
            let facing = (places[b] - places[a]).cross(places[c] - places[a]);
            for (from, to) in [(a, b), (b, c), (c, a)] {
                if let Some(other) = facings.insert((from.min(to), from.max(to)), facing) {
                    sharpest = sharpest.max(facing.angle_between(other).to_degrees());
                }
            }
        }
        sharpest
    };
    for thigh in [[0.0; 3], [-90.0, 0.0, 0.0], [-125.0, 10.0, 0.0]] {
        let pose = posed(&body, &[("upperleg01.", thigh), ("lowerleg01.", [120.0, 0.0, 0.0])]);
        let fold = sharpest_fold(&pose.posed_vertices()[0]);
        assert!(skirt.len() > 300 && fold < 70.0, "{thigh:?}: {fold}");
    }
}

#[test]
#[ignore = "slow"]
fn a_skirt_is_closed_just_above_its_hem() {
    let Some(bodies) = bodies("a_skirt_is_closed_just_above_its_hem") else { return };
    let body = bodies.build(&bigger_woman(Outfit::Elegant), Detail::Base).unwrap();
    let (mesh, knee) = (solid(&body), joint(&body, "lowerleg01.L"));
    let skirt = triangles(mesh).filter(|it| has_finish(mesh, it[0], &[Finish::Woven]));
    let skirt: Vec<_> = skirt.map(|it| it.map(|vertex| mesh.positions()[vertex])).collect();
    let hem = skirt.iter().map(|it| it[0].y).fold(f32::MAX, f32::min);
    for ahead in [-0.08, -0.04, 0.0, 0.04, 0.08] {
        let origin = Vec3::new(0.003, hem, knee.z + ahead);
        let facing_down = skirt.iter().filter(|[a, b, c]| (*b - *a).cross(*c - *a).y < 0.0);
        let depth = facing_down.filter_map(|it| hit(origin, Vec3::Y, *it)).reduce(f32::min);
        assert!(depth.is_some_and(|it| it < 0.12), "{ahead}: {depth:?}");
    }
}
