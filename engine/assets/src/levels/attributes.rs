//! What the simplifier guards besides the shape: shading, colour, skin weights and morphs.

use super::Guide;
use super::seams::texel;
use crate::Mesh;
use glam::{Vec3, Vec4};

// Each weight is the share of the mesh's size that a difference of 1 is worth.
const NORMAL_WEIGHT: f32 = 0.02;
const COLOR_WEIGHT: f32 = 0.1;
const UV_WEIGHT: f32 = 0.02;
const SKIN_WEIGHT: f32 = 0.05;
const MORPH_WEIGHT: f32 = 1.0;

/// Morph targets are summed into this many groups.
const MORPH_GROUPS: usize = 4;

/// A row of numbers for each vertex, and a weight for each column.
pub(super) struct Attributes {
    values: Vec<f32>,
    weights: Vec<f32>,
}

struct Column {
    values: Vec<Vec3>,
    weight: f32,
}

impl Attributes {
    pub(super) fn new(mesh: &Mesh, guide: &Guide) -> Self {
        let size = mesh.bounds().size().max_element().max(1e-12);
        let normal_weight = if mesh.flat_shaded() { 0.0 } else { NORMAL_WEIGHT };
        let mut columns = vec![Column { values: mesh.normals().to_vec(), weight: normal_weight }];
        columns.push(Column { values: colors(mesh, guide), weight: COLOR_WEIGHT });
        let uvs = mesh.uvs().iter().map(|uv| uv.extend(0.0)).collect();
        columns.push(Column { values: uvs, weight: UV_WEIGHT });
        columns.push(Column { values: skin_codes(mesh), weight: SKIN_WEIGHT });
        let morphs = morph_groups(mesh).into_iter();
        columns.extend(morphs.map(|values| Column { values, weight: MORPH_WEIGHT / size }));
        columns.retain(|column| !column.values.is_empty());

        let row =
            |vertex| columns.iter().flat_map(move |c: &Column| Vec3::to_array(&c.values[vertex]));
        Self {
            values: (0..mesh.positions().len()).flat_map(row).collect(),
            weights: columns.iter().flat_map(|column| [column.weight; 3]).collect(),
        }
    }

    pub(super) fn values(&self) -> &[f32] {
        &self.values
    }

    pub(super) fn weights(&self) -> &[f32] {
        &self.weights
    }

    /// In bytes.
    pub(super) fn stride(&self) -> usize {
        size_of_val(self.weights())
    }
}

/// The colour that each vertex shows; empty if all show the same.
fn colors(mesh: &Mesh, guide: &Guide) -> Vec<Vec3> {
    let map = guide.material.and_then(|material| material.base_color_map.as_ref());
    if map.is_none() && mesh.colors().is_empty() {
        return Vec::new();
    }
    let color = |vertex: usize| {
        let mapped = map.and_then(|map| {
            let uvs = if map.uv_set == 0 { mesh.uvs() } else { mesh.second_uvs() };
            Some(texel(map, *uvs.get(vertex)?))
        });
        let own = mesh.colors().get(vertex).map_or(Vec4::ONE, |c| c.clamp(Vec4::ZERO, Vec4::ONE));
        mapped.unwrap_or(Vec3::ONE) * own.truncate()
    };
    (0..mesh.positions().len()).map(color).collect()
}

/// Each slot has a direction of its own, and a vertex the weighted sum of its slots' directions:
/// three numbers that change wherever the weights do, for any number of joints.
fn skin_codes(mesh: &Mesh) -> Vec<Vec3> {
    let Some(influences) = mesh.influences() else { return Vec::new() };
    let code = |vertex| {
        let each = influences.vertex(vertex).iter();
        each.map(|i| direction(i.slot) * f32::from(i.weight) / f32::from(u16::MAX)).sum()
    };
    (0..mesh.positions().len()).map(code).collect()
}

/// A low-discrepancy sequence, so that slots with near numbers get far directions.
fn direction(slot: u16) -> Vec3 {
    const STEPS: Vec3 = Vec3::new(0.819_172_5, 0.671_043_6, 0.549_700_5);
    ((STEPS * f32::from(slot)).fract() - 0.5).normalize_or(Vec3::X)
}

fn morph_groups(mesh: &Mesh) -> Vec<Vec<Vec3>> {
    let targets = mesh.morph_targets();
    let mut groups =
        vec![vec![Vec3::ZERO; mesh.positions().len()]; targets.len().min(MORPH_GROUPS)];
    for (index, target) in targets.iter().enumerate() {
        for delta in &target.deltas {
            groups[index % MORPH_GROUPS][delta.vertex as usize] += delta.position;
        }
    }
    groups
}
