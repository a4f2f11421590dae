//! Members that become full characters and go back.

use super::pawn::*;
use crate::studio::FIGURE;
use bunraku::{
    anim::{Pose, ground::HeightField},
    prelude::*,
};
use bunraku_characters::{Character, FootIk, Ragdoll};
use bunraku_crowd::{Crowd, CrowdBuilder, Focus, Member, MemberId, Motion, Promoted};
use std::sync::Arc;

fn plain() -> CrowdBuilder {
    pawns().promoted(|_, _| Ok(()))
}

fn promoted(app: &App) -> Vec<usize> {
    let mut query = app.context.world.query::<&Promoted>();
    let mut indices: Vec<_> = query.iter().map(|it| it.member().index()).collect();
    indices.sort_unstable();
    indices
}

fn move_to(app: &App, entity: Entity, x: f32) {
    app.context.world.get::<&mut Transform>(entity).unwrap().translation.x = x;
}

#[test]
fn the_nearest_are_promoted_and_never_more_than_the_budget() {
    let mut app = game();
    app.context.settings.set("promotion.budget", "3").unwrap();
    let (entity, ids) = muster(&mut app, plain(), (0..40).map(|it| at(it as f32, 0.0)));
    muster(&mut app, pawns(), [at(10.0, 0.0)]);
    let focus = app.context.world.spawn((Transform::from_xyz(10.1, 1.0, 0.0), Focus::new(6.0)));
    run(&mut app, 30);
    assert_eq!(promoted(&app), [9, 10, 11]);

    let kept = crowd(&app, entity).character(ids[9]).unwrap();
    app.context.world.get::<&mut Promoted>(kept).unwrap().set_kept(true);
    move_to(&app, focus, 30.4);
    for _ in 0..40 {
        run(&mut app, 1);
        assert!(promoted(&app).len() <= 3);
    }
    assert_eq!(promoted(&app), [9, 30, 31]);

    crowd(&app, entity).remove(ids[9]).unwrap();
    let lost = crowd(&app, entity).character(ids[30]).unwrap();
    app.context.world.despawn(lost).unwrap();
    run(&mut app, 1);
    assert_eq!(promoted(&app), [29, 30, 31]);
    app.context.world.despawn(entity).unwrap();
    run(&mut app, 1);
    assert_eq!(app.context.world.query::<&ModelInstance>().iter().count(), 0);
}

fn vertices(pose: &Pose, place: bunraku::math::Affine3A) -> Vec<Vec3> {
    let mut instance = ModelInstance::new(FIGURE.clone());
    instance.pose_mut().clone_from(pose);
    instance.resolve();
    let all = instance.posed_vertices().into_iter().flatten();
    all.map(|vertex| place.transform_point3(vertex)).collect()
}

/// How far the character's farthest vertex is from that of `twin`, as a share of its height.
fn gap(app: &App, character: Entity, twin: Entity) -> f32 {
    let [own, expected] = [character, twin].map(|entity| {
        let place = app.context.world.get::<&GlobalTransform>(entity).unwrap().affine();
        let instance = app.context.world.get::<&ModelInstance>(entity).unwrap();
        vertices(instance.pose(), place.as_affine3a())
    });
    own.iter().zip(expected).map(|(a, b)| a.distance(b)).fold(0.0, f32::max) / 1.8
}

/// A figure that runs on the spot while it glides along +Z, and an entity that does the same.
/// Promoted, its graph walks instead.
fn runner_and_twin(app: &mut App) -> (Entity, MemberId, Entity) {
    let builder = Crowd::builder(FIGURE.clone()).clips(["run"]).promoted(|game, entity| {
        game.world.insert_one(entity, Character::auto(&FIGURE, 0)?).map_err(Error::other)
    });
    let member = Member::new(Vec3::ZERO, Default::default()).with_velocity(Vec2::Y * 1.5);
    let (entity, ids) = muster(app, builder, [member]);
    let player = ClipPlayer::new(&FIGURE, "run").unwrap();
    let twin =
        app.context.world.spawn((Transform::IDENTITY, ModelInstance::new(FIGURE.clone()), player));
    let glide = move |game: &Context| {
        game.world.get::<&mut Transform>(twin).unwrap().translation.z += 1.5 * bunraku::STEP;
    };
    app.add_system(Stage::Move, System::new("glide", glide));
    (entity, ids[0], twin)
}

