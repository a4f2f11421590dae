use crate::gltf_file::assert_mentions;
use crate::posing::{assert_points, posed};
use bunraku_anim::{Influences, SkeletonBuilder, Transform};
use bunraku_assets::{Material, MeshData, Model, ModelBuilder};
use glam::{Affine3A, Vec3};

/// One joint at `y = 2`; mesh 0 is a plane, and mesh 1 a plane weighted to slot 1.
fn builder() -> ModelBuilder {
    let mut skeleton = SkeletonBuilder::new();
    skeleton.joint("root", None, Transform::from_xyz(0.0, 2.0, 0.0));
    let mut builder = ModelBuilder::new("made", skeleton.build().unwrap());
    let mut plane = MeshData::plane(2.0);
    builder.mesh(plane.clone().build().unwrap());
    let influences = plane.influences.insert(Influences::new());
    for _ in 0..4 {
        influences.push_vertex([(1, 1.0)]);
    }
    builder.mesh(plane.build().unwrap());
    builder.material(Material::default());
    builder
}

fn square_at(y: f32) -> [[f32; 3]; 4] {
    [[-1.0, y, -1.0], [1.0, y, -1.0], [-1.0, y, 1.0], [1.0, y, 1.0]]
}

#[test]
fn rigid_and_skinned_parts_follow_their_slots() {
    let mut builder = builder();
    builder.rigid_part("prop", 0, 0, 0);
    let skin = builder.skin(&[(0, Affine3A::IDENTITY), (0, Affine3A::from_translation(Vec3::Y))]);
    builder.skinned_part("body", 0, skin, 1, 0);
    let model = builder.build().unwrap();
    assert_points(&posed(&model, None)[0], &square_at(2.0));
    assert_points(&posed(&model, None)[1], &square_at(3.0));
    assert_eq!(model.parts_named("body").unwrap(), [1]);

    let lone =
        Model::from_mesh("floor", MeshData::plane(2.0).build().unwrap(), Material::default());
    assert_points(&posed(&lone, None)[0], &square_at(0.0));
}

#[test]
fn pieces_that_do_not_fit_are_refused() {
    let refusal = |add: fn(&mut ModelBuilder) -> usize| {
        let mut builder = builder();
        builder.skin(&[(0, Affine3A::IDENTITY)]);
        add(&mut builder);
        builder.build().unwrap_err()
    };
    assert_mentions(refusal(|b| b.rigid_part("a", 1, 0, 0)), &["part \"a\"", "joint 1"]);
    assert_mentions(refusal(|b| b.rigid_part("a", 0, 2, 0)), &["mesh 2"]);
    assert_mentions(refusal(|b| b.rigid_part("a", 0, 0, 1)), &["material 1"]);
    assert_mentions(refusal(|b| b.skinned_part("a", 0, 0, 0, 0)), &["no influences"]);
    assert_mentions(refusal(|b| b.skinned_part("a", 0, 0, 1, 0)), &["needs 2 joints"]);
    assert_mentions(refusal(|b| b.skin(&[(5, Affine3A::IDENTITY)])), &["joint 5"]);
    assert_mentions(
        refusal(|b| b.material(Material::colored(Vec3::NAN))),
        &["material 1", "finite"],
    );
}

#[test]
fn a_prop_keeps_its_own_place_on_the_joint_that_takes_it() {
    let [rigid, skinned] = [true, false].map(|is_rigid| {
        let mut builder = builder();
        let skin = builder.skin(&[(0, Affine3A::IDENTITY); 2]);
        match is_rigid {
            true => builder.rigid_part("plate", 0, 0, 0),
            false => builder.skinned_part("cloth", 0, skin, 1, 0),
        };
        builder.build().unwrap()
    });
    let model = skinned.clone().with_prop(&rigid, "root").unwrap();
    assert_points(&posed(&model, None)[0], &square_at(2.0));
    assert_points(&posed(&model, None)[1], &square_at(4.0));
    assert_eq!(model.parts_named("made").unwrap(), [1]);

    let fault = |prop, joint| rigid.clone().with_prop(prop, joint).unwrap_err().to_string();
    assert!(fault(&rigid, "hand").contains("no joint \"hand\""));
    assert!(fault(&skinned, "root").contains("\"cloth\" of made deforms"));
}
