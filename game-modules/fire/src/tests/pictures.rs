//! Whole fires, as a camera sees them.

use super::{
    assert_near, instance,
    living::chain,
    soup,
    studio::{Staged, Studio, Velocity},
};
use crate::{Fire, FireBox, FireSettings};
use bunraku::{math::vec3, prelude::*};

pub(super) const CHECKS: &[fn(&mut Studio)] = &[
    flames_rise_in_the_world_however_and_wherever_it_is_held,
    flames_trail_a_moving_fire_and_stand_still_in_a_pause,
    steps_and_skipping_keep_the_brightness,
    a_fire_far_out_and_long_lit_grows_smoothly,
    flames_follow_a_skinned_pose,
    embers_leave_faces_by_their_area,
    only_the_surface_in_the_box_glows,
    smoke_hides_and_haze_shifts_what_is_behind,
    intensity_0_removes_the_passes,
    odd_fires_and_crowds_of_them_are_drawn,
];

fn rod() -> ModelInstance {
    instance(MeshData::cuboid(vec3(1.0, 0.03, 0.03)))
}

fn flames_rise_in_the_world_however_and_wherever_it_is_held(studio: &mut Studio) {
    for (angle, middle) in [(0.0, Vec3::ZERO), (1.6, Vec3::ZERO), (3.1, Vec3::splat(10_000.0))] {
        studio.clear(middle);
        let place = Transform::from_translation(middle).with_rotation(Quat::from_rotation_x(angle));
        studio.burn(&rod(), place);
        let picture = studio.after(0.1);
        assert!(picture.light(|it| it.y > 0.15) > 15.0, "{}", picture.light(|it| it.y > 0.15));
        assert_eq!(picture.light(|it| it.y < -0.2 || it.y > 0.8 || it.x.abs() > 0.8), 0.0);
        // The flame has the rod's shape.
        assert!([-0.4, 0.0, 0.4].iter().all(|x| picture.light(|it| (it.x - x).abs() < 0.1) > 3.0));
    }
}

fn flames_trail_a_moving_fire_and_stand_still_in_a_pause(studio: &mut Studio) {
    let upright = Transform::from_xyz(-2.4, 0.0, 0.0).with_rotation(Quat::from_rotation_z(1.57));
    let fire = studio.burn(&rod(), upright);
    studio.world().insert_one(fire, Velocity(Vec3::X * 6.0)).unwrap();
    let made = |studio: &Studio| studio.0.device().usage().pipelines;
    let pipelines = made(studio);
    for _ in 0..72 {
        studio.0.app.advance(1.0 / 144.0).unwrap();
        studio.0.app.update_frame().unwrap();
    }
    let picture = studio.after(0.0);
    assert_eq!(made(studio), pipelines);
    assert!(picture.light(|it| it.x < 0.2) > 10.0, "{}", picture.light(|it| it.x < 0.2));
    assert_eq!(picture.light(|it| it.x > 0.85), 0.0);
    // A frame leaves nothing behind for the next.
    studio.0.app.context.clocks.set_paused(true);
    let paused = studio.after(0.3);
    studio.0.app.context.clocks.set_paused(false);
    assert_eq!(picture.difference(&paused), 0.0);
}

fn steps_and_skipping_keep_the_brightness(studio: &mut Studio) {
    studio.burn(&rod(), Transform::IDENTITY.with_rotation(Quat::from_rotation_y(0.5)));
    studio.set("post.exposure=-2.6 fire.ray_pixels=1 fire.step=0.15");
    let converged = studio.after(0.1).light(|_| true);
    for step in ["0.4", "1", "1.5"] {
        studio.set(&format!("fire.step={step}"));
        assert_near(studio.after(0.0).light(|_| true), converged, 0.08);
    }
    let skipping = studio.after(0.0);
    studio.set("fire.skip=false");
    assert!(skipping.difference(&studio.after(0.0)) < 0.005);
}

fn a_fire_far_out_and_long_lit_grows_smoothly(studio: &mut Studio) {
    studio.clear(Vec3::splat(300.0));
    let fire = studio.burn(&rod(), Transform::from_translation(Vec3::splat(300.0)));
    studio.0.app.advance(20.0).unwrap();
    let before = studio.after(0.0);
    studio.world().get::<&mut Fire>(fire).unwrap().height *= 1.005;
    let change = before.difference(&studio.after(0.0));
    assert!(change > 0.0 && change < 0.15, "{change}");
}

fn flames_follow_a_skinned_pose(studio: &mut Studio) {
    let mut body = chain(2);
    let fire = Fire::new(&body).unwrap().with_light(0.0).with_height(0.3);
    // The upper face moves from above the lower one to its right.
    body.pose_mut().set_joint(1, Transform::from_xyz(1.2, 0.0, 0.0));
    studio.world().spawn((Transform::from_xyz(-0.6, -0.5, 0.0), body, fire));
    let picture = studio.after(0.1);
    assert!(picture.light(|it| it.x < -0.3) > 10.0 && picture.light(|it| it.x > 0.3) > 10.0);
    assert_eq!(picture.light(|it| it.y > 0.3), 0.0);
}

