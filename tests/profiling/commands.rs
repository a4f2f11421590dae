//! `profile` and `compare`.

use crate::desk::{Desk, SMALL};
use serde_json::Value;
use std::fs;

#[test]
fn a_profile_has_every_file_and_compares() {
    let desk = Desk::new();
    fs::create_dir(desk.path("a")).unwrap();
    fs::write(desk.path("a/profile.tracy"), "of an earlier capture").unwrap();
    let run =
        desk.run(&format!("profile {SMALL} --frames 12 --from 0.5 --seed 3 --validate --out a"));
    run.ends(0, "report.html").ends(0, "frame 12 of 12").ends(0, "version 0.13.1");
    let files = ["graph.svg", "profile.json", "report.html", "screenshot.png", "trace.json"];
    assert_eq!(desk.files_in("a"), files);

    desk.run(&format!("render {SMALL} --time 0.7 --seed 3 --out b.png --stats b.json")).ends(0, "");
    assert!(
        fs::read(desk.path("a/screenshot.png")).unwrap() == fs::read(desk.path("b.png")).unwrap()
    );
    let (mut profile, stats) = (desk.json("a/profile.json"), desk.json("b.json"));
    assert_eq!(profile["counters"]["triangles"][11].as_f64(), stats["triangles"].as_f64());
    assert_eq!(profile["setup"]["settings"]["shadows.size"], "256");
    assert_eq!(
        (&profile["setup"]["seed"], &profile["setup"]["first_tick"]),
        (&3.into(), &31.into())
    );

    desk.run("compare a a/profile.json").ends(0, "No slowdown.");
    let zones = profile["zones"].as_array_mut().unwrap();
    let zone = zones.iter_mut().find(|zone| zone["name"] == "circle").unwrap();
    for time in zone["cpu_ms"].as_array_mut().unwrap() {
        *time = (time.as_f64().unwrap() * 2.0 + 0.01).into();
    }
    profile["setup"]["driver"] = "newer".into();
    profile["setup"]["settings"]["shadows.size"] = "512".into();
    fs::write(desk.path("slow.json"), profile.to_string()).unwrap();
    let run = desk.run("compare a slow.json").ends(1, "Slower: circle (system) CPU");
    run.ends(1, "warning: driver differs").ends(1, "warning: setting shadows.size differs");
    desk.run("compare a slow.json --floor 1").ends(0, "No slowdown.");
    let run = desk.run("compare slow.json a --json").ends(0, "\"faster\"");
    assert!(serde_json::from_str::<Value>(&run.stdout).unwrap()["changes"].is_array());
    desk.run("compare a a/trace.json").ends(2, "trace.json: not a profile");
}

#[test]
fn wrong_arguments_are_refused_before_anything_is_written() {
    let desk = Desk::new();
    fs::write(desk.path("file"), "").unwrap();
    for (line, wanted) in [
        ("profile figure --out a --frames 0", "--frames"),
        ("profile figure --out a --frames 100001", "--frames"),
        ("profile nothing --out a", "no scene"),
        ("profile figure --out a --input lost.toml", "lost.toml"),
        ("profile figure --out file", "give --out a folder"),
        ("compare . .", "profile.json"),
        ("compare file file --threshold nan", "plain number"),
        ("render figure --out a.png --tracy-wait 1", "--tracy"),
    ] {
        desk.run(line).ends(2, wanted);
    }
    assert_eq!(desk.files_in(""), ["file"]);
}
