//! The models and instances that live on the device from frame to frame.

mod appearance;
mod arena;
pub(crate) mod batches;
pub(crate) mod geometry;
mod instance;
mod material;
pub(crate) mod model;
mod packing;
mod part_material;
pub(crate) mod pipelines;
mod shared_materials;
mod shells;
pub(crate) mod vertex_texture;

pub use appearance::{Appearance, MaterialHooks};
pub use part_material::PartMaterial;
pub use pipelines::MeshPass;
pub use vertex_texture::{VertexBinding, VertexTexture};

use crate::{RenderError, Viewpoint};
use arena::{Arena, Ranges};
use batches::Batches;
use bunraku_anim::{Aabb, Palette, SkinningMethod};
use bunraku_assets::Model;
use bunraku_gpu::Device;
use bunraku_graph::FrameGraph;
use bunraku_shaders::MaterialShaders;
use geometry::{Geometry, GeometryBuffers};
use glam::{DAffine3, Vec4};
use instance::{ABSENT, Instance, InstanceData};
use model::GpuModel;
use pipelines::Pipelines;
use shared_materials::SharedMaterials;
use slab::Slab;
use std::{collections::HashMap, sync::Arc};

/// Names an instance until it is removed. Using it after that is a bug in the caller.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct InstanceId(pub(crate) usize);

/// The models to draw. Only what changes is uploaded.
pub struct Scene {
    models: Slab<GpuModel>,
    /// By the model's address, which its `GpuModel` keeps from being used again.
    model_indices: HashMap<usize, usize>,
    instances: Slab<Instance>,
    geometry: Geometry,
    materials: SharedMaterials,
    pipelines: Pipelines,
    instance_data: Arena<InstanceData>,
    palettes: Arena<Vec4>,
    palette_ranges: Ranges,
    lease_ranges: Ranges,
    batches: Batches,
    batches_are_stale: bool,
    has_marks: bool,
    last_pose_version: u32,
    anisotropy: u32,
}

impl Scene {
    pub(crate) fn new(device: &Device) -> Self {
        Self {
            models: Slab::new(),
            model_indices: HashMap::new(),
            instances: Slab::new(),
            geometry: Geometry::new(),
            materials: SharedMaterials::default(),
            pipelines: Pipelines::new(device),
            instance_data: Arena::new("instances"),
            palettes: Arena::new("palettes"),
            palette_ranges: Ranges::new(),
            lease_ranges: Ranges::new(),
            batches: Batches::new(),
            batches_are_stale: true,
            has_marks: false,
            last_pose_version: 0,
            anisotropy: 1,
        }
    }

    /// Sets the anisotropy of the textures that are uploaded from now on.
    pub fn set_anisotropy(&mut self, anisotropy: u32) {
        self.anisotropy = anisotropy;
    }

    /// Uploads a model and builds its pipelines ahead of its first instance.
    /// It stays on the device for as long as anyone holds it.
    pub fn prepare(
        &mut self,
        graph: &mut FrameGraph,
        model: &Arc<Model>,
        hooks: Option<MaterialShaders>,
    ) -> Result<(), RenderError> {
        let index = self.model_index(graph, model)?;
        let shaders = self.pipelines.shaders_id(hooks);
        self.models[index].build_pipelines(&mut self.pipelines, shaders)
    }

    /// From now on, builds the pipelines for marks with each model's others.
    pub fn prepare_marks(&mut self) {
        self.batches_are_stale |= !std::mem::replace(&mut self.pipelines.builds_marks, true);
    }

    /// Adds an instance at the origin. It is drawn once it has a pose.
    pub fn add(
        &mut self,
        graph: &mut FrameGraph,
        model: &Arc<Model>,
    ) -> Result<InstanceId, RenderError> {
        let index = self.model_index(graph, model)?;
        let leases = self.lease_ranges.allocate(model.parts().len());
        Ok(InstanceId(self.instances.insert(Instance::new(model, index, leases))))
    }

    /// Removes an instance.
    pub fn remove(&mut self, id: InstanceId) {
        let instance = self.instances.remove(id.0);
        self.palette_ranges.free(instance.palette);
        self.lease_ranges.free(instance.leases);
        self.batches_are_stale = true;
    }

    /// Places an instance. The same transform again costs nothing.
    pub fn set_transform(&mut self, id: InstanceId, transform: &DAffine3) {
        let instance = &mut self.instances[id.0];
        if instance.transform != *transform {
            self.batches_are_stale |= instance.place(transform);
        }
    }

    /// Changes how an instance looks. The same appearance again costs nothing.
    pub fn set_appearance(&mut self, id: InstanceId, appearance: &Appearance<'_>) {
        let instance = &mut self.instances[id.0];
        let mut data = InstanceData {
            blends_methods: u32::from(appearance.skinning == SkinningMethod::Blended),
            shadow_and_mark: u32::from(appearance.casts_shadows) | u32::from(appearance.mark) << 1,
            parameters: appearance.hooks.map(|hooks| hooks.parameters).unwrap_or_default(),
            margin: appearance.hooks.map_or(0.0, |hooks| hooks.margin),
            ..instance.data
        };
        let hooks = appearance.hooks.map(|hooks| hooks.shaders);
        if instance.hooks != hooks {
            instance.hooks = hooks;
            instance.shaders = self.pipelines.shaders_id(hooks);
            // The new shaders may read more of the pool than was skinned for the old ones.
            data.pose_version = next_version(&mut self.last_pose_version);
            self.batches_are_stale = true;
        }
        if instance.hidden_parts != appearance.hidden_parts {
            appearance.hidden_parts.clone_into(&mut instance.hidden_parts);
            self.batches_are_stale = true;
        }
        if instance.takes_decals != appearance.takes_decals {
            instance.takes_decals = appearance.takes_decals;
            self.batches_are_stale = true;
        }
        instance.is_changed |= bytemuck::bytes_of(&data) != bytemuck::bytes_of(&instance.data);
        instance.data = data;
        if appearance.mark != 0 {
            self.prepare_marks();
        }
    }

