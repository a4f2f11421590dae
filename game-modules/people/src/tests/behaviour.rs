//! Orders, and what comes of them.

use super::{Game, cast, name, pack_folder};
use crate::{Appearance, Body, ClipLibrary, Expression, Hair, Outfit, Person, Posture, Side};
use bunraku::anim::{Aabb, humanoid::Bone, humanoid::Finger, humanoid::Segment};
use bunraku::{Random, STEP, prelude::*};

fn place_of(game: &Game, bone: Bone) -> Vec3 {
    game.joint(bone).translation.into()
}

#[test]
fn a_wrist_meets_a_point_in_reach_and_stops_short_of_a_far_one() {
    let mut random = Random::new(7);
    let place = Transform::from_xyz(5.0, 0.0, -3.0).with_rotation(Quat::from_rotation_y(2.0));
    let postures = [Posture::Stand, Posture::Volleyball, Posture::Kneel, Posture::LieFaceUp];
    for (person, posture) in
        cast().iter().flat_map(|person| postures.clone().map(|it| (person, it)))
    {
        let mut game = Game::at(place, person.clone().with_posture(posture));
        for side in Side::BOTH {
            let arm = [Bone::UpperArm(side), Bone::LowerArm(side), Bone::Hand(side)];
            let [shoulder, elbow, wrist] = arm.map(|bone| place_of(game.after(0.0), bone));
            let length = shoulder.distance(elbow) + elbow.distance(wrist);
            for share in [0.45, 0.7, 0.95, 1.5, 40.0] {
                let way = Vec3::from([(); 3].map(|()| random.between(-1.0..1.0))).normalize();
                let target = shoulder + way * length * share;
                game.person().reach(side, target);
                let (drawn, who) = (place_of(game.after(0.0), Bone::Hand(side)), name(person));
                // The shoulder follows the arm a little.
                let root = place_of(&game, arm[0]);
                assert!(root.distance(shoulder) < 0.2 * length);
                let stretched = root + (target - root).normalize() * length;
                let error = drawn.distance(if share < 1.0 { target } else { stretched });
                assert!(error < if share < 1.0 { 1e-4 } else { 2e-3 }, "{who}, {share}: {error}");
                assert!(game.person().hand_position(side).unwrap().distance(drawn) < 1e-5);
            }
        }
    }
}

#[test]
fn points_are_in_the_space_of_a_parent() {
    let mut game = Game::at(Transform::from_xyz(1.0, 0.0, 0.0), cast().swap_remove(0));
    let boat = Transform::from_xyz(9.0, 2.0, -4.0).with_rotation(Quat::from_rotation_y(1.0));
    let parent = Parent::new(game.app.context.world.spawn((boat,)));
    game.app.context.world.insert_one(game.entity, parent).unwrap();
    let point = Vec3::new(1.2, 1.1, 0.3);
    game.person().reach(Side::Left, point);
    let drawn = place_of(game.after(0.1), Bone::Hand(Side::Left));
    assert!(drawn.distance(boat.to_affine().transform_point3(point)) < 1e-4, "{drawn}");
    assert!(game.person().hand_position(Side::Left).unwrap().distance(point) < 1e-4);
}

#[test]
fn a_palm_turns_to_a_point_and_the_wrist_stays() {
    for person in cast() {
        let mut game = Game::of(person);
        let wrist = Vec3::new(0.15, 0.65, 0.22) * game.person().appearance().height;
        game.person().reach(Side::Left, wrist);
        // The thumb of a left hand that is held out is on its left when the palm is up.
        for sign in [1.0, -1.0] {
            game.person().face_palm(Side::Left, wrist + Vec3::Y * sign);
            let thumb = Bone::Finger(Side::Left, Finger::Thumb, Segment::Second);
            let way = (place_of(game.after(0.0), thumb) - wrist).normalize();
            assert!(way.x * sign > 0.15, "{}, {sign}: {way}", name(&game.person()));
            assert!(place_of(&game, Bone::Hand(Side::Left)).distance(wrist) < 1e-4);
        }
    }
}

#[test]
fn a_walker_keeps_a_planted_foot_still_and_stops_when_told() {
    for person in cast() {
        let mut game = Game::of(person);
        game.person().move_at(Vec3::new(-1.2, 5.0, 0.0));
        let start = game.after(1.5).place().translation;
        let ankles: Vec<_> =
            (0..60).map(|_| place_of(game.after(STEP.into()), Bone::Foot(Side::Left))).collect();
        assert!((game.place().translation - start).abs_diff_eq(Vec3::X * -1.2, 1e-3));
        let slowest = ankles.windows(6).map(|it| it[0].distance(it[5])).fold(f32::MAX, f32::min);
        assert!(slowest < 0.005, "{}: {slowest} m in five steps", name(&game.person()));
        game.person().stop();
        assert!(game.person().is_travelling());
        assert!(!game.after(0.5).person().is_travelling());
    }
}

