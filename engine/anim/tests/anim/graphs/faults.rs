//! The text format, and what is said about faulty graphs.

use super::presets::character;
use super::rig::*;
use crate::random::Random;
use bunraku_anim::graph::*;
use std::path::Path;
use std::sync::Arc;

const TEXT: &str = r#"version = 1
parameters = { aim = 0 }
events = [{ name = "step", clip = "walk", time = 0.5 }]

[[layers]]
name = "base"
mask = { hips = 1 }

[[layers.states]]
name = "move"
blend = ["speed"]
points = [{ clip = "sway", at = [0] }, { clip = "walk", at = [2] }]

[[layers.states]]
name = "hit"
clips = ["one"]
rate = -1

[[layers.transitions]]
from = ["move"]
to = "hit"
when = ["aim > 0.5"]
"#;

fn report(text: &str) -> String {
    let faults = Graph::from_text(text).map(|graph| graph.diagnose(&SKELETON, &*CLIPS));
    let faults = faults.unwrap_or_else(|error| error.faults().to_vec());
    faults.iter().map(|fault| format!("{:?} {fault}\n", fault.severity)).collect()
}

#[test]
fn each_fault_has_its_path_and_repair() {
    assert_eq!(report(TEXT), "");
    for (good, bad, expected) in [
        ("version = 1", "", "Error version: there is no version; start the file"),
        ("version = 1", "version = 2\nclock = 7", "of version 1, not 2"),
        ("rate = -1", "rate = 'fast'", "Error line 17, column 8: invalid type"),
        ("[\"one\"]", "'one'", "put the value in square brackets"),
        ("aim > 0.5", "aim => 0,5", "is not one condition"),
        ("hips = 1", "foot.l = 1", "put quotes round"),
        ("rate = -1", "rate = '1'", "write a number, with no quotes"),
        ("rate = -1", "rate\u{a0}= 1", "retype the line with plain spaces"),
        ("rate = -1", "rate = nan", r#"states["hit"].rate: NaN is out of range"#),
        (
            "rate = -1",
            "rates = 1",
            r#"Warning layers["base"].states["hit"].rates: this field is unknown and ignored; did you mean `rate`?"#,
        ),
        ("rate = -1", "gait = true\nonce = true", "once: a gait loops"),
        ("rate = -1", "root_motion = 'travel'\n", "Warning root"),
        (
            "to = \"hit\"",
            "to = 'Hit'",
            r#"transitions[0].to: there is no state "Hit"; name a state that exists, such as "hit""#,
        ),
        ("name = \"hit\"", "name = 'move'", "states[1].name: \"move\" is blank or already taken"),
        (
            "aim > 0.5",
            "!grounder",
            r#"when[0]: there is no parameter "grounder"; declare it in `parameters`, or use one such as "grounded""#,
        ),
        ("when = [\"aim > 0.5\"]", "", "transitions[0]: it would be taken in every step"),
        ("at = [2]", "at = [0]", "points[1].at: point 0 is at the same place"),
        ("at = [2]", "at = [2, 1]", "points[1].at: it has 2 values, not 1"),
        (
            "\"sway\"",
            "'Sway'",
            r#"points[0].clip: there is no clip "Sway"; name a clip that exists, such as "sway""#,
        ),
        ("hips = 1", "hip = 1", r#"mask["hip"]: there is no joint "hip""#),
        ("hips = 1", "'tail*' = 1", "it matches no joint"),
        ("hips = 1", "prop = 1", "\"prop\" is ambiguous: joint 7"),
        ("hips = 1", "", "mask: it lets nothing through"),
        ("hips = 1", "scene = 1, root = 0", "none of the layer's clips has a track"),
        (
            "time = 0.5",
            "time = 1.5",
            "events[0].time: 1.5 is past the end of \"walk\"; use at most 1 seconds",
        ),
        ("\"walk\", time", "'run', time", "Warning events[0].clip: no state plays"),
    ] {
        let text = TEXT.replacen(good, bad, 1);
        assert!(report(&text).contains(expected), "{bad}: {}", report(&text));
    }
}

#[test]
fn a_root_under_a_moving_joint_is_refused() {
    let graph = Graph::single(looped("dash").root_motion(RootMode::Travel)).root("hips");
    let error = graph.bind(&SKELETON, &*CLIPS).unwrap_err();
    assert!(error.to_string().contains("its parent \"root\" moves too"), "{error}");
}

#[test]
fn text_keeps_every_field_known_or_not() {
    let graph = character().clock(Clock::Real).root("root").feet(["foot.l"]).parameter("x", 0.1);
    assert_eq!(Graph::from_text(&graph.to_text()).unwrap(), graph);

    let extra =
        "editor = { at = [1, 2.5], saved = 2024-05-01T10:00:00Z, notes = [{ by = '<me>' }] }";
    let text = TEXT.replace("clip =", "tag = 1, clip =").replace("]]\n", &format!("]]\n{extra}\n"));
    let graph =
        Graph::from_text(&format!("\u{feff}{extra}\n{text}").replace('\n', "\r\n")).unwrap();
    let saved = graph.to_text();
    assert_eq!(Graph::from_text(&saved).unwrap(), graph);
    let table: toml::Table = saved.parse().unwrap();
    assert_eq!(
        table["layers"][0]["states"][1]["editor"],
        extra.parse::<toml::Table>().unwrap()["editor"]
    );
    assert_eq!(bind(&graph).warnings().len(), 8);
}

#[test]
fn files_are_named_in_errors_and_a_faulty_override_leaves_the_default() {
    let folder =
        Path::new(env!("CARGO_TARGET_TMPDIR")).join(format!("graphs-{}", std::process::id()));
    std::fs::create_dir_all(&folder).unwrap();
    let (path, default) = (folder.join("guard.toml"), bind(&Graph::single(looped("one"))));
    let place = || default.overridden(Graph::load(&path), &SKELETON, &*CLIPS);
    let assert_falls_back = |reason: &str| {
        let (graph, error) = place();
        let message = error.unwrap().to_string();
        assert!(Arc::ptr_eq(&graph, &default));
        assert!(message.contains("guard.toml: ") && message.contains(reason), "{message}");
    };
    assert_falls_back("cannot read it");
    Graph::single(looped("absent")).save(&path).unwrap();
    assert_falls_back("there is no clip");
    std::fs::write(&path, b"\xFF\xFEv\0").unwrap();
    assert_falls_back("save it as UTF-8");

    std::fs::write(&path, "version = 1\nauto = true\nclock = 'real'").unwrap();
    let (graph, error) = place();
    assert_eq!((error, graph.clock(), graph.gait_speed("idle")), (None, Clock::Real, Some(0.0)));
    assert!(Graph::new().save(&folder).is_err());
    std::fs::remove_dir_all(folder).unwrap();
}

#[test]
fn mutated_text_never_panics() {
    let (text, mut random, mut bound) = (character().to_text(), Random::new(6), 0);
    let values =
        ["0", "-1", "1e6", "1e-40", "inf", "[]", "true", "''", "'move'", "['walk']", "[0, 0]"];
    for _ in 0..300 {
        let mut lines: Vec<String> = text.lines().map(String::from).collect();
        let line = random.below(lines.len());
        lines[line] = match lines[line].split_once('=') {
            Some((key, _)) if random.below(3) > 0 => {
                format!("{key}= {}", values[random.below(values.len())])
            }
            _ => String::new(),
        };
        let Ok(graph) =
            Graph::from_text(&lines.join("\n")).and_then(|it| it.bind(&SKELETON, &*CLIPS))
        else {
            continue;
        };
        let mut animator = Animator::new(graph, 0);
        animator.put("speed", 2.0);
        animator.run(0.1);
        assert!(animator.model(0.5).joints().iter().all(|joint| joint.is_finite()));
        bound += 1;
    }
    assert!(bound > 50);
}

#[cfg(unix)]
#[test]
fn saving_makes_folders_follows_a_link_and_keeps_permissions() {
    use std::os::unix::fs::{PermissionsExt, symlink};

    let folder = std::env::temp_dir().join(format!("bunraku-linked-{}", std::process::id()));
    let (file, link) = (folder.join("new/guard.toml"), folder.join("link.toml"));
    Graph::single(looped("old")).save(&file).unwrap();
    std::fs::set_permissions(&file, PermissionsExt::from_mode(0o600)).unwrap();
    symlink(&file, &link).unwrap();
    let graph = Graph::single(looped("new"));
    graph.save(&link).unwrap();
    assert_eq!(std::fs::read_to_string(&file).unwrap(), graph.to_text());
    assert_eq!(file.metadata().unwrap().permissions().mode() & 0o777, 0o600);
    std::fs::remove_dir_all(folder).unwrap();
}
