//! Times clip sampling and the hierarchy for a crowd, with no device.
//!
//! Every character is sampled into its own buffers in every frame. Clip times, defaults and the
//! checksum are those of the Bevy peer's `--no-render`.

use crate::{BenchError, Report};
use bunraku_anim::{Clip, Compression, ModelPose, Pose, Skeleton};
use bunraku_assets::Model;
use rayon::prelude::*;
use std::num::NonZero;
use std::ops::RangeInclusive;
use std::path::PathBuf;
use std::time::Instant;

const STEP_SECONDS: f64 = 1.0 / 60.0;
/// How much further into its clip each character starts than the one before.
const OFFSET_SECONDS: f64 = 0.137;
const BLEND_WEIGHT: f32 = 0.5;
/// Characters that a thread takes at a time.
const BATCH: usize = 32;

/// Joints in the whole crowd, at up to 150 bytes each.
const MAX_JOINTS: usize = 1 << 25;
const MAX_FRAMES: usize = 10_000_000;
const MAX_THREADS: usize = 1024;

/// The options of `bench pose`.
#[derive(Clone, Debug, clap::Args)]
#[non_exhaustive]
pub struct Options {
    /// The model file.
    #[arg(long, value_name = "FILE")]
    pub model: PathBuf,
    /// The clip that every character loops.
    #[arg(long, value_name = "NAME_OR_INDEX", default_value = Self::CLIP)]
    pub clip: String,
    /// A second clip, blended half and half with the first.
    #[arg(long, value_name = "NAME_OR_INDEX")]
    pub blend: Option<String>,
    /// Compresses the clips to 0.1 mm, for a model whose unit is this many metres.
    #[arg(long, value_name = "METRES")]
    pub compress: Option<f32>,
    /// The number of characters.
    #[arg(long, default_value_t = Self::COUNT)]
    pub count: usize,
    /// The number of threads; by default, one for each processor.
    #[arg(long)]
    pub threads: Option<usize>,
    /// The number of timed frames, of 1/60 s each.
    #[arg(long, default_value_t = Self::FRAMES)]
    pub frames: usize,
    /// The number of frames before timing starts.
    #[arg(long, default_value_t = Self::WARMUP)]
    pub warmup: usize,
}

impl Options {
    const CLIP: &str = "0";
    const COUNT: usize = 100;
    const FRAMES: usize = 60;
    const WARMUP: usize = 10;

    /// The command line's defaults.
    pub fn new(model: impl Into<PathBuf>) -> Self {
        Self {
            model: model.into(),
            clip: Self::CLIP.to_owned(),
            blend: None,
            compress: None,
            count: Self::COUNT,
            threads: None,
            frames: Self::FRAMES,
            warmup: Self::WARMUP,
        }
    }

    fn thread_count(&self) -> usize {
        self.threads.unwrap_or_else(|| std::thread::available_parallelism().map_or(1, NonZero::get))
    }

    fn check(&self, skeleton: &Skeleton) -> Result<(), BenchError> {
        // A character's buffers are never smaller than those of eight joints.
        let size = skeleton.joint_count().max(8) + skeleton.morph_weight_count() / 16;
        check_range("count", self.count, 1..=MAX_JOINTS / size)?;
        check_range("threads", self.thread_count(), 1..=MAX_THREADS)?;
        check_range("frames", self.frames, 1..=MAX_FRAMES)?;
        check_range("warmup", self.warmup, 0..=MAX_FRAMES)
    }
}

pub(crate) fn check_range(
    option: &'static str,
    value: usize,
    range: RangeInclusive<usize>,
) -> Result<(), BenchError> {
    if range.contains(&value) {
        return Ok(());
    }
    let rule = format!("must be from {} to {}, not {value}", range.start(), range.end());
    Err(BenchError::BadOption { option, rule })
}

pub(crate) fn check_length(option: &'static str, metres: f32) -> Result<f32, BenchError> {
    if (1e-9..=1e6).contains(&metres) {
        return Ok(metres);
    }
    let rule = format!("must be from 1e-9 to 1e6 metres, not {metres}");
    Err(BenchError::BadOption { option, rule })
}