#[test]
fn any_goal_is_reached_at_any_frame_rate_with_the_same_pose() {
    let (mut random, person) = (Random::new(3), cast().swap_remove(0));
    for round in 0..6 {
        let goal = Vec3::new(random.between(-1.0..1.0), 0.0, random.between(-1.0..1.0))
            * 0.6
            * round as f32;
        let [a, b] = [1, 7].map(|ticks| {
            let mut game = Game::of(person.clone());
            game.person().move_at(Vec3::Z * 4.0);
            game.after(0.5).person().run_to(goal);
            for frame in 1..=280 / ticks {
                game.app.advance_to_tick(30 + frame * ticks).unwrap();
                game.app.update_frame().unwrap();
            }
            assert_eq!((game.place().translation, game.person().is_travelling()), (goal, false));
            (game.app.state_hash(), game.instance().pose().clone())
        });
        assert!(a == b);
    }
}

#[test]
fn those_who_are_far_away_are_posed_less_often_if_that_is_asked_for() {
    let person = cast().swap_remove(0).with_posture(Posture::Wave);
    for (limit, distance, expected) in
        [("0", 50.0, 12), ("10", 9.0, 12), ("10", 11.0, 6), ("10", 50.0, 4)]
    {
        let mut game = Game::of(person.clone());
        game.app.context.settings.set("people.full_rate_distance", limit).unwrap();
        game.app.context.world.spawn((Camera::default(), Transform::from_xyz(0.0, 0.0, distance)));
        let poses: Vec<_> =
            (0..13).map(|_| game.after(STEP.into()).instance().pose().clone()).collect();
        assert_eq!(poses.windows(2).filter(|it| it[0] != it[1]).count(), expected);
    }
}

#[test]
fn a_face_is_neutral_from_far_away_and_comes_back() {
    for mut person in cast().into_iter().step_by(3) {
        person.set_tempo(0.0);
        let mut surprised = person.clone();
        surprised.set_expression(Expression::Surprised);
        let mut games = [person, surprised].map(Game::of);
        for (limit, are_alike) in [("10", true), ("30", false)] {
            let [plain, moved] = games.each_mut().map(|game| {
                game.watch_from_afar(limit);
                let instance = game.after(0.1).instance();
                let is_linear = instance.skinning() == bunraku::anim::SkinningMethod::Linear;
                assert_eq!(is_linear, are_alike);
                instance.pose().clone()
            });
            assert_eq!(plain == moved, are_alike);
        }
    }
}

#[test]
fn the_head_turns_to_a_point_and_comes_back() {
    for mut person in cast() {
        person.set_tempo(0.0);
        let mut game = Game::of(person);
        let before = game.after(0.1).joint(Bone::Head);
        game.person().look_at(Vec3::from(before.translation) + Vec3::new(3.0, 0.0, 3.0));
        let forward =
            (game.after(1.0).joint(Bone::Head) * before.inverse()).transform_vector3(Vec3::Z);
        assert!((0.5..0.8).contains(&forward.x.atan2(forward.z)), "{forward}");
        game.person().look_at(Vec3::NAN);
        assert_eq!(game.after(1.0).joint(Bone::Head), before);
    }
}

#[test]
fn each_order_to_the_face_moves_the_face_alone() {
    let orders: [fn(&mut Person); 7] = [
        |it| it.set_expression(Expression::Happy),
        |it| it.set_expression(Expression::Surprised),
        |it| it.set_expression(Expression::Focused),
        |it| it.set_expression(Expression::Talking),
        |it| it.set_expression("laugh01".into()),
        |it| it.set_gaze(0.4, 0.0),
        Person::blink,
    ];
    for mut person in cast().into_iter().step_by(3) {
        person.set_tempo(0.0);
        let mut game = Game::of(person.clone());
        let (neutral, neck) = (game.after(0.1).vertices(), place_of(&game, Bone::Neck).y);
        for (index, order) in orders.iter().enumerate() {
            let mut game = Game::of(person.clone());
            order(&mut game.person());
            let moved = game.after(0.1).vertices().into_iter().zip(&neutral);
            let moved: Vec<_> =
                moved.filter(|(now, before)| now.distance(**before) > 0.002).collect();
            assert!(
                moved.len() > 5 && moved.iter().all(|it| it.0.y > neck),
                "{}: {index}",
                name(&person)
            );
        }
    }
}

