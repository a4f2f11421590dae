//! Images and their cached views.

use std::any::Any;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use ash::vk;
use gpu_allocator::MemoryLocation;
use parking_lot::Mutex;

use super::{ImageDesc, Memory, Part, unique_id};
use crate::Device;
use crate::device::{Context, Owned};
use crate::error::{GpuError, Result};
use crate::trace::Target;

/// A counted handle to an image.
#[derive(Clone)]
pub struct Image(Arc<Inner>);

struct Inner {
    views: Mutex<Vec<View>>,
    raw: vk::Image,
    desc: ImageDesc,
    features: vk::FormatFeatureFlags,
    is_initialized: AtomicBool,
    target: Target,
    context: Arc<Context>,
    /// Keeps `raw` alive: the object with its memory, or a swapchain.
    _owner: Owner,
}

type View = ((Part, vk::ImageViewType), Owned<vk::ImageView>);
type Owner = Arc<dyn Any + Send + Sync>;

impl Device {
    /// Makes a device-local image. The frame graph zeroes it if it is used before it is written.
    pub fn image(&self, name: &str, desc: ImageDesc) -> Result<Image> {
        self.create_image(name, desc, None)
    }

    /// Makes an image with exactly `usage` at `offset` in `memory`, where it may overlap others.
    #[doc(hidden)]
    pub fn image_in(
        &self,
        name: &str,
        mut desc: ImageDesc,
        usage: vk::ImageUsageFlags,
        memory: &Memory,
        offset: u64,
    ) -> Result<Image> {
        desc.usage = usage;
        self.create_image(name, desc, Some((memory, offset)))
    }

    /// What [`Device::image_in`] needs of its memory. `name` is for errors.
    #[doc(hidden)]
    pub fn image_requirements(
        &self,
        name: &str,
        mut desc: ImageDesc,
        usage: vk::ImageUsageFlags,
    ) -> Result<vk::MemoryRequirements> {
        desc.usage = usage;
        let info = self.supported_image(name, desc)?;
        let query = vk::DeviceImageMemoryRequirements::default().create_info(&info);
        let mut answer = vk::MemoryRequirements2::default();
        // SAFETY: the device supports the image that `info` describes.
        unsafe { self.context.raw.get_device_image_memory_requirements(&query, &mut answer) };
        answer.memory_requirements.memory_type_bits &= self.context.local_memory_types;
        Ok(answer.memory_requirements)
    }

    /// The uses that images of this format can have.
    #[doc(hidden)]
    pub fn supported_usage(&self, format: vk::Format) -> vk::ImageUsageFlags {
        use vk::{FormatFeatureFlags as Feature, ImageUsageFlags as Usage};
        let features = self.context.format_features(format);
        [
            (Feature::SAMPLED_IMAGE, Usage::SAMPLED),
            (Feature::STORAGE_IMAGE, Usage::STORAGE),
            (Feature::COLOR_ATTACHMENT, Usage::COLOR_ATTACHMENT),
            (Feature::DEPTH_STENCIL_ATTACHMENT, Usage::DEPTH_STENCIL_ATTACHMENT),
            (Feature::TRANSFER_SRC, Usage::TRANSFER_SRC),
            (Feature::TRANSFER_DST, Usage::TRANSFER_DST),
        ]
        .into_iter()
        .filter(|(feature, _)| features.contains(*feature))
        .fold(Usage::empty(), |all, (_, usage)| all | usage)
    }

