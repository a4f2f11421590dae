//! The clips loop, keep to the ground and move like a person.

use bunraku::math::Vec3;
use bunraku_figure::{RUN_SPEED, WALK_SPEED};

use crate::repertoire::loops;
use crate::{FIGURE, clip, joint, mesh, place_of, pose_at, skinned};

/// A prime, so that samples fall between the keys.
const SAMPLES: usize = 101;
/// A vertex lower than this is on the ground.
const CONTACT: f32 = 0.002;

fn phases() -> impl Iterator<Item = f32> {
    (0..SAMPLES).map(|sample| sample as f32 / SAMPLES as f32)
}

/// By sample, the posed vertices of the left sole and of the right one.
fn soles(name: &str) -> Vec<[Vec<Vec3>; 2]> {
    let sample = |phase| {
        let posed = skinned(&pose_at(clip(name), phase));
        [1.0, -1.0].map(|side| {
            let pairs = mesh().positions().iter().zip(&posed);
            let sole = pairs.filter(|(bind, _)| bind.y == 0.0 && bind.x * side > 0.0);
            sole.map(|(_, posed)| *posed).collect()
        })
    };
    phases().map(sample).collect()
}

fn lowest(points: &[Vec3]) -> f32 {
    points.iter().map(|point| point.y).fold(f32::MAX, f32::min)
}

/// The farthest that a point of a sole strays while it is down, if the figure travels at `speed`.
fn slide(name: &str, speed: f32) -> f32 {
    let (soles, interval) = (soles(name), clip(name).duration() / SAMPLES as f32);
    let stray = |(side, vertex): (usize, usize)| {
        let (mut anchor, mut worst) = (None, 0.0_f32);
        for (sample, pair) in soles.iter().chain(&soles).enumerate() {
            let point = pair[side][vertex] + Vec3::Z * speed * interval * sample as f32;
            anchor = (point.y < CONTACT).then(|| anchor.unwrap_or(point));
            worst = worst.max(anchor.map_or(0.0, |anchor| anchor.distance(point)));
        }
        worst
    };
    let points = (0..2).flat_map(|side| (0..soles[0][side].len()).map(move |v| (side, v)));
    points.map(stray).fold(0.0, f32::max)
}

#[test]
fn planted_feet_stand_still_at_the_stated_speed_only() {
    for (name, speed) in [("idle", 0.0), ("walk", WALK_SPEED), ("run", RUN_SPEED)] {
        let slid = slide(name, speed);
        assert!(slid < 0.02, "{name} slides {slid} m");
        assert!(slide(name, speed + 0.2) > 0.02, "{name}");
    }
}

#[test]
fn nothing_goes_below_the_ground() {
    for clip in FIGURE.clips().iter().filter(|clip| !clip.name().starts_with("mount")) {
        // Flesh gives where a body sits or lies on it, and a sole does not.
        let rests = ["sit", "kneel", "sleep", "death"].iter().any(|it| clip.name().starts_with(it));
        let limit = if rests { 0.015 } else { 0.003 };
        for phase in phases().step_by(2) {
            let depth = -lowest(&skinned(&pose_at(clip, phase)));
            assert!(depth < limit, "{} is {depth} m under at {phase}", clip.name());
        }
    }
}

#[test]
fn the_walk_has_double_support_and_the_run_has_flight() {
    let shares = |name| {
        let mut shares = [0.0_f32; 3];
        for pair in soles(name) {
            shares[pair.iter().filter(|sole| lowest(sole) < CONTACT).count()] += 1.0;
        }
        shares.map(|count| count / SAMPLES as f32)
    };
    let [idle, walk, run] = ["idle", "walk", "run"].map(shares);
    assert_eq!(idle, [0.0, 0.0, 1.0]);
    assert!(walk[0] == 0.0 && (0.15..0.3).contains(&walk[2]), "{walk:?}");
    assert!(run[2] == 0.0 && (0.3..0.5).contains(&run[0]), "{run:?}");
}

#[test]
fn a_step_lands_on_the_heel_and_leaves_from_the_toes() {
    for name in ["walk", "run"] {
        let touching = |[left, _]: &[Vec<Vec3>; 2]| {
            let contact = left.iter().filter(|point| point.y < CONTACT).map(|point| point.z);
            let middle = left.iter().map(|point| point.z).sum::<f32>() / left.len() as f32;
            contact.map(|z| z - middle).collect::<Vec<_>>()
        };
        let contacts: Vec<_> = soles(name).iter().map(touching).collect();
        let stance: Vec<_> = contacts.iter().take_while(|points| !points.is_empty()).collect();
        assert!(stance[0].iter().all(|&ahead| ahead < 0.0), "{name}");
        assert!(stance[stance.len() - 1].iter().all(|&ahead| ahead > 0.0), "{name}");
    }
}

#[test]
fn the_arms_swing_against_the_legs_and_the_knees_never_lock() {
    for name in ["walk", "run"] {
        let start = pose_at(clip(name), 0.0);
        assert!(place_of("foot.l", &start).z > place_of("foot.r", &start).z + 0.4);
        assert!(place_of("hand.l", &start).z < place_of("hand.r", &start).z - 0.2);
        for phase in phases() {
            let knee = pose_at(clip(name), phase).joint(joint("shin.l")).rotation;
            assert!(knee.to_scaled_axis().x.to_degrees() > 3.0, "{name} at {phase}");
        }
    }
}

#[test]
fn loops_close_in_position_and_in_velocity() {
    const INSTANT: f32 = 0.002;
    for clip in loops() {
        let [start, after, before, end] =
            [0.0, INSTANT, 1.0 - INSTANT, 1.0].map(|phase| skinned(&pose_at(clip, phase)));
        for vertex in 0..start.len() {
            assert!(start[vertex].distance(end[vertex]) < 1e-5, "{}", clip.name());
            // The loop's seam is the heel's impact, which does jolt the legs.
            if start[vertex].y > 1.0 {
                let change = (after[vertex] - start[vertex]) - (end[vertex] - before[vertex]);
                let jolt = change.length() / (INSTANT * clip.duration());
                assert!(jolt < 0.4, "{} jerks by {jolt} m/s", clip.name());
            }
        }
    }
}
