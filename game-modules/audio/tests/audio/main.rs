//! Sound rendered into memory, against closed forms.

mod events;
mod files;
mod places;
mod playback;
mod studio;
