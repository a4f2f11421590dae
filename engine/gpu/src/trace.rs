//! A log of the barriers and memory accesses that were really recorded, for a hazard checker.
//!
//! With validation on, an [`Encoder`](crate::Encoder) derives these events from the arguments of
//! each Vulkan command and from what is bound at each draw and dispatch.

use std::ops::Range;
use std::sync::Arc;

use ash::vk;

use crate::{Part, Scope};

/// A buffer or image, and where it lives.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Target {
    /// Unique to the resource.
    pub id: u64,
    /// For messages.
    pub name: Arc<str>,
    /// Unique to the allocation.
    pub memory: u64,
    /// The resource's place in that allocation.
    pub bytes: Range<u64>,
}

/// The piece of a [`Target`] that a command touches.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Region {
    /// Bytes of a buffer.
    Bytes(Range<u64>),
    /// Mips and layers of an image, and the layout that the command expects.
    Texels(Part, vk::ImageLayout),
}

/// What an access means for the contents.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Contents {
    /// The result depends on what was there.
    pub needed: bool,
    /// What is there afterwards is defined: false for an attachment that is not stored.
    pub kept: bool,
}

/// One command's use of one resource.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Access {
    /// The resource.
    pub target: Target,
    /// The piece of it.
    pub region: Region,
    /// In which stages and how.
    pub scope: Scope,
    /// What happens to the contents.
    pub contents: Contents,
}

/// One barrier of a batch.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Dependency {
    /// What must be done first.
    pub src: Scope,
    /// What waits for it.
    pub dst: Scope,
    /// For an image barrier: the image, its part, and the old and the new layout.
    pub image: Option<(Target, Part, vk::ImageLayout, vk::ImageLayout)>,
}

/// One entry of a trace.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Event {
    /// The barriers of one `vkCmdPipelineBarrier2`.
    Barriers(Vec<Dependency>),
    /// The accesses of one copy, or of the draws or dispatches of one pass, with the pass's name.
    /// A pass promises that its own commands do not race, so they are not checked against each other.
    Work(&'static str, Vec<Access>),
}
