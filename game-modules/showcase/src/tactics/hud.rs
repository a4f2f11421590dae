//! Cards, bars, damage, announcements and buttons.

use super::{
    TacticsSettings,
    acts::Script,
    orders::{ANNOUNCEMENT, Battle},
    units::{self, Side, Unit},
};
use bunraku::prelude::*;
use bunraku_ui::{Align, Anchor, Color, Element, GameUi};

const GOLD: Color = Color::hex(0xf2d488);

fn color_of(side: Side) -> Color {
    Color::hex([0x62b4ff, 0xff6a58][side as usize])
}

fn framed(parent: &Element, anchor: Anchor) -> Element {
    parent.panel().anchor(anchor).border(2.0, GOLD.with_alpha(0.7)).padding(14.0, 10.0).gap(4.0)
}

pub(super) fn buttons(game: &mut Context) -> Result<()> {
    let (ui, mut battle) = (game.ui(), game.single_mut::<Battle>()?);
    if let Some(winner) = battle.winner {
        let panel = framed(&ui, Anchor::Top).align(Align::Center).padding(40.0, 14.0);
        panel.heading(["Victory!", "Defeat"][winner as usize]).color(GOLD);
        let again = panel.button("Play again").clicked();
        drop(battle);
        if again {
            game.scenes.switch_to(super::scene());
        }
    } else if battle.side == Side::Blue && !game.settings.get::<TacticsSettings>().plays_itself {
        let row = ui.row().anchor(Anchor::TopRight);
        battle.wants_to_guard |= row.button("Guard").enabled(battle.selected.is_some()).clicked();
        battle.wants_to_end |= row.button("End turn").clicked();
    }
    Ok(())
}

pub(super) fn show(game: &mut Context) -> Result<()> {
    let (ui, battle, script) = (game.ui(), game.single::<Battle>()?, game.single::<Script>()?);
    let (all, time) = (units::all(game), game.clocks.game_time());
    for (entity, unit) in all.iter().filter(|(_, unit)| unit.health > 0) {
        let position = units::position(game, *entity)?;
        let bar = ui.bar(unit.health as f32 / unit.class.health as f32).size(36.0, 6.0);
        bar.color(color_of(unit.side)).at_point(position).offset(0.0, 13.0);
        if battle.selected == Some(*entity) {
            let pointer =
                ui.text('▼').color(GOLD).text_size(24.0).at_point(position + Vec3::Y * 1.6);
            pointer.offset(0.0, 3.0 * (6.0 * time).sin() as f32);
        }
    }
    for (position, damage, dealt) in &script.numbers {
        let age = (time - *dealt as f64 / 60.0).max(0.0) as f32;
        let hop = 1.0 - (-9.0 * age).exp() * (14.0 * age).cos();
        let number =
            ui.text(damage).bold().text_size(36.0).color(GOLD).opacity((5.0 - 5.0 * age).min(1.0));
        number.at_point(*position + Vec3::Y * (1.1 + 0.4 * hop));
    }

    let turn = ["Your turn", "Their turn"][battle.side as usize];
    let status = framed(&ui, Anchor::TopLeft).row();
    status.text(format_args!("Round {}", battle.round + 1)).bold().color(GOLD);
    if battle.winner.is_none() {
        status.text(turn).color(color_of(battle.side));
    }
    let fade = battle.clock.min(ANNOUNCEMENT.saturating_sub(battle.clock)) as f32 / 12.0;
    if fade > 0.0 && (battle.round, battle.side) != (0, Side::Blue) {
        let banner = ui.heading(turn).anchor(Anchor::Top).text_size(44.0).offset(0.0, 30.0);
        banner.color(color_of(battle.side).mix(Color::WHITE, 0.4)).opacity(fade.min(1.0));
    }

    let own = battle.selected.or(script.actor());
    let own = all.iter().find(|(entity, _)| Some(*entity) == own).map(|it| &it.1);
    let pointed = all.iter().map(|it| &it.1).find(|unit| {
        battle.hovered.is_some_and(|it| it.at == unit.cell.at)
            && own.is_none_or(|it| it.name != unit.name)
    });
    if let Some(unit) = own {
        card(&framed(&ui, Anchor::BottomLeft), unit, None);
    }
    if let Some(unit) = pointed {
        let plan = battle.plan.as_ref().zip(own);
        let threat =
            plan.and_then(|(plan, own)| own.attack(*plan.path.last().unwrap_or(&own.cell), unit));
        card(&framed(&ui, Anchor::BottomRight), unit, threat.map(|(it, damage)| (it.name, damage)));
    } else if battle.side == Side::Blue && battle.winner.is_none() {
        hints(game, own);
    }
    Ok(())
}

fn card(panel: &Element, unit: &Unit, threat: Option<(&str, u32)>) {
    let row = panel.row().gap(12.0);
    let backing = row.column().fill(color_of(unit.side).with_alpha(0.25)).radius(4.0);
    backing.image(&unit.portrait).size(90.0, 90.0).pixelated();
    let facts = row.column().gap(3.0).width(150.0);
    facts.text(unit.name).bold().text_size(22.0).color(GOLD);
    match threat {
        Some((attack, damage)) => {
            facts.text(format_args!("{attack}: −{damage}")).bold().color(Color::YELLOW)
        }
        None if unit.health == 0 => facts.text(format_args!("{}, fallen", unit.class.name)),
        None if unit.is_guarding => facts.text(format_args!("{}, on guard", unit.class.name)),
        None => facts.text(unit.class.name),
    }
    .text_size(16.0);
    facts.bar(unit.health as f32 / unit.class.health as f32).color(color_of(unit.side)).height(9.0);
    facts.text(format_args!("HP {} / {}", unit.health, unit.class.health)).text_size(14.0);
}

fn hints(game: &Context, own: Option<&Unit>) {
    let help =
        game.ui().column().anchor(Anchor::BottomRight).align(Align::End).text_size(15.0).gap(4.0);
    help.text(match own {
        None => "Click a blue unit",
        Some(unit) if unit.has_moved => "Click a foe, or guard",
        Some(_) => "Click a tile or a foe",
    })
    .bold();
    let keys = help.row().gap(6.0);
    keys.key_for(&game.input, "turn_left");
    keys.key_for(&game.input, "turn_right");
    keys.text("Turn");
    keys.keycap("Wheel");
    keys.text("Zoom");
}
