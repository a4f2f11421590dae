//! Declaring transient, imported and uploaded resources.

use bunraku_gpu::{self as gpu, ImageDesc, Part, SamplerDesc, vk};
use bytemuck::NoUninit;

use super::versions::CAME_WRITTEN;
use super::{Frame, Given, Intent, Physical};
use crate::handle::{Handle, Source};
use crate::shape::{Kind, Origin, Resource, WHOLE_BUFFER};
use crate::{Buffer, FrameGraph, Image, Misuse};

impl FrameGraph {
    /// Declares an image that lives for this frame. Its usage follows from the passes.
    pub fn image(&mut self, name: &'static str, desc: ImageDesc) -> Image {
        let desc = self.frame.checked(name, desc);
        Image {
            handle: self.frame.add(name, Kind::Image(desc), Origin::Transient, None, false),
            desc,
        }
    }

    /// Declares an image with the format, size, mips and layers that `model` covers.
    pub fn image_like(&mut self, name: &'static str, model: Image) -> Image {
        self.image(name, model.desc.of_part(model.handle.part))
    }

    /// Declares a buffer that lives for this frame.
    pub fn buffer(&mut self, name: &'static str, size: u64) -> Buffer {
        Buffer {
            handle: self.frame.add(name, Kind::Buffer(size), Origin::Transient, None, false),
            size,
        }
    }

    /// Brings a long-lived image into the frame. Writes to it are never culled. Importing it again
    /// gives its current version.
    pub fn import_image(&mut self, name: &'static str, image: &gpu::Image) -> Image {
        let (desc, physical) = (image.desc(), Physical::Image(image.clone()));
        Image { handle: self.frame.import(name, image.id(), Kind::Image(desc), physical), desc }
    }

    /// Brings a long-lived buffer into the frame, as [`FrameGraph::import_image`] does an image.
    pub fn import_buffer(&mut self, name: &'static str, buffer: &gpu::Buffer) -> Buffer {
        let (size, physical) = (buffer.size(), Physical::Buffer(buffer.clone()));
        Buffer { handle: self.frame.import(name, buffer.id(), Kind::Buffer(size), physical), size }
    }

    /// Brings in the window's image. Some pass must write it, and `execute` presents it.
    #[doc(hidden)]
    pub fn import_swapchain(&mut self, image: gpu::SwapchainImage) -> Image {
        let (desc, physical) = (image.image().desc(), Physical::Image(image.image().clone()));
        if self.frame.swapchain.replace(image).is_some() {
            let problem = "a frame presents one image: execute before importing another";
            self.frame.fail_in(
                "import_swapchain",
                "swapchain",
                Misuse::Refused(problem.to_owned()),
            );
        }
        let handle = self.frame.add(
            "swapchain",
            Kind::Image(desc),
            Origin::Swapchain,
            Some(physical),
            false,
        );
        Image { handle, desc }
    }

    /// Copies `data` to where this frame's passes can read it, as any kind of buffer.
    /// Uploads are no part of the frame's shape, so their number and sizes may change freely.
    pub fn upload<T: NoUninit>(&mut self, name: &'static str, data: &[T]) -> Buffer {
        let bytes: &[u8] = bytemuck::cast_slice(data);
        let upload = self.push_upload(name, bytes).unwrap_or_default();
        let handle =
            self.frame.handle(name, Source::Upload(self.frame.uploads.len() as u32), WHOLE_BUFFER);
        self.frame.uploads.push(upload);
        Buffer { handle, size: bytes.len() as u64 }
    }

    /// `None` for a headless graph, and after a failure, which the frame keeps.
    pub(super) fn push_upload(&mut self, name: &str, bytes: &[u8]) -> Option<gpu::Upload> {
        self.frame.uploaded_bytes += bytes.len() as u64;
        let pushed = self.executor.as_mut()?.uploads.push(name, bytes);
        pushed.map_err(|error| self.frame.keep_error(error.into())).ok()
    }

    /// The current version of the whole image that `image` is, or is a view of.
    pub fn latest(&self, mut image: Image) -> Image {
        (image.handle.part, image.handle.stamp) = (image.desc.whole(), self.frame.now());
        image
    }

    /// Gives `buffer` to every later pass whose shaders use `name` in set 0, in whatever version
    /// it has by then. Sharing a name again replaces it, and a pass that names it itself wins.
    pub fn share(&mut self, name: &'static str, buffer: Buffer) {
        self.frame.share(Given::new(name, buffer.handle, Intent::Read, SamplerDesc::LINEAR_CLAMP));
    }

    /// Shares an image, as [`FrameGraph::share`] does a buffer.
    pub fn share_image(&mut self, name: &'static str, image: Image, sampler: SamplerDesc) {
        self.frame.share(Given::new(name, image.handle, Intent::Read, sampler));
    }
}

impl Frame {
    /// `desc`, or after keeping its error a harmless one in its place.
    pub(crate) fn checked(&mut self, name: &str, desc: ImageDesc) -> ImageDesc {
        desc.check(name).map(|()| desc).unwrap_or_else(|error| {
            self.keep_error(error.into());
            ImageDesc::new(vk::Format::R8_UNORM, [1, 1])
        })
    }

    pub(super) fn handle(&self, name: &'static str, source: Source, part: Part) -> Handle {
        Handle { name, frame: self.id, source, part, stamp: self.now() }
    }

    pub(crate) fn add(
        &mut self,
        name: &'static str,
        kind: Kind,
        origin: Origin,
        physical: Option<Physical>,
        has_contents: bool,
    ) -> Handle {
        if let (Origin::Imported, Some(Physical::Image(image))) = (origin, &physical) {
            self.staging.include_if_new(image);
        }
        let kind = match (kind, origin) {
            (Kind::Buffer(_), Origin::Imported) => Kind::Buffer(0),
            _ => kind,
        };
        let resource = Resource { kind, origin, first_cell: self.stamps.len() };
        let handle = self.handle(
            name,
            Source::Resource(self.shape.resources.len() as u32),
            resource.whole(),
        );
        self.stamps.resize(resource.all_cells().end, if has_contents { CAME_WRITTEN } else { 0 });
        self.shape.resources.push(resource);
        self.labels.resources.push(name);
        self.imported.push(physical);
        handle
    }

    fn import(&mut self, name: &'static str, id: u64, kind: Kind, physical: Physical) -> Handle {
        match self.import_ids.binary_search_by_key(&id, |entry| entry.0) {
            Ok(at) => {
                let index = self.import_ids[at].1;
                self.handle(
                    name,
                    Source::Resource(index),
                    self.shape.resources[index as usize].whole(),
                )
            }
            Err(at) => {
                self.import_ids.insert(at, (id, self.shape.resources.len() as u32));
                self.add(name, kind, Origin::Imported, Some(physical), true)
            }
        }
    }

    fn share(&mut self, mut given: Given) {
        if let Err(problem) = self.check_current(&given.handle, false) {
            return self.fail_in("share", given.handle.name, problem);
        }
        given.handle.stamp = u32::MAX;
        self.shares.retain(|shared| shared.key != given.key);
        self.shares.push(given);
    }

    pub(super) fn check_swapchain_is_drawn(&mut self) {
        let is_undrawn =
            |it: &Resource| it.origin == Origin::Swapchain && self.stamps[it.first_cell] == 0;
        if self.swapchain.is_some() && self.shape.resources.iter().any(is_undrawn) {
            self.fail_in("present", "swapchain", Misuse::NeverWritten);
        }
    }
}
