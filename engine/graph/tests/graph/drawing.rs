//! Draws, with results known in closed form.

use bunraku_gpu::{
    Blend, Device, DeviceOptions, ImageDesc, RasterDesc, RasterPipeline, SamplerDesc, vk,
};
use bunraku_graph::FrameGraph;

use crate::rig::{compute, finish, fullscreen, on_device, shader, with_options, words};

const COLOR: vk::Format = vk::Format::R8G8B8A8_UNORM;
const DEPTH: vk::Format = vk::Format::D32_SFLOAT;
const RED: u32 = 0xff00_00ff;
const GREEN: u32 = 0xff00_ff00;
const BLUE: u32 = 0xffff_0000;

/// Draws a quad over each pixel of a 4 by 1 target whose number is an instance index.
fn column_pipeline(device: &Device) -> RasterPipeline {
    let vertex = "layout(location = 0) in vec2 corner;
        layout(set = 0, binding = 0) uniform Frame { float columns; } frame;
        layout(push_constant) uniform Push { float depth; };
        void main() {
            gl_Position = vec4(vec2((corner.x + gl_InstanceIndex) / frame.columns, corner.y) * 2 - 1, depth, 1);
        }";
    let fragment = "layout(set = 2, binding = 0) uniform sampler2D paint;
        layout(location = 0) out vec4 color;
        void main() { color = texture(paint, vec2(0.5)); }";
    let desc = RasterDesc::new(shader("column.vert", vertex))
        .fragment(shader("column.frag", fragment))
        .vertex_stream(8, &[(0, vk::Format::R32G32_SFLOAT, 0)])
        .color(COLOR, Blend::Replace)
        .depth(DEPTH, vk::CompareOp::GREATER, true);
    device.raster_pipeline("column", &desc).unwrap()
}

fn draw_columns(device: &Device, graph: &mut FrameGraph) {
    let pipeline = column_pipeline(device);
    let write_draws = compute(
        device,
        "layout(set = 1, binding = 0) buffer Draws { uint words[]; } draws;
        layout(set = 1, binding = 1) buffer Count { uint count; };
        void main() { draws.words[0] = 6; draws.words[1] = 2; draws.words[4] = 1; count = 1; }",
    );
    let [red, green] = [RED, GREEN].map(|texel| {
        let image = device.image("paint", ImageDesc::new(COLOR, [1, 1])).unwrap();
        graph.write_image(&image, 0, 0, &texel.to_le_bytes());
        device.bind_group("material").texture("paint", &image, SamplerDesc::LINEAR_REPEAT).build()
    });
    let frame = graph.upload("frame", &[4.0f32]);
    graph.share("frame", frame);
    let corners = graph.upload("corners", &[[0.0f32, 0.0], [1.0, 0.0], [0.0, 1.0], [1.0, 1.0]]);
    let (quad, mut indices) =
        (graph.upload("quad", &[0u32, 1, 2, 2, 1, 3]), graph.buffer("indices", 24));
    graph.copy_buffer("copy", quad, &mut indices);
    let (mut draws, mut count) = (graph.buffer("draws", 60), graph.buffer("count", 4));
    graph.clear_buffer("clear", &mut draws, 0);
    graph
        .compute("cull", &write_draws)
        .modify("draws", &mut draws)
        .write("Count", &mut count)
        .dispatch([1, 1, 1]);

    let mut color = graph.image("color", ImageDesc::new(COLOR, [4, 1]));
    let mut depth = graph.image("depth", ImageDesc::new(DEPTH, [4, 1]));
    let pass = graph
        .raster("columns")
        .clear_color(&mut color, [0.0, 0.0, 1.0, 1.0])
        .clear_depth(&mut depth, 0.0);
    pass.vertices(corners).indices(indices).indirect(draws).indirect(count).commands(|commands| {
        commands.vertex_buffer(0, corners, 0);
        commands.index_buffer(indices);
        commands.bind_group(2, &red);
        commands.constants(0.75f32);
        commands.pipeline(&pipeline);
        commands.draw_indexed(0..6, 0, 0..2);
        commands.draw_indexed(0..6, 0, 3..3);
        commands.bind_group(2, &green);
        commands.constants(0.25f32);
        commands.draw_indexed_indirect_count(draws, 0, count, 0, 3);
    });
    let (colors, depths) = (graph.read_image(color), graph.read_image(depth));
    assert_eq!(colors.take(graph), None);
    finish(graph);

    assert_eq!(words(graph, &colors), [RED, RED, GREEN, BLUE]);
    assert_eq!(words(graph, &depths), [0.75f32, 0.75, 0.25, 0.0].map(f32::to_bits));
    let stats = graph.stats();
    assert_eq!([stats.draw_calls, stats.draws, stats.triangles, stats.dispatches], [2, 1, 4, 1]);
    assert_eq!(stats.uploaded_bytes, 8 + 4 + 32 + 24);
    let names: Vec<_> = stats.passes.iter().map(|pass| pass.name).collect();
    assert_eq!(names, ["uploads", "copy", "clear", "cull", "columns", "read back", "read back"]);
    assert!(stats.passes[4].gpu_ms > 0.0, "{stats:?}");
}

