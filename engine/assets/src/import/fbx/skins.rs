//! Skins: weights, bind matrices and the author's choice of method.

use super::nodes::{Hierarchy, Instance};
use super::numbers::affine;
use super::{inconsistent, place};
use crate::error::Result;
use crate::limits;
use bunraku_anim::{Influences, SkinningMethod};
use glam::{Affine3A, DAffine3};
use ufbx::{Mesh, SkinDeformer};

#[derive(Clone, Copy)]
pub(super) struct MeshSkin<'a> {
    deformer: &'a SkinDeformer,
    /// Applied to the mesh, and taken out of the bind matrices.
    pub(super) to_bind: DAffine3,
}

impl<'a> MeshSkin<'a> {
    pub(super) fn of(mesh: &'a Mesh) -> Option<Self> {
        let deformer = (&mesh.skin_deformers).into_iter().find(|skin| !skin.clusters.is_empty())?;
        let mut skin = Self { deformer, to_bind: DAffine3::IDENTITY };
        // Dual quaternions cannot hold the stretch or the mirror that a mesh was bound with.
        let first = &deformer.clusters[0];
        let to_bind = affine(&first.bind_to_world) * affine(&first.geometry_to_bone);
        if skin.method() != SkinningMethod::Linear && to_bind.matrix3.determinant().is_normal() {
            skin.to_bind = to_bind;
        }
        Some(skin)
    }

    pub(super) fn method(self) -> SkinningMethod {
        match self.deformer.skinning_method {
            ufbx::SkinningMethod::Linear | ufbx::SkinningMethod::Rigid => SkinningMethod::Linear,
            ufbx::SkinningMethod::DualQuaternion => SkinningMethod::DualQuaternion,
            ufbx::SkinningMethod::BlendedDqLinear => SkinningMethod::Blended,
        }
    }

    /// Its joints and inverse binds, then the mesh's own joint if a vertex has no weight.
    pub(super) fn slots(
        self,
        instance: &Instance,
        hierarchy: &Hierarchy,
    ) -> Result<Vec<(usize, Affine3A)>> {
        limits::check(self.deformer.clusters.len(), limits::JOINTS, "joints of a skin")?;
        let from_bind = self.to_bind.inverse();
        let mut slots = Vec::with_capacity(self.deformer.clusters.len() + 1);
        for cluster in &self.deformer.clusters {
            let at_cluster = |problem| inconsistent(problem).at(place("cluster", &cluster.element));
            let bone = cluster.bone_node.as_ref().map(|bone| bone.element.typed_id);
            let joint = bone.and_then(|bone| hierarchy.joint(bone));
            let joint = joint.ok_or_else(|| at_cluster("it has no bone"))?;
            slots.push((joint, (affine(&cluster.geometry_to_bone) * from_bind).as_affine3a()));
        }
        if self.unweighted_vertices(instance.mesh) > 0 {
            slots.push((instance.joint, from_bind.as_affine3a()));
        }
        Ok(slots)
    }

    pub(super) fn unweighted_vertices(self, mesh: &Mesh) -> usize {
        let has_weight = |vertex| self.weights(vertex).next().is_some();
        (0..mesh.num_vertices as u32).filter(|&vertex| !has_weight(vertex)).count()
    }

    /// For these vertices of the file. One without weight gets the slot after the skin's last.
    pub(super) fn influences(self, vertices: &[u32]) -> Influences {
        let node_slot = (self.deformer.clusters.len() as u16, 1.0);
        let mut influences = Influences::new();
        for &vertex in vertices {
            let fallback = self.weights(vertex).next().is_none().then_some(node_slot);
            influences.push_vertex(self.weights(vertex).chain(fallback));
        }
        influences
    }

    pub(super) fn weight_count(self, vertex: u32) -> usize {
        self.deformer.vertices.get(vertex as usize).map_or(0, |list| list.num_weights as usize)
    }

    fn weights(self, vertex: u32) -> impl Iterator<Item = (u16, f32)> + 'a {
        let first = self.deformer.vertices.get(vertex as usize).map_or(0, |it| it.weight_begin);
        let weights = self.deformer.weights.iter().skip(first as usize);
        let weights = weights.take(self.weight_count(vertex));
        weights.map(|it| (it.cluster_index as u16, it.weight as f32)).filter(|it| it.1.is_normal())
    }

    /// How far a vertex goes from linear to dual-quaternion skinning.
    pub(super) fn dual_quaternion_share(self, vertex: u32) -> f32 {
        match self.method() {
            SkinningMethod::Linear => 0.0,
            SkinningMethod::DualQuaternion => 1.0,
            _ => (self.deformer.vertices.get(vertex as usize))
                .map_or(0.0, |vertex| vertex.dq_weight.clamp(0.0, 1.0) as f32),
        }
    }
}

/// A model has one method, so skins that disagree are blended, each wholly its own way.
pub(super) fn shared_method(instances: &[Instance]) -> SkinningMethod {
    let methods = instances.iter().filter_map(|it| Some(MeshSkin::of(it.mesh)?.method()));
    methods.reduce(|a, b| if a == b { a } else { SkinningMethod::Blended }).unwrap_or_default()
}
