//! Fires in a running game, with no device.

use super::instance;
use crate::{Fire, FireBox, Fires, burning::Burning};
use bunraku::{
    anim::{Influences, SkeletonBuilder, graph::Clock},
    assets::ModelBuilder,
    math::Affine3A,
    prelude::*,
};

fn game_with(model: ModelInstance) -> (App, Entity) {
    let mut app = App::new();
    app.add_module(Fires).unwrap().add_module(Fires).unwrap();
    let fire = Fire::new(&model).unwrap();
    let entity = app.context.world.spawn((Transform::IDENTITY, model, fire));
    (app, entity)
}

fn lights(app: &mut App, seconds: f64) -> Vec<(PointLight, Vec3)> {
    app.advance(seconds).unwrap();
    app.update_frame().unwrap();
    let lights = app.context.world.query_mut::<(&PointLight, &GlobalTransform)>().into_iter();
    lights.map(|(light, place)| (*light, place.position().as_vec3())).collect()
}

/// A chain of joints a metre apart along +Y, each with a skinned face of its own.
pub(super) fn chain(joints: usize) -> ModelInstance {
    let (mut skeleton, mut mesh) = (SkeletonBuilder::new(), MeshData::default());
    let (mut influences, mut slots) = (Influences::new(), Vec::new());
    for joint in 0..joints {
        let rest = Transform::from_xyz(0.0, if joint == 0 { 0.0 } else { 1.0 }, 0.0);
        skeleton.joint(format!("{joint}"), joint.checked_sub(1), rest);
        let place = Vec3::Y * joint as f32;
        slots.push((joint, Affine3A::from_translation(-place)));
        for corner in [Vec3::NEG_X, Vec3::X, Vec3::Y] {
            mesh.indices.push(mesh.positions.len() as u32);
            mesh.positions.push(place + 0.15 * corner);
            influences.push_vertex([(joint as u16, 1.0)]);
        }
    }
    mesh.influences = Some(influences);
    let mut builder = ModelBuilder::new("chain", skeleton.build().unwrap());
    let (mesh, material) =
        (builder.mesh(mesh.build().unwrap()), builder.material(Material::default()));
    let first_slot = builder.skin(&slots);
    builder.skinned_part("faces", 0, first_slot, mesh, material);
    ModelInstance::new(builder.build().unwrap())
}

#[test]
fn a_long_skeleton_is_merged_into_few_pieces_and_loses_no_face() {
    let fire = Fire::new(&chain(60)).unwrap();
    assert_eq!((fire.fuel.pieces.len(), fire.fuel.faces.len()), (20, 60));
}

#[test]
fn its_light_stands_above_it_flickers_and_goes_out_with_it() {
    let (mut app, entity) = game_with(instance(MeshData::cuboid(Vec3::splat(0.3))));
    let upside_down = Transform::from_xyz(5.0, 1.0, 0.0).with_rotation(Quat::from_rotation_x(3.0));
    app.context.world.insert_one(entity, upside_down).unwrap();
    let seen: Vec<_> = (0..60).map(|_| lights(&mut app, 1.0 / 60.0)[0]).collect();
    let (light, place) = seen[0];
    assert!(place.distance(Vec3::new(5.0, 1.2, 0.0)) < 1e-4, "{place}");
    assert!(light.color.x == 1.0 && light.color.y < 0.5 && light.color.z < 0.15, "{light:?}");
    let shares = seen.iter().map(|it| it.0.intensity / light.intensity);
    let (least, most) = (shares.clone().fold(1.0, f32::min), shares.fold(1.0, f32::max));
    assert!((1.15..1.9).contains(&(most / least)), "{least} to {most}");

    app.context.world.get::<&mut Fire>(entity).unwrap().intensity = 0.0;
    assert!(lights(&mut app, 0.1)[0].0.intensity > 0.0);
    assert_eq!(lights(&mut app, 0.3)[0].0.intensity, 0.0);
    app.context.world.remove_one::<Fire>(entity).unwrap();
    assert!(lights(&mut app, 0.0).is_empty() && app.context.world.len() == 1);
}

#[test]
fn a_new_box_takes_effect_in_a_pause_and_a_jump_leaves_no_trail() {
    let (mut app, entity) = game_with(instance(MeshData::cuboid(Vec3::new(4.0, 0.1, 0.1))));
    lights(&mut app, 0.5);
    app.context.clocks.set_paused(true);
    let end = FireBox::new(Vec3::X * 1.5, Vec3::ONE);
    app.context.world.get::<&mut Fire>(entity).unwrap().set_region(Some(end)).unwrap();
    let lit = lights(&mut app, 0.1);
    assert!(lit.len() == 1 && (lit[0].1.x - 1.5).abs() < 1e-3, "{lit:?}");

    app.context.clocks.set_paused(false);
    app.context.world.insert_one(entity, Transform::from_xyz(500.0, 0.0, 0.0)).unwrap();
    lights(&mut app, 0.05);
    let burning = app.context.world.get::<&Burning>(entity).unwrap();
    assert!(burning.wake.steps.iter().all(|step| step.origin.x == 500.0));
}

#[test]
fn in_a_pause_a_fire_on_the_real_clock_burns_as_one_does_in_play() {
    let flicker = |clock, is_paused| {
        let (mut app, entity) = game_with(chain(2));
        app.context.world.get::<&mut Fire>(entity).unwrap().clock = clock;
        app.context.clocks.set_paused(is_paused);
        [(); 6].map(|()| lights(&mut app, 0.11)[0].0.intensity)
    };
    let (in_play, held) = (flicker(Clock::Game, false), flicker(Clock::Game, true));
    assert!(held[0] == held[5] && in_play[0] != in_play[5]);
    for (real, played) in flicker(Clock::Real, true).into_iter().zip(in_play) {
        assert!((real / played - 1.0).abs() < 1e-4, "{real} {played}");
    }
}

#[test]
fn the_wake_is_the_same_at_any_frame_rate() {
    let [slow, fast] = [1, 72].map(|frames| {
        let (mut app, entity) = game_with(chain(2));
        let travel = |game: &Context| {
            for transform in &mut game.world.query::<&mut Transform>().with::<&Fire>() {
                transform.translation.x += 0.1;
                transform.rotation *= Quat::from_rotation_z(0.2);
            }
        };
        app.add_system(Stage::Move, System::new("travel", travel));
        (0..frames).for_each(|_| drop(lights(&mut app, 0.5 / f64::from(frames))));
        let wake = &app.context.world.get::<&Burning>(entity).unwrap().wake;
        assert!(wake.steps[0].origin.x - wake.steps[10].origin.x > 0.99);
        (wake.poses.clone(), wake.steps.iter().map(|step| step.origin).collect::<Vec<_>>())
    });
    assert_eq!(slow, fast);
}

#[test]
fn the_state_hash_depends_on_neither_frames_nor_settings() {
    let hashes = [false, true].map(|draws| {
        let (mut app, _) = game_with(chain(2));
        let spawn = |game: &mut Context| {
            game.world.spawn((Transform::IDENTITY,));
            Ok(())
        };
        app.add_system(Stage::Gameplay, System::exclusive("spawn", spawn));
        app.context.settings.set("fire.intensity", if draws { "0" } else { "2" }).unwrap();
        for tick in 1..10 {
            if draws {
                app.update_frame().unwrap();
            }
            app.advance_to_tick(tick).unwrap();
        }
        app.state_hash()
    });
    assert_eq!(hashes[0], hashes[1]);
}
