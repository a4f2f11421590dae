//! The frame graph of the Bunraku engine.
//!
//! Each frame, code declares passes and the resources that they use, naming each resource as the
//! shader does. [`FrameGraph::execute`] culls what nothing needs, lets transient resources share
//! memory, derives every barrier and layout, and records and submits the commands. The plan is
//! reused for as long as the frame keeps its shape.
//!
//! An effect is a function from handles to handles:
//!
//! ```
//! use bunraku_gpu::ComputePipeline;
//! use bunraku_graph::{FrameGraph, Image};
//!
//! fn blur(graph: &mut FrameGraph, pipeline: &ComputePipeline, source: Image, radius: f32) -> Image {
//!     let mut blurred = graph.image_like("blurred", source);
//!     graph
//!         .compute("blur", pipeline)
//!         .read("source", source)
//!         .write("target", &mut blurred)
//!         .constants(radius)
//!         .dispatch_over(blurred);
//!     blurred
//! }
//! ```
#![forbid(unsafe_code)]

mod check;
mod compile;
mod declare;
mod diagram;
mod error;
mod execute;
mod graph;
mod handle;
mod history;
mod outline;
mod plan_cache;
mod readback;
mod shape;
mod stats;

pub use declare::{ComputeCommands, ComputePass, RasterCommands, RasterPass};
pub use diagram::Diagram;
pub use error::{GraphError, Misuse};
pub use graph::FrameGraph;
pub use handle::{Buffer, Handle, Image, Resource};
pub use history::History;
pub use readback::{Arrived, Readback};
pub use stats::{FrameStats, PassTime};

// For the engine's other crates alone.
#[doc(hidden)]
pub use {
    declare::Tap,
    outline::{Mention, Outline, OutlinedPass, OutlinedResource},
};
