//! Trails.

use super::*;
use crate::studio::FIGURE;
use bunraku_particles::{Trail, Trails};

#[test]
fn trails_match_their_closed_forms() {
    let checks = [
        a_cord_tapers_and_fades_and_outlives_its_entity,
        a_blade_that_turns_45_degrees_a_step_sweeps_a_circle,
        jumps_and_steps_without_emitting_leave_gaps,
        a_trail_on_a_bone_is_the_same_at_any_pace,
    ];
    check_all(Trails, &checks);
}

fn along_x(time: f32) -> Transform {
    Transform::from_xyz(6.0 * time - 3.0, 0.0, 0.0)
}

fn a_cord_tapers_and_fades_and_outlives_its_entity(studio: &mut Studio) {
    let trail = Trail::behind(2.0, 0.75)
        .with_colors(Vec4::new(1.0, 0.0, 0.5, 1.0), Vec4::new(0.0, 2.0, 0.5, 1.0));
    let entity = studio.world().spawn((along_x(0.0), Travel(along_x, 0), trail));
    let assert_cord = |studio: &Studio, picture: &Picture, head: f64| {
        for place in picture.places() {
            let point = studio.ray(place).on_floor();
            let age = (head - point.x) / 4.5;
            let across = point.z / (1.0 - age).sqrt();
            let is_inside = point.x < 3.0 && (0.0..1.0).contains(&age) && across.abs() < 1.0;
            let share =
                if is_inside { ((1.0 - across * across) * (1.0 - age)).powi(2) } else { 0.0 };
            picture.assert_radiance(place, DVec3::new(1.0 - age, 2.0 * age, 0.5).abs() * share);
        }
    };
    let picture = wait(studio, 0.905);
    assert_cord(studio, &picture, 2.43);
    wait(studio, 0.095);
    studio.world().despawn(entity).unwrap();
    let picture = wait(studio, 0.25);
    assert_cord(studio, &picture, 4.5);
    wait(studio, 0.55);
    assert!(!passes(studio).contains(&"trails".to_owned()));
}

fn a_blade_that_turns_45_degrees_a_step_sweeps_a_circle(studio: &mut Studio) {
    let turn: fn(f32) -> Transform =
        |time| Transform::from_rotation(Quat::from_rotation_y(time * 15.0 * std::f32::consts::PI));
    let white = Arc::new(Image::new(1, 1, vec![255; 4]).unwrap());
    let trail = Trail::between(Vec3::X, Vec3::X * 3.0, 0.15).with_image(white);
    studio.world().spawn((turn(0.0), Travel(turn, 0), trail));
    let picture = wait(studio, 0.5);
    // Straight pieces would cut 23 cm into the circle.
    for place in picture.places() {
        let radius = studio.ray(place).on_floor().length();
        if (radius - 1.0).abs() > 0.04 && (radius - 3.0).abs() > 0.07 {
            assert_eq!(picture.bytes(place)[0] > 0, (1.0..3.0).contains(&radius), "{radius} m out");
        }
    }
}

fn jumps_and_steps_without_emitting_leave_gaps(studio: &mut Studio) {
    let trail = Trail::between(Vec3::NEG_Z, Vec3::Z, 5.0);
    let entity = studio.world().spawn((along_x(0.0), Travel(along_x, 0), trail));
    for is_emitting in [true, false, true] {
        studio.world().get::<&mut Trail>(entity).unwrap().is_emitting = is_emitting;
        studio.headless.app.advance(1.0 / 6.0).unwrap();
    }
    let jump = System::new("jump", move |game| {
        if let Ok(mut travel) = game.world.get::<&mut Travel>(entity)
            && travel.1 == 30
        {
            travel.1 = 40;
            game.world.get::<&mut GlobalTransform>(entity).unwrap().teleport();
        }
    });
    studio.headless.app.add_system(Stage::Gameplay, jump);
    let picture = wait(studio, 1.0 / 6.0);
    let is_lit = [-2.5, -1.5, -0.5, 0.5, 1.5, 2.5].map(|x| picture.bytes(pixel_at(x, 0.7))[0] > 0);
    assert_eq!(is_lit, [true, false, true, false, true, false]);
}

fn a_trail_on_a_bone_is_the_same_at_any_pace(studio: &mut Studio) {
    studio.look(Vec3::new(-1.5, 2.0, 3.0), Vec3::Y);
    assert_same_at_any_pace(studio, 0.5, |studio| {
        let mut body = ModelInstance::new(Arc::clone(&FIGURE));
        (0..FIGURE.parts().len()).for_each(|part| body.set_part_visible(part, false));
        let swing = ClipPlayer::new(&FIGURE, "sword_attack").unwrap();
        let figure = studio.world().spawn((Transform::IDENTITY, body, swing));
        let hand = Parent::joint(figure, FIGURE.skeleton().find("hand.r").unwrap());
        studio.world().spawn((Transform::IDENTITY, hand, Trail::between(Vec3::ZERO, Vec3::Z, 0.4)));
    });
}
