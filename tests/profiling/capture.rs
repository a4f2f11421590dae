//! A game's own zones in a capture. A process records one game at a time, so this is one test.

use crate::desk::Desk;
use bunraku::{
    Headless,
    gpu::{Device, DeviceOptions},
    prelude::*,
    zones,
};
use bunraku_reports::{Capture, CaptureOptions, Profile, ZoneTimes};
use serde_json::Value;
use std::{collections::BTreeMap, sync::Arc, time::Duration};

const NAME: &str = r#"<b>"R&D's"</b>"#;
const FRAMES: usize = 6;
/// More than one thread's batch.
const BALLS: usize = 200;

fn game() -> App {
    let mut app = App::new();
    let nap = |game: &Context| {
        let _zone = zones::zone("nap");
        std::thread::sleep(Duration::from_millis(2));
        zones::plot("steps", game.clocks.steps() as f64);
    };
    app.add_system(Stage::Gameplay, System::new(String::from(NAME), nap));
    app.add_system(Stage::Move, System::new("left", |_| {}).reads::<u8>());
    app.add_system(Stage::Move, System::new("right", |_| {}).reads::<u8>());
    let sphere = MeshData::sphere(0.1).build().unwrap();
    let ball = Arc::new(Model::from_mesh("ball", sphere, Material::default()));
    for _ in 0..BALLS {
        app.context.world.spawn((Transform::IDENTITY, ModelInstance::new(Arc::clone(&ball))));
    }
    app.context.settings.set("shadows.size", "256").unwrap();
    app
}

#[test]
fn every_system_and_pass_is_measured_on_one_timeline() {
    let device = Device::new(&DeviceOptions::default().validate(true)).unwrap();
    let mut game = Headless::new(game(), &device, [64, 48]).unwrap();
    let options = CaptureOptions::new(NAME).frames(FRAMES as u32).warm_up_frames(2);
    let capture = Capture::run(&mut game, &options, |_, _| {}).unwrap();
    assert_eq!(device.validation_messages(), 0);
    assert!(!zones::is_active());

    let desk = Desk::new();
    capture.save(desk.path("out")).unwrap();
    assert_eq!(Profile::load(desk.path("out")).unwrap().setup(), capture.profile().setup());
    check_zones(capture.profile());
    check_trace(&desk.json("out/trace.json"), capture.profile());
    let page = desk.text("out/report.html");
    assert!(page.contains("&lt;b&gt;&quot;R&amp;D&#39;s&quot;&lt;/b&gt; <small>system"));
    assert!(!page.contains("R&D"));
}

fn zone<'a>(profile: &'a Profile, kind: &str, name: &str) -> &'a ZoneTimes {
    let found = profile.zones().iter().find(|zone| zone.kind == kind && zone.name == name);
    found.unwrap_or_else(|| panic!("no {kind} {name:?}"))
}

fn check_zones(profile: &Profile) {
    for (kind, name) in [
        ("system", NAME),
        ("system", "left"),
        ("system", "right"),
        ("stage", "Pose"),
        ("code", "extract"),
        ("code", "compile graph"),
        ("code", "record graph"),
        ("code", "submit"),
    ] {
        assert_eq!(zone(profile, kind, name).calls, [1; FRAMES], "{name}");
    }
    let mut systems = profile.zones().iter().filter(|zone| zone.kind == "system");
    assert!(systems.any(|zone| zone.calls[0] > 1), "no system's batches are counted");
    assert!(zone(profile, "code", "nap").wall_ms.iter().all(|ms| *ms >= 2.0));
    assert!(zone(profile, "wait", "wait for device").calls.iter().all(|calls| *calls > 0));
    assert!(profile.passes().len() > 5);
    for pass in profile.passes() {
        assert!(zone(profile, "pass", &pass.name).calls.iter().any(|calls| *calls > 0));
    }
    assert_eq!(profile.counters()["steps"], [1.0, 2.0, 3.0, 4.0, 5.0, 6.0]);
    assert_eq!(profile.counters()["entities"], [BALLS as f64; FRAMES]);
}

/// Microseconds.
#[derive(Clone, Copy, Debug)]
struct Slice<'a> {
    name: &'a str,
    start: f64,
    end: f64,
}

fn check_trace(trace: &Value, profile: &Profile) {
    let events = trace["traceEvents"].as_array().unwrap();
    let mut tracks = BTreeMap::<_, Vec<_>>::new();
    for event in events.iter().filter(|event| event["ph"] == "X") {
        let naming = events.iter().find(|it| it["ph"] == "M" && it["tid"] == event["tid"]).unwrap();
        let (name, start) = (event["name"].as_str().unwrap(), event["ts"].as_f64().unwrap());
        let slice = Slice { name, start, end: start + event["dur"].as_f64().unwrap() };
        tracks.entry(naming["args"]["name"].as_str().unwrap()).or_default().push(slice);
    }
    assert!(tracks.keys().any(|name| name.starts_with("worker ")), "{:?}", tracks.keys());
    tracks.values().for_each(|slices| check_nesting(slices));

    // Calibration must put each frame's passes between its submission and its end.
    let named = |name| tracks.values().flatten().filter(move |slice| slice.name == name);
    assert_eq!(named("frame").count(), FRAMES);
    for (index, (submit, frame)) in named("submit").zip(named("frame")).enumerate() {
        let inside =
            tracks["GPU"].iter().filter(|it| it.start >= submit.start && it.end <= frame.end);
        let ms = inside.map(|pass| pass.end - pass.start).sum::<f64>() / 1e3;
        assert!(ms > 0.0 && (ms - profile.frames().gpu_ms[index]).abs() < 0.01, "frame {index}");
    }
}

/// The format demands that two slices of a thread are apart, or that one holds the other.
fn check_nesting(slices: &[Slice<'_>]) {
    const ROUNDING: f64 = 1e-4;
    for (index, earlier) in slices.iter().enumerate() {
        for later in &slices[index + 1..] {
            assert!(later.start >= earlier.start);
            let is_apart = later.start >= earlier.end - ROUNDING;
            assert!(is_apart || later.end <= earlier.end + ROUNDING, "{earlier:?} {later:?}");
        }
    }
}
