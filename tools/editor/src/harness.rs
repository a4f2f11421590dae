//! Works the real editor through the engine's own input events, with a device or without.

use crate::{Editor, Panel, Session};
use bunraku::{
    Headless, InputEvent,
    assets::Image,
    gpu::{Device, DeviceOptions},
    prelude::*,
};
use egui::{Pos2, Rect, accesskit::Node};
use std::path::{Path, PathBuf};

enum Game {
    Blind(Box<App>),
    Drawn(Box<Headless>),
}

/// Positions are in points.
pub(crate) struct Harness(Game);

impl Harness {
    /// At 1280x720, with no device.
    pub(crate) fn new(app: App) -> Self {
        Self(Game::Blind(Box::new(with_editor(app)))).begin([1280, 720], 1.0)
    }

    /// On a validating device, whose messages fail the test. `size` is in pixels.
    pub(crate) fn drawn(app: App, size: [u32; 2], scale: f32) -> Self {
        let device = Device::new(&DeviceOptions::default().validate(true)).unwrap();
        let headless = Headless::new(with_editor(app), &device, size).unwrap();
        Self(Game::Drawn(Box::new(headless))).begin(size, scale)
    }

    fn begin(mut self, size: [u32; 2], scale: f32) -> Self {
        self.session().lock().egui.enable_accesskit();
        self.send([InputEvent::Picture { size: size.into(), scale }]);
        self
    }

    pub(crate) fn app(&mut self) -> &mut App {
        match &mut self.0 {
            Game::Blind(app) => app,
            Game::Drawn(headless) => &mut headless.app,
        }
    }

    pub(crate) fn game(&mut self) -> &mut Context {
        &mut self.app().context
    }

    pub(crate) fn headless(&mut self) -> &mut Headless {
        match &mut self.0 {
            Game::Blind(_) => panic!("there is no device; use `Harness::drawn`"),
            Game::Drawn(headless) => headless,
        }
    }

    pub(crate) fn panel<P: Panel, T>(&self, work: impl FnOnce(&mut P) -> T) -> T {
        self.session().with_panel(work)
    }

    pub(crate) fn open(&mut self, panel: &str) {
        self.game().settings.set("editor.panel", panel).unwrap();
        self.game().settings.set("editor.open", "true").unwrap();
        self.frames(1);
    }

    /// Each is a tick and a frame's stages. Only [`Self::picture`] draws.
    pub(crate) fn frames(&mut self, count: u32) {
        let app = self.app();
        for _ in 0..count {
            app.advance_to_tick(app.ticks() + 1).unwrap();
            app.update_frame().unwrap();
        }
    }

    /// All in one tick, which a frame follows.
    pub(crate) fn send(&mut self, events: impl IntoIterator<Item = InputEvent>) {
        events.into_iter().for_each(|event| self.app().send_input(event));
        self.frames(1);
    }

    pub(crate) fn cursor(&self, at: Pos2) -> InputEvent {
        let size = self.session().lock().desk.picture.size();
        InputEvent::Cursor(Vec2::new(at.x / size.x, at.y / size.y))
    }

    #[track_caller]
    pub(crate) fn hover(&mut self, label: &str) {
        self.send([self.cursor(self.rect(label).center())]);
    }

    #[track_caller]
    pub(crate) fn click(&mut self, label: &str) {
        self.click_at(self.rect(label).center());
    }

    /// It is never taken for the second half of a double click.
    pub(crate) fn click_at(&mut self, at: Pos2) {
        self.session().lock().desk.time += 0.7;
        self.send([self.cursor(at)].into_iter().chain(tap(Button::MouseLeft)));
    }

    pub(crate) fn drag(&mut self, from: Pos2, to: Pos2) {
        self.send([self.cursor(from), InputEvent::Press(Button::MouseLeft)]);
        for share in [0.25, 0.5, 1.0] {
            self.send([self.cursor(from.lerp(to, share))]);
        }
        self.send([InputEvent::Release(Button::MouseLeft)]);
    }

    #[track_caller]
    pub(crate) fn drag_by(&mut self, label: &str, by: egui::Vec2) {
        let from = self.rect(label).center();
        self.drag(from, from + by);
    }

    pub(crate) fn scroll(&mut self, at: Pos2, notches: f32) {
        self.send([self.cursor(at), InputEvent::Wheel(notches)]);
        while self.session().lock().runs_owed > 0 {
            self.frames(1);
        }
    }

    pub(crate) fn type_text(&mut self, text: &str) {
        self.send(text.chars().map(InputEvent::Text));
    }

    pub(crate) fn key(&mut self, key: Button) {
        self.send(tap(key));
    }

