//! What the pieces of a model must satisfy together.

use super::{ModelBuilder, Part};
use crate::error::{AssetError, Result};
use crate::{AlphaMode, Material, Mesh, limits};
use bunraku_anim::Binding;

pub(super) fn check(model: &ModelBuilder) -> Result<()> {
    limits::check(model.parts.len(), limits::PARTS, "parts")?;
    let slots_needed: Vec<Option<usize>> = model.meshes.iter().map(slots_needed).collect();
    for part in &model.parts {
        check_part(model, part, &slots_needed)
            .map_err(|error| error.at(format!("part \"{}\"", part.name)))?;
    }
    let sizes: Vec<usize> = model.meshes.iter().map(vertices_and_offsets).collect();
    let placed = model.parts.iter().map(|part| sizes[part.mesh]).sum();
    limits::check(placed, limits::PLACED_VERTICES, "vertices of all parts together")?;
    for (number, light) in model.lights.iter().enumerate() {
        let checked = index("joint", light.joint, model.skeleton.joint_count());
        checked
            .and_then(|()| light.check())
            .map_err(|error| error.at(format!("light {number}")))?;
    }
    for (number, slot) in model.slots.iter().enumerate() {
        let at_slot = |error: AssetError| error.at(format!("skin slot {number}"));
        index("joint", slot.joint, model.skeleton.joint_count()).map_err(at_slot)?;
        if !slot.inverse_bind.is_finite() {
            let problem = "the inverse bind matrix is not finite";
            return Err(at_slot(AssetError::invalid(problem, "bind the joint at a scale above 0")));
        }
    }
    model.materials.iter().enumerate().try_for_each(|(number, material)| {
        check_material(material).map_err(|error| error.at(format!("material {number}")))
    })
}

pub(super) fn index(what: &str, index: usize, count: usize) -> Result<()> {
    if index < count {
        return Ok(());
    }
    let problem = format!("{what} {index} is named, but there are only {count}");
    Err(AssetError::invalid(problem, format!("use the index returned when the {what} was added")))
}

fn vertices_and_offsets(mesh: &Mesh) -> usize {
    let offsets = mesh.morph_targets().iter().map(|target| target.deltas.len().max(1));
    mesh.positions().len() + offsets.sum::<usize>()
}

fn slots_needed(mesh: &Mesh) -> Option<usize> {
    let influences = mesh.influences()?;
    let all = (0..influences.vertex_count()).flat_map(|vertex| influences.vertex(vertex));
    all.map(|influence| usize::from(influence.slot) + 1).max()
}

fn check_part(model: &ModelBuilder, part: &Part, slots_needed: &[Option<usize>]) -> Result<()> {
    index("joint", part.joint, model.skeleton.joint_count())?;
    index("mesh", part.mesh, model.meshes.len())?;
    index("material", part.material, model.materials.len())?;
    if let Some(last) = model.meshes[part.mesh].morph_targets().len().checked_sub(1) {
        let last = part.first_morph_weight.saturating_add(last);
        index("morph weight", last, model.skeleton.morph_weight_count())?;
    }
    let Binding::Skinned { first_slot } = part.binding else { return Ok(()) };
    let Some(needed) = slots_needed[part.mesh] else {
        return Err(AssetError::invalid("its mesh has no influences", "make it a rigid part"));
    };
    let skin = model.skins.get(model.skins.partition_point(|skin| skin.end <= first_slot));
    let skin = skin.filter(|skin| skin.contains(&first_slot));
    let available = skin.map_or(0, |skin| skin.end - first_slot);
    if needed > available {
        let problem = format!("its mesh needs {needed} joints, but its skin has {available}");
        return Err(AssetError::invalid(problem, "bind it to the skin that it was weighted for"));
    }
    Ok(())
}

fn check_material(material: &Material) -> Result<()> {
    let cutoff = match material.alpha_mode {
        AlphaMode::Mask { cutoff } => cutoff,
        AlphaMode::Opaque | AlphaMode::Blend => 0.0,
    };
    let Material { metallic, roughness, normal_scale, occlusion_strength, .. } = *material;
    let factors = [metallic, roughness, normal_scale, occlusion_strength, cutoff];
    let colors_are_finite = material.base_color.is_finite() && material.emissive.is_finite();
    if !(colors_are_finite && factors.iter().all(|factor| factor.is_finite())) {
        return Err(AssetError::invalid("a factor is not finite", "give it an ordinary number"));
    }
    for map in material.maps() {
        if map.uv_set > 1 || !map.transform.is_finite() {
            let problem = "a map has a UV set above 1, or a transform that is not finite";
            return Err(AssetError::invalid(problem, "use set 0 or 1, and ordinary numbers"));
        }
    }
    Ok(())
}
