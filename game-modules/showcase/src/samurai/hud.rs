//! A plate for each move, in a panel for each kind; the keys over each target; and the tally.

use super::moves::{Kind, MOVES, Move, Status};
use super::{hero, icons, studio, tally::Tally};
use bunraku::{assets::Image, prelude::*};
use bunraku_combat::Fighter;
use bunraku_ui::{Align, Anchor, Color, Element, GameUi};
use std::sync::Arc;

pub(super) const EMBER: Color = Color::hex(0xffa040);
pub(super) const INK: Color = Color::hex(0x0a0d16);
const IVORY: Color = Color::hex(0xf2ede2);
/// Eight plates fit the narrowest screen, of 960 units.
const PLATE_WIDTH: f32 = 94.0;
const DISC: f32 = 54.0;
/// The game seconds for which the controls that have no plate are shown.
const HINTS: f64 = 9.0;

/// One for each of [`MOVES`].
pub(super) struct Icons(Vec<Arc<Image>>);

impl Icons {
    pub(super) fn new() -> Result<Self> {
        MOVES.iter().map(|it| icons::paint(it.icon).map(Arc::new)).collect::<Result<_>>().map(Self)
    }
}

pub(super) fn show(game: &mut Context) -> Result<()> {
    if studio::is_open(game) {
        return studio::show(game);
    }
    // A camera that outranks the stage's own, such as an editor's, shows something else.
    let camera = game.camera().and_then(|it| game.world.get::<&Camera>(it).ok());
    if camera.is_some_and(|it| it.priority > 0) {
        return Ok(());
    }
    let (ui, fighter) = (game.ui(), hero::fighter(game)?);
    show_moves(game, &fighter, &ui.column().anchor(Anchor::Bottom).offset(0.0, 12.0))?;
    show_targets(game, &fighter, &ui);
    let corner = ui.column().anchor(Anchor::TopLeft).gap(14.0).align(Align::Start);
    show_tally(game, &corner)?;
    let hints = (HINTS - game.clocks.game_time()).min(1.0) as f32;
    if hints > 0.0 || game.clocks.is_paused() {
        let opacity = if game.clocks.is_paused() { 1.0 } else { hints };
        show_hints(game, &corner.column().gap(6.0).text_size(16.0).opacity(0.85 * opacity));
    }
    Ok(())
}

fn show_moves(game: &Context, fighter: &Fighter, foot: &Element) -> Result<()> {
    let prompts = foot.align(Align::Center).gap(10.0).row().gap(10.0);
    let (panels, icons) = (foot.row().gap(14.0), game.single::<Icons>()?);
    let mut icons = icons.0.iter();
    for kind in MOVES.chunk_by(|a, b| a.kind.title() == b.kind.title()) {
        let plates = kind[0].kind.title().map(|title| panel(&panels, title));
        for (it, icon) in kind.iter().zip(&mut icons) {
            match (&plates, it.status(game, fighter)?) {
                (Some(plates), status) => plate(game, plates, it, icon, status),
                (None, Status::Locked) => {}
                (None, _) if matches!(it.kind, Kind::Switch) => {}
                (None, _) => prompt(game, &prompts, it),
            }
        }
    }
    Ok(())
}

/// A title between two rules, over the row that it returns.
fn panel(panels: &Element, title: &str) -> Element {
    let panel = panels.column().gap(3.0).padding(6.0, 5.0).radius(10.0).fill(INK.with_alpha(0.45));
    let (head, faint) = (panel.row().padding(8.0, 0.0), IVORY.with_alpha(0.22));
    head.space().height(1.0).fill(faint);
    head.text(title).text_size(13.0).bold().color(IVORY.with_alpha(0.6));
    head.space().height(1.0).fill(faint);
    panel.row().gap(0.0)
}

fn plate(game: &Context, plates: &Element, it: &Move, icon: &Arc<Image>, status: Status) {
    let (fill, rim, ink) = match status {
        Status::Locked | Status::Ready => (INK.with_alpha(0.7), IVORY.with_alpha(0.35), IVORY),
        Status::Aimed => (INK.mix(EMBER, 0.22), EMBER, EMBER.mix(IVORY, 0.3)),
        Status::Active => (EMBER, EMBER.mix(IVORY, 0.6), INK),
    };
    let plate = plates.column().width(PLATE_WIDTH).align(Align::Center).gap(11.0);
    plate.opacity(if status == Status::Locked { 0.38 } else { 1.0 });
    let disc = plate.column().size(DISC, DISC).radius(DISC).fill(fill).border(2.0, rim);
    disc.image(icon).width(36.0).anchor(Anchor::Center).offset(0.0, -4.0).color(ink);
    let key = disc.key_for(&game.input, it.name).text_size(14.0).padding(6.0, 0.5);
    key.anchor(Anchor::Bottom).offset(0.0, 9.0);
    let is_lit = matches!(status, Status::Aimed | Status::Active);
    plate.text(it.label).text_size(16.0).color(if is_lit { EMBER } else { IVORY });
}

fn prompt(game: &Context, prompts: &Element, it: &Move) {
    let pill = prompts.row().padding(12.0, 6.0).radius(10.0).fill(INK.with_alpha(0.7));
    pill.border(2.0, EMBER).key_for(&game.input, it.name);
    pill.text(it.label).color(EMBER).bold();
}

/// Over each foe who wears a ring, the keys that would hit it.
fn show_targets(game: &Context, fighter: &Fighter, ui: &Element) {
    let targets = MOVES.each_ref().map(|it| fighter.target(it.name));
    for (index, target) in targets.iter().enumerate() {
        let Some(foe) = target.filter(|_| !targets[..index].contains(target)) else { continue };
        let caps = ui.row().gap(4.0).over(foe, Vec3::Y * 2.0);
        for (it, _) in MOVES.iter().zip(&targets).filter(|it| it.1 == target) {
            caps.key_for(&game.input, it.name).fill(EMBER).color(INK);
        }
    }
}

fn show_tally(game: &Context, corner: &Element) -> Result<()> {
    let (tally, now) = (game.single::<Tally>()?, game.clocks.steps());
    let block = corner.column().gap(0.0).align(Align::Start);
    let count = block.row().gap(10.0);
    count.text(tally.felled()).text_size(40.0).bold().color(IVORY.mix(EMBER, tally.flash(now)));
    count.text("FELLED").text_size(14.0).bold().opacity(0.7);
    if let Some((chain, left)) = tally.chain(now) {
        block.text(format_args!("Chain of {chain}")).bold().color(EMBER);
        block.bar(left).color(EMBER).size(120.0, 7.0).offset(0.0, 3.0);
    }
    Ok(())
}

fn show_hints(game: &Context, hints: &Element) {
    let (run, look) = (hints.row().gap(4.0), hints.row().gap(4.0));
    if game.input.uses_gamepad() {
        run.keycap("Left stick");
        look.keycap("Right stick");
    } else {
        for direction in ["move.up", "move.left", "move.down", "move.right"] {
            run.key_for(&game.input, direction);
        }
        look.keycap("Right drag");
    }
    run.text("Run").offset(4.0, 0.0);
    look.text("Look").offset(4.0, 0.0);
    for it in MOVES.iter().filter(|it| matches!(it.kind, Kind::Switch)) {
        let row = hints.row();
        row.key_for(&game.input, it.name);
        row.text(it.label);
    }
}
