//! The leap and the hop.

use crate::game::*;
use bunraku::anim::ground::{Flat, HeightField};
use bunraku::{Random, prelude::*};
use bunraku_characters::{Character, Controller, Solid, Solids};
use bunraku_combat::Fighter;
use std::sync::Arc;

/// Jumps at a velocity, and then pulls the stick another way. Gives the path up to the landing.
fn jump(app: &mut App, hero: Entity, velocity: Vec3) -> Vec<Vec3> {
    get::<Controller>(app, hero).steer(velocity);
    run(app, 30);
    get::<Fighter>(app, hero).jump();
    let mut path = vec![get::<Controller>(app, hero).position()];
    while path.len() == 1 || !get::<Controller>(app, hero).is_grounded() {
        get::<Controller>(app, hero).steer(velocity.cross(Vec3::Y));
        run(app, 1);
        path.push(get::<Controller>(app, hero).position());
        assert!(path.len() < 200);
    }
    path
}

#[test]
fn a_leap_lands_at_its_reach_on_hills_whatever_the_stick_does() {
    let mut random = Random::new(2);
    for _ in 0..30 {
        let mut app = game();
        app.context.ground = Arc::new(HeightField(hills));
        let hero = SAMURAI.hero(&mut app.context, Vec3::Y * hills(0.0, 0.0), 0.0);
        let (way, reach) = (ahead(random.between(0.0..6.3)), random.between(2.0..7.0));
        get::<Fighter>(&mut app, hero).leap.distance = reach;
        let path = jump(&mut app, hero, way * random.between(3.6..6.5));
        let travel = (path[path.len() - 1] - path[0]).with_y(0.0);
        assert!(travel.distance(way * reach) < 0.002, "{travel} for {reach}");
        assert_eq!(path.len(), 40);
        assert!((path[20].y - path[0].y.midpoint(path[39].y) - 1.05).abs() < 0.03);
        assert!(!get::<Fighter>(&mut app, hero).is_busy());
    }
}

#[test]
fn a_wall_stops_a_leap_and_a_drop_ends_it_in_a_fall() {
    let mut app = game();
    let wall = Solid::cuboid(Vec3::new(9.0, 5.0, 0.2)).at(Vec3::Z * 4.0);
    Solids::new(Flat(0.0), [wall]).unwrap().install(&mut app.context);
    let hero = SAMURAI.hero(&mut app.context, Vec3::ZERO, 0.0);
    assert!(jump(&mut app, hero, Vec3::Z * 5.0).iter().all(|it| it.z < 3.61));

    let mut app = game();
    Solids::new(Flat(-5.0), [Solid::cuboid(Vec3::splat(5.0)).at(Vec3::Y * -5.0)])
        .unwrap()
        .install(&mut app.context);
    let hero = SAMURAI.hero(&mut app.context, Vec3::ZERO, 0.0);
    let path = jump(&mut app, hero, Vec3::Z * 5.0);
    let jolts = path.windows(3).map(|it| (it[0] - 2.0 * it[1] + it[2]).length());
    assert!(jolts.take(45).all(|it| it < 0.05) && path[path.len() - 1].y == -5.0);
}

#[test]
fn a_hop_keeps_the_gait_and_the_controls() {
    let mut app = game();
    let hero = SAMURAI.hero(&mut app.context, Vec3::ZERO, 0.0);
    get::<Controller>(&mut app, hero).tuning.jump_height = 0.5;
    let path = jump(&mut app, hero, Vec3::Z * 1.35);
    let top = path.iter().map(|it| it.y).fold(0.0, f32::max);
    assert!((top - 0.5).abs() < 0.01 && path[path.len() - 1].x < -0.3, "{path:?}");

    get::<Fighter>(&mut app, hero).jump();
    run(&mut app, 10);
    let animator = get::<Character>(&mut app, hero).animator();
    assert_eq!((animator.clip(0), animator.clip(1)), (Some("walk"), Some("hop")));
}