    fn supported_image(&self, name: &str, desc: ImageDesc) -> Result<vk::ImageCreateInfo<'static>> {
        desc.check(name)?;
        let (context, info) = (&self.context, desc.create_info());
        let unsupported = || {
            let (format, usage) = (info.format, info.usage);
            let problem =
                format!("the device cannot use {format:?} for {usage:?}: choose another format");
            GpuError::invalid(name, problem)
        };
        if !self.supported_usage(info.format).contains(info.usage) {
            return Err(unsupported());
        }
        // SAFETY: a query about a well-formed description.
        let limits = unsafe {
            context.instance.raw.get_physical_device_image_format_properties(
                context.physical,
                info.format,
                info.image_type,
                info.tiling,
                info.usage,
                info.flags,
            )
        }
        .map_err(|_| unsupported())?;
        let (size, layers) = (desc.mip_extent(0), info.array_layers);
        // Some formats go beyond what the device can draw to, or promises for all.
        let side = match info.image_type {
            vk::ImageType::TYPE_3D => self.info().max_volume_size,
            _ => self.info().max_image_size,
        };
        let vk::Extent3D { width, height, depth } = limits.max_extent;
        let most = [width, height, depth].map(|it| it.min(side));
        let most_layers =
            limits.max_array_layers.min(context.properties.limits.max_image_array_layers);
        if (0..3).any(|axis| size[axis] > most[axis]) || layers > most_layers {
            let problem = format!(
                "{size:?} texels in {layers} layers pass the device's limit of {most:?} in \
                 {most_layers}: make it smaller"
            );
            return Err(GpuError::invalid(name, problem));
        }
        context.refuse_if_too_large(name, desc.layer_bytes(0).saturating_mul(layers.into()))?;
        Ok(info)
    }

    fn create_image(
        &self,
        name: &str,
        desc: ImageDesc,
        place: Option<(&Memory, u64)>,
    ) -> Result<Image> {
        let (context, info) = (&self.context, self.supported_image(name, desc)?);
        // SAFETY: the device supports the image that `info` describes.
        let object = context.own(name, unsafe { context.raw.create_image(&info, None) })?;
        // SAFETY: the image is alive.
        let needed = unsafe { context.raw.get_image_memory_requirements(object.raw) };
        let (memory, offset) = match place {
            Some((memory, offset)) => (memory.clone(), offset),
            None => (Memory::allocate(context, name, needed, MemoryLocation::GpuOnly, false)?, 0),
        };
        let (raw_memory, raw_offset, target) = memory.place(name, &needed, offset)?;
        // SAFETY: `place` checked the size, alignment and type, and the image keeps the memory.
        let bound = unsafe { context.raw.bind_image_memory(object.raw, raw_memory, raw_offset) };
        context.check(bound, "binding an image's memory")?;
        Ok(Image::new(context, object.raw, desc, target, Arc::new((object, memory))))
    }
}

impl Image {
    fn new(
        context: &Arc<Context>,
        raw: vk::Image,
        desc: ImageDesc,
        target: Target,
        owner: Owner,
    ) -> Self {
        Self(Arc::new(Inner {
            views: Mutex::default(),
            raw,
            desc,
            features: context.format_features(desc.format()),
            is_initialized: AtomicBool::new(false),
            target,
            context: context.clone(),
            _owner: owner,
        }))
    }

    pub(crate) fn of_swapchain(
        context: &Arc<Context>,
        raw: vk::Image,
        desc: ImageDesc,
        owner: Owner,
    ) -> Self {
        let target =
            Target { id: unique_id(), name: "swapchain".into(), memory: unique_id(), bytes: 0..1 };
        Self::new(context, raw, desc, target, owner)
    }

    /// Its format, size, mips and layers.
    pub fn desc(&self) -> ImageDesc {
        self.0.desc
    }

    /// The name that it was made with.
    pub fn name(&self) -> &str {
        &self.0.target.name
    }

    /// The same for all handles to this image, and for no other image or buffer.
    #[doc(hidden)]
    pub fn id(&self) -> u64 {
        self.0.target.id
    }

    /// Whether a submitted frame has put it in [`ImageDesc::read_layout`].
    #[doc(hidden)]
    pub fn is_initialized(&self) -> bool {
        self.0.is_initialized.load(Relaxed)
    }

    /// Records that a submitted frame has put it in [`ImageDesc::read_layout`].
    #[doc(hidden)]
    pub fn mark_initialized(&self) {
        self.0.is_initialized.store(true, Relaxed);
    }

    /// What the device can do with its format.
    #[doc(hidden)]
    pub fn format_features(&self) -> vk::FormatFeatureFlags {
        self.0.features
    }

    pub(crate) fn is_filterable(&self) -> bool {
        self.0.features.contains(vk::FormatFeatureFlags::SAMPLED_IMAGE_FILTER_LINEAR)
    }

    pub(crate) fn raw(&self) -> vk::Image {
        self.0.raw
    }

    pub(crate) fn target(&self) -> &Target {
        &self.0.target
    }

    /// The view lives as long as the image.
    pub(crate) fn view(&self, part: Part, kind: vk::ImageViewType) -> Result<vk::ImageView> {
        let Inner { views, desc, context, .. } = &*self.0;
        let mut views = views.lock();
        if let Some((_, view)) = views.iter().find(|(key, _)| *key == (part, kind)) {
            return Ok(view.raw);
        }
        if !desc.contains(part) || !desc.can_view(part, kind) {
            let problem =
                format!("it cannot be bound as {kind:?}: change the shader's type or the image");
            return Err(GpuError::invalid(self.name(), problem));
        }
        let info = vk::ImageViewCreateInfo::default()
            .image(self.raw())
            .view_type(kind)
            .format(desc.format())
            .subresource_range(desc.subresources(part).aspect_mask(desc.main_aspect()));
        // SAFETY: the image has this part and allows this type of view.
        let view =
            context.own(self.name(), unsafe { context.raw.create_image_view(&info, None) })?;
        let raw = view.raw;
        views.push(((part, kind), view));
        Ok(raw)
    }
}

impl std::fmt::Debug for Image {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(formatter, "Image({}, {:?})", self.name(), self.desc())
    }
}
