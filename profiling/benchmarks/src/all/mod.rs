//! Runs every benchmark in turn with the Bevy peer, and writes the tables and plots of the manual.
//!
//! Each run is a process of its own, so that peak memory and the time to start are its alone.

mod cases;
mod figures;
mod page;
mod plots;
mod process;
mod tables;
#[cfg(test)]
mod tests;

use crate::BenchError;
use figures::Figures;
use page::Page;
use process::Programs;
use std::path::PathBuf;

/// The options of `bench all`.
#[derive(Clone, Debug, clap::Args)]
#[group(id = "all")]
#[non_exhaustive]
pub struct Options {
    /// The built program of `profiling/peers/bevy`. Without it, its columns stay empty.
    #[arg(long, value_name = "PROGRAM")]
    pub peer: Option<PathBuf>,
    /// How often each case that has an aim is run.
    #[arg(long, default_value_t = 3, value_parser = clap::value_parser!(u32).range(1..=100))]
    pub rounds: u32,
    /// A Markdown page whose marked tables are rewritten. Its plots go in `images` beside it.
    #[arg(long, value_name = "FILE")]
    pub page: Option<PathBuf>,
}

/// What all runs measured.
pub struct Summary {
    figures: Figures,
    machine: String,
}

impl Summary {
    /// The tables.
    pub fn to_markdown(&self) -> String {
        tables::all(&self.figures, &self.machine).map(|(_, table)| table).join("\n\n")
    }

    /// One object: `machine`, and under `runs` the reports of each command.
    pub fn to_json(&self) -> String {
        serde_json::json!({"benchmark": "all", "machine": self.machine, "runs": self.figures})
            .to_string()
    }
}

/// Runs the current program's `bench` for each case. That takes a quarter of an hour on two cores.
pub fn run(options: &Options) -> Result<Summary, BenchError> {
    if let Some(path) = &options.page {
        Page::open(path)?;
    }
    let programs = Programs::find(options.peer.as_deref())?;
    let order = cases::in_order(options.rounds, options.peer.is_some());
    let mut figures = Figures::default();
    for (index, run) in order.iter().enumerate() {
        log::info!("{} of {}: {run}", index + 1, order.len());
        figures.add(run, programs.run(run)?);
    }
    let machine = process::machine();
    if let Some(path) = &options.page {
        Page::open(path)?.rewrite(&figures, &machine)?;
    }
    Ok(Summary { figures, machine })
}
