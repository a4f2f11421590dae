//! `doctor`

use bunraku::{Error, Result};
use bunraku_commands::{Outcome, print};

#[derive(clap::Args)]
pub(crate) struct Doctor {
    /// Prints JSON
    #[arg(long)]
    json: bool,
}

impl Doctor {
    pub(crate) fn run(self) -> Result<Outcome> {
        let survey = bunraku::gpu::survey();
        if self.json {
            print(serde_json::to_string_pretty(&survey).map_err(Error::other)?)?;
        } else {
            print(survey.to_string().trim_end())?;
        }
        Ok(if survey.is_usable() { Outcome::Done } else { Outcome::NoDevice })
    }
}
