//! Merges vertices that are equal in every attribute, and drops those that no triangle uses.

use super::MeshData;
use bytemuck::Pod;
use std::collections::HashMap;

pub(super) fn weld(data: MeshData) -> MeshData {
    let morph_classes = morph_classes(&data);
    let mut welded_by_key: HashMap<Box<[u32]>, u32> = HashMap::new();
    let mut welded: Vec<Option<u32>> = vec![None; data.positions.len()];
    let mut sources = Vec::new();
    let mut key = Vec::new();
    let mut weld_vertex = |vertex: u32| {
        write_key(&data, vertex as usize, morph_classes[vertex as usize], &mut key);
        *welded_by_key.entry(key.as_slice().into()).or_insert_with(|| {
            sources.push(vertex);
            sources.len() as u32 - 1
        })
    };
    let indices = data.indices.iter();
    let indices = indices.map(|&v| *welded[v as usize].get_or_insert_with(|| weld_vertex(v)));
    let indices = indices.collect();
    data.gather(&sources, indices)
}

fn write_key(data: &MeshData, vertex: usize, morph_class: u32, key: &mut Vec<u32>) {
    key.clear();
    key.push(morph_class);
    key.extend(bits(data.positions.get(vertex)));
    key.extend(bits(data.normals.get(vertex)));
    key.extend(bits(data.tangents.get(vertex)));
    key.extend(bits(data.uvs.get(vertex)));
    key.extend(bits(data.second_uvs.get(vertex)));
    key.extend(bits(data.colors.get(vertex)));
    key.extend(bits(data.dual_quaternion_share.get(vertex)));
    if let Some(influences) = &data.influences {
        let influences = influences.vertex(vertex).iter();
        key.extend(influences.map(|each| u32::from(each.slot) << 16 | u32::from(each.weight)));
    }
}

/// The bits of a value made of floats. Adding zero turns a negative zero into a positive one.
fn bits<T: Pod>(value: Option<&T>) -> impl Iterator<Item = u32> {
    let floats: &[f32] = bytemuck::cast_slice(value.map_or(&[], std::slice::from_ref));
    floats.iter().map(|float| (float + 0.0).to_bits())
}

/// Numbers the vertices so that two share a number only if every target moves them alike.
fn morph_classes(data: &MeshData) -> Vec<u32> {
    let mut classes = vec![0; data.positions.len()];
    let mut class_count = 0;
    for target in &data.morph_targets {
        let mut splits = HashMap::new();
        for delta in &target.deltas {
            let class = &mut classes[delta.vertex as usize];
            let motion = [delta.position, delta.normal, delta.tangent];
            let motion = motion.map(|vector| (vector + 0.0).to_array().map(f32::to_bits));
            *class = *splits.entry((*class, motion)).or_insert_with(|| {
                class_count += 1;
                class_count
            });
        }
    }
    classes
}