fn embers_leave_faces_by_their_area(studio: &mut Studio) {
    let spike =
        |x: f32, width: f32| [vec3(x, -0.8, 0.0), vec3(x + width, -0.8, 0.0), vec3(x, 0.8, 0.0)];
    let faces = soup(&[spike(-0.9, 0.3), spike(0.0, 0.9)]);
    let fire = Fire::new(&faces).unwrap().with_light(0.0).with_embers(5000.0);
    let hold_still = Staged(|plan| {
        plan.placed.clear();
        let embers = plan.sources[0].embers.as_mut().unwrap();
        (embers.lift, embers.wander, embers.radius) = (0.0, 0.0, 0.0012);
    });
    studio.world().spawn((Transform::IDENTITY, fire, hold_still));
    studio.set("fire.embers=2.6");
    let picture = studio.after(0.1);
    assert!(picture.0.iter().all(|it| it.x < 1.0));
    let [small, large] = [picture.light(|it| it.x < -0.3), picture.light(|it| it.x > -0.3)];
    assert_near(large / small, 3.0, 0.08);
    assert_near(picture.light(|it| it.y > 0.0) / (small + large), 0.25, 0.08);
    assert_eq!(picture.light(|it| (-0.5..-0.1).contains(&it.x) || it.x > 0.55 - it.y * 0.56), 0.0);
}

fn only_the_surface_in_the_box_glows(studio: &mut Studio) {
    for mirror in [1.0, -1.0] {
        studio.clear(Vec3::ZERO);
        let plate = instance(MeshData::cuboid(vec3(1.6, 0.6, 0.05)));
        let fire = Fire::within(&plate, FireBox::new(Vec3::X * 0.5 * mirror, Vec3::ONE)).unwrap();
        let fire = fire.with_light(0.0).with_surface_temperature(1550.0);
        let place = Transform::IDENTITY.with_scale(vec3(mirror, 1.0, 1.0));
        studio.world().spawn((place, plate, fire, Staged(|plan| plan.placed.clear())));
        let hottest = crate::black_body(1550.0 * 1.04).x;
        for (place, seen) in studio.after(0.1).places() {
            if (0.05..0.75).contains(&place.x) && place.y.abs() < 0.25 {
                assert!(seen.x > 0.0 && seen.x < hottest && seen.y < 0.2 * seen.x, "{seen}");
            } else if place.x < -0.05 || place.y.abs() > 0.33 {
                assert_eq!(seen, Vec3::ZERO);
            }
        }
    }
}

fn smoke_hides_and_haze_shifts_what_is_behind(studio: &mut Studio) {
    let white = Material::colored(Vec3::splat(0.5)).with_unlit(true);
    let bar = MeshData::cuboid(vec3(9.0, 0.125, 0.01)).build().unwrap();
    let bar = ModelInstance::new(Model::from_mesh("bar", bar, white));
    studio.world().spawn((Transform::from_xyz(0.0, 0.25, -2.0), bar));
    studio.burn(&instance(MeshData::cuboid(Vec3::splat(0.4))), Transform::from_xyz(0.0, -0.8, 0.0));
    let above = |place: Vec2| place.y > 0.125;
    let on_bar = |place: Vec2| (place.y - 0.25).abs() < 0.0625;
    let clear = studio.after(0.1);
    studio.set("fire.haze=4");
    let hazy = studio.after(0.0);
    assert_eq!(clear.light(|it| above(it) && !on_bar(it)), 0.0);
    assert!(hazy.light(|it| above(it) && !on_bar(it)) > 0.1);
    assert_near(hazy.light(above), clear.light(above), 0.03);
    studio.set("fire.haze=0 fire.smoke=3");
    assert!(studio.after(0.0).light(above) < 0.95 * clear.light(above));
}

fn intensity_0_removes_the_passes(studio: &mut Studio) {
    *studio.0.app.context.settings.get_mut() = FireSettings::default();
    studio.world().spawn((Transform::IDENTITY, rod()));
    studio.passes();
    let without = studio.passes();
    let fire = studio.world().spawn((Transform::IDENTITY, rod(), Fire::new(&rod()).unwrap()));
    assert!(studio.passes().iter().any(|pass| pass == "march fire"));
    studio.set("fire.intensity=0");
    studio.passes();
    assert_eq!(studio.passes(), without);

    studio.set("fire.intensity=1");
    studio.world().get::<&mut Fire>(fire).unwrap().intensity = 0.0;
    assert!(studio.after(0.05).light(|it| it.y > 0.1) > 1.0, "what is in the air burns out");
    studio.after(1.7);
    assert_eq!(studio.passes(), without);
}

fn odd_fires_and_crowds_of_them_are_drawn(studio: &mut Studio) {
    *studio.0.app.context.settings.get_mut() = FireSettings::low();
    studio.set("fire.parcels=200 fire.cells=4000 fire.smoke=1 fire.embers=0.01");
    let fire = Fire::new(&rod()).unwrap().with_light(0.0);
    for odd in [f32::NAN, -1.0, 0.0, f32::INFINITY] {
        let odd_fire = fire.clone().with_height(odd).with_temperature(odd).with_embers(odd);
        studio.world().spawn((Transform::IDENTITY, odd_fire.with_smoke(odd)));
        studio.world().spawn((Transform::IDENTITY.with_scale(Vec3::splat(odd)), fire.clone()));
        studio.world().spawn((Transform::IDENTITY, fire.clone()));
        assert!(studio.after(0.05).light(|_| true) > 20.0, "{odd} spoils the fire beside it");
        studio.clear(Vec3::ZERO);
    }
    for index in 0..40 {
        let place = vec3(0.0, if index == 39 { 0.3 } else { -0.7 }, index as f32 * 0.1 - 4.0);
        studio.world().spawn((Transform::from_translation(place), fire.clone()));
    }
    assert!(studio.after(0.05).light(|it| it.y > 0.25) > 20.0, "the nearest is among those drawn");
}
