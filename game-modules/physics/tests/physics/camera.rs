//! The orbit camera among walls.

use crate::game::*;
use crate::walls::cell;
use bunraku::math::vec3;
use bunraku::{Button, InputEvent, Random, prelude::*, render::Projection};
use bunraku_characters::Controller;
use bunraku_physics::Platform;

/// The eye and the corners of the near plane, for a picture of 32:9.
fn frustum_tip(app: &App) -> [Vec3; 5] {
    let view = app.context.viewpoint().unwrap();
    let Projection::Perspective { near, .. } = view.projection else { unreachable!() };
    let up = view.projection.half_height_at(near);
    let corner = |x: f32, y: f32| vec3(x * up * 32.0 / 9.0, y * up, -near);
    let own =
        [Vec3::ZERO, corner(1.0, 1.0), corner(1.0, -1.0), corner(-1.0, 1.0), corner(-1.0, -1.0)];
    own.map(|it| view.position.as_vec3() + view.rotation * it)
}

fn eye(app: &App) -> Vec3 {
    frustum_tip(app)[0]
}

#[test]
fn its_near_plane_stays_inside_a_cell_in_every_frame() {
    for seed in 0..15 {
        let (mut app, mut random) = (game(), Random::new(seed));
        let mut walls = cell(&mut app, &mut random);
        walls.push((Vec3::NEG_Y, 0.0));
        let hero = walker(&mut app, Vec3::ZERO, Vec3::ZERO);
        // Over the shoulder, or over the head, the target itself can be beyond a wall.
        let target = [Vec3::Y * 1.5, vec3(0.6, 1.6, 0.0), Vec3::Y * 2.2][random.below(3)];
        let orbit = OrbitCamera::new(target, random.between(1.0..9.0)).following(hero);
        let lens = Projection::Perspective { field_of_view: random.between(0.6..1.5), near: 0.05 };
        app.context.world.spawn((orbit, Camera::new(lens), Transform::IDENTITY));
        app.send_input(InputEvent::Press(Button::MouseLeft));
        watch(&mut app, 2, [23, 60, 144][seed as usize % 3], |app| {
            for point in frustum_tip(app) {
                let is_inside =
                    walls.iter().all(|(normal, distance)| point.dot(*normal) < *distance);
                assert!(is_inside, "seed {seed}, tick {}: {point}", app.context.clocks.ticks());
            }
            if random.below(5) == 0 {
                app.send_input(InputEvent::Cursor(vector(&mut random, 0.5).truncate() + 0.5));
                edit(app, hero, |it: &mut Controller| {
                    it.steer(vector(&mut random, 9.0));
                    it.jump();
                });
            }
        });
    }
}

#[test]
fn it_keeps_ahead_of_a_moving_wall_between_steps_and_eases_back_out() {
    let mut app = game();
    let wall = spawn(&mut app, Vec3::ZERO, (block(9.0, 9.0, 0.1), Platform::default()));
    let depth = |time: f32| if time <= 1.5 { 3.0 + 2.0 * (9.0 * time).cos() } else { 50.0 };
    drive(&mut app, wall, move |time| Transform::from_xyz(0.0, 0.0, depth(time)));
    let hero = walker(&mut app, Vec3::ZERO, Vec3::ZERO);
    crate_at(&mut app, vec3(0.0, 0.4, 0.7), 1e4);
    let orbit = OrbitCamera::new(Vec3::Y * 0.7, 6.0).with_angles(0.0, 0.0).following(hero);
    app.context.world.spawn(orbit.bundle());
    let (mut last, mut least_gap) = (6.0, f32::MAX);
    watch(&mut app, 5, 144, |app| {
        let (wall, eye) =
            (get::<GlobalTransform>(app, wall).position().z as f32 - 0.05, eye(app).z);
        least_gap = least_gap.min(wall - eye);
        let is_free = app.context.clocks.game_time() > 1.6;
        assert!(!is_free || (0.0..0.12).contains(&(eye - last)), "{last} to {eye}");
        last = eye;
    });
    assert!((least_gap - 0.12).abs() < 2e-3, "{least_gap}");
    assert_near(eye(&app), vec3(0.0, 0.7, 6.0), 1e-5);
}

#[test]
fn it_stays_above_plain_ground_unless_told_not_to() {
    for (avoids_walls, height) in [(true, 0.12), (false, 1.0 - 5.0 * 0.5_f32.sin())] {
        let mut app = App::new();
        let mut orbit = OrbitCamera::new(Vec3::Y, 5.0).with_angles(0.0, -0.5);
        orbit.avoids_walls = avoids_walls;
        app.context.world.spawn(orbit.bundle());
        watch(&mut app, 1, 30, |app| assert!((eye(app).y - height).abs() < 2e-3, "{}", eye(app)));
    }
}
