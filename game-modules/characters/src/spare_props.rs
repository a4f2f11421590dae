//! Some files hang a whole armoury on each hand.

use bunraku::prelude::*;

/// Keeps the plainest item on each joint that is named like `handslot`. Hides the others, and
/// returns their names.
pub fn hide_spare_props(instance: &mut ModelInstance) -> Vec<String> {
    let model = instance.model().clone();
    let skeleton = model.skeleton();
    let is_slot = |joint: &usize| skeleton.name(*joint).to_lowercase().contains("handslot");
    let mut props: Vec<_> = (model.parts().iter())
        .filter_map(|part| {
            let slot = skeleton.parent(part.joint).filter(is_slot)?;
            Some((slot, model.meshes()[part.mesh].triangles().len(), part.joint))
        })
        .collect();
    props.sort_unstable();
    let slots = props.chunk_by(|a, b| a.0 == b.0);
    let spares = slots.flat_map(|props| props.iter().filter(|prop| prop.2 != props[0].2));
    let names: Vec<_> = spares.map(|prop| skeleton.name(prop.2).to_owned()).collect();
    for part in names.iter().flat_map(|name| model.parts_named(name).unwrap_or_default()) {
        instance.set_part_visible(part, false);
    }
    names
}
