//! From a posed skeleton to posed vertices and their bounds.

mod bounds;
mod deform;
mod dual_quaternion;
mod influences;
mod mesh;
mod palette;
mod skin;

pub use bounds::SkinBounds;
pub use deform::deform;
pub use influences::{Influence, Influences};
pub use mesh::{BindMesh, Binding, MorphDelta, MorphTarget};
pub use palette::Palette;
pub use skin::{Skin, SkinSlot, SkinningMethod};
