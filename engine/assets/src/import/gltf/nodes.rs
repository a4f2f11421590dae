//! Turns the nodes of a scene into a skeleton.

use super::schema::{Document, Node};
use super::{Warnings, inconsistent, item};
use crate::error::{AssetError, Result};
use crate::limits;
use bunraku_anim::{Skeleton, SkeletonBuilder, Transform};
use glam::{Affine3A, Mat4, Quat, Vec3, Vec4};
use std::ops::Range;

pub(super) struct Hierarchy {
    pub(super) skeleton: Skeleton,
    /// For each node of the file; `None` for one that only other scenes use.
    pub(super) joints: Vec<Option<Joint>>,
    /// The nodes whose meshes are drawn, depth first.
    pub(super) shown: Vec<usize>,
}

#[derive(Clone)]
pub(super) struct Joint {
    pub(super) index: usize,
    /// The skeleton's weights for the morph targets of the node's mesh.
    pub(super) morph_weights: Range<usize>,
}

/// A file without nodes is a library: each of its meshes is shown at the origin.
pub(super) fn give_nodes_if_none(document: &mut Document, name: &str) {
    if !document.nodes.is_empty() || document.scenes.iter().any(|scene| !scene.nodes.is_empty()) {
        return;
    }
    let meshes = 0..document.meshes.len();
    document.nodes = meshes.map(|mesh| Node { mesh: Some(mesh), ..Node::default() }).collect();
    if document.nodes.is_empty() {
        document.nodes.push(Node { name: Some(name.to_owned()), ..Node::default() });
    }
}

impl Hierarchy {
    pub(super) fn read(
        document: &Document,
        scene: Option<usize>,
        warnings: &Warnings,
    ) -> Result<Self> {
        limits::check(document.nodes.len(), limits::JOINTS, "nodes").map_err(|e| e.at("nodes"))?;
        let parents = parents(&document.nodes)?;
        let all = depth_first(&document.nodes, &parents)?;
        let in_scene = scene_members(document, scene, &all, &parents)?;
        let shown: Vec<usize> = all.iter().copied().filter(|&node| in_scene[node]).collect();
        let needed = with_joints_and_ancestors(document, in_scene, &all, &parents)?;

        let mut skeleton = SkeletonBuilder::new();
        let mut joints: Vec<Option<Joint>> = vec![None; document.nodes.len()];
        for index in all.into_iter().filter(|&node| needed[node]) {
            let parent = parents[index].and_then(|parent| Some(joints[parent].as_ref()?.index));
            let joint = add_joint(&mut skeleton, document, index, parent, warnings);
            joints[index] = Some(joint.map_err(|error| error.at(format!("nodes[{index}]")))?);
        }
        let skeleton = skeleton.build().map_err(|error| inconsistent(error).at("nodes"))?;
        Ok(Self { skeleton, joints, shown })
    }
}

fn parents(nodes: &[Node]) -> Result<Vec<Option<usize>>> {
    let mut parents = vec![None; nodes.len()];
    for (index, node) in nodes.iter().enumerate() {
        let at_children = |error: AssetError| error.at(format!("nodes[{index}].children"));
        for &child in &node.children {
            item(nodes, "nodes", child).map_err(at_children)?;
            if let Some(other) = parents[child].replace(index) {
                let problem = format!("nodes[{child}] is already a child of nodes[{other}]");
                return Err(at_children(AssetError::invalid(problem, "give each node one parent")));
            }
        }
    }
    Ok(parents)
}

/// All nodes, each before its children.
fn depth_first(nodes: &[Node], parents: &[Option<usize>]) -> Result<Vec<usize>> {
    let mut stack: Vec<usize> = (0..nodes.len()).rev().filter(|&n| parents[n].is_none()).collect();
    let mut order = Vec::with_capacity(nodes.len());
    let mut reached = vec![false; nodes.len()];
    while let Some(node) = stack.pop() {
        order.push(node);
        reached[node] = true;
        stack.extend(nodes[node].children.iter().rev());
    }
    let Some(unreached) = reached.iter().position(|&reached| !reached) else { return Ok(order) };
    // A node that no root leads to hangs from a cycle, so climbing long enough ends on it.
    let on_cycle = (0..nodes.len()).fold(unreached, |node, _| parents[node].unwrap_or(node));
    let error = AssetError::invalid("the node is its own ancestor", "break the cycle of children");
    Err(error.at(format!("nodes[{on_cycle}]")))
}

