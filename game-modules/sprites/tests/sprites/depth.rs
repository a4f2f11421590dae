//! Sprites among 3D things and each other. The parts share a device, since pipelines are dear.

use crate::{
    crowds,
    doll::{color, doll, image, sprite, step, sword},
    floors,
    studio::{Studio, in_studio, pixel, pixels},
    texels::letters,
};
use bunraku::{Random, assets::Image, prelude::*};
use bunraku_sprites::*;
use std::{collections::BTreeSet, sync::Arc};

const SIZE: [u32; 2] = [96, 96];

#[test]
#[ignore = "slow"]
fn sprites_keep_their_depth_and_their_texels() {
    in_studio(SIZE, |studio| {
        for part in [
            walls_and_floors_hide_only_what_is_behind_them,
            floors::a_lying_pose_clears_the_floor_but_no_wall_at_any_pitch,
            floors::a_unit_just_in_front_of_a_lying_one_covers_it_wholly,
            floors::later_passes_see_a_lying_pose_on_the_water,
            overlapping_units_never_interleave,
            a_moving_unit_keeps_its_texels_at_any_scale,
            a_thrown_thing_leaves_the_hand_with_no_jump,
            layers_and_faces_come_and_go,
            arrows_point_ahead_and_caught_things_are_drawn_on_their_way,
            a_carried_unit_keeps_its_sword_and_a_variant_shows,
            every_level_of_a_colour_arrives_unchanged,
            crowds::the_atlas_is_rebuilt_once_half_of_it_is_of_sets_that_are_gone,
            crowds::each_unit_of_a_crowd_shows_its_own_frame,
            draws_and_allocations_do_not_grow_with_units,
            crowds::units_are_drawn_between_their_last_two_steps,
        ] {
            studio.clear();
            part(studio);
        }
    });
}

pub(crate) fn block(
    studio: &mut Studio,
    size: Vec3,
    place: Transform,
    material: Material,
) -> Entity {
    let model = Model::from_mesh("block", MeshData::cuboid(size).build().unwrap(), material);
    studio.world().spawn((place, ModelInstance::new(Arc::new(model))))
}

pub(crate) fn unlit_doll(action: &str) -> Sprite {
    Sprite::new(&doll().build().unwrap()).unlit().playing(action).unwrap()
}

pub(crate) fn count(picture: &Image, letter: char) -> usize {
    pixels(picture).filter(|it| *it == color(letter)).count()
}

fn walls_and_floors_hide_only_what_is_behind_them(studio: &mut Studio) {
    let black = Material::colored(Vec3::ZERO).with_unlit(true);
    let floor = block(studio, Vec3::new(9.0, 1.0, 9.0), Transform::IDENTITY, black.clone());
    let wall = block(studio, Vec3::new(9.0, 3.0, 0.1), Transform::IDENTITY, black);
    let unit = studio.spawn(unlit_doll("idle"), Vec3::ZERO, 0.0);
    for (pitch, has_perspective) in [(0.3, false), (0.6, true), (1.0, false), (1.0, true)] {
        studio.aim(0.0, pitch, 32.0, has_perspective);
        let mut drawn = |action: &str, floor_y: f32, wall_z: f32| {
            sprite(studio.app(), unit).play(action).unwrap();
            studio.world().insert_one(floor, Transform::from_xyz(0.0, floor_y - 0.5, 0.0)).unwrap();
            studio.world().insert_one(wall, Transform::from_xyz(0.0, 1.0, wall_z)).unwrap();
            studio.capture()
        };
        let (standing, lying) = (drawn("idle", -9.0, -9.0), drawn("knocked_out", -9.0, -9.0));
        assert_eq!((count(&standing, 'B'), count(&lying, 'B')), (6 * 16, 8 * 16));
        assert!(drawn("idle", 0.0, -0.06) == standing, "it sinks into the wall at {pitch}");
        assert!(drawn("knocked_out", 0.0, -9.0) == lying, "it sinks into the floor at {pitch}");
        assert_eq!(
            count(&drawn("idle", 0.0, 0.15), 'B'),
            0,
            "it shows through the wall at {pitch}"
        );
    }
}

