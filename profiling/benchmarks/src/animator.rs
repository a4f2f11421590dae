//! Times whole animated characters on one thread, with no device.
//!
//! Each circles over hills at a pace between its walk and its run, with an action always playing on
//! its upper body. A frame tracks, advances and samples it, places its feet and chains its joints.

use crate::pose::check_range;
use crate::{BenchError, Report};
use bunraku_anim::graph::{
    ActionLayer, Animator, BoundGraph, Graph, MovementTracker, OneShot, Role, Scratch, TriggerId,
};
use bunraku_anim::ground::{Ground, HeightField};
use bunraku_anim::humanoid::{Bone, Humanoid};
use bunraku_anim::ik::FootPlacer;
use bunraku_anim::{Clip, ModelPose, Pose};
use bunraku_assets::Model;
use glam::{DAffine3, Vec3};
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Instant;

const STEP: f32 = 1.0 / 60.0;
/// Radians a second.
const TURN_RATE: f32 = 0.4;
const MAX_COUNT: usize = 100_000;
const MAX_FRAMES: usize = 1_000_000;
/// Frames before timing starts, in which every character gets up to speed and begins its action.
const WARMUP: usize = 120;

/// The options of `bench animator`.
#[derive(Clone, Debug, clap::Args)]
#[non_exhaustive]
pub struct Options {
    /// A humanoid with an idle, a walk and a run; by default, the built-in figure.
    #[arg(long, value_name = "FILE")]
    pub model: Option<PathBuf>,
    /// The clip that the upper body plays over and over; by default, the model's first attack.
    #[arg(long, value_name = "NAME_OR_INDEX")]
    pub action: Option<String>,
    /// The number of characters.
    #[arg(long, default_value_t = Self::default().count)]
    pub count: usize,
    /// The number of timed frames, of 1/60 s each.
    #[arg(long, default_value_t = Self::default().frames)]
    pub frames: usize,
}

impl Default for Options {
    fn default() -> Self {
        Self { model: None, action: None, count: 1000, frames: 600 }
    }
}

/// Runs the benchmark.
///
/// # Errors
/// If the model does not load, is no humanoid or lacks a clip, or an option is out of range.
pub fn run(options: &Options) -> Result<Report, BenchError> {
    check_range("count", options.count, 1..=MAX_COUNT)?;
    check_range("frames", options.frames, 1..=MAX_FRAMES)?;
    let model = options.model.as_ref().map_or_else(bunraku_figure::model, Model::load)?;
    let mut crowd = Crowd::new(&model, options)?;
    (0..WARMUP).for_each(|_| _ = crowd.frame());

    let frames = Vec::from_iter((0..options.frames).map(|_| crowd.frame()));

    let part = |part: usize| {
        Report::new("", &Vec::from_iter(frames.iter().map(|it| it[part]))).median_ms()
    };
    let planted = crowd.characters.iter().filter(|it| (0..2).any(|leg| it.feet.is_planted(leg)));
    Ok(Report::new("animator", &Vec::from_iter(frames.iter().map(|it| it.iter().sum())))
        .with("model", model.name())
        .with("action", &crowd.action)
        .with("count", options.count)
        .with("joints", model.skeleton().joint_count())
        .with("frames", options.frames)
        .with("instruction_set", bunraku_anim::instruction_set())
        .with("advance_ms", part(0))
        .with("sample_ms", part(1))
        .with("foot_ik_ms", part(2))
        .with("to_model_ms", part(3))
        .with("characters_planted", planted.count()))
}

struct Crowd<'a> {
    model: &'a Model,
    ground: Box<dyn Ground>,
    action: String,
    trigger: TriggerId,
    /// The frames between one start of the action and the next.
    period: usize,
    frame: usize,
    scratch: Scratch,
    characters: Vec<Character>,
}

struct Character {
    speed: f32,
    position: Vec3,
    yaw: f32,
    place: DAffine3,
    tracker: MovementTracker,
    animator: Animator,
    feet: FootPlacer,
    pose: Pose,
    joints: ModelPose,
}

/// Rounded hills 12 m apart, as steep as 28 degrees.
fn hills(x: f32, z: f32) -> f32 {
    let wave = |at: f32| {
        let phase = (at / 6.0 - 2.0 * ((at / 12.0) as i32) as f32).abs() - 1.0;
        4.0 * phase * (1.0 - phase.abs())
    };
    0.56 * (wave(x) + wave(z))
}

fn unfit(error: impl std::fmt::Display) -> BenchError {
    BenchError::BadOption {
        option: "model",
        rule: format!("must be a humanoid that walks and runs: {error}"),
    }
}

