//! Humanoid mapping and retargeting, on rigs and a walk that are made here.

mod body;
mod copying;
mod mapping;
mod motion;
mod walk;
