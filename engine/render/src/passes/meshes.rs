//! Issues the draws that culling wrote.

use super::{
    cull::{COMMAND_BYTES, Culled},
    skin::Pool,
};
use crate::{
    FrameTargets, MARK_FORMAT, Marks,
    scene::{
        batches::{Batches, BlendedPart, Group},
        geometry::GeometryBuffers,
        pipelines::{MeshPass, Source},
    },
    sky::Background,
};
use bunraku_gpu::{BindGroup, ImageDesc, vk};
use bunraku_graph::{FrameGraph, Image, RasterCommands, RasterPass};

const MATERIAL_SET: u32 = 2;
const VERTEX_TEXTURE_SET: u32 = 3;
const CAMERA_VIEW: u32 = 0;
/// For single-sided and for double-sided triangles.
const CULL_MODES: [vk::CullModeFlags; 2] = [vk::CullModeFlags::BACK, vk::CullModeFlags::NONE];

/// All that the mesh passes of one frame read.
pub(crate) struct MeshDraws<'a> {
    pub(crate) batches: &'a Batches,
    pub(crate) geometry: GeometryBuffers,
    pub(crate) culled: Option<Culled>,
    pub(crate) pool: Pool,
    pub(crate) no_vertex_texture: &'a BindGroup,
}

impl MeshDraws<'_> {
    pub(crate) fn draw_depth(&self, graph: &mut FrameGraph, targets: &mut FrameTargets) {
        self.pass(graph, "depth prepass")
            .clear_depth(&mut targets.depth, 0.0)
            .commands(|commands| self.draw_view(commands, MeshPass::Depth, CAMERA_VIEW));
    }

    /// The opaque meshes, and then the sky where they left gaps.
    pub(crate) fn draw_opaque(
        &self,
        graph: &mut FrameGraph,
        targets: &mut FrameTargets,
        has_depth: bool,
        background: &Background<'_>,
    ) {
        let pass =
            self.pass(graph, "opaque").clear_color(&mut targets.color, background.clear_color());
        let pass = if has_depth {
            pass.depth(&mut targets.depth)
        } else {
            pass.clear_depth(&mut targets.depth, 0.0)
        };
        pass.commands(|commands| {
            self.draw_view(commands, MeshPass::Color, CAMERA_VIEW);
            background.draw(commands);
        });
    }

    /// The graph drops this pass if nothing reads the result.
    pub(crate) fn draw_marks(&self, graph: &mut FrameGraph, depth: Image) -> Option<Marks> {
        let sizes = self.culled.map(|it| it.sizes).filter(|it| it.mark_view < it.view_count)?;
        let mut numbers = graph.image("marks", ImageDesc::new(MARK_FORMAT, depth.size()));
        let mut depth = graph.image_like("mark depth", depth);
        let pass = self.pass(graph, "marks").clear_color(&mut numbers, [0.0; 4]);
        pass.clear_depth(&mut depth, 0.0).commands(|commands| {
            self.draw_view_as(commands, MeshPass::Marks, sizes.mark_view, CAMERA_VIEW);
        });
        Some(Marks { numbers, depth })
    }

    /// One call for each run of neighbours in depth that share their state.
    pub(crate) fn draw_blended(&self, graph: &mut FrameGraph, targets: &mut FrameTargets) {
        let Some(culled) = self.culled.filter(|culled| culled.sizes.blended_count > 0) else {
            return;
        };
        let group_of = |part: &BlendedPart| {
            part.pooled_group.filter(|_| !self.pool.may_overflow).unwrap_or(part.direct_group)
        };
        let pass =
            self.pass(graph, "blended").color(&mut targets.color).depth_read_only(targets.depth);
        pass.commands(|commands| {
            let mut first = 2 * culled.sizes.view_count * culled.sizes.bucket_count;
            for run in self.batches.blended.chunk_by(|a, b| group_of(a) == group_of(b)) {
                let group = &self.batches.groups[group_of(&run[0])];
                self.bind(commands, &culled, group, MeshPass::Color, CAMERA_VIEW);
                commands.cull_mode(CULL_MODES[usize::from(group.seen.sides[1])]);
                commands.draw_indexed_indirect(
                    culled.commands,
                    (first * COMMAND_BYTES).into(),
                    run.len() as u32,
                );
                first += run.len() as u32;
            }
        });
    }

    /// Starts a pass that [`Self::draw_view`] can draw in.
    pub(crate) fn pass<'g>(&self, graph: &'g mut FrameGraph, name: &'static str) -> RasterPass<'g> {
        let pass = graph.raster(name);
        let Some(culled) = &self.culled else { return pass };
        pass.vertices(self.geometry.positions)
            .vertices(self.geometry.attributes)
            .vertices(culled.records)
            .indices(self.geometry.indices)
            .indirect(culled.commands)
            .indirect(culled.command_counts)
            .offer("pool_positions", self.pool.positions)
            .offer("pool_directions", self.pool.directions)
    }

    /// One call for each side of each group that can have members in `view`.
    pub(crate) fn draw_view(&self, commands: &mut RasterCommands<'_>, pass: MeshPass, view: u32) {
        self.draw_view_as(commands, pass, view, view);
    }

    /// Draws what culling found for `view` through another of the `frame` block's projections.
    pub(crate) fn draw_view_as(
        &self,
        commands: &mut RasterCommands<'_>,
        pass: MeshPass,
        view: u32,
        projection: u32,
    ) {
        let Some(culled) = &self.culled else { return };
        // Scenery comes last, since what characters hide of it need not be shaded.
        let groups = |is_scenery| {
            (0..).zip(&self.batches.groups).filter(move |(_, it)| it.is_scenery == is_scenery)
        };
        for (index, group) in groups(false).chain(groups(true)) {
            let has_source = match group.source {
                Source::Rigid => true,
                Source::Pool => self.pool.capacity > 0,
                Source::VertexSkinning => self.pool.may_overflow,
            };
            let run = if view == CAMERA_VIEW { group.seen } else { group.cast };
            if !has_source || run.bucket_count == 0 || (group.is_blended && view == CAMERA_VIEW) {
                continue;
            }
            self.bind(commands, culled, group, pass, projection);

            for side in (0..2).filter(|side| run.sides[*side]) {
                let row = 2 * view + side as u32;
                commands.cull_mode(CULL_MODES[side]);
                commands.draw_indexed_indirect_count(
                    culled.commands,
                    ((row * culled.sizes.bucket_count + group.first_bucket) * COMMAND_BYTES).into(),
                    culled.command_counts,
                    ((row * culled.sizes.group_count + index) * 4).into(),
                    run.bucket_count,
                );
            }
        }
    }

    /// The graph drops whatever of this is bound already.
    fn bind(
        &self,
        commands: &mut RasterCommands<'_>,
        culled: &Culled,
        group: &Group,
        pass: MeshPass,
        view: u32,
    ) {
        commands.pipeline(group.pipelines.of(pass));
        commands.constants(view);
        commands.front_face(group.front_face);
        commands.bind_group(MATERIAL_SET, &group.material);
        let texture = group.vertex_texture.as_ref().unwrap_or(self.no_vertex_texture);
        commands.bind_group(VERTEX_TEXTURE_SET, texture);
        commands.vertex_buffer(0, self.geometry.positions, 0);
        commands.vertex_buffer(1, self.geometry.attributes, 0);
        commands.vertex_buffer(2, culled.records, 0);
        commands.index_buffer(self.geometry.indices);
    }
}
