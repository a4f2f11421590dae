//! Bunraku is a game engine for games full of characters.
//!
//! A game is an [`App`]: a hecs world, systems in named [`Stage`]s, and [`Settings`].
//! [`Headless`] draws it without a window, and [`Display`] in one.
//!
//! ```no_run
//! use bunraku::prelude::*;
//!
//! fn main() -> Result<()> {
//!     let knight = Model::load("Knight.glb")?;
//!     let running = ClipPlayer::new(&knight, "Running_A")?;
//!     let mut app = App::new();
//!     app.context.world.spawn((Transform::IDENTITY, ModelInstance::new(knight), running));
//!     app.context.world.spawn(OrbitCamera::new(Vec3::Y, 5.0).bundle());
//!     bunraku::Display::connect()?.play(app, &bunraku::WindowOptions::new("Knight"))?;
//!     Ok(())
//! }
//! ```
#![forbid(unsafe_code)]

mod app;
mod clocks;
mod commands;
mod components;
mod context;
mod error;
mod graphics;
mod input;
pub mod interrupt;
mod loading;
mod random;
pub mod reload;
pub mod saving;
mod scene;
mod scenes;
mod schedule;
mod settings;
mod state_hash;
mod threads;
mod tool;
mod user_folder;
mod versioned;

pub use bunraku_anim as anim;
pub use bunraku_assets as assets;
pub use bunraku_gpu as gpu;
pub use bunraku_graph as graph;
pub use bunraku_shaders::{MaterialShaders, Shader};
pub use bunraku_zones as zones;
pub use glam as math;
pub use hecs as ecs;

pub use app::{App, Module};
pub use clocks::{Clocks, STEP, nearest_tick};
pub use components::{
    Camera, ClipKey, ClipPlayer, GlobalTransform, ModelInstance, OrbitCamera, Parent, Stationary,
};
pub use context::Context;
pub use error::{Error, Result, suggestion};
pub use graphics::{
    Display, DisplaySettings, FrameStats, Headless, PassTime, Played, WindowOptions, parse_size,
};
pub use input::{
    Action, Bindings, Button, Control, Input, InputEvent, InputRecorder, InputScript,
    InputSettings, Rebound, Recording,
};
pub use loading::{Assets, Loading};
pub use random::Random;
pub use scene::Scene;
pub use scenes::{LoadProgress, Scenes};
pub use schedule::{Stage, System};
pub use settings::{Field, Section, Setting, SettingEffect, SettingKind, Settings};
pub use state_hash::{StateHash, StateHasher};
pub use tool::Tool;
pub use versioned::VersionedFile;

#[cfg(doctest)]
#[doc = include_str!("../docs/input.md")]
struct InputManual;

#[cfg(doctest)]
#[doc = include_str!("../docs/shell.md")]
struct ShellManual;

/// The picture's settings, and what a module needs to add passes and materials.
pub mod render {
    pub use crate::graphics::{LightScale, RenderFeature, RenderSetup};
    pub use bunraku_render::{
        COLOR_FORMAT, DEPTH_FORMAT, FrameTargets, GradeSettings, MARK_FORMAT, MAX_POINT_LIGHTS,
        MAX_SPOT_LIGHTS, Marks, MaterialHooks, MeshPass, MeshSettings, PartMaterial, PointLight,
        PostSettings, Projection, RenderError, RenderPoint, SHADOW_FORMAT, ShadowFilter,
        ShadowSettings, SkinningStage, SkyKind, SkySettings, SpotLight, SunSettings, ToneCurve,
        VertexBinding, VertexTexture, Viewpoint,
    };

    /// A vertex stage for `fullscreen` passes. It gives `layout(location = 0) in vec2 uv`.
    pub const FULLSCREEN_VERT: crate::Shader = bunraku_shaders::render::FULLSCREEN_VERT;
}

/// What most games use.
pub mod prelude {
    pub use crate::{
        App, Button, Camera, ClipPlayer, Context, Error, Field, GlobalTransform, ModelInstance,
        Module, OrbitCamera, Parent, Result, Scene, Section, Stage, System,
        anim::{SkinningMethod, Transform},
        assets::{Material, MeshData, Model},
        ecs::Entity,
        math::{Quat, Vec2, Vec3, Vec4},
        render::{MaterialHooks, PointLight, SpotLight},
        saving::Saved,
    };
}
