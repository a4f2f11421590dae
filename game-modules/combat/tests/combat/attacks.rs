//! Targets and the warp.

use crate::game::*;
use bunraku::anim::graph::Blend;
use bunraku::anim::ground::{Flat, HeightField};
use bunraku::{Random, prelude::*};
use bunraku_characters::{Character, Controller, Solid, Solids};
use bunraku_combat::{Attack, Corpse, Fighter, Foe};
use std::sync::Arc;

/// The most metres and degrees by which the frame of the hit shows the attacker off its spot.
pub(crate) fn worst_misses(cast: &Cast, trials: usize) -> (f32, f32) {
    let (mut random, mut worst) = (Random::new(3), (0.0_f32, 0.0_f32));
    for (trial, attack) in (0..trials).flat_map(|trial| attacks().map(|it| (trial, it))) {
        let rate = [30.0, 60.0, 144.0][trial % 3];
        let mut app = game();
        app.context.ground = Arc::new(HeightField(hills));
        let grounded = |it: Vec3| it.with_y(hills(it.x, it.z));
        let yaw = random.between(-3.1..3.1);
        let hero =
            cast.hero(&mut app.context, grounded(ahead(random.between(0.0..6.0)) * 9.0), yaw);
        get::<Controller>(&mut app, hero).steer(ahead(yaw) * [0.0, 5.2][trial % 2]);
        run(&mut app, 25);

        // The next step is the one in which the target is chosen.
        let body = get::<Controller>(&mut app, hero);
        let start = body.position() + body.velocity() / 60.0;
        let bearing = yaw + 0.49 * attack.cone * random.between(-1.0..1.0);
        let target = grounded(start + ahead(bearing) * random.between(0.4..attack.range - 0.02));
        let foe = cast.foe(&mut app.context, target);
        run(&mut app, 1);
        assert_eq!(get::<Fighter>(&mut app, hero).target(&attack.name), Some(foe));
        let way = (target - get::<Controller>(&mut app, hero).position()).with_y(0.0).normalize();
        get::<Fighter>(&mut app, hero).attack(&attack.name).unwrap();

        let is_hit = (0..rate as usize).any(|_| {
            app.advance(1.0 / rate).unwrap();
            has::<Corpse>(&app, foe)
        });
        assert!(is_hit, "{} at {rate}", attack.name);
        app.update_frame().unwrap();
        let shown = *get::<GlobalTransform>(&mut app, hero);
        let off = shown.position().as_vec3() - grounded(target - way * attack.standoff);
        let turn = (shown.rotation() * Vec3::Z).angle_between(way).to_degrees();
        worst = (worst.0.max(off.length()), worst.1.max(turn));
    }
    worst
}

#[test]
fn the_hit_frame_shows_the_attacker_on_the_authored_spot() {
    let (metres, degrees) = worst_misses(&SAMURAI, 30);
    println!("{metres} m, {degrees} degrees");
    assert!(metres < 0.02 && degrees < 2.0, "{metres} m, {degrees} degrees");
}

#[test]
fn it_turns_before_it_steps_and_hits_at_the_clips_event_at_any_rate() {
    for (attack, rate) in attacks().into_iter().flat_map(|it| [(it.clone(), 1.0), (it, 1.7)]) {
        let mut app = game();
        let hero = SAMURAI.hero(&mut app.context, Vec3::ZERO, 0.0);
        let mut graph = bunraku_figure::samurai_graph(SAMURAI.model.skeleton());
        graph.layers[0].states.iter_mut().for_each(|state| state.rate = rate);
        let graph = graph.bind(SAMURAI.model.skeleton(), SAMURAI.model.clips()).unwrap();
        *get(&mut app, hero) = Character::new(graph, 0);
        SAMURAI.foe(&mut app.context, ahead(0.6) * 2.7);
        run(&mut app, 1);
        get::<Fighter>(&mut app, hero).attack(&attack.name).unwrap();
        let (mut heard, mut hit) = (None, None);
        for step in 0..40_i32 {
            run(&mut app, 1);
            let body = get::<Controller>(&mut app, hero);
            assert!(body.position().length() < 0.3 || body.yaw() > 0.59, "{}", attack.name);
            let is_heard = get::<Character>(&mut app, hero).events().any(|it| it.name == "hit");
            heard = heard.or(is_heard.then_some(step));
            hit = hit.or(get::<Fighter>(&mut app, hero).hit().map(|_| step));
        }
        assert!(hit.is_some() && hit == heard, "{} at {rate}: {hit:?}, {heard:?}", attack.name);
    }
}