impl<'a> Crowd<'a> {
    fn new(model: &'a Model, options: &Options) -> Result<Self, BenchError> {
        let (skeleton, legs) = (model.skeleton(), Arc::new(model.legs().map_err(unfit)?));
        let find = |role: Role| role.find(model.clips().iter().map(Clip::name)).first().copied();
        let rule = "must name a clip, as the model has no attack".to_owned();
        let action = options.action.as_deref().or(find(Role::Attack));
        let action = &model.clips()
            [model.clip_index(action.ok_or(BenchError::BadOption { option: "action", rule })?)?];
        let graph = Self::graph(model, action)?;
        let [walk, run] = [Role::Walk, Role::Run].map(|role| graph.gait_speed(find(role)?));
        let (walk, run) = walk.zip(run).ok_or_else(|| unfit("it lacks one of those clips"))?;
        let character = |index: usize| Character {
            speed: walk + (run - walk) * (index as f32 * 0.618).fract(),
            position: Vec3::new((index % 32) as f32, 0.0, (index / 32) as f32) * 2.0 + 50.0,
            yaw: index as f32 % std::f32::consts::TAU,
            place: DAffine3::IDENTITY,
            tracker: MovementTracker::default(),
            animator: Animator::new(Arc::clone(&graph), index as u64),
            feet: FootPlacer::new(Arc::clone(&legs)),
            pose: Pose::rest(skeleton),
            joints: ModelPose::rest(skeleton),
        };
        Ok(Self {
            model,
            ground: Box::new(HeightField(hills)),
            action: action.name().to_owned(),
            trigger: graph.trigger("benchmark").expect("the action layer has it"),
            period: ((action.duration() / STEP) as usize).clamp(1, WARMUP),
            frame: 0,
            scratch: Scratch::new(skeleton),
            characters: (0..options.count).map(character).collect(),
        })
    }

    fn graph(model: &Model, action: &Clip) -> Result<Arc<BoundGraph>, BenchError> {
        let spine = Humanoid::detect(model.skeleton()).joint(Bone::Spine);
        let spine = model.skeleton().name(spine.ok_or_else(|| unfit("it has no spine"))?);
        let layer = ActionLayer::new("upper body", [spine])
            .action(OneShot::new("benchmark", [action.name()]));
        let graph = Graph::auto(model.clips().iter().map(Clip::name)).map_err(unfit)?;
        graph.layer(layer).bind(model.skeleton(), model.clips()).map_err(unfit)
    }

    /// Moves everyone, which is the game's work and is not timed, and returns the milliseconds of
    /// each pass over the crowd.
    fn frame(&mut self) -> [f64; 4] {
        let Self { model, ground, scratch, characters, .. } = self;
        self.frame += 1;
        for (index, it) in characters.iter_mut().enumerate() {
            it.yaw = (it.yaw + TURN_RATE * STEP) % std::f32::consts::TAU;
            it.position += Vec3::new(it.yaw.sin(), 0.0, it.yaw.cos()) * it.speed * STEP;
            it.position.y = hills(it.position.x, it.position.z);
            it.place = DAffine3 {
                translation: it.position.as_dvec3(),
                ..DAffine3::from_rotation_y(it.yaw.into())
            };
            if (self.frame + index).is_multiple_of(self.period) {
                it.animator.trigger(self.trigger);
            }
        }
        let mut timed = |pass: &mut dyn FnMut(&mut Character)| {
            let start = Instant::now();
            characters.iter_mut().for_each(pass);
            start.elapsed().as_secs_f64() * 1e3
        };
        [
            timed(&mut |it| {
                it.animator.set_movement(&it.tracker.observe(it.position, it.yaw, STEP));
                it.animator.advance(STEP);
            }),
            timed(&mut |it| it.animator.sample(1.0, scratch, &mut it.pose)),
            timed(&mut |it| it.feet.apply(&mut it.pose, it.place, &**ground, STEP)),
            timed(&mut |it| model.skeleton().to_model(&it.pose, &mut it.joints)),
        ]
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn options() -> Options {
        Options { action: Some("run".into()), count: 40, frames: 5, ..Options::default() }
    }

    #[test]
    fn every_character_acts_and_keeps_to_the_hills_without_allocating() {
        let model = bunraku_figure::model().unwrap();
        let mut crowd = Crowd::new(&model, &options()).unwrap();
        let allocations = allocation_counter::measure(|| (0..200).for_each(|_| _ = crowd.frame()));
        assert_eq!(allocations.count_total, 0);
        let acting = crowd.characters.iter().filter(|it| it.animator.clip(1) == Some("run"));
        assert!(acting.count() >= 38);
        let toes = ["toes.l", "toes.r"].map(|name| model.skeleton().find(name).unwrap());
        for it in &crowd.characters {
            for at in toes.map(|toes| (it.place.as_affine3a() * it.joints.joint(toes)).translation)
            {
                assert!(at.y > hills(at.x, at.z), "{at}");
            }
        }
    }

    #[test]
    fn bad_options_are_named() {
        for (options, word) in [
            (Options { count: 0, ..options() }, "--count"),
            (Options { frames: usize::MAX, ..options() }, "--frames"),
            (Options { model: Some("missing.glb".into()), ..options() }, "missing.glb"),
        ] {
            let message = run(&options).unwrap_err().to_string();
            assert!(message.contains(word), "{message}");
        }
    }
}
