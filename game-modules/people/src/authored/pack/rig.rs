//! The skeleton, whose joints lie at the means of lists of base vertices.

use super::{BASE_VERTICES, text::Text};
use crate::authored::geometry::Rows;
use bunraku::{
    Result,
    anim::{SkeletonBuilder, Transform},
    math::{Affine3A, Mat3, Quat, Vec3},
};
use serde::Deserialize;
use std::collections::BTreeMap;

/// The rig has 163 bones, and at most 24 vertices around a joint. Reading takes the square of the
/// first in time, and their product in memory.
const MOST_BONES: usize = 1024;
const MOST_AROUND_JOINT: usize = 256;

#[derive(Deserialize)]
struct RigFile {
    bones: BTreeMap<String, BoneFile>,
    joints: BTreeMap<String, Vec<u32>>,
    planes: BTreeMap<String, [String; 3]>,
}

#[derive(Deserialize)]
struct BoneFile {
    head: String,
    tail: String,
    parent: Option<String>,
    rotation_plane: String,
}

#[derive(Deserialize)]
struct WeightsFile {
    weights: BTreeMap<String, Vec<(u32, f32)>>,
}

pub(crate) struct Bone {
    pub(crate) name: String,
    pub(crate) parent: Option<usize>,
    /// The vertices around its head, its tail, and three points of the plane that it bends in.
    places: [Vec<u32>; 5],
}

impl Bone {
    /// +Y runs along it, and +X is nearest to the normal of its plane.
    pub(crate) fn frame(&self, shape: &[Vec3]) -> (Quat, Vec3) {
        let [head, tail, a, b, c] = self.places.each_ref().map(|vertices| {
            vertices.iter().map(|&it| shape[it as usize]).sum::<Vec3>() / vertices.len() as f32
        });
        let y = (tail - head).normalize_or(Vec3::Y);
        let z = (c - b).cross(b - a).cross(y).normalize_or(y.any_orthonormal_vector());
        (Quat::from_mat3(&Mat3::from_cols(y.cross(z), y, z)).normalize(), head)
    }
}

/// Bones, depth first.
pub(crate) struct Rig {
    pub(crate) bones: Vec<Bone>,
}

impl Rig {
    pub(super) fn read(text: &Text) -> Result<Self> {
        let file: RigFile = text.json()?;
        let count = file.bones.len();
        if count > MOST_BONES {
            return Err(text.fault(format!("{count} bones pass the limit of {MOST_BONES}")));
        }
        let is_valid = |list: &&Vec<u32>| {
            (1..=MOST_AROUND_JOINT).contains(&list.len())
                && list.iter().all(|&vertex| (vertex as usize) < BASE_VERTICES)
        };
        let place = |name: &String| {
            let list = file.joints.get(name).filter(is_valid).cloned();
            list.ok_or_else(|| {
                text.fault(format!(
                    "joints: {name:?} is no list of 1 to {MOST_AROUND_JOINT} vertices"
                ))
            })
        };
        let children = |name: Option<&String>, index: Option<usize>| -> Vec<_> {
            let bones = file.bones.iter().rev().filter(|(_, bone)| bone.parent.as_ref() == name);
            bones.map(|(name, bone)| (name, bone, index)).collect()
        };
        let (mut bones, mut open) = (Vec::new(), children(None, None));
        while let Some((name, bone, parent)) = open.pop() {
            let Some([a, b, c]) = file.planes.get(&bone.rotation_plane) else {
                return Err(text.fault(format!("planes: {:?} is missing", bone.rotation_plane)));
            };
            let places = [place(&bone.head)?, place(&bone.tail)?, place(a)?, place(b)?, place(c)?];
            open.extend(children(Some(name), Some(bones.len())));
            bones.push(Bone { name: name.clone(), parent, places });
        }
        let rig = Self { bones };
        match file.bones.keys().find(|name| rig.find(name).is_none()) {
            Some(name) => Err(text.fault(format!("bones: no root leads to {name:?}"))),
            None => Ok(rig),
        }
    }

    pub(crate) fn find(&self, name: &str) -> Option<usize> {
        self.bones.iter().position(|bone| bone.name == name)
    }

    /// Reads a `.mhw` file, whose weights have any sum, and normalises them.
    pub(super) fn weights(&self, text: &Text, vertex_count: usize) -> Result<Rows> {
        let mut lists = vec![Vec::new(); vertex_count];
        let bones = text.json::<WeightsFile>()?.weights.into_iter();
        // The shoes list bones of an older rig, with no weights.
        for (name, weights) in bones.filter(|(_, weights)| !weights.is_empty()) {
            let fault = |problem: String| text.fault(format!("weights of {name:?}: {problem}"));
            let bone = self.find(&name).ok_or_else(|| fault("there is no such bone".into()))?;
            for (vertex, weight) in weights {
                let list =
                    lists.get_mut(vertex as usize).filter(|_| (0.0..=10.0).contains(&weight));
                let list =
                    list.ok_or_else(|| fault(format!("[{vertex}, {weight}] is out of range")));
                list?.push((bone as u32, weight));
            }
        }
        let mut rows = Rows::default();
        for (vertex, list) in lists.iter().enumerate() {
            let sum: f32 = list.iter().map(|(_, weight)| weight).sum();
            if sum == 0.0 {
                return Err(text.fault(format!("vertex {vertex} has no weight")));
            }
            rows.push(list.iter().map(|&(bone, weight)| (bone, weight / sum)));
        }
        Ok(rows)
    }

    /// The rest pose of one shape, moved by `shift`, and each joint's inverse bind matrix.
    pub(crate) fn skeleton(
        &self,
        shape: &[Vec3],
        shift: Vec3,
    ) -> (SkeletonBuilder, Vec<(usize, Affine3A)>) {
        let frames = self.bones.iter().map(|bone| bone.frame(shape));
        let frames: Vec<_> = frames.map(|(rotation, head)| (rotation, head + shift)).collect();
        let mut skeleton = SkeletonBuilder::new();
        for (bone, &(rotation, head)) in self.bones.iter().zip(&frames) {
            let (turn, origin) = bone.parent.map_or((Quat::IDENTITY, Vec3::ZERO), |it| frames[it]);
            let mut rest = Transform::from_translation(turn.inverse() * (head - origin));
            rest.rotation = turn.inverse() * rotation;
            skeleton.joint(&bone.name, bone.parent, rest);
        }
        let inverse =
            |(rotation, head)| Affine3A::from_rotation_translation(rotation, head).inverse();
        (skeleton, frames.into_iter().map(inverse).enumerate().collect())
    }
}