fn overlapping_units_never_interleave(studio: &mut Studio) {
    let mut set = SpriteSetBuilder::new();
    set.texels_per_metre(2.0).sheet("sheet", image(&["aabb", "aabb"]));
    set.tile("under", Tile::new("sheet", [0, 0, 2, 2]))
        .tile("over", Tile::new("sheet", [2, 0, 1, 2]));
    let frame =
        Frame::new().with(Piece::new("over", [0, -2]).order(1)).with(Piece::new("under", [-1, -2]));
    set.frame("frame", frame)
        .palette("other", [(color('a'), color('x')), (color('b'), color('y'))]);
    let set = set
        .sequence("idle", Sequence::new(Playback::Loop).step(Step::new(["frame"], 1)))
        .build()
        .unwrap();
    let first = studio.spawn(Sprite::new(&set).unlit(), Vec3::ZERO, 0.0);
    studio.spawn(Sprite::new(&set).unlit().with_palette("other").unwrap(), Vec3::ZERO, 0.0);
    let (mut random, mut winners) = (Random::new(3), BTreeSet::new());
    for round in 0..40 {
        let yaw = random.between(0.0..6.3);
        studio.aim(yaw, random.between(0.0..1.57), 32.0, round % 2 == 0);
        // In depth they are about as far apart as the tie between them.
        let nearer =
            Vec3::new(yaw.sin(), 0.0, yaw.cos()) * random.between(-1e-4..1e-4) * (round / 4) as f32;
        studio.world().insert_one(first, SpritePlace::new(nearer, 0.0)).unwrap();
        let picture = studio.capture();
        let counts = ['a', 'b', 'x', 'y'].map(|letter| count(&picture, letter));
        assert!(
            counts == [512, 512, 0, 0] || counts == [0, 0, 512, 512],
            "{counts:?} in round {round}"
        );
        winners.insert(counts);
    }
    assert_eq!(winners.len(), 2);
}

fn a_moving_unit_keeps_its_texels_at_any_scale(studio: &mut Studio) {
    let unit = studio.spawn(unlit_doll("idle"), Vec3::ZERO, 0.0);
    studio.aim(0.0, 0.0, 8.0 * 2.6, false);
    let lit_pixels =
        |picture: &Image| pixels(picture).filter(|it| *it != [0; 3]).collect::<Vec<_>>();
    let still = lit_pixels(&studio.capture());
    for offset in [0.013, 0.031, 0.27] {
        studio.world().insert_one(unit, SpritePlace::new(Vec3::splat(offset), 0.0)).unwrap();
        let moved = lit_pixels(&studio.capture());
        // The picture is dithered by a step.
        let mut channels = moved.as_flattened().iter().zip(still.as_flattened());
        assert!(moved.len() == still.len() && channels.all(|(a, b)| a.abs_diff(*b) <= 1));
    }
    // The red of a letter is its code. Around the tiles, the sheet has an X and dark empty texels.
    let is_expected = |red| (b'e'..=b'h').contains(&red) || [b'B', b'a'].contains(&red);
    assert!(still.iter().all(|it| is_expected(it[0])), "a tile bleeds");
    assert!(still.iter().any(|it| (b'f'..b'h').contains(&it[0])), "no texel's edge is smoothed");
}

fn a_thrown_thing_leaves_the_hand_with_no_jump(studio: &mut Studio) {
    for view in 0..8 {
        studio.clear();
        studio.aim(view as f32 * 0.785, 0.5, 24.0, view % 2 == 0);
        let mut thrower = unlit_doll("throw");
        thrower.seek(1);
        let unit = studio.spawn(thrower, Vec3::ZERO, 0.3);
        let held = Held::new(unit, "hand").thrown_at(Vec3::Z, 0.0, 30);
        let stone = studio.world().spawn((Sprite::new(&sword().build().unwrap()).unlit(), held));
        let mut tip_after_a_step = || {
            step(studio.app());
            let picture = studio.capture();
            let at = pixels(&picture).position(|it| it == color('t')).unwrap() as u32;
            Vec2::new((at % SIZE[0]) as f32, (at / SIZE[0]) as f32)
        };
        let [in_hand, released, next] = [(); 3].map(|()| tip_after_a_step());
        assert!(studio.world().satisfies::<&Flight>(stone));
        assert_eq!(released, in_hand, "in view {view}");
        assert!(next.distance(released) < 4.5, "{released} to {next} in view {view}");
    }
}

/// The rows of [`letters`] after a step, with 2 pixels for a texel.
fn rows_after_a_step(studio: &mut Studio, rows: std::ops::Range<usize>) -> String {
    step(studio.app());
    letters(&studio.capture(), 2).lines().collect::<Vec<_>>()[rows].join(" ")
}

