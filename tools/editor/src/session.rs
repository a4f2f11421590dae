//! The editor's state, which outlives scenes, and the runs of its panels.

use crate::{
    Host, Panel,
    clipboard::Clipboard,
    console::ConsolePanel,
    draw::{Overlay, Painting},
    hands::Hands,
    host::Desk,
    inspector::InspectorPanel,
    layout,
    routing::RUNS_TO_SETTLE,
    settings::EditorSettings,
    studio::StudioPanel,
    theme,
    tuning::SettingsPanel,
    workspace::WorkspacePanel,
};
use bunraku::{InputEvent, STEP, Tool, graph::Image, prelude::*};
use egui::{Event, OutputCommand, Pos2, Rect, ViewportId};
use std::{
    any::Any,
    sync::{Mutex, MutexGuard, PoisonError},
};

/// Every device has images of this size, and a glyph atlas so wide is quick to send again.
const MAX_TEXTURE_SIDE: usize = 2048;

pub(crate) struct Session(Mutex<State>);

pub(crate) struct State {
    pub(crate) egui: egui::Context,
    /// In the order of their tabs.
    pub(crate) panels: Vec<Box<dyn Panel>>,
    /// The panel in front, unless the editor is closed.
    pub(crate) shown: Option<usize>,
    pub(crate) desk: Desk,
    pub(crate) hands: Hands,
    /// Events for the next run.
    pub(crate) waiting: Vec<Event>,
    /// The runs until the layout is at rest.
    pub(crate) runs_owed: u32,
    /// The part of the picture that no panel took in the last run.
    pub(crate) uncovered: Rect,
    pub(crate) clipboard: Clipboard,
    pub(crate) painting: Painting,
    /// The setting `editor.scale`, but held still while its own slider is dragged.
    scale: f32,
    /// The widgets of the last run.
    #[cfg(test)]
    pub(crate) widgets: Option<egui::accesskit::TreeUpdate>,
}

impl Session {
    pub(crate) fn new() -> Self {
        Self(Mutex::new(State {
            egui: theme::context(),
            panels: vec![
                Box::<SettingsPanel>::default(),
                Box::<ConsolePanel>::default(),
                Box::<StudioPanel>::default(),
                Box::<WorkspacePanel>::default(),
                Box::<InspectorPanel>::default(),
                #[cfg(feature = "hot-reload")]
                Box::<crate::reload::ReloadPanel>::default(),
            ],
            shown: None,
            desk: Desk::new(),
            hands: Hands::default(),
            waiting: Vec::new(),
            runs_owed: 0,
            uncovered: Rect::EVERYTHING,
            clipboard: Clipboard::default(),
            painting: Painting::default(),
            scale: 1.0,
            #[cfg(test)]
            widgets: None,
        }))
    }

    pub(crate) fn of(game: &Context) -> Option<&Self> {
        game.tool()
    }

    /// It is locked while a panel's methods run.
    pub(crate) fn lock(&self) -> MutexGuard<'_, State> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// # Panics
    /// If there is no such panel.
    pub(crate) fn with_panel<P: Panel, T>(&self, work: impl FnOnce(&mut P) -> T) -> T {
        let mut state = self.lock();
        let panel =
            state.panels.iter_mut().find_map(|it| (&mut **it as &mut dyn Any).downcast_mut());
        work(panel.expect("every panel is in the session's list"))
    }

    /// Has `TextureId::User(id)` show an image of this frame, as opaque sRGB.
    pub(crate) fn show_image(&self, id: u64, image: Image) {
        self.lock().painting.frame_images.push((id, image));
    }
}

impl Tool for Session {
    fn join(&self, app: &mut App) -> Result<()> {
        app.add_settings::<EditorSettings>()?;
        self.lock().panels.iter_mut().try_for_each(|panel| panel.join(app))?;
        app.add_render_feature::<Overlay>();
        Ok(())
    }

    fn enter_scene(&self) {
        let state = &mut *self.lock();
        (state.shown, state.desk.shown) = (None, None);
        state.panels.iter_mut().for_each(|panel| panel.enter_scene());
    }

    fn take_input(&self, events: &mut Vec<InputEvent>, game: &mut Context) -> Result<()> {
        let mut state = self.lock();
        state.desk.time += f64::from(STEP);
        if let Some(error) = game.scenes.take_restart_error() {
            state.host(game).warn(format_args!("The scene did not start again: {error}"));
        }
        state.route(events, game);
        Ok(())
    }

