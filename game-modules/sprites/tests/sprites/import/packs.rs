//! Files that Aseprite itself and other artists made.

use super::{CLEAR, Rgba, texels, timeline};
use bunraku::assets::Image;
use bunraku_sprites::{Aseprite, SpriteSetBuilder, View};
use std::{io::Write, path::PathBuf};

fn pack() -> Option<PathBuf> {
    let folder = std::env::var_os("BUNRAKU_ASSETS").filter(|folder| !folder.is_empty());
    if folder.is_none() {
        let test = std::thread::current().name().unwrap_or_default().to_owned();
        // The harness would capture `eprintln!`.
        let _ = writeln!(std::io::stderr(), "skipped (needs asset pack): {test}");
    }
    folder.map(|folder| PathBuf::from(folder).join("sprites"))
}

fn cut_out([red, green, blue, alpha]: Rgba) -> Rgba {
    if alpha < 128 { CLEAR } else { [red, green, blue, 255] }
}

#[test]
fn frames_equal_what_aseprite_exports() {
    let Some(folder) = pack().map(|it| it.join("asefile")) else { return };
    for (name, frames) in
        [("indexed", 1), ("layers_and_tags", 4), ("linked_cels", 3), ("transparency", 2)]
    {
        let file = Aseprite::load(folder.join(format!("{name}.aseprite"))).unwrap();
        let (set, [width, height]) = (file.builder().unwrap().build().unwrap(), file.size());
        let canvas = [-(width as i32) / 2, -(height as i32), width as i32, height as i32];
        for frame in 1..=frames {
            let exported =
                texels(&Image::load(folder.join(format!("{name}_0{frame}.png"))).unwrap());
            let exported = exported.iter().map(|it| if it[3] == 0 { CLEAR } else { *it });
            assert!(exported.clone().eq(texels(&file.picture(frame).unwrap())), "{name} {frame}");
            let in_set = texels(&set.picture(&frame.to_string(), canvas).unwrap());
            assert!(exported.map(cut_out).eq(in_set), "{name} {frame} in its set");
        }
    }
}

#[test]
fn real_tags_slices_and_exports_are_read() {
    let Some(folder) = pack() else { return };
    let set = |file| SpriteSetBuilder::import(folder.join(file)).unwrap().build().unwrap();
    let slices = set("asefile/slice_advanced.aseprite");
    let pivots = ["1", "2", "3", "4"].map(|it| slices.point(it, "Slice 1").unwrap());
    assert_eq!(pivots, [[0, -11], [6, -17], [12, -11], [3, -1]]);
    let player = set("aseprite-ultra/player.aseprite");
    assert_eq!(timeline(&player, "walk", View::Back), "7x12 8x12 9x12 10x12");
    assert_eq!(player.frame_at("walk", 0, View::Left).unwrap(), ("11", true));
    assert_eq!(
        timeline(&set("superpowers/mimic.aseprite"), "Hit", View::Front),
        "27x12 28x3 29x12"
    );

    let (source, export) = (set("json-export/boonga.ase"), set("json-export/boonga.json"));
    assert_eq!(timeline(&export, "idle", View::Front), "1x15 2x15");
    for frame in ["1", "2"] {
        let canvas = [-8, -16, 16, 16];
        assert_eq!(source.picture(frame, canvas).unwrap(), export.picture(frame, canvas).unwrap());
    }
}

/// The description is the manual's.
#[test]
fn the_layered_character_walks_and_slashes_with_its_sword_on_the_right_side() {
    const LAYERS: [&str; 9] = [
        "sword-behind",
        "shield-behind",
        "body",
        "pants",
        "shirt",
        "head",
        "hair",
        "shield",
        "sword",
    ];
    let Some(folder) = pack().map(|it| it.join("lpc")) else { return };
    let manual = include_str!("../../../docs/sprite-import.md");
    let text = manual.split("```toml").nth(1).unwrap().split("```").next().unwrap();
    let scratch = tempfile::tempdir().unwrap();
    let path = scratch.path().join("hero.toml");
    let home = folder.to_str().unwrap().replace('\\', "/");
    std::fs::write(&path, text.replace("{layer}", &format!("{home}/{{layer}}"))).unwrap();
    let set = SpriteSetBuilder::import(path).unwrap().build().unwrap();

    let (mut covered, mut covering) = (0, 0);
    for (action, file, steps) in [("walk", "Walk.png", 8), ("slash", "Combat 1h - Slash.png", 7)] {
        let present = LAYERS.iter().filter(|layer| folder.join(layer).join(file).exists());
        let load = |layer: &&str| texels(&Image::load(folder.join(layer).join(file)).unwrap());
        let sheets: Vec<_> = present.map(|layer| (*layer, load(layer))).collect();
        for (row, view) in
            [View::Back, View::Left, View::Front, View::Right].into_iter().enumerate()
        {
            let frame = |tick| set.frame_at(action, tick, view).unwrap().0;
            let mut frames: Vec<_> = (0..set.duration(action).unwrap()).map(frame).collect();
            frames.dedup();
            assert_eq!(frames.len(), steps);
            for (step, frame) in frames.into_iter().enumerate() {
                let mut expected = vec![(CLEAR, ""); 128 * 128];
                for (layer, sheet) in &sheets {
                    let cell = if layer.starts_with("sword") { 128 } else { 64 };
                    for (x, y) in (0..cell * cell).map(|it| (it % cell, it / cell)) {
                        let texel = cut_out(sheet[((row * cell + y) * steps + step) * cell + x]);
                        let place = &mut expected[(y + 64 - cell / 2) * 128 + x + 64 - cell / 2];
                        if texel != CLEAR {
                            covered += usize::from(place.1 == "sword-behind" && *layer != "sword");
                            covering += usize::from(*layer == "sword" && !place.1.is_empty());
                            *place = (texel, layer);
                        }
                    }
                }
                let got = texels(&set.picture(frame, [-64, -93, 128, 128]).unwrap());
                assert!(expected.iter().map(|it| it.0).eq(got), "{frame}");
            }
        }
    }
    assert!(
        covered > 20 && covering > 20,
        "the sword is behind at {covered}, in front at {covering}"
    );
}
