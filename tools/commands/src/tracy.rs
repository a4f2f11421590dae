//! `--tracy`

use crate::options::parse_seconds;
use bunraku::{
    Error, Result,
    zones::{TRACY_VERSION, Tracy},
};
use std::time::Duration;

#[derive(Clone, Debug, Default, clap::Args)]
pub(crate) struct TracyArgs {
    /// Lets a Tracy viewer on this machine connect
    #[arg(long)]
    tracy: bool,
    /// Waits up to this many seconds for it before starting
    #[arg(long, value_name = "S", requires = "tracy", value_parser = parse_seconds)]
    tracy_wait: Option<f64>,
}

impl TracyArgs {
    /// Opens Tracy's port if that was asked for. Hold the result until the work is done.
    pub(crate) fn start(&self) -> Result<Option<Tracy>> {
        if !self.tracy {
            return Ok(None);
        }
        let tracy = Tracy::start().map_err(Error::other)?;
        let address = tracy.address();
        log::info!("Tracy is listening on {address}; the viewer must be version {TRACY_VERSION}");
        if let Some(seconds) = self.tracy_wait
            && !tracy.wait_for_viewer(Duration::from_secs_f64(seconds))
        {
            log::warn!("no Tracy {TRACY_VERSION} viewer connected in {seconds} s; going on");
        }
        Ok(Some(tracy))
    }
}
