//! Puts a model together; every importer ends here.

use super::{Contents, Model, Part, check, detail};
use crate::error::AssetError;
use crate::{Light, Material, Mesh};
use bunraku_anim::{Binding, Clip, Skeleton, Skin, SkinBounds, SkinSlot, SkinningMethod};
use glam::Affine3A;
use std::collections::HashMap;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::ops::Range;

/// Collects the pieces of a [`Model`]. Indices are checked by [`build`](Self::build).
#[derive(Clone, Debug)]
pub struct ModelBuilder {
    name: String,
    pub(super) skeleton: Skeleton,
    pub(super) slots: Vec<SkinSlot>,
    /// The slots of each skin, in rising order.
    pub(super) skins: Vec<Range<usize>>,
    first_slot_by_digest: HashMap<u64, usize>,
    rigid_slot_by_joint: HashMap<usize, usize>,
    pub(super) parts: Vec<Part>,
    /// Pairs of a part and its first morph weight.
    morph_weights: Vec<(usize, usize)>,
    pub(super) meshes: Vec<Mesh>,
    pub(super) materials: Vec<Material>,
    pub(super) clips: Vec<Clip>,
    pub(super) lights: Vec<Light>,
    skinning_method: SkinningMethod,
    warnings: Vec<String>,
    /// The other files that an importer read or looked for.
    pub(crate) side_files: Vec<std::path::PathBuf>,
    pub(crate) contents: Contents,
}

impl ModelBuilder {
    /// A model with nothing on its skeleton yet.
    pub fn new(name: impl Into<String>, skeleton: Skeleton) -> Self {
        Self {
            name: name.into(),
            skeleton,
            slots: Vec::new(),
            skins: Vec::new(),
            first_slot_by_digest: HashMap::new(),
            rigid_slot_by_joint: HashMap::new(),
            parts: Vec::new(),
            morph_weights: Vec::new(),
            meshes: Vec::new(),
            materials: Vec::new(),
            clips: Vec::new(),
            lights: Vec::new(),
            skinning_method: SkinningMethod::default(),
            warnings: Vec::new(),
            side_files: Vec::new(),
            contents: Contents::default(),
        }
    }

    /// Adds a mesh and returns its index.
    pub fn mesh(&mut self, mesh: Mesh) -> usize {
        self.meshes.push(mesh);
        self.meshes.len() - 1
    }

    /// Adds a material and returns its index.
    pub fn material(&mut self, material: Material) -> usize {
        self.materials.push(material);
        self.materials.len() - 1
    }

    /// Adds joints with their inverse bind matrices, and returns the first one's slot.
    /// A skin equal to an earlier one shares its slots.
    pub fn skin(&mut self, joints: &[(usize, Affine3A)]) -> usize {
        let slot = |&(joint, inverse_bind): &_| SkinSlot { joint, inverse_bind, rigid: false };
        let slots: Vec<SkinSlot> = joints.iter().map(slot).collect();
        let first = self.slots.len();
        let known = *self.first_slot_by_digest.entry(digest(&slots)).or_insert(first);
        if known < first && self.slots[known..].starts_with(&slots) {
            return known;
        }
        self.slots.extend(slots);
        self.skins.push(first..self.slots.len());
        first
    }

    /// Adds a part that follows one joint, and returns its index.
    pub fn rigid_part(
        &mut self,
        name: impl Into<String>,
        joint: usize,
        mesh: usize,
        material: usize,
    ) -> usize {
        let slot = *self.rigid_slot_by_joint.entry(joint).or_insert_with(|| {
            self.slots.push(SkinSlot { joint, inverse_bind: Affine3A::IDENTITY, rigid: true });
            self.slots.len() - 1
        });
        self.part(name.into(), joint, Binding::Rigid { slot }, mesh, material)
    }

    /// As [`rigid_part`](Self::rigid_part), for one of many copies on a joint.
    pub(crate) fn placed_part(
        &mut self,
        name: &str,
        joint: usize,
        place: Affine3A,
        mesh: usize,
        material: usize,
    ) -> usize {
        let binding = Binding::Rigid { slot: self.slots.len() };
        self.slots.push(SkinSlot { joint, inverse_bind: place, rigid: true });
        self.part(name.into(), joint, binding, mesh, material)
    }

