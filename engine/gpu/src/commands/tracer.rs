//! Builds the [trace](crate::trace) from an encoder's commands and bound state.

use std::collections::HashMap;

use ash::vk;

use super::descriptor::image_layout;
use super::{Attachment, BufferRange, Descriptor};
use crate::pipeline::SetLayout;
use crate::trace::{Access, Contents, Dependency, Event, Region, Target};
use crate::{Image, Part, Pipeline, Scope, is_depth_format};

type Bound = (Target, Region);

#[derive(Default)]
pub(super) struct Tracer {
    pub(super) events: Vec<Event>,
    pass: &'static str,
    work: Vec<Access>,
    /// What each set holds, by binding number.
    descriptors: HashMap<(vk::DescriptorSet, u32), Bound>,
    vertices: HashMap<u32, Bound>,
    indices: Option<Bound>,
    read_backs: Vec<Bound>,
}

fn bytes(range: BufferRange<'_>) -> Bound {
    (range.buffer.target().clone(), Region::Bytes(range.offset..range.offset + range.size))
}

fn texels(image: &Image, part: Part, layout: vk::ImageLayout) -> Bound {
    (image.target().clone(), Region::Texels(part, layout))
}

impl Tracer {
    pub(super) fn begin_pass(&mut self, name: &'static str) {
        self.end_work();
        self.pass = name;
    }

    pub(super) fn end_work(&mut self) {
        if !self.work.is_empty() {
            self.events.push(Event::Work(self.pass, std::mem::take(&mut self.work)));
        }
    }

    pub(super) fn barriers(&mut self, batch: Vec<Dependency>) {
        self.end_work();
        self.events.push(Event::Barriers(batch));
    }

    /// A transfer is checked against the others of its pass, since its bytes are known.
    pub(super) fn transfer(&mut self, log: impl FnOnce(&mut Self)) {
        self.end_work();
        log(self);
        self.end_work();
    }

    pub(super) fn buffer(&mut self, range: BufferRange<'_>, scope: Scope) {
        if scope.writes() && range.buffer.is_read_by_host() {
            self.read_backs.push(bytes(range));
        }
        self.touch(bytes(range), scope);
    }

    pub(super) fn image(
        &mut self,
        image: &Image,
        part: Part,
        layout: vk::ImageLayout,
        scope: Scope,
    ) {
        self.touch(texels(image, part, layout), scope);
    }

    /// Whether code that loads and stores needs the old contents is not known here.
    fn touch(&mut self, (target, region): Bound, scope: Scope) {
        let contents = Contents { needed: !scope.writes(), kept: true };
        let access = Access { target, region, scope, contents };
        if !self.work.contains(&access) {
            self.work.push(access);
        }
    }

    pub(super) fn attachment(&mut self, attachment: &Attachment<'_>) {
        let Attachment { image, part, layout, load, store, .. } = *attachment;
        let scope = match (is_depth_format(image.desc().format()), store) {
            (false, _) => Scope::COLOR,
            (true, vk::AttachmentStoreOp::NONE) => Scope::DEPTH_READ,
            (true, _) => Scope::DEPTH,
        };
        let needed = load == vk::AttachmentLoadOp::LOAD;
        let contents = Contents { needed, kept: store != vk::AttachmentStoreOp::DONT_CARE };
        let (target, region) = texels(image, part, layout);
        self.work.push(Access { target, region, scope, contents });
    }

    pub(super) fn fill_set(
        &mut self,
        set: vk::DescriptorSet,
        layout: &SetLayout,
        descriptors: &[Descriptor<'_>],
    ) {
        for (binding, descriptor) in layout.bindings.iter().zip(descriptors) {
            let bound = match *descriptor {
                Descriptor::Buffer(range) => bytes(range),
                Descriptor::Image(image, part, _) => {
                    texels(image, part, image_layout(binding.kind, image))
                }
            };
            self.descriptors.insert((set, binding.index), bound);
        }
    }

    pub(super) fn bind_vertices(&mut self, binding: u32, range: BufferRange<'_>) {
        self.vertices.insert(binding, bytes(range));
    }

    pub(super) fn bind_indices(&mut self, range: BufferRange<'_>) {
        self.indices = Some(bytes(range));
    }

    /// Logs a draw or dispatch: all that the pipeline's code uses of what is bound now.
    pub(super) fn run(
        &mut self,
        pipeline: &Pipeline,
        sets: &[vk::DescriptorSet],
        is_indexed: bool,
    ) {
        for binding in pipeline.interface().bindings() {
            if let Some(bound) = self.descriptors.get(&(sets[binding.set as usize], binding.index))
            {
                self.touch(bound.clone(), binding.scope);
            }
        }
        for stream in 0..pipeline.raster().map_or(0, |desc| desc.stream_count()) {
            if let Some(bound) = self.vertices.get(&stream) {
                self.touch(bound.clone(), Scope::VERTICES);
            }
        }
        if let Some(bound) = self.indices.clone().filter(|_| is_indexed) {
            self.touch(bound, Scope::INDICES);
        }
    }

    /// Semaphores order presentation, so only the layout and the contents are left to check.
    pub(super) fn present(&mut self, image: &Image) {
        self.begin_pass("present");
        self.image(image, image.desc().whole(), vk::ImageLayout::PRESENT_SRC_KHR, Scope::NONE);
    }

    pub(super) fn read_on_host(&mut self) {
        self.begin_pass("host");
        for bound in std::mem::take(&mut self.read_backs) {
            self.touch(bound, Scope::HOST_READ);
        }
        self.end_work();
    }
}
