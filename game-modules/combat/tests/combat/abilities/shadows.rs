//! The doubles.

use super::Arena;
use crate::game::{SAMURAI, attacks, get, has, hills};
use bunraku::prelude::*;
use bunraku_characters::Controller;
use bunraku_combat::{Ability, Aura, Blow, Corpse, Cue, Fighter, Phase};

#[test]
fn doubles_are_born_in_the_heros_pose_and_gear_and_keep_it_while_they_slide_out() {
    let mut arena = Arena::new(&[[-3.0, 12.0], [3.0, 12.0]]);
    get::<ModelInstance>(&mut arena.app, arena.hero).set_visible("kabuto", false).unwrap();
    get::<Controller>(&mut arena.app, arena.hero).steer(Vec3::new(1.0, 0.0, 3.0));
    arena.run(9);
    arena.cast(Ability::Shadows, &[0, 1]);
    for tick in 0..36 {
        arena.run(1);
        let (hero, doubles) = (arena.place(arena.hero), arena.began(Phase::Split));
        assert_eq!(doubles.len(), 2);
        for ((_, double), side) in doubles.into_iter().zip([-1.0, 1.0]) {
            let [sword] = arena.children(double)[..] else { panic!("it has one piece of gear") };
            let off = arena.place(double) - hero;
            let world = &arena.app.context.world;
            let [own, owners] =
                [double, arena.hero].map(|it| world.get::<&ModelInstance>(it).unwrap());
            assert!(own.pose() == owners.pose(), "at tick {tick}");
            assert!((0..9).all(|part| own.is_part_visible(part) == owners.is_part_visible(part)));
            let grip = |it| world.get::<&GlobalTransform>(it).unwrap().position().as_vec3();
            assert!((grip(sword) - grip(arena.sword)).distance(off) < 1e-3);
            assert!(
                [double, sword].iter().all(|it| world.get::<&Aura>(*it).unwrap().darkness == 1.0)
            );
            match tick {
                0 => assert!(off.length() < 0.01),
                35 => assert!(off.distance(Vec3::X * 1.5 * side) < 0.1, "{off}"),
                _ => {}
            }
        }
    }
}

#[test]
fn each_crouches_and_then_fells_its_own_foe_with_an_attack_that_stops_no_time() {
    let mut arena = Arena::of(&SAMURAI, &[[-7.0, 9.0], [8.0, -6.0], [0.0, 3.0]], hills);
    arena.cast(Ability::Shadows, &[0, 0, 1]);
    let double = arena.until(Phase::Crouch);
    let mark = arena.place(double);
    arena.run(20);
    let hips = SAMURAI.model.skeleton().find("hips").unwrap();
    let hips = get::<ModelInstance>(&mut arena.app, double).joint_transform(hips).unwrap();
    assert!(hips.translation.y < 0.7 && arena.place(double).distance(mark) < 0.02);
    for (_, double) in arena.began(Phase::Split) {
        let own = get::<Fighter>(&mut arena.app, double).attacks[0].clone();
        let mut heros = attacks().into_iter().find(|it| it.name == own.name).unwrap();
        (heros.blow.hit_stop, heros.blow.shake) = (0.0, heros.blow.shake / 2.0);
        assert_eq!(own, heros);
    }
    arena.run(220);

    let (mut victims, clocks) = (arena.victims(), &arena.app.context.clocks);
    victims.sort();
    assert_eq!((&victims[..], clocks.steps()), (&arena.foes[..2], clocks.ticks()));
    assert!(arena.cues.iter().all(|it| !matches!(it.1, Cue::Hit(_, hit) if !hit.severed)));
    let life = [Phase::Split, Phase::Crouch, Phase::Hunt, Phase::Attack, Phase::Fade];
    assert_eq!((arena.life_of(double), arena.strays()), (life.to_vec(), 0));
}

#[test]
fn a_double_whose_foe_is_gone_takes_a_free_one_near_by_or_fades() {
    let mut arena = Arena::new(&[[-2.0, 14.0], [2.0, 14.0], [0.0, 17.0], [0.0, -9.0]]);
    arena.cast(Ability::Shadows, &[0, 1]);
    arena.until(Phase::Hunt);
    arena.app.context.world.despawn(arena.foes[0]).unwrap();
    Blow::SHOVE.remote().land(&mut arena.app.context, arena.foes[1], Vec3::Z).unwrap();
    arena.run(220);
    assert_eq!((arena.victims(), arena.strays()), (vec![arena.foes[2]], 0));
    assert_eq!(arena.began(Phase::Attack).len(), 1);

    // A second press sends a double for the one mark so far.
    arena.cast(Ability::Shadows, &[3]);
    arena.summoner().press(Ability::Shadows);
    arena.until(Phase::Fade);
    assert!(has::<Corpse>(&arena.app, arena.foes[3]) && arena.began(Phase::Split).len() == 3);
}
