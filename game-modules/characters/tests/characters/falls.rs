//! Ragdolls of real rigs, measured on their posed joints and skin.

use crate::game::*;
use crate::solids::vector;
use bunraku::anim::ground::{Flat, Ground};
use bunraku::anim::humanoid::{Bone, Humanoid, Side};
use bunraku::anim::ragdoll::{Ragdoll, RagdollRig};
use bunraku::anim::{Binding, Pose};
use bunraku::math::{Affine3A, vec3};
use bunraku::{Random, STEP, prelude::*};
use bunraku_characters::{Solid, Solids};
use std::sync::{Arc, LazyLock};

pub(crate) static FIGURE_RIG: LazyLock<Arc<RagdollRig>> =
    LazyLock::new(|| Arc::new(FIGURE.ragdoll_rig().unwrap()));

fn joints(instance: &mut ModelInstance, placement: Affine3A) -> Vec<Affine3A> {
    instance.resolve();
    (0..).map_while(|joint| Some(placement * instance.joint_transform(joint)?)).collect()
}

fn open_country() -> Solids {
    Solids::new(Flat(0.0), []).unwrap()
}

/// The worst of some falls.
#[derive(Debug, Default)]
struct Worst {
    /// In metres, between the clip's pose and the ragdoll's first.
    first_pose: f32,
    /// As a share of a bone's length, in the drawn pose and between the simulated parts.
    drawn_stretch: f32,
    stretch: f32,
    seconds: f32,
    /// Of the skin at rest, in metres.
    sunk: f32,
    afloat: f32,
    /// In radians.
    knee_backwards: f32,
}

/// Strikes the model at seeded moments of its clips, on the level, a slope and stairs.
fn fell(model: &Arc<Model>, clips: &[&str], falls: u64) -> Worst {
    let (rig, humanoid) =
        (Arc::new(model.ragdoll_rig().unwrap()), Humanoid::detect(model.skeleton()));
    let limbs = Side::BOTH.into_iter().flat_map(|side| {
        let [arm, leg] = [[Bone::UpperArm, Bone::LowerArm], [Bone::UpperLeg, Bone::LowerLeg]];
        [arm, leg, [Bone::LowerLeg, Bone::Foot]].map(|ends| ends.map(|bone| bone(side)))
    });
    let limbs: Vec<_> = limbs.collect();
    let hill = vec3(30.0, 15.0, 30.0);
    let grounds = [Solid::cuboid(hill), Solid::ramp(hill), Solid::stairs(hill, 90)];
    let grounds = grounds.map(|solid| Solids::new(Flat(0.0), [solid]).unwrap());
    let (mut worst, mut instance) = (Worst::default(), ModelInstance::new(Arc::clone(model)));
    for seed in 0..falls {
        let (mut random, ground) = (Random::new(seed), &grounds[seed as usize % 3]);
        let feet = Vec3::Y * (ground.below(Vec3::Y * 20.0).unwrap().height + 0.05);
        let yaw = Quat::from_rotation_y(random.between(0.0..7.0));
        let placement = Affine3A::from_rotation_translation(yaw, feet);
        let (clip, time) = (clips[random.below(clips.len())], random.between(STEP..0.8));
        instance.sample(clip, time - STEP).unwrap();
        let before = instance.pose().clone();
        instance.sample(clip, time).unwrap();
        let first = joints(&mut instance, placement);
        let doll = Ragdoll::new(Arc::clone(&rig), instance.pose(), placement).unwrap();
        let mut doll = doll.coming_from(&before, placement).unwrap();
        let bone =
            [Bone::Head, Bone::Chest, Bone::Hips, Bone::LowerLeg(Side::Left)][random.below(4)];
        doll.strike(bone, vector(&mut random, 150.0));

        let lengths = |doll: &Ragdoll| -> Vec<f32> {
            limbs
                .iter()
                .map(|[from, to]| doll.position(*from).distance(doll.position(*to)))
                .collect()
        };
        let first_lengths = lengths(&doll);
        for step in 0..600 {
            doll.write_pose(1.0, placement, instance.pose_mut());
            let now = joints(&mut instance, placement);
            for (_, joint) in humanoid.mapped().filter(|(bone, _)| *bone != Bone::Hips) {
                let Some(parent) = model.skeleton().parent(joint) else { continue };
                let length =
                    |it: &[Affine3A]| it[joint].translation.distance(it[parent].translation);
                let stretch = (length(&now) - length(&first)).abs() / length(&first).max(0.01);
                worst.drawn_stretch = worst.drawn_stretch.max(stretch);
                if step == 0 {
                    let gap = now[joint].translation.distance(first[joint].translation);
                    worst.first_pose = worst.first_pose.max(gap);
                }
            }
            for (length, first) in lengths(&doll).into_iter().zip(&first_lengths) {
                worst.stretch = worst.stretch.max((length / first - 1.0).abs());
            }
            for side in Side::BOTH {
                let [thigh, shin] =
                    [Bone::UpperLeg, Bone::LowerLeg].map(|it| doll.orientation(it(side)));
                let shin = thigh.conjugate() * shin * -Vec3::Y;
                worst.knee_backwards = worst.knee_backwards.max(shin.z);
            }
            worst.seconds = worst.seconds.max(step as f32 * STEP);
            if doll.is_at_rest() {
                break;
            }
            doll.step(ground, ground);
        }
        // The skin is measured where the ground is a plane.
        if seed % 3 < 2 && seed < 12 {
            let parts = instance.posed_vertices().into_iter().zip(model.parts());
            let skinned = parts.filter(|(_, part)| matches!(part.binding, Binding::Skinned { .. }));
            let points =
                skinned.flat_map(|(points, _)| points).map(|it| placement.transform_point3(it));
            let height =
                |point: Vec3| ground.below(point).map(|it| (point.y - it.height) * it.normal.y);
            let lowest = points.filter_map(height).fold(f32::MAX, f32::min);
            (worst.sunk, worst.afloat) = (worst.sunk.max(-lowest), worst.afloat.max(lowest));
        }
    }
    worst
}

