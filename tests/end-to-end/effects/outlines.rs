//! Outlines.

use super::*;
use crate::studio::{FIGURE, shape, unlit};
use bunraku_particles::{Outline, Outlines};
use std::f64::consts::PI;

#[test]
fn outlines_match_their_closed_forms() {
    let checks = [
        a_square_and_a_ball_get_the_areas_of_their_width,
        a_posed_figure_and_its_child_share_one_line,
        walls_hide_a_line_unless_it_shows_through,
        the_nearer_of_two_keeps_its_whole_line,
    ];
    check_all(Outlines, &checks);
}

const RED: Vec4 = Vec4::new(1.0, 0.0, 0.0, 1.0);

fn outlined(studio: &mut Studio, mesh: MeshData, position: Vec3, outline: Outline) -> Entity {
    let entity = studio.add(shape(mesh, unlit(Vec3::Z)), position);
    studio.world().insert_one(entity, outline).unwrap();
    entity
}

/// In pixels.
fn red_area(studio: &mut Studio) -> f64 {
    let picture = studio.capture();
    picture.places().map(|place| picture.radiance(place).x).sum()
}

fn a_square_and_a_ball_get_the_areas_of_their_width(studio: &mut Studio) {
    for width in [1.0, 2.5, 9.0] {
        studio.clear();
        outlined(studio, MeshData::plane(2.0), Vec3::ZERO, Outline::new(RED, width));
        let width = f64::from(width);
        assert_near(red_area(studio), 80.0 * width + PI * width * width, 0.03);
    }
    studio.capture().assert_radiance(pixel_at(0.0, 0.0), DVec3::Z);

    // From any distance.
    for distance in [4.0, 12.0] {
        studio.clear();
        studio.look(Vec3::Z * distance, Vec3::ZERO);
        outlined(studio, MeshData::sphere(1.0), Vec3::ZERO, Outline::new(RED, 3.0));
        let picture = studio.capture();
        let radius = (picture.places().map(|it| picture.radiance(it).z).sum::<f64>() / PI).sqrt();
        let width = (red_area(studio) / PI + radius * radius).sqrt() - radius;
        assert!((width - 3.0).abs() < 0.25, "{width} pixels around a radius of {radius}");
    }
}

fn a_posed_figure_and_its_child_share_one_line(studio: &mut Studio) {
    studio.set("sky.color=0,0,1");
    studio.look(Vec3::new(0.0, 1.0, 3.2), Vec3::Y);
    let figure = studio.add(Arc::clone(&FIGURE), Vec3::ZERO);
    studio.change(figure, |it| it.sample("cheer", 0.8).unwrap());
    let prop =
        studio.add(shape(MeshData::cuboid(Vec3::splat(0.5)), unlit(Vec3::ZERO)), Vec3::X * 0.35);
    studio.world().insert_one(prop, Parent::new(figure)).unwrap();
    let plain = studio.capture();
    studio.world().insert_one(figure, Outline::new(RED, 2.0)).unwrap();
    let picture = studio.capture();

    let body: Vec<_> = plain.places().filter(|it| plain.bytes(*it) != [0, 0, 255]).collect();
    assert!(body.len() > 200);
    for [x, y] in picture.places() {
        let distances =
            body.iter().map(|it| f64::from(it[0].abs_diff(x)).hypot(it[1].abs_diff(y).into()));
        let distance = distances.fold(f64::MAX, f64::min);
        let share = if distance == 0.0 { 0.0 } else { (3.0 - distance).clamp(0.0, 1.0) };
        picture.assert_radiance([x, y], plain.radiance([x, y]).lerp(DVec3::X, share));
    }
    studio.world().remove_one::<Outline>(figure).unwrap();
    assert!(!passes(studio).iter().any(|pass| pass == "marks" || pass.starts_with("outline")));
}

fn walls_hide_a_line_unless_it_shows_through(studio: &mut Studio) {
    let whole = 160.0 + 4.0 * PI;
    let line = Outline::new(RED, 2.0);
    // A wall hides half, and the line gets two round ends. One that touches the square becomes its edge.
    for (outline, wall_height, expected) in [
        (line, 2.0, whole / 2.0 + 4.0 * PI),
        (line.through_walls(), 2.0, whole),
        (line, 0.05, whole - 40.0),
    ] {
        studio.clear();
        outlined(studio, MeshData::plane(2.0), Vec3::ZERO, outline);
        studio.add(shape(MeshData::plane(6.0), unlit(Vec3::Y)), Vec3::new(3.0, wall_height, 0.0));
        assert_near(red_area(studio), expected, 0.04);
    }
}

fn the_nearer_of_two_keeps_its_whole_line(studio: &mut Studio) {
    outlined(studio, MeshData::plane(2.0), Vec3::Y, Outline::new(RED, 2.0));
    outlined(
        studio,
        MeshData::plane(2.0),
        Vec3::new(1.0, 0.0, 1.0),
        Outline::new(Vec4::new(0.0, 1.0, 0.0, 1.0), 4.0),
    );
    let picture = studio.capture();
    for (x, z, color) in [
        (1.15, 0.65, DVec3::X),
        (1.25, 0.65, DVec3::Z),
        (0.65, 0.65, DVec3::Z),
        (2.35, 1.0, DVec3::Y),
        (-1.15, 0.0, DVec3::X),
    ] {
        picture.assert_radiance(pixel_at(x, z), color);
    }
}
