//! The controller's feel, against closed forms, on ground with no obstacles.

use bunraku_anim::controller::{Controller, Footing};
use bunraku_anim::graph::RootMotion;
use bunraku_anim::ground::{Flat, Ground, HeightField};
use bunraku_anim::obstacles::NoObstacles;
use glam::Vec3;
use std::f32::consts::FRAC_PI_2;

const STEP: f32 = 1.0 / 60.0;
const FLAT: Flat = Flat(0.0);

/// Runs for some time, and gives the greatest height on the way.
fn run(hero: &mut Controller, ground: &dyn Ground, seconds: f32) -> f32 {
    let step = |_| {
        hero.step(STEP, ground, &NoObstacles);
        hero.position().y
    };
    (0..(seconds / STEP).round() as u32).map(step).fold(f32::MIN, f32::max)
}

/// Runs until something holds, and gives the number of steps.
fn until(hero: &mut Controller, ground: &dyn Ground, done: impl Fn(&Controller) -> bool) -> u32 {
    let ends = |_: &u32| {
        hero.step(STEP, ground, &NoObstacles);
        done(hero)
    };
    (1..1000).find(ends).expect("it happens")
}

#[test]
fn speed_and_height_follow_the_closed_forms_at_any_step_length() {
    for rate in [10, 60, 500] {
        let mut hero = Controller::new(Vec3::ZERO);
        let second = |hero: &mut Controller| {
            (0..rate).for_each(|_| hero.step(1.0 / rate as f32, &FLAT, &NoObstacles));
            hero.position()
        };
        hero.steer(Vec3::X * 4.0);
        assert!((second(&mut hero).x - (4.0 - 16.0 / 32.0)).abs() < 1e-3);
        assert!((hero.yaw() - FRAC_PI_2).abs() < 1e-5);
        hero.steer(Vec3::ZERO);
        assert!((second(&mut hero).x - (3.5 + 16.0 / 44.0)).abs() < 1e-3);

        hero.teleport(Vec3::Y * 100.0);
        let after_apex = 1.0 - 1.2 / 12.0;
        let drop = 1.2 * 1.2 / 24.0 + 1.2 * after_apex + 27.0 / 2.0 * after_apex * after_apex;
        assert!((second(&mut hero).y - (100.0 - drop)).abs() < 2e-3);
    }
}

#[test]
fn a_held_jump_reaches_its_height_and_a_tap_stays_low() {
    for height in [0.04, 1.0, 3.0] {
        let mut hero = Controller::new(Vec3::ZERO);
        hero.tuning.jump_height = height;
        hero.jump();
        assert!((run(&mut hero, &FLAT, 2.0) - height).abs() < 1e-3 && hero.is_grounded());
        hero.jump();
        hero.release_jump();
        assert!((0.2..0.3).contains(&(run(&mut hero, &FLAT, 2.0) / height)));
    }
}

#[test]
fn an_early_press_and_a_late_one_count_within_their_times() {
    let falling = Controller::new(Vec3::Y * 2.0);
    let fall = until(&mut falling.clone(), &FLAT, |hero| hero.landed().is_some());
    let cliff = HeightField(|x: f32, _| if x < 1.0 { 0.0 } else { -50.0 });
    for (steps, counts) in [(1, true), (6, true), (9, false)] {
        let mut hero = falling.clone();
        run(&mut hero, &FLAT, (fall - steps) as f32 * STEP);
        hero.jump();
        run(&mut hero, &FLAT, (steps + 1) as f32 * STEP);
        assert_eq!(hero.jumped(), counts, "{steps} steps early");

        let mut hero = Controller::new(Vec3::ZERO);
        hero.steer(Vec3::X * 4.0);
        until(&mut hero, &cliff, |hero| !hero.is_grounded());
        run(&mut hero, &cliff, steps as f32 * STEP);
        for counts in [counts, false] {
            hero.jump();
            run(&mut hero, &cliff, STEP);
            assert_eq!(hero.jumped(), counts, "{steps} steps late");
        }
    }
}

#[test]
fn only_a_hard_landing_slows_it_and_it_recovers() {
    for (height, is_slowed) in [(0.6, false), (5.0, true)] {
        let mut hero = Controller::new(Vec3::Y * height);
        hero.launch(Vec3::X * 4.0);
        hero.steer(Vec3::X * 4.0);
        until(&mut hero, &FLAT, |hero| hero.landed().is_some());
        assert!((hero.landed().unwrap() - (54.0 * height).sqrt()).abs() < 0.5);
        run(&mut hero, &FLAT, 0.2);
        assert_eq!(hero.velocity().x < 2.5, is_slowed);
        run(&mut hero, &FLAT, 0.2);
        assert_eq!((hero.velocity().x, hero.landed()), (4.0, None));
    }
}

