//! Every lane type must give the same bits.

#[allow(dead_code)]
#[path = "../../tests/anim/random.rs"]
mod random;

use super::{Kernel, Lanes, dispatch, instruction_set};
use crate::pose::{Decay, Handover};
use crate::{Binding, JointMask, ModelPose, Palette, Pose, Skeleton, SkinBounds, SkinningMethod};
use crate::{ClipCompressor, Compression};
use bytemuck::cast_slice;
use random::{Random, Scaling};
use std::cell::Cell;

thread_local! {
    pub(super) static FORCE_PORTABLE: Cell<bool> = const { Cell::new(false) };
}

fn portably<T>(work: impl FnOnce() -> T) -> T {
    FORCE_PORTABLE.set(true);
    let result = work();
    FORCE_PORTABLE.set(false);
    result
}

/// `base` after a masked blend, an addition and an inertialization.
fn layered(random: &mut Random, skeleton: &Skeleton, base: &Pose) -> Pose {
    let [mut layer, old_before, old, new, new_after] =
        [(); 5].map(|()| random.pose(skeleton, 3.0, Scaling::Any));
    let mask = JointMask::from_fn(skeleton, |_| Some(random.range(-1.0, 2.0))).with_morphs(0.5);
    let mut pose = base.clone();
    pose.blend_masked(&layer, &mask, 0.9);
    layer.subtract(base);
    pose.add_masked(&layer, &mask, 0.7);
    let decay = Decay { old_step: 0.1, new_step: 0.2, elapsed: 0.1, duration: 0.3 };
    pose.inertialize(&Handover { old_before, old, new, new_after }, decay);
    pose
}

/// The bits of all that the kernels write for one random character.
fn run_every_kernel(seed: u64) -> Vec<u32> {
    let mut random = Random::new(seed);
    let skeleton = random.skeleton(1 + seed as usize % 40, 11);
    let clips = [0; 2].map(|_| random::clip(&random.tracks(&skeleton, 50), &skeleton));
    let (skin, mesh) = (random::skin(&skeleton), random.mesh(&skeleton, 60, 5, 3));
    let mut bounds = SkinBounds::new(&skin);
    bounds.add(&mesh.bind(), Binding::Skinned { first_slot: 0 }, 2);

    let mut bits = Vec::new();
    let mut keep = |numbers: &[f32]| bits.extend_from_slice(cast_slice(numbers));
    let (mut pose, mut other) = (Pose::rest(&skeleton), Pose::rest(&skeleton));
    let (mut model, mut palette) = (ModelPose::rest(&skeleton), Palette::new(&skin));
    for scaling in [Scaling::None, Scaling::Uniform, Scaling::Any] {
        clips[0].sample(random.range(-0.5, 3.5), &mut pose);
        clips[1].sample(random.range(-0.5, 3.5), &mut other);
        keep(cast_slice(other.rows_mut()));
        pose.blend(&other, random.range(0.0, 1.0));
        keep(cast_slice(pose.rows_mut()));
        keep(cast_slice(layered(&mut random, &skeleton, &pose).rows_mut()));

        skeleton.to_model(&random.pose(&skeleton, 3.0, scaling), &mut model);
        model.joints().iter().for_each(|joint| keep(&joint.to_cols_array()));
        for method in [SkinningMethod::Linear, SkinningMethod::DualQuaternion] {
            palette.update(&skin, &model, method);
            keep(cast_slice(palette.matrices()));
            keep(cast_slice(palette.dual_quaternions().unwrap_or_default()));
            let posed = bounds.posed(&palette, pose.morph_weights());
            keep(cast_slice(&[posed.min, posed.max]));
        }
    }
    bits
}

#[test]
fn lane_types_agree_bit_for_bit() {
    for seed in 0..200 {
        assert!(run_every_kernel(seed) == portably(|| run_every_kernel(seed)), "seed {seed}");
    }
}

#[test]
fn lane_types_compress_and_unpack_alike() {
    let bits = |seed| {
        let mut random = Random::new(seed);
        let skeleton = random.skeleton(1 + seed as usize, 0);
        let how = Compression::default().with_tolerance([1e-5, 1e-4, 1e-2][seed as usize % 3]);
        let exact = random::clip(&random.motion(&skeleton, 40), &skeleton);
        let clip = ClipCompressor::new(&skeleton, how).clip(&exact);
        assert!(clip.is_compressed(), "seed {seed}");
        let (mut pose, mut bits) = (Pose::rest(&skeleton), Vec::<u32>::new());
        for _ in 0..20 {
            clip.sample(random.range(-0.1, 1.4), &mut pose);
            bits.extend(cast_slice(pose.rows()));
        }
        bits
    };
    for seed in 0..20 {
        assert!(bits(seed) == portably(|| bits(seed)), "seed {seed}");
    }
}

#[test]
fn dispatch_uses_the_instruction_set_that_it_reports() {
    struct LaneName;

    impl Kernel for LaneName {
        type Output = String;

        fn run<L: Lanes>(self) -> String {
            std::any::type_name::<L>().to_lowercase()
        }
    }

    assert!(dispatch(LaneName).ends_with(instruction_set()));
    assert!(portably(|| dispatch(LaneName)).ends_with("portable"));
}
