//! Images in memory and in files.

mod decode;
mod gif;
mod hdr;
mod ktx2;
mod rgba;

pub(crate) use decode::texels;
pub use gif::save_gif;
pub use hdr::HdrImage;
pub use rgba::Image;