fn check(model: Arc<Model>, clips: &[&str]) {
    let worst = fell(&model, clips, 30);
    assert!(
        worst.first_pose < 1e-4 && worst.drawn_stretch < 0.01 && worst.stretch < 0.01,
        "{worst:?}"
    );
    assert!(worst.seconds < 5.0 && worst.knee_backwards < 0.15, "{worst:?}");
    assert!(worst.sunk < 0.05 && worst.afloat < 0.02, "{worst:?}");
}

#[test]
fn the_figure_falls_in_one_piece_and_rests() {
    check(Arc::clone(&FIGURE), &["idle", "walk", "run"]);
}

#[test]
fn the_knight_falls_in_one_piece_and_rests() {
    let Some(model) = pack_model("the_knight_falls", "kaykit/adventurers/Knight.glb") else {
        return;
    };
    check(model.into(), &["Idle", "Running_A", "1H_Melee_Attack_Chop"]);
}

#[test]
fn the_library_rig_falls_in_one_piece_and_rests() {
    let file = "humanoids/universal-animation-library/AnimationLibrary_Godot_Standard.gltf";
    let Some(model) = pack_model("the_library_rig_falls", file) else { return };
    check(model.into(), &["Idle_Loop", "Sprint_Loop", "Sword_Attack", "Crouch_Idle_Loop"]);
}

#[test]
fn in_the_air_it_keeps_its_momentum_and_allocates_nothing() {
    let (pose, world) = (Pose::rest(FIGURE.skeleton()), open_country());
    let [before, now] = [0.0, 0.05].map(|x| Affine3A::from_translation(vec3(x, 100.0, 0.0)));
    let doll = Ragdoll::new(Arc::clone(&FIGURE_RIG), &pose, now).unwrap();
    let (mut doll, mut pose) = (doll.coming_from(&pose, before).unwrap(), pose);
    doll.strike(Bone::Hand(Side::Left), Vec3::Z * 140.0);
    let second = allocation_counter::measure(|| {
        (0..60).for_each(|_| doll.step(&world, &world));
        doll.write_pose(0.5, now, &mut pose);
    });
    assert!(doll.velocity().distance(vec3(3.0, -9.81, 2.0)) < 0.01, "{}", doll.velocity());
    assert_eq!(second.count_total, 0);
}

