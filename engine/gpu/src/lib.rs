//! A safe layer over Vulkan for the Bunraku engine.
//!
//! Every object is a counted handle whose last drop defers destruction until the device has
//! finished with it. This crate owns lifetimes, limits and descriptors. It does not order GPU
//! work: barriers come from `bunraku-graph`, which is what most code should use.
//!
//! ```no_run
//! use bunraku_gpu::{Device, DeviceOptions};
//!
//! let device = Device::new(&DeviceOptions::default())?;
//! let vertices = device.buffer("vertices", 1 << 20)?;
//! println!("{} bytes on {}", vertices.size(), device.info().name);
//! # Ok::<(), bunraku_gpu::GpuError>(())
//! ```
#![allow(unsafe_code)]

mod commands;
mod device;
mod error;
mod pipeline;
mod reflect;
mod resource;
#[doc(hidden)]
pub mod trace;
mod window;

pub use ash::vk;
pub use bunraku_shaders::Shader;
#[doc(hidden)]
pub use {bunraku_shaders::ShaderSource, pipeline::ShaderEdits};

pub use device::{
    Audit, Device, DeviceInfo, DeviceOptions, DeviceReport, Fault, MemoryReport, Survey, Usage,
    survey,
};
pub use error::GpuError;
pub use pipeline::{
    BindGroup, BindGroupBuilder, Blend, ComputePipeline, Pipeline, RasterDesc, RasterPipeline,
};
pub use reflect::{BindingKind, MAX_PUSH_BYTES};
pub use resource::{Buffer, Image, ImageDesc, Part, SamplerDesc};

// For the engine's other crates alone.
#[doc(hidden)]
pub use {
    commands::{
        Attachment, Barrier, BufferRange, CommandList, Descriptor, DescriptorSet, Encoder, Scope,
        Transition,
    },
    reflect::{Binding, Interface, SET_COUNT},
    resource::{Memory, ReadbackBuffer, Upload, UploadRing, is_depth_format},
    window::{Swapchain, SwapchainImage},
};
