//! The lights of a glTF file, against closed forms.

use super::lighting::reflected;
use crate::studio::{Studio, matte, shape};
use bunraku::{math::DVec3, prelude::*, render::LightScale};
use serde_json::json;

const ALBEDO: f32 = 0.7;

/// Red from a point, green from a spot that looks down, and blue from 60 degrees up in +Z.
fn lamps() -> Model {
    let pitch = |angle: f32| Quat::from_rotation_x(-angle.to_radians()).to_array();
    let on = |light: usize| json!({"KHR_lights_punctual": {"light": light}});
    let cone = json!({"innerConeAngle": 0.3, "outerConeAngle": 0.7});
    let file = json!({
        "asset": {"version": "2.0"},
        "nodes": [
            {"translation": [0, 0.5, 0], "children": [1]},
            {"translation": [-1, 0.5, 0], "scale": [3, 3, 3], "extensions": on(0)},
            {"translation": [0.5, 1, 0], "rotation": pitch(90.0), "extensions": on(1)},
            {"rotation": pitch(60.0), "extensions": on(2)},
        ],
        "extensions": {"KHR_lights_punctual": {"lights": [
            {"type": "point", "color": [1, 0, 0], "intensity": 3, "range": 3},
            {"type": "spot", "color": [0, 1, 0], "intensity": 3, "spot": cone},
            {"type": "directional", "color": [0, 0, 1], "intensity": 2},
        ]}},
    });
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("lamps.gltf"), file.to_string()).unwrap();
    Model::load(folder.path().join("lamps.gltf")).unwrap()
}

/// At a point of the floor in the model's own space.
fn radiance(point: DVec3, view: DVec3) -> DVec3 {
    let [red, green] = [DVec3::new(-1.0, 1.0, 0.0), DVec3::new(0.5, 1.0, 0.0)].map(|it| it - point);
    let blue = DVec3::new(0.0, 0.75_f64.sqrt(), 0.5);
    let window = (1.0 - (red.length() / 3.0).powi(4)).max(0.0).powi(2);
    let [inner, outer] = [0.3_f64.cos(), 0.7_f64.cos()];
    let t = ((green.normalize().y - outer) / (inner - outer)).clamp(0.0, 1.0);
    let seen = |from: DVec3| reflected(DVec3::splat(ALBEDO.into()), 1.0, from.normalize(), view).x;
    DVec3::new(
        3.0 * window / red.length_squared() * seen(red),
        3.0 * t * t * (3.0 - 2.0 * t) / green.length_squared() * seen(green),
        2.0 * seen(blue),
    )
}

#[test]
fn a_models_lights_follow_its_place_and_size_and_can_be_dimmed() {
    Studio::open([48, 32], |studio| {
        studio.set("shadows.spot_size=256");
        studio.look(Vec3::new(0.0, 6.0, 4.0), Vec3::ZERO);
        studio.add(shape(MeshData::plane(60.0), matte(ALBEDO)), Vec3::ZERO);
        let place = Transform::from_translation(Vec3::X).with_scale(Vec3::splat(2.0));
        let entity = studio.world().spawn((place, ModelInstance::new(lamps())));
        for scale in [1.0, 0.25, 0.0] {
            if scale < 1.0 {
                studio.world().insert_one(entity, LightScale(scale)).unwrap();
            }
            let picture = studio.capture();
            for place in picture.places() {
                let ray = studio.ray(place);
                let expected = radiance((ray.on_floor() - DVec3::X) / 2.0, -ray.direction);
                picture.assert_radiance(place, expected * f64::from(scale));
            }
        }
    });
}
