//! The stored form of a set.

use crate::{doll::doll, texels::random_set};
use bunraku::Random;
use bunraku_sprites::*;
use std::fs;

const STORED: &str = r##"version = 1
texels_per_metre = 8
directions = "two"
sheets = { parts = "parts.png" }
tiles.body = { sheet = "parts", rect = [0, 0, 2, 1] }
palettes.red = { "#3050c0" = "#C03030" }

[frames.stand]
pieces = [
  { tile = "body", at = [-1, -1] },
  { tile = "body", at = [0, -2], order = 1, layer = "hat", flip_x = true, degrees = 90, pivot = [1, 0] },
]
points.hand = { at = [5, -10], order = 2, degrees = 30, aimed = true, shows = "drawn" }

[sequences.walk]
playback = "ping_pong"
steps = [
  { frames = ["stand", "stand"], ticks = 8, forward = 2, up = 1, events = ["step"] },
]

[variants.water.walk]
playback = "once"
then = "walk"
leap = 0.5
directions = "one"
steps = [{ frames = ["stand"], ticks = 3, airborne = true }]
"##;

fn load(text: &str) -> bunraku::Result<std::sync::Arc<SpriteSet>> {
    let folder = tempfile::tempdir().unwrap();
    crate::doll::image(&["ab"]).save_png(folder.path().join("parts.png")).unwrap();
    fs::write(folder.path().join("set.toml"), text).unwrap();
    SpriteSet::load(folder.path().join("set.toml"))
}

#[test]
fn the_first_version_reads() {
    let set = load(&format!("\u{feff}{}", STORED.replace('\n', "\r\n"))).unwrap();
    assert_eq!((set.duration("walk").unwrap(), set.point("stand", "hand")), (8, Some([5, -10])));
    assert_eq!(set.frame_at("walk", 0, View::Left).unwrap(), ("stand", true));
    let picture = set.picture("stand", [-1, -3, 2, 3]).unwrap();
    let reds: Vec<_> = picture.pixels().iter().step_by(4).copied().collect();
    assert_eq!(reds, b"b\0a\0ab");
}

#[test]
fn a_saved_set_reads_back_the_same_whatever_its_names() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("sub/hero.sprites.toml");
    let mut odd = doll();
    for name in ["a/b", "A B", "\"it's\"\n", ""] {
        odd.sheet(name, crate::doll::image(&[&"z".repeat(name.len() + 1)]));
        odd.frame(name, Frame::new().point(name, Point::new([1, 2]).turned(0.1).showing(name)));
    }
    for set in [odd, random_set(&mut Random::new(5), true, 0..=7)] {
        set.save(&path).unwrap();
        assert_eq!(SpriteSetBuilder::load(&path).unwrap(), set);
    }
}

#[test]
fn a_fault_is_named_with_its_line_and_its_place() {
    for (right, wrong, expected) in [
        ("version = 1", "version = 2", "line 1: version 2 is unknown"),
        ("metre = 8", "metre = nan", "line 2: texels_per_metre: NaN is out of range"),
        ("\"two\"", "\"six\"", "line 3: unknown variant `six`"),
        ("parts.png", "gone.png", "line 4: sheets.parts: "),
        (
            "sheet = \"parts\"",
            "sheet = \"part\"",
            "line 5: tiles.body.sheet: the sprite set has no sheet",
        ),
        (
            "0, 2, 1]",
            "0, 3, 1]",
            "line 5: tiles.body.rect: [0, 0, 3, 1] is no part of the 2x1 sheet",
        ),
        ("[0, 0, 2, 1]", "[4294967295, 0, 2, 1]", "line 5: tiles.body.rect"),
        ("#C03030", "red", "line 6: palettes.red.\"#3050c0\": \"red\" is no colour"),
        (
            "\"body\", at = [0",
            "\"bdy\", at = [0",
            "line 11: frames.stand.pieces[1].tile: the sprite set has no tile \"bdy\"; did you mean \"body\"",
        ),
        ("flip_x", "flipx", "line 11: unknown field `flipx`"),
        ("[-1, -1]", "[-1, -1, 4]", "line 10: "),
        ("[0, 0, 2, 1]", "[0, 0, 2, 1, 1]", "line 5: "),
        ("[5, -10]", "[5, -10000]", "line 13: frames.stand.points.hand.at: -10000 is out of range"),
        ("degrees = 30", "degrees = inf", "line 13: frames.stand.points.hand.degrees"),
        (
            "[\"stand\", \"stand\"]",
            "[\"stand\"]",
            "line 18: sequences.walk.steps[0].frames: the sequence draws 2",
        ),
        (
            "[\"stand\"], ticks = 3",
            "[\"sand\"], ticks = 3",
            "line 26: variants.water.walk.steps[0].frames: the sprite set has no frame",
        ),
        ("ticks = 8", "ticks = 0", "line 18: sequences.walk.steps[0].ticks: 0 is out of range"),
        ("water.walk", "water.run", "line 21: variants.water.run: the sprite set has no sequence"),
        ("\"once\"", "\"loop\"", "line 23: variants.water.walk.then: the sequence never ends"),
        (
            "then = \"walk\"",
            "then = \"rest\"",
            "line 23: variants.water.walk.then: the sprite set has no",
        ),
        (", airborne = true", "", "line 24: variants.water.walk.leap: no step is in the air"),
    ] {
        assert!(STORED.contains(right), "{right}");
        let error = load(&STORED.replacen(right, wrong, 1)).expect_err(wrong).to_string();
        assert!(error.contains(&format!("set.toml: {expected}")), "{wrong}: {error}");
    }
}

#[test]
fn a_file_that_is_cut_off_never_panics_and_a_wrong_set_is_not_written() {
    let read = (0..STORED.len()).step_by(7).filter(|end| load(&STORED[..*end]).is_ok()).count();
    assert!(read <= 1, "only the end of a table may look whole");
    let folder = tempfile::tempdir().unwrap();
    let error = doll().tile("arm", Tile::new("parts", [0; 4])).save(folder.path().join("a.toml"));
    assert!(error.unwrap_err().to_string().starts_with("tiles.arm.rect: "));
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 0);
}