/// Runs the benchmark. Among its figures is `pose_checksum`, on which any two programs that posed
/// the same crowd agree.
///
/// # Errors
/// If the model does not load or lacks a clip, or an option is out of range.
pub fn run(options: &Options) -> Result<Report, BenchError> {
    let mut model = Model::load(&options.model)?;
    options.check(model.skeleton())?;
    if let Some(unit) = options.compress {
        let unit = check_length("compress", unit)?;
        model = model.with_compressed_clips(Compression::default().with_unit(unit));
    }
    let find = |name: &str| model.clip_index(name).map(|index| &model.clips()[index]);
    let playback = Playback {
        skeleton: model.skeleton(),
        clip: find(&options.clip)?,
        blend: options.blend.as_deref().map(find).transpose()?,
    };
    let pool = rayon::ThreadPoolBuilder::new().num_threads(options.thread_count()).build()?;
    let mut crowd: Vec<_> = (0..options.count).map(|index| playback.character(index)).collect();
    let frame_ms = pool.install(|| time_frames(&playback, &mut crowd, options));

    let report = Report::new("pose", &frame_ms);
    let joints = model.skeleton().joint_count();
    let ns_per_joint = report.median_ms() * 1e6 / (joints * options.count) as f64;
    Ok(report
        .with("model", options.model.file_name().unwrap_or_default().to_string_lossy())
        .with("clip", playback.clip.name())
        .with("blend", playback.blend.map(Clip::name))
        .with("count", options.count)
        .with("joints", joints)
        .with("threads", pool.current_num_threads())
        .with("frames", options.frames)
        .with("instruction_set", bunraku_anim::instruction_set())
        .with("min_ms", frame_ms.iter().copied().reduce(f64::min))
        .with("ns_per_joint", ns_per_joint)
        .with("clip_bytes", playback.clip.size_in_bytes())
        .with("pose_checksum", checksum(&model, &crowd)))
}

/// What every character plays.
struct Playback<'a> {
    skeleton: &'a Skeleton,
    clip: &'a Clip,
    blend: Option<&'a Clip>,
}

struct Character {
    start_seconds: f64,
    pose: Pose,
    blended: Option<Pose>,
    model_pose: ModelPose,
}

impl Playback<'_> {
    fn character(&self, index: usize) -> Character {
        Character {
            start_seconds: index as f64 * OFFSET_SECONDS,
            pose: Pose::rest(self.skeleton),
            blended: self.blend.map(|_| Pose::rest(self.skeleton)),
            model_pose: ModelPose::rest(self.skeleton),
        }
    }

    fn pose(&self, character: &mut Character, clock: f64) {
        let seconds = character.start_seconds + clock;
        self.clip.sample(looped(self.clip, seconds), &mut character.pose);
        if let (Some(clip), Some(blended)) = (self.blend, &mut character.blended) {
            clip.sample(looped(clip, seconds), blended);
            character.pose.blend(blended, BLEND_WEIGHT);
        }
        self.skeleton.to_model(&character.pose, &mut character.model_pose);
    }
}

/// The remainder of a time that is not negative, without the slow library call behind `%`.
fn looped(clip: &Clip, seconds: f64) -> f32 {
    let duration = f64::from(clip.duration());
    let loops = (seconds / duration) as i64;
    (seconds - loops as f64 * duration) as f32
}

fn time_frames(playback: &Playback<'_>, crowd: &mut [Character], options: &Options) -> Vec<f64> {
    let steps = 1..=options.warmup + options.frames;
    let mut frame_ms: Vec<_> = steps
        .map(|step| {
            let (start, clock) = (Instant::now(), step as f64 * STEP_SECONDS);
            // Left alone, rayon joins batches into long runs that an idle thread cannot share.
            crowd.par_chunks_mut(BATCH).with_max_len(1).for_each(|batch| {
                batch.iter_mut().for_each(|character| playback.pose(character, clock));
            });
            start.elapsed().as_secs_f64() * 1e3
        })
        .collect();
    frame_ms.split_off(options.warmup)
}

