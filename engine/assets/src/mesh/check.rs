//! What a mesh must satisfy; nothing later checks it again.

use super::MeshData;
use crate::error::{AssetError, Result};
use crate::{MAX_LEVELS, limits};
use bunraku_anim::{Influences, MorphTarget};
use glam::Vec3;

pub(super) fn check(data: &MeshData) -> Result<()> {
    let count = data.positions.len();
    limits::check(count, limits::MESH_VERTICES, "vertices")?;
    check_indices(&data.indices, count).map_err(|error| error.at("indices"))?;
    check_attribute("positions", &data.positions, count, |&value| in_range(value))?;
    check_attribute("normals", &data.normals, count, |&value| in_range(value))?;
    check_attribute("tangents", &data.tangents, count, |value| value.is_finite())?;
    check_attribute("uvs", &data.uvs, count, |value| in_range(value.extend(0.0)))?;
    check_attribute("second_uvs", &data.second_uvs, count, |value| in_range(value.extend(0.0)))?;
    check_attribute("colors", &data.colors, count, |value| value.is_finite())?;
    let shares = &data.dual_quaternion_share;
    check_attribute("dual_quaternion_share", shares, count, |value| (0.0..=1.0).contains(value))?;
    if let Some(influences) = &data.influences {
        check_influences(influences, count).map_err(|error| error.at("influences"))?;
    }
    data.morph_targets.iter().enumerate().try_for_each(|(index, target)| {
        check_target(target, count).map_err(|error| error.at(format!("morph target {index}")))
    })
}

pub(super) fn check_levels(data: &MeshData, coarser: &[(Vec<u32>, f32)]) -> Result<()> {
    limits::check(1 + coarser.len(), MAX_LEVELS, "levels of detail")?;
    if data.needs_tangents && data.tangents.is_empty() {
        let problem = "tangents are not generated for a mesh with its own levels";
        return Err(AssetError::invalid(problem, "give the tangents too"));
    }
    let mut finer = 0.0;
    for (level, (indices, error)) in (1..).zip(coarser) {
        let at_level = |error: AssetError| error.at(format!("level {level}"));
        check_indices(indices, data.positions.len()).map_err(at_level)?;
        if !(finer..f32::INFINITY).contains(error) {
            let problem = format!("its error is {error}");
            return Err(at_level(AssetError::invalid(problem, format!("give at least {finer}"))));
        }
        finer = *error;
    }
    Ok(())
}

fn in_range(value: Vec3) -> bool {
    value.abs().cmple(Vec3::splat(limits::COORDINATE)).all()
}

fn check_indices(indices: &[u32], vertex_count: usize) -> Result<()> {
    limits::check(indices.len() / 3, limits::MESH_TRIANGLES, "triangles")?;
    if indices.is_empty() || !indices.len().is_multiple_of(3) {
        let problem = format!("{} indices do not make whole triangles", indices.len());
        return Err(AssetError::invalid(problem, "give three for each of at least one triangle"));
    }
    match indices.iter().find(|&&index| index as usize >= vertex_count) {
        Some(index) => Err(no_such_vertex(*index, vertex_count)),
        None => Ok(()),
    }
}

fn check_attribute<T: std::fmt::Display>(
    name: &str,
    values: &[T],
    vertex_count: usize,
    is_valid: impl Fn(&T) -> bool,
) -> Result<()> {
    if !values.is_empty() && values.len() != vertex_count {
        return Err(wrong_count(values.len(), vertex_count).at(name));
    }
    let Some(vertex) = values.iter().position(|value| !is_valid(value)) else { return Ok(()) };
    let problem =
        format!("vertex {vertex} has the value {}, which is out of range", values[vertex]);
    Err(AssetError::invalid(problem, "repair or remove that vertex").at(name))
}

fn check_influences(influences: &Influences, vertex_count: usize) -> Result<()> {
    if influences.vertex_count() != vertex_count {
        return Err(wrong_count(influences.vertex_count(), vertex_count));
    }
    match (0..vertex_count).find(|&vertex| influences.vertex(vertex).is_empty()) {
        Some(vertex) => {
            Err(AssetError::invalid(format!("vertex {vertex} has no weight"), "bind it to a joint"))
        }
        None => Ok(()),
    }
}

fn check_target(target: &MorphTarget, vertex_count: usize) -> Result<()> {
    for delta in &target.deltas {
        if delta.vertex as usize >= vertex_count {
            return Err(no_such_vertex(delta.vertex, vertex_count));
        }
        if ![delta.position, delta.normal, delta.tangent].into_iter().all(in_range) {
            let problem = format!("the delta of vertex {} is out of range", delta.vertex);
            return Err(AssetError::invalid(problem, "repair or remove that delta"));
        }
    }
    Ok(())
}

fn no_such_vertex(vertex: u32, vertex_count: usize) -> AssetError {
    let problem = format!("vertex {vertex} is named, but there are only {vertex_count}");
    AssetError::invalid(problem, "name only vertices that exist, counting from 0")
}

fn wrong_count(count: usize, vertex_count: usize) -> AssetError {
    let problem = format!("there are {count} values for {vertex_count} positions");
    AssetError::invalid(problem, "give one for each position")
}
