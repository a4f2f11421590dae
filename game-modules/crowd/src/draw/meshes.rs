//! Issues the mesh draws that a list holds.

use super::{
    lists::{COMMAND_BYTES, FIRST_DRAW, Judged, List},
    resident::{Group, TABLES_SET},
};
use crate::bake::MESH_LEVELS;
use bunraku::{
    gpu::SamplerDesc,
    graph::{FrameGraph, Image},
    render::{FrameTargets, PartMaterial},
};

pub(super) enum Target<'a> {
    /// A view, and its cascade.
    Shadow(u32, &'a mut Image),
    Opaque(&'a mut FrameTargets),
    Blended(&'a mut FrameTargets),
}

pub(super) fn draw(graph: &mut FrameGraph, crowd: &Judged, lists: &[List], target: Target<'_>) {
    let (view, blends) = match target {
        Target::Shadow(view, _) => (view, None),
        Target::Opaque(_) => (0, Some(false)),
        Target::Blended(_) => (0, Some(true)),
    };
    let resident = &*crowd.resident;
    let belongs = |group: &Group| blends.is_none_or(|it| it == group.material.is_blended());
    if !resident.groups.iter().any(belongs) {
        return;
    }
    let attributes = graph.import_buffer("crowd attributes", &resident.attributes);
    let indices = graph.import_buffer("crowd indices", &resident.indices);
    let pass = match target {
        Target::Shadow(_, cascade) => graph.raster("crowd shadow meshes").depth(cascade),
        Target::Opaque(to) => {
            graph.raster("crowd meshes").color(&mut to.color).depth(&mut to.depth)
        }
        Target::Blended(to) => {
            graph.raster("crowd blended meshes").color(&mut to.color).depth_read_only(to.depth)
        }
    };
    let pass = pass
        .read("crowd", crowd.table)
        .read("members", crowd.members)
        .sample("bones", crowd.bones, SamplerDesc::NEAREST_CLAMP)
        .vertices(attributes)
        .indices(indices);
    let pass = lists.iter().fold(pass, |pass, it| pass.vertices(it.entries).indirect(it.commands));
    pass.commands(|commands| {
        commands.constants(view);
        commands.bind_group(TABLES_SET, &resident.tables);
        commands.vertex_buffer(0, attributes, 0);
        commands.index_buffer(indices);
        for list in lists {
            commands.vertex_buffer(1, list.entries, 0);
            for (index, group) in resident.groups.iter().enumerate().filter(|it| belongs(it.1)) {
                commands.pipeline(if view == 0 { &group.color } else { &group.shadow });
                commands.bind_group(PartMaterial::SET, group.material.group());
                let offset = FIRST_DRAW + (index * MESH_LEVELS) as u64 * COMMAND_BYTES;
                commands.draw_indexed_indirect(list.commands, offset, MESH_LEVELS as u32);
            }
        }
    });
}
