//! The scenes that come with Bunraku. They need no asset pack, and use only the public API.
#![forbid(unsafe_code)]

mod animation;
mod army;
mod beach;
mod clips;
mod courtyard;
mod effects;
mod figure;
mod fire;
mod landscape;
mod person;
mod samurai;
mod skinning;
mod sprites;
mod stage;
mod synthesis;
mod tactics;
mod viewer;

pub use viewer::viewer;

use bunraku::Scene;

/// The built-in scenes. The first is the default.
pub fn scenes() -> Vec<Scene> {
    vec![
        samurai::scene(),
        animation::scene(),
        army::scene(),
        beach::scene(),
        clips::scene(),
        courtyard::scene(),
        effects::scene(),
        figure::scene(),
        fire::scene(),
        landscape::scene(),
        person::scene(),
        skinning::scene(),
        sprites::scene(),
        samurai::studio::scene(),
        tactics::scene(),
    ]
}
