//! Masks and additive layers, as pose operations and in graphs.

use super::rig::*;
use crate::random::{Random, Scaling};
use crate::reference::{rotation_error, slerp, widen};
use bunraku_anim::JointMask;
use bunraku_anim::graph::*;
use glam::{DQuat, DVec4};

#[test]
fn masked_blends_and_additions_match_the_reference() {
    for seed in 0..40 {
        let mut random = Random::new(seed);
        let skeleton = random.skeleton(1 + seed as usize, 3);
        let [base, layer, reference] =
            [(); 3].map(|()| random.pose(&skeleton, 1.5, Scaling::Uniform));
        let mut pick = |_| [None, Some(0.0), Some(1.0), Some(0.4)][random.below(4)];
        let mask = JointMask::from_fn(&skeleton, &mut pick).with_morphs(0.5);
        let (mut blended, mut added, mut difference) = (base.clone(), base.clone(), layer.clone());
        blended.blend_masked(&layer, &mask, 0.8);
        difference.subtract(&reference);
        added.add_masked(&difference, &mask, 0.8);
        for joint in 0..skeleton.joint_count() {
            let ([a, b, r], t) =
                ([&base, &layer, &reference].map(|it| it.joint(joint)), 0.8 * mask.weight(joint));
            let (blended, added) = (blended.joint(joint), added.joint(joint));
            assert!(t > 0.0 || blended == a && added.translation == a.translation);
            assert!(
                rotation_error(
                    blended.rotation,
                    slerp(widen(a.rotation), widen(b.rotation), t.into())
                ) < 1e-4
            );
            assert!(blended.translation.distance(a.translation.lerp(b.translation, t)) < 1e-5);
            let turn = slerp(
                DVec4::W,
                (r.rotation.as_dquat().inverse() * b.rotation.as_dquat()).into(),
                t.into(),
            );
            assert!(
                rotation_error(
                    added.rotation,
                    (a.rotation.as_dquat() * DQuat::from_vec4(turn)).into()
                ) < 1e-4
            );
            assert!(
                added.translation.distance(a.translation + (b.translation - r.translation) * t)
                    < 1e-5
            );
            assert!(added.scale.distance(a.scale + (b.scale - r.scale) * t) < 1e-5);
        }
        let [a, b, r] = [&base, &layer, &reference].map(|pose| pose.morph_weights()[2]);
        assert_near(blended.morph_weights()[2], a + (b - a) * 0.4, 1e-6);
        assert_near(added.morph_weights()[2], a + (b - r) * 0.4, 1e-6);
    }
}

#[test]
fn layers_reach_only_their_masks() {
    let top = |state| Layer::new("top").state(state);
    for (layer, [hips, arm, morph]) in [
        (top(looped("two")), [2.0, 2.0, 2.0]),
        (top(State::empty("none")), [1.0, 1.0, 1.0]),
        (top(looped("two")).mask("spine", 1.0), [1.0, 2.0, 1.0]),
        (top(looped("two")).mask("AR*", 1.0).morphs(true), [1.0, 2.0, 2.0]),
        (top(looped("two")).mask("hips", 0.5).mask("arm", 0.0), [1.5, 1.0, 1.0]),
        (top(looped("two")).weight(0.5).weight_parameter("w"), [1.25, 1.25, 1.25]),
        (top(looped("two")).additive(true), [1.0, 1.0, 1.0]),
        (top(looped("rise")).additive(true).mask("spine", 1.0), [1.0, 1.5, 1.0]),
        (top(looped("zero").reference("two")).additive(true).weight(0.25), [0.5, 0.5, 0.5]),
    ] {
        let mut animator = start(&Graph::single(looped("one")).parameter("w", 0.5).layer(layer));
        animator.run(0.5);
        let pose = animator.pose(1.0);
        assert_near(pose.joint(HIPS).translation.x, hips, 1e-5);
        assert_near(pose.joint(ARM).translation.x, arm, 1e-5);
        assert_near(2.0 * pose.joint(ARM).rotation.z.asin(), arm, 2e-4);
        assert_near(pose.morph_weights()[0], morph, 1e-5);
    }
}
