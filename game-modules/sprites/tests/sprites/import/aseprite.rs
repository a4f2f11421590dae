use super::{BLUE, CLEAR, GREEN, RED, Rgba, assert_refused, texels, timeline, writer::*};
use bunraku::Random;
use bunraku_sprites::{Aseprite, Playback, View};

fn picture(file: &Aseprite, frame: usize) -> Vec<Rgba> {
    texels(&file.picture(frame).unwrap())
}

#[test]
fn layers_stack_and_hide_and_linked_cels_share_a_tile() {
    let first = vec![
        layer("body"),
        styled("gear", [0, GROUP, 0], 0, 0),
        styled("hat", [VISIBLE, 0, 1], 0, 255),
        layer("cape"),
        styled("photo", [VISIBLE | 64, 0, 0], 0, 255),
        cel(0, [-1, 0], &[BLUE, RED, RED, RED]),
        cel(2, [0, 0], &[BLUE]),
        cel(3, [2, 0], &[GREEN, GREEN, GREEN]),
        cel(4, [0, 0], &[GREEN; 4]),
    ];
    let second = vec![link(0, [-1, 0], 0), raised(link(3, [2, 0], 0), -3)];
    let mut file = File::new([4, 1], [first, second]).load().unwrap();
    assert_eq!(picture(&file, 1), [RED, RED, GREEN, GREEN]);
    assert_eq!(picture(&file, 2), [RED, RED, RED, GREEN]);
    assert_refused(file.picture(3), &["hero.aseprite", "no frame 3", "1 to 2"]);

    let set = file.builder().unwrap().build().unwrap();
    assert_eq!(set.tile_count(), 2);
    assert!(set.layer_names().eq(["body", "cape"]));
    assert_eq!(texels(&set.picture("2", [-2, -1, 4, 1]).unwrap()), [RED, RED, RED, GREEN]);
    assert_eq!(timeline(&set, "idle", View::Front), "1x6 2x6");

    file.set_layer_visible("gear", true).unwrap().set_layer_visible("cape", false).unwrap();
    assert_eq!(picture(&file, 1), [BLUE, RED, RED, CLEAR]);
    assert_refused(file.set_layer_visible("caep", true), &["no layer \"caep\"", "\"cape\"?"]);
}

/// The formulas of the W3C's compositing standard, and the three that Aseprite adds.
fn mixed(mode: u16, under: [f64; 3], top: [f64; 3]) -> [f64; 3] {
    let hard =
        |b: f64, s: f64| if s <= 0.5 { 2.0 * b * s } else { 1.0 - 2.0 * (1.0 - b) * (1.0 - s) };
    let lum = |c: [f64; 3]| 0.3 * c[0] + 0.59 * c[1] + 0.11 * c[2];
    let low = |c: [f64; 3]| c[0].min(c[1]).min(c[2]);
    let high = |c: [f64; 3]| c[0].max(c[1]).max(c[2]);
    let with_sat =
        |c: [f64; 3], of| c.map(|it| (it - low(c)) / (high(c) - low(c)) * (high(of) - low(of)));
    let with_lum = |c: [f64; 3], of| {
        let (from, to) = (lum(c), lum(of));
        let room = (to / (from - low(c))).min((1.0 - to) / (high(c) - from)).min(1.0);
        c.map(|it| to + (it - from) * room)
    };
    match mode {
        12 => with_lum(with_sat(top, under), under),
        13 => with_lum(with_sat(under, top), under),
        14 => with_lum(top, under),
        15 => with_lum(under, top),
        _ => [0, 1, 2].map(|channel| (under[channel], top[channel])).map(|(b, s)| match mode {
            0 => s,
            1 => b * s,
            2 => b + s - b * s,
            3 => hard(s, b),
            4 => b.min(s),
            5 => b.max(s),
            6 => (b / (1.0 - s)).min(1.0),
            7 => 1.0 - ((1.0 - b) / s).min(1.0),
            8 => hard(b, s),
            9 if s <= 0.5 => b - (1.0 - 2.0 * s) * b * (1.0 - b),
            9 if b <= 0.25 => b + (2.0 * s - 1.0) * (((16.0 * b - 12.0) * b + 4.0) * b - b),
            9 => b + (2.0 * s - 1.0) * (b.sqrt() - b),
            10 => (b - s).abs(),
            11 => b + s - 2.0 * b * s,
            16 => (b + s).min(1.0),
            17 => (b - s).max(0.0),
            _ => (b / s).min(1.0),
        }),
    }
}

