//! `bench`

use bunraku::{Error, Result};
use bunraku_benchmarks::{
    BenchError, Report, animator, characters, crowd, fire, graph, particles, people, pose, props,
    sprites, stage, zone,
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
    /// Samples clips and solves the hierarchy, with no device
    Pose(pose::Options),
    /// Runs graphs, an action layer and foot IK for a crowd, with no device
    Animator(animator::Options),
    /// Compiles a frame graph of 100 passes, with no device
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
            Benchmark::Animator(options) => self.show(animator::run(options))?,
            Benchmark::Graph(options) => self.show(graph::run(options))?,
            Benchmark::Pose(options) => self.show(pose::run(options))?,
            Benchmark::Zone(options) => self.show(zone::run(options))?,
        }
        Ok(Outcome::Done)
    }

    fn show(&self, report: Result<Report, BenchError>) -> Result<()> {
        match report {
            Ok(report) if self.json => print(report.to_json()),
            Ok(report) => print(report),
            Err(BenchError::Engine(error)) => Err(error),
            Err(error) => Err(Error::other(error)),
        }
    }
}
