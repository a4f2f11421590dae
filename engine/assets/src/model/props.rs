//! Making a prop a part of a model.

use super::{Model, Part, builder::bounds_of, origin::Step};
use crate::error::AssetError;
use crate::{Light, limits};
use bunraku_anim::{Binding, ModelPose, Palette, Skin, SkinSlot, SkinningMethod};

impl Model {
    /// Adds the parts and lights of `prop`, as they stand at rest, with its origin on the joint of this name.
    /// The parts all take the prop's name. A crowd needs this, as its members carry no entities.
    ///
    /// # Errors
    /// If there is no such joint, or the prop has a skin or morph targets.
    pub fn with_prop(mut self, prop: &Model, joint: &str) -> Result<Self, AssetError> {
        self.history.note(|| Step::prop(prop, joint));
        let joint = self.skeleton.find(joint).ok_or_else(|| {
            let problem = format!("{} has no joint \"{joint}\"", self.name);
            AssetError::invalid(problem, "name one that `bunraku inspect` lists")
        })?;
        limits::check(self.parts.len() + prop.parts.len(), limits::PARTS, "parts")?;
        let mut at_rest = Palette::new(&prop.skin);
        let joints = ModelPose::rest(&prop.skeleton);
        at_rest.update(&prop.skin, &joints, SkinningMethod::Linear);

        let mut slots = self.skin.slots().to_vec();
        for part in &prop.parts {
            let morphs = !prop.meshes[part.mesh].morph_targets().is_empty();
            let (Binding::Rigid { slot }, false) = (part.binding, morphs) else {
                let problem = format!("part \"{}\" of {} deforms", part.name, prop.name);
                return Err(AssetError::invalid(problem, "export the prop as rigid meshes"));
            };
            self.parts.push(Part {
                name: prop.name.clone(),
                joint,
                mesh: self.meshes.len() + part.mesh,
                material: self.materials.len() + part.material,
                binding: Binding::Rigid { slot: slots.len() },
                first_morph_weight: 0,
            });
            slots.push(SkinSlot { joint, inverse_bind: at_rest.matrix(slot), rigid: true });
        }
        self.meshes.extend_from_slice(&prop.meshes);
        self.materials.extend_from_slice(&prop.materials);
        self.skin = Skin::new(slots);
        self.bounds = bounds_of(&self.skin, &self.parts, &self.meshes);
        self.lights.extend(prop.lights.iter().map(|light| {
            let place = joints.joints()[light.joint];
            let position = place.transform_point3(light.position);
            let direction = place.transform_vector3(light.direction);
            Light { joint, position, direction, ..light.clone() }
        }));
        Ok(self)
    }
}
