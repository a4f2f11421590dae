//! The description of a raster pipeline.

use ash::vk;
use bunraku_shaders::Shader;

/// How a fragment's colour meets the colour already there.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Blend {
    /// The new colour alone.
    Replace,
    /// The new colour plus the old times one minus the new alpha.
    Premultiplied,
    /// The sum of both.
    Additive,
}

/// A raster pipeline's shaders and fixed state. Viewport, scissor, winding and culling are dynamic.
#[derive(Debug, Clone)]
#[must_use]
pub struct RasterDesc {
    pub(super) vertex: Shader,
    pub(super) fragment: Option<Shader>,
    pub(super) spare_fragment: Option<Shader>,
    pub(super) specialization: Vec<u32>,
    pub(super) colors: Vec<(vk::Format, Blend)>,
    pub(super) depth: Option<(vk::Format, vk::CompareOp, bool)>,
    pub(super) depth_clamp: bool,
    pub(super) depth_bias: Option<(f32, f32)>,
    pub(super) cull: vk::CullModeFlags,
    pub(super) topology: vk::PrimitiveTopology,
    pub(super) streams: Vec<vk::VertexInputBindingDescription>,
    pub(super) attributes: Vec<vk::VertexInputAttributeDescription>,
}

impl RasterDesc {
    /// Starts with triangle lists, no culling, no attachments and no vertex streams.
    pub fn new(vertex: Shader) -> Self {
        Self {
            vertex,
            fragment: None,
            spare_fragment: None,
            specialization: Vec::new(),
            colors: Vec::new(),
            depth: None,
            depth_clamp: false,
            depth_bias: None,
            cull: vk::CullModeFlags::NONE,
            topology: vk::PrimitiveTopology::TRIANGLE_LIST,
            streams: Vec::new(),
            attributes: Vec::new(),
        }
    }

    /// Sets the fragment shader. Without one the pipeline writes only depth.
    pub fn fragment(self, shader: Shader) -> Self {
        Self { fragment: Some(shader), ..self }
    }

    /// Names the fragment shader that a depth-only pipeline leaves out since it would discard
    /// nothing. It joins the pipeline if an edit makes it discard.
    #[doc(hidden)]
    pub fn spare_fragment(self, shader: Shader) -> Self {
        Self { spare_fragment: Some(shader), ..self }
    }

    /// Sets both stages' constants. A value's index is its `constant_id`.
    pub fn specialization(self, values: &[u32]) -> Self {
        Self { specialization: values.to_vec(), ..self }
    }

    /// Adds the next colour attachment.
    pub fn color(mut self, format: vk::Format, blend: Blend) -> Self {
        self.colors.push((format, blend));
        self
    }

    /// Sets the depth attachment, its test, and whether fragments write it.
    pub fn depth(self, format: vk::Format, compare: vk::CompareOp, write: bool) -> Self {
        Self { depth: Some((format, compare, write)), ..self }
    }

    /// Clamps depth in place of clipping it, on devices that can.
    pub fn depth_clamp(self) -> Self {
        Self { depth_clamp: true, ..self }
    }

    /// Offsets depth by a constant and by the slope.
    pub fn depth_bias(self, constant: f32, slope: f32) -> Self {
        Self { depth_bias: Some((constant, slope)), ..self }
    }

    /// Sets the faces that are not drawn, unless a pass says otherwise.
    pub fn cull(self, cull: vk::CullModeFlags) -> Self {
        Self { cull, ..self }
    }

    /// Sets how vertices form primitives.
    pub fn topology(self, topology: vk::PrimitiveTopology) -> Self {
        Self { topology, ..self }
    }

    /// Adds the next binding, read once a vertex. An attribute is a location, format and offset.
    pub fn vertex_stream(self, stride: u32, attributes: &[(u32, vk::Format, u32)]) -> Self {
        self.stream(vk::VertexInputRate::VERTEX, stride, attributes)
    }

    /// Adds the next binding, read once an instance.
    pub fn instance_stream(self, stride: u32, attributes: &[(u32, vk::Format, u32)]) -> Self {
        self.stream(vk::VertexInputRate::INSTANCE, stride, attributes)
    }

    fn stream(
        mut self,
        input_rate: vk::VertexInputRate,
        stride: u32,
        attributes: &[(u32, vk::Format, u32)],
    ) -> Self {
        let binding = self.streams.len() as u32;
        self.streams.push(vk::VertexInputBindingDescription { binding, stride, input_rate });
        self.attributes.extend(attributes.iter().map(|&(location, format, offset)| {
            vk::VertexInputAttributeDescription { location, binding, format, offset }
        }));
        self
    }

    /// The colour attachments, in order.
    #[doc(hidden)]
    pub fn colors(&self) -> &[(vk::Format, Blend)] {
        &self.colors
    }

    /// The format of the depth attachment.
    #[doc(hidden)]
    pub fn depth_format(&self) -> Option<vk::Format> {
        self.depth.map(|(format, ..)| format)
    }

    /// The faces that are not drawn by default.
    #[doc(hidden)]
    pub fn cull_mode(&self) -> vk::CullModeFlags {
        self.cull
    }

    /// Whether fragments write depth.
    #[doc(hidden)]
    pub fn writes_depth(&self) -> bool {
        self.depth.is_some_and(|(.., write)| write)
    }

    /// How many vertex buffers a draw needs.
    #[doc(hidden)]
    pub fn stream_count(&self) -> u32 {
        self.streams.len() as u32
    }

    /// How many triangles this many vertices make.
    #[doc(hidden)]
    pub fn triangles(&self, vertices: u32) -> u32 {
        match self.topology {
            vk::PrimitiveTopology::TRIANGLE_LIST => vertices / 3,
            vk::PrimitiveTopology::TRIANGLE_STRIP | vk::PrimitiveTopology::TRIANGLE_FAN => {
                vertices.saturating_sub(2)
            }
            _ => 0,
        }
    }
}
