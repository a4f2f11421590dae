//! Takes the client's place in a build without Tracy, where nothing reaches these functions.

use crate::{GpuSpan, Label};
use std::{num::NonZeroU64, panic::Location};

pub(crate) enum Span {}

pub(super) fn start() {}

pub(super) fn stop() {}

pub(super) fn is_connected() -> bool {
    false
}

pub(crate) fn open(_: Label, _: &Location<'_>) -> Option<Span> {
    None
}

pub(crate) fn frame_mark() {}

pub(crate) fn plot(_: &'static str, _: f64, _: bool) {}

pub(crate) fn gpu_pass(_: GpuSpan) {}

pub(crate) fn allocate(_: u64) -> Option<NonZeroU64> {
    None
}

pub(crate) fn free(_: NonZeroU64) {}
