//! Random frames run on the device and on a model in which each buffer, mip and layer is a number.

use std::collections::BTreeMap;

use bunraku_gpu::{self as gpu, Blend, ComputePipeline, Device, ImageDesc, RasterPipeline, vk};
use bunraku_graph::{Buffer, FrameGraph, Image, Readback};
use fastrand::Rng;

use crate::rig::{compute, fullscreen, on_device, words};

const FORMAT: vk::Format = vk::Format::R32_UINT;
const INPUTS: &str = "layout(set = 1, binding = 0) buffer A { uint words[]; } a;
    layout(set = 1, binding = 1) uniform usampler2D b;
    layout(push_constant) uniform Push { uint salt; };
    uint mixed(uint old) { return old * 7 + a.words[salt % 64] * 3 + texelFetch(b, ivec2(0), 0).r * 5 + salt; }\n";
const TO_BUFFER: &str = "layout(local_size_x = 16) in;
    layout(set = 1, binding = 2) buffer Target { uint words[]; } target;
    void main() { uint at = gl_GlobalInvocationID.x; target.words[at] = mixed(OLD(target.words[at])); }";
const TO_IMAGE: &str = "layout(set = 1, binding = 2, r32ui) uniform uimage2D target;
    void main() { ivec2 at = ivec2(gl_GlobalInvocationID); imageStore(target, at, uvec4(mixed(OLD(imageLoad(target, at).r)))); }";
/// An odd salt discards every pixel, which keeps what was loaded.
const TO_ATTACHMENT: &str = "layout(location = 0) out uint color;
    void main() { if (salt % 2 == 1) discard; color = mixed(0); }";

/// Of each pair, the first overwrites and the second modifies.
struct Pipelines {
    to_buffer: [ComputePipeline; 2],
    to_image: [ComputePipeline; 2],
    to_attachment: RasterPipeline,
}

/// Image, mip and layer.
type Cell = (usize, u32, u32);

/// Buffers 0 and 1 and image 0 live on from frame to frame, as do their values.
struct Program<'a> {
    rng: Rng,
    graph: &'a mut FrameGraph,
    pipelines: &'a Pipelines,
    buffers: Vec<Buffer>,
    images: Vec<Image>,
    buffer_values: BTreeMap<usize, u32>,
    image_values: BTreeMap<Cell, u32>,
    expected: Vec<(Readback, u32)>,
}

#[test]
fn random_frames_give_the_numbers_of_the_model() {
    on_device(|device, graph| {
        let pipelines = pipelines(device);
        let buffer = device.buffer("kept", 256).unwrap();
        let usage = vk::ImageUsageFlags::STORAGE | vk::ImageUsageFlags::COLOR_ATTACHMENT;
        let image =
            device.image("kept", ImageDesc::new(FORMAT, [8, 8]).mips(2).usage(usage)).unwrap();
        let (buffers, images, expected) = Default::default();
        let (buffer_values, image_values) =
            ([(1, 0)].into(), [((0, 0, 0), 0), ((0, 1, 0), 0)].into());
        let rng = Rng::with_seed(0);
        let mut program = Program {
            rng,
            graph,
            pipelines: &pipelines,
            buffers,
            images,
            buffer_values,
            image_values,
            expected,
        };
        for frame in 0..160 {
            // Shapes come back, so cached plans alternate in the same memory.
            program.rng.seed(frame / 8 * 8 + [0, 0, 1, 2, 0, 3, 1, 4][frame as usize % 8]);
            program.run_frame(frame as u32, &buffer, &image);
        }
        program.graph.wait().unwrap();
        assert_eq!(program.graph.plans_compiled(), 100);
        for (index, (readback, value)) in program.expected.iter().enumerate() {
            let found = words(program.graph, readback);
            assert!(
                found.iter().all(|word| word == value),
                "read-back {index}: {found:?} is not {value}"
            );
        }
    });
}

fn pipelines(device: &Device) -> Pipelines {
    let pair = |main| {
        ["0", "x"].map(|old| compute(device, &format!("#define OLD(x) {old}\n{INPUTS}{main}")))
    };
    let fragment = format!("{}{TO_ATTACHMENT}", INPUTS.replace("buffer A", "readonly buffer A"));
    let to_attachment =
        device.raster_pipeline("mix", &fullscreen(&fragment).color(FORMAT, Blend::Replace));
    Pipelines {
        to_buffer: pair(TO_BUFFER),
        to_image: pair(TO_IMAGE),
        to_attachment: to_attachment.unwrap(),
    }
}

