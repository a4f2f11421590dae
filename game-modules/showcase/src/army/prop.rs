//! A prop that sits off its joint.

use bunraku::{anim::SkeletonBuilder, assets::ModelBuilder, prelude::*};

/// The meshes of `prop`, whose own joints must not move them, at `place`.
pub(super) fn placed(name: &str, place: Transform, prop: &Model) -> Result<Model> {
    let mut skeleton = SkeletonBuilder::new();
    skeleton.joint(name, None, place);
    let mut builder = ModelBuilder::new(name, skeleton.build()?);
    for part in prop.parts() {
        let mesh = builder.mesh(prop.meshes()[part.mesh].clone());
        let material = builder.material(prop.materials()[part.material].clone());
        builder.rigid_part(name, 0, mesh, material);
    }
    Ok(builder.build()?)
}