fn arrows_point_ahead_and_caught_things_are_drawn_on_their_way(studio: &mut Studio) {
    studio.aim(0.0, 0.0, 16.0, false);
    let sword = Sprite::new(&sword().build().unwrap()).unlit();
    // Straight up, the right of the drawing is up, and so its tip is to the left.
    let flight = Flight::new(Vec3::NEG_Y, Vec3::Y, 0.0, 2).pointing_ahead();
    studio.world().spawn((sword.clone(), flight));
    assert_eq!(rows_after_a_step(studio, 4..6), ".....g.... ..tssg....");

    studio.clear();
    let unit = studio.spawn(unlit_doll("idle"), Vec3::ZERO, 0.0);
    let from = SpritePlace::new(Vec3::new(-0.75, 0.125, 0.0), 0.0);
    studio.world().spawn((sword, from, Held::new(unit, "hand").caught_in(2)));
    assert_eq!(rows_after_a_step(studio, 5..6), "..ggB.B...");
    assert_eq!(rows_after_a_step(studio, 5..6), "....Bgg...");
}

fn a_carried_unit_keeps_its_sword_and_a_variant_shows(studio: &mut Studio) {
    studio.aim(0.0, 0.0, 16.0, false);
    let unit = studio.spawn(unlit_doll("walk"), Vec3::ZERO, 0.0);
    let child = unlit_doll("idle").with_palette("red").unwrap();
    let child = studio.world().spawn((child, Held::new(unit, "hand")));
    studio.world().spawn((Sprite::new(&sword().build().unwrap()), Held::new(child, "hand")));
    assert_eq!(rows_after_a_step(studio, 4..6), "....Rag... ....B.B...");
    sprite(studio.app(), unit).set_variant(Some("water")).unwrap();
    sprite(studio.app(), unit).seek(3);
    assert_eq!(rows_after_a_step(studio, 2..5), "....hh.... ....ww.... ..........");
}

fn layers_and_faces_come_and_go(studio: &mut Studio) {
    let (mut body, mut faces) = (doll(), SpriteSetBuilder::new());
    body.frame_mut("stand front").unwrap().points.insert("face".into(), Point::new([0, -5]));
    body.frame_mut("thrust front")
        .unwrap()
        .points
        .insert("face".into(), Point::new([0, -5]).showing("fierce"));
    faces.sheet("faces", image(&["cF"]));
    for (x, name) in [(0, "idle"), (1, "fierce")] {
        faces
            .tile(name, Tile::new("faces", [x, 0, 1, 1]))
            .frame(name, Frame::new().with(Piece::new(name, [0, 0])));
        faces.sequence(name, Sequence::new(Playback::Loop).step(Step::new([name], 1)));
    }
    studio.aim(0.0, 0.4, 16.0, false);
    let unit = studio.spawn(Sprite::new(&body.build().unwrap()).unlit(), Vec3::ZERO, 0.0);
    studio.world().spawn((Sprite::new(&faces.build().unwrap()), Held::new(unit, "face")));
    let mut brow_after = |yaw: f32, change: fn(&mut Sprite)| {
        change(sprite(studio.app(), unit));
        studio.aim(yaw, 0.4, 16.0, false);
        letters(&studio.capture(), 2).lines().nth(1).unwrap()[4..6].to_owned()
    };
    assert_eq!(brow_after(0.0, |_| {}), "hc");
    assert_eq!(brow_after(1.0, |it| it.play("thrust").unwrap()), "Fh");
    assert_eq!(brow_after(3.0, |_| {}), "hh");
    assert_eq!(brow_after(0.0, |it| it.set_layer_visible("head", false).unwrap()), ".F");
    assert_eq!(brow_after(0.0, |it| it.set_visible(false)), "..");
}

fn every_level_of_a_colour_arrives_unchanged(studio: &mut Studio) {
    let levels = (0..96 * 96).flat_map(|at: u32| [at as u8, (at / 7) as u8, (at / 31) as u8, 255]);
    let (sheet, mut set) = (Image::new(96, 96, levels.collect()).unwrap(), SpriteSetBuilder::new());
    set.sheet("all", sheet.clone()).tile("all", Tile::new("all", [0, 0, 96, 96]));
    set.frame("all", Frame::new().with(Piece::new("all", [-48, -48])));
    set.sequence("idle", Sequence::new(Playback::Loop).step(Step::new(["all"], 1)));
    studio.aim(0.0, 0.5, 32.0, true);
    studio.spawn(Sprite::new(&set.build().unwrap()).unlit(), Vec3::ZERO, 0.0);
    assert_eq!(pixels(&studio.capture()).zip(pixels(&sheet)).find(|(a, b)| a != b), None);
}

