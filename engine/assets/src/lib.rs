//! Model and image importers for the Bunraku engine: files in, checked plain data out.
//!
//! [`Model::load`] reads a file; [`ModelBuilder`] and [`MeshData`] make the same data from code.
//! Nothing here knows of the GPU.
//!
//! ```
//! use bunraku_assets::{Material, MeshData, Model};
//!
//! let ball = Model::from_mesh("ball", MeshData::sphere(0.5).build()?, Material::default());
//! let levels = ball.meshes()[0].levels();
//! assert!(levels[1].index_count < levels[0].index_count);
//! # Ok::<(), bunraku_assets::AssetError>(())
//! ```

#![forbid(unsafe_code)]

mod disk_cache;
mod error;
mod files;
mod import;
mod levels;
mod light;
mod limits;
mod material;
mod mesh;
mod model;
mod picture;

#[doc(hidden)]
pub use bunraku_anim::whole_file::end_writing;
pub use disk_cache::made_once;
pub use error::{AssetError, AssetErrorKind};
pub use files::{pack_folder, read_file, write_file};
pub use levels::{Level, MAX_LEVELS};
pub use light::{Light, LightKind};
pub use material::{AlphaMode, Material, Sampling, TextureMap, Wrap};
pub use mesh::{Mesh, MeshData};
pub use model::{Model, ModelBuilder, Part};
pub use picture::{HdrImage, Image, save_gif};