    /// Adds a part that the [skin](Self::skin) at `first_slot` moves, and returns its index.
    /// `joint` only places it in the hierarchy, for [`Model::parts_named`].
    pub fn skinned_part(
        &mut self,
        name: impl Into<String>,
        joint: usize,
        first_slot: usize,
        mesh: usize,
        material: usize,
    ) -> usize {
        self.part(name.into(), joint, Binding::Skinned { first_slot }, mesh, material)
    }

    fn part(
        &mut self,
        name: String,
        joint: usize,
        binding: Binding,
        mesh: usize,
        material: usize,
    ) -> usize {
        self.parts.push(Part { name, joint, mesh, material, binding, first_morph_weight: 0 });
        self.parts.len() - 1
    }

    /// Says which of the skeleton's morph weights drive a part's targets. The default is from 0.
    pub fn morph_weights(&mut self, part: usize, first_morph_weight: usize) -> &mut Self {
        self.morph_weights.push((part, first_morph_weight));
        self
    }

    /// Adds a clip that was built for this skeleton.
    pub fn clip(&mut self, clip: Clip) -> &mut Self {
        self.clips.push(clip);
        self
    }

    /// Adds a light.
    pub fn light(&mut self, light: Light) -> &mut Self {
        self.lights.push(light);
        self
    }

    /// Sets the method that characters use unless they choose another.
    pub fn skinning_method(&mut self, method: SkinningMethod) -> &mut Self {
        self.skinning_method = method;
        self
    }

    /// Adds to [`Model::warnings`].
    pub fn warning(&mut self, text: impl Into<String>) -> &mut Self {
        self.warnings.push(text.into());
        self
    }

    /// Checks that the pieces fit together. Skinned meshes get their levels of detail anew,
    /// measured in frames of the clips, which renumbers their vertices.
    pub fn build(mut self) -> Result<Model, AssetError> {
        for (part, first) in std::mem::take(&mut self.morph_weights) {
            check::index("part", part, self.parts.len())
                .map_err(|error| error.at("morph_weights"))?;
            self.parts[part].first_morph_weight = first;
        }
        check::check(&self)?;
        detail::fit_levels(&mut self);
        Ok(self.assemble())
    }

    pub(super) fn assemble(self) -> Model {
        let skin = Skin::new(self.slots);
        let bounds = bounds_of(&skin, &self.parts, &self.meshes);
        Model {
            name: self.name,
            file: None,
            history: super::origin::History::new(self.side_files),
            skeleton: self.skeleton,
            skin,
            parts: self.parts,
            meshes: self.meshes,
            materials: self.materials,
            clips: self.clips,
            lights: self.lights,
            skinning_method: self.skinning_method,
            bounds,
            warnings: self.warnings,
            contents: self.contents,
        }
    }
}

fn digest(slots: &[SkinSlot]) -> u64 {
    let mut hasher = DefaultHasher::new();
    for slot in slots {
        // Adding zero makes -0 and 0 one value.
        let bits = slot.inverse_bind.to_cols_array().map(|value| (value + 0.0).to_bits());
        (slot.joint, bits).hash(&mut hasher);
    }
    hasher.finish()
}

pub(super) fn bounds_of(skin: &Skin, parts: &[Part], meshes: &[Mesh]) -> SkinBounds {
    let mut bounds = SkinBounds::new(skin);
    for &Part { mesh, binding, first_morph_weight, .. } in parts {
        let (corners, mut mesh) = (meshes[mesh].bounds(), meshes[mesh].bind_mesh());
        let corners = [corners.min, corners.max];
        // Two corners say all about a rigid mesh, however many copies of it there are.
        let is_rigid = matches!(binding, Binding::Rigid { .. }) && mesh.morph_targets.is_empty();
        if is_rigid {
            mesh.positions = &corners;
        }
        bounds.add(&mesh, binding, first_morph_weight);
    }
    bounds
}
