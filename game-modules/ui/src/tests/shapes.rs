use super::{app, studio::Studio};
use crate::{Color, GameUi, Pen, debug::Segment, state::Shared};
use bunraku::prelude::*;
use std::sync::Arc;

fn segments(game: &Context) -> Vec<Segment> {
    let shared = Shared::of(game);
    let state = shared.lock();
    let lasting = state.lasting_segments.iter().map(|(_, segment)| segment);
    state.segments.iter().flatten().chain(lasting).copied().collect()
}

#[test]
fn shapes_have_their_lengths_and_lie_on_their_surfaces() {
    use std::f32::consts::TAU;
    let (a, b, white) = (Vec3::new(1.0, 2.0, 3.0), Vec3::new(4.0, 2.0, 7.0), Color::WHITE);
    let check = |draw: &dyn Fn(Pen), length: f32, distance: &dyn Fn(Vec3) -> f32| {
        let game = app().context;
        draw(game.debug());
        let all = segments(&game);
        let found: f32 = all.iter().map(|it| it.from.distance(it.to)).sum();
        assert!((found / length - 1.0).abs() < 0.002, "{found} is not {length}");
        assert!(all.iter().flat_map(|it| [it.from, it.to]).all(|it| distance(it).abs() < 1e-4));
    };
    check(&|pen| pen.sphere(a, 2.0, white), 6.0 * TAU, &|it| it.distance(a) - 2.0);
    let off_circle = |it: Vec3| (it.distance(a) - 2.0).abs() + (it - a).dot(b).abs();
    check(&|pen| pen.circle(a, b, 2.0, white), 2.0 * TAU, &off_circle);
    let off_axis = |it: Vec3| it.distance(a.lerp(b, ((it - a).dot(b - a) / 25.0).clamp(0.0, 1.0)));
    check(&|pen| pen.capsule(a, b, 0.5, white), 20.0 + 2.0 * TAU, &|it| off_axis(it) - 0.5);
    check(&|pen| pen.capsule(a, a, 0.5, white), 2.0 * TAU, &|it| it.distance(a) - 0.5);
    let place = Transform::from_translation(b).with_rotation(Quat::from_rotation_y(0.7));
    let off_corner = |it: Vec3| (place.rotation.inverse() * (it - b)).abs().distance(a / 2.0);
    check(&|pen| pen.cuboid(place, a, white), 24.0, &off_corner);

    let game = app().context;
    game.debug().axes(place, 2.0);
    game.debug().line(Vec3::NAN, a, white);
    let all = segments(&game);
    assert_eq!(all.len(), 15);
    for (arrow, axis) in all.chunks(5).zip(Vec3::AXES) {
        assert!(arrow.iter().all(|it| it.to.abs_diff_eq(b + place.rotation * axis * 2.0, 1e-5)));
    }
}

#[test]
fn each_stage_shows_its_shape_once_in_every_frame_at_any_rate_and_in_a_pause() {
    use Stage::*;
    for (rate, speed) in [(20, 1.0), (60, 1.0), (144, 1.0), (60, 0.1), (60, 3.0)] {
        let mut app = App::new();
        // These systems are older than the module's.
        for stage in [Input, Gameplay, Animate, Move, Interpolate, Camera, Pose, Attach] {
            let draw = |game: &Context| game.debug().line(Vec3::ZERO, Vec3::X, Color::RED);
            app.add_system(stage, System::new("draw", draw));
        }
        app.add_module(crate::Ui).unwrap().context.clocks.set_scale(speed);
        for frame in 0..rate {
            app.advance(1.0 / f64::from(rate)).unwrap();
            app.update_frame().unwrap();
            assert_eq!(segments(&app.context).len(), 8);
            app.context.clocks.set_paused(frame > rate / 2);
        }
    }
}

#[test]
fn a_lasting_shape_counts_game_time() {
    let mut app = app();
    app.context.debug().lasting(0.5).line(Vec3::ZERO, Vec3::X, Color::RED);
    app.context.clocks.set_scale(0.5);
    app.advance(0.9).unwrap();
    assert_eq!(segments(&app.context).len(), 1);
    app.advance(0.2).unwrap();
    assert_eq!(segments(&app.context).len(), 0);
}

#[test]
fn a_line_is_smooth_and_as_wide_far_away_or_through_the_near_plane() {
    Studio::open(|studio| {
        // A slope of 3 in 4, so a column crosses 5/4 of the width.
        let (from, to) = (Vec3::new(-0.8, -0.6, -1.0), Vec3::new(8.0, 6.0, -10.0));
        studio.clear().debug().width(3.0).line(from, to, Color::WHITE);
        let picture = studio.picture();
        for x in 60..195 {
            assert!((picture.ink_in_column(x, 0..192) - 3.75).abs() < 0.1);
        }
        let off_line = |at: Vec2| (at - Vec2::new(128.0, 96.0)).dot(Vec2::new(0.6, 0.8)).abs();
        assert!(picture.reds().all(|(at, red)| red == 0.0 || off_line(at) < 2.0));

        let under = |z| Vec3::new(0.0, -1.0, z);
        studio.clear().debug().line(under(-4.0), under(50.0), Color::WHITE);
        studio.game().debug().line(under(1.0), under(5.0) + Vec3::X, Color::WHITE);
        assert_eq!(studio.picture().bounds(), [127.0, 119.0, 2.0, 73.0]);
        assert_eq!(studio.set("ui.debug_shapes=false").picture().ink(), 0.0);
    });
}

#[test]
fn a_surface_hides_what_is_behind_it_and_not_what_lies_on_it_or_is_on_top() {
    Studio::open(|studio| {
        let floor = MeshData::plane(40.0).build().unwrap();
        let floor = Arc::new(Model::from_mesh("floor", floor, Material::colored(Vec3::ZERO)));
        studio.game().world.spawn((Transform::from_xyz(0.0, -1.0, 0.0), ModelInstance::new(floor)));
        for scale in ["1", "0.5"] {
            studio.set(&format!("display.render_scale={scale}"));
            let mut ink = |height: f32, pen: fn(Pen) -> Pen| {
                pen(studio.clear().debug()).circle(
                    Vec3::new(0.0, height, -6.0),
                    Vec3::Y,
                    3.0,
                    Color::WHITE,
                );
                studio.picture().ink()
            };
            assert_eq!(ink(-1.0, |pen| pen), ink(-1.0, Pen::on_top));
            assert_eq!(ink(-1.4, |pen| pen), 0.0);
            assert!(ink(-1.4, Pen::on_top) > 400.0);
        }
    });
}
