//! What each command prints and writes.

use crate::{
    picture::Picture,
    rig::{Rig, Tangle},
    terminal::{SMALL, Terminal},
};
use serde_json::{Value, json};

fn names(list: &Value) -> Vec<&str> {
    list.as_array().unwrap().iter().map(|item| item["name"].as_str().unwrap()).collect()
}

#[track_caller]
fn assert_positive(object: &Value, fields: &str) {
    for field in fields.split_whitespace() {
        assert!(object[field].as_f64().is_some_and(|it| it > 0.0), "{field} in {object}");
    }
}

fn with_tube() -> Terminal {
    let terminal = Terminal::new();
    Rig::twisted_tube(120.0).write(&terminal);
    terminal
}

#[test]
fn every_listed_scene_draws_with_its_stats() {
    let terminal = Terminal::new();
    let scenes = terminal.run("scenes --json").json();
    assert!(["figure", "skinning"].iter().all(|name| names(&scenes).contains(name)));
    for (index, name) in names(&scenes).into_iter().enumerate() {
        assert!(!scenes[index]["about"].as_str().unwrap().is_empty());
        terminal
            .run(&format!("render {name} --out a.png --time 0.5 --stats a.json {SMALL}"))
            .succeeds();
        let (image, stats) = (terminal.image("a.png"), terminal.json("a.json"));
        assert_eq!((image.width(), image.height()), (96, 64));
        assert_positive(
            &stats,
            "draws draw_calls dispatches triangles barriers uploaded_bytes gpu_memory_bytes cpu_ms",
        );
        assert_eq!(stats["validation_messages"], 0);
        assert!(names(&stats["passes"]).contains(&"tone map"));
        assert!(
            stats["passes"]
                .as_array()
                .unwrap()
                .iter()
                .map(|it| it["gpu_ms"].as_f64().unwrap())
                .sum::<f64>()
                > 0.0
        );
    }
}

#[test]
fn inspect_reports_what_the_file_holds() {
    let terminal = Terminal::new();
    Tangle { joints: 20, influences: 12, ..Tangle::default() }.build().write(&terminal);
    let report = terminal.run("inspect rig.gltf --json").json();
    assert_eq!(names(&report["meshes"]), ["body", "prop"]);
    assert_eq!([&report["triangles"], &report["max_influences"]], [51, 12]);
    assert_eq!(names(&report["bones"]).len(), 20);
    assert_eq!(report["meshes"][0]["morph_targets"].as_array().unwrap().len(), 2);
    assert_eq!(report["clips"], json!([{ "name": "move", "seconds": 2.0 }]));
    assert!(report["warnings"].is_array());
    assert!(terminal.run("inspect rig.gltf").succeeds().stdout.contains("20 bones"));
}

#[test]
fn inspect_reads_sprite_sheets_and_their_descriptions() {
    let terminal = Terminal::new();
    let sheet = bunraku::assets::Image::new(6, 4, vec![255; 96]).unwrap();
    sheet.save_png(terminal.path("hero.png")).unwrap();
    let plain = terminal.run("inspect hero.png --cell 2x2 --json").json();
    assert_eq!(names(&plain["sequences"]), ["row0", "row1"]);
    terminal.run("inspect hero.png --cell 4x4").fails(2, &["hero.png", "4x4"]);

    let grid = "version = 1\ncell = [2, 2]\nviews = ['se', 'ne']\nactions.walk.sheet = 'hero.png'";
    terminal.write("hero.toml", grid);
    let described = terminal.run("inspect hero.toml");
    assert!(described.succeeds().stdout.contains("\"walk\": 3 steps in 2 views, 0.30 s, loop"));
    terminal.write("hero.aseprite", grid);
    terminal.run("inspect hero.aseprite").fails(2, &["hero.aseprite", "not an Aseprite file"]);
}

