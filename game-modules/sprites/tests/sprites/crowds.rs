//! Many units, and sets that come and go.

use crate::{
    depth::{count, unlit_doll},
    doll::{color, image, sprite, step},
    studio::{Studio, pixels},
};
use bunraku::{Random, STEP, assets::Image, prelude::*};
use bunraku_sprites::*;
use std::{f32::consts::FRAC_PI_4, sync::Arc};

/// One texel. It has the colour of one of `letters`, which goes by its view and its tick.
fn dot(letters: &str) -> Arc<SpriteSet> {
    let mut set = SpriteSetBuilder::new();
    set.texels_per_metre(1.0).directions(Directions::Eight).sheet("dots", image(&[letters]));
    for (x, name) in (0..).zip(letters.chars().map(String::from)) {
        set.tile(&name, Tile::new("dots", [x, 0, 1, 1]));
        set.frame(&name, Frame::new().with(Piece::new(&name, [0, 0])));
    }
    let step = |at: usize| Step::new(letters[at..at + 8].chars().map(String::from), 1);
    set.palette("other", letters.chars().map(|it| (color(it), color(it.to_ascii_uppercase()))));
    set.sequence("idle", Sequence::new(Playback::Loop).step(step(0)).step(step(1)));
    set.build().unwrap()
}

/// A unit for each pixel, and a border of them out of view.
pub(crate) fn each_unit_of_a_crowd_shows_its_own_frame(studio: &mut Studio) {
    const LETTERS: [&str; 2] = ["abcdefghi", "jklmnopqr"];
    let (sets, mut random) = (LETTERS.map(dot), Random::new(5));
    let (side, mut expected, mut plain) = (studio.headless.size()[0] as i32, Vec::new(), 0);
    studio.aim(0.7, 0.0, 1.0, false);
    let rows = (-40..side).filter(|y| !(-30..0).contains(y));
    for [x, y] in rows.flat_map(|y| (0..side).map(move |x| [x, y])) {
        let [kind, view, tick, palette, rarity] = [2, 8, 2, 2, 40].map(|it| random.below(it));
        let mut unit = Sprite::new(&sets[kind]).unlit();
        unit.seek(tick as u32);
        unit.set_palette((palette == 1).then_some("other")).unwrap();
        let letter = LETTERS[kind].as_bytes()[view + (tick + 1) % 2] - 32 * palette as u8;
        match rarity {
            0 => unit.set_visible(false),
            1 => unit.set_flash(1.0),
            2 => unit.set_tint(Vec3::X),
            _ => plain += u64::from(y >= 0),
        }
        let shown = [[0; 3], [255; 3], [letter, 0, 0], color(letter as char)][rarity.min(3)];
        expected.extend((y >= 0).then_some(shown));
        studio.spawn(unit, studio.point_at([x, y]), 0.7 + view as f32 * FRAC_PI_4);
    }
    step(studio.app());
    let picture = studio.capture();
    assert_eq!(pixels(&picture).zip(expected).position(|(a, b)| a != b), None);
    assert_eq!(studio.headless.finish().unwrap().counts["plain_sprites"], [plain]);
    assert!(plain > 8500, "they go to the device in one piece");
}

pub(crate) fn units_are_drawn_between_their_last_two_steps(studio: &mut Studio) {
    studio.aim(0.0, 0.0, 1.0, false);
    let dot = Sprite::new(&dot("abcdefghi")).unlit();
    let units = [10, 20].map(|y| studio.spawn(dot.clone(), studio.point_at([10, y]), 0.0));
    sprite(studio.app(), units[1]).set_tint(Vec3::X);
    let stride = move |game: &Context| {
        for mut place in units.iter().flat_map(|unit| game.world.get::<&mut SpritePlace>(*unit)) {
            place.position.x += 8.0;
        }
    };
    studio.app().add_system(Stage::Gameplay, System::new("stride", stride));
    step(studio.app());
    for (ticks, x) in [(0.0, 18), (0.25, 20), (0.5, 24), (1.25, 34)] {
        studio.app().advance(ticks * f64::from(STEP)).unwrap();
        let picture = studio.capture();
        let lit = (0..).zip(pixels(&picture)).filter(|(_, it)| *it != [0; 3]);
        let columns: Vec<_> = lit.map(|(at, _): (u32, _)| at % picture.width()).collect();
        assert_eq!(columns, [x, x]);
    }
}

fn slab(side: u32) -> Sprite {
    let mut set = SpriteSetBuilder::new();
    set.sheet("slab", Image::new(side, side, vec![255; (4 * side * side) as usize]).unwrap());
    set.tile("slab", Tile::new("slab", [0, 0, side, side]));
    set.frame("slab", Frame::new().with(Piece::new("slab", [0, 0])));
    set.sequence("idle", Sequence::new(Playback::Loop).step(Step::new(["slab"], 1)));
    Sprite::new(&set.build().unwrap()).without_shadow()
}

pub(crate) fn the_atlas_is_rebuilt_once_half_of_it_is_of_sets_that_are_gone(studio: &mut Studio) {
    let frame = |studio: &mut Studio| (studio.capture(), studio.headless.finish().unwrap());
    studio.aim(0.0, 0.5, 32.0, false);
    // These come first in the atlas, so a rebuild moves the doll.
    let [small, large, _] =
        [200, 600, 100].map(|side| studio.spawn(slab(side), Vec3::X * 99.0, 0.0));
    studio.spawn(unlit_doll("idle").with_palette("red").unwrap(), Vec3::ZERO, 0.0);
    let [_, _, (picture, full)] = [(); 3].map(|()| frame(studio));
    assert_eq!(count(&picture, 'R'), 6 * 16);

    for (gone, texels_sent) in [(small, 0..1), (large, 100 * 100..120 * 120)] {
        studio.world().despawn(gone).unwrap();
        let (after, stats) = frame(studio);
        let sent = (stats.uploaded_bytes - full.uploaded_bytes) / 4;
        assert!(after == picture && texels_sent.contains(&sent), "{sent} texels were sent");
    }
    let [_, _, (after, stats)] = [(); 3].map(|()| frame(studio));
    assert!(after == picture && stats.uploaded_bytes == full.uploaded_bytes);
    assert!(stats.gpu_memory_bytes + 4 * 600 * 600 <= full.gpu_memory_bytes, "{stats:?} {full:?}");
}
