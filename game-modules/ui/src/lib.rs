//! Text, panels, buttons and debug shapes.
#![forbid(unsafe_code)]
