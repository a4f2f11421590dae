//! Skin weights, from every `JOINTS_n` and `WEIGHTS_n` set.

use super::inconsistent;
use super::primitive::Vertices;
use crate::error::{AssetError, Result};
use bunraku_anim::Influences;

/// Exporters leave rounding errors below zero; anything lower is a fault.
const LOWEST_WEIGHT: f32 = -1e-3;

struct Set<'a> {
    number: &'a str,
    joints: Vec<[u32; 4]>,
    weights: Vec<[f32; 4]>,
}

/// Also returns how many vertices had no weight. Those get the slot after the skin's last.
pub(super) fn read(vertices: &Vertices, joint_count: usize) -> Result<(Influences, usize)> {
    let sets = read_sets(vertices)?;
    let mut influences = Influences::new();
    let mut unweighted = 0;
    let mut pairs = Vec::new();
    for vertex in 0..vertices.count {
        pairs.clear();
        for set in &sets {
            set.append(vertex, joint_count, &mut pairs)?;
        }
        if pairs.is_empty() {
            pairs.push((joint_count as u16, 1.0));
            unweighted += 1;
        }
        influences.push_vertex(pairs.iter().copied());
    }
    Ok((influences, unweighted))
}

fn read_sets<'a>(vertices: &Vertices<'a>) -> Result<Vec<Set<'a>>> {
    let mut sets = Vec::new();
    for name in vertices.attributes.keys() {
        let Some((kind @ ("JOINTS" | "WEIGHTS"), number)) = name.split_once('_') else { continue };
        let partner = format!("{}_{number}", if kind == "JOINTS" { "WEIGHTS" } else { "JOINTS" });
        if !vertices.attributes.contains_key(&partner) {
            return Err(inconsistent(format!("there is no {partner} to go with it")).at(name));
        }
        if kind == "JOINTS" {
            let joints = vertices.integers(name)?;
            sets.push(Set { number, joints, weights: vertices.floats::<4, _>(&partner)? });
        }
    }
    Ok(sets)
}

impl Set<'_> {
    /// A joint without weight is padding, and may have any number.
    fn append(&self, vertex: usize, joint_count: usize, pairs: &mut Vec<(u16, f32)>) -> Result<()> {
        for (joint, weight) in self.joints[vertex].into_iter().zip(self.weights[vertex]) {
            if weight < LOWEST_WEIGHT {
                let problem = format!("vertex {vertex} has the negative weight {weight}");
                let error = AssetError::invalid(problem, "normalise the weights and export again");
                return Err(error.at(format!("WEIGHTS_{}", self.number)));
            }
            if weight > 0.0 && joint as usize >= joint_count {
                let problem =
                    format!("vertex {vertex} names joint {joint}, but the skin has {joint_count}");
                let error = AssetError::invalid(problem, "export the mesh with all of its joints");
                return Err(error.at(format!("JOINTS_{}", self.number)));
            }
            if weight > 0.0 {
                pairs.push((joint as u16, weight));
            }
        }
        Ok(())
    }
}
