//! Velocities, paths, the ground, and keeping apart.

use super::pawn::*;
use bunraku::anim::ground::{Flat, HeightField};
use bunraku::{Random, math::Vec3Swizzles, prelude::*};
use bunraku_characters::{Solid, Solids};
use bunraku_crowd::{CrowdBuilder, GroundMap, Member, Motion, Path};
use std::{f32::consts::TAU, sync::Arc};

#[test]
fn a_member_walks_over_the_ground_and_a_still_one_stands_on_it() {
    let height = |x: f32, z: f32| 0.2 * x + (0.1 * z).sin();
    let mut app = game();
    app.context.ground = Arc::new(HeightField(height));
    let members =
        [at(0.0, 0.0).with_velocity(Vec2::new(3.0, -4.0)), at(5.0, 9.0), at(5.0, 20.0).floating()];
    let (entity, ids) = muster(&mut app, pawns(), members);
    for seconds in [10.0, 20.0, 30.0] {
        run(&mut app, 600);
        let (x, z) = (3.0 * seconds, -4.0 * seconds);
        let expected = [(x, height(x, z), z), (5.0, height(5.0, 9.0), 9.0), (5.0, 0.0, 20.0)];
        for (id, expected) in ids.iter().zip(expected) {
            assert_near(crowd(&app, entity).position(*id).unwrap(), expected.into(), 0.01);
        }
    }
}

#[test]
fn a_walker_that_comes_later_stands_on_a_bridge_that_the_map_lay_under() {
    let mut app = game();
    let bridge = Solid::cuboid(Vec3::new(4.0, 0.5, 20.0)).at(Vec3::new(10.0, 3.0, 0.0));
    Solids::new(Flat(0.0), [bridge]).unwrap().install(&mut app.context);
    let (entity, below) = muster(&mut app, pawns(), [at(0.0, 0.0).with_velocity(Vec2::Y)]);
    run(&mut app, 60);
    let mut walker = at(10.0, 0.0).with_velocity(Vec2::Y);
    walker.position.y = 3.5;
    let above = crowd(&app, entity).spawn(walker).unwrap();
    run(&mut app, 60);
    for (id, expected) in [(below[0], Vec3::new(0.0, 0.0, 2.0)), (above, Vec3::new(10.0, 3.5, 1.0))]
    {
        assert_near(crowd(&app, entity).position(id).unwrap(), expected, 1e-3);
    }
}

#[test]
fn a_member_goes_round_a_closed_path_and_stops_at_the_end_of_another() {
    let mut app = game();
    let (entity, _) = muster(&mut app, pawns(), []);
    let around = |angle: f32| Vec2::new(angle.sin(), angle.cos());
    let circle = Path::closed((0..400).map(|it| 20.0 * around(it as f32 * TAU / 400.0))).unwrap();
    let line = Path::new([Vec2::new(100.0, 0.0), Vec2::new(100.0, 30.0)]).unwrap();
    let ids = [circle, line].map(|path| {
        let mut crowd = crowd(&app, entity);
        let path = crowd.add_path(&path).unwrap();
        let motion = Motion::Path { path, distance: 2.0, side: 1.0, speed: 5.0 };
        crowd.spawn(at(0.0, 0.0).with_motion(motion)).unwrap()
    });
    run(&mut app, 1800);
    let [circling, stopped] = ids.map(|id| crowd(&app, entity).get(id).unwrap());
    let angle = 152.0 / 20.0;
    assert!(circling.position.xz().distance(21.0 * around(angle)) < 0.02, "{circling:?}");
    assert!(around(circling.yaw).distance(around(angle + TAU / 4.0)) < 0.01, "{circling:?}");
    assert_near(stopped.position, Vec3::new(99.0, 0.0, 30.0), 1e-3);
}

/// Two crowds in blocks that walk through each other, past some who stand still.
fn crossing(app: &mut App, builder: impl Fn() -> CrowdBuilder) -> [Entity; 2] {
    let mut random = Random::new(3);
    [1.0, -1.0].map(|way| {
        let walkers = (0..100).map(|index| {
            let across = 1.5 * (index % 10) as f32 + random.between(-0.3..0.3);
            at(across, -way * (2.0 + 1.5 * (index / 10) as f32)).with_velocity(Vec2::Y * 1.4 * way)
        });
        let members: Vec<Member> = walkers.chain([at(7.0 + 3.0 * way, 0.0)]).collect();
        muster(app, builder(), members).0
    })
}

