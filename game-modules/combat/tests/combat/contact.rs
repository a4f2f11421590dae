//! The step of the hit, and what becomes of the body.

use crate::game::*;
use bunraku::prelude::*;
use bunraku_characters::Ragdoll;
use bunraku_combat::{Blow, Corpse, Fighter, Foe};
use bunraku_particles::Emitter;

fn duel() -> (App, [Entity; 3]) {
    let mut app = game();
    let hero = SAMURAI.hero(&mut app.context, Vec3::ZERO, 0.0);
    let foe = SAMURAI.foe(&mut app.context, Vec3::Z * 2.0);
    let camera = app.context.world.spawn(OrbitCamera::new(Vec3::Y, 6.0).bundle());
    run(&mut app, 1);
    (app, [hero, foe, camera])
}

#[test]
fn the_fall_the_stop_and_the_shake_begin_in_one_frame() {
    let (mut app, [hero, foe, camera]) = duel();
    let (still, orbit) =
        (*get::<GlobalTransform>(&mut app, camera), get::<OrbitCamera>(&mut app, camera).clone());
    let shaken = |app: &mut App| {
        let shown = get::<GlobalTransform>(app, camera);
        assert!(shown.position().distance(still.position()) < 1e-4);
        (shown.rotation() * Vec3::Z).distance(still.rotation() * Vec3::Z)
    };
    get::<Fighter>(&mut app, hero).attack("slash").unwrap();
    run(&mut app, 25);
    assert!(!has::<Ragdoll>(&app, foe) && shaken(&mut app) == 0.0);
    run(&mut app, 1);
    assert!(has::<Ragdoll>(&app, foe) && shaken(&mut app) > 0.02);

    // The world crawls for seven ticks, while the lens moves on.
    let seen = |app: &mut App| {
        let head = get::<ModelInstance>(app, foe).joint_transform(5).unwrap().translation;
        (get::<GlobalTransform>(app, foe).affine().transform_point3(head.as_dvec3()), shaken(app))
    };
    let (time, mut last) = (app.context.clocks.game_time(), seen(&mut app));
    for _ in 0..7 {
        run(&mut app, 1);
        let before = std::mem::replace(&mut last, seen(&mut app));
        let crept = last.0.distance(before.0);
        assert!(crept > 1e-3 && crept < 0.02 && last.1 != before.1, "{crept} m");
    }
    let passed = |app: &App| 60.0 * (app.context.clocks.game_time() - time);
    assert!((passed(&app) - 7.0 * 0.08).abs() < 1e-3, "{} steps", passed(&app));
    assert_eq!(*get::<OrbitCamera>(&mut app, camera), orbit);
    run(&mut app, 60);
    assert!((passed(&app) - 60.56).abs() < 1e-3 && shaken(&mut app) == 0.0);
}

#[test]
fn a_shake_turns_the_picture_of_any_camera_and_nothing_that_gameplay_reads() {
    let play = |strength: &str| {
        let (mut app, [hero, foe, orbit]) = duel();
        app.context.settings.set("combat.shake", strength).unwrap();
        let lens = (Transform::from_xyz(0.0, 2.0, 5.0), Camera::default());
        let [fixed, carried] = [(); 2].map(|()| app.context.world.spawn(lens));
        app.context.world.insert_one(carried, Parent::new(hero)).unwrap();
        run(&mut app, 1);
        Blow::SHOVE.land(&mut app.context, foe, Vec3::Z).unwrap();
        // A second frame of the same instant adds nothing.
        (0..2).for_each(|_| run(&mut app, 0));
        let cameras = [orbit, fixed, carried];
        let shown = cameras.map(|it| get::<GlobalTransform>(&mut app, it).rotation());
        run(&mut app, 3);
        (shown, cameras.map(|it| *get::<Transform>(&mut app, it)), app.state_hash())
    };
    let (still, shaken) = (play("0"), play("2"));
    assert!((still.1, still.2) == (shaken.1, shaken.2));
    // Twice 0.014 radians in pitch, 0.6 of it in yaw and half in roll.
    let wanted = 0.028 * Vec3::new(1.0, 0.6, 0.5).length();
    for (still, shaken) in still.0.into_iter().zip(shaken.0) {
        let turned = 2.0 * (still.conjugate() * shaken).xyz().length();
        assert!((turned / wanted - 1.0).abs() < 0.02, "{turned} for {wanted}");
    }
}

#[test]
fn a_remote_blow_stops_no_time_and_a_setting_turns_the_spray_off() {
    for spray in [true, false] {
        let (mut app, [_, foe, _]) = duel();
        app.context.settings.set("combat.spray", &spray.to_string()).unwrap();
        let hit = Blow::CUT.remote().land(&mut app.context, foe, Vec3::Z).unwrap().unwrap();
        assert!(hit.severed && hit.is_fatal);
        assert_eq!(Blow::CUT.land(&mut app.context, foe, Vec3::Z).unwrap(), None);
        run(&mut app, 3);
        assert_eq!(app.context.clocks.steps(), 4);
        assert_eq!(app.context.world.query::<&Emitter>().iter().count(), usize::from(spray));
    }
}

#[test]
fn a_foe_falls_to_its_last_blow_lies_and_is_gone_on_time() {
    let (mut app, [_, foe, _]) = duel();
    get::<Foe>(&mut app, foe).lives = 2;
    let land = |app: &mut App| Blow::SHOVE.remote().land(&mut app.context, foe, Vec3::Z).unwrap();
    assert!(!land(&mut app).unwrap().is_fatal && has::<Foe>(&app, foe));
    assert!(land(&mut app).is_some_and(|it| it.is_fatal && !it.severed));
    run(&mut app, 317);
    assert!(has::<Corpse>(&app, foe) && get::<Transform>(&mut app, foe).translation.z > 4.0);
    run(&mut app, 3);
    assert!(!app.context.world.contains(foe));
}

#[test]
fn a_pause_freezes_a_fight_in_the_middle_of_a_cut() {
    let (mut app, [hero, foe, _]) = duel();
    get::<Fighter>(&mut app, hero).attack("slide_cut").unwrap();
    run(&mut app, 45);
    app.context.clocks.set_paused(true);
    let seen = |app: &mut App| {
        run(app, 20);
        [hero, foe].map(|it| {
            (get::<GlobalTransform>(app, it).affine(), get::<ModelInstance>(app, it).pose().clone())
        })
    };
    let frozen = seen(&mut app);
    assert!(frozen == seen(&mut app));
    app.context.clocks.set_paused(false);
    assert!(frozen != seen(&mut app));
}