#[test]
fn it_lies_on_its_back_or_its_face_at_any_scale_mirror_or_distance() {
    let humanoid = Humanoid::detect(FIGURE.skeleton());
    let (mut instance, world) = (ModelInstance::new(Arc::clone(&FIGURE)), open_country());
    let (first, rest) = (instance.pose().clone(), joints(&mut instance, Affine3A::IDENTITY));
    for (scale, x) in [(Vec3::ONE, 0.0), (vec3(-0.5, 0.5, 0.5), 0.0), (Vec3::splat(2.0), 10_000.0)]
    {
        for tilt in [-1.2_f32, 1.2] {
            let (turn, place) = (Quat::from_rotation_x(tilt), vec3(x, 0.2, 0.0));
            let placement = Affine3A::from_scale_rotation_translation(scale, turn, place);
            let mut doll = Ragdoll::new(Arc::clone(&FIGURE_RIG), &first, placement).unwrap();
            (0..300).for_each(|_| doll.step(&world, &world));
            doll.write_pose(1.0, placement, instance.pose_mut());
            let lying = joints(&mut instance, placement);
            for bone in [Bone::Hips, Bone::Chest] {
                let joint = humanoid.joint(bone).unwrap();
                let drawn = (lying[joint] * rest[joint].inverse()).transform_vector3(Vec3::Z);
                for front in [drawn.normalize(), doll.orientation(bone) * Vec3::Z] {
                    assert!(front.y * -tilt.signum() > 0.8, "{bone} {front} at {scale}");
                }
            }
            let foot = Bone::Foot(Side::Left);
            let drawn = Vec3::from(lying[humanoid.joint(foot).unwrap()].translation);
            assert!(doll.is_at_rest() && drawn.distance(doll.position(foot)) < 0.005, "{scale}");
        }
    }
}

#[test]
fn more_bracing_keeps_it_up_for_longer_but_it_always_goes_down() {
    let (pose, world) = (Pose::rest(FIGURE.skeleton()), open_country());
    let steps_upright = [0.0, 0.25, 1.0, 4.0].map(|bracing| {
        let mut doll = Ragdoll::new(Arc::clone(&FIGURE_RIG), &pose, Affine3A::IDENTITY).unwrap();
        doll.set_bracing(bracing);
        let head_is_up = |_: &u32| {
            doll.step(&world, &world);
            doll.position(Bone::Head).y > 1.0
        };
        let steps = (0..1200).filter(head_is_up).count();
        assert!(doll.is_at_rest() && doll.position(Bone::Head).y < 0.6, "{bracing}");
        steps
    });
    assert!(steps_upright[..3].is_sorted_by(|less, more| less < more), "{steps_upright:?}");
}

#[test]
fn a_wall_stops_it_and_a_blow_wakes_it() {
    let wall = Solid::cuboid(vec3(20.0, 9.0, 0.05)).at(Vec3::Z * 1.5);
    let world = Solids::new(Flat(0.0), [wall]).unwrap();
    let pose = Pose::rest(FIGURE.skeleton());
    let mut doll = Ragdoll::new(Arc::clone(&FIGURE_RIG), &pose, Affine3A::IDENTITY).unwrap();
    for speed in [8.0, 30.0] {
        doll.shove(vec3(0.0, 2.0, speed));
        doll.shove(Vec3::NAN);
        assert!(!doll.is_at_rest());
        (0..300).for_each(|_| doll.step(&world, &world));
        assert!(doll.is_at_rest() && Bone::all().all(|bone| doll.position(bone).z < 1.475));
    }
}

#[test]
fn a_wrong_pose_or_rig_is_refused() {
    let start = |pose: &Pose, placement| Ragdoll::new(Arc::clone(&FIGURE_RIG), pose, placement);
    let error = start(&Pose::rest(PUPPET.skeleton()), Affine3A::IDENTITY).unwrap_err();
    assert!(error.to_string().contains("the pose has 4 joints"));
    for placement in [Affine3A::ZERO, Affine3A::NAN] {
        let error = start(&Pose::rest(FIGURE.skeleton()), placement).unwrap_err();
        assert!(error.to_string().contains("collapsed or not finite"));
    }
    assert!(PUPPET.ragdoll_rig().is_err());
}