fn places(app: &App, crowds: [Entity; 2]) -> Vec<Vec3> {
    let of = |entity| {
        let crowd = crowd(app, entity);
        crowd.ids().map(|id| crowd.position(id).unwrap()).collect::<Vec<_>>()
    };
    crowds.into_iter().flat_map(of).collect()
}

#[test]
fn crowds_that_cross_keep_apart_and_return_to_their_courses() {
    let [(least, overlaps, ends), (least_without, overlaps_without, ends_without)] = [true, false]
        .map(|keeps_apart| {
            let mut app = game();
            let crowds =
                crossing(
                    &mut app,
                    || if keeps_apart { pawns() } else { pawns().without_avoidance() },
                );
            let (mut least, mut overlaps) = (f32::MAX, 0);
            for _ in 0..240 {
                run(&mut app, 5);
                let places = places(&app, crowds);
                for (index, place) in places.iter().enumerate() {
                    let nearest =
                        places[..index].iter().map(|it| it.distance(*place)).fold(9.0, f32::min);
                    least = least.min(nearest);
                    overlaps += usize::from(nearest < 1.5 * RADIUS);
                }
            }
            (least, overlaps, places(&app, crowds))
        });
    println!("nearest {least} for {least_without}; overlaps {overlaps} for {overlaps_without}");
    assert!(least > RADIUS && least_without < 0.2 * RADIUS);
    assert!(20 * overlaps < overlaps_without);
    ends.iter().zip(ends_without).for_each(|(end, unhindered)| assert_near(*end, unhindered, 0.05));
}

#[test]
fn members_on_one_spot_spread_out() {
    let mut app = game();
    let (entity, ids) = muster(&mut app, pawns(), [at(0.0, 0.0).with_velocity(Vec2::ZERO); 300]);
    run(&mut app, 600);
    let crowd = crowd(&app, entity);
    let pressed =
        ids.iter().filter(|id| crowd.near(crowd.position(**id).unwrap(), RADIUS).len() > 1);
    assert_eq!(pressed.count(), 0);
}

/// Meddles with both crowds in some steps, so that changes fall everywhere within rounds.
fn meddle(crowds: [Entity; 2]) -> System {
    System::exclusive("meddle", move |game| {
        let mut crowd =
            game.world.get::<&mut bunraku_crowd::Crowd>(crowds[game.random.below(2)]).unwrap();
        let id = crowd.ids().nth(game.random.below(crowd.len())).unwrap();
        let way = Vec2::new(game.random.between(-2.0..2.0), game.random.between(-2.0..2.0));
        match game.random.below(9) {
            0 => crowd.remove(id)?,
            1 | 2 => _ = crowd.spawn(at(7.0 + way.x, way.y).with_velocity(way))?,
            3 => crowd.change(id, |member| member.walk(way))?,
            4 => crowd.change(id, |member| member.position.x += way.x)?,
            5 => crowd.change(id, |member| member.motion = Motion::Still)?,
            6 => {
                let path =
                    crowd.add_path(&Path::closed([Vec2::ZERO, way + 9.0, Vec2::X * 12.0])?)?;
                let motion = Motion::Path { path, distance: 3.0, side: way.x, speed: 2.0 };
                crowd.change(id, |member| member.motion = motion)?;
            }
            _ => {}
        }
        Ok(())
    })
}

#[test]
fn the_gpu_moves_members_to_the_bit_as_the_host_does_at_any_frame_rate() {
    let start = |app: &mut App| {
        let crowds = crossing(app, pawns);
        app.add_system(Stage::Gameplay, meddle(crowds));
        crowds
    };
    let mut alone = game();
    let crowds = start(&mut alone);
    let expected = Vec::from_iter((0..120).map(|_| {
        run(&mut alone, 1);
        places(&alone, crowds)
    }));
    for steps_a_frame in [2, 5, 20] {
        studio([16, 16], |studio| {
            let crowds = start(&mut studio.headless.app);
            let mut rounds_in_frames = 0;
            for frame in 1..=120 / steps_a_frame {
                run(&mut studio.headless.app, steps_a_frame);
                studio.headless.draw().unwrap();
                let passes = studio.stats().passes;
                rounds_in_frames +=
                    usize::from(passes.iter().any(|it| it.name == "crowd: keep apart"));
                let expected = &expected[(frame * steps_a_frame - 1) as usize];
                let is_same = places(&studio.headless.app, crowds) == *expected;
                assert!(is_same, "in frame {frame}, at {steps_a_frame} steps a frame");
            }
            assert!(rounds_in_frames >= 5, "{rounds_in_frames}");
        });
    }
}

