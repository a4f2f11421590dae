use crate::random::Random;
use bunraku_anim::Interpolation::{CubicSpline, Linear};
use bunraku_anim::*;
use glam::{Quat, Vec3, Vec4};

fn fault_of(builder: &ClipBuilder) -> TrackFault {
    match builder.build(&Random::new(1).skeleton(3, 1)) {
        Err(AnimError::Track { fault, .. }) => fault,
        other => panic!("{other:?}"),
    }
}

#[test]
fn bad_keys_are_typed_errors() {
    use TrackFault::*;
    let nan = f32::NAN;
    for (interpolation, times, values, expected) in [
        (Linear, vec![], vec![], Empty),
        (Linear, vec![], vec![1.0], ValueCount { expected: 0, found: 1 }),
        (Linear, vec![0.0, 1.0], vec![1.0], ValueCount { expected: 2, found: 1 }),
        (CubicSpline, vec![0.0, 1.0], vec![1.0; 2], ValueCount { expected: 6, found: 2 }),
        (Linear, vec![0.0, nan], vec![1.0; 2], NotFinite { key: 1 }),
        (Linear, vec![f32::INFINITY], vec![1.0], NotFinite { key: 0 }),
        (Linear, vec![f32::MIN, f32::MAX], vec![1.0, 2.0], NotFinite { key: 1 }),
        (Linear, vec![0.0, 1.0], vec![1.0, nan], NotFinite { key: 1 }),
        (CubicSpline, vec![0.0], vec![nan, 1.0, 0.0], NotFinite { key: 0 }),
        (Linear, vec![0.0, 2.0, 1.0], vec![1.0; 3], Unsorted { key: 2 }),
    ] {
        assert_eq!(
            fault_of(ClipBuilder::new("bad").morph_weight(0, interpolation, times, values)),
            expected
        );
    }
    let keys = vec![Quat::IDENTITY, Quat::from_vec4(Vec4::ZERO)];
    let fault = fault_of(ClipBuilder::new("bad").rotation(0, Linear, vec![0.0, 1.0], keys));
    assert_eq!(fault, NotARotation { key: 1 });
}

#[test]
fn bad_targets_are_typed_errors() {
    let scaled =
        |joint| ClipBuilder::new("bad").scale(joint, Linear, vec![0.0], vec![Vec3::ONE]).clone();
    assert_eq!(fault_of(&scaled(3)), TrackFault::UnknownTarget { count: 3 });
    assert_eq!(fault_of(&scaled(usize::MAX)), TrackFault::UnknownTarget { count: 3 });
    assert_eq!(
        fault_of(scaled(2).scale(2, Linear, vec![0.0], vec![Vec3::ONE])),
        TrackFault::Duplicate
    );
    let fault = fault_of(scaled(2).morph_weight(1, Linear, vec![0.0], vec![1.0]));
    assert_eq!(fault, TrackFault::UnknownTarget { count: 1 });
}

#[test]
fn a_message_names_the_clip_the_place_and_the_repair() {
    let mut builder = ClipBuilder::new("Walk");
    builder.translation(1, Linear, vec![1.0, 0.0], vec![Vec3::ZERO; 2]);
    assert_eq!(
        builder.build(&Random::new(1).skeleton(3, 0)).unwrap_err().to_string(),
        "clip \"Walk\", translation of joint 1 (\"joint 1\"): \
         key 1 is earlier than the key before it; sort the keys by time"
    );
}

#[test]
fn bad_skeletons_are_typed_errors() {
    let error = |parent, rest, weight| {
        let mut builder = SkeletonBuilder::new();
        builder.joint("hips", parent, rest);
        builder.morph_weights(&[0.0, weight]);
        builder.build().unwrap_err()
    };
    let rest = Transform::IDENTITY;
    for parent in [0, 1, usize::MAX] {
        assert_eq!(
            error(Some(parent), rest, 0.0),
            AnimError::ParentOrder { joint: 0, name: "hips".into(), parent }
        );
    }
    for rest in [
        rest.with_translation(Vec3::INFINITY),
        rest.with_scale(Vec3::NAN),
        rest.with_rotation(Quat::NAN),
        rest.with_rotation(Quat::from_vec4(Vec4::ZERO)),
    ] {
        assert_eq!(
            error(None, rest, 0.0),
            AnimError::RestTransform { joint: 0, name: "hips".into() }
        );
    }
    assert_eq!(error(None, rest, f32::NAN), AnimError::RestMorphWeight { index: 1 });
}
