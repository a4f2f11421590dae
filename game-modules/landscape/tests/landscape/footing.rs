//! Controllers, foot IK, ragdolls and crowds on the terrain.

use crate::rig::{Rig, SIDE, landscape, set};
use bunraku::{
    anim::humanoid::{Bone, Side},
    math::{vec2, vec3},
    prelude::*,
};
use bunraku_characters::{Character, Characters, Controller, FootIk, JointKey, Ragdoll};
use bunraku_crowd::{Crowd, Crowds, Member};
use bunraku_landscape::{ContactShadow, Terrain};
use std::sync::{Arc, LazyLock};

static FIGURE: LazyLock<Arc<Model>> = LazyLock::new(|| Arc::new(bunraku_figure::model().unwrap()));

/// A controller on a hillside that rises by over a fifth to its left.
fn on_a_hillside() -> (App, Terrain, Entity) {
    let mut app = landscape("terrain.amplitude=5");
    app.add_module(Characters).unwrap();
    let terrain = Terrain::of(&app.context).unwrap();
    let is_hillside = |x: &f32| (-0.3..-0.22).contains(&terrain.normal(*x, 9.0).x);
    let x = (0..999u16).map(f32::from).find(is_hillside).unwrap();
    let start = vec3(x, terrain.height(x, 9.0), 9.0);
    let body =
        app.context.world.spawn((Transform::from_translation(start), Controller::new(start)));
    (app, terrain, body)
}

fn figure_on_a_hillside() -> (App, Terrain, Entity) {
    let (mut app, terrain, body) = on_a_hillside();
    let figure = (ModelInstance::new(FIGURE.clone()), Character::auto(&FIGURE, 0).unwrap());
    app.context.world.insert(body, figure).unwrap();
    (app, terrain, body)
}

fn run(app: &mut App, ticks: u32) {
    for _ in 0..ticks {
        app.advance(1.0 / 60.0).unwrap();
        app.update_frame().unwrap();
    }
}

fn clearance(app: &App, terrain: &Terrain, figure: Entity, bone: Bone) -> f32 {
    let world = &app.context.world;
    let (place, body) =
        (world.get::<&GlobalTransform>(figure), world.get::<&ModelInstance>(figure));
    let joint = body.unwrap().joint_transform(bone.index_in(&FIGURE).unwrap()).unwrap();
    let point = place.unwrap().affine().transform_point3(joint.translation.as_dvec3()).as_vec3();
    point.y - terrain.height(point.x, point.z)
}

#[test]
fn a_controller_runs_over_the_hills_and_rises_with_them() {
    let (mut app, terrain, figure) = on_a_hillside();
    let place = |app: &App| app.context.world.get::<&Controller>(figure).unwrap().position();
    let gap = |at: Vec3| (at.y - terrain.height(at.x, at.z)).abs();
    let start = place(&app);
    app.context.world.get::<&mut Controller>(figure).unwrap().steer(Vec3::X * 4.0);
    for _ in 0..600 {
        app.advance(1.0 / 60.0).unwrap();
        assert!(gap(place(&app)) < 1e-3, "{}", place(&app));
    }
    assert!(place(&app).x - start.x > 30.0);
    for amplitude in [9, 0, 5] {
        set(&mut app, &format!("terrain.amplitude={amplitude}"));
        app.advance(3.0).unwrap();
        assert!(gap(place(&app)) < 1e-3, "{} at an amplitude of {amplitude}", place(&app));
    }
}

#[test]
#[ignore = "slow"]
fn foot_ik_puts_both_feet_on_a_hillside() {
    let (mut app, terrain, figure) = figure_on_a_hillside();
    let uneven = |app: &mut App| {
        run(app, 40);
        let [left, right] = Side::BOTH.map(|it| clearance(app, &terrain, figure, Bone::Foot(it)));
        (left - right).abs()
    };
    let without = uneven(&mut app);
    app.context.world.insert_one(figure, FootIk::new(&FIGURE).unwrap()).unwrap();
    let with = uneven(&mut app);
    assert!(without > 0.04 && with < 0.01, "the feet differ by {without}, and then {with}");
}

