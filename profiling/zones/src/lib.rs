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
//! | `record` | one load and a branch, until a profile is captured |
//! | `tracy` | the same, until a profile is captured or [`Tracy::start`] is called |

mod clock;
mod label;
mod listeners;
mod recorder;
mod signals;
mod tracy;
mod zone;

pub use label::intern;
pub use listeners::is_active;
pub use signals::{plot, plot_bytes};
pub use tracy::{TRACY_VERSION, Tracy, TracyError};
pub use zone::{Zone, wait, zone};

// For the engine's other crates alone.
#[doc(hidden)]
pub use {
    clock::has_thread_clock,
    label::{Kind, Label},
    recorder::{Events, GpuSpan, Recorder, Span, Thread},
    signals::{GpuAllocation, frame_mark, gpu_pass},
    zone::current,
};
