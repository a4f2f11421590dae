//! Routes, and feet in turns.

use super::{Game, cast, name};
use crate::Side;
use bunraku::anim::humanoid::Bone;
use bunraku::{Random, STEP, prelude::*};

#[test]
fn flat_feet_hardly_slide_or_spin_in_an_about_turn() {
    let feet = |game: &Game| Side::BOTH.map(|side| game.joint(Bone::Foot(side)));
    let mut faults = Vec::new();
    for (seed, person) in (0..).zip(cast()) {
        let mut game = Game::of(person.with_seed(seed));
        let start = feet(game.after(0.0));
        game.person().move_at(Vec3::Z * 1.1);
        let mut before = feet(game.after(1.0));
        game.person().move_at(Vec3::new(if seed % 2 == 0 { 0.4 } else { -0.4 }, 0.0, -1.0));
        let (mut steps, mut slid, mut spun) = (0, 0.0, 0.0);
        for _ in 0..120 {
            let now = feet(game.after(STEP.into()));
            for ((from, to), start) in before.iter().zip(&now).zip(start) {
                if [from, to].iter().all(|it| (it.translation - start.translation).y < 0.002) {
                    let across = start.inverse().transform_vector3(Vec3::X);
                    steps += 1;
                    slid += (to.translation - from.translation).with_y(0.0).length();
                    spun +=
                        from.transform_vector3(across).cross(to.transform_vector3(across)).y.abs();
                }
            }
            before = now;
        }
        assert!((game.place().rotation * Vec3::Z).z < -0.9);
        // The body turns by 2.8 radians. An ankle still moves a little as its foot starts to roll.
        if !(steps > 20 && slid < 0.02 && spun < 0.01) {
            faults.push(format!("{}: {steps}, {slid} m, {spun}", name(&game.person())));
        }
    }
    assert!(faults.is_empty(), "{faults:#?}");
}

#[test]
fn any_route_is_passed_point_by_point_with_no_halt() {
    let (mut random, person) = (Random::new(11), cast().swap_remove(0));
    for round in 0..8 {
        let reach = [0.5, 3.0][round % 2];
        let point =
            |_| Vec3::new(random.between(-1.0..1.0), 0.0, random.between(-1.0..1.0)) * reach;
        let route: Vec<_> = (0..4).map(point).collect();
        let (mut game, given) =
            (Game::of(person.clone()), route.iter().copied().chain([Vec3::NAN]));
        match round < 4 {
            true => game.person().walk_along(given),
            false => game.person().run_along(given),
        }
        let mut track = vec![Vec3::ZERO];
        while game.person().is_travelling() {
            game.app.advance(STEP.into()).unwrap();
            track.push(game.place().translation);
            assert!(track.len() < 1800, "round {round} never ends");
        }
        assert!(track.windows(2).all(|pair| (1e-5..0.1).contains(&pair[0].distance(pair[1]))));
        assert_eq!(track.last(), route.last());
        let mut ahead = &track[..];
        for point in &route {
            let near = ahead.iter().position(|it| it.distance(*point) < 0.8);
            ahead = &ahead[near.unwrap_or_else(|| panic!("round {round} misses {point}"))..];
        }
    }
}
