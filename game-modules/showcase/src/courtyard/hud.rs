//! The health bar, the gems, and the labels in the world.

use super::fight::Fighter;
use super::gems::{self, GEMS, Gem};
use super::guards::{Guard, Mood};
use super::{find, hero::Hero};
use bunraku::prelude::*;
use bunraku_ui::{Align, Anchor, Color, Element, GameUi};

/// The game seconds for which the controls are shown.
const HINTS: f64 = 8.0;

pub(super) fn show(game: &mut Context) -> Result<()> {
    let ui = game.ui();
    let health = game.world.get::<&Fighter>(find::<Hero>(game)?).map_err(Error::other)?.health();
    let corner = ui.column().anchor(Anchor::TopLeft).gap(4.0);
    corner.bar(health).color(Color::RED).size(260.0, 18.0);
    let pouch = corner.row().gap(4.0);
    for (index, (_, color)) in GEMS.into_iter().enumerate() {
        let is_out_there = game.world.query::<&Gem>().iter().any(|gem| gem.index == index);
        let (sign, color) =
            if is_out_there { ('◇', Color::WHITE) } else { ('◆', color.into()) };
        pouch.text(sign).text_size(34.0).color(color);
    }

    if let Some(gem) = gems::within_reach(game)? {
        prompt(game, &ui.row().over(gem, Vec3::Y * 0.4), "take", "Take");
    }
    for (entity, guard) in &mut game.world.query::<(Entity, &Guard)>() {
        let (sign, color) = match guard.mood {
            Mood::Chasing => ("!", Color::RED),
            Mood::Stunned => ("✦ ✦ ✦", Color::YELLOW),
            Mood::Walking | Mood::Waiting => continue,
        };
        ui.text(sign).bold().text_size(30.0).color(color).over(entity, Vec3::Y * 2.05);
    }

    let hints = (HINTS - game.clocks.game_time()).min(1.0) as f32;
    if hints > 0.0 {
        let help = ui.panel().anchor(Anchor::Bottom).align(Align::Center).opacity(hints);
        help.text("Gather the four gems, and the gate will open.").bold();
        let keys = help.row();
        for (action, label) in
            [("jump", "Jump"), ("crouch", "Sneak"), ("strike", "Strike"), ("pause", "Menu")]
        {
            prompt(game, &keys.row(), action, label);
        }
    }
    Ok(())
}

fn prompt(game: &Context, row: &Element, action: &str, label: &str) {
    row.key_for(&game.input, action);
    row.text(label);
}
