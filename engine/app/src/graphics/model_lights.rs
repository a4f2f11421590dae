//! Turns the lights that models carry into the renderer's.

use crate::{GlobalTransform, ModelInstance};
use bunraku_assets::{Light, LightKind};
use bunraku_render::{PlacedLight, PlacedSpot, PointLight, SpotLight};
use glam::{DAffine3, Quat, Vec3};
use hecs::World;

/// The irradiance at which a light without a range ends.
const DIMMEST: f32 = 0.005;
/// In metres. There is one sun, so a directional light is a point light this far off.
const FAR_OFF: f32 = 20_000.0;

/// Multiplies the [lights of the entity's model](bunraku_assets::Model::lights). 0 puts them out.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct LightScale(pub f32);

pub(super) fn add(world: &mut World, points: &mut Vec<PlacedLight>, spots: &mut Vec<PlacedSpot>) {
    type Carrier<'a> = (&'a ModelInstance, Option<&'a GlobalTransform>, Option<&'a LightScale>);
    for (instance, global, scale) in world.query_mut::<Carrier<'_>>() {
        for light in instance.model().lights() {
            let Some(joint) = instance.joint_transform(light.joint) else { continue };
            let entity = global.map_or(DAffine3::IDENTITY, |global| global.world);
            let place = entity * joint.as_daffine3();
            let position = place.transform_point3(light.position.as_dvec3());
            let direction = place.transform_vector3(light.direction.as_dvec3());
            let Some(direction) = direction.as_vec3().try_normalize() else { continue };
            let intensity = light.intensity * scale.map_or(1.0, |scale| scale.0);
            let size = entity.matrix3.determinant().abs().cbrt() as f32;
            let point = at_size(light, intensity, size);
            match light.kind {
                LightKind::Directional => {
                    let far = PointLight::new(light.color, intensity * FAR_OFF * FAR_OFF);
                    let position = position - (direction * FAR_OFF).as_dvec3();
                    points.push((far.with_range(8.0 * FAR_OFF), position));
                }
                LightKind::Spot { inner_angle, outer_angle } => {
                    let mut spot = SpotLight::new(point.color, point.intensity);
                    (spot.range, spot.radius) = (point.range, point.radius);
                    let turn = Quat::from_rotation_arc(Vec3::NEG_Z, direction);
                    spots.push((spot.with_cone(inner_angle, outer_angle), position, turn));
                }
                _ => points.push((point, position)),
            }
        }
    }
}

/// A model that is drawn at `size` times its own is lit as it was made.
fn at_size(light: &Light, intensity: f32, size: f32) -> PointLight {
    let range = light.range.unwrap_or((intensity * light.color.max_element() / DIMMEST).sqrt());
    let mut point = PointLight::new(light.color, intensity * size * size).with_range(range * size);
    point.radius *= size;
    point
}
