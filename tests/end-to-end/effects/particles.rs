//! Particles.

use super::*;
use crate::studio::{shape, unlit};
use bunraku::Random;
use bunraku_particles::{Blending, Emitter, Look, ParticleEffect, ParticleLayer, Particles, Shape};
use std::f64::consts::PI;

#[test]
fn particles_match_their_closed_forms() {
    let checks = [
        flights_match_an_integration_ten_kilometres_out,
        a_moving_emitter_leaves_them_evenly_behind_or_carries_them,
        rates_and_bursts_give_their_counts,
        shapes_are_filled_evenly,
        size_color_stretch_and_frames_follow_their_age,
        they_fade_near_the_floor_and_are_lit_and_shadowed,
        the_nearest_of_thousands_is_on_top,
        the_picture_is_the_same_at_any_pace,
        a_hundred_thousand_take_the_commands_and_uploads_of_a_hundred,
    ];
    check_all(Particles, &checks);
}

fn play(studio: &mut Studio, layer: ParticleLayer, place: Transform) -> Entity {
    let emitter = Emitter::new(&ParticleEffect::new([layer]).unwrap());
    studio.world().spawn((place, emitter.with_seed(1)))
}

/// Squares of this size and radiance that last for 4 seconds.
fn squares(size: f32, radiance: f32) -> ParticleLayer {
    let white = Arc::new(Image::new(1, 1, vec![255; 4]).unwrap());
    let layer = ParticleLayer::new().with_look(Look::Image(white)).with_size(size..=size);
    layer.with_life(4.0..=4.0).with_color_over_life([(0.0, Vec3::splat(radiance).extend(1.0))])
}

fn one(layer: ParticleLayer) -> ParticleLayer {
    layer.with_bursts([(0.0, 1)])
}

fn count(studio: &mut Studio) -> u64 {
    studio.stats().counts["particles"][0]
}

fn flights_match_an_integration_ten_kilometres_out(studio: &mut Studio) {
    let (origin, mut random) = (Vec3::new(10_000.0, 0.0, -7_000.0), Random::new(5));
    studio.look_down(origin + Vec3::Y * 10.0, VIEW);
    for drag in [0.0, 0.01, 0.12, 0.9, 6.0] {
        let mut vector = || Vec3::from([(); 3].map(|()| random.between(-1.2..1.2)));
        let (launch, gravity, wind) =
            (vector(), vector(), if drag > 0.0 { vector() } else { Vec3::ZERO });
        let turn = Quat::from_scaled_axis(vector());
        let layer = one(squares(0.8, 0.8).with_look(Look::Glow)).with_direction(launch, 0.0);
        let layer = layer.with_speed(launch.length()..=launch.length()).with_gravity(gravity);
        studio.clear();
        let place = Transform::from_translation(origin).with_rotation(turn);
        play(studio, layer.with_drag(drag).with_wind(wind), place);

        let (mut position, mut velocity) = (origin.as_dvec3(), (turn * launch).as_dvec3());
        // The first instant lies between two steps.
        for seconds in [0.405, 0.595] {
            for _ in 0..10_000 {
                velocity += (gravity.as_dvec3() - f64::from(drag) * (velocity - wind.as_dvec3()))
                    * seconds
                    / 1e4;
                position += velocity * seconds / 1e4;
            }
            let picture = wait(studio, seconds);
            let miss = light_in(studio, &picture).1.distance(position.with_y(0.0));
            assert!(miss < 0.003, "with drag {drag} it is {miss} m off");
        }
    }
}

fn a_moving_emitter_leaves_them_evenly_behind_or_carries_them(studio: &mut Studio) {
    let path: fn(f32) -> Transform = |time| Transform::from_xyz(12.0 * time - 3.0, 0.0, 0.0);
    let dots = || squares(0.4, 0.002).with_look(Look::Disc);
    let mut run = |layer: ParticleLayer| {
        studio.clear();
        let emitter = play(studio, layer, path(0.0));
        studio.world().insert_one(emitter, Travel(path, 0)).unwrap();
        let picture = wait(studio, 0.25);
        (light_in(studio, &picture).1.x, count(studio), picture)
    };
    // Thirty are born in each step, along its stretch. The first step has no stretch.
    let (_, _, picture) = run(squares(0.4, 0.01).with_rate(1800.0));
    for x in [-2.25, -1.55, -1.45, -0.35] {
        picture.assert_radiance(pixel_at(x, 0.05), DVec3::splat(0.01 * 1800.0 / 12.0 * 0.4));
    }
    let steady = || dots().with_rate(1200.0).during(0.1..=0.2);
    assert!((run(steady()).0 + 1.2).abs() < 0.02);
    assert!((run(steady().with_inherited_velocity(0.5)).0 + 0.6).abs() < 0.02);
    assert!(run(steady().attached()).0.abs() < 0.02);
    assert!((28..=29).contains(&run(dots().with_rate_per_metre(10.0)).1));
}

