//! Members with no device: their fields, clips, entities, queries and limits.

use super::pawn::*;
use bunraku::{
    Random,
    anim::{ClipBuilder, Interpolation},
    math::Vec3Swizzles,
    prelude::*,
};
use bunraku_crowd::{Crowd, CrowdError, InCrowd, Member, MemberId, Motion, Path};

fn hat(app: &App, entity: Entity, id: MemberId) -> Vec3 {
    crowd(app, entity).pose(id).unwrap().joint(HAT).translation - Vec3::Y
}

#[test]
fn an_id_never_names_a_later_member_and_a_change_keeps_the_other_fields() {
    let mut crowd = pawns().build().unwrap();
    let first = crowd.spawn(at(1.0, 2.0)).unwrap();
    crowd.remove(first).unwrap();
    let hidden = crowd.parts("hat").unwrap();
    let member = at(3.0, 4.0).with_yaw(1.0).with_scale(1.5).with_hidden(hidden);
    let second = crowd.spawn(member).unwrap();
    assert_eq!((first.index(), crowd.get(first), crowd.len()), (second.index(), None, 1));
    assert_eq!(crowd.remove(first), Err(CrowdError::NoMember(first)));

    crowd.change(second, |member| member.tint = Vec3::new(0.25, 1.0, 2.0)).unwrap();
    let seen = crowd.get(second).unwrap();
    assert_eq!((seen.position, seen.scale, seen.hidden), (member.position, 1.5, hidden));
    assert!((seen.yaw - 1.0).abs() < 1e-4);
    assert_near(seen.tint, Vec3::new(0.25, 1.0, 2.0), 0.01);
}

#[test]
fn clips_loop_hold_and_run_backward() {
    let mut app = game();
    let slide = Member::new(Vec3::ZERO, pawns().build().unwrap().clip("slide").unwrap());
    let members = [slide.with_time(0.25), slide.once(), slide.with_speed(-0.5)];
    let (entity, ids) = muster(&mut app, pawns(), members);
    run(&mut app, 150);
    for (id, expected) in ids.into_iter().zip([0.75, 2.0, 0.75]) {
        assert_near(hat(&app, entity, id), Vec3::X * expected, 1e-4);
    }
}

#[test]
fn a_change_of_clip_fades_as_a_clip_player_does() {
    let mut app = game();
    let [slide, lift] = ["slide", "lift"].map(|it| pawns().build().unwrap().clip(it).unwrap());
    let (entity, ids) = muster(&mut app, pawns(), [Member::new(Vec3::ZERO, slide)]);
    let player = ClipPlayer::new(&PAWN, "slide").unwrap();
    let twin = app.context.world.spawn((ModelInstance::new(PAWN.clone()), player));
    run(&mut app, 40);
    crowd(&app, entity).change(ids[0], |member| member.play(lift)).unwrap();
    app.context.world.get::<&mut ClipPlayer>(twin).unwrap().fade_to(&PAWN, "lift", 0.25).unwrap();
    for _ in 0..20 {
        run(&mut app, 1);
        app.update_frame().unwrap();
        let expected = app.context.world.get::<&ModelInstance>(twin).unwrap().pose().joint(HAT);
        assert_near(hat(&app, entity, ids[0]), expected.translation - Vec3::Y, 2e-4);
    }
}

#[test]
fn interrupted_fades_never_jump_and_end_in_the_last_clip() {
    let (mut app, mut random) = (game(), Random::new(5));
    let clips = ["idle", "slide", "lift"].map(|it| pawns().build().unwrap().clip(it).unwrap());
    let (entity, ids) = muster(&mut app, pawns(), [at(0.0, 0.0)]);
    let (mut last, mut before) = (clips[0], Vec3::ZERO);
    for step in 0..640 {
        if step < 600 && random.below(9) == 0 {
            last = clips[random.below(3)];
            crowd(&app, entity).change(ids[0], |member| member.play_once(last)).unwrap();
        }
        run(&mut app, 1);
        let now = hat(&app, entity, ids[0]);
        // Cutting to a clip's start would move the hat all of its way back.
        assert_near(now, before, 0.03 + 0.55 * before.length());
        before = now;
    }
    let member = crowd(&app, entity).get(ids[0]).unwrap();
    let way = [Vec3::ZERO, Vec3::X, Vec3::Y][clips.iter().position(|it| *it == last).unwrap()];
    assert_eq!(member.clip, last);
    assert_near(before, way * member.time, 1e-4);
}

