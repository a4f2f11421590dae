//! The pause menu, and the two endings.

use super::fight::Fighter;
use super::{find, hero::Hero};
use bunraku::saving::SaveOutcome;
use bunraku::{DisplaySettings, prelude::*};
use bunraku_audio::AudioSettings;
use bunraku_ui::{Element, GameUi};

const SLOT: &str = "courtyard";
/// The steps for which a fall is shown before the menu.
const FALL: u64 = 90;

/// What a paused game shows.
#[derive(Clone, Copy, Default)]
pub(super) enum Page {
    #[default]
    Main,
    Controls,
    Options,
}

pub(super) fn run(game: &mut Context) -> Result<()> {
    tell_outcome(game);
    let hero = find::<Hero>(game)?;
    let fighter = game.world.query_one_mut::<&Fighter>(hero).map_err(Error::other)?;
    let has_fallen = !fighter.is_alive() && game.clocks.steps().abs_diff(fighter.wounded) > FALL;
    let (page, is_out) = (*game.single::<Page>()?, game.single::<Hero>()?.is_out);
    if is_out || has_fallen {
        let menu = game.ui().menu(if is_out { "Away with the gems" } else { "Cut down" });
        if menu.button("Play again").clicked() {
            game.scenes.switch_to(super::scene());
        }
        load_and_quit(game, &menu);
    } else if game.clocks.is_paused() {
        let next = match page {
            Page::Main => main_page(game),
            Page::Controls => controls_page(game),
            Page::Options => options_page(game),
        };
        *game.single_mut::<Page>()? = next;
    } else if game.input.was_pressed("pause") || game.input.lost_focus() {
        game.clocks.set_paused(true);
    }
    Ok(())
}

fn tell_outcome(game: &mut Context) {
    match game.saves.take_outcome() {
        Some(SaveOutcome::Saved { .. }) => game.ui().toast("Saved"),
        Some(SaveOutcome::Loaded { .. }) => {
            game.clocks.set_paused(false);
            game.ui().toast("Loaded");
        }
        Some(SaveOutcome::NotSaved { error, .. } | SaveOutcome::NotLoaded { error, .. }) => {
            game.ui().toast(error);
        }
        _ => {}
    }
}

fn main_page(game: &mut Context) -> Page {
    let menu = game.ui().menu("Paused");
    if menu.button("Resume").clicked() || menu.cancelled() || game.input.was_pressed("pause") {
        game.clocks.set_paused(false);
    }
    let pages = [("Controls", Page::Controls), ("Options", Page::Options)];
    let chosen = pages.map(|(label, page)| menu.button(label).clicked().then_some(page));
    if menu.button("Save").clicked() {
        game.saves.save(SLOT);
    }
    load_and_quit(game, &menu);
    chosen.into_iter().flatten().next().unwrap_or(Page::Main)
}

fn load_and_quit(game: &mut Context, menu: &Element) {
    if menu.button("Load").clicked() {
        game.saves.load(SLOT);
    }
    if menu.button("Quit").clicked() {
        game.quit();
    }
}

fn controls_page(game: &mut Context) -> Page {
    let menu = game.ui().menu("Controls");
    menu.bindings(game);
    stay_on(Page::Controls, &menu)
}

fn options_page(game: &mut Context) -> Page {
    let menu = game.ui().menu("Options");
    let audio = game.settings.get_mut::<AudioSettings>();
    menu.slider("Music", &mut audio.music, 0.0..=1.0);
    menu.slider("Effects", &mut audio.effects, 0.0..=1.0);
    let display = game.settings.get_mut::<DisplaySettings>();
    menu.slider("Render scale", &mut display.render_scale, 0.25..=1.0);
    menu.toggle("Fullscreen", &mut display.fullscreen);
    menu.toggle("Vertical sync", &mut display.vsync);
    let next = stay_on(Page::Options, &menu);
    if matches!(next, Page::Main)
        && let Err(error) = game.save_settings()
    {
        game.ui().toast(error);
    }
    next
}

fn stay_on(page: Page, menu: &Element) -> Page {
    if menu.button("Back").clicked() || menu.cancelled() { Page::Main } else { page }
}
