//! `FootIk`, `LookAt` and `Reach`, judged on joints in the world.

use crate::game::{FIGURE, FIGURE_GRAPH, PUPPET, game, run};
use bunraku::anim::Pose;
use bunraku::anim::ground::HeightField;
use bunraku::anim::humanoid::Side;
use bunraku::anim::ik::Fabrik;
use bunraku::ecs::{Component, DynamicBundle};
use bunraku::math::Affine3A;
use bunraku::prelude::*;
use bunraku_characters::{Character, FootIk, Limb, LookAt, Reach, Target};
use std::sync::{Arc, LazyLock};

static FEET: LazyLock<FootIk> = LazyLock::new(|| FootIk::new(&FIGURE).unwrap());
const SLOPE: f32 = 0.5;

/// A figure that nothing animates.
fn statue(app: &mut App, at: Transform, more: impl DynamicBundle) -> Entity {
    let entity = app.context.world.spawn((at, ModelInstance::new(Arc::clone(&FIGURE))));
    app.context.world.insert(entity, more).unwrap();
    entity
}

fn idler() -> Character {
    Character::new(Arc::clone(&FIGURE_GRAPH), 0)
}

fn edit<T: Component>(app: &App, entity: Entity, change: impl FnOnce(&mut T)) {
    change(&mut app.context.world.get::<&mut T>(entity).unwrap());
}

fn pose(app: &App, entity: Entity) -> Pose {
    app.context.world.get::<&ModelInstance>(entity).unwrap().pose().clone()
}

fn joint(name: &str) -> usize {
    FIGURE.skeleton().find(name).unwrap()
}

fn frame(app: &App, entity: Entity, name: &str) -> Affine3A {
    let mut query = app.context.world.query_one::<(&GlobalTransform, &ModelInstance)>(entity);
    let (place, instance) = query.get().unwrap();
    place.affine().as_affine3a() * instance.joint_transform(joint(name)).unwrap()
}

fn place(app: &App, entity: Entity, name: &str) -> Vec3 {
    frame(app, entity, name).translation.into()
}

fn facing(app: &App, entity: Entity) -> Vec3 {
    let rest = ModelInstance::new(Arc::clone(&FIGURE)).joint_transform(joint("head")).unwrap();
    (frame(app, entity, "head") * rest.inverse()).transform_vector3(Vec3::Z).normalize()
}

fn miss(app: &App, entity: Entity, point: Vec3) -> f32 {
    facing(app, entity).distance((point - place(app, entity, "head")).normalize())
}

/// Ground that rises along +X.
fn hillside() -> App {
    let mut app = game();
    app.context.ground = Arc::new(HeightField(|x, _| SLOPE * x));
    app
}

#[test]
fn feet_meet_the_games_ground_as_children_and_at_low_rates_too() {
    let mut app = hillside();
    let at = Transform::from_xyz(4.0, 4.0 * SLOPE, 0.0).with_scale(Vec3::splat(2.0));
    let group = app.context.world.spawn((at,));
    let figures = [
        statue(&mut app, at, (FEET.clone(),)),
        statue(&mut app, at, (FEET.clone(), idler())),
        statue(&mut app, at, (FEET.clone(), ClipPlayer::new(&FIGURE, "idle").unwrap())),
        statue(&mut app, Transform::IDENTITY, (FEET.clone(), idler(), Parent::new(group))),
    ];
    // It looks away, so characters skip frames.
    app.context.world.spawn((Transform::from_xyz(0.0, 0.0, -20.0), Camera::default()));
    let level = ModelInstance::new(Arc::clone(&FIGURE)).joint_transform(joint("foot.l")).unwrap();
    let (normal, mut skipped) = (Vec3::new(-SLOPE, 1.0, 0.0).normalize(), 0);
    for _ in 0..30 {
        run(&mut app, 1);
        edit(&app, figures[1], |it: &mut Character| skipped += usize::from(!it.is_posed()));
        for (index, figure) in figures.into_iter().enumerate() {
            for foot in ["foot.l", "foot.r"] {
                let height = place(&app, figure, foot).dot(normal) / 2.0;
                assert!((height - level.translation.y).abs() < 0.005, "{height} for {index}");
            }
        }
    }
    assert!(skipped > 20, "{skipped}");
}