#[test]
fn direct_and_indirect_draws_meet_in_the_depth_test() {
    on_device(draw_columns);
}

#[test]
fn the_same_is_drawn_without_draw_indirect_count() {
    with_options(DeviceOptions::default().without_draw_indirect_count(), |device, graph| {
        assert!(!device.info().draw_indirect_count);
        draw_columns(device, graph);
    });
}

#[test]
fn culling_follows_the_pipeline_the_pass_and_the_winding() {
    on_device(|device, graph| {
        let white = "layout(location = 0) out vec4 color; void main() { color = vec4(1); }";
        let desc = fullscreen(white).color(COLOR, Blend::Replace).cull(vk::CullModeFlags::BACK);
        let pipeline = device.raster_pipeline("white", &desc).unwrap();
        let mut color = graph.image("color", ImageDesc::new(COLOR, [4, 1]));
        // The triangle runs clockwise on the screen.
        graph.raster("draw").clear_color(&mut color, [0.0; 4]).commands(|commands| {
            for pixel in 0..4 {
                match pixel {
                    1 => commands.front_face(vk::FrontFace::CLOCKWISE),
                    2 => commands.cull_mode(vk::CullModeFlags::FRONT),
                    3 => commands.cull_mode(vk::CullModeFlags::NONE),
                    _ => {}
                }
                commands.pipeline(&pipeline);
                commands.scissor([pixel, 0], [1, 1]);
                commands.draw(0..3, 0..1);
            }
        });
        let pixels = graph.read_image(color);
        finish(graph);
        assert_eq!(words(graph, &pixels), [0, u32::MAX, 0, u32::MAX]);
    });
}

