use crate::gltf_file::{F32, Gltf, U8, assert_mentions};
use crate::posing::{assert_points, posed, triangle_at};
use bunraku_anim::Binding;
use glam::{Mat4, Vec3};
use serde_json::json;

const FIRST_ONLY: [[f32; 4]; 3] = [[1.0, 0.0, 0.0, 0.0]; 3];

#[test]
fn every_set_of_weights_is_read() {
    let mut file = Gltf::triangle();
    file.skin(32, &[[0, 1, 2, 3]; 3], &[[1.0 / 32.0; 4]; 3]);
    for set in 1..8 {
        file.weight_set(set, &[[0, 1, 2, 3].map(|i| set as u16 * 4 + i); 3], &[[1.0 / 32.0; 4]; 3]);
    }
    let model = file.load();
    assert_eq!(model.meshes()[0].influences().unwrap().max_per_vertex(), 32);
    assert_points(&posed(&model, None)[0], &triangle_at([0.0, 0.0, 16.5]));
}

#[test]
fn the_last_of_1500_joints_moves_its_vertex() {
    let mut file = Gltf::triangle();
    file.skin(1500, &[[1499, 0, 0, 0], [256, 0, 0, 0], [0; 4]], &FIRST_ONLY);
    assert_points(&posed(&file.load(), None)[0], &[[0., 0., 1500.], [1., 0., 257.], [0., 1., 1.]]);
}

#[test]
fn weights_are_normalized_so_that_a_far_model_does_not_drift() {
    let mut file = Gltf::triangle();
    file.skin(2, &[[0, 1, 9, 9]; 3], &[[0.33, 0.66, 0.0, 0.0]; 3]);
    assert_points(&posed(&file.load(), None)[0], &triangle_at([0.0, 0.0, 5.0 / 3.0]));

    let bytes = file.normalized(U8, &[[127_u8, 127, 0, 0]; 3]);
    file.set_attribute("WEIGHTS_0", bytes);
    for node in 1..=2 {
        file.json["nodes"][node]["translation"] = json!([0, 0, 10_000]);
    }
    assert_points(&posed(&file.load(), None)[0], &triangle_at([0.0, 0.0, 10_000.0]));
}

#[test]
fn the_node_of_a_skinned_mesh_moves_only_its_unweighted_vertices() {
    let mut file = Gltf::triangle();
    file.json["nodes"][0]["translation"] = json!([10, 0, 0]);
    file.skin(1, &[[0; 4]; 3], &[FIRST_ONLY[0], FIRST_ONLY[0], [0.0; 4]]);
    let model = file.load();
    assert_points(&posed(&model, None)[0], &[[0., 0., 1.], [1., 0., 1.], [10., 1., 0.]]);
    assert_mentions(
        &model.warnings()[0],
        &["meshes[0].primitives[0]", "1 vertices", "no skin weight"],
    );
}

#[test]
fn skins_share_a_mesh_and_equal_skins_share_slots() {
    let mut file = Gltf::triangle();
    file.skin(1, &[[0; 4]; 3], &FIRST_ONLY);
    let outside_the_scene = file.push("nodes", json!({"translation": [0, 0, 7]}));
    let binds = file.accessor(F32, &[Mat4::from_translation(Vec3::NEG_X).to_cols_array()]);
    file.push("skins", json!({"joints": [outside_the_scene], "inverseBindMatrices": binds}));
    file.push("skins", json!({"joints": [1]}));
    let nodes = [1, 2].map(|skin| file.push("nodes", json!({"mesh": 0, "skin": skin})));
    file.json["nodes"][0]["children"] = json!(nodes);
    let model = file.load();
    assert_points(&posed(&model, None)[1], &triangle_at([-1.0, 0.0, 7.0]));
    let bindings: Vec<Binding> = model.parts().iter().map(|part| part.binding).collect();
    assert_eq!(bindings, [0, 1, 0].map(|first_slot| Binding::Skinned { first_slot }));
    assert_eq!(model.meshes().len(), 1);
}

#[test]
fn weights_without_a_skin_and_a_skin_without_weights_are_rigid() {
    let mut skinned = Gltf::triangle();
    skinned.skin(1, &[[0; 4]; 3], &FIRST_ONLY);
    let (mut no_skin, mut no_weights) = (skinned.clone(), skinned);
    no_skin.json["nodes"][0]["skin"] = json!(null);
    no_weights.primitive()["attributes"] = json!({"POSITION": 0});
    for file in [no_skin, no_weights] {
        assert_points(&posed(&file.load(), None)[0], &triangle_at([0.0; 3]));
    }
}