#[test]
fn a_marching_crowd_uploads_only_the_members_that_change() {
    studio([16, 16], |studio| {
        let [few, many] = [10, 3000].map(|count| {
            studio.clear();
            let members =
                (0..count).map(|it| at((it % 50) as f32, (it / 50) as f32).with_velocity(Vec2::X));
            let (entity, ids) = muster(&mut studio.headless.app, pawns(), members);
            let steady = (0..6).map(|_| studio.next_frame().uploaded_bytes).skip(3).max().unwrap();
            for id in &ids[..7] {
                crowd(&studio.headless.app, entity).change(*id, |it| it.walk(Vec2::Y)).unwrap();
            }
            (steady, studio.next_frame().uploaded_bytes - steady)
        });
        // A record and a course, each with its slot's number.
        assert_eq!((few.1, many), (7 * (44 + 24), few));
    });
}

#[test]
fn a_march_over_hills_uploads_no_more_as_it_goes_with_or_without_a_field() {
    let height = |x: f32, z: f32| (0.1 * x).sin() + 0.1 * z;
    let bend = Path::new([Vec2::Y * 9.0, Vec2::new(150.0, 9.0), Vec2::new(150.0, 300.0)]).unwrap();
    studio([16, 16], |studio| {
        studio.headless.app.context.ground = Arc::new(HeightField(height));
        for builder in [pawns(), pawns().field(Vec2::splat(-10.0), Vec2::new(400.0, 300.0))] {
            studio.clear();
            let walker = at(0.0, 0.0).with_velocity(Vec2::new(24.0, 7.0));
            let (entity, mut ids) =
                muster(&mut studio.headless.app, builder.without_avoidance(), [walker]);
            let path = crowd(&studio.headless.app, entity).add_path(&bend).unwrap();
            let motion = Motion::Path { path, distance: 0.0, side: 2.0, speed: 25.0 };
            ids.push(
                crowd(&studio.headless.app, entity).spawn(walker.with_motion(motion)).unwrap(),
            );
            let uploads = Vec::from_iter((0..15).map(|_| {
                run(&mut studio.headless.app, 58);
                for place in
                    ids.iter().map(|id| crowd(&studio.headless.app, entity).position(*id).unwrap())
                {
                    assert_near(place, place.with_y(height(place.x, place.z)), 0.01);
                }
                studio.next_frame().uploaded_bytes
            }));
            assert!(
                uploads[0] > 200_000 && uploads[1..].iter().all(|it| *it < 2000),
                "{uploads:?}"
            );
        }
    });
}

#[test]
fn a_map_of_a_slope_is_exact_within_its_corners_and_level_beyond() {
    let slope = HeightField(|x: f32, z: f32| 0.5 * x - 0.25 * z);
    let map = GroundMap::sample(&slope, [Vec2::new(8.0, -4.0), Vec2::new(-2.0, 4.0)], 9.0).unwrap();
    assert_eq!(
        [Vec2::new(1.125, 2.5), Vec2::new(50.0, 0.0)].map(|it| map.height(it)),
        [-0.0625, 4.0]
    );
    assert!(GroundMap::sample(&slope, [Vec2::NAN; 2], 0.0).is_err());
}

/// Steps allow no coarse cells, so the map ends long before the course does.
#[test]
fn a_runner_on_stairs_stands_on_their_treads_in_map_after_map() {
    let height = |x: f32, _: f32| (x / 2.0).floor() * 0.2;
    let mut app = game();
    app.context.ground = Arc::new(HeightField(height));
    let runner = at(0.3, 0.0).with_velocity(Vec2::new(40.0, 40.0));
    let (entity, ids) = muster(&mut app, pawns().without_avoidance(), [runner]);
    for second in 1..=12 {
        run(&mut app, 60);
        let along = 40.0 * second as f32;
        let expected = Vec3::new(0.3 + along, height(0.3 + along, 0.0), along);
        assert_near(crowd(&app, entity).position(ids[0]).unwrap(), expected, 1e-3);
    }
}

#[test]
fn rounds_of_avoidance_bring_no_copy_of_the_members_to_the_host() {
    studio([16, 16], |studio| {
        let [few, many] = [100, 10_000].map(|count| {
            studio.clear();
            let members = (0..count)
                .map(|it| at((it % 100) as f32, (it / 100) as f32).with_velocity(Vec2::X));
            muster(&mut studio.headless.app, pawns(), members);
            let mut round = || {
                let steps = allocation_counter::measure(|| run(&mut studio.headless.app, 6));
                studio.headless.draw().unwrap();
                steps.bytes_total
            };
            [round(), round(), round(), round()][3]
        });
        assert!(many < few + 1000, "{few} and {many} bytes");
    });
}
