//! The figure in a jacket of another colour. A tint cannot do that, as skin and cloth are one part.

use bunraku::{
    anim::Binding,
    assets::{Mesh, ModelBuilder},
    math::Affine3A,
    prelude::*,
};

/// Only the jacket has this many times more blue than red.
const JACKET_BLUENESS: f32 = 3.0;
/// Only the sash has this many times more red than green.
const SASH_REDNESS: f32 = 5.0;

/// The figure's body and clips, with no props.
pub(crate) fn dyed(figure: &Model, jacket: Vec3, sash: Vec3) -> Result<Model> {
    let mut builder = ModelBuilder::new(figure.name(), figure.skeleton().clone());
    let slots = figure.skin().slots().iter().filter(|slot| !slot.rigid);
    let joints: Vec<(usize, Affine3A)> = slots.map(|it| (it.joint, it.inverse_bind)).collect();
    let skin = builder.skin(&joints);
    for part in figure.parts().iter().filter(|it| matches!(it.binding, Binding::Skinned { .. })) {
        let mesh = builder.mesh(dye(&figure.meshes()[part.mesh], jacket, sash)?);
        let material = builder.material(figure.materials()[part.material].clone());
        builder.skinned_part(&part.name, part.joint, skin, mesh, material);
    }
    builder.skinning_method(figure.skinning_method());
    figure.clips().iter().for_each(|clip| _ = builder.clip(clip.clone()));
    Ok(builder.build()?)
}

fn dye(mesh: &Mesh, jacket: Vec3, sash: Vec3) -> Result<Mesh> {
    let dyed = |color: &Vec4| match color {
        _ if color.z > JACKET_BLUENESS * color.x => jacket.extend(1.0),
        _ if color.x > SASH_REDNESS * color.y => sash.extend(1.0),
        _ => *color,
    };
    let mut data = MeshData::new(mesh.positions().to_vec(), mesh.triangles().to_vec());
    data.normals = mesh.normals().to_vec();
    data.colors = mesh.colors().iter().map(dyed).collect();
    data.influences = mesh.influences().cloned();
    Ok(data.build()?)
}
