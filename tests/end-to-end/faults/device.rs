//! A device that is lost, runs out of memory, or is no better than it has to be.

use super::{BAD_INPUT, NO_DEVICE, RIG_FILES, scenes, with_rig};
use crate::{picture::Picture, terminal::SMALL};
use bunraku::{
    Headless,
    gpu::{Device, DeviceOptions, Fault},
    graph::FrameGraph,
    prelude::*,
};

#[test]
fn commands_end_with_status_3_and_write_nothing() {
    let (render, graph) = ("render rig.gltf --out a.png", "graph rig.gltf --out a.svg");
    for (fault, command, words) in [
        ("lost-device=0", render, ["device was lost", "restart"]),
        ("lost-device=1", graph, ["submitting a frame", "last pass"]),
        ("out-of-memory=0", render, ["out of memory", "smaller size"]),
        ("memory-mib=1", render, ["out of memory while allocating", "smaller size"]),
    ] {
        let terminal = with_rig().with_variable("BUNRAKU_SIMULATE", fault);
        terminal.run(&format!("{command} {SMALL}")).fails(NO_DEVICE, &words);
        assert_eq!(terminal.files(), RIG_FILES);
    }
    let terminal = with_rig().with_variable("BUNRAKU_SIMULATE", "lost-devise=3");
    terminal.run(render).fails(BAD_INPUT, &["BUNRAKU_SIMULATE", "lost-devise", "lost-device=N"]);
}

/// The cases name a scene of their model, which has to be found before any device is used.
#[test]
fn a_fault_within_a_case_is_reported_and_ends_regress_with_status_3() {
    for (fault, scene, words) in [
        ("lost-device=0", "pack:rig.gltf#0", "device was lost"),
        ("memory-mib=1", "../rig.gltf#0", "out of memory"),
    ] {
        let terminal = with_rig()
            .with_variable("BUNRAKU_SIMULATE", fault)
            .with_variable("BUNRAKU_ASSETS", ".");
        std::fs::create_dir(terminal.path("cases")).unwrap();
        terminal
            .write("cases/case.toml", format!("version = 1\nscene = '{scene}'\nsize = '64x64'\n"));
        let run = terminal.run("regress --cases cases --report report --update");
        assert_eq!(run.status, Some(NO_DEVICE), "{}{}", run.stdout, run.stderr);
        assert!(run.stderr.contains(words), "{}", run.stderr);
        let report = terminal.json("report/report.json");
        assert_eq!(report["cases"][0]["failures"][0]["kind"], "device");
        assert!(!terminal.path("cases/baselines").exists());
    }
}

#[test]
fn what_the_frame_graph_allocates_while_a_frame_is_declared_fails_that_frame() {
    let device = Device::new(&DeviceOptions::default()).unwrap();
    let mut graph = FrameGraph::new(&device).unwrap();
    for (objects, action) in [(0, "creating"), (1, "allocating")] {
        for name in ["`uploads`", "`history`"] {
            device.simulate(Fault::OutOfMemory(objects));
            match name {
                "`uploads`" => _ = graph.upload("words", &[0u32; 4]),
                _ => _ = graph.history_buffer("history", 4),
            }
            let error = graph.execute().unwrap_err();
            let text = error.to_string();
            assert!(
                error.is_device_fault() && text.contains(action) && text.contains(name),
                "{text}"
            );
        }
    }
}

/// Starts a scene, draws it, and adds a model and more shadow in play.
fn play(scene: &Scene, device: &Device) -> Result<Picture> {
    let mut game = Headless::new(scene.app(0)?, device, [48, 32])?;
    game.draw()?;
    game.app.context.world.spawn((Transform::IDENTITY, scenes::textured_ball()));
    game.app.context.settings.set("shadows.size", "512")?;
    game.app.advance(0.2)?;
    Ok(Picture(game.capture()?))
}

/// Lets memory run out at every `stride`th object of a game, and returns the errors.
fn starve(scene: &Scene, stride: usize) -> Vec<String> {
    let attempt = |objects| {
        let device = Device::new(&DeviceOptions::default().validate(true)).unwrap();
        let (audit, before) = (device.audit(), device.usage().objects_created);
        device.simulate(Fault::OutOfMemory(objects));
        let error = play(scene, &device).err();
        let made = device.usage().objects_created - before;
        assert!(error.is_some() || made <= objects + 4, "a failure after {objects} was swallowed");
        drop(device);
        assert_eq!((audit.validation_messages(), audit.live_allocations()), (0, 0), "{error:?}");
        let error = error?;
        assert!(error.is_device_fault() && error.to_string().contains("out of memory"), "{error}");
        Some(error.to_string())
    };
    (0..).step_by(stride).map_while(attempt).collect()
}

#[test]
#[ignore = "slow"]
fn memory_running_out_at_any_object_is_an_error_that_leaks_nothing() {
    let errors = starve(&scenes::plain(), 7);
    for words in ["allocating", "creating", "last pass"] {
        assert!(errors.iter().any(|error| error.contains(words)), "{words}: {errors:#?}");
    }
    assert!(starve(&scenes::rich(), 97).len() > 3);
}

#[test]
#[ignore = "slow"]
fn the_least_capable_device_with_dirty_memory_draws_the_same_picture() {
    let options = DeviceOptions::default().validate(true);
    let usual = play(&scenes::rich(), &Device::new(&options).unwrap()).unwrap();
    let least = Device::new(&options.least_capable()).unwrap();
    least.simulate(Fault::DirtyMemory);
    assert_eq!(play(&scenes::rich(), &least).unwrap().pixels_unlike(&usual, 1), 0);
    assert_eq!(least.validation_messages(), 0);
}
