//! Named spans of time, for Tracy and for `profile`.
//!
//! The engine gives each stage, system and pass a zone. To split one further, hold a [`Zone`]:
//!
//! ```
//! fn find_paths() {
//!     let _zone = bunraku_zones::zone("find paths");
//!     bunraku_zones::plot("open nodes", 12.0);
//! }
//! ```
//!
//! | cargo feature | a zone is |
//! |---|---|
//! | none | no code at all |
//! | `record` | one load and a branch, until a [`Recorder`] runs |
//! | `tracy` | the same, until a [`Recorder`] runs or [`Tracy::start`] is called |

mod clock;
mod label;
mod listeners;
mod recorder;
mod signals;
mod tracy;
mod zone;

pub use clock::has_thread_clock;
pub use label::{Kind, Label, intern};
pub use listeners::is_active;
pub use recorder::{Events, GpuSpan, Recorder, Span, Thread};
pub use signals::{GpuAllocation, frame_mark, gpu_pass, plot, plot_bytes};
pub use tracy::{TRACY_VERSION, Tracy, TracyError};
pub use zone::{Zone, current, wait, zone};
