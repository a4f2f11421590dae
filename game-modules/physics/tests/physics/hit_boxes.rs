//! Hit boxes, against the drawn skin.

use crate::game::*;
use bunraku::anim::humanoid::{Bone, Side};
use bunraku::math::vec3;
use bunraku::prelude::*;
use bunraku_characters::{JointKey, Ragdoll};
use bunraku_physics::*;
use std::sync::{Arc, LazyLock};

static BOXES: LazyLock<HitBoxes> = LazyLock::new(|| HitBoxes::humanoid(&FIGURE).unwrap());

fn runner(app: &mut App) -> Entity {
    let hero = walker(app, Vec3::ZERO, Vec3::X * 4.0);
    app.context.world.insert(hero, figure()).unwrap();
    app.context.world.insert_one(hero, BOXES.clone()).unwrap();
    hero
}

/// The share of the drawn vertices that are within 3 cm of a hit box, or inside one.
fn coverage(app: &mut App, entity: Entity) -> f32 {
    app.update_frame().unwrap();
    let (space, place) = (space(app), get::<GlobalTransform>(app, entity).affine().as_affine3a());
    let skin = app.context.world.get::<&ModelInstance>(entity).unwrap().posed_vertices().concat();
    let is_covered = |it: &&Vec3| {
        let around = Capsule::sphere(place.transform_point3(**it), 0.03);
        !space.overlaps(around, Layers::HIT_BOXES).is_empty()
    };
    skin.iter().step_by(10).filter(is_covered).count() as f32 * 10.0 / skin.len() as f32
}

#[test]
fn they_cover_a_runner_a_clip_and_a_ragdoll_and_name_the_part() {
    let mut app = game();
    let hero = runner(&mut app);
    let clip = ClipPlayer::new(&FIGURE, "walk").unwrap();
    let giant = spawn(&mut app, Vec3::Z * 9.0, (figure().0, clip, BOXES.clone()));
    edit(&app, giant, |it: &mut Transform| it.scale = Vec3::splat(1.2));
    let idler = spawn(&mut app, Vec3::Z * -9.0, (figure().0, figure().1, BOXES.clone()));
    run(&mut app, 50);
    let shares = [hero, giant].map(|it| coverage(&mut app, it));
    assert!(shares.iter().all(|it| *it > 0.9), "{shares:?}");

    let part_at = |app: &mut App, x, y| {
        let hit = space(app).cast(Ray::new(vec3(x, y, -5.0), Vec3::NEG_Z, 9.0), Layers::HIT_BOXES);
        hit.inspect(|hit| assert_eq!(hit.entity, idler)).and_then(|hit| hit.bone)
    };
    assert_eq!(part_at(&mut app, 0.0, 1.68), Some(Bone::Head));
    assert_eq!(part_at(&mut app, 0.0, 1.33), Some(Bone::Chest));
    assert_eq!(part_at(&mut app, 0.11, 0.3), Some(Bone::LowerLeg(Side::Left)));
    assert_eq!(
        [(0.0, 0.3), (0.0, 1.9), (0.4, 1.2)].map(|(x, y)| part_at(&mut app, x, y)),
        [None; 3]
    );

    for (x, step) in [-0.08, 0.0, 0.08].into_iter().flat_map(|x| (0..55).map(move |it| (x, it))) {
        assert!(part_at(&mut app, x, 0.9 + 0.01 * step as f32).is_some(), "{x} {step}");
    }

    let doll = Ragdoll::of(&app.context.world, hero, &Arc::new(FIGURE.ragdoll_rig().unwrap()));
    app.context.world.insert_one(hero, doll.unwrap()).unwrap();
    run(&mut app, 60);
    assert!(coverage(&mut app, hero) > 0.9);
}

#[test]
fn they_and_a_blade_in_the_hand_are_the_same_at_any_frame_rate() {
    let hand = Bone::Hand(Side::Right).index_in(&FIGURE).unwrap();
    let play = |rate| {
        let mut app = game();
        let hero = runner(&mut app);
        let ball = Collider::sphere(0.05).unwrap();
        spawn(&mut app, Vec3::ZERO, (ball, Parent::joint(hero, hand)));
        watch(&mut app, 1, rate, |_| {});
        let body = get::<Transform>(&app, hero).to_affine();
        let drawn = body
            * app.context.world.get::<&ModelInstance>(hero).unwrap().joint_transform(hand).unwrap();
        let blade = space(&mut app).cast(
            Ray::new(Vec3::from(drawn.translation) + Vec3::Y, Vec3::NEG_Y, 2.0),
            Layers::HELD,
        );
        assert!(blade.is_some_and(|it| (it.distance - 0.95).abs() < 1e-3), "{blade:?}");
        // No frame shows these steps.
        run(&mut app, 7);
        get::<HitBoxes>(&app, hero).capsules().collect::<Vec<_>>()
    };
    assert!(play(60).len() == 16 && play(60) == play(5) && play(60) == play(144));
    let bad = HitBoxes::default().with(&FIGURE, "tail", Capsule::sphere(Vec3::ZERO, 0.1));
    assert!(bad.unwrap_err().to_string().contains("has no joint \"tail\""));
}
