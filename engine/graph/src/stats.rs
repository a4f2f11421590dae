//! What a frame did.

/// The counts and times of one finished frame.
#[derive(Debug, Clone, Default, PartialEq, serde::Serialize)]
#[non_exhaustive]
pub struct FrameStats {
    /// Draw commands given to Vulkan, direct and indirect.
    pub draw_calls: u64,
    /// Direct draws, none of them empty. What is inside an indirect draw only the GPU knows.
    pub draws: u64,
    /// The triangles of the direct draws, in all instances.
    pub triangles: u64,
    /// Compute dispatches.
    pub dispatches: u64,
    /// Memory and image barriers.
    pub barriers: u64,
    /// Bytes that went through the upload ring.
    pub uploaded_bytes: u64,
    /// The passes that ran, in order. Staged writes come first, as `uploads`.
    pub passes: Vec<PassTime>,
}

/// How long one pass took on the device.
#[derive(Debug, Clone, Copy, PartialEq, serde::Serialize)]
#[non_exhaustive]
pub struct PassTime {
    /// The pass's name.
    pub name: &'static str,
    /// Milliseconds from the end of the pass before it to its own end.
    pub gpu_ms: f64,
}
