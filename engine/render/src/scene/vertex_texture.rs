//! A mesh's bind pose, influences and morph deltas, in the layout that `deform.glsl` describes.

use super::{geometry::directions, packing::pack_halves};
use crate::RenderError;
use bunraku_anim::{Influence, MorphDelta};
use bunraku_assets::Mesh;
use bunraku_gpu::{BindGroup, Image, ImageDesc, SamplerDesc, vk};
use bunraku_graph::FrameGraph;

const WIDTH: usize = 4096;

type Texel = [u32; 4];

/// Gathers the vertices that `deform` of `<bunraku/deform.glsl>` reads, from any number of meshes.
#[derive(Clone, Debug, Default)]
pub struct VertexTexture {
    /// Two for each vertex. The first names its lists' place in `lists`.
    heads: Vec<Texel>,
    lists: Vec<Texel>,
}

/// What moves one vertex of a [`VertexTexture`].
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub enum VertexBinding<'a> {
    /// The matrix of one palette slot.
    Rigid(u16),
    /// Influences, heaviest first, and the share of dual-quaternion skinning from 0 to 1.
    /// With no influence the vertex follows slot 0.
    Skinned(&'a [Influence], f32),
}

impl VertexTexture {
    /// Starts with no vertices.
    pub fn new() -> Self {
        Self::default()
    }

    /// The index that the next vertex gets.
    pub fn vertex_count(&self) -> u32 {
        (self.heads.len() / 2) as u32
    }

    /// Adds the first vertices of `mesh`, one for each binding. `first_morph_weight` is added to
    /// the indices of its morph targets.
    pub fn push<'a>(
        &mut self,
        mesh: &Mesh,
        first_morph_weight: u32,
        bindings: impl IntoIterator<Item = VertexBinding<'a>>,
    ) {
        let deltas = deltas_by_vertex(mesh);
        let mut deltas = deltas.as_slice();
        for (vertex, (position, binding)) in mesh.positions().iter().zip(bindings).enumerate() {
            let own = deltas.partition_point(|(_, delta)| delta.vertex as usize == vertex);
            let (own, later) = deltas.split_at(own);
            deltas = later;
            let (influences, share, slot) = match binding {
                VertexBinding::Rigid(slot) => (&[][..], 0.0, slot),
                VertexBinding::Skinned(influences, share) => (influences, share, 0),
            };
            let share = (share.clamp(0.0, 1.0) * 65535.0).round() as u32;

            let [x, y, z] = position.to_array().map(f32::to_bits);
            let [normal, tangent] = directions(mesh, vertex);
            self.heads.push([x, y, z, self.lists.len() as u32]);
            self.heads.push([
                normal,
                tangent,
                influences.len() as u32 | share << 16,
                own.len() as u32,
            ]);
            let whole = [Influence { slot, weight: Influence::FULL_WEIGHT }];
            let listed = if influences.is_empty() { &whole } else { influences };
            self.lists.extend(listed.chunks(4).map(influence_texel));
            let morphs = own.iter().map(|(target, delta)| (first_morph_weight + target, delta));
            self.lists.extend(morphs.flat_map(|(target, delta)| delta_texels(target, delta)));
        }
    }

    /// The texture, for a bind group to hold as `vertex_texture`. `name` is for errors.
    pub fn upload(&self, graph: &mut FrameGraph, name: &str) -> Result<Image, RenderError> {
        let mut texels = [&self.heads[..], &self.lists].concat();
        for head in texels[..self.heads.len()].iter_mut().step_by(2) {
            head[3] += self.heads.len() as u32;
        }
        upload_texels(graph, name, texels)
    }

    fn bind(&self, graph: &mut FrameGraph, name: &str) -> Result<BindGroup, RenderError> {
        let (image, group) = (self.upload(graph, name)?, graph.device().bind_group(name));
        Ok(group.texture("vertex_texture", &image, SamplerDesc::NEAREST_CLAMP).build())
    }
}

/// `is_skinned` is false for a mesh that only morphs, whose influences are then left out.
pub(crate) fn upload(
    graph: &mut FrameGraph,
    name: &str,
    mesh: &Mesh,
    is_skinned: bool,
) -> Result<BindGroup, RenderError> {
    let binding = |vertex| match mesh.influences().filter(|_| is_skinned) {
        Some(influences) => {
            let share = mesh.dual_quaternion_share().get(vertex).copied().unwrap_or(0.0);
            VertexBinding::Skinned(influences.vertex(vertex), share)
        }
        None => VertexBinding::Rigid(0),
    };
    let mut texture = VertexTexture::new();
    texture.push(mesh, 0, (0..mesh.positions().len()).map(binding));
    texture.bind(graph, name)
}

/// For pipelines whose shaders declare the texture and never read it.
pub(crate) fn placeholder(graph: &mut FrameGraph) -> Result<BindGroup, RenderError> {
    VertexTexture::new().bind(graph, "no vertex texture")
}

fn upload_texels(
    graph: &mut FrameGraph,
    name: &str,
    mut texels: Vec<Texel>,
) -> Result<Image, RenderError> {
    let size = [texels.len().clamp(1, WIDTH), texels.len().div_ceil(WIDTH).max(1)];
    RenderError::check_limit(
        || format!("the vertex texture of {name}, in rows,"),
        size[1] as u64,
        graph.device().info().max_image_size.into(),
        "split the mesh or remove morph targets",
    )?;
    texels.resize(size[0] * size[1], [0; 4]);
    let desc = ImageDesc::new(vk::Format::R32G32B32A32_UINT, size.map(|side| side as u32));
    let image = graph.device().image(name, desc)?;
    graph.write_image(&image, 0, 0, bytemuck::cast_slice(&texels));
    Ok(image)
}

/// Every target's deltas with the target's index, ordered by vertex.
fn deltas_by_vertex(mesh: &Mesh) -> Vec<(u32, &MorphDelta)> {
    let targets = (0..).zip(mesh.morph_targets());
    let mut deltas: Vec<_> = targets
        .flat_map(|(index, target)| target.deltas.iter().map(move |delta| (index, delta)))
        .collect();
    deltas.sort_by_key(|(_, delta)| delta.vertex);
    deltas
}

fn influence_texel(influences: &[Influence]) -> Texel {
    std::array::from_fn(|lane| {
        influences.get(lane).map_or(0, |it| u32::from(it.slot) | u32::from(it.weight) << 16)
    })
}

fn delta_texels(target: u32, delta: &MorphDelta) -> [Texel; 2] {
    let [x, y, z] = delta.position.to_array().map(f32::to_bits);
    let (n, t) = (delta.normal, delta.tangent);
    [[x, y, z, target], [pack_halves(n.x, n.y), pack_halves(n.z, t.x), pack_halves(t.y, t.z), 0]]
}
