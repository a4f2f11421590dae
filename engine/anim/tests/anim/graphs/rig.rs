//! A small rig, and clips that can be read back from its pose.

use bunraku_anim::graph::*;
use bunraku_anim::*;
use glam::{Quat, Vec3};
use std::f32::consts::FRAC_PI_2;
use std::sync::{Arc, LazyLock};

pub(super) const ROOT: usize = 1;
pub(super) const HIPS: usize = 2;
pub(super) const FEET: [usize; 2] = [3, 4];
pub(super) const ARM: usize = 6;
/// A step that sums exactly.
pub(super) const STEP: f32 = 1.0 / 64.0;

/// The root's parent is in centimetres with Z up, as exporters leave it.
pub(super) static SKELETON: LazyLock<Skeleton> = LazyLock::new(|| {
    let mut rig = SkeletonBuilder::new();
    let tilt = |angle, scale| {
        Transform::from_rotation(Quat::from_rotation_x(angle)).with_scale(Vec3::splat(scale))
    };
    let scene = rig.joint("scene", None, tilt(-FRAC_PI_2, 0.01));
    let root = rig.joint("root", Some(scene), tilt(FRAC_PI_2, 100.0));
    let hips = rig.joint("hips", Some(root), Transform::from_xyz(0.0, 1.0, 0.0));
    rig.joint("foot.l", Some(root), Transform::from_xyz(0.1, 0.0, 0.0));
    rig.joint("foot.r", Some(root), Transform::from_xyz(-0.1, 0.0, 0.0));
    let spine = rig.joint("rig:Spine", Some(hips), Transform::from_xyz(0.0, 0.3, 0.0));
    rig.joint("arm", Some(spine), Transform::IDENTITY);
    rig.joint("prop", Some(spine), Transform::IDENTITY);
    rig.joint("prop", Some(spine), Transform::IDENTITY);
    rig.morph_weights(&[0.0]);
    rig.build().unwrap()
});

pub(super) static CLIPS: LazyLock<Vec<Clip>> = LazyLock::new(|| {
    let arc = |t: f32| {
        (Vec3::new(1.0 - (t * FRAC_PI_2).cos(), 0.0, (t * FRAC_PI_2).sin()), t * FRAC_PI_2)
    };
    let builders = [
        ramp("zero", 1.0, 0.0, 0.0),
        ramp("one", 1.0, 1.0, 1.0),
        ramp("two", 1.0, 2.0, 2.0),
        ramp("rise", 1.0, 0.0, 1.0),
        ramp("slow", 2.0, 0.0, 1.0),
        ramp("long", 100.0, 0.0, 100.0),
        ramp("idle", 3.0, 0.0, 0.0),
        sway("sway", 1.0, 0.5),
        sway("swing", 1.5, -1.0),
        gait("walk", 1.0, Vec3::Z * 1.5, 0.0),
        gait("run", 0.625, Vec3::Z * 4.0, 0.375),
        gait("back", 1.25, Vec3::NEG_Z, 0.5),
        gait("left", 1.0, Vec3::X * 2.0, 0.25),
        gait("right", 1.0, Vec3::NEG_X * 2.0, 0.75),
        path("arc", |t| (arc(t).0 + Vec3::new(0.3, t * (1.0 - t), -0.2), arc(t).1)),
        path("dash", |t| (Vec3::Z * 3.0 * t, 0.0)),
        path("spin", |t| (Vec3::ZERO, -7.0 * t)),
    ];
    builders.iter().map(|builder| builder.build(&SKELETON).unwrap()).collect()
});

fn keys<T>(seconds: f32, count: usize, value: impl Fn(f32) -> T) -> (Vec<f32>, Vec<T>) {
    (0..=count).map(|key| key as f32 / count as f32).map(|t| (t * seconds, value(t))).unzip()
}

/// Puts one value in the X of the hips and the arm, in the arm's turn and in the morph weight.
fn marker(name: &str, (times, values): (Vec<f32>, Vec<f32>)) -> ClipBuilder {
    let mut clip = ClipBuilder::new(name);
    let places = |y| values.iter().map(|x| Vec3::new(*x, y, 0.0)).collect();
    let turns = values.iter().map(|angle| Quat::from_rotation_z(*angle)).collect();
    clip.translation(HIPS, Interpolation::Linear, times.clone(), places(1.0))
        .translation(ARM, Interpolation::Linear, times.clone(), places(0.0))
        .rotation(ARM, Interpolation::Linear, times.clone(), turns)
        .morph_weight(0, Interpolation::Linear, times, values.clone());
    clip
}

