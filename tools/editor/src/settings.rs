//! The editor's own settings.

use bunraku::prelude::*;

/// The names of the panels.
const PANELS: &[(&str, &str)] = &[
    ("settings", "settings"),
    ("console", "console"),
    ("studio", "studio"),
    ("workspace", "workspace"),
    ("inspector", "inspector"),
    #[cfg(feature = "hot-reload")]
    ("reload", "reload"),
];

/// The section `editor`.
pub(crate) struct EditorSettings {
    pub(crate) open: bool,
    pub(crate) panel: &'static str,
    pub(crate) scale: f32,
    pub(crate) presets: String,
}

impl Default for EditorSettings {
    fn default() -> Self {
        Self { open: false, panel: "settings", scale: 1.0, presets: "presets".into() }
    }
}

impl Section for EditorSettings {
    const NAME: &str = "editor";

    fn fields(&mut self) -> Vec<Field<'_>> {
        vec![
            Field::toggle("open", &mut self.open).about("Shows the editor, as F1 does"),
            Field::choice("panel", &mut self.panel, PANELS).about("The tab in front"),
            Field::number("scale", &mut self.scale, 0.5..=3.0)
                .about("The editor's size, on top of the display's own scale"),
            Field::text("presets", &mut self.presets).about("The folder of presets"),
        ]
    }
}