#[test]
fn a_press_fells_its_target_and_nobody_else() {
    let (mut random, mut counts) = (Random::new(5), [0; 2]);
    for attack in (0..40).flat_map(|_| attacks()) {
        let mut app = game();
        let wall = Solid::cuboid(Vec3::new(1.0, 2.0, 0.2)).at(Vec3::new(0.6, 0.0, 1.2));
        Solids::new(Flat(0.0), [wall]).unwrap().install(&mut app.context);
        let hero = SAMURAI.hero(&mut app.context, Vec3::ZERO, 0.0);
        let places = [(); 4].map(|()| ahead(random.between(-2.0..2.0)) * random.between(1.6..6.0));
        let foes = places.map(|place| SAMURAI.foe(&mut app.context, place));
        get::<Foe>(&mut app, foes[3]).team = 0;
        run(&mut app, 1);
        let target = get::<Fighter>(&mut app, hero).target(&attack.name);

        let is_in_reach = |it: &Vec3| {
            it.length() <= attack.range && it.angle_between(Vec3::Z) <= attack.cone / 2.0
        };
        let is_in_the_open = |it: &Vec3| it.x < -0.25 * it.z.abs();
        let place =
            target.map(|target| places[foes[..3].iter().position(|it| *it == target).unwrap()]);
        assert!(place.is_none_or(
            |it| is_in_reach(&it) && !(it.z > 1.2 && (0.1..0.9).contains(&(it.x / it.z)))
        ));
        assert!(
            target.is_some() || !places[..3].iter().any(|it| is_in_reach(it) && is_in_the_open(it))
        );

        get::<Fighter>(&mut app, hero).attack(&attack.name).unwrap();
        run(&mut app, 1);
        assert!(
            attacks().iter().all(|it| get::<Fighter>(&mut app, hero).target(&it.name).is_none())
        );
        run(&mut app, 34);
        let fallen: Vec<_> = foes.into_iter().filter(|it| has::<Corpse>(&app, *it)).collect();
        assert_eq!(fallen, Vec::from_iter(target), "{}", attack.name);
        counts[fallen.len()] += 1;
    }
    assert!(counts.iter().all(|count| *count > 20), "{counts:?}");
}

#[test]
fn with_no_target_it_swings_lunges_and_gives_the_controls_back() {
    for attack in attacks() {
        let mut app = game();
        let hero = SAMURAI.hero(&mut app.context, Vec3::ZERO, 1.0);
        get::<Fighter>(&mut app, hero).attack(&attack.name).unwrap();
        let steps = (1..200).find(|_| {
            get::<Controller>(&mut app, hero).steer(Vec3::NEG_X * 5.0);
            run(&mut app, 1);
            assert_eq!(get::<Character>(&mut app, hero).animator().clip(0), Some(&*attack.name));
            !get::<Fighter>(&mut app, hero).is_busy()
        });
        assert_eq!(steps, Some((attack.recovered_at * 60.0 - 0.01).ceil() as i32));
        let wanted = ahead(1.0) * (attack.lunge + attack.follow_through);
        assert!(get::<Controller>(&mut app, hero).position().distance(wanted) < 1e-3);
    }
}

