//! Memory and what lives in it: buffers, images, uploads and read-backs; and samplers.

mod buffer;
mod format;
mod image;
mod image_desc;
mod memory;
mod sampler;
mod upload;

pub use buffer::{Buffer, ReadbackBuffer};
pub use format::is_depth_format;
pub use image::Image;
pub use image_desc::{ImageDesc, Part};
pub use memory::Memory;
pub(crate) use memory::unique_id;
pub use sampler::SamplerDesc;
pub(crate) use sampler::Samplers;
pub use upload::{Upload, UploadRing};
