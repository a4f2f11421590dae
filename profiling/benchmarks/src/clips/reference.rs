//! Where a clip's authored keys put the skin, by the textbook formulas in `f64`.

use bunraku_anim::{Binding, Clip, ModelPose, Palette, Pose, SkinningMethod, Transform};
use bunraku_assets::{Model, Part};
use glam::{DAffine3, DQuat, DVec3};

/// Where each gap between keys is measured. The compressor itself looks at few of these.
const FRACTIONS: [f32; 4] = [0.0, 0.23, 0.5, 0.81];
/// A straight course is never this many radians, or this share of a length, from the sampled one.
const SPLINE_GAP: f64 = 1e-4;

/// The farthest that the engine puts a point from its true place when it plays `compressed`: any
/// linearly skinned vertex, or any corner of a cube that reaches `skin_distance` from a joint.
pub(super) fn worst_error(
    model: &Model,
    (exact, compressed): (&Clip, &Clip),
    skin_distance: f64,
) -> f64 {
    let skeleton = model.skeleton();
    let (mut joints, mut palette) = (ModelPose::rest(skeleton), Palette::new(model.skin()));
    let scales = joints.joints().iter().map(|joint| joint.to_scale_rotation_translation().0);
    let reaches: Vec<_> =
        scales.map(|it| skin_distance / f64::from(it.abs().max_element())).collect();
    let (mut pose, mut vertices, mut worst) = (Pose::rest(skeleton), Vec::new(), 0.0_f64);
    let keys = exact.key_times();
    for (index, &start) in keys.iter().enumerate() {
        // The instant before the next key, where a track may jump.
        let end = keys.get(index + 1).map_or(start, |next| next.next_down());
        for time in FRACTIONS.map(|fraction| start + (end - start) * fraction) {
            let truth = true_joints(model, exact, [start, time, end]);
            compressed.sample(time, &mut pose);
            skeleton.to_model(&pose, &mut joints);
            for ((truth, joint), reach) in truth.iter().zip(joints.joints()).zip(&reaches) {
                for corner in (0..8).filter(|_| reach.is_finite()) {
                    let corner = DVec3::from(
                        [1, 2, 4].map(|it| if corner & it == 0 { -reach } else { *reach }),
                    );
                    let found = joint.as_daffine3().transform_point3(corner);
                    worst = worst.max(truth.transform_point3(corner).distance(found));
                }
            }
            palette.update(model.skin(), &joints, SkinningMethod::Linear);
            let slots = model.skin().slots().iter();
            let slots: Vec<_> =
                slots.map(|it| truth[it.joint] * it.inverse_bind.as_daffine3()).collect();
            for (index, part) in model.parts().iter().enumerate() {
                model.deform_part(index, &palette, pose.morph_weights(), &mut vertices);
                let truths = true_vertices(model, part, &slots, pose.morph_weights());
                let errors = truths.iter().zip(&vertices).map(|(a, b)| a.distance(b.as_dvec3()));
                worst = errors.fold(worst, f64::max);
            }
        }
    }
    worst
}

/// No key lies between `start` and `end`.
fn true_joints(model: &Model, exact: &Clip, [start, time, end]: [f32; 3]) -> Vec<DAffine3> {
    let skeleton = model.skeleton();
    let poses = [start, time, end].map(|time| {
        let mut pose = Pose::rest(skeleton);
        exact.sample(time, &mut pose);
        pose
    });
    let [start, time, end] = [start, time, end].map(f64::from);
    let fraction = if start < end { (time - start) / (end - start) } else { 0.0 };
    let mut joints: Vec<DAffine3> = Vec::new();
    for joint in 0..skeleton.joint_count() {
        let local = between(poses.each_ref().map(|pose| pose.joint(joint)), fraction);
        joints.push(skeleton.parent(joint).map_or(local, |parent| joints[parent] * local));
    }
    joints
}

/// Interpolates from the first transform to the last. A spline's keys do not tell its course, so
/// where the `sampled` one leaves the straight way, it stands.
fn between([from, sampled, to]: [Transform; 3], fraction: f64) -> DAffine3 {
    let vector = |of: fn(Transform) -> glam::Vec3| {
        let [from, sampled, to] = [from, sampled, to].map(|it| of(it).as_dvec3());
        let straight = from.lerp(to, fraction);
        if straight.distance(sampled) > 0.01 * SPLINE_GAP * straight.length() {
            sampled
        } else {
            straight
        }
    };
    let [start, sampled, end] = [from, sampled, to].map(|it| it.rotation.as_dquat().normalize());
    let turn = start.conjugate() * end * 1.0_f64.copysign(start.dot(end));
    let angle = 2.0 * turn.xyz().length().atan2(turn.w);
    let straight =
        start * DQuat::from_scaled_axis(turn.xyz().normalize_or_zero() * angle * fraction);
    let is_spline = 2.0 * (straight.conjugate() * sampled).xyz().length() > SPLINE_GAP;
    DAffine3::from_scale_rotation_translation(
        vector(|it| it.scale),
        if is_spline { sampled } else { straight },
        vector(|it| it.translation),
    )
}

fn true_vertices(model: &Model, part: &Part, slots: &[DAffine3], weights: &[f32]) -> Vec<DVec3> {
    let mesh = &model.meshes()[part.mesh];
    let mut points: Vec<_> = mesh.positions().iter().map(|point| point.as_dvec3()).collect();
    for (index, target) in mesh.morph_targets().iter().enumerate() {
        let weight = f64::from(weights[part.first_morph_weight + index]);
        for delta in &target.deltas {
            points[delta.vertex as usize] += delta.position.as_dvec3() * weight;
        }
    }
    for (vertex, point) in points.iter_mut().enumerate() {
        *point = match (part.binding, mesh.influences().map(|all| all.vertex(vertex))) {
            (Binding::Rigid { slot }, _) => slots[slot].transform_point3(*point),
            (Binding::Skinned { first_slot }, Some(influences @ [_, ..])) => {
                let pulls = influences.iter().map(|it| {
                    let moved = slots[first_slot + usize::from(it.slot)].transform_point3(*point);
                    moved * f64::from(it.weight)
                });
                pulls.sum::<DVec3>() / f64::from(u16::MAX)
            }
            (Binding::Skinned { .. }, _) => *point,
        };
    }
    points
}
