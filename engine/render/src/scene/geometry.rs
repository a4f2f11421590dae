//! The vertices and indices of all meshes, in shared buffers so that one call draws many.

use super::{
    arena::{Arena, Ranges},
    packing::{pack_direction, pack_halves, pack_tangent},
    shells,
};
use crate::RenderError;
use bunraku_assets::Mesh;
use bunraku_graph::{Buffer, FrameGraph};
use glam::{Vec2, Vec3, Vec4};
use std::ops::Range;

/// All of a vertex but its position, which depth passes read alone.
#[repr(C)]
#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
pub(crate) struct Attributes {
    pub(crate) directions: [u32; 2],
    pub(crate) uvs: [Vec2; 2],
    pub(crate) color: [u32; 2],
}

/// Where one mesh lies.
#[derive(Clone)]
pub(crate) struct MeshRanges {
    pub(crate) vertices: Range<u32>,
    pub(crate) indices: Range<u32>,
    /// For each level, how many of its first indices form closed shells. Empty where not sought.
    pub(crate) closed_indices: Vec<u32>,
}

/// The buffers, as this frame's handles.
#[derive(Clone, Copy)]
pub(crate) struct GeometryBuffers {
    pub(crate) positions: Buffer,
    pub(crate) attributes: Buffer,
    pub(crate) indices: Buffer,
}

pub(crate) struct Geometry {
    vertex_ranges: Ranges,
    index_ranges: Ranges,
    positions: Arena<Vec3>,
    attributes: Arena<Attributes>,
    indices: Arena<u32>,
}

impl Geometry {
    pub(crate) fn new() -> Self {
        Self {
            vertex_ranges: Ranges::new(),
            index_ranges: Ranges::new(),
            positions: Arena::new("mesh positions"),
            attributes: Arena::new("mesh attributes"),
            indices: Arena::new("mesh indices"),
        }
    }

    pub(crate) fn add(&mut self, mesh: &Mesh, seeks_shells: bool) -> MeshRanges {
        let vertices = self.vertex_ranges.allocate(mesh.positions().len());
        let indices = self.index_ranges.allocate(mesh.indices().len());
        self.positions.write(vertices.start, mesh.positions().iter().copied());
        self.attributes.write(vertices.start, (0..vertices.len()).map(|v| attributes(mesh, v)));
        let levels = if seeks_shells { shells::of_levels(mesh) } else { Vec::new() };
        if levels.is_empty() {
            self.indices.write(indices.start, mesh.indices().iter().copied());
        }
        for (level, shells) in mesh.levels().iter().zip(&levels) {
            let sorted = shells.closed.iter().chain(&shells.open);
            self.indices.write(indices.start + level.first_index, sorted.copied());
        }
        let closed_indices = levels.iter().map(|shells| shells.closed.len() as u32).collect();
        MeshRanges { vertices, indices, closed_indices }
    }

    pub(crate) fn remove(&mut self, mesh: MeshRanges) {
        self.vertex_ranges.free(mesh.vertices);
        self.index_ranges.free(mesh.indices);
    }

    pub(crate) fn flush(&mut self, graph: &mut FrameGraph) -> Result<GeometryBuffers, RenderError> {
        Ok(GeometryBuffers {
            positions: self.positions.flush(graph, self.vertex_ranges.capacity())?,
            attributes: self.attributes.flush(graph, self.vertex_ranges.capacity())?,
            indices: self.indices.flush(graph, self.index_ranges.capacity())?,
        })
    }
}

/// The packed normal and tangent of a vertex.
pub(crate) fn directions(mesh: &Mesh, vertex: usize) -> [u32; 2] {
    let tangent = mesh.tangents().get(vertex).copied().unwrap_or(Vec4::new(1.0, 0.0, 0.0, 1.0));
    [pack_direction(mesh.normals()[vertex]), pack_tangent(tangent)]
}

fn attributes(mesh: &Mesh, vertex: usize) -> Attributes {
    let color = mesh.colors().get(vertex).copied().unwrap_or(Vec4::ONE);
    Attributes {
        directions: directions(mesh, vertex),
        uvs: [mesh.uvs(), mesh.second_uvs()]
            .map(|set| set.get(vertex).copied().unwrap_or_default()),
        color: [pack_halves(color.x, color.y), pack_halves(color.z, color.w)],
    }
}
