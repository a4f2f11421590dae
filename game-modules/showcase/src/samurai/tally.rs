//! The count of the fallen, and of those who fell in quick succession.

use bunraku::{StateHasher, prelude::*};
use bunraku_combat::Corpse;
use bunraku_ui::GameUi;

/// The steps after a fall in which the next one lengthens the chain.
const CHAIN_STEPS: f32 = 210.0;
const FLASH_STEPS: f32 = 30.0;
/// A chain of at least this many that beats the best is announced when it ends.
const WORTH_A_TOAST: u32 = 4;

#[derive(Default)]
pub(super) struct Tally {
    felled: u32,
    chain: u32,
    best_chain: u32,
    last_fall: Option<u64>,
}

impl Tally {
    pub(super) fn felled(&self) -> u32 {
        self.felled
    }

    /// From 1 at a fall down to 0.
    pub(super) fn flash(&self, step: u64) -> f32 {
        self.left_of(FLASH_STEPS, step)
    }

    /// Its length and the share of its time that is left, from the second fall on.
    pub(super) fn chain(&self, step: u64) -> Option<(u32, f32)> {
        (self.chain > 1).then(|| (self.chain, self.left_of(CHAIN_STEPS, step)))
    }

    pub(super) fn hash(&self, hasher: &mut StateHasher) {
        hasher.integer(self.felled).integer(self.chain);
    }

    fn left_of(&self, steps: f32, step: u64) -> f32 {
        self.last_fall.map_or(0.0, |fall| (1.0 - (step - fall) as f32 / steps).max(0.0))
    }
}

/// Counts the step before, since any stage may fell a foe.
pub(super) fn count(game: &mut Context) -> Result<()> {
    let (mut tally, step) = (game.single_mut::<Tally>()?, game.clocks.steps());
    for _ in game.world.query::<&Corpse>().iter().filter(|it| it.fell_at() + 1 == step) {
        tally.felled += 1;
        tally.chain += 1;
        tally.last_fall = Some(step);
    }
    if tally.left_of(CHAIN_STEPS, step) == 0.0 {
        let chain = std::mem::take(&mut tally.chain);
        if chain > tally.best_chain && chain >= WORTH_A_TOAST {
            tally.best_chain = chain;
            game.ui().toast(format_args!("Your longest chain: {chain}"));
        }
    }
    Ok(())
}
