//! GPU regression scenes for games made with the Bunraku engine.
//!
//! A [`Suite`] holds [`Case`]s and knows where their baselines are. A [`Runner`] plays each case
//! in a process of its own and judges it, which gives a [`Report`].
//!
//! ```no_run
//! use bunraku::prelude::*;
//! use bunraku_regress::{Case, Count, Runner, Suite};
//!
//! // The body of a `#[test]` function:
//! let runner = Runner::for_test(|_, _| Ok(Scene::new("sky", "Nothing but sky", |_| Ok(()))));
//! let dusk = Case::new("dusk", "sky").set("sun.elevation", 0.1).budget(Count::Draws, 20);
//! let report = runner.run(&Suite::new("tests/baselines", [dusk])?)?;
//! assert!(report.has_passed(), "{report}");
//! # Ok::<(), Error>(())
//! ```
#![forbid(unsafe_code)]

mod baseline;
mod budget;
mod case;
mod difference;
mod judge;
mod png;
mod report;
mod run;
mod suite;

pub use budget::Count;
pub use case::Case;
pub use difference::{Difference, Tolerance};
pub use report::{CaseResult, Failure, FailureKind, Picture, Report, Status};
pub use run::Runner;
pub use suite::{Shard, Suite};
