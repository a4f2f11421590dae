//! Each misuse is an error that names the pass and the resource, and leaves the graph usable.

use bunraku_gpu::{Blend, ImageDesc, vk};
use bunraku_graph::{Buffer, FrameGraph, GraphError, Image};

use crate::rig::{compute, finish, fullscreen, on_device};

const COLOR: vk::Format = vk::Format::R8G8B8A8_UNORM;

/// Declares with a written buffer and image at hand, and expects `words` in the error.
#[track_caller]
fn refuses(
    graph: &mut FrameGraph,
    blame: [&str; 2],
    words: &str,
    declare: impl FnOnce(&mut FrameGraph, Buffer, Image),
) {
    let (mut buffer, mut image) =
        (graph.buffer("buffer", 64), graph.image("image", ImageDesc::new(COLOR, [4, 4])));
    graph.clear_buffer("clear", &mut buffer, 0);
    graph.raster("clear").clear_color(&mut image, [0.0; 4]).commands(|_| {});
    declare(graph, buffer, image);
    let error = graph.execute().unwrap_err();
    let GraphError::Misuse { pass, resource, .. } = &error else { panic!("{error}") };
    assert_eq!([*pass, resource], blame, "{error}");
    assert!(error.to_string().contains(words) && !error.is_device_fault(), "{error}");
    finish(graph);
}

#[test]
fn handles_must_be_current_and_written() {
    let graph = &mut FrameGraph::headless();
    refuses(graph, ["copy", "blank"], "before anything wrote", |graph, mut buffer, _| {
        let blank = graph.buffer("blank", 4);
        graph.copy_buffer("copy", blank, &mut buffer);
    });
    refuses(graph, ["read back", "buffer"], "stale, since `again`", |graph, buffer, _| {
        graph.clear_buffer("again", &mut { buffer }, 1);
        drop(graph.read_buffer(buffer));
    });
    let old = graph.buffer("old", 4);
    finish(graph);
    refuses(graph, ["clear", "old"], "another frame", |graph, _, _| {
        graph.clear_buffer("clear", &mut { old }, 0);
    });
    refuses(graph, ["read back", "image"], "no such mip", |graph, _, image| {
        drop(graph.read_image(image.mip(u32::MAX)));
    });
    refuses(graph, ["blit", "image"], "two ways", |graph, _, mut image| {
        graph.blit("blit", image, &mut image);
    });
    refuses(graph, ["clear", "upload"], "read-only", |graph, _, _| {
        let mut upload = graph.upload("upload", &[0u32]);
        graph.clear_buffer("clear", &mut upload, 0);
    });
    refuses(graph, ["draw", "upload"], "copy them to a buffer", |graph, buffer, mut image| {
        let upload = graph.upload("upload", &[0u32; 3]);
        graph.raster("draw").color(&mut image).indices(upload).indirect(buffer).commands(
            |commands| {
                commands.index_buffer(upload);
                commands.draw_indexed_indirect(buffer, 0, 1);
            },
        );
    });
    refuses(graph, ["forgotten", "forgotten"], "never ended", |graph, _, _| {
        _ = graph.raster("forgotten");
    });
    refuses(graph, ["history", "twice"], "twice", |graph, _, _| {
        _ = [0; 2].map(|_| graph.history_buffer("twice", 4));
    });
}

#[test]
fn a_malformed_image_is_refused_by_name() {
    let graph = &mut FrameGraph::headless();
    let square = ImageDesc::new(COLOR, [4, 4]);
    for desc in [
        ImageDesc::new(COLOR, [0, 4]),
        square.mips(4),
        square.layers(u32::MAX),
        ImageDesc::new(COLOR, [4, 2]).cube(),
    ] {
        let image = graph.image("odd", desc);
        graph.raster("clear").clear_color(&mut image.mip(0), [0.0; 4]).commands(|_| {});
        assert!(graph.execute().unwrap_err().to_string().starts_with("`odd`: "));
    }
}

