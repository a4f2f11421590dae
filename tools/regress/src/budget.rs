//! What a frame may cost. These are counts, so they hold on a machine of any speed.

use bunraku::FrameStats;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

/// A number for some or all of the counts.
pub(crate) type Counts = BTreeMap<Count, u64>;

/// A figure of [`FrameStats`] that a case can limit.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Count {
    /// Non-empty draws in all passes.
    Draws,
    /// Calls that draw, each of which may hold many draws.
    DrawCalls,
    /// Dispatches of compute shaders.
    Dispatches,
    /// Vertices that the compute pass skinned.
    SkinnedVertices,
    /// Triangles in all passes.
    Triangles,
    /// Barriers recorded.
    Barriers,
    /// Bytes of device memory in use.
    GpuMemoryBytes,
    /// Bytes sent to the device.
    UploadedBytes,
}

impl Count {
    /// Its key in a case's `[budget]`.
    pub fn name(self) -> &'static str {
        match self {
            Self::Draws => "draws",
            Self::DrawCalls => "draw_calls",
            Self::Dispatches => "dispatches",
            Self::SkinnedVertices => "skinned_vertices",
            Self::Triangles => "triangles",
            Self::Barriers => "barriers",
            Self::GpuMemoryBytes => "gpu_memory_bytes",
            Self::UploadedBytes => "uploaded_bytes",
        }
    }
}

pub(crate) fn counts_of(frame: &FrameStats) -> Counts {
    Counts::from([
        (Count::Draws, frame.draws),
        (Count::DrawCalls, frame.draw_calls),
        (Count::Dispatches, frame.dispatches),
        (Count::SkinnedVertices, frame.skinned_vertices),
        (Count::Triangles, frame.triangles),
        (Count::Barriers, frame.barriers),
        (Count::GpuMemoryBytes, frame.gpu_memory_bytes),
        (Count::UploadedBytes, frame.uploaded_bytes),
    ])
}
