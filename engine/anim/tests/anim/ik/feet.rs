use super::{frame, place};
use crate::random::Random;
use bunraku_anim::ground::{Flat, Ground, HeightField};
use bunraku_anim::ik::{FootPlacer, IkError, Legs};
use bunraku_anim::{Pose, Skeleton, SkeletonBuilder, Transform};
use glam::{DAffine3, DVec3, Vec3, vec3};

const STEP: f32 = 1.0 / 60.0;
const ANKLE: f32 = 0.1;
/// Two bones, each 0.4 down and 0.1 forward or back.
const LEG: f32 = 0.824_621;

/// A body on bent legs, whose ankles rest at these places.
struct Creature {
    skeleton: Skeleton,
    placer: FootPlacer,
    ankles: Vec<usize>,
    pose: Pose,
    place: DAffine3,
}

impl Creature {
    /// The rig is in `unit`s to the metre, under a root that scales it to metres.
    fn new(stance: &[[f32; 2]], unit: f32) -> Self {
        let mut builder = SkeletonBuilder::new();
        let at = |x, y, z| Transform::from_translation(vec3(x, y, z) * unit);
        let root =
            builder.joint("root", None, Transform::IDENTITY.with_scale(Vec3::splat(1.0 / unit)));
        let body = builder.joint("body", Some(root), at(0.0, 0.9, 0.0));
        let leg = |&[x, z]: &[f32; 2]| {
            let hip = builder.joint("hip", Some(body), at(x, 0.0, z));
            let knee = builder.joint("knee", Some(hip), at(0.0, -0.4, 0.1));
            [hip, knee, builder.joint("ankle", Some(knee), at(0.0, -0.4, -0.1))]
        };
        let legs: Vec<_> = stance.iter().map(leg).collect();
        let (skeleton, ankles) = (builder.build().unwrap(), legs.iter().map(|it| it[2]).collect());
        let placer = FootPlacer::new(Legs::new(&skeleton, legs).unwrap());
        Self { pose: Pose::rest(&skeleton), skeleton, placer, ankles, place: DAffine3::IDENTITY }
    }

    fn biped() -> Self {
        Self::new(&[[0.2, 0.0], [-0.2, 0.0]], 1.0)
    }

    fn run(&mut self, ground: &dyn Ground, frames: usize, velocity: Vec3) {
        for _ in 0..frames {
            self.place.translation += (velocity * STEP).as_dvec3();
            self.pose = Pose::rest(&self.skeleton);
            self.placer.apply(&mut self.pose, self.place, ground, STEP);
        }
    }

    fn at(&self, joint: usize) -> Vec3 {
        self.place.transform_point3(place(&self.skeleton, &self.pose, joint).as_dvec3()).as_vec3()
    }

    fn ankle(&self, leg: usize) -> Vec3 {
        self.at(self.ankles[leg])
    }

    fn is_untouched(&self) -> bool {
        self.pose == Pose::rest(&self.skeleton)
    }
}

fn ledge(height: f32) -> impl Ground {
    HeightField(move |x: f32, _: f32| if x > 0.1 { height } else { 0.0 })
}

#[test]
fn any_number_of_feet_lie_flat_on_a_slope_at_any_scale() {
    let stance = [[0.2, 0.3], [-0.2, 0.3], [0.2, -0.3], [-0.2, -0.3], [0.3, 0.0], [-0.3, 0.0]];
    let (slope, normal) =
        (HeightField(|x: f32, z: f32| 0.3 * x - 0.4 * z), vec3(-0.3, 1.0, 0.4).normalize());
    for legs in [1, 2, 4, 6] {
        for (unit, size) in [(1.0, 1.0), (100.0, 1.0), (1.0, 0.2), (100.0, 3.0), (1.0, -1.0_f64)] {
            let mut creature = Creature::new(&stance[..legs], unit);
            let scale = DVec3::new(size, size.abs(), size.abs());
            creature.place = DAffine3::from_rotation_y(0.7) * DAffine3::from_scale(scale);
            for frames in [1, 30] {
                creature.run(&slope, frames, Vec3::ZERO);
                for &ankle in &creature.ankles {
                    let height = creature.at(ankle).dot(normal) / size.abs() as f32;
                    let foot = creature.place.as_affine3a()
                        * frame(&creature.skeleton, &creature.pose, ankle);
                    let up = foot.transform_vector3(Vec3::Y).normalize();
                    assert!((height - ANKLE).abs() < 1e-3, "{height}: {legs} legs, {unit}, {size}");
                    assert!(up.distance(normal) < 1e-3, "{up}: {legs} legs, {unit}, {size}");
                }
            }
        }
    }
}

