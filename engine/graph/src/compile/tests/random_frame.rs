//! Random, well-formed frames, declared through the public builders.

use bunraku_gpu::vk::{self, AccessFlags2 as Access, PipelineStageFlags2 as Stages};
use bunraku_gpu::{
    BindingKind, ComputePipeline, ImageDesc, Interface, RasterDesc, RasterPipeline, Scope, Shader,
};
use fastrand::Rng;

use crate::declare::Intent;
use crate::shape::{Kind, Origin, Shape};
use crate::{Buffer, FrameGraph, Image};

/// Every frame starts with the same outside resources: two buffers, two images, the swapchain.
pub(super) const OUTSIDE: usize = 5;
const NAMES: [&str; 4] = ["a", "b", "c", "d"];
const COLOR: vk::Format = vk::Format::R8G8B8A8_UNORM;
const DEPTH: vk::Format = vk::Format::D32_SFLOAT;

#[derive(Clone, Copy)]
enum Any {
    Buffer(usize),
    Image(Image),
}

struct Declarer {
    rng: Rng,
    graph: FrameGraph,
    buffers: Vec<Buffer>,
    images: Vec<Image>,
    /// The views that the pass being made has taken, which others must not overlap.
    taken: Vec<Image>,
}

pub(super) fn random_shape(seed: u64) -> Shape {
    let (buffers, images, taken) = Default::default();
    let mut it = Declarer {
        rng: Rng::with_seed(seed),
        graph: FrameGraph::headless(),
        buffers,
        images,
        taken,
    };
    it.declare_resources();
    for _ in 0..it.rng.usize(1..24) {
        it.taken.clear();
        match it.rng.u32(0..10) {
            0..4 => it.compute(),
            4..7 => it.raster(),
            _ => it.transfer(),
        }
    }
    it.finish()
}

macro_rules! bind {
    ($pass:ident, $self:ident, $bindings:ident) => {
        for (name, (intent, any)) in NAMES.into_iter().zip($bindings) {
            $pass = match (intent, any) {
                (Intent::Write, Any::Buffer(at)) => $pass.write(name, &mut $self.buffers[at]),
                (Intent::Modify, Any::Buffer(at)) => $pass.modify(name, &mut $self.buffers[at]),
                (_, Any::Buffer(at)) => $pass.read(name, $self.buffers[at]),
                (Intent::Write, Any::Image(mut view)) => $pass.write(name, &mut view),
                (Intent::Modify, Any::Image(mut view)) => $pass.modify(name, &mut view),
                (_, Any::Image(view)) => $pass.read(name, view),
            };
        }
    };
}

impl Declarer {
    fn declare_resources(&mut self) {
        let frame = &mut self.graph.frame;
        for _ in 0..2 {
            let handle =
                frame.add("imported buffer", Kind::Buffer(0), Origin::Imported, None, true);
            self.buffers.push(Buffer { handle, size: 4096 });
        }
        let any_use = !vk::ImageUsageFlags::empty();
        let outside = [
            (COLOR, 3, 2, Origin::Imported),
            (DEPTH, 1, 1, Origin::Imported),
            (COLOR, 1, 1, Origin::Swapchain),
        ];
        for (format, mips, layers, origin) in outside {
            let desc = ImageDesc::new(format, [32, 32]).mips(mips).layers(layers).usage(any_use);
            let handle = frame.add(
                "outside image",
                Kind::Image(desc),
                origin,
                None,
                origin == Origin::Imported,
            );
            self.images.push(Image { handle, desc });
        }
        for _ in 0..self.rng.usize(1..7) {
            self.buffers.push(self.graph.buffer("buffer", self.rng.u64(64..20_000)));
            let format = if self.rng.u32(0..4) == 0 { DEPTH } else { COLOR };
            let (mips, layers) =
                if self.rng.bool() { (1, 1) } else { (self.rng.u32(1..4), self.rng.u32(1..4)) };
            self.images.push(
                self.graph
                    .image("image", ImageDesc::new(format, [32, 32]).mips(mips).layers(layers)),
            );
        }
    }

    fn buffer(&mut self, must_be_written: bool) -> usize {
        let fits =
            |&at: &usize| !must_be_written || self.graph.frame.is_written(&self.buffers[at].handle);
        let fitting: Vec<_> = (0..self.buffers.len()).filter(fits).collect();
        self.rng.choice(fitting).unwrap()
    }

    /// A view that `fits`, and that the pass has not touched.
    fn view(
        &mut self,
        must_be_written: bool,
        one_mip: bool,
        fits: impl Fn(&Image) -> bool,
    ) -> Option<Image> {
        for _ in 0..12 {
            let mut view = self.graph.latest(*self.rng.choice(&self.images)?);
            if one_mip || self.rng.bool() {
                view = view.mip(self.rng.u32(..view.mip_count()));
            }
            if self.rng.bool() {
                view = view.layer(self.rng.u32(..view.layer_count()));
            }
            let clashes = |it: &Image| {
                it.handle.source == view.handle.source && it.handle.part.overlaps(&view.handle.part)
            };
            let has_contents = !must_be_written || self.graph.frame.is_written(&view.handle);
            if has_contents && fits(&view) && !self.taken.iter().any(clashes) {
                self.taken.push(view);
                return Some(view);
            }
        }
        None
    }