#[test]
fn shadow_layers_are_compared_while_depth_is_tested_and_sampled() {
    on_device(|device, graph| {
        let fragment = "layout(set = 0, binding = 0) uniform sampler2DArrayShadow shadows;
            layout(set = 1, binding = 0) uniform sampler2D scene_depth;
            layout(location = 0) out vec4 color;
            float lit(float layer) { return texture(shadows, vec4(0.5, 0.5, layer, 0.5)); }
            void main() { color = vec4(lit(0), lit(1), texture(scene_depth, vec2(0.5)).r, 0); }";
        let desc = fullscreen(fragment).color(COLOR, Blend::Additive).depth(
            DEPTH,
            vk::CompareOp::GREATER,
            false,
        );
        let shade = device.raster_pipeline("shade", &desc).unwrap();

        let shadows = graph.image("shadows", ImageDesc::new(DEPTH, [4, 4]).layers(2));
        let mut depth = graph.image("depth", ImageDesc::new(DEPTH, [1, 1]));
        let mut color = graph.image("color", ImageDesc::new(COLOR, [1, 1]));
        graph.raster("near").clear_depth(&mut shadows.layer(0), 0.25).commands(|_| {});
        graph.raster("far").clear_depth(&mut shadows.layer(1), 0.75).commands(|_| {});
        graph.share_image("shadows", graph.latest(shadows), SamplerDesc::SHADOW);
        graph
            .raster("clear")
            .clear_color(&mut color, [0.0, 0.0, 0.0, 1.0])
            .clear_depth(&mut depth, 0.2)
            .commands(|_| {});
        graph
            .raster("shade")
            .color(&mut color)
            .depth_read_only(depth)
            .read("scene_depth", depth)
            .fullscreen(&shade);
        let pixels = graph.read_image(color);
        finish(graph);
        assert_eq!(pixels.take(graph).unwrap(), [255, 0, 51, 255]);
    });
}

#[test]
fn a_cube_written_by_compute_is_sampled_through_a_group_in_the_same_frame() {
    on_device(|device, graph| {
        let paint = compute(
            device,
            "layout(set = 1, binding = 0, rgba8) writeonly uniform image2DArray faces;
            void main() { imageStore(faces, ivec3(gl_GlobalInvocationID), vec4(gl_GlobalInvocationID.z / 255.0)); }",
        );
        let look = compute(
            device,
            "layout(set = 2, binding = 0) uniform samplerCube sky;
            layout(set = 1, binding = 0) buffer Seen { uint face; } seen;
            void main() { seen.face = uint(round(textureLod(sky, vec3(0, -1, 0), 0).r * 255)); }",
        );
        let desc = ImageDesc::new(COLOR, [2, 2]).cube().usage(vk::ImageUsageFlags::STORAGE);
        let sky = device.image("sky", desc).unwrap();
        let group =
            device.bind_group("sky").texture("sky", &sky, SamplerDesc::NEAREST_CLAMP).build();
        let look_down = |graph: &mut FrameGraph| {
            let mut seen = graph.buffer("seen", 4);
            graph.compute("look", &look).write("seen", &mut seen).commands(|commands| {
                commands.bind_group(2, &group);
                commands.dispatch([1, 1, 1]);
            });
            graph.read_buffer(seen)
        };
        let before = look_down(graph);
        let mut faces = graph.import_image("sky", &sky);
        graph.compute("paint", &paint).write("faces", &mut faces).dispatch_over(faces);
        let after = look_down(graph);
        graph.execute().unwrap();
        let next_frame = look_down(graph);
        finish(graph);
        assert_eq!([before, after, next_frame].map(|seen| words(graph, &seen)[0]), [0, 3, 3]);
    });
}

#[test]
fn an_indirect_dispatch_sees_uploads_of_any_length() {
    on_device(|device, graph| {
        let count = compute(
            device,
            "layout(set = 1, binding = 0) readonly buffer Items { uint items[]; };
            layout(set = 1, binding = 1) buffer Total { uint total; };
            void main() { atomicAdd(total, items.length()); }",
        );
        for length in [0, 1, 700_000, 3] {
            let (items, arguments) = (
                graph.upload("items", &vec![0u32; length]),
                graph.upload("arguments", &[9u32, 2, 1, 1]),
            );
            let mut total = graph.buffer("total", 4);
            graph.clear_buffer("clear", &mut total, 0);
            let pass =
                graph.compute("count", &count).read("Items", items).modify("Total", &mut total);
            pass.offer("unused", items)
                .indirect(arguments)
                .commands(|commands| commands.dispatch_indirect(arguments, 4));
            let total = graph.read_buffer(total);
            finish(graph);
            assert_eq!(words(graph, &total), [2 * length as u32]);
        }
        assert_eq!(graph.plans_compiled(), 1);
    });
}
