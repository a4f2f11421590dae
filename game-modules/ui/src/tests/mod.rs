mod fonts;
mod input;
mod layout;
mod pictures;
mod pieces;
mod shapes;
mod studio;
mod text;

use crate::{
    GameUi, Ui, UiSettings,
    geometry::Rect,
    state::{Rate, Shared},
};
use bunraku::{InputEvent, STEP, prelude::*};
use std::sync::{Arc, Mutex};

/// The screen's size in units, with no window and the default settings.
const SCREEN: Vec2 = Vec2::new(1280.0, 720.0);

fn app() -> App {
    let mut app = App::new();
    app.add_module(Ui).unwrap();
    app
}

/// Lays out what has been declared outside any stage.
fn lay_out(game: &Context) {
    let canvas = game.settings.get::<UiSettings>().canvas(&game.input);
    Shared::of(game).lock().lay_out(Rate::Tick, game.settings.get(), canvas);
}

/// A game whose one system declares a UI over a value, and a player at its controls.
struct Player<T> {
    app: App,
    value: Arc<Mutex<T>>,
}

impl<T: Clone + Send + 'static> Player<T> {
    fn new(value: T, declare: fn(&mut Context, &mut T)) -> Self {
        Self::of(app(), value, declare)
    }

    fn of(mut app: App, value: T, declare: fn(&mut Context, &mut T)) -> Self {
        let value = Arc::new(Mutex::new(value));
        let shared = Arc::clone(&value);
        let system = System::exclusive("declare", move |game| {
            declare(game, &mut shared.lock().unwrap());
            Ok(())
        });
        app.add_system(Stage::Input, system);
        let mut player = Self { app, value };
        player.wait(2);
        player
    }

    fn value(&self) -> T {
        self.value.lock().unwrap().clone()
    }

    fn wait(&mut self, ticks: u32) -> &mut Self {
        self.app.advance(f64::from(ticks) * f64::from(STEP)).unwrap();
        self
    }

    fn send(&mut self, event: InputEvent) -> &mut Self {
        self.app.send_input(event);
        self.wait(1)
    }

    fn tap(&mut self, buttons: &[Button]) -> &mut Self {
        for button in buttons {
            self.send(InputEvent::Press(*button)).send(InputEvent::Release(*button));
        }
        self
    }

    fn point_at(&mut self, units: Vec2) -> &mut Self {
        self.send(InputEvent::Cursor(units / SCREEN))
    }

    fn click_at(&mut self, units: Vec2) -> &mut Self {
        self.point_at(units).tap(&[Button::MouseLeft])
    }

    fn click(&mut self, label: &str) -> &mut Self {
        self.click_at(self.rect_of(label).center())
    }

    /// Of the first text that reads so.
    fn rect_of(&self, label: &str) -> Rect {
        lay_out(&self.app.context);
        let shared = Shared::of(&self.app.context);
        let tree = &shared.lock().trees[Rate::Tick as usize];
        let index = (0..tree.nodes.len()).find(|index| tree.text_of(*index) == label);
        tree[index.unwrap_or_else(|| panic!("no {label:?} in {:?}", tree.text))].placed.rect
    }

    /// The label of the control that has the focus.
    fn focus(&self) -> String {
        let shared = Shared::of(&self.app.context);
        let state = shared.lock();
        let tree = &state.trees[Rate::Tick as usize];
        let control = state.interaction.focus.and_then(|id| tree.find(id));
        control.and_then(|it| tree.children(it).next()).map_or("", |it| tree.text_of(it)).into()
    }

    /// All text that a rate has declared, joined.
    fn text(&self, rate: Rate) -> String {
        Shared::of(&self.app.context).lock().trees[rate as usize].text.clone()
    }
}

#[test]
fn a_handle_from_an_earlier_tick_does_nothing() {
    let mut player = Player::new((), |game, _| _ = game.ui().panel().text("kept"));
    let old = player.app.context.ui().panel();
    player.wait(1);
    old.width(5.0).text("stale");
    assert!(!old.button("stale").clicked());
    assert_eq!(player.text(Rate::Tick), "kept");
}
