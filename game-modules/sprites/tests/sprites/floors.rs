//! What reaches below the anchor, against floors, walls and other units.

use crate::{
    depth::{block, count, unlit_doll},
    doll::{color, sprite},
    studio::{Studio, pixels},
};
use bunraku::{assets::AlphaMode, prelude::*};

/// From 2 degrees to straight down.
const PITCHES: [f32; 7] = [0.035, 0.09, 0.2, 0.3, 0.6, 1.0, 1.57];

fn black() -> Material {
    Material::colored(Vec3::ZERO).with_unlit(true)
}

fn put(studio: &mut Studio, entity: Entity, [y, z]: [f32; 2]) {
    studio.world().insert_one(entity, Transform::from_xyz(0.0, y, z)).unwrap();
}

pub(crate) fn a_lying_pose_clears_the_floor_but_no_wall_at_any_pitch(studio: &mut Studio) {
    let floor = block(studio, Vec3::new(9.0, 1.0, 36.0), Transform::IDENTITY, black());
    let wall = block(studio, Vec3::new(9.0, 3.0, 0.02), Transform::IDENTITY, black());
    studio.spawn(unlit_doll("knocked_out"), Vec3::ZERO, 0.0);
    for (pitch, has_perspective) in PITCHES.into_iter().flat_map(|it| [(it, false), (it, true)]) {
        studio.aim(0.0, pitch, 32.0, has_perspective);
        let mut drawn = |[floor_y, edge_z]: [f32; 2], [wall_top, wall_z]: [f32; 2]| {
            put(studio, floor, [floor_y - 0.5, edge_z - 18.0]);
            put(studio, wall, [wall_top - 1.5, wall_z]);
            studio.capture()
        };
        let alone = drawn([-50.0, 18.0], [2.5, -9.0]);
        assert_eq!(count(&alone, 'B'), 8 * 16);
        for edge in [18.0, 1.5] {
            assert!(drawn([0.0, edge], [2.5, -0.06]) == alone, "it sinks at {pitch}, up to {edge}");
        }
        // A wall, and a kerb.
        for (top, _) in [(2.5, 1.5), (0.25, 0.7)].into_iter().filter(|(_, most)| pitch < *most) {
            let behind_a_wall = drawn([0.0, 18.0], [top, 0.15]);
            assert!(pixels(&behind_a_wall).all(|it| it == [0; 3]), "it shows through at {pitch}");
        }
    }
}

pub(crate) fn a_unit_just_in_front_of_a_lying_one_covers_it_wholly(studio: &mut Studio) {
    block(studio, Vec3::new(9.0, 1.0, 36.0), Transform::from_xyz(0.0, -0.5, 0.0), black());
    let near = unlit_doll("idle").with_palette("red").unwrap();
    studio.spawn(near, Vec3::new(0.0, 0.0, 0.05), 0.0);
    // As on a ledge, it reaches out over the other's feet.
    let far = studio.spawn(unlit_doll("knocked_out"), Vec3::Y * 0.3, 0.0);
    for pitch in [0.09, 0.3, 0.6] {
        studio.aim(0.0, pitch, 32.0, true);
        let [without, with] = [false, true].map(|is_visible| {
            sprite(studio.app(), far).set_visible(is_visible);
            studio.capture()
        });
        assert!(pixels(&without).zip(pixels(&with)).all(|(a, b)| a == [0; 3] || a == b), "{pitch}");
        assert!(count(&with, 'R') == 6 * 16 && count(&with, 'B') > 0);
    }
}

pub(crate) fn later_passes_see_a_lying_pose_on_the_water(studio: &mut Studio) {
    let mut water = black();
    (water.alpha_mode, water.base_color.w) = (AlphaMode::Blend, 0.5);
    let water = block(studio, Vec3::new(9.0, 1.0, 9.0), Transform::IDENTITY, water);
    studio.spawn(unlit_doll("knocked_out"), Vec3::ZERO, 0.0);
    studio.aim(0.0, 0.5, 32.0, true);
    for (level, unveiled) in [(0.0, 8 * 16), (0.1, 0)] {
        put(studio, water, [level - 0.5, 0.0]);
        let picture = studio.capture();
        assert_eq!(pixels(&picture).filter(|it| *it == color('B')).count(), unveiled);
        assert_eq!(pixels(&picture).filter(|it| *it != [0; 3]).count(), 12 * 16);
    }
}
