//! The built-in fighters and their items.

use bunraku::assets::Image;
use bunraku_sprites::{
    SpriteSet, SpriteSetBuilder, View,
    builtin::{Adventurer, Item},
};
use std::collections::BTreeSet;

/// Around the anchor; it holds every frame.
const BOX: [i32; 4] = [-36, -52, 72, 68];

fn colors(picture: &Image) -> BTreeSet<[u8; 4]> {
    picture.pixels().as_chunks().0.iter().copied().filter(|it: &[u8; 4]| it[3] > 0).collect()
}

fn events(parts: &mut SpriteSetBuilder, action: &str) -> Vec<String> {
    parts.sequence_mut(action).unwrap().steps.iter().flat_map(|it| it.events.clone()).collect()
}

fn is_drawn(set: &SpriteSet, frame: &str, [x, y]: [i32; 2]) -> bool {
    set.picture(frame, [x, y, 1, 1]).unwrap().pixels()[3] > 0
}

#[test]
fn every_fighter_has_every_action_with_its_events() {
    #[rustfmt::skip]
    let actions: [(&str, &[&str]); 23] = [
        ("idle", &[]), ("walk", &["step", "step"]), ("jump", &["take_off", "land"]),
        ("take_off", &["take_off"]), ("air", &[]), ("land", &["land"]), ("hurt", &[]),
        ("kneel", &[]), ("knocked_out", &[]), ("fall", &["thud", "thud"]), ("revive", &[]),
        ("charge", &[]), ("cast", &["release"]), ("quick_throw", &["grab", "release"]),
        ("stone_throw", &["grab", "release"]), ("bow_high", &["release"]),
        ("bow_mid", &["release"]), ("bow_low", &["release"]), ("strike_high", &["hit"]),
        ("strike_mid", &["hit"]), ("strike_low", &["hit"]), ("guard", &[]), ("float", &[]),
    ];
    let mut portraits = Vec::new();
    for fighter in Adventurer::ALL {
        let mut parts = fighter.builder().unwrap();
        for (action, expected) in actions {
            assert_eq!(events(&mut parts, action), expected, "{fighter:?} {action}");
        }
        let set = parts.build().unwrap();
        assert!(set.variant_names().eq(["water"]));
        assert!(
            set.layer_names().eq(["body", "effects", "face", "hands", "head", "legs", "scarf"])
        );
        for view in &View::ALL[..5] {
            let portrait = set.picture(set.frame_at("idle", 0, *view).unwrap().0, BOX).unwrap();
            assert!(!portraits.contains(&portrait), "{fighter:?} repeats a picture at {view:?}");
            portraits.push(portrait);
        }
    }
}

#[test]
fn hands_are_on_palms_and_standing_feet_on_the_ground() {
    let mut parts = Adventurer::Squire.builder().unwrap();
    let names: Vec<_> = parts.build().unwrap().frame_names().map(String::from).collect();
    let whole = parts.build().unwrap();
    for name in names.iter().filter(|it| it.starts_with("stand.")) {
        let row = |y| (-8..8).any(|x| is_drawn(&whole, name, [x, y]));
        assert!(row(-1) && !row(0), "{name}");
    }
    for name in &names {
        parts.frame_mut(name).unwrap().pieces.retain(|it| it.layer.as_deref() == Some("hands"));
    }
    let arms = parts.build().unwrap();
    for (name, point) in names.iter().flat_map(|it| [(it, "hand"), (it, "off_hand")]) {
        let [x, y] = arms.point(name, point).unwrap();
        let around = colors(&arms.picture(name, [x - 1, y - 1, 2, 2]).unwrap());
        let is_skin = |[red, green, blue, _]: &[u8; 4]| *red > 215 && red > green && *blue > 110;
        assert!(around.iter().any(is_skin), "{point} of {name} is at {around:?}");
    }
}

#[test]
fn the_three_heights_of_a_shot_are_in_order() {
    let set = Adventurer::Ranger.set().unwrap();
    let heights = ["bow_high", "bow_mid", "bow_low"].map(|action| {
        let frame = |tick| set.frame_at(action, tick, View::FrontRight).unwrap().0;
        assert_eq!(set.point(frame(0), "arrow"), None);
        -set.point(frame(30), "arrow").unwrap()[1]
    });
    assert!(heights[0] > heights[1] + 3 && heights[1] > heights[2] + 3, "{heights:?}");
}

#[test]
fn items_have_what_the_poses_ask_them_to_show() {
    let mut parts = Adventurer::Squire.builder().unwrap();
    let body = parts.build().unwrap();
    for item in Item::ALL {
        let set = item.set().unwrap();
        assert!(set.palette_names().eq(body.palette_names()));
        assert!(body.point_names().any(|it| it == item.point()));
        let asked = body.frame_names().filter_map(|frame| {
            parts.frame_mut(frame).unwrap().points.get(item.point())?.shows.clone()
        });
        let mut asked: BTreeSet<_> = asked.chain(["idle".into()]).collect();
        match item {
            Item::Shield | Item::Stone | Item::Orb => asked.retain(|it| it == "idle"),
            // Level, it looks as it does at rest.
            Item::Bow => asked.retain(|it| it != "level"),
            _ => {}
        }
        assert!(set.sequence_names().eq(asked.iter().map(String::as_str)), "{item:?}");
        let at_grip = |frame| colors(&set.picture(frame, [-2, -2, 4, 4]).unwrap());
        assert!(set.frame_names().all(|it| !at_grip(it).is_empty()), "{item:?}");
    }
}

#[test]
fn a_fighter_can_be_saved_to_be_repainted() {
    let (folder, parts) = (tempfile::tempdir().unwrap(), Adventurer::Mage.builder().unwrap());
    let path = folder.path().join("mage.sprites.toml");
    parts.save(&path).unwrap();
    assert!(SpriteSetBuilder::import(&path).unwrap() == parts);
    assert_eq!(std::fs::read_dir(folder.path()).unwrap().count(), 2);
}
