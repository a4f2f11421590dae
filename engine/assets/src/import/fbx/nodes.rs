//! Turns the scene's nodes into a skeleton.

use super::shapes::{self, MorphChannel};
use super::{Log, inconsistent, numbers, place};
use crate::error::Result;
use crate::limits;
use bunraku_anim::{Skeleton, SkeletonBuilder, Transform};
use std::collections::HashMap;
use ufbx::{ElementType, Mesh, Node, Scene};

pub(super) struct Hierarchy<'a> {
    pub(super) skeleton: Skeleton,
    /// For each node of the scene. Its root is no joint.
    joints: Vec<Option<usize>>,
    /// The meshes that are drawn, depth first.
    pub(super) instances: Vec<Instance<'a>>,
    pub(super) morph_channels: Vec<MorphChannel<'a>>,
}

/// A mesh on a node.
pub(super) struct Instance<'a> {
    pub(super) node: &'a Node,
    pub(super) mesh: &'a Mesh,
    pub(super) joint: usize,
    /// The joint that has the author's name for it.
    pub(super) named_joint: usize,
    pub(super) first_morph_weight: usize,
}

impl<'a> Hierarchy<'a> {
    pub(super) fn read(scene: &'a Scene, name: &str, log: &mut Log) -> Result<Self> {
        limits::check(scene.nodes.len() - 1, limits::JOINTS, "nodes")?;
        let mut skeleton = SkeletonBuilder::new();
        let mut joints = vec![None; scene.nodes.len()];
        let (mut instances, mut morph_channels) = (Vec::new(), Vec::new());
        let mut first_weights = HashMap::new();
        for (node, is_drawn) in depth_first(scene, log) {
            let parent = node.parent.as_ref().and_then(|it| joints[it.element.typed_id as usize]);
            let rest = numbers::transform(&node.local_transform);
            let joint = skeleton.joint(joint_name(node, name), parent, rest);
            joints[node.element.typed_id as usize] = Some(joint);

            let Some(mesh) = node.mesh.as_deref().filter(|_| is_drawn) else { continue };
            let first_morph_weight = match first_weights.get(&mesh.element.typed_id) {
                Some(&first) => first,
                None => shapes::add_weights(mesh, &mut skeleton, &mut morph_channels)?,
            };
            first_weights.insert(mesh.element.typed_id, first_morph_weight);
            let named_joint = parent.filter(|_| is_helper(node)).unwrap_or(joint);
            instances.push(Instance { node, mesh, joint, named_joint, first_morph_weight });
        }
        if scene.root_node.children.is_empty() {
            skeleton.joint(name, None, Transform::IDENTITY);
        }
        let skeleton = skeleton.build().map_err(inconsistent)?;
        Ok(Self { skeleton, joints, instances, morph_channels })
    }

    /// The joint of the scene's node of this number.
    pub(super) fn joint(&self, node: u32) -> Option<usize> {
        self.joints[node as usize]
    }
}

/// Each node before its children, and whether its mesh is drawn.
fn depth_first<'a>(scene: &'a Scene, log: &mut Log) -> Vec<(&'a Node, bool)> {
    let mut order = Vec::with_capacity(scene.nodes.len());
    let mut stack = vec![(&*scene.root_node, true)];
    while let Some((node, is_drawn)) = stack.pop() {
        order.push((node, is_drawn));
        let has_levels = node.attrib_type == ElementType::LodGroup && node.children.len() > 1;
        if has_levels {
            log.warn(
                place("node", &node.element),
                "only the first of its levels of detail is read",
            );
        }
        let children = node.children.iter().enumerate().rev();
        stack.extend(children.map(|(n, child)| (&**child, is_drawn && (n == 0 || !has_levels))));
    }
    order.split_off(1)
}

/// The parser adds a node for a transform that the children must not inherit.
fn is_helper(node: &Node) -> bool {
    node.is_geometry_transform_helper || node.is_scale_helper
}

fn joint_name(node: &Node, file_name: &str) -> String {
    match node.parent.as_deref() {
        Some(parent) if is_helper(node) => {
            let role = if node.is_scale_helper { "scale" } else { "geometry" };
            format!("{} ({role})", joint_name(parent, file_name))
        }
        _ if !node.element.name.is_empty() => node.element.name.to_string(),
        _ if node.mesh.is_some() => file_name.to_owned(),
        _ => format!("node {}", node.element.typed_id),
    }
}