#[test]
fn feet_are_left_alone_in_the_air_and_after_a_teleport_and_go_with_a_platform() {
    let mut app = game();
    let platform = app.context.world.spawn((Transform::IDENTITY,));
    let plain = statue(&mut app, Transform::IDENTITY, (idler(),));
    let [dragged, moved, flying, carried] =
        [(); 4].map(|()| statue(&mut app, Transform::IDENTITY, (idler(), FEET.clone())));
    app.context.world.insert_one(carried, Parent::new(platform)).unwrap();
    run(&mut app, 10);
    for entity in [dragged, moved, flying] {
        edit(&app, entity, |it: &mut Character| it.set_wanted_velocity(Some(Vec3::ZERO)));
    }
    edit(&app, moved, Character::teleport);
    edit(&app, flying, |it: &mut Character| it.set_airborne(true));
    for entity in [dragged, moved, flying, platform] {
        edit(&app, entity, |it: &mut Transform| it.translation.z += 0.1);
    }
    run(&mut app, 1);
    let lag = |entity| place(&app, plain, "foot.l").z + 0.1 - place(&app, entity, "foot.l").z;
    assert!(lag(dragged) > 0.08, "{}", lag(dragged));
    for entity in [moved, flying, carried] {
        assert!(lag(entity).abs() < 0.02, "{} for {entity:?}", lag(entity));
    }
}

#[test]
fn removing_the_components_leaves_nothing_behind() {
    let mut app = hillside();
    let target = Target::Point(Vec3::new(0.4, 1.3, 0.3));
    let arm = Limb::arm(&FIGURE, Side::Left).unwrap().with_target(target);
    let all = (FEET.clone(), LookAt::new(&FIGURE, target).unwrap(), Reach::new([arm]));
    let [still, idle] = [(); 2].map(|()| statue(&mut app, Transform::IDENTITY, all.clone()));
    app.context.world.insert_one(idle, idler()).unwrap();
    let plain = statue(&mut app, Transform::IDENTITY, (idler(),));
    run(&mut app, 20);
    assert_ne!(pose(&app, idle), pose(&app, plain));

    let mut expected = Pose::rest(FIGURE.skeleton());
    let nod = expected.joint(joint("neck")).with_rotation(Quat::from_rotation_x(0.3));
    expected.set_joint(joint("neck"), nod);
    edit(&app, still, |it: &mut ModelInstance| it.pose_mut().set_joint(joint("neck"), nod));
    run(&mut app, 2);
    assert_ne!(pose(&app, still), expected);
    for entity in [still, idle] {
        app.context.world.remove::<(FootIk, LookAt, Reach)>(entity).unwrap();
    }
    run(&mut app, 1);
    assert_eq!((pose(&app, still), pose(&app, idle)), (expected, pose(&app, plain)));
}

#[test]
fn a_head_faces_a_point_an_entity_a_joint_or_the_camera() {
    let mut app = game();
    let quarter = Quat::from_rotation_y(std::f32::consts::FRAC_PI_2);
    let stand = Transform::from_xyz(3.0, 0.0, 1.0).with_rotation(quarter);
    let stand = app.context.world.spawn((stand.with_scale(Vec3::splat(2.0)),));
    let other = statue(&mut app, Transform::from_xyz(0.5, 0.0, 0.0), (Parent::new(stand),));
    let camera = Transform::from_xyz(5.0, 3.0, -2.0).looking_at(Vec3::Y, Vec3::Y);
    app.context.world.spawn((camera, Camera::default()));
    run(&mut app, 1);
    for (target, point) in [
        (Target::Point(Vec3::new(4.0, 1.0, 3.0)), Vec3::new(4.0, 1.0, 3.0)),
        (Target::Entity(other, Vec3::new(1.0, 1.5, 0.0)), Vec3::new(3.0, 1.5, -1.0)),
        (Target::Joint(other, joint("hand.l")), place(&app, other, "hand.l")),
        (Target::Camera, camera.translation),
    ] {
        let look = LookAt::new(&FIGURE, target).unwrap();
        let figure = statue(&mut app, Transform::from_rotation(quarter), (look, idler()));
        for ticks in [1, 20] {
            run(&mut app, ticks);
            assert!(miss(&app, figure, point) < 0.01, "{target:?}");
        }
    }
}