/// With no scene, or only empty ones, every node is a member.
fn scene_members(
    document: &Document,
    scene: Option<usize>,
    order: &[usize],
    parents: &[Option<usize>],
) -> Result<Vec<bool>> {
    let index = scene.unwrap_or(0);
    let roots = document.scenes.get(index).map_or(&[][..], |scene| &scene.nodes);
    let filled = document.scenes.iter().position(|scene| !scene.nodes.is_empty());
    if let Some(other) = filled.filter(|_| roots.is_empty()) {
        let error = AssetError::invalid("it is empty", format!("open another, as FILE#{other}"));
        return Err(error.at(format!("scenes[{index}]")));
    }
    let mut members = vec![roots.is_empty(); document.nodes.len()];
    for &root in roots {
        item(&members, "nodes", root)
            .map_err(|error| error.at(format!("scenes[{index}].nodes")))?;
        members[root] = true;
    }
    for &node in order {
        members[node] |= parents[node].is_some_and(|parent| members[parent]);
    }
    Ok(members)
}

/// Adds what places the scene's meshes, even where the scene itself leaves it out.
fn with_joints_and_ancestors(
    document: &Document,
    mut needed: Vec<bool>,
    order: &[usize],
    parents: &[Option<usize>],
) -> Result<Vec<bool>> {
    let mut used_skins = vec![false; document.skins.len()];
    for &node in order.iter().filter(|&&node| needed[node]) {
        if let Some(skin) = document.nodes[node].skin {
            item(&used_skins, "skins", skin).map_err(|e| e.at(format!("nodes[{node}].skin")))?;
            used_skins[skin] = true;
        }
    }
    for (index, skin) in document.skins.iter().enumerate().filter(|&(index, _)| used_skins[index]) {
        let at_joints = |error: AssetError| error.at(format!("skins[{index}].joints"));
        limits::check(skin.joints.len(), limits::JOINTS, "joints").map_err(at_joints)?;
        for &joint in &skin.joints {
            item(&needed, "nodes", joint).map_err(at_joints)?;
            needed[joint] = true;
        }
    }
    for &node in order.iter().rev() {
        if let Some(parent) = parents[node] {
            needed[parent] |= needed[node];
        }
    }
    Ok(needed)
}

fn add_joint(
    skeleton: &mut SkeletonBuilder,
    document: &Document,
    index: usize,
    parent: Option<usize>,
    warnings: &Warnings,
) -> Result<Joint> {
    let node = &document.nodes[index];
    let mesh = node.mesh.map(|mesh| item(&document.meshes, "meshes", mesh)).transpose()?;
    let name = node.name.as_ref().or_else(|| mesh?.name.as_ref()).filter(|name| !name.is_empty());
    let name = name.cloned().unwrap_or_else(|| format!("node {index}"));
    let rest = match node.matrix {
        Some(matrix) => from_matrix(Mat4::from_cols_array(&matrix), index, warnings)?,
        None => from_parts(node)?,
    };

    let primitives = mesh.iter().flat_map(|mesh| &mesh.primitives);
    let count = primitives.map(|primitive| primitive.targets.len()).max().unwrap_or(0);
    let weights = node.weights.as_ref().or_else(|| mesh?.weights.as_ref()).filter(|_| count > 0);
    let weights = weights.cloned().unwrap_or_else(|| vec![0.0; count]);
    if weights.len() != count || !weights.iter().all(|weight| weight.is_finite()) {
        let problem = format!("its mesh needs {count} finite morph weights, not {weights:?}");
        return Err(inconsistent(problem));
    }
    let first = skeleton.morph_weights(&weights);
    limits::check(first + count, limits::MORPH_WEIGHTS, "morph weights")?;
    Ok(Joint { index: skeleton.joint(name, parent, rest), morph_weights: first..first + count })
}

fn from_parts(node: &Node) -> Result<Transform> {
    let translation = node.translation.map_or(Vec3::ZERO, Vec3::from);
    let scale = node.scale.map_or(Vec3::ONE, Vec3::from);
    if !(translation.is_finite() && scale.is_finite()) {
        return Err(inconsistent("its translation or scale is not finite"));
    }
    let rotation = node.rotation.map_or(Some(Vec4::W), |xyzw| Vec4::from(xyzw).try_normalize());
    let rotation = rotation.ok_or_else(|| inconsistent("its rotation is not a unit quaternion"))?;
    Ok(Transform { translation, rotation: Quat::from_vec4(rotation), scale })
}

fn from_matrix(matrix: Mat4, node: usize, warnings: &Warnings) -> Result<Transform> {
    let affine = Affine3A::from_mat4(matrix);
    if !(affine.is_finite() && affine.matrix3.determinant().is_finite()) {
        return Err(inconsistent("its matrix is not finite"));
    }
    let transform = Transform::from_affine(affine);
    let tolerance = transform.scale.abs().max_element() * 1e-3;
    if !transform.to_affine().matrix3.abs_diff_eq(affine.matrix3, tolerance) {
        warnings.add(format!("nodes[{node}].matrix"), "its shear is dropped; apply it to the mesh");
    }
    Ok(transform)
}
