//! BVH motion capture: a skeleton and one clip.

mod axes;
mod hierarchy;
mod motion;
mod tracks;
mod words;

use super::{census, text};
use crate::ModelBuilder;
use crate::error::{AssetError, Result};
use axes::UpAxis;
use bunraku_anim::{AnimError, SkeletonBuilder, Transform};
use motion::Motion;
use words::Words;

pub(super) fn import(name: &str, bytes: &[u8]) -> Result<ModelBuilder> {
    census::bvh(bytes)?;
    let text = text::decode(bytes);
    let mut words = Words::new(&text);
    let joints = hierarchy::read(&mut words)?;
    let motion = Motion::read(&mut words, &joints)?;
    let up = UpAxis::of(&joints);

    let mut skeleton = SkeletonBuilder::new();
    for joint in &joints {
        let rest = Transform::from_translation(up.to_y_up(joint.offset));
        skeleton.joint(&joint.name, joint.parent, rest);
    }
    let skeleton = skeleton.build().map_err(unusable)?;
    let clip = tracks::clip(name, &joints, &motion, up).map(|clip| clip.build(&skeleton));

    let mut model = ModelBuilder::new(name, skeleton);
    if let Some(clip) = clip {
        model.clip(clip.map_err(unusable)?);
    }
    if up == UpAxis::Z {
        model.warning("HIERARCHY: its legs run along Z, so it is read as Z-up and turned to Y-up");
    }
    Ok(model)
}

fn unusable(error: AnimError) -> AssetError {
    AssetError::invalid(error, "export the motion again")
}
