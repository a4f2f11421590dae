use super::{CLEAR, Rgba, assert_refused, save, texels, timeline};
use bunraku::assets::Image;
use bunraku_sprites::{SpriteSet, SpriteSetBuilder, View};

const LAYERED: &str = r#"version = 1
cell = [1, 1]
views = ["up", "left", "down", "right"]
layers = ["blade", "body"]
cells.blade = [3, 1]

[actions.walk]
sheet = "{layer}/all.png"
without = ["blade"]

[actions.slash]
sheet = "{layer}\\all.png"
first = [1, 0]
ticks = [2, 5]
playback = "once"
then = "walk"
events = { hit = 1 }
"#;

/// A colour that tells its sheet and its place.
fn marked(sheet: u8, x: usize, y: usize) -> Rgba {
    [sheet, x as u8, y as u8, 255]
}

fn import(text: &str) -> bunraku::Result<SpriteSetBuilder> {
    let folder = tempfile::tempdir().unwrap();
    for (name, sheet, width) in [("body", 1, 3), ("blade", 2, 9)] {
        let texels: Vec<_> =
            (0..width * 4).map(|it| marked(sheet, it % width, it / width)).collect();
        save(&folder.path().join(name).join("all.png"), width, &texels);
    }
    std::fs::write(folder.path().join("hero.toml"), text).unwrap();
    SpriteSetBuilder::import(folder.path().join("hero.toml"))
}

fn shown(set: &SpriteSet, action: &str, tick: u32, view: View) -> Vec<Rgba> {
    texels(&set.picture(set.frame_at(action, tick, view).unwrap().0, [-1, -1, 3, 1]).unwrap())
}

#[test]
fn layers_of_different_cells_share_a_middle() {
    let mut parts = import(LAYERED).unwrap();
    let set = parts.build().unwrap();
    for (row, view) in [View::Back, View::Left, View::Front, View::Right].into_iter().enumerate() {
        assert_eq!(shown(&set, "walk", 12, view), [CLEAR, marked(1, 2, row), CLEAR]);
        let blade_behind = [marked(2, 3, row), marked(1, 1, row), marked(2, 5, row)];
        assert_eq!(shown(&set, "slash", 0, view), blade_behind);
    }
    assert_eq!(timeline(&set, "slash", View::Back), "slash.0.backx2 slash.1.backx5");
    let slash = parts.sequence_mut("slash").unwrap();
    assert_eq!(
        (slash.then.as_deref(), &slash.steps[1].events[..]),
        (Some("walk"), &["hit".into()][..])
    );
}

#[test]
fn views_can_be_columns_with_gaps_and_face_left() {
    let text = "version = 1\ncell = [3, 1]\nanchor = [1, 1]\nviews = ['sw', 'ne']\n\
                views_in = 'columns'\nview_stride = 2\n\
                actions.idle = { sheet = 'blade/all.png', first = [0, 1], count = 2, ticks = 3 }";
    let set = import(text).unwrap().build().unwrap();
    assert_eq!(set.duration("idle").unwrap(), 6);
    assert_eq!(shown(&set, "idle", 3, View::BackRight), [6, 7, 8].map(|x| marked(2, x, 2)));
    assert_eq!(shown(&set, "idle", 0, View::FrontRight), [marked(2, 1, 1), marked(2, 0, 1), CLEAR]);
}

#[test]
fn four_diagonals_or_two_sides_are_never_mirrored() {
    let cases = [
        ("'ne', 'nw', 'se', 'sw'", [2, 2, 2, 0, 0, 1, 3, 3]),
        ("'left', 'right'", [1, 1, 1, 1, 1, 0, 0, 0]),
    ];
    for (views, rows) in cases {
        let text = format!(
            "version = 1\ncell = [1, 1]\nviews = [{views}]\nactions.idle.sheet = 'body/all.png'"
        );
        let set = import(&text).unwrap().build().unwrap();
        for (view, row) in View::ALL.into_iter().zip(rows) {
            assert_eq!(shown(&set, "idle", 0, view), [CLEAR, marked(1, 0, row), CLEAR]);
            assert!(!set.frame_at("idle", 0, view).unwrap().1);
        }
    }
}

#[test]
fn the_rows_of_a_plain_sheet_end_at_their_last_drawing() {
    let dot = marked(1, 0, 0);
    let sheet =
        Image::new(3, 3, [[CLEAR, dot, CLEAR], [CLEAR; 3], [dot; 3]].concat().concat()).unwrap();
    let set = SpriteSetBuilder::from_grid(sheet.clone(), [1, 1]).unwrap().build().unwrap();
    assert!(set.sequence_names().eq(["row0", "row2"]));
    assert_eq!(timeline(&set, "row0", View::Front), "row0.0x6 row0.1x6");
    assert_refused(SpriteSetBuilder::from_grid(sheet.clone(), [2, 1]), &["3x3", "2x1"]);
    assert_refused(SpriteSetBuilder::from_grid(sheet, [0, 1]), &["0x1"]);
}

#[test]
fn faults_name_their_line() {
    let faults: [(&str, &str, &[&str]); 12] = [
        ("[1, 1]", "[0, 1]", &["line 2"]),
        ("\"left\"", "\"lfet\"", &["line 3", "\"lfet\" is no view"]),
        ("\"left\"", "\"up\"", &["line 3", "no whole set"]),
        ("cells.blade", "cells.blad", &["line 5", "\"blade\"?"]),
        ("[3, 1]", "[2, 1]", &["line 12", "9x4", "2x1"]),
        ("[3, 1]", "[1, 1]", &["line 12", "9x4 cells", "3x4", "`cells`"]),
        ("{layer}/all", "body/all", &["line 8", "`without` leaves nothing out"]),
        ("/all.png", "/walk.png", &["line 8", "walk.png", "`without`"]),
        ("[1, 0]", "[2, 0]", &["line 11", "no cell [3, 2]"]),
        ("[2, 5]", "[2, 5]\ncount = 1", &["line 11", "`count`"]),
        ("then = \"walk\"", "then = \"wlak\"", &["line 16", "\"walk\"?"]),
        ("hit = 1", "hit = 2", &["line 17", "0 to 1"]),
    ];
    for (right, wrong, words) in faults {
        assert_refused(import(&LAYERED.replace(right, wrong)), &[words, &["hero.toml"]].concat());
    }
}