#[test]
fn seeds_blink_once_in_four_seconds_at_their_own_times() {
    let person = cast().swap_remove(0);
    let blinks = |seed| {
        let mut game = Game::of(person.clone().with_posture(Posture::LieFaceUp).with_seed(seed));
        let shut: Vec<_> = (0..720)
            .map(|_| game.after(STEP.into()).instance().pose().morph_weights()[0] == 1.0)
            .collect();
        (1..shut.len()).filter(|&step| shut[step] && !shut[step - 1]).collect::<Vec<_>>()
    };
    assert_eq!((blinks(1).len(), blinks(1)), (3, blinks(1)));
    assert!(blinks(1).iter().zip(blinks(2)).all(|(a, b)| *a != b));
}

#[test]
fn height_build_and_hair_change_the_body_and_bad_values_change_nothing() {
    for person in cast().into_iter().step_by(3) {
        let mut game = Game::at(Transform::from_xyz(2.0, 0.0, 0.0), person);
        let bounds = |game: &Game| game.person().exact_bounds(&game.instance()).unwrap();
        let slim = bounds(game.after(0.0));
        game.person().set_hair(Hair::Bald, Vec3::ZERO).unwrap();
        game.person().set_height(1.8).unwrap();
        game.person().set_build(Appearance::BIGGER).unwrap();
        let error = game.person().set_height(f32::NAN).unwrap_err().to_string();
        assert!(error.contains("height") && game.person().appearance().height == 1.8, "{error}");
        let bigger = bounds(game.after(0.0));
        assert!(
            (bigger.max.y - 1.8).abs() < 0.025 && bigger.size().x > 1.08 * slim.size().x,
            "{bigger:?}"
        );
        assert!(bigger.min.abs_diff_eq(Aabb::from_points(game.vertices()).min, 1e-5));
    }
}

#[test]
fn a_child_in_the_procedural_body_is_covered_from_chest_to_thighs_whatever_is_asked() {
    let (skin_color, cloth) = (Vec3::X, Vec3::Z);
    let child = Appearance {
        skin_color,
        top_color: cloth,
        bottom_color: cloth,
        accent_color: cloth,
        ..Appearance::child()
    };
    for outfit in [Outfit::Trunks, Outfit::Sport] {
        let mut game =
            Game::of(Person::new(Appearance { outfit, hair: Hair::Bald, ..child }).unwrap());
        let instance = game.after(0.0).instance();
        let mesh = &instance.model().meshes()[0];
        let is_trunk =
            |point: Vec3| point.x.abs() < 0.17 && (0.36..0.76).contains(&(point.y / child.height));
        let trunk: Vec<_> =
            mesh.positions().iter().zip(mesh.colors()).filter(|it| is_trunk(*it.0)).collect();
        assert!(trunk.len() > 500);
        assert_eq!(trunk.iter().find(|(_, color)| color.x > 0.0), None, "{outfit:?}");
    }
}

#[test]
fn a_library_lends_clips_and_poses_and_wrong_names_are_refused() {
    let mut game = Game::of(cast().swap_remove(0).with_posture(Posture::Clip("wavng".to_owned())));
    game.app.context.world.spawn((ClipLibrary::new(bunraku_figure::postures().unwrap()),));
    let error = game.app.advance(0.1).unwrap_err().to_string();
    assert!(error.contains(r#""wavng"; did you mean "waving"?"#), "{error}");

    let mut game = Game::of(cast().swap_remove(0).with_posture(Posture::Clip("ready".to_owned())));
    let library = || (ClipLibrary::new(bunraku_figure::postures().unwrap()),);
    game.app.context.world.extend([library(), library()]);
    assert!(game.app.advance(0.1).unwrap_err().to_string().contains("have a clip named"));

    let mut game = Game::of(cast().swap_remove(0));
    game.person().set_expression("hapy".into());
    assert!(game.app.advance(0.1).unwrap_err().to_string().contains(r#"did you mean "happy""#));

    let mut game = Game::of(Person::new(Appearance::man()).unwrap().with_body(Body::Authored));
    game.app.context.settings.set("people.pack", "no/such/folder").unwrap();
    assert!(game.app.advance(0.1).unwrap_err().to_string().contains("no/such/folder"));

    let Some(packs) = pack_folder() else { return };
    for person in cast() {
        let mut game = Game::of(person.with_posture(Posture::Clip("tpose".to_owned())));
        let pose = Model::load(packs.join("makehuman/poses/tpose.bvh")).unwrap();
        game.app.context.world.spawn((ClipLibrary::new(pose),));
        let arm = [Bone::UpperArm, Bone::Hand].map(|it| place_of(game.after(0.1), it(Side::Left)));
        assert!((arm[1] - arm[0]).normalize().x > 0.95, "{}: {arm:?}", name(&game.person()));
        let lowest = Aabb::from_points(game.vertices()).min.y;
        assert!((0.0..0.02).contains(&lowest), "{lowest}");
    }
    let mut game = Game::of(cast().pop().unwrap());
    game.person().set_expression("smile1".into());
    assert!(game.app.advance(0.1).unwrap_err().to_string().contains("smile1"));
}
