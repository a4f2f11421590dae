//! Clips copied by name.

use super::body::{Body, PLAIN};
use super::walk::flail;
use bunraku_anim::Transform;
use bunraku_anim::retarget::SameRig;
use glam::Vec3;

#[test]
fn one_rig_in_another_rest_pose_and_namespace_takes_clips_unchanged() {
    let (ours, theirs) = (
        Body { axes: Some(1), ..PLAIN },
        Body { axes: Some(1), prefix: "mixamorig7:", arm_drop: 0.8, ..PLAIN },
    );
    let (source, target) = (ours.skeleton(), theirs.skeleton());
    let clips = [flail(&source, 2)];
    let copy = SameRig::find(&source, &clips, &target).unwrap().clip(&clips[0]).unwrap();
    for time in [0.0, 0.123, 0.5, 0.871, 1.0] {
        let (expected, found) =
            (ours.places(&source, &clips[0], time), theirs.places(&target, &copy, time));
        for name in (1..source.joint_count()).map(|joint| source.name(joint)) {
            assert!(found(name).distance(expected(name)) < 2e-4, "{name} at {time} s");
        }
    }
}

#[test]
fn equal_names_do_not_make_one_rig() {
    let source = PLAIN.skeleton();
    let clips = [flail(&source, 2)];
    let others = [
        Body { axes: Some(1), ..PLAIN },
        Body { units: 100.0, ..PLAIN },
        Body { shin: 0.45, ..PLAIN },
        Body { spine_joints: 2, ..PLAIN },
        Body { wrapper: Transform::IDENTITY.with_scale(Vec3::splat(0.01)), ..PLAIN },
        Body { prefix: "other", ..PLAIN },
    ];
    for (index, other) in others.iter().enumerate() {
        assert!(SameRig::find(&source, &clips, &other.skeleton()).is_none(), "body {index}");
    }
}
