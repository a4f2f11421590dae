//! Bunraku's renderer: a scene that lives on the GPU, and the passes that cull, skin, light and
//! finish it. It knows nothing of entities; the `bunraku` crate feeds it what changed.
#![forbid(unsafe_code)]

mod camera;
mod error;
mod extension;
mod frame;
mod layout;
mod passes;
mod renderer;
mod scene;
mod settings;
mod sky;
mod stats;

pub use camera::{Projection, Viewpoint};
pub use error::RenderError;
pub use extension::{
    COLOR_FORMAT, DEPTH_FORMAT, FrameTargets, MARK_FORMAT, Marks, RenderPoint, SHADOW_FORMAT,
};
pub use passes::lights::{MAX_POINT_LIGHTS, PointLight};
pub use passes::spots::{MAX_SPOT_LIGHTS, SpotLight};
pub use scene::{MaterialHooks, MeshPass, PartMaterial, VertexBinding, VertexTexture};
pub use settings::{
    GradeSettings, MeshSettings, PostSettings, ShadowFilter, ShadowSettings, SkinningStage,
    SkyKind, SkySettings, SunSettings, ToneCurve,
};

// For the engine's other crates alone.
#[doc(hidden)]
pub use {
    passes::lights::PlacedLight,
    passes::spots::PlacedSpot,
    renderer::{FrameInput, MIN_RENDER_SCALE, Renderer},
    scene::{Appearance, InstanceId, Scene},
    settings::RenderSettings,
    stats::SceneStats,
};
