//! Weapons and attachments.
#![forbid(unsafe_code)]