#[test]
fn bindings_are_checked_against_the_shader() {
    on_device(|device, graph| {
        let store = &compute(
            device,
            "layout(set = 1, binding = 0) buffer Target { uint word; } target;
            layout(set = 1, binding = 1) buffer Unused { uint word; } unused;
            layout(push_constant) uniform Push { uvec2 pair; };
            void main() { target.word = pair.x; }",
        );
        let pair = [0u32; 2];
        refuses(graph, ["store", "taget"], "they use: target", |graph, mut buffer, _| {
            graph
                .compute("store", store)
                .write("taget", &mut buffer)
                .constants(pair)
                .dispatch([1; 3]);
        });
        refuses(graph, ["store", "target"], "nothing gives it", |graph, _, _| {
            graph.compute("store", store).constants(pair).dispatch([1; 3]);
        });
        refuses(graph, ["store", "target"], "shader writes", |graph, buffer, _| {
            graph.compute("store", store).read("target", buffer).constants(pair).dispatch([1; 3]);
        });
        refuses(graph, ["store", "target"], "StorageBuffer", |graph, _, mut image| {
            graph
                .compute("store", store)
                .write("target", &mut image)
                .constants(pair)
                .dispatch([1; 3]);
        });
        refuses(
            graph,
            ["store", "test.comp"],
            "needs 8 bytes of constants and has 4",
            |graph, mut buffer, _| {
                graph
                    .compute("store", store)
                    .write("target", &mut buffer)
                    .constants(0u32)
                    .dispatch([1; 3]);
            },
        );
        refuses(graph, ["store", "dispatch"], "workgroups", |graph, mut buffer, _| {
            graph.compute("store", store).write("target", &mut buffer).constants(pair).dispatch([
                1,
                u32::MAX,
                1,
            ]);
        });
        refuses(graph, ["store", "buffer"], ".indirect(..)", |graph, mut buffer, _| {
            graph
                .compute("store", store)
                .write("target", &mut buffer)
                .commands(|it| it.dispatch_indirect(buffer, 0));
        });
        refuses(graph, ["store", "buffer"], "pass its end at 64", |graph, buffer, _| {
            graph
                .compute("store", store)
                .indirect(buffer)
                .commands(|it| it.dispatch_indirect(buffer, 56));
        });
        // Some devices bind more than they can allocate.
        if let Ok(large) = device.buffer("large", device.info().max_storage_buffer_range + 4) {
            refuses(
                graph,
                ["store", "target"],
                "`large` passes the device's limit",
                |graph, _, _| {
                    let mut large = graph.import_buffer("large", &large);
                    graph
                        .compute("store", store)
                        .write("target", &mut large)
                        .constants(pair)
                        .dispatch([1; 3]);
                },
            );
        }
    });
}

#[test]
fn draws_are_checked_against_their_pipeline() {
    on_device(|device, graph| {
        let fragment = "layout(set = 2, binding = 0) uniform Material { vec4 tint; } material;
            layout(location = 0) out vec4 color;
            void main() { color = material.tint; }";
        let tint = &device
            .raster_pipeline("tint", &fullscreen(fragment).color(COLOR, Blend::Replace))
            .unwrap();
        refuses(graph, ["draw", "tint"], "a bind group in set 2", |graph, _, mut image| {
            graph.raster("draw").color(&mut image).fullscreen(tint);
        });
        refuses(graph, ["draw", "empty"], "uses `material`", |graph, _, mut image| {
            graph.raster("draw").color(&mut image).commands(|commands| {
                commands.pipeline(tint);
                commands.bind_group(2, &device.bind_group("empty").build());
                commands.draw(0..3, 0..1);
            });
            drop(graph.read_image(image));
        });
        refuses(graph, ["draw", "tint"], "R8_UNORM", |graph, _, _| {
            let mut grey = graph.image("grey", ImageDesc::new(vk::Format::R8_UNORM, [4, 4]));
            graph.raster("draw").color(&mut grey).fullscreen(tint);
        });
        refuses(graph, ["draw", "buffer"], "pass its end", |graph, buffer, mut image| {
            graph.raster("draw").color(&mut image).indices(buffer).commands(|commands| {
                commands.index_buffer(buffer);
                commands.draw_indexed(15..18, 0, 0..1);
            });
        });
        let texture = device.image("texture", ImageDesc::new(COLOR, [4, 4])).unwrap();
        refuses(graph, ["draw", "texture"], "COLOR_ATTACHMENT", |graph, _, _| {
            let mut texture = graph.import_image("texture", &texture);
            graph.raster("draw").color(&mut texture).commands(|_| {});
        });
        refuses(graph, ["write_image", "texture"], "takes 64 bytes", |graph, _, _| {
            graph.write_image(&texture, 0, 0, &[0; 3]);
        });
    });
}
