//! Hovering, and the blades.

use super::Arena;
use crate::game::{SAMURAI, get, hills};
use bunraku::prelude::*;
use bunraku_characters::{Character, Controller};
use bunraku_combat::{Ability, Blow, Cue, Fighter, Phase, Summon};
use std::sync::Arc;

fn state(arena: &mut Arena) -> String {
    let animator = get::<Character>(&mut arena.app, arena.hero).animator();
    animator.graph().state_name(animator.state(0)).to_owned()
}

/// The point of a blade that is a copy of the katana.
fn tip(arena: &mut Arena, blade: Entity) -> Vec3 {
    get::<Transform>(&mut arena.app, blade)
        .to_affine()
        .transform_point3(Vec3::new(0.0, 0.86, -0.085))
}

#[test]
fn it_keeps_its_height_over_hills_with_ground_moves_locked_until_it_lands() {
    let mut arena = Arena::of(&SAMURAI, &[], hills);
    get::<Fighter>(&mut arena.app, arena.hero).attack("kick").unwrap();
    arena.run(5);
    arena.cast(Ability::Flight, &[]);
    while get::<Fighter>(&mut arena.app, arena.hero).is_busy() {
        assert!(!arena.summoner().is_flying());
        arena.run(1);
    }
    get::<Controller>(&mut arena.app, arena.hero).steer(Vec3::new(3.0, 0.0, 4.0));
    for tick in 0..240 {
        let fighter = get::<Fighter>(&mut arena.app, arena.hero);
        if tick % 2 == 0 {
            fighter.attack("slash").unwrap();
        } else {
            fighter.jump();
        }
        arena.run(1);
        assert_eq!(arena.summoner().aiming(), Some(Ability::Flight));
        assert!(
            !get::<Fighter>(&mut arena.app, arena.hero).is_busy() && state(&mut arena) == "hover"
        );
        let feet = arena.place(arena.hero);
        let clearance = feet.y - hills(feet.x, feet.z);
        assert!(tick < 42 || (clearance - 2.4).abs() < 0.1, "{clearance} m at tick {tick}");
    }
    assert!((arena.place(arena.hero).length() / (1.3 * 5.0 * 4.0) - 1.0).abs() < 0.06);

    arena.cast(Ability::Flight, &[]);
    arena.run(50);
    assert!(get::<Controller>(&mut arena.app, arena.hero).is_grounded());
    assert_eq!((arena.cues.last().unwrap().1, &*state(&mut arena)), (Cue::Landed, "move"));
    assert_eq!((arena.summoner().aiming(), arena.strays()), (None, 0));
}

#[test]
fn each_mark_forges_the_weapon_in_hand_which_goes_through_its_foe_in_turn() {
    let mut arena = Arena::of(&SAMURAI, &[[5.0, 6.0], [-7.0, 3.0], [1.0, -7.5]], hills);
    arena.cast(Ability::Flight, &[1, 2]);
    arena.run(60);
    let katana = Arc::clone(get::<ModelInstance>(&mut arena.app, arena.sword).model());
    let other = Arc::new(bunraku_figure::Prop::Katana.model().unwrap());
    *get(&mut arena.app, arena.sword) = ModelInstance::new(Arc::clone(&other));
    let last = arena.foes[0];
    arena.summoner().mark_foe(last);
    arena.run(90);
    let blades: Vec<_> = arena.began(Phase::Forge).into_iter().map(|it| it.1).collect();
    for (index, model) in [&katana, &katana, &other].into_iter().enumerate() {
        assert!(Arc::ptr_eq(get::<ModelInstance>(&mut arena.app, blades[index]).model(), model));
    }
    let [a, b, c] = [0, 1, 2].map(|it| tip(&mut arena, blades[it]));
    assert!((a.distance(b) - b.distance(c)).abs() < 0.1 && a.distance(b) > 3.0, "evenly apart");
    arena.run(20);
    assert!(tip(&mut arena, blades[0]).distance(a) > 0.3, "the halo turns");

    let foe = arena.place(arena.foes[1]);
    arena.summoner().loose();
    assert_eq!(arena.until(Phase::WindBack), blades[0]);
    arena.run(11);
    let aimed = tip(&mut arena, blades[0]).distance(foe);
    arena.until(Phase::Strike);
    assert!(tip(&mut arena, blades[0]).distance(foe) > aimed + 0.2, "it winds back");
    assert_eq!(arena.until(Phase::Ring), blades[0]);
    let (planted, hero) = (tip(&mut arena, blades[0]), arena.place(arena.hero));
    assert!((-0.4..0.0).contains(&(planted.y - hills(planted.x, planted.z))));
    assert!((0.5..2.6).contains(&(planted - foe).dot((foe - hero).with_y(0.0).normalize())));
    let grips = [(); 6].map(|()| {
        arena.run(1);
        assert!(tip(&mut arena, blades[0]).distance(planted) < 0.01);
        arena.place(blades[0])
    });
    assert!(grips[0].distance(grips[3]) > 0.1 && grips[0].distance(grips[5]) < 0.1, "it rings");

    arena.run(140);
    let left = arena.began(Phase::WindBack);
    assert_eq!([left[1].0 - left[0].0, left[2].0 - left[1].0], [10, 10]);
    assert_eq!(arena.victims(), [1, 2, 0].map(|it| arena.foes[it]));
    let life =
        [Phase::Forge, Phase::Hang, Phase::WindBack, Phase::Strike, Phase::Ring, Phase::Burn];
    assert!(blades.iter().all(|it| arena.life_of(*it) == life));
    assert_eq!((arena.strays(), arena.summoner().aiming()), (1, Some(Ability::Flight)), "the halo");
}

#[test]
fn landing_looses_what_hangs_and_a_blade_outlives_its_foe() {
    let mut arena = Arena::new(&[[5.0, 6.0], [-7.0, 3.0], [1.0, -7.5], [0.0, 9.0]]);
    arena.set("flight.blades", "3");
    arena.cast(Ability::Flight, &[0, 1, 2, 3]);
    arena.run(5);
    assert_eq!(arena.summoner().hanging(), 3);
    arena.app.context.world.despawn(arena.foes[0]).unwrap();
    arena.cast(Ability::Flight, &[]);
    let second = arena.until(Phase::Strike);
    assert_eq!(get::<Summon>(&mut arena.app, second).target(), Some(arena.foes[1]));
    Blow::SHOVE.land(&mut arena.app.context, arena.foes[1], Vec3::Z).unwrap();
    arena.run(160);
    assert_eq!(arena.life_of(arena.began(Phase::Forge)[0].1), [Phase::Forge, Phase::Burn]);
    assert_eq!(arena.began(Phase::Ring).len(), 2);
    assert_eq!((arena.victims(), arena.strays()), (vec![arena.foes[2]], 0));
}
