//! The keyed clips join up, keep their feet and do what their names say.

use std::collections::BTreeMap;

use bunraku::anim::{Clip, ModelPose};
use bunraku::math::{Quat, Vec3, vec3};
use bunraku_figure::{Prop, SPRINT_SPEED, SWIM_DEPTH, Socket};

use crate::{FIGURE, clip, in_model_space, joint, pose_at, skinned};

const STEP: f32 = 1.0 / 60.0;

/// The loops, but for the [`GAITS`].
const LOOPS: &str = "idle jump_air swim_idle swim crouch_idle combat_idle stun spell_channel dance \
                     attention sit kneel sleep mount_idle mount_run mount_flight mount_taxi";

/// The speed to the left and ahead, and the radians a second to the left.
const GAITS: [(&str, [f32; 3]); 12] = [
    ("walk", [0.0, 1.35, 0.0]),
    ("march", [0.0, 1.35, 0.0]),
    ("run", [0.0, 4.0, 0.0]),
    ("sprint", [0.0, SPRINT_SPEED, 0.0]),
    ("walk_back", [0.0, -1.1, 0.0]),
    ("strafe_left", [1.3, 0.0, 0.0]),
    ("strafe_right", [-1.3, 0.0, 0.0]),
    ("turn_left", [0.0, 0.0, 2.5]),
    ("turn_right", [0.0, 0.0, -2.5]),
    ("crouch_walk", [0.0, 0.95, 0.0]),
    ("crouch_run", [0.0, 2.8, 0.0]),
    ("charge", [0.0, 5.2, 0.0]),
];

pub(crate) fn loops() -> impl Iterator<Item = &'static Clip> {
    LOOPS.split(' ').chain(GAITS.map(|gait| gait.0)).map(clip)
}

pub(crate) fn frames(clip: &Clip) -> Vec<ModelPose> {
    let count = (clip.duration() / STEP) as usize;
    (0..=count).map(|frame| at(clip, frame as f32 * STEP)).collect()
}

pub(crate) fn at(clip: &Clip, seconds: f32) -> ModelPose {
    in_model_space(&pose_at(clip, seconds / clip.duration()))
}

pub(crate) fn place(pose: &ModelPose, name: &str) -> Vec3 {
    pose.joint(joint(name)).translation.into()
}

/// A point along what a socket holds.
pub(crate) fn held(pose: &ModelPose, socket: Socket, along: f32) -> Vec3 {
    let frame = pose.joint(joint(socket.joint())) * socket.offset().to_affine();
    frame.transform_point3(Vec3::Y * along)
}

/// The farthest that the ball of a flat or rolling foot strays over the passing ground.
pub(crate) fn slide(clip: &Clip, [left, ahead, turn]: [f32; 3]) -> f32 {
    let ground = place(&ModelPose::rest(FIGURE.skeleton()), "toes.l").y + 0.002;
    let (frames, mut worst) = (frames(clip), 0.0_f32);
    for toes in ["toes.l", "toes.r"] {
        let mut anchor = None;
        for (frame, pose) in frames.iter().enumerate() {
            let time = frame as f32 * STEP;
            let point = Quat::from_rotation_y(turn * time) * place(pose, toes)
                + vec3(left, 0.0, ahead) * time;
            anchor = (point.y < ground).then(|| anchor.unwrap_or(point));
            worst = worst.max(anchor.map_or(0.0, |anchor| anchor.distance(point)));
        }
    }
    worst
}

#[test]
fn no_planted_foot_slides_in_any_clip() {
    for clip in FIGURE.clips().iter().filter(|clip| !clip.name().starts_with("mount")) {
        let gait = GAITS.iter().find(|gait| gait.0 == clip.name());
        let slid = slide(clip, gait.map_or([0.0; 3], |gait| gait.1));
        println!("{}: {:.1} mm", clip.name(), slid * 1000.0);
        assert!(slid < 0.02, "{} slides {slid} m", clip.name());
    }
    for (name, speeds) in GAITS {
        assert!(slide(clip(name), speeds.map(|speed| 1.3 * speed)) > 0.02, "{name}");
    }
}