#[test]
fn a_head_turns_smoothly_holds_in_a_pause_and_outlasts_its_target() {
    let (mut app, left, right) = (game(), Vec3::new(3.0, 1.6, 2.0), Vec3::new(-3.0, 1.6, 2.0));
    let mark = app.context.world.spawn((Transform::from_translation(right),));
    let look = LookAt::new(&FIGURE, Target::Point(left)).unwrap();
    let figure = statue(&mut app, Transform::IDENTITY, (look,));
    let turn = |app: &mut App, target, ticks| {
        edit(app, figure, |it: &mut LookAt| it.target = target);
        for _ in 0..ticks {
            let before = facing(app, figure);
            run(app, 1);
            assert!(facing(app, figure).distance(before) < 0.3, "it snaps to {target:?}");
        }
    };
    run(&mut app, 1);
    app.context.clocks.set_paused(true);
    turn(&mut app, Some(Target::Entity(mark, Vec3::ZERO)), 30);
    assert!(miss(&app, figure, left) < 0.01);
    app.context.clocks.set_paused(false);
    turn(&mut app, Some(Target::Entity(mark, Vec3::ZERO)), 50);
    app.context.world.despawn(mark).unwrap();
    run(&mut app, 30);
    assert!(miss(&app, figure, right) < 0.01);
    turn(&mut app, None, 30);
    assert_eq!(pose(&app, figure), Pose::rest(FIGURE.skeleton()));
    turn(&mut app, Some(Target::Point(left)), 30);
    assert!(miss(&app, figure, left) < 0.01);
}

#[test]
fn a_hand_holds_a_prop_on_the_moving_body_with_no_lag_and_lets_go() {
    let mut app = game();
    let running = ClipPlayer::new(&FIGURE, "run").unwrap();
    let at = Transform::from_xyz(7.0, 0.0, 0.0).with_scale(Vec3::splat(0.5));
    let [figure, plain] = [(); 2].map(|()| statue(&mut app, at, (running.clone(),)));
    let prop = (Transform::from_xyz(0.0, -0.2, 0.2), Parent::joint(figure, joint("head")));
    let prop = app.context.world.spawn(prop);
    let chain = Fabrik::new(FIGURE.skeleton(), "upper_arm.r", "hand.r").unwrap();
    let limbs = [Limb::arm(&FIGURE, Side::Left).unwrap(), chain.into()];
    let reach = Reach::new(limbs.map(|it| it.with_target(Target::Entity(prop, Vec3::ZERO))));
    app.context.world.insert_one(figure, reach).unwrap();
    for _ in 0..30 {
        run(&mut app, 1);
        let grip = app.context.world.get::<&GlobalTransform>(prop).unwrap().position().as_vec3();
        for hand in ["hand.l", "hand.r"] {
            assert!(place(&app, figure, hand).distance(grip) < 1e-3, "{hand}");
        }
    }
    app.context.world.despawn(prop).unwrap();
    run(&mut app, 5);
    assert_ne!(pose(&app, figure), pose(&app, plain));
    run(&mut app, 15);
    assert_eq!(pose(&app, figure), pose(&app, plain));
}

#[test]
fn a_model_that_lacks_the_joints_is_refused_or_left_alone() {
    let message = LookAt::new(&PUPPET, Target::Camera).unwrap_err().to_string();
    assert!(message.contains("no head"), "{message}");
    assert!(FootIk::new(&PUPPET).is_err() && Limb::arm(&PUPPET, Side::Left).is_err());

    let (mut app, target) = (hillside(), Target::Point(Vec3::ONE));
    let reach = Reach::new([Limb::arm(&FIGURE, Side::Left).unwrap().with_target(target)]);
    let puppet = ModelInstance::new(Arc::clone(&PUPPET));
    let look = LookAt::new(&FIGURE, target).unwrap();
    let puppet = app.context.world.spawn((Transform::IDENTITY, puppet, FEET.clone(), look, reach));
    let lost = LookAt::new(&FIGURE, Target::Joint(puppet, 99)).unwrap();
    let figure = statue(&mut app, Transform::IDENTITY, (lost,));
    run(&mut app, 2);
    assert_eq!(pose(&app, puppet), Pose::rest(PUPPET.skeleton()));
    assert_eq!(pose(&app, figure), Pose::rest(FIGURE.skeleton()));
}
