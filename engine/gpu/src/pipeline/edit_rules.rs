//! What an edit may change of a shader while the program that feeds it stays as it was built.
//!
//! Whether a pass can give a resource that the edit begins to read, only the frame graph knows.

use std::collections::BTreeMap;

use ash::vk;
use spirv::Capability;

use crate::Interface;
use crate::reflect::Signature;

/// The layout of each resource that the program's shaders declare, by set and name.
pub(super) type KnownResources = BTreeMap<(u32, String), String>;

/// The features that every device of the engine has turned on.
const ALWAYS_THERE: [Capability; 6] = [
    Capability::Shader,
    Capability::Matrix,
    Capability::ImageQuery,
    Capability::DerivativeControl,
    Capability::DrawParameters,
    Capability::DemoteToHelperInvocation,
];

/// One stage as it was built and as it is edited.
pub(super) struct Change {
    pub(super) old: Signature,
    pub(super) new: Signature,
}

fn refuse(change: String) -> Result<(), String> {
    Err(format!("{change}: undo that, or change the program to match and build it again"))
}

pub(super) fn check_stage(
    Change { old, new }: &Change,
    limits: &vk::PhysicalDeviceLimits,
) -> Result<(), String> {
    let mut needs = new.capabilities.difference(&old.capabilities).copied();
    if let Some(need) = needs.find(|need| !ALWAYS_THERE.iter().any(|it| *it as u32 == *need)) {
        let need = Capability::from_u32(need).map_or(need.to_string(), |it| format!("{it:?}"));
        return refuse(format!("it now needs the device feature {need}"));
    }
    if new.shared_bytes > old.shared_bytes.max(limits.max_compute_shared_memory_size) {
        return refuse(format!("its {} shared bytes pass the device's limit", new.shared_bytes));
    }
    if new.push_constants.is_some()
        && old.push_constants.is_some()
        && new.push_constants != old.push_constants
    {
        return refuse("its push constants are laid out differently".into());
    }
    Ok(())
}

/// The vertex inputs and the fragment outputs must stay, and the two stages must agree.
pub(super) fn check_varyings(
    vertex: &Change,
    fragment: Option<&Change>,
    limits: &vk::PhysicalDeviceLimits,
) -> Result<(), String> {
    for (place, input) in &vertex.new.inputs {
        if vertex.old.inputs.get(place).is_none_or(|old| old.layout != input.layout) {
            return refuse(format!("no vertex stream fits its input `{}`", input.name));
        }
    }
    let most = limits.max_vertex_output_components.min(limits.max_fragment_input_components);
    for ((location, _), output) in &vertex.new.outputs {
        // The built-in outputs count against the limit too.
        if location.saturating_add(output.span) > most / 4 - 2 {
            return refuse(format!("its output `{}` is past the last location", output.name));
        }
    }
    let Some(Change { old, new }) = fragment else { return Ok(()) };
    for (place, input) in &new.inputs {
        let written = vertex.new.outputs.get(place);
        let is_as_built =
            old.inputs.get(place) == Some(input) && vertex.old.outputs.get(place) == written;
        if written.is_none_or(|it| it.layout != input.layout && !is_as_built) {
            return Err(format!(
                "the fragment stage reads `{}` at location {}, where the vertex stage writes no \
                 such value: make the two agree",
                input.name, place.0
            ));
        }
    }
    let layouts = |it: &Signature| {
        Vec::from_iter(it.outputs.iter().map(|(place, output)| (*place, output.layout.clone())))
    };
    if layouts(old) != layouts(new) {
        return refuse("its outputs no longer match the pass's images".into());
    }
    Ok(())
}

/// A stage's own old declarations count first, and then those of any shader of the program.
pub(super) fn check_resources(
    stages: &[Change],
    [old, new]: [&Interface; 2],
    known: &KnownResources,
) -> Result<(), String> {
    if new.local_size() != old.local_size() {
        return refuse(format!("its local size is no longer {:?}", old.local_size()));
    }
    for binding in new.bindings() {
        let (name, key) = (&binding.name, (binding.set, binding.name.to_string()));
        for stage in stages {
            let Some(layout) = stage.new.resources.get(&key) else { continue };
            let mut own = [stage].into_iter().chain(stages).map(|it| &it.old.resources);
            match own.find_map(|it| it.get(&key)).or(known.get(&key)) {
                None => return refuse(format!("the program gives no `{name}` in set {}", key.0)),
                Some(given) if given != layout => {
                    return refuse(format!("`{name}` has another type or layout"));
                }
                Some(_) => {}
            }
        }
        let is_same_use = match old.bindings().iter().find(|it| it.name == *name) {
            Some(old) if old.set != binding.set => false,
            Some(old) if old.scope.writes() => old.scope.contains(binding.scope),
            _ => !binding.scope.writes(),
        };
        if !is_same_use {
            return refuse(format!("it reads or writes `{name}` in a way that its pass does not"));
        }
    }
    for written in old.bindings().iter().filter(|it| it.scope.writes()) {
        if !new.bindings().iter().any(|it| it.name == written.name && it.scope.writes()) {
            return refuse(format!("it no longer writes `{}`", written.name));
        }
    }
    Ok(())
}
