//! Bodies on the ground, measured on every vertex.

use super::{Game, RESTING, UPRIGHT, cast, name, pack_folder};
use crate::{Appearance, Body, Person, Posture, Side};
use bunraku::anim::humanoid::{Bone, Humanoid};
use bunraku::{anim::ground::HeightField, prelude::*};
use std::{iter::successors, sync::Arc};

/// Level, and 17 degrees askew.
const SLOPES: [Vec2; 2] = [Vec2::ZERO, Vec2::new(0.22, -0.21)];

/// Spawned well off the ground, and turned.
fn on_slope(person: Person, slope: Vec2) -> Game {
    let place = Transform::from_xyz(3.0, 0.0, -2.0).with_rotation(Quat::from_rotation_y(0.7));
    let mut game = Game::at(place, person);
    game.app.context.ground = Arc::new(HeightField(move |x, z| 0.4 + slope.dot(Vec2::new(x, z))));
    game
}

/// Of the skin and the clothes. It also checks that no vertex is outside the culling bounds.
fn heights(game: &Game, slope: Vec2) -> Vec<f32> {
    let instance = game.instance();
    let (parts, bounds, place) = (instance.posed_vertices(), instance.bounds(), game.global());
    assert!(parts.iter().flatten().all(|it| bounds.contains(*it)), "{}", name(&game.person()));
    let body = parts[0].iter().map(|it| place.transform_point3(*it));
    body.map(|it| it.y - 0.4 - slope.dot(Vec2::new(it.x, it.z))).collect()
}

fn least(heights: impl IntoIterator<Item = f32>) -> f32 {
    heights.into_iter().fold(f32::MAX, f32::min)
}

#[test]
fn no_sole_is_below_the_ground_and_one_is_on_it() {
    for (person, posture) in cast().iter().flat_map(|person| UPRIGHT.map(|it| (person, it))) {
        for slope in SLOPES {
            let mut game = on_slope(person.clone().with_posture(posture.clone()), slope);
            for seconds in [0.0, 0.27] {
                let lowest = least(heights(game.after(seconds), slope));
                let most = if posture == Posture::Run { 0.2 } else { 0.012 };
                assert!(
                    (0.0..most).contains(&lowest),
                    "{} on {slope}: {lowest}",
                    name(&game.person())
                );
            }
        }
    }
}

#[test]
fn all_that_bears_a_resting_body_is_within_25_mm_of_the_ground() {
    check_bearers(&cast(), &RESTING, &SLOPES, "0");
    check_bearers(&cast(), &RESTING[..2], &SLOPES[1..], "10");
}

#[test]
#[ignore = "slow"]
fn adults_of_each_build_lie_on_all_that_should_bear_them() {
    let Some(_) = pack_folder() else { return };
    let looks = [Appearance::SLIM, Appearance::REGULAR, Appearance::BIGGER].map(|build| {
        [Appearance::woman(), Appearance::man()].map(|look| Appearance { build, ..look })
    });
    let person = |look: &Appearance| Person::new(*look).unwrap().with_body(Body::Authored);
    check_bearers(
        &Vec::from_iter(looks.as_flattened().iter().map(person)),
        &RESTING[2..],
        &SLOPES[1..],
        "0",
    );
}

fn check_bearers(
    people: &[Person],
    postures: &[Posture],
    slopes: &[Vec2],
    full_rate_distance: &str,
) {
    let mut faults = Vec::new();
    let both = |bone: fn(Side) -> Bone| Side::BOTH.map(|side| vec![bone(side)]);
    let trunk = vec![Bone::Hips, Bone::Spine, Bone::Chest, Bone::UpperChest];
    let feet = Side::BOTH.map(|side| vec![Bone::Foot(side), Bone::Toes(side)]);
    for (person, posture) in
        people.iter().flat_map(|person| postures.iter().map(move |it| (person, it)))
    {
        let mut bearers = feet.to_vec();
        match posture {
            Posture::Kneel => {
                bearers.extend(Side::BOTH.map(|it| vec![Bone::UpperLeg(it), Bone::LowerLeg(it)]));
            }
            Posture::Sit => bearers.push([&trunk[..], &both(Bone::UpperLeg).concat()].concat()),
            _ => {
                bearers
                    .extend([&both(Bone::Hand)[..], &[trunk.clone(), vec![Bone::Head]]].concat());
            }
        }
        for &slope in slopes {
            let mut game = on_slope(person.clone().with_posture(posture.clone()), slope);
            game.watch_from_afar(full_rate_distance);
            let heights = heights(game.after(0.1), slope);
            let (bones, who) = (heaviest_bones(game.instance().model()), name(&game.person()));
            let deepest = least(heights.iter().copied());
            faults.extend((deepest < -0.02).then(|| format!("{who} sinks by {deepest}")));
            for region in &bearers {
                let own = heights.iter().zip(&bones).filter(|(_, bone)| region.contains(bone));
                let lowest = least(own.map(|(height, _)| *height));
                faults
                    .extend((lowest > 0.025).then(|| format!("{who}: {region:?} is {lowest} up")));
            }
        }
    }
    assert!(faults.is_empty(), "{faults:#?}");
}

fn heaviest_bones(model: &Model) -> Vec<Bone> {
    let (skeleton, mesh) = (model.skeleton(), &model.meshes()[model.parts()[0].mesh]);
    let humanoid = Humanoid::detect(skeleton);
    let bone = |vertex| {
        let heaviest = mesh.influences().unwrap().vertex(vertex).iter().max_by_key(|it| it.weight);
        let joint = model.skin().slots()[usize::from(heaviest.unwrap().slot)].joint;
        match successors(Some(joint), |it| skeleton.parent(*it)).find_map(|it| humanoid.bone(it)) {
            Some(Bone::Finger(side, ..)) => Bone::Hand(side),
            bone => bone.unwrap(),
        }
    };
    (0..mesh.positions().len()).map(bone).collect()
}

#[test]
fn getting_up_and_lying_down_stay_on_the_ground_and_inside_the_bounds() {
    for (person, posture) in cast().into_iter().skip(1).step_by(3).zip(&RESTING[2..]) {
        let mut game = on_slope(person.with_posture(posture.clone()), SLOPES[1]);
        let goal = game.after(0.1).place().translation + Vec3::new(0.6, 0.0, 0.5);
        game.person().walk_to(goal);
        let mut tallest = 0.0_f32;
        for _ in 0..24 {
            let (heights, who) = (heights(game.after(0.25), SLOPES[1]), name(&game.person()));
            let lowest = least(heights.iter().copied());
            assert!((-0.025..0.03).contains(&lowest), "{who}: {lowest}");
            tallest = heights.into_iter().fold(tallest, f32::max);
        }
        assert!(tallest > 0.9 * game.person().appearance().height);
        assert_eq!(game.place().translation.with_y(0.0), goal.with_y(0.0));
        assert!(heights(&game, SLOPES[1]).iter().all(|height| *height < 0.5), "it lies down again");
    }
}