    pub(crate) fn chord(&mut self, modifier: Button, key: Button) {
        let ([press, release], [down, up]) = (tap(modifier), tap(key));
        self.send([press, down, up, release]);
    }

    /// Replaces what a text or number field holds, and presses Enter.
    #[track_caller]
    pub(crate) fn enter(&mut self, label: &str, text: &str) {
        self.click(label);
        let command =
            if cfg!(target_os = "macos") { Button::LeftSuper } else { Button::LeftControl };
        self.chord(command, Button::A);
        if text.is_empty() {
            self.key(Button::Backspace);
        }
        self.type_text(text);
        self.key(Button::Enter);
    }

    pub(crate) fn drop_file(&mut self, path: impl AsRef<Path>) {
        self.send([InputEvent::drop_file(path)]);
    }

    pub(crate) fn clipboard(&self) -> String {
        self.session().lock().clipboard.paste(false)
    }

    /// Of the widget with exactly this label. A control wins over plain text, and then the lowest.
    #[track_caller]
    pub(crate) fn rect(&self, label: &str) -> Rect {
        let bounds = self.expect(label).bounds().unwrap();
        let corner = |x: f64, y: f64| egui::pos2(x as f32, y as f32);
        Rect::from_min_max(corner(bounds.x0, bounds.y0), corner(bounds.x1, bounds.y1))
    }

    pub(crate) fn has(&self, label: &str) -> bool {
        self.find(label).is_some()
    }

    /// Whether this is part of any label or text.
    pub(crate) fn shows(&self, part: &str) -> bool {
        self.texts().iter().any(|text| text.contains(part))
    }

    /// The text, the number, or `true` or `false`, that a widget shows.
    #[track_caller]
    pub(crate) fn value(&self, label: &str) -> String {
        let node = self.expect(label);
        let number = node.numeric_value().map(|number| (number as f32).to_string());
        let switch = node.toggled().map(|it| (it == egui::accesskit::Toggled::True).to_string());
        number.or(switch).or(node.value().map(Into::into)).unwrap_or_default()
    }

    pub(crate) fn texts(&self) -> Vec<String> {
        let nodes = self.nodes();
        nodes
            .iter()
            .flat_map(|node| [node.label(), node.value()])
            .flatten()
            .map(Into::into)
            .collect()
    }

    pub(crate) fn picture(&mut self) -> Image {
        self.headless().capture().unwrap()
    }

    /// Also saves it, if `BUNRAKU_SCREENSHOTS` names a folder.
    pub(crate) fn screenshot(&mut self, name: &str) -> Image {
        let picture = self.picture();
        if let Some(folder) = std::env::var_os("BUNRAKU_SCREENSHOTS") {
            picture.save_png(PathBuf::from(folder).join(format!("{name}.png"))).unwrap();
        }
        picture
    }

    fn session(&self) -> &Session {
        let app = match &self.0 {
            Game::Blind(app) => app,
            Game::Drawn(headless) => &headless.app,
        };
        Session::of(&app.context).unwrap()
    }

    /// From the top of the picture down. There are none while the editor shows nothing.
    fn nodes(&self) -> Vec<Node> {
        let state = self.session().lock();
        let tree = state.widgets.iter().filter(|_| !state.painting.is_stale());
        let nodes = tree.flat_map(|tree| &tree.nodes).map(|(_, node)| node.clone());
        let mut nodes: Vec<_> = nodes.filter(|node| node.bounds().is_some()).collect();
        nodes.sort_by_key(|node| node.bounds().map(|it| (it.y0 as i64, it.x0 as i64)));
        nodes
    }

    fn find(&self, label: &str) -> Option<Node> {
        let nodes = self.nodes();
        let is_text = |node: &Node| node.role() == egui::accesskit::Role::Label;
        let control = nodes.iter().rfind(|node| node.label() == Some(label));
        control.or(nodes.iter().rfind(|it| is_text(it) && it.value() == Some(label))).cloned()
    }

    #[track_caller]
    fn expect(&self, label: &str) -> Node {
        let Some(node) = self.find(label) else { panic!("no {label:?} among {:?}", self.texts()) };
        node
    }
}

impl Drop for Harness {
    fn drop(&mut self) {
        if let (Game::Drawn(headless), false) = (&self.0, std::thread::panicking()) {
            assert_eq!(headless.device().validation_messages(), 0);
        }
    }
}

pub(crate) fn tap(button: Button) -> [InputEvent; 2] {
    [InputEvent::Press(button), InputEvent::Release(button)]
}

fn with_editor(mut app: App) -> App {
    app.add_module(Editor).unwrap();
    app
}
