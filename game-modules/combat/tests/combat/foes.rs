//! The ring, marks, and a long fight.

use crate::game::*;
use bunraku::anim::ground::HeightField;
use bunraku::{InputEvent, Random, prelude::*, render::Viewpoint};
use bunraku_characters::Controller;
use bunraku_combat::{Blow, Corpse, Fighter, FoeRing, Marker};
use std::sync::Arc;

fn ring(count: usize) -> FoeRing {
    FoeRing::new(count, |game, place| {
        let foe = SAMURAI.foe(game, Vec3::ZERO);
        game.world.insert_one(foe, place).map_err(Error::other)?;
        Ok(foe)
    })
}

fn holders(app: &mut App, centre: Entity) -> Vec<Entity> {
    get::<FoeRing>(app, centre).foes().collect()
}

#[test]
fn a_ring_fills_evenly_by_area() {
    let (mut app, mut ring) = (game(), ring(1200));
    ring.gap = 0.0;
    let centre = app.context.world.spawn((Transform::IDENTITY, ring));
    app.advance_to_tick(1).unwrap();
    let mut counts = [0_i32; 4];
    for foe in holders(&mut app, centre) {
        let place = get::<Transform>(&mut app, foe).translation;
        assert!((4.0..=11.0).contains(&place.length()));
        counts[usize::from(place.length_squared() > (16.0 + 121.0) / 2.0)
            + 2 * usize::from(place.x > 0.0)] += 1;
    }
    assert!(counts.iter().all(|count| (count - 300).abs() < 45), "{counts:?}");
}

#[test]
fn foes_stand_apart_on_the_ground_and_a_slot_refills_from_the_fall() {
    let mut app = game();
    app.context.ground = Arc::new(HeightField(hills));
    let centre = app.context.world.spawn((Transform::IDENTITY, ring(14)));
    run(&mut app, 3);
    let foes = holders(&mut app, centre);
    let places: Vec<_> = foes.iter().map(|it| *get::<Transform>(&mut app, *it)).collect();
    for (index, Transform { translation: at, rotation, .. }) in places.iter().enumerate() {
        assert!(places[..index].iter().all(|it| it.translation.distance(*at) >= 2.5));
        assert!(
            at.y == hills(at.x, at.z)
                && (*rotation * Vec3::Z).dot(at.with_y(0.0).normalize()) < -0.999
        );
    }
    Blow::SHOVE.remote().land(&mut app.context, foes[0], Vec3::Z).unwrap();
    run(&mut app, 150);
    assert_eq!(holders(&mut app, centre).len(), 13);
    run(&mut app, 1);
    assert!(holders(&mut app, centre).len() == 14 && has::<Corpse>(&app, foes[0]));

    get::<Transform>(&mut app, centre).translation.x = 100.0;
    run(&mut app, 200);
    assert!(foes.iter().all(|it| !app.context.world.contains(*it)));
    assert_eq!(holders(&mut app, centre).len(), 14);
}

#[test]
fn the_candidate_is_the_body_nearest_to_the_aim_in_the_picture() {
    let (mut app, mut random) = (game(), Random::new(4));
    app.send_input(InputEvent::Picture { size: [1000, 500].into(), scale: 1.0 });
    app.context.world.spawn(OrbitCamera::new(Vec3::Y, 6.0).with_angles(0.7, 0.3).bundle());
    let places = [(); 9].map(|()| ahead(random.between(0.0..6.3)) * random.between(1.0..14.0));
    let foes = places.map(|place| SAMURAI.foe(&mut app.context, place));
    let player = app.context.world.spawn((Marker::new(2),));
    get::<Marker>(&mut app, player).is_aiming = true;
    let mut found = 0;
    for trial in 0..200 {
        let aim = Vec2::new(random.between(0.0..1.0), random.between(0.0..1.0));
        let aim = if trial == 0 { Vec2::splat(0.5) } else { aim };
        if trial > 0 {
            app.send_input(InputEvent::Cursor(aim));
        }
        run(&mut app, 1);
        // By the renderer's own matrix, in the picture's heights.
        let view: Viewpoint = app.context.viewpoint().unwrap();
        let miss = |feet: Vec3| {
            let points =
                (0..=200).map(|it| feet + Vec3::Y * 0.009 * it as f32 - view.position.as_vec3());
            let clips =
                points.map(|it| view.clip_from_world(2.0) * it.extend(1.0)).filter(|it| it.w > 0.0);
            let off = clips
                .map(|it| (Vec2::new(it.x, it.y) / it.w / 2.0 + 0.5 - aim) * Vec2::new(2.0, 1.0));
            off.map(Vec2::length).fold(9.0, f32::min)
        };
        let least = places.into_iter().map(miss).fold(0.12, f32::min);
        let candidate = get::<Marker>(&mut app, player).candidate();
        let chosen = candidate
            .map_or(0.12, |foe| miss(places[foes.iter().position(|it| *it == foe).unwrap()]));
        assert!(chosen < least + 0.003, "{chosen} where {least} is the least");
        found += i32::from(candidate.is_some());
    }
    assert!((15..185).contains(&found), "{found}");

    get::<Marker>(&mut app, player).tolerance = 9.0;
    let marked = [(); 3].map(|()| {
        run(&mut app, 1);
        get::<Marker>(&mut app, player).mark()
    });
    let [Some(first), Some(second), None] = marked else { panic!("{marked:?}") };
    Blow::SHOVE.remote().land(&mut app.context, first, Vec3::Z).unwrap();
    run(&mut app, 1);
    assert_eq!(get::<Marker>(&mut app, player).marks(), [second]);
}

/// Gives the final hash, the hits, and the most entities.
fn brawl(seconds: u64, frames_a_second: f64) -> (bunraku::StateHash, usize, u32) {
    let (mut app, mut random) = (game(), Random::new(8));
    app.context.ground = Arc::new(HeightField(hills));
    let hero = SAMURAI.hero(&mut app.context, Vec3::ZERO, 0.0);
    let mut ring = ring(5);
    (ring.outer_radius, ring.leash) = (6.0, 10.0);
    app.context.world.insert_one(hero, ring).unwrap();
    let tally = app.context.world.spawn((0_usize, 0_u32));
    let play = move |game: &mut Context| {
        let (fighter, body) =
            game.world.query_one_mut::<(&mut Fighter, &mut Controller)>(hero).unwrap();
        assert!(body.position().is_finite());
        match random.below(60) {
            index @ 0..3 => fighter.attack(&attacks()[index].name)?,
            3 => fighter.jump(),
            4..9 => body.steer(ahead(random.between(0.0..6.3)) * 5.0),
            _ => {}
        }
        let (hits, count) = (usize::from(fighter.hit().is_some()), game.world.len());
        let tally = game.world.query_one_mut::<(&mut usize, &mut u32)>(tally).unwrap();
        (*tally.0, *tally.1) = (*tally.0 + hits, count.max(*tally.1));
        Ok(())
    };
    app.add_system(Stage::Gameplay, System::exclusive("play", play));
    while app.ticks() + 60 < 60 * seconds {
        app.advance(1.0 / frames_a_second).unwrap();
        app.update_frame().unwrap();
    }
    app.advance_to_tick(60 * seconds).unwrap();
    (app.state_hash(), *get(&mut app, tally), *get(&mut app, tally))
}

#[test]
#[ignore = "slow"]
fn two_minutes_of_random_play_end_alike_at_two_frame_rates_and_leave_nothing_behind() {
    let (first, second) = (brawl(120, 2.0), brawl(120, 7.0));
    assert_eq!(first, second);
    assert!(first.1 > 5 && first.2 < 16, "{first:?}");
}
