//! A mesh's bind pose, influences and morph deltas, in the layout that `skinning.glsl` describes.

use super::{geometry::directions, packing::pack_halves};
use crate::RenderError;
use bunraku_anim::{Influence, MorphDelta};
use bunraku_assets::Mesh;
use bunraku_gpu::{BindGroup, ImageDesc, SamplerDesc, vk};
use bunraku_graph::FrameGraph;

const WIDTH: usize = 4096;

type Texel = [u32; 4];

/// `is_skinned` is false for a mesh that only morphs, whose influences are then left out.
pub(crate) fn upload(
    graph: &mut FrameGraph,
    name: &str,
    mesh: &Mesh,
    is_skinned: bool,
) -> Result<BindGroup, RenderError> {
    upload_texels(graph, name, texels(mesh, is_skinned))
}

/// For pipelines whose shaders declare the texture and never read it.
pub(crate) fn placeholder(graph: &mut FrameGraph) -> Result<BindGroup, RenderError> {
    upload_texels(graph, "no vertex texture", Vec::new())
}

fn upload_texels(
    graph: &mut FrameGraph,
    name: &str,
    mut texels: Vec<Texel>,
) -> Result<BindGroup, RenderError> {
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
    let group = graph.device().bind_group(name);
    Ok(group.texture("vertex_texture", &image, SamplerDesc::NEAREST_CLAMP).build())
}

fn texels(mesh: &Mesh, is_skinned: bool) -> Vec<Texel> {
    let deltas = deltas_by_vertex(mesh);
    let mut deltas = deltas.as_slice();
    let mut texels = vec![[0; 4]; 2 * mesh.positions().len()];
    for (vertex, position) in mesh.positions().iter().enumerate() {
        let influences =
            mesh.influences().filter(|_| is_skinned).map_or(&[][..], |all| all.vertex(vertex));
        let (own, later) =
            deltas.split_at(deltas.partition_point(|(_, delta)| delta.vertex as usize == vertex));
        deltas = later;
        let share = mesh
            .dual_quaternion_share()
            .get(vertex)
            .map_or(0, |share| (share * 65535.0).round() as u32);

        let [x, y, z] = position.to_array().map(f32::to_bits);
        let [normal, tangent] = directions(mesh, vertex);
        texels[2 * vertex] = [x, y, z, texels.len() as u32];
        texels[2 * vertex + 1] =
            [normal, tangent, influences.len() as u32 | share << 16, own.len() as u32];
        texels.extend(influences.chunks(4).map(influence_texel));
        texels.extend(own.iter().flat_map(|(target, delta)| delta_texels(*target, delta)));
    }
    texels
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