fn draws_and_allocations_do_not_grow_with_units(studio: &mut Studio) {
    studio.aim(0.0, 0.5, 8.0, true);
    let (dolls, sword) = ([unlit_doll("walk"), unlit_doll("idle")], sword().build().unwrap());
    let [few, many] = [10, 600].map(|count| {
        for index in 0..count {
            let unit = studio.spawn(dolls[index % 2].clone(), Vec3::X * index as f32 / 200.0, 0.0);
            studio.world().spawn((Sprite::new(&sword), Held::new(unit, "hand")));
            studio.spawn(dolls[1].clone(), Vec3::NEG_X * index as f32 / 200.0, 0.0);
        }
        let mut frame = || {
            step(studio.app());
            studio.headless.draw().unwrap();
            let stats = studio.headless.finish().unwrap();
            assert!(stats.counts["plain_sprites"][0] >= count as u64);
            stats.draws
        };
        let draws = (0..8).map(|_| frame()).max();
        (draws, allocation_counter::measure(|| _ = frame()).count_total)
    });
    assert!(many.0 == few.0 && many.1 <= few.1 + 4, "{few:?} and {many:?}");
}

#[test]
#[ignore = "slow"]
fn sprites_take_light_and_haze_and_cast_shadows_but_not_on_themselves() {
    in_studio(SIZE, |studio| {
        studio.set(&[
            "shadows.cascades=1",
            "shadows.size=512",
            "shadows.near=17",
            "shadows.far=23",
        ]);
        studio.set(&["sun.elevation=0.785"]);
        studio.aim(0.0, 1.0, 32.0, false);
        let white = Material::colored(Vec3::ONE);
        block(studio, Vec3::new(9.0, 1.0, 9.0), Transform::from_xyz(0.0, -0.5, 0.0), white.clone());
        let lit = Sprite::new(&doll().build().unwrap()).with_scale(2.0);
        let unit = studio.spawn(lit.clone(), Vec3::ZERO, 0.0);
        let (chest, right, left) = ([44, 28], [48 + 24, 50], [48 - 24, 50]);
        let red_at = |studio: &mut Studio, sprite: Sprite, places: [[i32; 2]; 3]| {
            studio.world().insert_one(unit, sprite).unwrap();
            let picture = studio.capture();
            places.map(|at| pixel(&picture, at)[0])
        };
        let places = [chest, right, left];

        for (azimuth, shaded, sunny) in [("-1.57", 1, 2), ("1.57", 2, 1)] {
            studio.set(&[&format!("sun.azimuth={azimuth}")]);
            let casting = red_at(studio, lit.clone(), places);
            let not_casting = red_at(studio, lit.clone().without_shadow(), places);
            assert!(
                casting[shaded] < 30 && casting[sunny] > 200 && not_casting[shaded] > 200,
                "{casting:?}"
            );
            assert!(
                casting[0] > 40 && casting[0] == not_casting[0],
                "{casting:?}, {not_casting:?}"
            );
        }
        let roof = Transform::from_xyz(3.0, 3.5, 0.0);
        let roof = block(studio, Vec3::new(3.0, 0.1, 3.0), roof, white);
        assert_eq!(red_at(studio, lit.clone(), places)[0], 0, "under a roof");
        assert_eq!(red_at(studio, lit.clone().unlit(), places)[0], b'B');
        studio.world().despawn(roof).unwrap();

        studio.set(&["sun.intensity=0"]);
        let place = Transform::from_xyz(3.0, 3.0, 0.0).looking_at(Vec3::ZERO, Vec3::Y);
        let lamp = studio.world().spawn((place, SpotLight::new(Vec3::ONE, 60.0).with_range(12.0)));
        let casting = red_at(studio, lit.clone(), places);
        assert!(casting[0] > 40 && casting[1] > 150 && casting[2] < 30, "{casting:?}");
        assert_eq!(red_at(studio, lit.clone().without_shadow(), places)[0], casting[0]);
        studio
            .world()
            .exchange_one::<SpotLight, _>(lamp, PointLight::new(Vec3::ONE, 60.0))
            .unwrap();
        assert!(red_at(studio, lit.clone(), places)[0] > 30);

        studio.set(&["sky.color=1,1,1", "sky.haze_distance=5"]);
        assert_eq!(red_at(studio, lit.clone().unlit(), places)[0], 255);
        assert_eq!(red_at(studio, lit.unlit().without_haze(), places)[0], b'B');
    });
}
