//! Where modules add passes of their own.

use crate::Viewpoint;
use bunraku_gpu::vk;
use bunraku_graph::Image;

/// The format of [`FrameTargets::color`] before tone mapping.
pub const COLOR_FORMAT: vk::Format = vk::Format::R16G16B16A16_SFLOAT;
/// The format of [`FrameTargets::depth`].
pub const DEPTH_FORMAT: vk::Format = vk::Format::D32_SFLOAT;
/// The format of [`FrameTargets::cascades`].
pub const SHADOW_FORMAT: vk::Format = vk::Format::D16_UNORM;
/// The format of [`Marks::numbers`].
pub const MARK_FORMAT: vk::Format = vk::Format::R16_UINT;

/// A place in the frame at which passes can be added, in the order of the frame.
///
/// From the first one on, shaders can include `<bunraku/frame.glsl>`; from [`Self::Depth`] on,
/// `<bunraku/lighting.glsl>` too. The graph binds what those files use.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum RenderPoint {
    /// Before anything is drawn: for compute work.
    Begin,
    /// The meshes are in the shadow cascades. Draw casters into each.
    Shadows,
    /// As [`Self::Shadows`], but the maps of spot lights stand in for the cascades, in the targets
    /// and in the `frame` block. Only reached while a spot light has a shadow map.
    SpotShadows,
    /// The meshes are in the depth image. Only reached while the depth prepass is on.
    Depth,
    /// The opaque meshes and the sky are in the colour and depth images.
    Opaque,
    /// All that is opaque is drawn. The colour's alpha is 0 on what takes no decals, and else 1.
    Decals,
    /// The decals are painted too, and nothing blended is drawn yet. Veil what is there.
    Fog,
    /// The blended meshes are drawn too.
    Transparent,
    /// The lit picture is whole, before bloom and tone mapping.
    PostProcess,
    /// The colour image is now the finished sRGB picture, in the renderer's output format.
    Overlay,
}

/// The frame's images. A pass writes them in place, or replaces `color` with an image of its own.
#[derive(Debug)]
#[non_exhaustive]
pub struct FrameTargets {
    /// Linear radiance, and at [`RenderPoint::Overlay`] the finished picture.
    pub color: Image,
    /// Reversed: test with `GREATER_OR_EQUAL`.
    pub depth: Image,
    /// One depth image for each shadow cascade. `project(1 + i, position)` maps into the i-th.
    pub cascades: Vec<Image>,
    /// From [`RenderPoint::Opaque`] on, while some model has a mark.
    pub marks: Option<Marks>,
    /// The camera. Positions in shaders are relative to it.
    pub viewpoint: Viewpoint,
    /// A feature that fills the background itself clears this at [`RenderPoint::Begin`].
    pub draws_sky: bool,
}

/// The marked models alone, as the camera sees them with nothing else in the way.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Marks {
    /// The mark of the nearest of them at each pixel, or 0.
    pub numbers: Image,
    /// Its depth, which equals that of [`FrameTargets::depth`] where it shows.
    pub depth: Image,
}
