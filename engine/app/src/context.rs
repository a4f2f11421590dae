//! What systems work on.

use crate::{Assets, Clocks, Input, Random, Settings};
use bunraku_anim::ground::{Flat, Ground};
use hecs::World;
use std::sync::Arc;

/// The state of a running game.
#[non_exhaustive]
pub struct Context {
    /// The entities.
    pub world: World,
    /// Real time and game time.
    pub clocks: Clocks,
    /// Keys and the mouse.
    pub input: Input,
    /// All that can be tuned. Read it where it is used, and keep no copy.
    pub settings: Settings,
    /// Loads files.
    pub assets: Assets,
    /// What characters stand on: a plane at height 0 until the game sets another.
    pub ground: Arc<dyn Ground>,
    /// For whatever changes the course of the game.
    pub random: Random,
    /// For whatever only changes the picture, so that drawing never disturbs [`Self::random`].
    pub visual_random: Random,
    pub(crate) wants_to_quit: bool,
}

impl Context {
    pub(crate) fn new(seed: u64) -> Self {
        let mut seeds = Random::new(seed);
        Self {
            world: World::new(),
            clocks: Clocks::new(),
            input: Input::default(),
            settings: Settings::of_engine(),
            assets: Assets::default(),
            ground: Arc::new(Flat(0.0)),
            random: seeds.fork(),
            visual_random: seeds.fork(),
            wants_to_quit: false,
        }
    }

    /// Closes the window after this frame.
    pub fn quit(&mut self) {
        self.wants_to_quit = true;
    }
}
