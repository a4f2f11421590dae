//! The JSON that the importer reads, under the specification's names. Indices are unchecked.

use serde::Deserialize;
use std::collections::BTreeMap;

/// Declares structs whose JSON keys are camel case.
macro_rules! objects {
    ($($(#[$outer:meta])* struct $name:ident {
        $($(#[$inner:meta])* $field:ident: $type:ty,)*
    })*) => {$(
        #[derive(Deserialize)]
        $(#[$outer])*
        #[serde(rename_all = "camelCase", expecting = "an object")]
        pub(super) struct $name {
            $($(#[$inner])* pub(super) $field: $type,)*
        }
    )*};
}

/// Accessors by attribute name.
pub(super) type Attributes = BTreeMap<String, usize>;

objects! {
    #[derive(Default)]
    #[serde(default)]
    struct Document {
        asset: Option<Asset>,
        extensions_used: Vec<String>,
        extensions_required: Vec<String>,
        scene: Option<usize>,
        scenes: Vec<Scene>,
        nodes: Vec<Node>,
        skins: Vec<Skin>,
        meshes: Vec<Mesh>,
        materials: Vec<Material>,
        textures: Vec<Texture>,
        samplers: Vec<Sampler>,
        images: Vec<Image>,
        animations: Vec<Animation>,
        accessors: Vec<Accessor>,
        buffer_views: Vec<BufferView>,
        buffers: Vec<Buffer>,
        extensions: DocumentExtensions,
    }

    #[derive(Default)]
    struct DocumentExtensions {
        #[serde(rename = "KHR_lights_punctual", default)]
        punctual: Lights,
    }

    #[derive(Default)]
    struct Lights {
        #[serde(default)]
        lights: Vec<Light>,
    }

    struct Light {
        #[serde(rename = "type")]
        kind: LightType,
        color: Option<[f32; 3]>,
        intensity: Option<f32>,
        range: Option<f32>,
        #[serde(default)]
        spot: Spot,
    }

    #[derive(Default)]
    struct Spot {
        inner_cone_angle: Option<f32>,
        outer_cone_angle: Option<f32>,
    }

    struct Asset {
        version: String,
    }

    struct Scene {
        name: Option<String>,
        #[serde(default)]
        nodes: Vec<usize>,
    }

    #[derive(Default)]
    struct Node {
        name: Option<String>,
        #[serde(default)]
        children: Vec<usize>,
        matrix: Option<[f32; 16]>,
        translation: Option<[f32; 3]>,
        rotation: Option<[f32; 4]>,
        scale: Option<[f32; 3]>,
        mesh: Option<usize>,
        skin: Option<usize>,
        weights: Option<Vec<f32>>,
        #[serde(default)]
        extensions: NodeExtensions,
    }

    #[derive(Default)]
    struct NodeExtensions {
        #[serde(rename = "KHR_lights_punctual")]
        light: Option<NodeLight>,
        #[serde(rename = "EXT_mesh_gpu_instancing")]
        instancing: Option<Instancing>,
    }

    struct NodeLight {
        light: usize,
    }

    struct Instancing {
        attributes: Attributes,
    }

    struct Skin {
        joints: Vec<usize>,
        inverse_bind_matrices: Option<usize>,
    }

    struct Mesh {
        name: Option<String>,
        primitives: Vec<Primitive>,
        weights: Option<Vec<f32>>,
        /// Free-form; by convention its `targetNames` names the morph targets.
        #[serde(default)]
        extras: serde_json::Value,
    }

    struct Primitive {
        attributes: Attributes,
        indices: Option<usize>,
        material: Option<usize>,
        mode: Option<u32>,
        #[serde(default)]
        targets: Vec<Attributes>,
        #[serde(default)]
        extensions: PrimitiveExtensions,
    }

    #[derive(Default)]
    struct PrimitiveExtensions {
        #[serde(rename = "KHR_draco_mesh_compression")]
        draco: Option<Draco>,
    }

    #[derive(PartialEq, Eq, Hash)]
    struct Draco {
        buffer_view: usize,
        /// By name, each one's number in the packed data.
        attributes: Attributes,
    }

    #[derive(Default)]
    #[serde(default)]
    struct Material {
        name: String,
        pbr_metallic_roughness: MetallicRoughness,
        normal_texture: Option<TextureInfo>,
        occlusion_texture: Option<TextureInfo>,
        emissive_texture: Option<TextureInfo>,
        emissive_factor: [f32; 3],
        alpha_mode: AlphaMode,
        alpha_cutoff: Option<f32>,
        double_sided: bool,
        extensions: MaterialExtensions,
    }

    #[derive(Default)]
    struct MetallicRoughness {
        base_color_factor: Option<[f32; 4]>,
        base_color_texture: Option<TextureInfo>,
        metallic_factor: Option<f32>,
        roughness_factor: Option<f32>,
        metallic_roughness_texture: Option<TextureInfo>,
    }

    #[derive(Default)]
    struct MaterialExtensions {
        #[serde(rename = "KHR_materials_unlit")]
        unlit: Option<serde::de::IgnoredAny>,
        #[serde(rename = "KHR_materials_emissive_strength", default)]
        emissive: EmissiveStrength,
    }

    #[derive(Default)]
    struct EmissiveStrength {
        emissive_strength: Option<f32>,
    }

    struct TextureInfo {
        index: usize,
        #[serde(default)]
        tex_coord: u32,
        scale: Option<f32>,
        strength: Option<f32>,
        #[serde(default)]
        extensions: TextureInfoExtensions,
    }

    #[derive(Default)]
    struct TextureInfoExtensions {
        #[serde(rename = "KHR_texture_transform", default)]
        transform: TextureTransform,
    }

    #[derive(Default)]
    #[serde(default)]
    struct TextureTransform {
        offset: [f32; 2],
        rotation: f32,
        scale: Option<[f32; 2]>,
        tex_coord: Option<u32>,
    }

    struct Texture {
        source: Option<usize>,
        sampler: Option<usize>,
        #[serde(default)]
        extensions: TextureExtensions,
    }

    #[derive(Default)]
    struct TextureExtensions {
        #[serde(rename = "EXT_texture_webp", default)]
        webp: TextureSource,
        #[serde(rename = "KHR_texture_basisu", default)]
        ktx2: TextureSource,
    }

    #[derive(Default)]
    struct TextureSource {
        source: Option<usize>,
    }

    struct Sampler {
        mag_filter: Option<u32>,
        min_filter: Option<u32>,
        wrap_s: Option<u32>,
        wrap_t: Option<u32>,
    }

    struct Image {
        uri: Option<String>,
        buffer_view: Option<usize>,
    }

    struct Animation {
        name: Option<String>,
        #[serde(default)]
        channels: Vec<Channel>,
        #[serde(default)]
        samplers: Vec<AnimationSampler>,
    }

    struct Channel {
        sampler: usize,
        target: ChannelTarget,
    }

    struct ChannelTarget {
        node: Option<usize>,
        path: Property,
    }

    struct AnimationSampler {
        input: usize,
        output: usize,
        #[serde(default)]
        interpolation: Interpolation,
    }

    struct Accessor {
        buffer_view: Option<usize>,
        #[serde(default)]
        byte_offset: usize,
        component_type: u32,
        #[serde(default)]
        normalized: bool,
        count: usize,
        #[serde(rename = "type")]
        shape: Shape,
        sparse: Option<Box<Sparse>>,
    }

    struct Sparse {
        count: usize,
        indices: SparseIndices,
        values: SparseValues,
    }

    struct SparseIndices {
        buffer_view: usize,
        #[serde(default)]
        byte_offset: usize,
        component_type: u32,
    }

    struct SparseValues {
        buffer_view: usize,
        #[serde(default)]
        byte_offset: usize,
    }

    struct BufferView {
        buffer: usize,
        #[serde(default)]
        byte_offset: usize,
        byte_length: usize,
        byte_stride: Option<usize>,
        #[serde(default)]
        extensions: BufferViewExtensions,
    }

    #[derive(Default)]
    struct BufferViewExtensions {
        #[serde(rename = "KHR_meshopt_compression", alias = "EXT_meshopt_compression")]
        meshopt: Option<Box<Compression>>,
    }

    struct Compression {
        buffer: usize,
        #[serde(default)]
        byte_offset: usize,
        byte_length: usize,
        byte_stride: usize,
        count: usize,
        mode: CompressionMode,
        #[serde(default)]
        filter: CompressionFilter,
    }

    struct Buffer {
        uri: Option<String>,
        byte_length: usize,
    }
}

impl Texture {
    /// The best of its images that can be decoded.
    pub(super) fn image(&self) -> Option<usize> {
        self.extensions.webp.source.or(self.extensions.ktx2.source).or(self.source)
    }
}

#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum LightType {
    Directional,
    Point,
    Spot,
}

#[derive(Clone, Copy, Default, Deserialize)]
#[serde(rename_all = "UPPERCASE")]
pub(super) enum AlphaMode {
    #[default]
    Opaque,
    Mask,
    Blend,
}

#[derive(Clone, Copy, Deserialize, PartialEq, Eq, Hash)]
#[serde(rename_all = "lowercase")]
pub(super) enum Property {
    Translation,
    Rotation,
    Scale,
    Weights,
    #[serde(other)]
    Other,
}

#[derive(Clone, Copy, Default, Deserialize)]
#[serde(rename_all = "UPPERCASE")]
pub(super) enum Interpolation {
    Step,
    #[default]
    Linear,
    CubicSpline,
}

#[derive(Clone, Copy, Debug, Deserialize, PartialEq)]
#[serde(rename_all = "UPPERCASE")]
pub(super) enum Shape {
    Scalar,
    Vec2,
    Vec3,
    Vec4,
    Mat2,
    Mat3,
    Mat4,
}

#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(rename_all = "UPPERCASE")]
pub(super) enum CompressionMode {
    Attributes,
    Triangles,
    Indices,
}

#[derive(Clone, Copy, Debug, Default, Deserialize)]
#[serde(rename_all = "UPPERCASE")]
pub(super) enum CompressionFilter {
    #[default]
    None,
    Octahedral,
    Quaternion,
    Exponential,
    Color,
}
