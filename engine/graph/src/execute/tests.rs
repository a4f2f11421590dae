//! The check of recorded commands can fail: these tests damage a cached plan and run it.

use bunraku_gpu::{Device, DeviceOptions, Shader};

use crate::FrameGraph;
use crate::check::{Checker, Fault};
use crate::compile::Schedule;

const STORE: &str = "#version 460
    layout(set = 1, binding = 0) buffer Target { uint word; } target;
    void main() { target.word = 1; }";

/// Runs three frames of `passes` dispatches that write one buffer, a hazard that the Vulkan layers
/// miss. Returns the faults in the last two frames' commands, and the device's message count.
fn run_damaged(passes: usize, damage: fn(&mut Schedule)) -> (Vec<Fault>, usize) {
    let device = Device::new(&DeviceOptions::default().validate(true)).unwrap();
    let compiler = bunraku_shader_compiler::Compiler::new().unwrap();
    let shader =
        Shader::new("store.comp", compiler.compile_text("store.comp", STORE).unwrap().leak());
    let (store, buffer) =
        (device.compute_pipeline(shader, &[]).unwrap(), device.buffer("word", 4).unwrap());
    let mut graph = FrameGraph::new(&device).unwrap();
    for frame in 0..3 {
        let mut word = graph.import_buffer("word", &buffer);
        for _ in 0..passes {
            graph.compute("store", &store).write("target", &mut word).dispatch([1, 1, 1]);
        }
        graph.execute().unwrap();
        if frame == 0 {
            assert_eq!(device.validation_messages(), 0);
            damage(&mut graph.plans.entries[0].plan.schedule);
        }
    }
    let (mut checker, frames) = (Checker::default(), &graph.executor.as_ref().unwrap().in_flight);
    let hazards = frames.iter().flat_map(|frame| checker.check_frame(frame.commands.trace()));
    (hazards.map(|hazard| hazard.fault).collect(), device.validation_messages())
}

#[test]
fn an_undamaged_plan_has_no_finding() {
    assert_eq!(run_damaged(2, |_| {}), (Vec::new(), 0));
}

#[test]
fn a_barrier_missing_between_passes_is_a_validation_message() {
    let (faults, messages) = run_damaged(2, |schedule| schedule.steps[1].barriers = 0..0);
    assert_eq!(faults, vec![Fault::AfterWrite("store", "word".to_owned()); 2]);
    assert!(messages >= 2);
}

#[test]
fn a_barrier_missing_between_frames_is_a_validation_message() {
    let (faults, messages) = run_damaged(1, |schedule| schedule.opening.clear());
    assert_eq!(faults, [Fault::AfterWrite("store", "word".to_owned())]);
    assert!(messages >= 2);
}
