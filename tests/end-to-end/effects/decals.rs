//! Decals.

use super::*;
use crate::studio::{FIGURE, matte, shape};
use bunraku_particles::{Decal, Decals};
use std::f64::consts::PI;

#[test]
fn decals_match_their_closed_forms() {
    let checks = [
        rings_arcs_and_images_cover_their_areas,
        paint_is_lit_and_shadowed_as_the_same_color_in_the_ground,
        they_climb_stairs_and_slopes_but_not_walls_or_characters,
        they_come_and_go_on_the_game_clock,
    ];
    check_all(Decals, &checks);
}

fn on_floor(studio: &mut Studio, decal: Decal) -> Entity {
    studio.clear();
    studio.add(shape(MeshData::plane(100.0), matte(0.5)), Vec3::ZERO);
    studio.world().spawn((Transform::IDENTITY, decal))
}

fn rings_arcs_and_images_cover_their_areas(studio: &mut Studio) {
    let mut measure = |decal: Decal| {
        on_floor(studio, decal.glowing());
        let picture = studio.capture();
        (light_in(studio, &picture), picture)
    };
    assert_near(measure(Decal::disc(2.0)).0.0, 4.0 * PI, 0.01);
    assert_near(measure(Decal::ring(2.0, 0.5)).0.0, 1.75 * PI, 0.01);
    assert_near(measure(Decal::ring(2.0, 0.02)).0.0, 0.0796 * PI, 0.06);
    let ((light, middle), _) = measure(Decal::disc(3.0).with_arc(2.0));
    assert_near(light, 9.0, 0.01);
    assert_near(middle.z, 2.0 * 1f64.sin(), 0.01);
    let soft = measure(Decal::disc(2.05).with_softness(1.0)).1;
    soft.assert_radiance(pixel_at(1.55, 0.0), DVec3::splat(0.5));
    // The second outgrows the array, and the third is scaled down.
    for side in [16, 50, 1030] {
        assert_quarters(&measure(Decal::image(quarters(side), Vec2::splat(4.0))).1, 1.0);
    }
}

fn paint_is_lit_and_shadowed_as_the_same_color_in_the_ground(studio: &mut Studio) {
    studio.set("sky.color=0.1,0.1,0.2");
    studio.sun(Vec3::new(0.6, 1.0, 0.3), 2.5);
    // The camera is inside the box.
    studio.look(Vec3::new(0.0, 3.0, 2.0), Vec3::ZERO);
    let paint = Decal::disc(30.0)
        .with_color(Vec3::splat(0.9).extend(1.0))
        .with_roughness(1.0)
        .with_reach(5.0);
    let [painted, plain] = [(0.2, Some(paint)), (0.9, None)].map(|(albedo, decal)| {
        studio.clear();
        studio.add(shape(MeshData::plane(100.0), matte(albedo)), Vec3::ZERO);
        let block = ModelInstance::new(shape(MeshData::cuboid(Vec3::splat(0.7)), matte(0.5)));
        studio.world().spawn((Transform::from_xyz(0.3, 0.6, 0.0), block.without_decals()));
        decal.map(|decal| studio.world().spawn((Transform::IDENTITY, decal)));
        studio.capture()
    });
    painted.assert_like(&plain, "paint");
}

fn they_climb_stairs_and_slopes_but_not_walls_or_characters(studio: &mut Studio) {
    on_floor(studio, Decal::disc(30.0).with_reach(1.0).glowing());
    let block = |size| shape(MeshData::cuboid(size), matte(0.5));
    for (x, top) in [(-2.5, 0.2), (-1.5, 0.6), (-0.5, 0.85), (0.5, 1.1)] {
        studio.add(block(Vec3::new(1.0, 2.0 * top, 1.0)), Vec3::new(x, 0.0, -2.0));
    }
    for (x, degrees) in [(-2.0, 45f32), (0.0, 75.0)] {
        let slope = Transform::from_xyz(x, 0.0, 2.0)
            .with_rotation(Quat::from_rotation_x(degrees.to_radians()));
        studio.world().spawn((slope, ModelInstance::new(shape(MeshData::plane(1.8), matte(0.5)))));
    }
    let picture = studio.capture();
    let places = [
        (-2.5, -2.0, 1.0),
        (-1.5, -2.0, 1.0),
        (-0.5, -2.0, 0.5),
        (0.5, -2.0, 0.0),
        (-2.0, 1.7, 1.0),
        (0.0, 1.85, 0.0),
    ];
    for (x, z, share) in places {
        picture.assert_radiance(pixel_at(x, z), DVec3::splat(share));
    }

    // Black paint changes no pixel of a figure or a pillar.
    studio.set("sky.color=1,1,1");
    studio.look(Vec3::new(0.0, 1.5, 3.0), Vec3::Y * 0.6);
    let [bare, painted] = [0.0, 1.0].map(|alpha| {
        on_floor(
            studio,
            Decal::disc(100.0)
                .with_reach(3.0)
                .glowing()
                .with_color(Vec4::new(0.0, 0.0, 0.0, alpha)),
        );
        studio.add(Arc::clone(&FIGURE), Vec3::ZERO);
        studio.add(shape(MeshData::cuboid(Vec3::new(0.6, 4.0, 0.6)), matte(0.2)), Vec3::X);
        studio.capture()
    });
    let floor = {
        on_floor(studio, Decal::disc(0.0));
        studio.capture()
    };
    let standing: Vec<_> = bare.places().filter(|it| bare.bytes(*it) != floor.bytes(*it)).collect();
    assert!(standing.len() > 600 && painted.lit_pixels() < 2200, "{} stand", standing.len());
    standing.into_iter().for_each(|it| assert_eq!(bare.bytes(it), painted.bytes(it), "{it:?}"));
}

fn they_come_and_go_on_the_game_clock(studio: &mut Studio) {
    let decal = Decal::disc(1.0).glowing().with_fades(0.2, 0.5);
    let entity = on_floor(studio, decal.clone().with_lifetime(1.0));
    for (seconds, share) in [(0.0, 0.0), (0.075, 0.375), (0.325, 1.0), (0.5, 0.2), (0.2, 0.0)] {
        wait(studio, seconds).assert_radiance(pixel_at(0.0, 0.0), DVec3::splat(share));
    }
    assert!(!studio.world().contains(entity));

    let red =
        on_floor(studio, decal.clone().with_color(Vec4::new(1.0, 0.0, 0.0, 1.0)).with_order(1));
    wait(studio, 3.0);
    studio.world().spawn((Transform::IDENTITY, decal));
    studio.world().get::<&mut Decal>(red).unwrap().fade_away();
    wait(studio, 0.25).assert_radiance(pixel_at(0.0, 0.0), DVec3::new(1.0, 0.5, 0.5));
}