impl Program<'_> {
    fn run_frame(&mut self, frame: u32, buffer: &gpu::Buffer, image: &gpu::Image) {
        self.graph.write_buffer(buffer, 0, bytemuck::cast_slice(&[frame; 64]));
        self.buffer_values.insert(0, frame);
        let mut history = self.graph.history_buffer("history", 256);
        assert_eq!(history.is_valid, frame > 0);
        self.buffers = vec![self.graph.import_buffer("kept", buffer), history.previous];
        self.images = vec![self.graph.import_image("kept", image)];
        for _ in 0..4 {
            self.buffers.push(self.graph.buffer("buffer", 256));
            let desc =
                ImageDesc::new(FORMAT, [8, 8]).mips(self.rng.u32(1..3)).layers(self.rng.u32(1..3));
            self.images.push(self.graph.image("image", desc));
        }
        for _ in 0..self.rng.usize(4..28) {
            self.add_pass();
        }
        let ((buffer, value), (cell, texel)) = (self.written_buffer(), self.written_cell());
        self.graph.copy_buffer("remember", self.buffers[buffer], &mut history.current);
        self.expected.push((self.graph.read_buffer(self.buffers[buffer]), value));
        self.expected.push((self.graph.read_image(self.view(cell)), texel));
        self.graph.execute().unwrap();
        self.buffer_values = [(1, value)].into();
        self.image_values.retain(|cell, _| cell.0 == 0);
    }

    fn written_buffer(&mut self) -> (usize, u32) {
        self.rng.choice(self.buffer_values.clone()).unwrap()
    }

    fn written_cell(&mut self) -> (Cell, u32) {
        self.rng.choice(self.image_values.clone()).unwrap()
    }

    fn view(&self, (image, mip, layer): Cell) -> Image {
        self.graph.latest(self.images[image]).mip(mip).layer(layer)
    }

    fn add_pass(&mut self) {
        let ((a, a_value), (b, b_value), salt) =
            (self.written_buffer(), self.written_cell(), self.rng.u32(..1000));
        let mixed = |old: u32| {
            [(old, 7), (a_value, 3), (b_value, 5)]
                .iter()
                .fold(salt, |sum, (it, by)| sum.wrapping_add(it.wrapping_mul(*by)))
        };
        let (source, sampled, keeps) = (self.buffers[a], self.view(b), self.rng.bool());
        let (to, image) =
            (self.rng.usize(..self.buffers.len()), self.rng.usize(..self.images.len()));
        let cell = (
            image,
            self.rng.u32(..self.images[image].mip_count()),
            self.rng.u32(..self.images[image].layer_count()),
        );
        let (mut view, graph) = (self.view(cell), &mut *self.graph);
        match self.rng.u32(0..8) {
            _ if to == a || cell == b => {}
            0..2 => {
                let old = self.buffer_values.get(&to).copied().filter(|_| keeps);
                let pass = graph
                    .compute("to buffer", &self.pipelines.to_buffer[usize::from(old.is_some())]);
                let (pass, target) = (
                    pass.read("a", source).read("b", sampled).constants(salt),
                    &mut self.buffers[to],
                );
                if old.is_some() {
                    pass.modify("target", target)
                } else {
                    pass.write("target", target)
                }
                .dispatch_threads([64, 1, 1]);
                self.buffer_values.insert(to, mixed(old.unwrap_or(0)));
            }
            2..4 => {
                let old = self.image_values.get(&cell).copied().filter(|_| keeps);
                let pass =
                    graph.compute("to image", &self.pipelines.to_image[usize::from(old.is_some())]);
                let pass = pass.read("a", source).read("b", sampled).constants(salt);
                if old.is_some() {
                    pass.modify("target", &mut view)
                } else {
                    pass.write("target", &mut view)
                }
                .dispatch_over(view);
                self.image_values.insert(cell, mixed(old.unwrap_or(0)));
            }
            4..6 if salt % 2 == 0 || self.image_values.contains_key(&cell) => {
                let pass = graph
                    .raster("to attachment")
                    .color(&mut view)
                    .read("a", source)
                    .read("b", sampled);
                pass.constants(salt).fullscreen(&self.pipelines.to_attachment);
                self.image_values.extend((salt % 2 == 0).then_some((cell, mixed(0))));
            }
            6 => {
                graph.blit("blit", sampled, &mut view);
                self.image_values.insert(cell, b_value);
            }
            _ => {
                graph.copy_buffer("copy", source, &mut self.buffers[to]);
                self.buffer_values.insert(to, a_value);
            }
        }
    }
}