#[test]
fn it_follows_a_target_that_moves_and_lets_go_of_one_that_is_gone() {
    for (speed, is_despawned, is_hit) in
        [(2.0, false, true), (9.0, false, false), (0.0, true, false)]
    {
        let mut app = game();
        let hero = SAMURAI.hero(&mut app.context, Vec3::ZERO, 0.0);
        let foe = SAMURAI.foe(&mut app.context, Vec3::Z * 3.0);
        get::<Fighter>(&mut app, hero).attack_foe("slash", foe).unwrap();
        for _ in 0..25 {
            get::<Transform>(&mut app, foe).translation.x += speed / 60.0;
            run(&mut app, 1);
        }
        if is_despawned {
            app.context.world.despawn(foe).unwrap();
        }
        run(&mut app, 1);
        assert_eq!(get::<Fighter>(&mut app, hero).hit().is_some(), is_hit);
        let spot = Vec3::new(speed * 25.0 / 60.0, 0.0, 1.8);
        assert!(!is_hit || get::<Controller>(&mut app, hero).position().distance(spot) < 0.02);
    }
}

#[test]
fn an_interrupted_attack_hits_nobody() {
    let mut app = game();
    let hero = SAMURAI.hero(&mut app.context, Vec3::ZERO, 0.0);
    let foe = SAMURAI.foe(&mut app.context, Vec3::Z * 1.3);
    get::<Fighter>(&mut app, hero).attack_foe("slash", foe).unwrap();
    run(&mut app, 10);
    let stance = SAMURAI.graph.state("base", "stance").unwrap();
    get::<Character>(&mut app, hero).animator_mut().play(stance, 0.1, Blend::Crossfade);
    run(&mut app, 1);
    assert!(!get::<Fighter>(&mut app, hero).is_busy());
    run(&mut app, 60);
    assert!(has::<Foe>(&app, foe));
}

#[test]
fn faulty_data_is_named_with_its_repair() {
    let mut late = Attack::slash();
    late.arrived_at = 0.6;
    for (attack, wanted) in [
        (late, "arrived_at <= hit_at"),
        (Attack::new("slash", 0.4, f32::NAN), "standoff"),
        (Attack::new("slash", 5.0, 1.0), "set hit_at under 1.1"),
        (Attack::new("stab", 0.4, 1.0), "no trigger \"stab\""),
    ] {
        let (mut app, name) = (game(), attack.name.clone());
        let hero = SAMURAI.hero(&mut app.context, Vec3::ZERO, 0.0);
        *get(&mut app, hero) = Fighter::new([attack]);
        get::<Fighter>(&mut app, hero).attack(&name).unwrap();
        let error = app.advance(0.1).unwrap_err().to_string();
        assert!(error.contains(wanted), "{error}");
    }
    let error = Fighter::new(attacks()).attack("slahs").unwrap_err().to_string();
    assert!(error.contains("did you mean \"slash\""), "{error}");
    let mut app = game();
    app.context.world.spawn((Fighter::new([]),));
    assert!(app.advance(0.1).unwrap_err().to_string().contains("`Controller`"));
    let cube =
        Model::from_mesh("cube", MeshData::cuboid(Vec3::ONE).build().unwrap(), Material::default());
    assert!(Foe::new(&Arc::new(cube)).unwrap_err().to_string().contains("cube cannot be a foe"));
}

#[test]
fn one_who_has_no_room_to_step_back_still_hits() {
    let (mut app, attack) = (game(), bunraku_combat::Attack::slash());
    let wall = Solid::cuboid(Vec3::new(4.0, 3.0, 0.2)).at(Vec3::NEG_Z * 0.5);
    Solids::new(Flat(0.0), [wall]).unwrap().install(&mut app.context);
    let hero = SAMURAI.hero(&mut app.context, Vec3::ZERO, 0.0);
    let foe = SAMURAI.foe(&mut app.context, Vec3::Z * (attack.standoff - 0.75));
    run(&mut app, 1);
    assert_eq!(get::<Fighter>(&mut app, hero).target(&attack.name), Some(foe));
    get::<Fighter>(&mut app, hero).attack(&attack.name).unwrap();
    run(&mut app, 90);
    assert!(!app.context.world.satisfies::<&Foe>(foe));
}