/// The sum of `|x| + |y| + |z|` over the model-space positions of all animated joints.
fn checksum(model: &Model, crowd: &[Character]) -> f64 {
    let animated = animated_joints(model);
    let of_character = |character: &Character| -> f64 {
        let positions = animated.iter().map(|&joint| character.model_pose.joint(joint).translation);
        positions.map(|position| f64::from(position.abs().element_sum())).sum()
    };
    crowd.iter().map(of_character).sum()
}

/// As the peer counts them: every joint of each tree in which any clip has a track.
fn animated_joints(model: &Model) -> Vec<usize> {
    let skeleton = model.skeleton();
    let joints = 0..skeleton.joint_count();
    let mut roots = Vec::with_capacity(joints.len());
    let mut is_animated_root = vec![false; joints.len()];
    for joint in joints.clone() {
        roots.push(skeleton.parent(joint).map_or(joint, |parent| roots[parent]));
        is_animated_root[roots[joint]] |= model.clips().iter().any(|clip| clip.animates(joint));
    }
    joints.filter(|&joint| is_animated_root[roots[joint]]).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use std::io::Write;

    const FOX: &str = "gltf/Fox/glTF-Binary/Fox.glb";
    const KNIGHT: &str = "kaykit/adventurers/Knight.glb";

    fn options(test: &str, file: &str, clip: &str) -> Option<Options> {
        let Some(packs) = std::env::var_os("BUNRAKU_ASSETS") else {
            writeln!(std::io::stderr(), "skipped (needs asset pack): {test}").unwrap();
            return None;
        };
        Some(Options { clip: clip.to_owned(), ..Options::new(PathBuf::from(packs).join(file)) })
    }

    fn checksum_of(options: &Options) -> f64 {
        run(options).unwrap().figure("pose_checksum").unwrap().as_f64().unwrap()
    }

    #[test]
    fn checksums_match_the_peers() {
        for (file, clip, peer) in [(FOX, "Run", 1_591_139.0), (KNIGHT, "Running_A", 56_853.0)] {
            let Some(options) = options("checksums_match_the_peers", file, clip) else { return };
            let ours = checksum_of(&Options { count: 1000, frames: 650, ..options });
            assert!((ours / peer - 1.0).abs() < 1e-3, "{file}: {ours} against {peer}");
        }
    }

    #[test]
    fn clips_and_time_change_the_checksum_but_threads_do_not() {
        let name = "clips_and_time_change_the_checksum_but_threads_do_not";
        let Some(base) = options(name, FOX, "Run") else { return };
        let expected = checksum_of(&Options { threads: Some(1), ..base.clone() });
        assert_eq!(checksum_of(&Options { threads: Some(3), ..base.clone() }), expected);
        assert_ne!(checksum_of(&Options { frames: 7, ..base.clone() }), expected);
        assert_ne!(checksum_of(&Options { blend: Some("Walk".into()), ..base }), expected);
    }

    #[test]
    fn bad_options_are_named() {
        let Some(base) = options("bad_options_are_named", FOX, "Run") else { return };
        for (options, word) in [
            (Options { count: 0, ..base.clone() }, "--count"),
            (Options { count: usize::MAX, ..base.clone() }, "--count"),
            (Options { compress: Some(f32::NAN), ..base.clone() }, "--compress"),
            (Options { threads: Some(0), ..base.clone() }, "--threads"),
            (Options { frames: 0, ..base.clone() }, "--frames"),
            (Options { warmup: usize::MAX, ..base.clone() }, "--warmup"),
            (Options { blend: Some("Wlak".into()), ..base.clone() }, "Walk"),
            (Options::new("missing.glb"), "missing.glb"),
        ] {
            let message = run(&options).unwrap_err().to_string();
            assert!(message.contains(word), "{message}");
        }
    }
}