#[test]
fn the_pelvis_drops_for_a_low_foot_and_not_for_a_high_one() {
    for (height, pelvis) in [(0.2, 0.9), (-0.2, 0.71)] {
        let mut creature = Creature::biped();
        creature.run(&ledge(height), 30, Vec3::ZERO);
        assert!(creature.ankle(0).distance(vec3(0.2, ANKLE + height, 0.0)) < 1e-3);
        assert!(creature.ankle(1).distance(vec3(-0.2, ANKLE, 0.0)) < 1e-3);
        assert!((creature.at(1).y - pelvis).abs() < 0.005, "{}", creature.at(1));
    }
}

#[test]
fn the_pelvis_does_not_fold_one_leg_flat_for_the_other() {
    let mut creature = Creature::biped();
    creature.run(
        &HeightField(|x: f32, _: f32| 0.4 * (x * 9.0).trunc().clamp(-1.0, 1.0)),
        30,
        Vec3::ZERO,
    );
    assert!(creature.ankle(0).distance(vec3(0.2, ANKLE + 0.4, 0.0)) < 1e-3);
    let span = creature.at(1).y - creature.ankle(0).y;
    assert!((span - 0.33 * LEG).abs() < 0.005, "{span}");
}

#[test]
fn walls_cliffs_and_gaps_are_ignored_and_nothing_passes_the_maximum() {
    for height in [2.0, -2.0, f32::NAN] {
        let mut creature = Creature::biped();
        creature.run(&ledge(height), 30, Vec3::ZERO);
        assert!(creature.is_untouched(), "{height}");
    }
    let (mut creature, mut farthest) = (Creature::biped(), 0.0_f32);
    creature.placer.settings.max_correction = 0.05;
    creature.run(&HeightField(|x: f32, _: f32| 0.6 * x), 30, Vec3::ZERO);
    for joint in [1, creature.ankles[0], creature.ankles[1]] {
        let rest = place(&creature.skeleton, &Pose::rest(&creature.skeleton), joint);
        farthest = farthest.max(creature.at(joint).distance(rest));
    }
    assert!((farthest - 0.05 * LEG).abs() < 1e-4, "{farthest}");
}

#[test]
fn a_planted_foot_stays_while_the_body_drifts_and_turns_and_then_steps_home() {
    for origin in [0.0, 10_000.0] {
        let mut creature = Creature::biped();
        creature.place.translation.x = origin;
        creature.run(&Flat(0.0), 2, Vec3::ZERO);
        for _ in 0..30 {
            creature.place *= DAffine3::from_rotation_y(0.01);
            creature.run(&Flat(0.0), 1, Vec3::Z * 0.25);
        }
        let world = DAffine3::from_translation(DVec3::X * -origin) * creature.place;
        let foot =
            world.as_affine3a() * frame(&creature.skeleton, &creature.pose, creature.ankles[0]);
        assert!(
            foot.abs_diff_eq(glam::Affine3A::from_translation(vec3(0.2, ANKLE, 0.0)), 1e-3),
            "{foot}"
        );
        assert!(creature.placer.is_planted(0) && !creature.placer.is_planted(2));

        let mut highest = 0.0_f32;
        for _ in 0..90 {
            creature.run(&Flat(0.0), 1, Vec3::ZERO);
            let heights = [0, 1].map(|leg| creature.ankle(leg).y - ANKLE);
            assert!(heights[0].min(heights[1]) < 1e-3, "both feet are up: {heights:?}");
            highest = highest.max(heights[0]);
        }
        let home = place(&creature.skeleton, &creature.pose, creature.ankles[0]);
        assert!(highest > 0.03 && home.distance(vec3(0.2, ANKLE, 0.0)) < 0.01, "{highest}, {home}");
    }
}

#[test]
fn a_teleport_or_no_lock_leaves_no_foot_behind() {
    for (lock, velocity) in [(true, 600.0), (false, 1.0)] {
        let mut creature = Creature::biped();
        creature.placer.settings.lock = lock;
        creature.run(&Flat(0.0), 5, Vec3::ZERO);
        creature.run(&Flat(0.0), 3, Vec3::Z * velocity);
        assert!(creature.is_untouched(), "{lock}");
    }
}

