//! The seal and the fist.

use super::{Arena, FOUR, use_all};
use crate::game::{get, has};
use bunraku::gpu::{Device, DeviceOptions};
use bunraku::{Headless, prelude::*, render::Projection};
use bunraku_combat::{Ability, Aura, Corpse, Phase, Summon};

const LIFE: [Phase; 6] =
    [Phase::Write, Phase::Charge, Phase::Fall, Phase::Land, Phase::Dwell, Phase::Withdraw];

fn fist_of(arena: &mut Arena, judgement: Entity) -> Entity {
    arena.children(judgement).into_iter().find(|it| has::<Aura>(&arena.app, *it)).unwrap()
}

#[test]
fn the_fist_falls_as_the_square_of_time_and_all_happens_in_the_step_that_it_lands() {
    let mut arena = Arena::new(&[[0.0, 8.0], [1.5, 8.0], [3.0, 8.0]]);
    arena.set("judgement.fall_time", "0.5");
    arena.cast(Ability::Judgement, &[0]);
    let judgement = arena.until(Phase::Fall);
    let fist = fist_of(&mut arena, judgement);
    let knuckles =
        |arena: &mut Arena| get::<GlobalTransform>(&mut arena.app, fist).position().as_vec3();
    let start = knuckles(&mut arena);
    assert!(start.y > 6.0);
    let fallen = [(); 30].map(|()| {
        assert!(arena.victims().is_empty());
        arena.run(1);
        knuckles(&mut arena).distance(start)
    });
    for (step, distance) in fallen.into_iter().enumerate() {
        assert!((distance / fallen[29] - ((step + 1) as f32 / 30.0).powi(2)).abs() < 1e-3);
    }
    let landed = knuckles(&mut arena);
    assert!(landed.distance(Vec3::Z * 8.0) < 0.04 * 2.6 + 1e-3);
    assert_eq!(arena.victims(), arena.foes[..2]);
    assert_eq!(arena.summoner().marks().count(), 0);
    let before = arena.app.context.clocks.game_time();
    arena.run(12);
    let passed = arena.app.context.clocks.game_time() - before;
    assert!((passed - 0.1 * 0.2).abs() < 1e-4, "the world slows to a tenth, not {passed} s in 0.2");

    arena.until(Phase::Withdraw);
    assert!(knuckles(&mut arena).distance(landed) < 1e-4);
    arena.run(50);
    let steps = LIFE.map(|phase| arena.began(phase)[0].0);
    let lengths: Vec<_> = steps.windows(2).map(|it| it[1] - it[0]).collect();
    assert_eq!(lengths, [35, 30, 30, 1, 36]);
    assert_eq!((arena.life_of(judgement), arena.strays()), (LIFE.to_vec(), 0));
}

#[test]
fn the_seal_follows_its_foe_and_stays_where_that_vanished() {
    let mut arena = Arena::new(&[[0.0, 8.0]]);
    arena.set("judgement.lean", "0");
    arena.cast(Ability::Judgement, &[0]);
    let judgement = arena.until(Phase::Charge);
    get::<Transform>(&mut arena.app, arena.foes[0]).translation.x = 2.0;
    arena.run(1);
    arena.app.context.world.despawn(arena.foes[0]).unwrap();
    arena.until(Phase::Dwell);
    assert!(arena.place(judgement).distance(Vec3::new(2.0, 6.0, 8.0)) < 1e-4);
    assert!(arena.victims().is_empty());
}

/// Pixels a side. The picture shows 16 m from the ground up.
const SIDE: u32 = 96;

#[test]
#[ignore = "slow"]
fn the_arm_reaches_the_seal_and_never_shows_above_it_and_no_ability_builds_a_pipeline() {
    let mut arena = Arena::new(&FOUR);
    let settings = "sky.kind=uniform sky.color=0,0,1 sun.intensity=0 shadows.size=256 \
                    post.tone_curve=linear post.bloom=0 post.anti_aliasing=false judgement.lean=0";
    settings
        .split_whitespace()
        .filter_map(|it| it.split_once('='))
        .for_each(|it| arena.set(it.0, it.1));
    let lens = Camera::new(Projection::Orthographic { height: 16.0, far: 40.0 });
    arena.app.context.world.spawn((Transform::from_xyz(0.0, 8.0, 20.0), lens));
    let device = Device::new(&DeviceOptions::default().validate(true)).unwrap();
    let mut headless = Headless::new(App::new(), &device, [SIDE; 2]).unwrap();
    // The arena lends its game for each picture.
    // Whether each row, from the ground up, holds anything but the sky.
    let mut rows = |arena: &mut Arena| {
        std::mem::swap(&mut arena.app, &mut headless.app);
        let picture = headless.capture().unwrap();
        std::mem::swap(&mut arena.app, &mut headless.app);
        let is_sky = |pixel: &[u8]| pixel[0] < 8 && pixel[2] > 240;
        let rows = picture.pixels().chunks(4 * SIDE as usize).rev();
        rows.map(|row| !row.chunks(4).all(is_sky)).collect::<Vec<_>>()
    };
    rows(&mut arena);
    let pipelines = device.usage().pipelines;

    // The model is 6.5 m long, so the first is cut short and the second is drawn out.
    for (foe, height) in [(2, 3.0_f32), (3, 13.0)] {
        arena.set("judgement.height", &height.to_string());
        get::<bunraku_combat::Foe>(&mut arena.app, arena.foes[foe]).lives = 9;
        arena.cast(Ability::Judgement, &[foe]);
        let judgement = arena.until(Phase::Fall);
        let (fist, seal) = (fist_of(&mut arena, judgement), (height / 16.0 * SIDE as f32) as usize);
        for ticks in [0, 8, 30, 45] {
            arena.run(ticks);
            let (filled, phase) =
                (rows(&mut arena), get::<Summon>(&mut arena.app, judgement).phase());
            let knuckles = get::<GlobalTransform>(&mut arena.app, fist).position().y / 16.0;
            let knuckles = ((knuckles * f64::from(SIDE)) as usize + 2).min(seal);
            assert!(!filled[seal..].contains(&true), "over {height} m in {phase:?}: {filled:?}");
            assert!(
                !filled[knuckles..seal].contains(&false),
                "under {height} m in {phase:?}: {filled:?}"
            );
        }
        arena.run(60);
    }

    use_all(&mut arena);
    for _ in 0..4 {
        arena.run(40);
        rows(&mut arena);
    }
    assert!(has::<Corpse>(&arena.app, arena.foes[0]));
    assert_eq!((device.usage().pipelines, device.audit().validation_messages()), (pipelines, 0));
}