#[test]
#[ignore = "slow"]
fn a_ragdoll_comes_to_lie_on_a_hillside() {
    let (mut app, terrain, figure) = figure_on_a_hillside();
    run(&mut app, 2);
    let rig = Arc::new(FIGURE.ragdoll_rig().unwrap());
    let mut ragdoll = Ragdoll::of(&app.context.world, figure, &rig).unwrap();
    ragdoll.strike(Bone::Chest, Vec3::X * 120.0);
    app.context.world.insert_one(figure, ragdoll).unwrap();
    app.advance(4.0).unwrap();
    app.update_frame().unwrap();
    let limbs = Side::BOTH.into_iter().flat_map(|it| [Bone::Hand(it), Bone::Foot(it)]);
    for bone in limbs.chain([Bone::Head, Bone::Hips]) {
        let height = clearance(&app, &terrain, figure, bone);
        assert!((0.0..0.4).contains(&height), "{bone} lies {height} above the ground");
    }
}

#[test]
#[ignore = "slow"]
fn a_crowd_stands_and_walks_on_the_terrain_as_it_changes() {
    let mut app = landscape("");
    app.add_module(Crowds).unwrap();
    let corner = Vec2::splat(30.0);
    let mut crowd =
        Crowd::builder(FIGURE.clone()).clips(["walk"]).field(-corner, corner).build().unwrap();
    let walk = crowd.clip("walk").unwrap();
    let members = [-20.0, -5.0, 10.0, 25.0].map(|x: f32| {
        let still = Member::new(vec3(x, 0.0, -9.0), walk);
        crowd.spawn(if x < 0.0 { still } else { still.with_velocity(vec2(0.0, 2.0)) }).unwrap()
    });
    app.context.world.spawn((crowd,));
    for amplitude in [3, 8] {
        set(&mut app, &format!("terrain.amplitude={amplitude}"));
        app.advance(2.0).unwrap();
        let (terrain, crowd) = (Terrain::of(&app.context).unwrap(), app.context.single::<Crowd>());
        let crowd = crowd.unwrap();
        for at in members.map(|member| crowd.position(member).unwrap()) {
            assert!(at.y != 0.0 && (at.y - terrain.height(at.x, at.z)).abs() < 0.005, "{at}");
        }
    }
}

#[test]
fn a_contact_shadow_lies_on_the_ground_and_fades_as_its_caster_rises() {
    Rig::with("terrain.amplitude=5", |rig| {
        let ground = vec3(20.0, rig.terrain().height(20.0, 8.0), 8.0);
        rig.look_down(ground.x, ground.z, 9.0, 0.05);
        let bare = rig.shoot();
        let caster = rig.spawn((Transform::IDENTITY, ContactShadow::new(0.5)));
        for (height, darkness) in [(0.0, 0.6), (1.0, 0.15), (2.0, 0.0)] {
            let place = Transform::from_translation(ground + Vec3::Y * height);
            rig.headless.app.context.world.insert_one(caster, place).unwrap();
            let shot = rig.shoot();
            let lost = |x| 1.0 - shot.at(x, SIDE / 2).radiance.z / bare.at(x, SIDE / 2).radiance.z;
            assert!((lost(SIDE / 2) - darkness).abs() < 0.01, "{} at {height}", lost(SIDE / 2));
            assert_eq!(lost(SIDE / 2 + 24), 0.0);
        }
    });
}

#[test]
#[ignore = "slow"]
fn a_humanoids_contact_shadow_lies_under_its_feet() {
    Rig::with("terrain.amplitude=0", |rig| {
        let mut body = ModelInstance::new(FIGURE.clone());
        (0..FIGURE.parts().len()).for_each(|part| body.set_part_visible(part, false));
        let foot = Bone::Foot(Side::Left).index_in(&FIGURE).unwrap();
        let foot = body.joint_transform(foot).unwrap().translation;
        rig.look_down(foot.x, foot.z, 9.0, 0.02);
        let bare = rig.shoot().middle().radiance.z;
        // With no radius of its own, only its limbs can cast one.
        rig.spawn((Transform::IDENTITY, body, ContactShadow::new(0.0)));
        assert!(rig.shoot().middle().radiance.z < 0.5 * bare);
    });
}
