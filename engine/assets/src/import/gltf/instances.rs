//! `EXT_mesh_gpu_instancing`.

use super::accessor::Accessors;
use super::inconsistent;
use super::schema::Attributes;
use crate::error::{AssetError, Result};
use crate::limits;
use glam::{Affine3A, Quat, Vec4};

const PLACE: &str = "EXT_mesh_gpu_instancing";

/// How many copies there are, without reading any. Attributes of the author's own count too.
pub(super) fn count(attributes: &Attributes, accessors: &Accessors) -> Result<usize> {
    let mut count = None;
    for (name, &index) in attributes {
        let at_name = |error: AssetError| error.at(name).at(PLACE);
        let found = accessors.describe(index).map_err(at_name)?.count;
        limits::check(found, limits::PARTS, "instances").map_err(at_name)?;
        if let Some(other) = count.replace(found).filter(|&other| other != found) {
            let problem = format!("accessors[{index}] has {found} elements for {other} instances");
            return Err(at_name(inconsistent(problem)));
        }
    }
    Ok(count.unwrap_or(1))
}

/// From each copy's space to its node's.
pub(super) fn read(attributes: &Attributes, accessors: &Accessors) -> Result<Vec<Affine3A>> {
    let count = count(attributes, accessors)?;
    let copies = Copies { attributes, accessors, count };
    let translations = copies.values("TRANSLATION", [0.0; 3])?;
    let rotations = copies.values("ROTATION", Vec4::W.to_array())?;
    let scales = copies.values("SCALE", [1.0; 3])?;
    let place = |copy: usize| {
        let rotation = Vec4::from(rotations[copy]).try_normalize().ok_or_else(|| {
            inconsistent(format!("element {copy} is not a unit quaternion"))
                .at("ROTATION")
                .at(PLACE)
        })?;
        let (scale, translation) = (scales[copy].into(), translations[copy].into());
        Ok(Affine3A::from_scale_rotation_translation(scale, Quat::from_vec4(rotation), translation))
    };
    (0..count).map(place).collect()
}

struct Copies<'a> {
    attributes: &'a Attributes,
    accessors: &'a Accessors<'a>,
    count: usize,
}

impl Copies<'_> {
    fn values<const N: usize>(&self, name: &str, default: [f32; N]) -> Result<Vec<[f32; N]>> {
        match self.attributes.get(name) {
            Some(&index) => self.accessors.floats(index).map_err(|error| error.at(name).at(PLACE)),
            None => Ok(vec![default; self.count]),
        }
    }
}
