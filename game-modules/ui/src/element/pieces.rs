//! Ready-made arrangements: menus, toasts and the loading screen.

use super::Element;
use crate::{
    Align, Anchor, UiSettings,
    color::share,
    state::Toast,
    tree::{Level, Skin},
};
use bunraku::prelude::*;
use std::fmt::Display;

const MENU_WIDTH: f32 = 480.0;
/// A toast's life and its two fades, in ticks.
const TOAST_TICKS: f32 = 210.0;
const TOAST_FADES: [f32; 2] = [8.0, 30.0];
const MAX_TOASTS: usize = 4;

impl Element {
    /// Adds a titled panel in the middle of the screen, over a veil. It takes every click, and the
    /// keys and gamepad buttons that move its focus. Of several, the last is in front and has the
    /// input. Its children scroll if they do not fit.
    pub fn menu(&self, title: impl Display) -> Self {
        let menu = self.to_screen().panel().anchor(Anchor::Center).padding(28.0, 24.0).gap(10.0);
        let title = menu.heading(title).align(Align::Center);
        menu.visit(|state, rate| {
            let tree = &mut state.trees[rate as usize];
            tree[menu.index].scope = tree.identify(menu.index, title.index);
        });
        menu.ornament();
        let body = menu.list();
        menu.set(|node| {
            (node.level, node.is_navigable) = (Level::Menu, true);
            (node.body, node.shape.preferred_width) = (Some(body.index), Some(MENU_WIDTH));
        })
    }

    /// Shows a message at the top of the screen for a few real seconds. Call it once.
    pub fn toast(&self, text: impl Display) {
        let text = text.to_string().into();
        let toasts = &mut self.shared.lock().toasts;
        toasts.retain(|toast| toast.text != text);
        toasts.push_back(Toast { text, age: 0 });
        toasts.drain(..toasts.len().saturating_sub(MAX_TOASTS));
    }

    /// Covers the screen with a title, a bar that is `done` full, and a note. A change of scene
    /// shows one by itself.
    pub fn loading_screen(&self, title: impl Display, done: f32, note: impl Display) -> Self {
        let screen = self.to_screen().column().anchor(Anchor::Fill);
        let middle = screen.column().anchor(Anchor::Center).gap(14.0);
        middle.set(|node| node.shape.preferred_width = Some(MENU_WIDTH));
        middle.heading(title).set(|node| node.lettering.ratio = Some(2.4)).align(Align::Center);
        middle.ornament();
        middle.bar(done).height(10.0);
        let under = middle.row().opacity(0.7).set(|node| node.lettering.ratio = Some(0.9));
        under.text(note).grow(1.0);
        under.text(format_args!("{:.0}%", share(done) * 100.0));
        screen.set(|node| (node.skin, node.level) = (Skin::Backdrop, Level::Loading))
    }

    /// Declares what the module shows unasked.
    pub(crate) fn declare_own(&self, game: &Context) {
        if game.settings.get::<UiSettings>().loading_screen
            && let Some(progress) = game.scenes.loading()
        {
            let note = if progress.note.is_empty() { "Loading…" } else { &progress.note };
            self.loading_screen(super::bindings::Words(&progress.scene), progress.fraction, note);
        }

        let toast = |index| {
            let state = self.shared.lock();
            state.toasts.get(index).map(|it: &Toast| (it.text.clone(), it.opacity()))
        };
        let mut stack = None;
        for (text, opacity) in (0..).map_while(toast) {
            let stack = stack.get_or_insert_with(|| {
                let stack = self.column().anchor(Anchor::Top).align(Align::Center);
                stack.set(|node| node.level = Level::Toast)
            });
            stack.panel().padding(22.0, 9.0).radius(21.0).opacity(opacity).text(text);
        }
    }

    /// Two rules with a diamond between them.
    fn ornament(&self) {
        let row = self.row().padding(0.0, 2.0);
        let rule = || row.space().height(1.0).set(|node| node.skin = Skin::Rule);
        rule();
        row.text('◆').text_size(11.0).offset(0.0, -1.0).set(|node| node.skin = Skin::Accent);
        rule();
    }
}

impl Toast {
    /// 0 once it is over.
    pub(crate) fn opacity(&self) -> f32 {
        let age = self.age as f32;
        share(((age + 1.0) / TOAST_FADES[0]).min((TOAST_TICKS - age) / TOAST_FADES[1]))
    }
}