    fn bindings(&mut self, stages: &[Stages]) -> (Vec<(Intent, Any)>, Interface) {
        let (mut bindings, mut interface) = (Vec::new(), Interface::new([1, 1, 1]));
        for name in &NAMES[..self.rng.usize(1..=NAMES.len())] {
            let intent = self
                .rng
                .choice([Intent::Read, Intent::Read, Intent::Write, Intent::Modify])
                .unwrap();
            let (is_plain_read, array) = (
                intent == Intent::Read && self.rng.u32(0..3) > 0,
                vk::ImageViewType::TYPE_2D_ARRAY,
            );
            let view = self
                .rng
                .bool()
                .then(|| self.view(intent != Intent::Write, !is_plain_read, |_| true))
                .flatten();
            let storage = match intent {
                Intent::Write => Access::SHADER_STORAGE_WRITE,
                Intent::Modify => Access::SHADER_STORAGE_READ | Access::SHADER_STORAGE_WRITE,
                _ => Access::SHADER_STORAGE_READ,
            };
            let (kind, access) = match (view, is_plain_read) {
                (Some(_), true) => (BindingKind::SampledImage(array), Access::SHADER_SAMPLED_READ),
                (Some(_), false) => (BindingKind::StorageImage(array), storage),
                (None, true) => (BindingKind::UniformBuffer, Access::UNIFORM_READ),
                (None, false) => (BindingKind::StorageBuffer, storage),
            };
            bindings.push((
                intent,
                view.map_or_else(|| Any::Buffer(self.buffer(intent != Intent::Write)), Any::Image),
            ));
            interface = interface.with_binding(
                1,
                name,
                kind,
                Scope::new(*self.rng.choice(stages).unwrap(), access),
            );
        }
        (bindings, interface)
    }

    fn compute(&mut self) {
        let (bindings, interface) = self.bindings(&[Stages::COMPUTE_SHADER]);
        let arguments = self.buffer(true);
        let mut pass =
            self.graph.compute("compute", &ComputePipeline::stand_in("compute", interface));
        if self.rng.u32(0..4) == 0 {
            pass = pass.indirect(self.buffers[arguments]);
        }
        bind!(pass, self, bindings);
        pass.dispatch([1, 1, 1]);
    }

    fn raster(&mut self) {
        let (loads_color, depth_mode) = (self.rng.bool(), self.rng.u32(0..3));
        let Some(mut color) = self.view(loads_color, true, |view| view.format() == COLOR) else {
            return;
        };
        let extent = |view: &Image| (view.size(), view.layer_count());
        let depth = self.view(depth_mode > 0, true, |view| {
            view.format() == DEPTH && extent(view) == extent(&color)
        });
        let (vertex, fragment) = (Stages::VERTEX_SHADER, Stages::FRAGMENT_SHADER);
        let (bindings, interface) = self.bindings(&[vertex, fragment, vertex | fragment]);
        let (geometry, mut desc) = (self.buffer(true), RasterDesc::new(Shader::new("none", &[])));
        desc = desc.color(COLOR, bunraku_gpu::Blend::Additive);

        let mut pass = self.graph.raster("raster");
        pass = if loads_color {
            pass.color(&mut color)
        } else {
            pass.clear_color(&mut color, [0.0; 4])
        };
        if let Some(mut depth) = depth {
            desc = desc.depth(DEPTH, vk::CompareOp::GREATER, depth_mode < 2);
            pass = match depth_mode {
                0 => pass.clear_depth(&mut depth, 0.0),
                1 => pass.depth(&mut depth),
                _ => pass.depth_read_only(depth),
            };
        }
        pass = match self.rng.u32(0..5) {
            0 => pass.vertices(self.buffers[geometry]),
            1 => pass.indices(self.buffers[geometry]),
            2 => pass.indirect(self.buffers[geometry]),
            _ => pass,
        };
        bind!(pass, self, bindings);
        pass.fullscreen(&RasterPipeline::stand_in("raster", &desc, interface));
    }

    fn transfer(&mut self) {
        let (from, to) = (self.buffer(true), self.buffer(false));
        if self.rng.bool() {
            let Some(from) = self.view(true, true, |_| true) else { return };
            let alike = |view: &Image| {
                (view.format(), view.layer_count()) == (from.format(), from.layer_count())
            };
            if let Some(mut to) = self.view(false, true, alike) {
                self.graph.blit("blit", from, &mut to);
            }
        } else if from != to && self.buffers[from].size <= self.buffers[to].size {
            self.graph.copy_buffer("copy", self.buffers[from], &mut self.buffers[to]);
        } else {
            self.graph.clear_buffer("clear", &mut self.buffers[to], 0);
        }
    }

    fn finish(mut self) -> Shape {
        self.taken.clear();
        for _ in 0..self.rng.usize(0..3) {
            let buffer = self.buffer(true);
            drop(self.graph.read_buffer(self.buffers[buffer]));
            drop(self.view(true, true, |_| true).map(|view| self.graph.read_image(view)));
        }
        let mut window = self.graph.latest(self.images[2]);
        if !self.graph.frame.is_written(&window.handle) {
            self.graph.raster("present").clear_color(&mut window, [0.0; 4]).commands(|_| {});
        }
        self.graph.frame.seal().unwrap();
        self.graph.frame.shape
    }
}
