//! Pipeline barriers.

use ash::vk::{self, AccessFlags2 as Access, PipelineStageFlags2 as Stages};
use smallvec::SmallVec;

use super::Encoder;
use crate::trace::Dependency;
use crate::{Image, Part};

/// Pipeline stages and the ways in which they access memory: one side of a barrier.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct Scope {
    /// The stages.
    pub stages: Stages,
    /// The kinds of access.
    pub access: Access,
}

const WRITES: Access = Access::from_raw(
    Access::SHADER_STORAGE_WRITE.as_raw()
        | Access::COLOR_ATTACHMENT_WRITE.as_raw()
        | Access::DEPTH_STENCIL_ATTACHMENT_WRITE.as_raw()
        | Access::TRANSFER_WRITE.as_raw()
        | Access::MEMORY_WRITE.as_raw(),
);

impl Scope {
    /// No stage and no access.
    pub const NONE: Self = Self::new(Stages::NONE, Access::NONE);
    /// Every write of every command.
    pub const ALL_WRITES: Self = Self::new(Stages::ALL_COMMANDS, Access::MEMORY_WRITE);
    /// Every read and write of every command.
    pub const ALL: Self = Self::ALL_WRITES.and(Access::MEMORY_READ);
    /// The source of a copy or blit.
    pub const TRANSFER_READ: Self = Self::new(Stages::ALL_TRANSFER, Access::TRANSFER_READ);
    /// The destination of a copy, blit or clear.
    pub const TRANSFER_WRITE: Self = Self::new(Stages::ALL_TRANSFER, Access::TRANSFER_WRITE);
    /// The host, reading back.
    pub const HOST_READ: Self = Self::new(Stages::HOST, Access::HOST_READ);
    /// A vertex buffer.
    pub const VERTICES: Self =
        Self::new(Stages::VERTEX_ATTRIBUTE_INPUT, Access::VERTEX_ATTRIBUTE_READ);
    /// An index buffer.
    pub const INDICES: Self = Self::new(Stages::INDEX_INPUT, Access::INDEX_READ);
    /// The arguments or count of an indirect command.
    pub const INDIRECT: Self = Self::new(Stages::DRAW_INDIRECT, Access::INDIRECT_COMMAND_READ);
    /// A colour attachment, which loads and blends read.
    pub const COLOR: Self =
        Self::new(Stages::COLOR_ATTACHMENT_OUTPUT, Access::COLOR_ATTACHMENT_READ)
            .and(Access::COLOR_ATTACHMENT_WRITE);
    /// A depth attachment that is only tested.
    pub const DEPTH_READ: Self = Self::new(
        Stages::from_raw(
            Stages::EARLY_FRAGMENT_TESTS.as_raw() | Stages::LATE_FRAGMENT_TESTS.as_raw(),
        ),
        Access::DEPTH_STENCIL_ATTACHMENT_READ,
    );
    /// A depth attachment that is tested and written.
    pub const DEPTH: Self = Self::DEPTH_READ.and(Access::DEPTH_STENCIL_ATTACHMENT_WRITE);

    /// Pairs stages with kinds of access.
    pub const fn new(stages: Stages, access: Access) -> Self {
        Self { stages, access }
    }

    /// Adds kinds of access.
    #[must_use]
    pub const fn and(self, access: Access) -> Self {
        Self::new(self.stages, Access::from_raw(self.access.as_raw() | access.as_raw()))
    }

    /// The same stages with only the kinds of access that write.
    #[must_use]
    #[inline]
    pub fn only_writes(self) -> Self {
        Self::new(self.stages, self.access & WRITES)
    }

    /// Whether any of its kinds of access writes.
    #[inline]
    pub fn writes(self) -> bool {
        self.access.intersects(WRITES)
    }

    /// Whether it has all the stages and kinds of access of `other`.
    #[inline]
    pub fn contains(self, other: Self) -> bool {
        self.stages.contains(other.stages) && self.access.contains(other.access)
    }
}