#[test]
fn one_shots_start_and_end_on_the_loops_beside_them() {
    let sequences = [
        "idle wave bow cheer point loot sit_down sit sit_up kneel_down kneel kneel_up",
        "idle sleep_down sleep sleep_up idle",
        "combat_idle hit unarmed_attack sword_attack bow_attack throw_attack death",
        "spell_channel spell_cast combat_idle",
        "jump_start jump_air",
        "jump_land idle",
    ];
    for sequence in sequences {
        for pair in sequence.split(' ').map(clip).collect::<Vec<_>>().windows(2) {
            let (end, start) = (skinned(&pose_at(pair[0], 1.0)), skinned(&pose_at(pair[1], 0.0)));
            let gap = end.iter().zip(start).map(|(a, b)| a.distance(b)).fold(0.0, f32::max);
            // `idle` sways about the pose that the others share.
            let limit = if pair.iter().any(|clip| clip.name() == "idle") { 0.07 } else { 0.002 };
            assert!(gap < limit, "{} to {}: {gap} m", pair[0].name(), pair[1].name());
        }
    }
}

/// The least distance between two bones.
pub(crate) fn gap(a: [Vec3; 2], [start, end]: [Vec3; 2]) -> f32 {
    let to_other = |step: u8| {
        let point = a[0].lerp(a[1], f32::from(step) / 12.0);
        let along = (point - start).dot(end - start) / start.distance_squared(end);
        point.distance(start.lerp(end, along.clamp(0.0, 1.0)))
    };
    (0..=12).map(to_other).fold(f32::MAX, f32::min)
}

/// Rods inside the flesh, each with its radius. Those of the trunk come first.
pub(crate) fn rods(pose: &ModelPose) -> Vec<(&'static str, [Vec3; 2], f32)> {
    let bone = |from, to, radius| (from, [place(pose, from), place(pose, to)], radius);
    let skull = [-0.03, 0.02].map(|along| held(pose, Socket::Head, along));
    vec![
        ("head", skull, 0.08),
        bone("spine", "neck", 0.09),
        bone("forearm.l", "middle_1.l", 0.025),
        bone("forearm.r", "middle_1.r", 0.025),
        bone("thigh.l", "shin.l", 0.05),
        bone("thigh.r", "shin.r", 0.05),
    ]
}

#[test]
fn no_limb_passes_through_the_body() {
    let mut faults = BTreeMap::<_, Vec<_>>::new();
    for clip in FIGURE.clips() {
        for (frame, pose) in frames(clip).iter().enumerate() {
            let mut rods = rods(pose);
            let shins = [["shin.l", "foot.l"], ["shin.r", "foot.r"]];
            rods.extend(shins.map(|ends| (ends[0], ends.map(|end| place(pose, end)), 0.04)));
            for (i, a) in rods.iter().enumerate().skip(2) {
                let is_own_thigh = |other: usize| i >= 6 && other == i - 2;
                for (_, b) in rods[..i].iter().enumerate().filter(|it| !is_own_thigh(it.0)) {
                    if gap(a.1, b.1) < a.2 + b.2 {
                        faults.entry((clip.name(), a.0, b.0)).or_default().push(frame);
                    }
                }
            }
        }
    }
    assert!(faults.is_empty(), "in these frames: {faults:?}");
}

#[test]
fn knees_and_elbows_bend_one_way_and_no_joint_flips() {
    for clip in FIGURE.clips() {
        let count = (clip.duration() / STEP) as usize;
        let poses: Vec<_> = (0..=count).map(|it| pose_at(clip, it as f32 / count as f32)).collect();
        for pair in poses.windows(2) {
            for (name, way) in [("shin", 1.0), ("forearm", -1.0)] {
                for side in ["l", "r"] {
                    let bone = pair[0].joint(joint(&format!("{name}.{side}"))).rotation * Vec3::Y;
                    let bend = (way * bone.z).atan2(bone.y).to_degrees();
                    assert!((0.0..160.0).contains(&bend), "{}: {name} at {bend}", clip.name());
                }
            }
            for joint in 0..FIGURE.skeleton().joint_count() {
                let turn =
                    pair[0].joint(joint).rotation.angle_between(pair[1].joint(joint).rotation);
                let name = FIGURE.skeleton().name(joint);
                assert!(turn.to_degrees() < 45.0, "{}: {name} turns {turn}", clip.name());
            }
        }
    }
}

