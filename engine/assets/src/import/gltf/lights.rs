//! `KHR_lights_punctual`.

use super::nodes::Hierarchy;
use super::schema::{self, Document, LightType};
use super::{Warnings, item};
use crate::error::Result;
use crate::{Light, LightKind};
use glam::Vec3;
use std::f32::consts::FRAC_PI_4;

const LIST: &str = "extensions.KHR_lights_punctual.lights";
/// Files are lit either for a display's white, as emission is, or for a real camera's exposure,
/// and do not say which. The first kind stays under this.
const BRIGHTEST_FOR_DISPLAY: f32 = 200.0;
/// What Blender multiplies by to write the second kind.
const LUMENS_PER_WATT: f32 = 683.0;

pub(super) fn read(
    document: &Document,
    hierarchy: &Hierarchy,
    warnings: &Warnings,
) -> Result<Vec<Light>> {
    let mut lights = Vec::new();
    for &node in &hierarchy.shown {
        let placed = document.nodes[node].extensions.light.as_ref();
        let Some((placed, joint)) = placed.zip(hierarchy.joints[node].as_ref()) else { continue };
        let source = item(&document.extensions.punctual.lights, LIST, placed.light)
            .map_err(|error| error.at(format!("nodes[{node}]")))?;
        let light = convert(source, joint.index, hierarchy.skeleton.name(joint.index));
        light.check().map_err(|error| error.at(format!("{LIST}[{}]", placed.light)))?;
        lights.push(light);
    }
    if lights.iter().any(|light| light.intensity > BRIGHTEST_FOR_DISPLAY) {
        lights.iter_mut().for_each(|light| light.intensity /= LUMENS_PER_WATT);
        let text = format!(
            "one is over {BRIGHTEST_FOR_DISPLAY}, so all are divided by {LUMENS_PER_WATT} lumens a \
             watt, which gives the brightness that they have in Blender"
        );
        warnings.add(LIST, text);
    }
    Ok(lights)
}

fn convert(source: &schema::Light, joint: usize, name: &str) -> Light {
    let kind = match source.kind {
        LightType::Point => LightKind::Point,
        LightType::Directional => LightKind::Directional,
        LightType::Spot => LightKind::Spot {
            inner_angle: source.spot.inner_cone_angle.unwrap_or(0.0),
            outer_angle: source.spot.outer_cone_angle.unwrap_or(FRAC_PI_4),
        },
    };
    let color = source.color.map_or(Vec3::ONE, Vec3::from);
    Light {
        name: name.to_owned(),
        // Some exporters write 0 for no end.
        range: source.range.filter(|&range| range != 0.0),
        ..Light::new(joint, kind, color, source.intensity.unwrap_or(1.0))
    }
}