#[test]
fn entities_join_change_and_leave_their_crowd() {
    let mut app = game();
    let (herd, _) = muster(&mut app, pawns(), []);
    let [a, b] = [1.0, 5.0].map(|x| app.context.world.spawn((InCrowd::new(herd, at(x, 0.0)),)));
    app.update_frame().unwrap();
    let found = crowd(&app, herd).near(Vec3::X, 1.0)[0].member;
    assert_eq!(crowd(&app, herd).entity(found), Some(a));

    app.context.world.get::<&mut InCrowd>(a).unwrap().change(|member| member.walk(Vec2::Y));
    app.context.world.despawn(b).unwrap();
    run(&mut app, 60);
    assert_eq!(crowd(&app, herd).len(), 1);
    assert_near(crowd(&app, herd).position(found).unwrap(), Vec3::new(1.0, 0.0, 1.0), 1e-4);

    app.context.world.insert_one(a, InCrowd::new(herd, at(9.0, 0.0))).unwrap();
    run(&mut app, 1);
    let id = app.context.world.get::<&InCrowd>(a).unwrap().member().unwrap();
    assert_eq!(crowd(&app, herd).ids().collect::<Vec<_>>(), [id]);
    assert_eq!(crowd(&app, herd).position(id), Some(Vec3::X * 9.0));

    app.context.world.spawn((InCrowd::new(a, at(0.0, 0.0)),));
    assert!(app.advance(0.1).unwrap_err().to_string().contains("has no `Crowd`"));
}

#[test]
fn an_entity_with_a_nan_stays_where_it_was_or_waits_to_join_and_the_others_go_on() {
    let mut app = game();
    let (herd, _) = muster(&mut app, pawns(), []);
    let [late, spoiled, sound] =
        [f32::NAN, 1.0, 2.0].map(|x| app.context.world.spawn((InCrowd::new(herd, at(x, 0.0)),)));
    let put = |app: &App, entity: Entity, x: f32| {
        let mut in_crowd = app.context.world.get::<&mut InCrowd>(entity).unwrap();
        in_crowd.change(move |member| member.position.x = x);
    };
    let places = |app: &App| {
        [late, spoiled, sound].map(|entity| {
            let id = app.context.world.get::<&InCrowd>(entity).unwrap().member()?;
            crowd(app, herd).position(id).map(|place| place.x)
        })
    };
    run(&mut app, 1);
    for bad in [f32::NAN, f32::INFINITY, 1e30] {
        put(&app, spoiled, bad);
    }
    put(&app, sound, 5.0);
    run(&mut app, 1);
    assert_eq!(places(&app), [None, Some(1.0), Some(5.0)]);

    put(&app, late, 3.0);
    put(&app, spoiled, 4.0);
    run(&mut app, 1);
    assert_eq!(places(&app), [Some(3.0), Some(4.0), Some(5.0)]);
}

#[test]
fn queries_find_what_a_search_of_all_members_finds() {
    let (mut app, mut random) = (game(), Random::new(1));
    let mut any = move |reach: f32| random.between(-reach..reach);
    let members: Vec<_> = (0..3000)
        .map(|index| (index % 3, at(any(60.0), any(60.0)), Vec2::new(any(4.0), any(4.0))))
        .map(|(kind, member, way)| if kind == 0 { member } else { member.with_velocity(way) })
        .collect();
    let (entity, ids) = muster(&mut app, pawns(), members);
    let mut found_in_all = [0; 2];
    for round in 0..40 {
        run(&mut app, [1, 3, 40][round % 3]);
        let mut crowd = crowd(&app, entity);
        crowd.remove(ids[round]).unwrap();
        let point = Vec3::new(any(50.0), 1.0, any(50.0));
        crowd.change(ids[100 + round], |member| member.position = point + Vec3::X).unwrap();
        crowd.change(ids[200 + round], |member| member.motion = Motion::Still).unwrap();
        let way = Vec3::new(any(1.0), 0.0, any(1.0)).normalize();
        crowd.change(ids[300 + round], |member| member.walk(way.xz() * round as f32)).unwrap();
        // More on one spot than a leaf of the search tree holds.
        crowd.extend([at(point.x, point.z + 2.0); 40]).unwrap();
        let from_point = |id: &MemberId| crowd.position(*id).unwrap().with_y(1.0) - point;

        let mut near: Vec<_> = crowd.ids().filter(|id| from_point(id).length() <= 5.0).collect();
        near.sort_by(|a, b| from_point(a).length().total_cmp(&from_point(b).length()));
        assert!(crowd.near(point, 5.0).iter().map(|it| it.member).eq(near.iter().copied()));

        let nearest = |id: &MemberId| way * from_point(id).dot(way).clamp(0.0, 30.0);
        let hit: Vec<_> =
            crowd.ids().filter(|id| nearest(id).distance(from_point(id)) <= RADIUS).collect();
        let mut met: Vec<_> =
            crowd.along_ray(point, way, 30.0).iter().map(|it| it.member).collect();
        met.sort();
        assert_eq!(met, hit);
        assert!(crowd.along_ray(point + Vec3::Y, way, 30.0).is_empty());
        found_in_all = [found_in_all[0] + near.len(), found_in_all[1] + hit.len()];
    }
    assert!(found_in_all[0] > 40 * 45 && found_in_all[1] > 60, "{found_in_all:?}");
}