    /// Gives an instance a new pose, which is uploaded and skinned again. `palette` is of the
    /// model's skin, `morph_weights` are the whole pose's, and `bounds` hold the posed vertices.
    pub fn set_pose(
        &mut self,
        id: InstanceId,
        palette: &Palette,
        morph_weights: &[f32],
        bounds: Aabb,
    ) {
        let instance = &mut self.instances[id.0];
        let matrices = palette.matrices().as_flattened();
        let duals = palette.dual_quaternions().unwrap_or_default().as_flattened();
        let length = matrices.len() + duals.len() + morph_weights.len().div_ceil(4);
        self.batches_are_stale |= !instance.has_pose() && length > 0;
        if instance.palette.len() < length {
            self.palette_ranges.free(instance.palette.clone());
            instance.palette = self.palette_ranges.allocate(length);
        }

        let first = instance.palette.start;
        let first_dual = first + matrices.len() as u32;
        let first_weight = first_dual + duals.len() as u32;
        self.palettes.write(first, matrices.iter().copied());
        self.palettes.write(first_dual, duals.iter().copied());
        self.palettes.write(first_weight, morph_weights.chunks(4).map(padded_vector));
        instance.data = InstanceData {
            pose_version: next_version(&mut self.last_pose_version),
            bounds_center: bounds.center(),
            bounds_extent: bounds.size() / 2.0,
            matrices: first,
            dual_quaternions: if duals.is_empty() { ABSENT } else { first_dual },
            morph_weights: first_weight,
            ..instance.data
        };
        instance.is_changed = true;
        self.batches_are_stale |= instance.follow_pose(&self.models[instance.model_index], palette);
    }

    pub(crate) fn model_of(&self, id: InstanceId) -> &Arc<Model> {
        &self.instances[id.0].model
    }

    pub(crate) fn batches(&self) -> &Batches {
        &self.batches
    }

    pub(crate) fn has_marks(&self) -> bool {
        self.has_marks
    }

    pub(crate) fn sort_blended(&mut self, viewpoint: &Viewpoint) {
        self.batches.sort_blended(&self.instances, viewpoint);
    }

    /// Uploads what changed, and offers the instances and palettes to every pass of the frame.
    pub(crate) fn share(&mut self, graph: &mut FrameGraph) -> Result<GeometryBuffers, RenderError> {
        self.release_dropped_models();
        if self.batches_are_stale {
            self.batches.rebuild(&self.instances, &self.models, &mut self.pipelines)?;
            self.batches.lease_count = self.lease_ranges.capacity();
            self.batches_are_stale = false;
        }
        self.batches.flush(graph)?;

        let mut end = 1;
        self.has_marks = false;
        for (index, instance) in &mut self.instances {
            end = index as u32 + 1;
            self.has_marks |= instance.is_marked();
            if std::mem::take(&mut instance.is_changed) {
                self.instance_data.write(index as u32, [instance.data]);
            }
        }
        RenderError::check_limit(
            || "the palette buffer, in bytes,".into(),
            u64::from(self.palette_ranges.capacity()) * size_of::<Vec4>() as u64,
            graph.device().info().max_storage_buffer_range,
            "draw fewer characters or give them fewer joints",
        )?;
        let instances = self.instance_data.flush(graph, end.next_power_of_two())?;
        let palettes = self.palettes.flush(graph, self.palette_ranges.capacity())?;
        graph.share("instances", instances);
        graph.share("palettes", palettes);
        self.geometry.flush(graph)
    }

    fn model_index(
        &mut self,
        graph: &mut FrameGraph,
        model: &Arc<Model>,
    ) -> Result<usize, RenderError> {
        let address = Arc::as_ptr(model).addr();
        if let Some(index) = self.model_indices.get(&address) {
            return Ok(*index);
        }
        let Self { geometry, materials, anisotropy, .. } = self;
        let uploaded = GpuModel::upload(graph, geometry, materials, model, *anisotropy)?;
        let index = self.models.insert(uploaded);
        self.model_indices.insert(address, index);
        Ok(index)
    }

    fn release_dropped_models(&mut self) {
        self.models.retain(|_, model| {
            let is_held = model.source.strong_count() > 0;
            if !is_held {
                self.model_indices.remove(&model.source.as_ptr().addr());
                model.meshes.drain(..).for_each(|mesh| self.geometry.remove(mesh));
            }
            is_held
        });
    }
}

/// Never 0, which a fresh lease holds.
fn next_version(last: &mut u32) -> u32 {
    *last = last.checked_add(1).unwrap_or(1);
    *last
}

fn padded_vector(values: &[f32]) -> Vec4 {
    Vec4::from_array(std::array::from_fn(|lane| values.get(lane).copied().unwrap_or(0.0)))
}
