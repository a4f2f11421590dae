use crate::random::{self, Random, Scaling};
use crate::skinning::SKINNED;
use bunraku_anim::*;

#[test]
fn a_frame_allocates_nothing_once_its_buffers_exist() {
    let mut random = Random::new(1);
    let skeleton = random.skeleton(30, 3);
    let clip = random::clip(&random.tracks(&skeleton, 8), &skeleton);
    let (skin, mesh) = (random::skin(&skeleton), random.mesh(&skeleton, 50, 20, 3));
    let mut bounds = SkinBounds::new(&skin);
    bounds.add(&mesh.bind(), SKINNED, 0);
    let even = random.pose(&skeleton, 1.0, Scaling::Uniform);

    let (mut pose, mut model, mut palette) =
        (Pose::rest(&skeleton), ModelPose::rest(&skeleton), Palette::new(&skin));
    let (mut positions, mut normals) = (Vec::new(), Vec::new());
    let mut frame = |method| {
        clip.sample(1.0, &mut pose);
        pose.blend(&even, 0.3);
        pose.clone_from(&even);
        skeleton.to_model(&pose, &mut model);
        palette.update(&skin, &model, method);
        let weights = pose.morph_weights();
        deform(&mesh.bind(), SKINNED, &palette, weights, &mut positions, Some(&mut normals));
        assert!(bounds.posed(&palette, weights).contains(positions[0]));
    };
    frame(SkinningMethod::DualQuaternion);
    for method in [SkinningMethod::Linear, SkinningMethod::Blended, SkinningMethod::DualQuaternion]
    {
        assert_eq!(allocation_counter::measure(|| frame(method)).count_total, 0, "{method:?}");
    }
}