#[test]
fn members_are_found_after_they_have_marched_far_from_the_last_query() {
    let mut app = game();
    let place = |index: usize| Vec2::new(99_000.0 + (index % 20) as f32, (index / 20) as f32);
    let members =
        (0..400).map(|it| at(place(it).x, place(it).y).with_velocity(Vec2::X * 60.0).floating());
    let (entity, ids) = muster(&mut app, pawns().without_avoidance(), members);
    // In the end they are past the search tree's largest square.
    for steps in [0, 1, 30, 600, 33_000, 1, 30] {
        run(&mut app, steps);
        let crowd = crowd(&app, entity);
        for id in ids.iter().step_by(37) {
            let found = crowd.near(crowd.position(*id).unwrap(), 0.5);
            assert!(found.iter().map(|it| it.member).eq([*id]), "{found:?} after {steps} steps");
        }
        assert_eq!(crowd.along_ray(Vec3::new(0.0, 1.0, 7.0), Vec3::X, f32::INFINITY).len(), 20);
    }
}

#[test]
fn a_ray_from_above_meets_the_head() {
    let mut crowd = pawns().build().unwrap();
    crowd.spawn(at(2.0, 2.0).with_scale(2.0)).unwrap();
    let met = crowd.along_ray(Vec3::new(2.5, 10.0, 2.0), Vec3::NEG_Y, f32::INFINITY);
    assert!((met[0].distance - (10.0 - 2.0 * HEIGHT)).abs() < 1e-5);
    assert!(crowd.along_ray(Vec3::NAN, Vec3::X, 1.0).is_empty());
    assert!(crowd.near(Vec3::ZERO, f32::NAN).is_empty());
}

#[test]
fn faults_name_their_repair_and_change_nothing() {
    let mut crowd = pawns().clips(["idle"]).build().unwrap();
    let id = crowd.spawn(at(0.0, 0.0)).unwrap();
    let foreign = pawns().build().unwrap().clip("lift").unwrap();
    let faults = [
        (crowd.clip("slide").err(), "add it to `CrowdBuilder::clips`"),
        (crowd.parts("cap").err(), "hat"),
        (crowd.extend([at(1.0, 1.0), at(f32::NAN, 0.0)]).err(), "position is NaN"),
        (crowd.change(id, |member| member.scale = 0.0).err(), "scale is 0; give"),
        (crowd.change(id, |member| member.play(foreign)).err(), "another crowd's"),
        (Path::new([Vec2::ONE]).err(), "length of a path"),
        (pawns().clips(["walk"]).build().err(), "slide"),
    ];
    for (error, expected) in faults {
        let message = error.expect(expected).to_string();
        assert!(message.contains(expected), "{message}");
    }
    assert_eq!((crowd.len(), crowd.get(id)), (1, Some(at(0.0, 0.0))));

    crowd.extend(std::iter::repeat_n(at(0.0, 0.0), Crowd::MAX_MEMBERS - 1)).unwrap();
    let message = crowd.spawn(at(0.0, 0.0)).unwrap_err().to_string();
    assert!(message.contains("at most 2000000 members; spawn the rest in another"), "{message}");
}

#[track_caller]
fn assert_full<T>(result: Result<T, impl ToString>, expected: &str) {
    let message = result.err().expect(expected).to_string();
    assert!(message.contains(&format!("pawn: a crowd takes at most {expected}")), "{message}");
}

#[test]
fn too_many_clips_paths_or_points_are_refused_with_the_repair() {
    let clips = (PAWN.clips().len()..=256).map(|index| {
        let mut clip = ClipBuilder::new(format!("clip {index}"));
        clip.translation(HAT, Interpolation::Linear, vec![0.0, 1.0], vec![Vec3::Y; 2]);
        clip.build(PAWN.skeleton()).unwrap()
    });
    let model = Model::clone(&PAWN).with_clips(clips);
    assert_full(Crowd::new(model.clone()), "256 clips; choose some with `CrowdBuilder::clips`");
    assert!(Crowd::builder(model).clips(["clip 256"]).build().is_ok());

    // The long one has 16,385 points.
    for (metres, room, expected) in
        [(1.0, 4096, "4096 paths; let"), (9000.0, 255, "4194304 points")]
    {
        let (mut crowd, path) =
            (pawns().build().unwrap(), Path::new([Vec2::ZERO, Vec2::X * metres]).unwrap());
        let last = (0..room).map(|_| crowd.add_path(&path).unwrap()).last().unwrap();
        assert_full(crowd.add_path(&path), expected);
        let motion = Motion::Path { path: last, distance: 0.75, side: 0.0, speed: 1.0 };
        let id = crowd.spawn(at(0.0, 0.0).with_motion(motion)).unwrap();
        assert_near(crowd.position(id).unwrap(), Vec3::X * 0.75, 1e-3);
    }
}

#[test]
#[ignore = "slow: tools/test --full runs it"]
fn a_neighbour_grid_past_eight_million_members_is_refused_with_the_repair() {
    let mut app = game();
    for _ in 0..4 {
        muster(&mut app, pawns(), std::iter::repeat_n(at(0.0, 0.0).floating(), Crowd::MAX_MEMBERS));
    }
    let walker = at(0.0, 0.0).with_velocity(Vec2::X);
    muster(&mut app, pawns().without_avoidance(), [walker]);
    run(&mut app, 6);
    muster(&mut app, pawns(), [walker]);
    let expected = "8000000 members in all that keep apart; build some crowds `without_avoidance`";
    assert_full(app.advance(0.2), expected);
}