#[test]
fn blend_modes_follow_their_formulas_in_pictures_and_in_sets() {
    let mut random = Random::new(8);
    let mut row = || -> Vec<Rgba> {
        let mut channel = || 1 + random.below(254) as u8;
        (0..200).map(|_| [channel(), channel(), channel(), 255]).collect()
    };
    let shares = |it: &Rgba| [0, 1, 2].map(|channel| f64::from(it[channel]) / 255.0);
    for (mode, opacity) in (0..19).flat_map(|mode| [(mode, 255), (mode, 100)]) {
        let (unders, tops) = (row(), row());
        let over = styled("over", [VISIBLE, 0, 0], mode, opacity);
        let chunks = vec![layer("under"), over, cel(0, [0, 0], &unders), cel(1, [0, 0], &tops)];
        let file = File::new([200, 1], [chunks]).load().unwrap();
        let got = picture(&file, 1);
        for ((under, top), got) in unders.iter().zip(&tops).zip(&got) {
            let (base, mixed) = (shares(under), mixed(mode, shares(under), shares(top)));
            for channel in 0..3 {
                let share = f64::from(opacity) / 255.0;
                let expected = base[channel] + (mixed[channel] - base[channel]) * share;
                let error = (f64::from(got[channel]) - expected * 255.0).abs();
                assert!(error < 1.6, "mode {mode}: {top:?} over {under:?} gave {got:?}");
            }
        }
        let set = file.builder().unwrap().build().unwrap();
        assert_eq!(texels(&set.picture("1", [-100, -1, 200, 1]).unwrap()), got);
    }
}

#[test]
fn a_group_fades_as_one_only_where_the_file_says_so() {
    let inside = |name| styled(name, [VISIBLE, 0, 1], 0, 255);
    let layers =
        [layer("wall"), styled("ghost", [VISIBLE, GROUP, 0], 0, 51), inside("a"), inside("b")];
    let cels = [cel(0, [0, 0], &[RED]), cel(2, [0, 0], &[GREEN]), cel(3, [0, 0], &[BLUE])];
    let file = File::new([1, 1], [[&layers[..], &cels].concat()]);
    assert_eq!(picture(&file.load().unwrap(), 1), [BLUE]);
    assert_eq!(picture(&File { flags: 3, ..file }.load().unwrap(), 1), [[204, 0, 51, 255]]);
}

#[test]
fn indexed_grey_and_tiled_cels_have_their_colours() {
    let first = vec![palette(&[BLUE, RED]), layer("a"), raw_cel(0, [2, 1], &[0, 1])];
    let frames = [first, vec![palette(&[BLUE, GREEN]), link(0, [0, 0], 0)]];
    let mut indexed = File { bits: 8, ..File::new([2, 1], frames) };
    assert_eq!(picture(&indexed.load().unwrap(), 1), [CLEAR, RED]);
    assert_eq!(picture(&indexed.load().unwrap(), 2), [CLEAR, GREEN]);
    indexed.frames[0].1[1] = styled("background", [VISIBLE | 8, 0, 0], 0, 255);
    assert_eq!(picture(&indexed.load().unwrap(), 1), [BLUE, RED]);

    let grey =
        File { bits: 16, ..File::new([1, 1], [vec![layer("a"), raw_cel(0, [1, 1], &[7, 200])]]) };
    assert_eq!(picture(&grey.load().unwrap(), 1), [[7, 7, 7, 200]]);

    let (r, g, b, o) = (RED, GREEN, BLUE, CLEAR);
    let row = map(0, &[1, 1 | 1 << 31, 1 | 1 << 30, 1 | 1 << 29, 0]);
    let chunks =
        vec![tileset(&[[o; 4], [r, g, b, o]]), styled("map", [VISIBLE, 2, 0], 0, 255), row];
    let expected = [[r, g, g, r, b, o, r, b, o, o], [b, o, o, b, r, g, g, o, o, o]];
    assert_eq!(picture(&File::new([10, 2], [chunks]).load().unwrap(), 1), expected.concat());
}