fn rates_and_bursts_give_their_counts(studio: &mut Studio) {
    let mut after = |emitter: fn(&ParticleEffect) -> Emitter, layer: ParticleLayer, seconds| {
        studio.clear();
        let effect = ParticleEffect::new([layer]).unwrap();
        let entity = studio.world().spawn((Transform::IDENTITY, emitter(&effect)));
        studio.headless.app.advance(1.0 / 60.0).unwrap();
        wait(studio, seconds - 1.0 / 60.0);
        (count(studio), studio.world().contains(entity))
    };
    let layer = || squares(0.1, 0.1);
    assert_eq!(after(Emitter::new, layer().with_rate(7.3), 1.0), (8, true));
    assert_eq!(after(Emitter::new, layer().with_rate(7.3), 10.05), (29, true));
    assert_eq!(after(|it| Emitter::new(it).prewarmed(), layer().with_rate(7.3), 0.05), (29, true));
    assert_eq!(
        after(|it| Emitter::new(it).with_intensity(0.5), layer().with_rate(7.3), 1.0),
        (4, true)
    );
    assert_eq!(
        after(|it| Emitter::new(it).with_intensity(f32::NAN), layer().with_rate(7.3), 1.0),
        (0, true)
    );
    let bursts = || layer().with_bursts([(0.0, 5), (0.31, 100)]);
    assert_eq!(after(Emitter::once, bursts(), 0.3), (5, true));
    assert_eq!(after(Emitter::once, bursts(), 0.5), (105, false));
    assert_eq!(after(Emitter::once, bursts(), 4.2), (100, false));
    assert_eq!(after(Emitter::once, bursts().with_repeat(0.4), 1.0), (215, true));

    // No step has seen this one yet.
    let effect = ParticleEffect::new([layer().with_rate(10.0)]).unwrap();
    studio.world().spawn((Transform::IDENTITY, Emitter::new(&effect).prewarmed()));
    studio.capture();
    assert!((215 + 39..=215 + 40).contains(&count(studio)));
    studio.set("particles.limit=50");
    studio.capture();
    assert_eq!(count(studio), 50);
    studio.set("particles.limit=1000000");
}

fn shapes_are_filled_evenly(studio: &mut Studio) {
    // The mean square of x and of z. A sprite adds a twelfth of the square of its side.
    let sideways = squares(0.3, 0.01).with_speed(2.0..=2.0);
    for (layer, expected) in [
        (squares(0.3, 0.01).with_shape(Shape::Ring(2.0)), [2.0, 2.0]),
        (squares(0.3, 0.01).with_shape(Shape::Disc(2.0)), [1.0, 1.0]),
        (squares(0.3, 0.01).with_shape(Shape::Ball(2.0)), [0.8, 0.8]),
        (squares(0.3, 0.01).with_shape(Shape::Box(Vec3::new(6.0, 0.0, 3.0))), [3.0, 0.75]),
        (squares(0.3, 0.01).with_shape(Shape::Ring(1.0)).with_outward_speed(1.0..=1.0), [2.0, 2.0]),
        (sideways.with_direction(Vec3::X, std::f32::consts::FRAC_PI_2), [4.0 / 3.0, 4.0 / 3.0]),
    ] {
        studio.clear();
        play(studio, layer.with_bursts([(0.0, 2500)]), Transform::IDENTITY);
        let picture = wait(studio, 1.0);
        let moment = |place| studio.ray(place).on_floor().powf(2.0) * picture.radiance(place).x;
        let mean = picture.places().map(moment).sum::<DVec3>() * PIXEL * PIXEL / (25.0 * 0.09);
        assert_near(mean.x, expected[0] + 0.09 / 12.0, 0.07);
        assert_near(mean.z, expected[1] + 0.09 / 12.0, 0.07);
    }
}

fn size_color_stretch_and_frames_follow_their_age(studio: &mut Studio) {
    let mut after = |layer, seconds| {
        studio.clear();
        play(studio, one(layer), Transform::IDENTITY);
        let picture = wait(studio, seconds);
        (light_in(studio, &picture), picture)
    };
    let colors = [(0.1, Vec4::ZERO), (0.2, Vec4::ONE), (0.6, Vec4::new(3.0, 0.0, 0.0, 0.0))];
    let aging = squares(1.0, 1.0).with_size_over_life([(0.0, 1.0), (1.0, 3.0)]);
    let (_, picture) = after(aging.with_color_over_life(colors), 2.0);
    picture.assert_radiance(pixel_at(0.0, 0.0), DVec3::new(2.5, 0.25, 0.25) * 0.25);
    assert_eq!(picture.lit_pixels(), 20 * 20);

    let flying = squares(0.4, 0.5).with_speed(2.0..=2.0).with_direction(Vec3::X, 0.0);
    let ((light, middle), _) = after(flying.with_stretch(0.5), 1.0);
    assert_near(light, 0.5 * 0.4 * 1.4, 0.03);
    assert_near(middle.x, 1.5, 0.01);
    // One that is far smaller than a pixel keeps its light.
    assert_near(
        after(squares(0.02, 100.0).with_look(Look::Disc), 1.0).0.0,
        100.0 * PI * 1e-4,
        0.25,
    );

    let pictured = || squares(4.0, 1.0).with_look(Look::Image(quarters(16)));
    assert_quarters(&after(pictured(), 1.0).1, 1.0);
    after(pictured().with_frames(2, 2), 2.5).1.assert_radiance(pixel_at(1.0, -1.0), DVec3::Z);
    let [before, turned] = [1.0, 2.0].map(|it| after(pictured().with_spin(0.5..=0.5), it).0.1);
    assert_near(before.cross(turned).y / before.dot(turned), -0.5f64.tan(), 0.03);
}

