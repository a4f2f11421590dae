//! A plate for each move, and over each target the keys that would hit it.

use super::hero;
use super::moves::{MOVES, Status};
use bunraku::prelude::*;
use bunraku_ui::{Align, Anchor, Color, GameUi};

const EMBER: Color = Color::hex(0xffa040);

pub(super) fn show(game: &mut Context) -> Result<()> {
    let (ui, fighter) = (game.ui(), hero::fighter(game)?);
    let targets = MOVES.each_ref().map(|it| fighter.target(it.name));
    let plates = ui.row().anchor(Anchor::Bottom).gap(8.0);
    for (index, (it, target)) in MOVES.iter().zip(targets).enumerate() {
        let plate = plates.row().align(Align::Center).padding(12.0, 8.0).radius(6.0);
        let is_locked = it.status(game)? == Status::Locked;
        plate.fill(Color::BLACK.with_alpha(0.55)).opacity(if is_locked { 0.5 } else { 1.0 });
        plate.key_for(&game.input, it.name);
        let label = plate.text(it.label);
        let Some(foe) = target else { continue };
        plate.border(2.0, EMBER);
        label.color(EMBER);
        if !targets[..index].contains(&target) {
            let caps = ui.row().gap(4.0).over(foe, Vec3::Y * 2.0);
            for (it, _) in MOVES.iter().zip(targets).filter(|it| it.1 == target) {
                caps.key_for(&game.input, it.name);
            }
        }
    }
    if game.clocks.is_paused() {
        ui.heading("Paused").anchor(Anchor::Top);
    }
    Ok(())
}
