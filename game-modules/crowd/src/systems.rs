//! What happens to every crowd in a game step.

use crate::{
    Crowd,
    device::Link,
    entities,
    motion::{self, ROUND_STEPS},
};
use bunraku::prelude::*;

/// The most members, of all crowds together, that the neighbour grid holds.
const MAX_IN_GRID: usize = 8_000_000;

pub(crate) fn add_to(app: &mut App) {
    // Before the first tick, a frame has to do it. Later that would tie the game to its frame rate.
    let settle_first =
        |game: &mut Context| if game.clocks.ticks() == 0 { settle(game) } else { Ok(()) };
    app.add_system(Stage::Input, System::exclusive("settle crowds", settle))
        .add_system(Stage::Animate, System::exclusive("settle crowds", settle))
        .add_system(Stage::Move, System::exclusive("move crowds", step))
        .add_system(Stage::Interpolate, System::exclusive("settle crowds", settle_first));
}

/// Takes in what the game has changed around the crowds: entities and the ground.
fn settle(game: &mut Context) -> Result<()> {
    entities::apply(&mut game.world)?;
    for crowd in game.world.query_mut::<&mut Crowd>() {
        crowd.members.keep_footing(&game.ground);
    }
    Ok(())
}

fn step(game: &mut Context) -> Result<()> {
    if game.clocks.steps() % u64::from(ROUND_STEPS) == 1 {
        begin_round(game)?;
    }
    for crowd in game.world.query_mut::<&mut Crowd>() {
        crowd.members.start_waiting_clips();
        crowd.members.advance();
    }
    Ok(())
}

fn begin_round(game: &mut Context) -> Result<()> {
    let mut crowds: Vec<_> = game.world.query_mut::<&mut Crowd>().into_iter().collect();
    let mut link = None;
    for crowd in &mut crowds {
        if let Some(own) = crowd.link.clone() {
            own.lock().deliver_drifts(crowd)?;
            link = Some(own);
        }
    }
    crowds.retain(|crowd| crowd.members.body.keeps_apart && !crowd.members.records.is_empty());
    if crowds.iter().all(|crowd| crowd.members.mover_count == 0) {
        return Ok(());
    }
    if crowds.iter().map(|crowd| crowd.members.records.len()).sum::<usize>() > MAX_IN_GRID {
        let repair = "build some crowds `without_avoidance`";
        return Err(crowds[0].full("members in all that keep apart", MAX_IN_GRID, repair).into());
    }
    let Some(link) = link else {
        let mut members: Vec<_> = crowds.into_iter().map(|crowd| &mut crowd.members).collect();
        motion::run_round(&mut members);
        return Ok(());
    };
    crowds.iter_mut().try_for_each(|crowd| Link::adopt(&link, crowd))?;
    link.lock().queue_round(&mut crowds)
}
