//! Compresses all clips of a model, and measures their size, their error and their speed.

mod reference;

use crate::pose::check_length;
use crate::{BenchError, Report};
use bunraku::Random;
use bunraku_anim::{Clip, Compression, Pose};
use bunraku_assets::Model;
use rayon::prelude::*;
use std::{hint::black_box, path::PathBuf, time::Instant};

/// A translation, a rotation and a scale.
const RAW_BYTES: usize = 10 * size_of::<f32>();
/// The samples that are timed at once, over all clips.
const SAMPLES: usize = 4096;
const STEP_SECONDS: f32 = 1.0 / 60.0;

/// The options of `bench clips`.
#[derive(Clone, Debug, clap::Args)]
#[group(id = "clips")]
#[non_exhaustive]
pub struct Options {
    /// The file with the clips.
    #[arg(long, value_name = "FILE")]
    pub model: PathBuf,
    /// The length of the file's unit.
    #[arg(long, value_name = "METRES", default_value_t = 1.0)]
    pub unit: f32,
    /// The farthest that the skin may move.
    #[arg(long, value_name = "METRES", default_value_t = 1e-4)]
    pub tolerance: f32,
    /// How far around each joint space counts as skin, besides the meshes.
    #[arg(long, value_name = "METRES", default_value_t = 0.03)]
    pub skin_distance: f32,
    /// How often each order of sampling is timed.
    #[arg(long, default_value_t = 41, value_parser = clap::value_parser!(u32).range(1..=100_000))]
    pub rounds: u32,
}

/// Runs the benchmark. A frame of its report is one round of playing the compressed clips forward.
///
/// # Errors
/// If the model does not load or has no clips, or an option is out of range.
pub fn run(options: &Options) -> Result<Report, BenchError> {
    let unit = check_length("unit", options.unit)?;
    let skin_distance = check_length("skin-distance", options.skin_distance)?;
    let compression = Compression::default()
        .with_tolerance(check_length("tolerance", options.tolerance)?)
        .with_skin_distance(skin_distance)
        .with_unit(unit);
    let exact = Model::load(&options.model)?;
    exact.clip_index("0")?;
    let (copy, start) = (exact.clone(), Instant::now());
    let compressed = copy.with_compressed_clips(compression);
    let compress_ms = start.elapsed().as_secs_f64() * 1e3;

    let pairs = exact.clips().par_iter().zip(compressed.clips());
    let error_of = |clips| reference::worst_error(&exact, clips, (skin_distance / unit).into());
    let worst_error = pairs.map(error_of).reduce(|| 0.0, f64::max) * f64::from(unit);
    let bytes = |model: &Model| model.clips().iter().map(Clip::size_in_bytes).sum::<usize>();
    let joints = 0..exact.skeleton().joint_count();
    let bones = joints.filter(|joint| exact.clips().iter().any(|it| it.animates(*joint))).count();
    let samples: usize = exact.clips().iter().map(|clip| clip.key_times().len()).sum();
    let raw_bytes = bones * samples * RAW_BYTES;

    let (count, [forward, random, exact_forward, exact_random]) =
        time_orders([&compressed, &exact], options.rounds);
    let each_ns = |round_ms: &[f64]| Report::new("", round_ms).median_ms() * 1e6 / count as f64;
    Ok(Report::new("clips", &forward)
        .with("model", options.model.file_name().unwrap_or_default().to_string_lossy())
        .with("clips", exact.clips().len())
        .with("bones", bones)
        .with("samples", samples)
        .with("raw_bytes", raw_bytes)
        .with("exact_bytes", bytes(&exact))
        .with("compressed_bytes", bytes(&compressed))
        .with("ratio", raw_bytes as f64 / bytes(&compressed) as f64)
        .with("worst_error_mm", worst_error * 1e3)
        .with("compress_ms", compress_ms)
        .with("instruction_set", bunraku_anim::instruction_set())
        .with("forward_ns", each_ns(&forward))
        .with("random_ns", each_ns(&random))
        .with("exact_forward_ns", each_ns(&exact_forward))
        .with("exact_random_ns", each_ns(&exact_random)))
}

/// The samples in a round, and each round's milliseconds: of the first model played forward and at
/// random times, and then of the second. The four take turns, so that noise falls on all alike.
fn time_orders(models: [&Model; 2], rounds: u32) -> (usize, [Vec<f64>; 4]) {
    let (clips, mut random) = (models[0].clips(), Random::new(1));
    let per_clip = SAMPLES.div_ceil(clips.len());
    let mut orders = [Vec::new(), Vec::new()];
    for (index, clip) in clips.iter().enumerate() {
        for step in 0..per_clip {
            let looped = (step as f32 * STEP_SECONDS) % clip.duration().max(STEP_SECONDS);
            orders[0].push((index, looped));
            orders[1].push((index, random.between(0.0..1.0) * clip.duration()));
        }
    }
    let (mut pose, mut round_ms) = (Pose::rest(models[0].skeleton()), [const { Vec::new() }; 4]);
    for _ in 0..rounds {
        for (case, round_ms) in round_ms.iter_mut().enumerate() {
            let (clips, start) = (models[case / 2].clips(), Instant::now());
            for &(clip, time) in &orders[case % 2] {
                clips[clip].sample(time, black_box(&mut pose));
            }
            round_ms.push(start.elapsed().as_secs_f64() * 1e3);
        }
    }
    (orders[0].len(), round_ms)
}

#[cfg(test)]
mod tests {
    use super::*;
    use std::io::Write;

    fn walk(test: &str) -> Option<Options> {
        let Some(packs) = std::env::var_os("BUNRAKU_ASSETS") else {
            writeln!(std::io::stderr(), "skipped (needs asset pack): {test}").unwrap();
            return None;
        };
        let model = PathBuf::from(packs).join("humanoids/cmu-bvh/02_01.bvh");
        Some(Options { model, unit: 0.056_444, tolerance: 1e-4, skin_distance: 0.03, rounds: 1 })
    }

    #[test]
    fn a_captured_walk_is_a_tenth_of_its_size_within_a_tenth_of_a_millimetre() {
        let name = "a_captured_walk_is_a_tenth_of_its_size_within_a_tenth_of_a_millimetre";
        let Some(options) = walk(name) else { return };
        let report = run(&options).unwrap();
        let figure = |key| report.figure(key).unwrap().as_f64().unwrap();
        assert_eq!(figure("raw_bytes"), 31.0 * 343.0 * 40.0);
        assert!(figure("ratio") >= 10.0, "{report}");
        assert!((0.05..=0.1).contains(&figure("worst_error_mm")), "{report}");
    }

    #[test]
    fn bad_options_are_named() {
        let Some(base) = walk("bad_options_are_named") else { return };
        for (options, word) in [
            (Options { unit: 0.0, ..base.clone() }, "--unit"),
            (Options { tolerance: f32::NAN, ..base.clone() }, "--tolerance"),
            (Options { skin_distance: -1.0, ..base.clone() }, "--skin-distance"),
            (Options { model: "missing.glb".into(), ..base }, "missing.glb"),
        ] {
            let message = run(&options).unwrap_err().to_string();
            assert!(message.contains(word), "{message}");
        }
    }
}
