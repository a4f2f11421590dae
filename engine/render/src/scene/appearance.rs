//! How one instance of a model looks.

use bunraku_anim::SkinningMethod;
use bunraku_shaders::MaterialShaders;
use glam::Vec4;

/// Draws all materials of a model through a `.material.glsl` file's hooks, in the shadow and depth
/// passes too. Add it to an entity that has a model.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct MaterialHooks {
    /// The compiled file.
    pub shaders: MaterialShaders,
    /// What the hooks read as `parameters`. Changing them builds nothing.
    pub parameters: [Vec4; 2],
    /// How far `move_vertex` may move a vertex, in metres, so that culling allows for it.
    pub margin: f32,
}

impl MaterialHooks {
    /// Hooks with zero parameters and no margin.
    pub fn new(shaders: MaterialShaders) -> Self {
        Self { shaders, parameters: [Vec4::ZERO; 2], margin: 0.0 }
    }

    /// Sets [`Self::parameters`].
    #[must_use]
    pub fn with_parameters(self, parameters: [Vec4; 2]) -> Self {
        Self { parameters, ..self }
    }

    /// Sets [`Self::margin`].
    #[must_use]
    pub fn with_margin(self, margin: f32) -> Self {
        Self { margin, ..self }
    }
}

/// All of an instance but its place and its pose.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Appearance<'a> {
    /// The indices of the parts that are not drawn, in ascending order.
    pub hidden_parts: &'a [usize],
    /// The method that its palettes were built for.
    pub skinning: SkinningMethod,
    /// Whether it is drawn into the shadow maps.
    pub casts_shadows: bool,
    /// Whether decals show on it. They never do on a skinned model.
    pub takes_decals: bool,
    /// Its number in the frame's [`Marks`](crate::Marks), or 0 to leave it out.
    pub mark: u16,
    /// Changes to its materials.
    pub hooks: Option<&'a MaterialHooks>,
}

impl Default for Appearance<'_> {
    fn default() -> Self {
        Self {
            hidden_parts: &[],
            skinning: SkinningMethod::Linear,
            casts_shadows: true,
            takes_decals: true,
            mark: 0,
            hooks: None,
        }
    }
}
