//! The mount stands on its hooves and carries the figure.

use std::sync::LazyLock;

use bunraku::anim::{Clip, ModelPose, Pose};
use bunraku::assets::Model;
use bunraku::math::Vec3;
use bunraku_figure::{MOUNT_RUN_SPEED, MOUNT_WALK_SPEED};

use crate::{clip, deformed, place_of, pose_at, skinned};

const SAMPLES: usize = 61;
/// A vertex lower than this is on the ground.
const CONTACT: f32 = 0.003;

static MOUNT: LazyLock<Model> = LazyLock::new(|| bunraku_figure::mount().expect("it builds"));

fn gait(name: &str) -> &'static Clip {
    &MOUNT.clips()[MOUNT.clip_index(name).expect("the clip exists")]
}

fn posed(name: &str, phase: f32) -> ModelPose {
    let (mut pose, mut model) = (Pose::rest(MOUNT.skeleton()), ModelPose::rest(MOUNT.skeleton()));
    gait(name).sample(phase * gait(name).duration(), &mut pose);
    MOUNT.skeleton().to_model(&pose, &mut model);
    model
}

/// By sample, every vertex.
fn cycle(name: &str) -> Vec<Vec<Vec3>> {
    (0..=SAMPLES).map(|it| deformed(&MOUNT, 0, &posed(name, it as f32 / SAMPLES as f32))).collect()
}

#[test]
fn hooves_stand_still_on_the_ground_at_the_stated_speed_only() {
    for (name, speed) in [("idle", 0.0), ("walk", MOUNT_WALK_SPEED), ("run", MOUNT_RUN_SPEED)] {
        let (cycle, interval) = (cycle(name), gait(name).duration() / SAMPLES as f32);
        let slide = |speed: f32| {
            let (mut anchors, mut worst) = (vec![None; cycle[0].len()], 0.0_f32);
            for (sample, points) in cycle.iter().enumerate() {
                for (anchor, point) in anchors.iter_mut().zip(points) {
                    assert!(point.y > -0.01, "{name} sinks to {point} at sample {sample}");
                    let along = point.z + speed * interval * sample as f32;
                    *anchor = (point.y < CONTACT).then(|| anchor.unwrap_or(along));
                    worst = worst.max(anchor.map_or(0.0, |anchor| (along - anchor).abs()));
                }
            }
            worst
        };
        assert!(slide(speed) < 0.02, "{name} slides {} m", slide(speed));
        assert!(slide(speed + 0.4) > 0.02, "{name}");
    }
}

#[test]
fn every_clip_loops_and_only_the_gallop_and_the_flight_leave_the_ground() {
    for (name, flight) in [("idle", 0..=0), ("walk", 0..=0), ("run", 10..=25), ("fly", 62..=62)] {
        let cycle = cycle(name);
        assert!(cycle[0].iter().zip(&cycle[SAMPLES]).all(|(a, b)| a.distance(*b) < 1e-4), "{name}");
        let aloft = cycle.iter().filter(|points| points.iter().all(|it| it.y > CONTACT)).count();
        assert!(flight.contains(&aloft), "{name} is aloft in {aloft} samples");
    }
}

#[test]
fn the_rider_keeps_time_and_sits_astride() {
    let saddle = MOUNT.skeleton().find("saddle").unwrap();
    for (name, seat) in [
        ("idle", "mount_idle"),
        ("run", "mount_run"),
        ("fly", "mount_flight"),
        ("fly", "mount_taxi"),
    ] {
        assert_eq!(gait(name).duration(), clip(seat).duration());
        let (horse, rider) = (posed(name, 0.3), pose_at(clip(seat), 0.3));
        let to_saddle = horse.joint(saddle).inverse();
        let hide: Vec<_> =
            deformed(&MOUNT, 0, &horse).iter().map(|it| to_saddle.transform_point3(*it)).collect();
        let knee = place_of("shin.l", &rider);
        let beside = hide.iter().filter(|it| (**it - knee).with_x(0.0).length() < 0.06);
        let flank = beside.map(|it| it.x).fold(0.0, f32::max);
        assert!((0.03..0.16).contains(&(knee.x - flank)), "{seat}: {knee} beside {flank}");
        let lowest = |low: f32, it: &Vec3| if it.x.abs() < 0.05 { low.min(it.y) } else { low };
        let seat_height = skinned(&rider).iter().fold(1.0, lowest);
        assert!((-0.04..0.1).contains(&seat_height), "{seat} is at {seat_height}");
    }
}