fn ramp(name: &str, seconds: f32, from: f32, to: f32) -> ClipBuilder {
    marker(name, keys(seconds, 100, |t| from + (to - from) * t))
}

fn sway(name: &str, seconds: f32, centre: f32) -> ClipBuilder {
    marker(name, keys(seconds, 64, |t| centre + 0.3 * (t * std::f32::consts::TAU).sin()))
}

/// Each foot is planted for half the cycle; the left one passes under the body at `mid_stance`.
fn gait(name: &str, seconds: f32, velocity: Vec3, mid_stance: f32) -> ClipBuilder {
    let mut clip = ClipBuilder::new(name);
    for (foot, shift) in FEET.into_iter().zip([0.25, 0.75]) {
        let (times, places) = keys(seconds, 16, |t| {
            let t = (t - mid_stance + shift + 1.0).fract();
            let (along, lift) =
                if t < 0.5 { (0.25 - t, 0.0) } else { (t - 0.75, 0.25 - (t - 0.75).abs()) };
            SKELETON.rest(foot).translation + velocity * seconds * along + Vec3::Y * lift
        });
        clip.translation(foot, Interpolation::Linear, times, places);
    }
    clip
}

/// One second in which the root has this place and yaw in model space.
fn path(name: &str, frame: impl Fn(f32) -> (Vec3, f32)) -> ClipBuilder {
    let (mut clip, back) = (ClipBuilder::new(name), SKELETON.rest(ROOT).rotation);
    let (times, places) = keys(1.0, 60, |t| back * frame(t).0 * 100.0);
    let (_, turns) = keys(1.0, 60, |t| back * Quat::from_rotation_y(frame(t).1));
    clip.translation(ROOT, Interpolation::Linear, times.clone(), places);
    clip.rotation(ROOT, Interpolation::Linear, times, turns);
    clip
}

pub(super) fn bind(graph: &Graph) -> Arc<BoundGraph> {
    graph.bind(&SKELETON, &*CLIPS).unwrap_or_else(|error| panic!("{error}"))
}

pub(super) fn start(graph: &Graph) -> Animator {
    Animator::new(bind(graph), 0)
}

/// A layer in which each state is entered by the trigger of its name.
pub(super) fn switchboard(
    states: impl IntoIterator<Item = State>,
    duration: f32,
    blend: Blend,
) -> Layer {
    states.into_iter().fold(Layer::new("base"), |layer, state| {
        let entry =
            Transition::to(&state.name).trigger(&state.name).duration(duration).blend(blend);
        layer.transition(entry).state(state)
    })
}

pub(super) fn looped(clip: &str) -> State {
    State::clip(clip, clip)
}

/// Shorthands for driving an animator by names and reading it back.
pub(super) trait Drive {
    fn fire(&mut self, trigger: &str);
    fn put(&mut self, parameter: &str, value: f32);
    fn run(&mut self, seconds: f32);
    fn pose(&self, fraction: f32) -> Pose;
    fn now(&self, layer: usize) -> &str;

    fn value(&self) -> f32 {
        self.pose(1.0).joint(HIPS).translation.x
    }

    fn model(&self, fraction: f32) -> ModelPose {
        let mut model = ModelPose::rest(&SKELETON);
        SKELETON.to_model(&self.pose(fraction), &mut model);
        model
    }
}

impl Drive for Animator {
    fn fire(&mut self, trigger: &str) {
        self.trigger(self.graph().trigger(trigger).unwrap());
    }

    fn put(&mut self, parameter: &str, value: f32) {
        self.set(self.graph().parameter(parameter).unwrap(), value);
    }

    fn run(&mut self, seconds: f32) {
        (0..(seconds / STEP).round() as usize).for_each(|_| self.advance(STEP));
    }

    fn pose(&self, fraction: f32) -> Pose {
        let mut pose = Pose::rest(&SKELETON);
        self.sample(fraction, &mut Scratch::new(&SKELETON), &mut pose);
        pose
    }

    fn now(&self, layer: usize) -> &str {
        self.graph().state_name(self.state(layer))
    }
}

#[track_caller]
pub(super) fn assert_near(found: f32, expected: f32, tolerance: f32) {
    assert!((found - expected).abs() <= tolerance, "{found} is not {expected}");
}