#[test]
fn a_character_with_a_graph_comes_and_goes_in_its_members_pose() {
    let mut app = game();
    let (entity, id, twin) = runner_and_twin(&mut app);
    let focus = app.context.world.spawn((Transform::from_xyz(99.0, 1.0, 0.0), Focus::new(9.0)));
    let mut gaps = Vec::new();
    for frame in 0..180 {
        move_to(&app, focus, if (30..100).contains(&frame) { 0.0 } else { 99.0 });
        app.advance(1.0 / 144.0).unwrap();
        app.update_frame().unwrap();
        let character = crowd(&app, entity).character(id);
        gaps.extend(character.map(|character| gap(&app, character, twin)));
    }
    assert!(promoted(&app).is_empty());
    let (first, last) = (gaps[0], gaps[gaps.len() - 1]);
    let widest = gaps.iter().copied().fold(0.0, f32::max);
    let fastest = gaps.windows(2).map(|it| (it[1] - it[0]).abs()).fold(0.0, f32::max);
    println!("first {first}, last {last}, widest {widest}, fastest {fastest}");
    assert!(first < 0.001 && last < 0.001 && widest > 0.1 && fastest < 0.04);
}

#[test]
fn a_character_that_the_game_moves_takes_its_member_along() {
    let mut app = game();
    let (entity, ids) = muster(&mut app, plain(), [at(0.0, 0.0).with_velocity(Vec2::Y)]);
    let focus = app.context.world.spawn((Transform::IDENTITY, Focus::new(9.0)));
    run(&mut app, 30);
    let character = crowd(&app, entity).character(ids[0]).unwrap();
    let fallen = Transform::from_xyz(2.0, 0.4, 3.0).with_rotation(Quat::from_rotation_z(1.5));
    app.context.world.insert_one(character, fallen).unwrap();
    run(&mut app, 5);
    let member = crowd(&app, entity).get(ids[0]).unwrap();
    assert_eq!((member.position, member.motion), (Vec3::new(2.0, 0.0, 3.0), Motion::Still));

    move_to(&app, focus, 99.0);
    let mut hats = Vec::new();
    while app.context.world.contains(character) {
        app.update_frame().unwrap();
        let joint =
            app.context.world.get::<&ModelInstance>(character).unwrap().joint_transform(HAT);
        hats.push((fallen.to_affine() * joint.unwrap()).translation.into());
        run(&mut app, 1);
    }
    assert_near(hats[0], fallen.to_affine().transform_point3(Vec3::Y * 1.7), 1e-3);
    assert_near(hats[hats.len() - 1], Vec3::new(2.0, 1.7, 3.0), 1e-3);
}

#[test]
fn a_promoted_member_places_its_feet_and_falls_where_it_stood() {
    let mut app = game();
    app.context.ground = Arc::new(HeightField(|x: f32, _| 0.4 * x));
    let feet = FootIk::new(&FIGURE).unwrap();
    let builder = Crowd::builder(FIGURE.clone()).clips(["idle"]).promoted(move |game, entity| {
        game.world.insert_one(entity, feet.clone()).map_err(Error::other)
    });
    let (entity, ids) = muster(&mut app, builder, [at(0.0, 0.0)]);
    app.context.world.spawn((Transform::IDENTITY, Focus::new(30.0)));
    let joint_after = |app: &mut App, steps, name| -> Vec3 {
        for _ in 0..steps {
            run(app, 1);
            app.update_frame().unwrap();
        }
        let mut query = app.context.world.query::<(&ModelInstance, &Transform)>();
        let (instance, place) = query.iter().next().unwrap();
        let joint = instance.joint_transform(FIGURE.skeleton().find(name).unwrap()).unwrap();
        (place.to_affine() * joint).translation.into()
    };
    let slope_between_feet = |app: &mut App, steps| {
        let across = joint_after(app, steps, "foot.l") - joint_after(app, 0, "foot.r");
        across.y / across.x
    };
    assert!(slope_between_feet(&mut app, 1).abs() < 0.02);
    assert!((slope_between_feet(&mut app, 40) - 0.4).abs() < 0.1);

    let character = crowd(&app, entity).character(ids[0]).unwrap();
    let pose = crowd(&app, entity).pose(ids[0]).unwrap();
    let rig = Arc::new(FIGURE.ragdoll_rig().unwrap());
    let body = bunraku::anim::ragdoll::Ragdoll::new(rig, &pose, Default::default()).unwrap();
    app.context.world.insert_one(character, Ragdoll::from(body)).unwrap();
    let head = joint_after(&mut app, 180, "head");
    let (hips, member) = (joint_after(&mut app, 0, "hips"), crowd(&app, entity).position(ids[0]));
    assert!(head.y - 0.4 * head.x < 0.5, "{head}");
    assert_near(member.unwrap(), hips, 0.4);
}