#[test]
fn corrections_fade_out_in_the_air_whether_or_not_it_is_told() {
    for is_told in [true, false] {
        let mut creature = Creature::biped();
        creature.run(&ledge(-0.2), 10, Vec3::ZERO);
        creature.placer.set_airborne(is_told);
        let mut drop = creature.pose.joint(1).translation.y;
        for _ in 0..if is_told { 8 } else { 20 } {
            creature.run(&ledge(-0.2), 1, Vec3::Y * 3.0);
            let last = std::mem::replace(&mut drop, creature.pose.joint(1).translation.y);
            assert!((drop - last).abs() < 0.08, "it snaps from {last} to {drop}");
        }
        assert!(creature.is_untouched(), "{is_told}");
    }
}

#[test]
fn switching_off_leaves_nothing_in_the_pose_or_in_memory() {
    let (mut used, mut new) = (Creature::biped(), Creature::biped());
    used.run(&ledge(-0.2), 10, Vec3::Z * 0.5);
    assert!(!used.is_untouched());
    used.placer.settings.weight = 0.0;
    used.run(&ledge(-0.2), 1, Vec3::ZERO);
    assert!(used.is_untouched());
    (used.placer.settings.weight, new.place) = (1.0, used.place);
    [&mut used, &mut new].into_iter().for_each(|it| it.run(&ledge(0.1), 3, Vec3::ZERO));
    assert_eq!(used.pose, new.pose);
}

#[test]
fn a_pause_holds_the_pose() {
    let mut creature = Creature::biped();
    creature.run(&ledge(-0.2), 10, Vec3::X * 0.5);
    for _ in 0..100 {
        let mut pose = Pose::rest(&creature.skeleton);
        creature.placer.apply(&mut pose, creature.place, &ledge(-0.2), 0.0);
        for &ankle in &creature.ankles {
            let [now, before] =
                [&pose, &creature.pose].map(|it| place(&creature.skeleton, it, ankle));
            assert!(now.distance(before) < 1e-4, "{now} from {before}");
        }
    }
}

#[test]
fn wild_input_gives_finite_poses_allocates_nothing_and_is_got_over() {
    let (mut random, mut creature) = (Random::new(5), Creature::biped());
    let (rest, rubble) =
        (Pose::rest(&creature.skeleton), HeightField(|x: f32, z: f32| (9.0 * x).sin() * z.fract()));
    let mut wild = |usual: f32| match random.below(40) {
        index @ 0..6 => [f32::NAN, f32::INFINITY, -1.0, 0.0, 1e30, 1e-30][index],
        _ => usual * random.range(0.5, 1.5),
    };
    let allocations = allocation_counter::measure(|| {
        for _ in 0..5000 {
            let settings = &mut creature.placer.settings;
            (settings.weight, settings.max_correction, settings.tilt) =
                (wild(1.0), wild(0.7), wild(1.0));
            let [scale, origin] =
                [1.0, 0.3].map(|it| vec3(wild(it), wild(it), wild(it)).as_dvec3());
            let place = DAffine3::from_translation(origin) * DAffine3::from_scale(scale);
            creature.pose.clone_from(&rest);
            creature.placer.apply(&mut creature.pose, place, &rubble, wild(STEP));
            assert!(
                (0..rest.joint_count()).all(|it| creature.pose.joint(it).to_affine().is_finite())
            );
        }
    });
    assert_eq!(allocations.count_total, 0);
    creature.placer.settings = Default::default();
    creature.run(&ledge(0.1), 200, Vec3::ZERO);
    assert!((creature.ankle(0).y - ANKLE - 0.1).abs() < 1e-3, "{}", creature.ankle(0));
}

#[test]
fn legs_that_are_not_limbs_of_one_body_are_refused() {
    let skeleton = Creature::biped().skeleton;
    let error = |legs: &[&[usize]]| Legs::new(&skeleton, legs).unwrap_err();
    assert!(matches!(error(&[]), IkError::Count { count: 0, .. }));
    assert!(matches!(error(&[&[2, 3]]), IkError::Count { count: 2, .. }));
    assert!(matches!(error(&[&[2, 3, 7]]), IkError::NotAChain { .. }));
    assert!(matches!(error(&[&[2, 3, 4], &[2, 3, 4]]), IkError::StrayLeg { .. }));
    assert!(matches!(error(&[&[0, 3, 4]]), IkError::StrayLeg { .. }));
}