impl std::ops::BitOrAssign for Scope {
    #[inline]
    fn bitor_assign(&mut self, other: Self) {
        self.stages |= other.stages;
        self.access |= other.access;
    }
}

/// A dependency over all memory, or over part of one image.
#[derive(Debug, Clone, Copy)]
pub struct Barrier<'a> {
    /// What must be done first.
    pub src: Scope,
    /// What waits for it.
    pub dst: Scope,
    /// The image, if the barrier is limited to one.
    pub image: Option<Transition<'a>>,
}

/// The image of a [`Barrier`], with its layouts, which may be equal.
#[derive(Debug, Clone, Copy)]
pub struct Transition<'a> {
    /// The image.
    pub image: &'a Image,
    /// Its mips and layers.
    pub part: Part,
    /// The layout before; `UNDEFINED` discards the contents.
    pub old: vk::ImageLayout,
    /// The layout after.
    pub new: vk::ImageLayout,
}

impl<'a> Encoder<'a> {
    /// Records the barriers as one command, and returns how many it holds: memory barriers
    /// between the same stages become one.
    pub fn barriers(&mut self, barriers: impl IntoIterator<Item = Barrier<'a>>) -> usize {
        let mut batch = SmallVec::<[Barrier<'a>; 32]>::new();
        for new in barriers {
            let stages = |barrier: &Barrier<'_>| (barrier.src.stages, barrier.dst.stages);
            let merges = |old: &Barrier<'_>| {
                old.image.is_none() && new.image.is_none() && stages(old) == stages(&new)
            };
            match batch.iter_mut().find(|old| merges(old)) {
                Some(old) => {
                    old.src |= new.src;
                    old.dst |= new.dst;
                }
                None => batch.push(new),
            }
        }
        if batch.is_empty() {
            return 0;
        }
        let memory: SmallVec<[_; 8]> = batch.iter().filter_map(Barrier::for_memory).collect();
        let images: SmallVec<[_; 32]> = batch.iter().filter_map(Barrier::for_image).collect();
        let info =
            vk::DependencyInfo::default().memory_barriers(&memory).image_memory_barriers(&images);
        let (device, commands) = self.vulkan();
        // SAFETY: the buffer is recording, and the images are borrowed until it is submitted.
        unsafe { device.cmd_pipeline_barrier2(commands, &info) };
        self.trace(|tracer| tracer.barriers(batch.iter().map(Barrier::for_trace).collect()));
        batch.len()
    }
}

impl Barrier<'_> {
    fn for_memory(&self) -> Option<vk::MemoryBarrier2<'static>> {
        let barrier = vk::MemoryBarrier2::default()
            .src_stage_mask(self.src.stages)
            .src_access_mask(self.src.access)
            .dst_stage_mask(self.dst.stages)
            .dst_access_mask(self.dst.access);
        self.image.is_none().then_some(barrier)
    }

    fn for_image(&self) -> Option<vk::ImageMemoryBarrier2<'static>> {
        let Transition { image, part, old, new } = self.image?;
        let barrier = vk::ImageMemoryBarrier2::default()
            .src_stage_mask(self.src.stages)
            .src_access_mask(self.src.access)
            .dst_stage_mask(self.dst.stages)
            .dst_access_mask(self.dst.access)
            .old_layout(old)
            .new_layout(new)
            .src_queue_family_index(vk::QUEUE_FAMILY_IGNORED)
            .dst_queue_family_index(vk::QUEUE_FAMILY_IGNORED)
            .image(image.raw())
            .subresource_range(image.desc().subresources(part));
        Some(barrier)
    }

    fn for_trace(&self) -> Dependency {
        let image = self.image.map(|it| (it.image.target().clone(), it.part, it.old, it.new));
        Dependency { src: self.src, dst: self.dst, image }
    }
}
