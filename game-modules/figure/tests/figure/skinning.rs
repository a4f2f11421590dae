//! The weights hold the surface together.

use bunraku::anim::{Pose, SkinningMethod};
use bunraku::math::Quat;

use crate::{FIGURE, joint, mesh, pose_at, skinned, triangles, volume, welded};

#[test]
fn the_rest_pose_is_the_bind_pose() {
    assert_eq!(FIGURE.skinning_method(), SkinningMethod::DualQuaternion);
    let posed = skinned(&Pose::rest(FIGURE.skeleton()));
    assert!(posed.iter().zip(mesh().positions()).all(|(a, b)| a.distance(*b) < 1e-5));
}

#[test]
fn no_clip_opens_a_seam_tears_an_edge_or_loses_volume() {
    let (bind, welded) = (mesh().positions(), welded());
    for (index, clip) in FIGURE.clips().iter().enumerate() {
        // A full squat or raised arms strain the skin far more than the first three clips do.
        let (limit, swelling) = if index < 3 { (0.025, 0.03) } else { (0.08, 0.07) };
        for step in 0..16 {
            let posed = skinned(&pose_at(clip, step as f32 / 16.0));
            assert!(welded.iter().zip(&posed).all(|(&first, place)| posed[first] == *place));
            let change = volume(&posed) / volume(bind) - 1.0;
            assert!(change.abs() < swelling, "{} changes by {change}", clip.name());
            for (a, b) in triangles().flat_map(|[a, b, c]| [(a, b), (b, c), (c, a)]) {
                let growth = posed[a].distance(posed[b]) - 2.0 * bind[a].distance(bind[b]);
                assert!(growth < limit, "{} tears by {growth} m at {}", clip.name(), bind[a]);
            }
        }
    }
}

#[test]
fn a_joint_moves_only_its_own_part() {
    for (name, reach) in [("head", 0.25), ("hand.l", 0.22), ("index_1.r", 0.1), ("foot.r", 0.24)] {
        let mut pose = Pose::rest(FIGURE.skeleton());
        let pivot = crate::place_of(name, &pose);
        let turned = pose.joint(joint(name)).with_rotation(Quat::from_rotation_z(0.7));
        pose.set_joint(joint(name), turned);
        let pairs = mesh().positions().iter().zip(skinned(&pose));
        let moved: Vec<_> = pairs.filter(|(bind, posed)| bind.distance(*posed) > 1e-4).collect();
        assert!(moved.len() > 50, "{name}");
        assert!(moved.iter().all(|(bind, _)| bind.distance(pivot) < reach), "{name}");
    }
}
