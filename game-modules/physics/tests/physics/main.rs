//! Levels, props, platforms and casts in a running game.

mod camera;
mod casts;
mod game;
mod hit_boxes;
mod levels;
mod platforms;
mod props;
mod saving;
mod triggers;
mod walls;