#[test]
fn tags_play_as_in_aseprite_and_keep_time() {
    let all = [0, 2];
    let tagged = tags(&[
        ("forward", all, 0, 0),
        ("reverse", all, 1, 0),
        ("swing", all, 2, 0),
        ("swing back", all, 3, 3),
        ("twice", [1, 2], 0, 2),
        ("brisk", [3, 6], 0, 0),
        ("forward", [0, 0], 0, 0),
    ]);
    let mut file = File::new([1, 1], [vec![tagged]]);
    file.frames.extend([200, 50, 25, 25, 25, 1].map(|milliseconds| (milliseconds, vec![])));
    let file = file.load().unwrap();
    let mut parts = file.builder().unwrap();
    let set = parts.build().unwrap();
    let played = |name| timeline(&set, name, View::Front);
    assert_eq!(played("forward"), "1x6 2x12 3x3");
    assert_eq!(played("reverse"), "3x3 2x12 1x6");
    assert_eq!(played("swing"), "1x6 2x12 3x3 2x12");
    assert_eq!(played("twice"), "2x12 3x3 2x12 3x3");
    assert_eq!(played("brisk"), "4x2 5x1 6x2 7x1");
    assert_eq!(played("swing back"), "3x3 2x12 1x6 2x12 3x3 2x12 1x6");
    assert_eq!(parts.sequence_mut("twice").unwrap().playback, Playback::Once);
    assert_eq!(file.warnings(), ["of two tags \"forward\", the later is left out; rename it"]);
}

#[test]
fn tags_named_after_views_become_one_sequence() {
    let tagged = tags(&[
        ("walk-up", [0, 0], 0, 0),
        ("walk-left", [1, 1], 0, 0),
        ("walk-down", [2, 2], 0, 0),
        ("Run Down Right", [0, 0], 0, 0),
        ("Run NE", [2, 2], 0, 0),
        ("look_up", [0, 0], 0, 0),
        ("look_down", [0, 0], 0, 0),
        ("get_up", [0, 0], 0, 0),
    ]);
    let facing_left = vec![cel(0, [0, 0], &[RED, GREEN]), slice("hand", &[[0, 0, 0, 1, 1, 0, 0]])];
    let file = File::new([4, 1], [vec![layer("a"), tagged], facing_left, vec![]]).load().unwrap();
    let set = file.builder().unwrap().build().unwrap();
    assert!(set.sequence_names().eq(["Run", "get_up", "look_down", "look_up", "walk"]));
    let shown = |name, view| set.frame_at(name, 0, view).unwrap();
    assert_eq!(
        [shown("walk", View::Front), shown("walk", View::Back)],
        [("3", false), ("1", false)]
    );
    assert_eq!(shown("Run", View::BackLeft), ("3", true));
    let (right, _) = shown("walk", View::Right);
    assert_eq!(texels(&set.picture(right, [-2, -1, 4, 1]).unwrap()), [CLEAR, CLEAR, GREEN, RED]);
    assert_eq!(set.point(right, "hand"), Some([2, -1]));
    assert!(matches!(file.warnings(), [only] if only.contains("\"look\" stay apart")));
}

