//! Animation graphs, on a rig whose clips have closed forms.

mod blending;
mod events;
mod faults;
mod gaits;
mod layering;
mod long_runs;
mod presets;
mod rig;
mod root_motion;
mod transitions;