fn they_fade_near_the_floor_and_are_lit_and_shadowed(studio: &mut Studio) {
    let floor = shape(MeshData::plane(20.0), unlit(Vec3::Z));
    for (height, share) in [(-0.1, 0.0), (0.2, 0.15625), (0.4, 0.5), (0.7, 0.957), (3.0, 1.0)] {
        studio.clear();
        studio.add(Arc::clone(&floor), Vec3::ZERO);
        let soft = || one(squares(1.0, 0.8)).with_softness(0.8);
        play(studio, soft().with_blending(Blending::Alpha), Transform::from_xyz(-2.0, height, 0.0));
        play(
            studio,
            soft().with_color_over_life([(0.0, Vec4::X + Vec4::W)]),
            Transform::from_xyz(2.0, height, 0.0),
        );
        let picture = wait(studio, 0.1);
        picture.assert_radiance(pixel_at(-2.0, 0.0), DVec3::Z.lerp(DVec3::splat(0.8), share));
        picture.assert_radiance(pixel_at(2.0, 0.0), DVec3::Z + DVec3::X * share);
    }

    studio.clear();
    studio.set("sky.color=0.1,0.2,0.3");
    studio.sun(Vec3::new(0.0, 1.0, 1.0), 2.0);
    studio.add(
        shape(MeshData::cuboid(Vec3::splat(2.0)), unlit(Vec3::ZERO)),
        Vec3::new(-2.0, 6.0, 6.0),
    );
    for x in [-2.0, 2.0] {
        play(
            studio,
            one(squares(0.5, 0.5)).with_blending(Blending::Alpha).lit(),
            Transform::from_xyz(x, 0.0, 0.0),
        );
    }
    let (picture, sky) = (wait(studio, 0.1), DVec3::new(0.1, 0.2, 0.3));
    picture.assert_radiance(pixel_at(-2.0, 0.0), 0.5 * sky);
    picture.assert_radiance(pixel_at(2.0, 0.0), 0.5 * (sky + 1.0 / PI));
}

fn the_nearest_of_thousands_is_on_top(studio: &mut Studio) {
    // Red at birth and blue at death, along a line toward the camera or away from it.
    let colors = [(0.0, Vec4::new(1.0, 0.0, 0.0, 1.0)), (1.0, Vec4::new(0.0, 0.0, 1.0, 1.0))];
    for (speed, nearest) in [(2.0, DVec3::new(0.25, 0.0, 0.75)), (-2.0, DVec3::X)] {
        studio.clear();
        let layer = squares(0.3, 1.0).with_rate(1000.0).with_color_over_life(colors);
        play(
            studio,
            layer.with_speed(speed..=speed).with_blending(Blending::Alpha),
            Transform::IDENTITY,
        );
        // Light shows only if it is in front of the whole line.
        let green =
            || one(squares(0.3, 1.0)).with_color_over_life([(0.0, Vec4::new(0.0, 0.5, 0.0, 1.0))]);
        play(studio, green(), Transform::from_xyz(0.0, 3.0, 0.0));
        let light = if speed < 0.0 { DVec3::Y * 0.5 } else { DVec3::ZERO };
        wait(studio, 3.0).assert_radiance(pixel_at(0.0, 0.0), nearest + light);
    }
}

fn the_picture_is_the_same_at_any_pace(studio: &mut Studio) {
    let layers = [ParticleLayer::flame(), ParticleLayer::embers(), ParticleLayer::sparks()];
    let effect = ParticleEffect::new(layers).unwrap();
    let path: fn(f32) -> Transform = |time| {
        Transform::from_xyz((9.0 * time).sin() * 2.0, 0.0, 3.0 * time - 1.0)
            .with_scale(Vec3::splat(2.0))
    };
    assert_same_at_any_pace(studio, 0.5, |studio| {
        studio.world().spawn((path(0.0), Travel(path, 0), Emitter::new(&effect).with_seed(2)));
    });
}

fn a_hundred_thousand_take_the_commands_and_uploads_of_a_hundred(studio: &mut Studio) {
    let [few, many] = [100.0, 100_000.0].map(|rate| {
        studio.clear();
        let layer = ParticleLayer::new().with_rate(rate).with_shape(Shape::Disc(100.0));
        play(studio, layer.with_blending(Blending::Alpha), Transform::IDENTITY);
        wait(studio, 2.0);
        assert_near(count(studio) as f64, rate.into(), 0.011);
        let stats = studio.stats();
        [stats.uploaded_bytes, stats.draws, stats.draw_calls, stats.dispatches, stats.barriers]
    });
    assert_eq!(few, many);
}
