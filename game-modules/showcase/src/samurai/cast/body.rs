//! Makes any humanoid a body for the samurai's part.

use super::poser::Poser;
use bunraku::anim::humanoid::{Bone, Side};
use bunraku::anim::{Aabb, Binding, SkeletonBuilder};
use bunraku::assets::{ModelBuilder, Part};
use bunraku::math::Mat3;
use bunraku::prelude::*;
use std::iter::successors;

/// In metres.
const HEIGHT: f32 = 1.8;

/// The file's model with empty hands and the samurai's clips. It is [`HEIGHT`] tall at a scale of
/// 1, stands on its origin and faces +Z.
pub(super) fn swapped(file: &Model, samurai: &Model) -> Result<Model> {
    let (rest, name) = (Poser::new(file), file.name());
    if let Err(error) = file.rig(rest.humanoid.clone()) {
        let fault = error.to_string();
        let fault = fault.rsplit_once("; ").map_or(&*fault, |(fault, _)| fault);
        return Err(Error::other(format!(
            "{name} is no humanoid: {fault}; name a model whose joints are called as in Mixamo, \
             Rigify, Unreal, MakeHuman or KayKit (`bunraku inspect` shows the mapping)"
        )));
    }
    let hands = Side::BOTH.map(|side| rest.joint(Bone::Hand(side)));
    // A body of rigid pieces has them on its bones, and gear hangs on some other joint.
    let is_gear = |part: &Part| {
        let mut above = successors(Some(part.joint), |it| file.skeleton().parent(*it));
        matches!(part.binding, Binding::Rigid { .. })
            && file.parts().iter().any(|it| matches!(it.binding, Binding::Skinned { .. }))
            && above.any(|it| hands.contains(&it))
    };
    let kept: Vec<_> = (0..file.parts().len()).filter(|it| !is_gear(&file.parts()[*it])).collect();

    let turn = upright(&rest);
    let vertices = ModelInstance::new(file.clone()).posed_vertices();
    let bounds = Aabb::from_points(kept.iter().flat_map(|it| &vertices[*it]).map(|it| turn * *it));
    let scale = HEIGHT / bounds.size().y;
    if bounds.is_empty() || !scale.is_normal() {
        return Err(Error::other(format!(
            "{name} has no body to show; name a file with meshes, or give this one as cast.clips"
        )));
    }
    let feet = (turn * rest.place(Bone::Hips)).with_y(bounds.min.y);
    let stand = Transform { translation: -feet * scale, rotation: turn, scale: Vec3::splat(scale) };
    Ok(rebuilt(file, stand, &kept)?.with_clips_from(samurai)?)
}

/// The turn, from axes to axes, that stands it along +Y and faces it along +Z.
fn upright(rest: &Poser<'_>) -> Quat {
    let nearest = |way: Vec3, taken: Vec3| {
        let axes =
            Vec3::AXES.into_iter().flat_map(|it| [it, -it]).filter(|it| it.dot(taken) == 0.0);
        axes.max_by(|a, b| a.dot(way).total_cmp(&b.dot(way))).unwrap_or(Vec3::Y)
    };
    let [left, right] = Side::BOTH.map(|side| rest.place(Bone::UpperLeg(side)));
    let up = nearest(rest.place(Bone::Head) - left.midpoint(right), Vec3::ZERO);
    let left = nearest(left - right, up);
    Quat::from_mat3(&Mat3::from_cols(left, up, left.cross(up))).conjugate()
}

/// Some of a model's parts, below one more joint.
fn rebuilt(file: &Model, top: Transform, parts: &[usize]) -> Result<Model> {
    let (old, mut skeleton) = (file.skeleton(), SkeletonBuilder::new());
    let top = skeleton.joint("stand", None, top);
    for joint in 0..old.joint_count() {
        let parent = old.parent(joint).map_or(top, |it| it + 1);
        skeleton.joint(old.name(joint), Some(parent), old.rest(joint));
    }
    skeleton.morph_weights(Poser::new(file).local.morph_weights());

    let mut builder = ModelBuilder::new(file.name(), skeleton.build().map_err(Error::other)?);
    builder.skinning_method(file.skinning_method());
    file.materials().iter().for_each(|it| _ = builder.material(it.clone()));
    for part in parts.iter().map(|it| &file.parts()[*it]) {
        let (name, joint) = (&part.name, part.joint + 1);
        let mesh = builder.mesh(file.meshes()[part.mesh].clone());
        let index = match part.binding {
            Binding::Rigid { .. } => builder.rigid_part(name, joint, mesh, part.material),
            Binding::Skinned { first_slot } => {
                let begins_another = |slot| {
                    let skin = Binding::Skinned { first_slot: slot };
                    slot != first_slot && file.parts().iter().any(|it| it.binding == skin)
                };
                let slots = file.skin().slots().iter().enumerate().skip(first_slot);
                let slots = slots.take_while(|(slot, it)| !it.rigid && !begins_another(*slot));
                let joints: Vec<_> = slots.map(|(_, it)| (it.joint + 1, it.inverse_bind)).collect();
                let skin = builder.skin(&joints);
                builder.skinned_part(name, joint, skin, mesh, part.material)
            }
        };
        builder.morph_weights(index, part.first_morph_weight);
    }
    Ok(builder.build()?)
}