#[test]
fn slices_give_the_anchor_and_the_points() {
    let first = vec![
        layer("body"),
        layer("hand"),
        cel(0, [3, 5], &[RED]),
        cel(1, [4, 5], &[GREEN]),
        slice("anchor", &[[0, 2, 4, 2, 2, 1, 2]]),
        slice("hand", &[[0, 5, 1, 2, 2, 1, 1], [2, 0, 0, 0, 0, 0, 0]]),
        slice("hat", &[[0, 0, 0, 1, 1, 0, 0], [1, 3, 0, 1, 1, 0, 0]]),
    ];
    let mut parts = File::new([8, 8], [first, vec![], vec![]]).load().unwrap().builder().unwrap();
    let set = parts.build().unwrap();
    assert_eq!(texels(&set.picture("1", [0, -1, 2, 1]).unwrap()), [RED, GREEN]);
    assert_eq!(
        ["1", "2", "3"].map(|it| set.point(it, "hand")),
        [Some([3, -4]), Some([3, -4]), None]
    );
    assert_eq!(["1", "3"].map(|it| set.point(it, "hat")), [Some([-3, -6]), Some([0, -6])]);
    let points = &parts.frame_mut("1").unwrap().points;
    assert_eq!((points["hand"].order, points["hat"].order, points.len()), (0, 1, 2));
}

#[test]
fn faults_name_their_place() {
    let load = |second| File::new([2, 2], [vec![layer("body")], vec![second]]).load();
    let place = "hero.aseprite: frame 2, byte 192";
    assert_refused(load(cel(1, [0, 0], &[RED])), &[place, "layer 2"]);
    assert_refused(load(link(0, [0, 0], 0)), &[place, "\"body\"", "links to frame 1"]);
    assert_refused(load(raw_cel(0, [2, 2], &[0; 15])), &[place, "16 bytes"]);
    assert_refused(load(raw_cel(0, [60_000; 2], &[])), &[place, "60000x60000"]);
    assert_refused(load(styled("glow", [VISIBLE, 0, 0], 19, 255)), &[place, "blend mode"]);
    assert_refused(load(tags(&[("walk", [1, 2], 0, 0)])), &["\"walk\"", "2 to 3 of 2"]);
    assert_refused(File::new([0, 2], [vec![]]).load(), &["0x2"]);
    assert_refused(Aseprite::load(env!("CARGO_MANIFEST_PATH")), &["not an Aseprite file"]);
}

#[test]
#[ignore = "slow"]
fn damaged_files_neither_panic_nor_allocate_much() {
    let first = vec![
        palette(&[RED, GREEN]),
        tileset(&[[CLEAR; 4], [RED; 4]]),
        styled("group", [VISIBLE, GROUP, 0], 1, 128),
        styled("body", [VISIBLE, 0, 1], 12, 255),
        styled("map", [VISIBLE, 2, 0], 0, 255),
        tags(&[("walk-se", [0, 1], 2, 2), ("walk-nw", [0, 1], 2, 2)]),
        slice("anchor", &[[0, 1, 1, 2, 2, 1, 1]]),
        slice("hand", &[[0, 1, 1, 2, 2, 1, 1]]),
        cel(1, [1, 1], &[RED, GREEN]),
        map(2, &[1, 0]),
    ];
    let second = vec![link(1, [0, 0], 0)];
    let sound = File { flags: 3, ..File::new([4, 4], [first, second]) }.bytes();
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("damaged.ase");
    let builds = |bytes: &[u8]| {
        std::fs::write(&path, bytes).unwrap();
        let mut is_built = false;
        let memory = allocation_counter::measure(|| {
            is_built = Aseprite::load(&path).and_then(|it| it.builder()?.build()).is_ok();
        });
        assert!(memory.bytes_max < 32 << 20, "{} bytes for {bytes:?}", memory.bytes_max);
        is_built
    };
    assert!(builds(&sound));
    for length in 0..sound.len() {
        assert!(!builds(&sound[..length]), "cut to {length}");
        for value in [0, 0x80, 0xFF, sound[length].wrapping_add(1)] {
            let mut changed = sound.clone();
            changed[length] = value;
            builds(&changed);
        }
    }
}
