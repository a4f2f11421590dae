//! `compare`

use crate::{Catalogue, Outcome, print};
use bunraku::{Error, Result};
use bunraku_reports::{CompareOptions, Comparison, Profile};
use std::path::PathBuf;

/// The arguments of `compare`.
#[derive(Debug, clap::Args)]
pub struct Compare {
    /// The folder of the earlier profile
    #[arg(value_name = "DIR_A")]
    before: PathBuf,
    /// The folder of the later one
    #[arg(value_name = "DIR_B")]
    after: PathBuf,
    /// How much a zone or pass may grow
    #[arg(long, value_name = "PERCENT", default_value_t = 10.0, value_parser = parse_amount)]
    threshold: f64,
    /// The milliseconds a frame that it may grow by in any case
    #[arg(long, value_name = "MS", default_value_t = 0.002, value_parser = parse_amount)]
    floor: f64,
    /// How far all times may move together and still be put down to the machine
    #[arg(long, value_name = "PERCENT", default_value_t = 25.0, value_parser = parse_amount)]
    drift: f64,
    /// Prints JSON
    #[arg(long)]
    json: bool,
}

impl Compare {
    pub(crate) fn run(self, _: &Catalogue) -> Result<Outcome> {
        let (before, after) = (Profile::load(&self.before)?, Profile::load(&self.after)?);
        let options = CompareOptions::default()
            .threshold(self.threshold / 100.0)
            .floor_ms(self.floor)
            .drift(self.drift / 100.0);
        let comparison = Comparison::new(&before, &after, &options);
        comparison.warnings.iter().for_each(|warning| log::warn!("{warning}"));
        match self.json {
            true => print(serde_json::to_string(&comparison).map_err(Error::other)?)?,
            false => print(&comparison)?,
        }
        Ok(if comparison.has_slowdown() { Outcome::CheckFailed } else { Outcome::Done })
    }
}

fn parse_amount(text: &str) -> Result<f64, &'static str> {
    let amount = text.trim().parse().ok().filter(|it: &f64| it.is_finite() && *it >= 0.0);
    amount.ok_or("give a plain number from 0 on, as in 5")
}