#[test]
fn it_walks_slopes_within_the_limit_and_cannot_climb_or_stand_on_steeper_ones() {
    let hill = |gradient: f32| HeightField(move |x: f32, _| x.max(0.0) * gradient);
    for speed in [6.0, -6.0] {
        let mut hero = Controller::new(Vec3::new(20.0, 20.0, 0.0));
        hero.steer(Vec3::X * speed);
        for _ in 0..60 {
            run(&mut hero, &hill(1.0), STEP);
            assert!(hero.is_grounded() && hero.smooth_position().y - hero.position().x < 1e-3);
        }
        assert_eq!(hero.velocity().x, speed);
    }
    let (steep, mut hero) = (hill(1.3), Controller::new(-Vec3::X));
    hero.steer(Vec3::new(4.0, 0.0, 2.0));
    assert!(run(&mut hero, &steep, 2.0) < 0.05 && hero.position().z > 3.0, "{hero:?}");
    for _ in 0..20 {
        hero.jump();
        assert!(run(&mut hero, &steep, 0.2) < 1.05, "jumps do not ratchet it up");
    }
    hero.steer(Vec3::X * 4.0);
    hero.teleport(Vec3::new(5.0, 7.0, 0.0));
    until(&mut hero, &steep, Controller::is_grounded);
    assert!(hero.position().y < 0.05, "{hero:?}");
}

#[test]
fn a_height_field_has_steps_cliffs_and_gullies() {
    let terraces = HeightField(|x: f32, _| if x < 4.0 { x.floor() * 0.3 } else { 2.0 });
    let mut hero = Controller::new(Vec3::X * 0.5);
    hero.steer(Vec3::X * 0.7);
    run(&mut hero, &terraces, 7.0);
    assert!(hero.position().distance(Vec3::new(4.0, 0.9, 0.0)) < 0.05, "{hero:?}");

    let gully = HeightField(|x: f32, _| x.abs() * 2.0);
    let mut hero = Controller::new(Vec3::new(1.0, 3.0, 0.0));
    run(&mut hero, &gully, 2.0);
    hero.jump();
    assert!(hero.position().y < 0.2 && run(&mut hero, &gully, 1.0) > 0.99, "{hero:?}");
}

#[test]
fn root_motion_and_displacement_move_it_once_and_leave_no_velocity() {
    let mut hero = Controller::new(Vec3::ZERO);
    hero.set_yaw(FRAC_PI_2);
    hero.add_root_motion(RootMotion::new(Vec3::Z * 2.0, FRAC_PI_2));
    hero.add_root_motion(RootMotion::new(Vec3::Z, 0.0));
    hero.displace(Vec3::X);
    run(&mut hero, &FLAT, 0.5);
    assert!(hero.position().distance(Vec3::new(3.0, 0.0, -1.0)) < 1e-4);
    assert!((hero.rotation() * Vec3::Z).distance(-Vec3::Z) < 1e-5);

    hero.steer(Vec3::X);
    hero.face(Some(-3.0));
    run(&mut hero, &FLAT, 1.0);
    assert!((hero.yaw() + 3.0).abs() < 1e-5, "it strafes");
}

#[test]
fn it_wades_swims_dives_floats_and_walks_out() {
    let lake = HeightField(|x: f32, _| (x.abs() * 0.5 - 4.0).min(0.0));
    let mut hero = Controller::new(Vec3::X * -9.0);
    hero.set_water(Some(0.0));
    hero.steer(Vec3::X * 2.0);
    until(&mut hero, &lake, |hero| hero.footing() == Footing::Water);
    assert!((hero.position().x + 5.5).abs() < 0.1);
    run(&mut hero, &lake, 2.5);
    hero.steer(-Vec3::Y * 2.0);
    run(&mut hero, &lake, 3.0);
    assert!(hero.position().y < -3.7 && hero.footing() == Footing::Water, "{hero:?}");
    hero.steer(Vec3::ZERO);
    assert!((run(&mut hero, &lake, 5.0) + 1.25).abs() < 0.01 && hero.position().y > -1.26);
    hero.jump();
    assert!((run(&mut hero, &lake, 4.0) + 0.25).abs() < 0.02 && hero.footing() == Footing::Water);
    hero.steer(Vec3::X * 2.0);
    run(&mut hero, &lake, 5.0);
    assert!(hero.is_grounded() && hero.position().y == 0.0);

    hero.set_flying(true);
    hero.steer(Vec3::Y * 4.0);
    assert!((run(&mut hero, &lake, 2.0) - 7.5).abs() < 0.2);
    hero.set_flying(false);
    until(&mut hero, &lake, Controller::is_grounded);
}

#[test]
fn bad_numbers_do_no_harm_and_a_step_allocates_nothing() {
    let mut hero = Controller::new(Vec3::NAN);
    for bad in [f32::NAN, f32::INFINITY, -1.0, 0.0, 1e30] {
        let tuning = &mut hero.tuning;
        (tuning.radius, tuning.height, tuning.gravity, tuning.acceleration) = (bad, bad, bad, bad);
        (tuning.slope_limit, tuning.landing_recovery, tuning.step_smoothing) = (bad, bad, bad);
        hero.steer(Vec3::splat(bad));
        hero.displace(Vec3::splat(bad));
        hero.launch(Vec3::splat(bad));
        hero.face(Some(bad));
        hero.set_water(Some(bad));
        hero.jump();
        let steps = || [bad, STEP].into_iter().for_each(|it| hero.step(it, &FLAT, &NoObstacles));
        assert_eq!(allocation_counter::measure(steps).count_total, 0);
        assert!(hero.smooth_position().is_finite() && hero.rotation().is_finite(), "{hero:?}");
    }
}
