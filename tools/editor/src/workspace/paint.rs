//! Skin weights as numbers, and as colours on a copy of the model.

use bunraku::anim::{Binding, SkinSlot};
use bunraku::assets::{Image, Mesh, ModelBuilder, Part, TextureMap, Wrap};
use bunraku::prelude::*;
use egui::Color32;
use std::sync::Arc;

const RAMP_TEXELS: u32 = 128;
/// The ramp of counts has room for this many.
const COUNT_BANDS: f32 = 16.0;
/// The share of a colour that needs no light, so that it can be read in shadow.
const GLOW: f32 = 0.25;

const HEAT: [Color32; 5] = [
    Color32::from_rgb(66, 84, 160),
    Color32::from_rgb(30, 170, 220),
    Color32::from_rgb(70, 205, 90),
    Color32::from_rgb(250, 215, 50),
    Color32::from_rgb(235, 50, 40),
];

/// From rigid parts to eight influences or more.
const COUNTS: [Color32; 9] = [
    Color32::from_rgb(120, 124, 132),
    Color32::from_rgb(60, 100, 205),
    Color32::from_rgb(45, 185, 190),
    Color32::from_rgb(120, 205, 75),
    Color32::from_rgb(245, 210, 60),
    Color32::from_rgb(245, 135, 45),
    Color32::from_rgb(230, 55, 50),
    Color32::from_rgb(215, 70, 200),
    Color32::from_rgb(250, 240, 250),
];

pub(super) fn weight_color(weight: f32) -> Color32 {
    let place = weight.clamp(0.0, 1.0) * (HEAT.len() - 1) as f32;
    let below = (place as usize).min(HEAT.len() - 2);
    HEAT[below].lerp_to_gamma(HEAT[below + 1], place - below as f32)
}

pub(super) fn count_color(count: usize) -> Color32 {
    COUNTS[count.min(COUNTS.len() - 1)]
}

/// Counts of vertices, over all parts.
pub(super) struct Census {
    /// By their number of influences. Those of rigid parts have none.
    pub by_count: Vec<usize>,
    /// By the joints that move them.
    pub by_joint: Vec<usize>,
}

impl Census {
    pub(super) fn of(model: &Model) -> Self {
        let (mut by_count, mut by_joint) = (vec![0; 5], vec![0; model.skeleton().joint_count()]);
        for part in model.parts() {
            for vertex in 0..model.meshes()[part.mesh].positions().len() {
                let count = influence_count(model, part, vertex);
                by_count.resize(by_count.len().max(count + 1), 0);
                by_count[count] += 1;
                for_each_pull(model, part, vertex, |joint, _| by_joint[joint] += 1);
            }
        }
        Self { by_count, by_joint }
    }
}

fn influence_count(model: &Model, part: &Part, vertex: usize) -> usize {
    match (part.binding, model.meshes()[part.mesh].influences()) {
        (Binding::Skinned { .. }, Some(influences)) => influences.vertex(vertex).len(),
        _ => 0,
    }
}

/// Visits each joint that moves a vertex, with its weight.
fn for_each_pull(model: &Model, part: &Part, vertex: usize, mut visit: impl FnMut(usize, f32)) {
    let slots = model.skin().slots();
    match part.binding {
        Binding::Rigid { slot } => visit(slots[slot].joint, 1.0),
        Binding::Skinned { first_slot } => {
            let influences = model.meshes()[part.mesh].influences();
            for pull in influences.map_or(&[][..], |it| it.vertex(vertex)) {
                visit(slots[first_slot + usize::from(pull.slot)].joint, pull.fraction());
            }
        }
    }
}

/// What the colours show.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Paint {
    /// Of this joint.
    Weights(usize),
    Influences,
}

impl Paint {
    /// A model with the same skeleton and parts, which deforms alike. Each vertex has its place on
    /// a ramp of colours, so that the colours between vertices are those of the legend too.
    pub(super) fn apply(self, model: &Model) -> Result<Model> {
        let mut painted = ModelBuilder::new(model.name(), model.skeleton().clone());
        let material = painted.material(self.material()?);
        let slots = model.skin().slots();
        for part in model.parts() {
            let mesh = &model.meshes()[part.mesh];
            let mut data = shape_of(mesh);
            let places = (0..data.positions.len()).map(|vertex| self.place(model, part, vertex));
            data.uvs = places.map(|place| Vec2::new(place, 0.5)).collect();
            let index = match part.binding {
                Binding::Rigid { slot } => {
                    move_into_joint(&mut data, &slots[slot]);
                    let mesh = painted.mesh(data.build_with_levels(Vec::new())?);
                    painted.rigid_part(&part.name, slots[slot].joint, mesh, material)
                }
                Binding::Skinned { first_slot } => {
                    data.influences = mesh.influences().cloned();
                    data.dual_quaternion_share = mesh.dual_quaternion_share().to_vec();
                    let skin = slots[first_slot..].iter().take_while(|slot| !slot.rigid);
                    let skin: Vec<_> = skin.map(|slot| (slot.joint, slot.inverse_bind)).collect();
                    let skin = painted.skin(&skin);
                    let mesh = painted.mesh(data.build_with_levels(Vec::new())?);
                    painted.skinned_part(&part.name, part.joint, skin, mesh, material)
                }
            };
            painted.morph_weights(index, part.first_morph_weight);
        }
        Ok(painted.build()?)
    }

    fn place(self, model: &Model, part: &Part, vertex: usize) -> f32 {
        match self {
            Self::Weights(chosen) => {
                let mut sum = 0.0;
                for_each_pull(model, part, vertex, |joint, weight| {
                    sum += if joint == chosen { weight } else { 0.0 };
                });
                sum
            }
            Self::Influences => (influence_count(model, part, vertex) as f32 + 0.5) / COUNT_BANDS,
        }
    }

    fn material(self) -> Result<Material> {
        let color = |texel: u32| match self {
            Self::Weights(_) => weight_color(texel as f32 / (RAMP_TEXELS - 1) as f32),
            Self::Influences => count_color((texel * COUNT_BANDS as u32 / RAMP_TEXELS) as usize),
        };
        let texels = (0..RAMP_TEXELS).flat_map(|texel| color(texel).to_array()).collect();
        let mut ramp = TextureMap::new(Arc::new(Image::new(RAMP_TEXELS, 1, texels)?));
        ramp.sampling.wrap = [Wrap::Clamp; 2];
        let mut material = Material::colored(Vec3::splat(0.8 - GLOW)).with_roughness(0.8);
        (material.base_color_map, material.emissive_map) = (Some(ramp.clone()), Some(ramp));
        Ok(material.with_emissive(Vec3::splat(GLOW)).with_double_sided(true))
    }
}

fn shape_of(mesh: &Mesh) -> MeshData {
    let mut data = MeshData::new(mesh.positions().to_vec(), mesh.triangles().to_vec());
    if !mesh.is_flat_shaded() {
        data.normals = mesh.normals().to_vec();
    }
    data.morph_targets = mesh.morph_targets().to_vec();
    data
}

/// A prop that was added to a model has its offset in its slot, which a builder cannot give.
fn move_into_joint(data: &mut MeshData, slot: &SkinSlot) {
    let offset = slot.inverse_bind;
    data.positions.iter_mut().for_each(|point| *point = offset.transform_point3(*point));
    data.normals.iter_mut().for_each(|normal| *normal = offset.transform_vector3(*normal));
}
