//! `bench`

use bunraku::{Error, Result};
use bunraku_benchmarks::{
    BenchError, Report, all, animator, characters, clips, crowd, fire, fires, graph, particles,
    people, pose, props, sprites, stage, start, zone,
};
use bunraku_commands::{DeviceArgs, Outcome, print};

#[derive(clap::Args)]
pub(crate) struct Bench {
    #[command(subcommand)]
    benchmark: Benchmark,
    /// Prints JSON
    #[arg(long, global = true)]
    json: bool,
}

#[derive(clap::Subcommand)]
enum Benchmark {
    /// Runs every benchmark in turn with the Bevy peer, and makes tables and plots
    All(all::Options),
    /// Draws a grid of animated characters
    Characters {
        #[command(flatten)]
        options: characters::Options,
        #[command(flatten)]
        device: DeviceArgs,
    },
    /// Draws the same grid as one instanced crowd
    Crowd {
        #[command(flatten)]
        options: crowd::Options,
        #[command(flatten)]
        device: DeviceArgs,
    },
    /// Marches a burning sword, beside a plain march of equal quality, and bakes a mesh
    Fire {
        #[command(flatten)]
        options: fire::Options,
        #[command(flatten)]
        device: DeviceArgs,
    },
    /// Draws a wall of burning torches
    Fires {
        #[command(flatten)]
        options: fires::Options,
        #[command(flatten)]
        device: DeviceArgs,
    },
    /// Draws a fountain of particles, beside one of 100
    Particles {
        #[command(flatten)]
        options: particles::Options,
        #[command(flatten)]
        device: DeviceArgs,
    },
    /// Draws a field of animated sprites, beside one of 10
    Sprites {
        #[command(flatten)]
        options: sprites::Options,
        #[command(flatten)]
        device: DeviceArgs,
    },
    /// Draws and steps a field of fixed props with collision
    Props {
        #[command(flatten)]
        options: props::Options,
        #[command(flatten)]
        device: DeviceArgs,
    },
    /// Loads and draws the beach, with its 26 people
    People {
        #[command(flatten)]
        options: people::Options,
        #[command(flatten)]
        device: DeviceArgs,
    },
    /// Plays a fight in the scene `samurai`
    Stage {
        #[command(flatten)]
        options: stage::Options,
        #[command(flatten)]
        device: DeviceArgs,
    },
    /// Times a scene from its start to its first frame
    Start {
        #[command(flatten)]
        options: start::Options,
        #[command(flatten)]
        device: DeviceArgs,
    },
    /// Samples clips and solves the hierarchy, with no device
    Pose(pose::Options),
    /// Compresses a model's clips, and measures their size, error and speed
    Clips(clips::Options),
    /// Runs graphs, an action layer and foot IK for a crowd, with no device
    Animator(animator::Options),
    /// Compiles a large frame graph, with no device
    Graph(graph::Options),
    /// Times one profiling zone, idle and recording
    Zone(zone::Options),
}

impl Bench {
    pub(crate) fn run(self) -> Result<Outcome> {
        match &self.benchmark {
            Benchmark::Characters { options, device } => {
                return device.with_device(|device| self.show(characters::run(options, device)));
            }
            Benchmark::Crowd { options, device } => {
                return device.with_device(|device| self.show(crowd::run(options, device)));
            }
            Benchmark::Fire { options, device } => {
                return device.with_device(|device| self.show(fire::run(options, device)));
            }
            Benchmark::Particles { options, device } => {
                return device.with_device(|device| self.show(particles::run(options, device)));
            }
            Benchmark::Sprites { options, device } => {
                return device.with_device(|device| self.show(sprites::run(options, device)));
            }
            Benchmark::Props { options, device } => {
                return device.with_device(|device| self.show(props::run(options, device)));
            }
            Benchmark::People { options, device } => {
                return device.with_device(|device| self.show(people::run(options, device)));
            }
            Benchmark::Stage { options, device } => {
                return device.with_device(|device| self.show(stage::run(options, device)));
            }
            Benchmark::Fires { options, device } => {
                return device.with_device(|device| self.show(fires::run(options, device)));
            }
            Benchmark::Start { options, device } => {
                let now = std::time::Instant::now();
                return device.with_device(|device| self.show(start::run(options, device, now)));
            }
            Benchmark::All(options) => {
                let summary = all::run(options).map_err(to_error)?;
                print(if self.json { summary.to_json() } else { summary.to_markdown() })?;
            }
            Benchmark::Animator(options) => self.show(animator::run(options))?,
            Benchmark::Clips(options) => self.show(clips::run(options))?,
            Benchmark::Graph(options) => self.show(graph::run(options))?,
            Benchmark::Pose(options) => self.show(pose::run(options))?,
            Benchmark::Zone(options) => self.show(zone::run(options))?,
        }
        Ok(Outcome::Done)
    }

    fn show(&self, report: Result<Report, BenchError>) -> Result<()> {
        let report = report.map_err(to_error)?;
        if self.json { print(report.to_json()) } else { print(report) }
    }
}

fn to_error(error: BenchError) -> Error {
    match error {
        BenchError::Engine(error) => error,
        error => Error::other(error),
    }
}