    fn begin_frame(&self, game: &mut Context) -> Result<()> {
        let state = &mut *self.lock();
        let mut host = Host { game, desk: &mut state.desk };
        state.panels.iter_mut().for_each(|panel| panel.update(&mut host));
        state.follow_settings(game);
        Ok(())
    }

    fn end_frame(&self, game: &mut Context) -> Result<()> {
        let state = &mut *self.lock();
        state.painting.clear();
        let has_notices =
            state.desk.notices().next().is_some() || state.panels.iter().any(|it| it.has_notice());
        if state.is_open() || has_notices {
            let _zone = bunraku::zones::zone("editor");
            let was_blank = state.painting.was_blank();
            for _ in 0..state.runs_owed.max(if was_blank { RUNS_TO_SETTLE } else { 1 }) {
                state.run(game);
            }
        }
        Ok(())
    }
}

impl State {
    pub(crate) fn is_open(&self) -> bool {
        self.shown.is_some()
    }

    pub(crate) fn host<'a>(&'a mut self, game: &'a mut Context) -> Host<'a> {
        Host { game, desk: &mut self.desk }
    }

    pub(crate) fn panel_and_host<'a>(
        &'a mut self,
        index: usize,
        game: &'a mut Context,
    ) -> (&'a mut dyn Panel, Host<'a>) {
        (&mut *self.panels[index], Host { game, desk: &mut self.desk })
    }

    /// Brings the panel that the settings name to the front.
    pub(crate) fn follow_settings(&mut self, game: &mut Context) {
        let &EditorSettings { open, panel, scale, .. } = game.settings.get();
        if !self.hands.is_dragging() {
            self.scale = scale;
        }
        let size = game.input.picture_size().as_vec2() / self.pixels_per_point(game);
        self.desk.picture = Rect::from_min_size(Pos2::ZERO, egui::vec2(size.x, size.y));

        let mut panels = self.panels.iter();
        let wanted = open
            .then(|| panels.position(|it| it.name() == panel && it.is_offered(game)).unwrap_or(0));
        let before = std::mem::replace(&mut self.shown, wanted);
        if before == wanted {
            return;
        }
        self.desk.shown = wanted.map(|index| self.panels[index].name());
        for (index, is_shown) in [(before, false), (wanted, true)] {
            if let Some(index) = index {
                let (panel, mut host) = self.panel_and_host(index, game);
                panel.set_shown(is_shown, &mut host);
            }
        }
        self.egui.memory_mut(|memory| memory.stop_text_input());
        self.runs_owed = RUNS_TO_SETTLE;
        match wanted {
            Some(_) => self.move_pointer(),
            None => self.let_go(),
        }
    }

    /// Runs the panels on the waiting events. Returns whether they consumed any.
    pub(crate) fn run(&mut self, game: &mut Context) -> bool {
        let mut input = egui::RawInput {
            screen_rect: Some(self.desk.picture),
            max_texture_side: Some(MAX_TEXTURE_SIDE),
            time: Some(self.desk.time),
            modifiers: self.hands.modifiers(),
            events: std::mem::take(&mut self.waiting),
            ..egui::RawInput::default()
        };
        let viewport = input.viewports.entry(ViewportId::ROOT).or_default();
        viewport.native_pixels_per_point = Some(self.pixels_per_point(game));

        let (event_count, mut has_consumed) = (input.events.len(), None);
        let mut is_scrolling = false;
        let output = self.egui.run_ui(input, |ui| {
            // A panel that scrolls uses the amount up.
            is_scrolling |= ui.input(|input| input.smooth_scroll_delta != egui::Vec2::ZERO);
            self.desk.takes_pointer = false;
            let mut host = Host { game, desk: &mut self.desk };
            self.uncovered = layout::show(ui, &mut self.panels, self.shown, &mut host);
            has_consumed.get_or_insert(ui.input(|input| input.events.len() < event_count));
        });
        for command in output.platform_output.commands {
            if let OutputCommand::CopyText(text) = command {
                self.clipboard.copy(text, game.has_window());
            }
        }
        #[cfg(test)]
        (self.widgets = output.platform_output.accesskit_update);
        self.painting.update(output.shapes, output.textures_delta, output.pixels_per_point);

        self.runs_owed = self.runs_owed.saturating_sub(1).max(is_scrolling.into());
        self.follow_settings(game);
        has_consumed == Some(true)
    }

    fn pixels_per_point(&self, game: &Context) -> f32 {
        (game.input.display_scale() * self.scale).clamp(0.25, 8.0)
    }
}