#[test]
fn a_blow_draws_back_and_is_farthest_out_at_its_stated_time() {
    for (name, length, impact) in [
        ("unarmed_attack", 0.0, 0.3),
        ("sword_attack", 0.86, 0.45),
        ("two_handed_attack", 0.86, 0.64),
        ("polearm_attack", 1.55, 0.43),
        ("throw_attack", 0.0, 0.55),
        ("spell_cast", 0.0, 0.42),
    ] {
        let reach = |pose: &ModelPose| held(pose, Socket::RightHand, length).z;
        let reaches: Vec<_> = frames(clip(name)).iter().map(reach).collect();
        let peak = (0..reaches.len()).max_by(|a, b| reaches[*a].total_cmp(&reaches[*b])).unwrap();
        assert!((peak as f32 * STEP - impact).abs() < 0.05, "{name} lands at frame {peak}");
        assert!(reaches[..peak].iter().any(|reach| *reach < reaches[0] - 0.1), "{name}");
        assert!(reaches[peak] > reaches[0] + 0.35, "{name}");
    }
}

#[test]
fn both_hands_stay_on_a_long_weapon_which_clears_the_body_and_the_ground() {
    for (name, ends, is_two_handed) in [
        ("sword_attack", [-0.16, 0.86], false),
        ("two_handed_attack", [-0.16, 0.86], true),
        ("polearm_attack", [-0.5, 1.55], true),
    ] {
        for (frame, pose) in frames(clip(name)).iter().enumerate() {
            let weapon = ends.map(|along| held(pose, Socket::RightHand, along));
            assert!(weapon.iter().all(|end| end.y > 0.0), "{name} at {frame}");
            for (part, rod, radius) in rods(pose) {
                let is_clear = part.starts_with("forearm") || gap(rod, weapon) > radius + 0.02;
                assert!(is_clear, "{name} cuts {part} at {frame}");
            }
            let off = gap([held(pose, Socket::LeftHand, 0.0); 2], weapon);
            assert!(!is_two_handed || off < 0.025, "{name} lets go by {off} m at {frame}");
        }
    }
}

#[test]
fn a_swimmer_breathes_and_resting_bodies_lie_on_the_ground() {
    for pose in frames(clip("swim_idle")) {
        assert!(place(&pose, "head").y > SWIM_DEPTH && place(&pose, "chest").y < SWIM_DEPTH);
    }
    let heads: Vec<_> = frames(clip("swim")).iter().map(|pose| place(pose, "head").y).collect();
    assert!(heads.iter().any(|head| *head > SWIM_DEPTH + 0.08));
    for (name, part) in
        [("sit", "hips"), ("kneel", "shin.r"), ("sleep", "chest"), ("death", "chest")]
    {
        let pose = pose_at(clip(name), 1.0);
        let middle = place(&in_model_space(&pose), part);
        let is_under = |point: &Vec3| (*point - middle).with_y(0.0).length() < 0.15;
        let lowest = skinned(&pose).into_iter().filter(is_under).fold(1.0, |low, it| it.y.min(low));
        assert!(lowest < 0.015, "{name} floats by {lowest} m");
    }
}

#[test]
fn a_prop_is_in_the_same_place_as_a_part_and_on_its_socket() {
    let armed = bunraku_figure::model_with(Prop::ALL).unwrap();
    let pose = at(clip("sword_attack"), 0.4);
    for prop in Prop::ALL {
        let [part] = armed.parts_named(prop.name()).unwrap()[..] else { panic!("{prop:?}") };
        let as_part = crate::deformed(&armed, part, &pose);
        let socket = pose.joint(joint(prop.socket().joint())) * prop.socket().offset().to_affine();
        for point in prop.model().unwrap().meshes()[0].positions() {
            let point = socket.transform_point3(*point);
            assert!(as_part.iter().any(|other| other.distance(point) < 1e-4), "{prop:?}");
        }
    }
}
