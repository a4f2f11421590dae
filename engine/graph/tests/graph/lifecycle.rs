//! Steady frames, loads and drops, histories, and the ways in which a device gives up.

use std::collections::VecDeque;

use bunraku_gpu::{ComputePipeline, Device, Fault, GpuError, ImageDesc, SamplerDesc, vk};
use bunraku_graph::{FrameGraph, GraphError};

use crate::rig::{compute, finish, on_device, words};

const FORMAT: vk::Format = vk::Format::R32_UINT;

fn adder(device: &Device) -> ComputePipeline {
    compute(
        device,
        "layout(set = 1, binding = 0) uniform usampler2D source;
        layout(set = 1, binding = 1) buffer Step { uint amount; };
        layout(set = 1, binding = 2, r32ui) uniform uimage2D target;
        void main() { imageStore(target, ivec2(0), texelFetch(source, ivec2(0), 0) + amount); }",
    )
}

/// Adds 1 to a history twice, through a transient of `side` texels a side.
fn count(graph: &mut FrameGraph, add: &ComputePipeline, side: u32) -> bunraku_graph::Readback {
    let mut history = graph.history_image("count", ImageDesc::new(FORMAT, [1, 1]));
    let (step, mut between) =
        (graph.upload("step", &[1u32]), graph.image("between", ImageDesc::new(FORMAT, [side; 2])));
    graph
        .compute("first", add)
        .read("source", history.previous)
        .read("Step", step)
        .write("target", &mut between)
        .dispatch([1; 3]);
    graph
        .compute("second", add)
        .read("source", between)
        .read("Step", step)
        .write("target", &mut history.current)
        .dispatch([1; 3]);
    graph.read_image(history.current)
}

const _: () = {
    const fn is_send<T: Send>() {}
    const fn is_shared<T: Send + Sync>() {}
    is_send::<(FrameGraph, bunraku_gpu::Swapchain)>();
    is_shared::<(
        Device,
        bunraku_gpu::BindGroup,
        ComputePipeline,
        bunraku_graph::Readback,
        GraphError,
    )>();
};

#[test]
fn steady_frames_of_alternating_shapes_create_nothing() {
    on_device(|device, graph| {
        let (add, buffer) = (adder(device), device.buffer("streamed", 3 << 20).unwrap());
        let mut created = Vec::new();
        for frame in 0..40 {
            graph.write_buffer(&buffer, 0, &vec![0; (3 << 20) - frame]);
            let total = count(graph, &add, [16, 64][frame % 2]);
            graph.execute().unwrap();
            if frame % 10 == 9 {
                graph.wait().unwrap();
                assert_eq!(words(graph, &total), [2 * (frame as u32 + 1)]);
            }
            created.push(device.usage().objects_created);
        }
        assert_eq!((created[4], graph.plans_compiled()), (created[39], 2));
    });
}

#[test]
fn memory_does_not_depend_on_how_soon_counters_arrive() {
    on_device(|device, graph| {
        let add = adder(device);
        // A reader lets go after one frame if the device keeps up, and after three if it lags.
        let bytes_when_held_for = |frames| {
            graph.trim().unwrap();
            let mut held = VecDeque::new();
            for _ in 0..8 {
                if held.len() == frames {
                    held.pop_front();
                }
                held.push_back(count(graph, &add, 16));
                finish(graph);
            }
            device.usage().memory_bytes
        };
        let bytes = [1, 2, 3].map(bytes_when_held_for);
        assert_eq!(bytes, [bytes[0]; 3]);
    });
}

#[test]
fn a_history_starts_again_when_its_description_changes() {
    on_device(|_, graph| {
        for (size, is_valid) in [(4, false), (4, true), (8, false), (8, true)] {
            let mut history = graph.history_buffer("history", size);
            graph.clear_buffer("write", &mut history.current, 9);
            let previous = graph.read_buffer(history.previous);
            finish(graph);
            assert_eq!(
                (history.is_valid, words(graph, &previous)[0]),
                (is_valid, if is_valid { 9 } else { 0 })
            );
        }
    });
}

#[test]
fn loads_and_drops_return_the_counts_to_the_start() {
    on_device(|device, graph| {
        let counts = |graph: &mut FrameGraph| {
            graph.execute().and_then(|()| graph.execute()).and_then(|()| graph.trim()).unwrap();
            let usage = device.usage();
            (usage.buffers, usage.images, usage.pipelines, usage.allocations, usage.memory_bytes)
        };
        let start = counts(graph);
        for _ in 0..4 {
            let (add, texture) = (
                adder(device),
                device.image("texture", ImageDesc::new(FORMAT, [512, 512])).unwrap(),
            );
            let group = device
                .bind_group("material")
                .texture("map", &texture, SamplerDesc::NEAREST_CLAMP)
                .build();
            graph.write_image(&texture, 0, 0, &vec![0; 1 << 20]);
            drop(count(graph, &add, 256));
            // The frame keeps what it uses, and then the device does.
            drop((add, texture, group));
            graph.execute().unwrap();
            assert_eq!(counts(graph), start);
        }
    });
}

#[test]
fn memory_for_a_shape_that_is_gone_is_given_back_unasked() {
    on_device(|device, graph| {
        let add = adder(device);
        let mut bytes_after = |side, frames| {
            for _ in 0..frames {
                drop(count(graph, &add, side));
                finish(graph);
            }
            device.usage().memory_bytes
        };
        let (small, large) = (bytes_after(16, 3), bytes_after(2048, 1));
        assert!(large >= small + (15 << 20));
        assert_eq!(bytes_after(16, 125), small);
    });
}

#[test]
fn a_lost_device_names_the_last_pass_and_closes_cleanly() {
    on_device(|device, graph| {
        let mut history = graph.history_buffer("history", 4);
        graph.clear_buffer("last words", &mut history.current, 0);
        graph.execute().unwrap();
        device.simulate(Fault::LostDevice(0));
        for error in [graph.execute().unwrap_err(), graph.wait().unwrap_err()] {
            assert!(matches!(
                error,
                GraphError::Gpu(GpuError::DeviceLost { last_pass: Some("last words"), .. })
            ));
            assert!(error.is_device_fault() && error.to_string().contains("last words"));
        }
    });
}

#[test]
fn running_out_of_memory_names_the_pass_and_the_resource() {
    on_device(|_, graph| {
        let (mut history, mut huge) =
            (graph.history_buffer("history", 4), graph.buffer("huge", u64::MAX));
        graph.clear_buffer("fill", &mut huge, 0);
        let pipeline = compute(
            graph.device(),
            "layout(set = 1, binding = 0) buffer A { uint a; }; layout(set = 1, binding = 1) buffer B { uint b; };
            void main() { b = a; }",
        );
        graph
            .compute("use", &pipeline)
            .read("A", huge)
            .write("B", &mut history.current)
            .dispatch([1; 3]);
        let error = graph.execute().unwrap_err();
        assert!(
            matches!(error, GraphError::Gpu(GpuError::OutOfMemory { last_pass: Some("fill"), .. })),
            "{error}"
        );
        assert!(error.is_device_fault() && error.to_string().contains("`huge`"));
        finish(graph);
    });
}