#[test]
fn doctor_names_the_device_that_it_would_use() {
    let report = Terminal::new().run("doctor --json").json();
    let chosen = &report["devices"][report["chosen"].as_u64().unwrap() as usize];
    assert!(!chosen["name"].as_str().unwrap().is_empty());
    assert_eq!([&chosen["missing_required"], &report["can_validate"]], [&json!([]), &json!(true)]);
}

#[test]
fn the_graph_has_the_same_passes_in_all_three_formats() {
    let terminal = with_tube();
    for format in ["json", "dot", "svg"] {
        terminal.run(&format!("graph rig.gltf --out frame.{format} {SMALL}")).succeeds();
    }
    let (graph, dot, svg) =
        (terminal.json("frame.json"), terminal.text("frame.dot"), terminal.text("frame.svg"));
    let passes = names(&graph["passes"]);
    let order = ["skin", "shadow 0", "tone map"]
        .map(|name| passes.iter().position(|it| *it == name).unwrap());
    assert!(order.is_sorted(), "{passes:?}");
    assert!(!graph["passes"][order[2]]["barriers"].as_array().unwrap().is_empty());
    assert!(dot.starts_with("digraph") && svg.trim_end().ends_with("</svg>"));
    assert!(passes.iter().all(|name| dot.contains(name) && svg.contains(name)));
}

#[test]
fn a_strip_holds_the_frames_up_to_its_time_and_a_gif_plays_them() {
    let terminal = with_tube();
    terminal
        .run(&format!("render rig.gltf --out strip.png --strip 3 --time 1.5 {SMALL}"))
        .succeeds();
    terminal.run(&format!("render rig.gltf --out middle.png --time 1 {SMALL}")).succeeds();
    let [strip, middle] = ["strip.png", "middle.png"].map(|name| Picture(terminal.image(name)));
    assert_eq!((strip.0.width(), strip.0.height()), (3 * 96, 64));
    let is_middle = |frame: u32| {
        middle.places().all(|[x, y]| strip.bytes([96 * frame + x, y]) == middle.bytes([x, y]))
    };
    assert_eq!([0, 1, 2].map(is_middle), [false, true, false]);

    terminal
        .run(&format!("render rig.gltf --out clip.gif --strip 3 --time 1.5 {SMALL}"))
        .succeeds();
    let gif = std::io::Cursor::new(std::fs::read(terminal.path("clip.gif")).unwrap());
    let frames =
        image::AnimationDecoder::into_frames(image::codecs::gif::GifDecoder::new(gif).unwrap());
    let frames = frames.collect_frames().unwrap();
    assert_eq!(
        frames.iter().map(|it| it.delay().numer_denom_ms()).collect::<Vec<_>>(),
        [(500, 1); 3]
    );
    let errors = frames.iter().map(|frame| {
        frame
            .buffer()
            .iter()
            .zip(middle.0.pixels())
            .map(|(a, b)| u32::from(a.abs_diff(*b)))
            .sum::<u32>()
    });
    assert_eq!(errors.enumerate().min_by_key(|(_, error)| *error).unwrap().0, 1);
}

#[test]
fn benchmarks_print_their_figures_as_json() {
    let terminal = with_tube();
    for benchmark in [
        "particles --count 500 --size 32x32 --frames 2".into(),
        format!("characters --model rig.gltf --count 4 --frames 3 --warmup 1 {SMALL}"),
        format!("crowd --model rig.gltf --count 40 --frames 3 --warmup 1 {SMALL}"),
        "pose --model rig.gltf --count 50 --frames 3".into(),
        "animator --action run --count 10 --frames 3".into(),
        "props --count 10 --size 32x32 --frames 2".into(),
        "graph".into(),
    ] {
        let report = terminal.run(&format!("bench {benchmark} --json")).json();
        assert_positive(&report, "median_ms p95_ms");
        assert!(report["p95_ms"].as_f64() >= report["median_ms"].as_f64());
        if cfg!(target_os = "linux") {
            assert_positive(&report, "peak_rss_mib");
        }
    }
}
