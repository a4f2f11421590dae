//! Hot reload.

use crate::{Host, Panel};

#[derive(Default)]
pub(crate) struct ReloadPanel {}

impl Panel for ReloadPanel {
    fn name(&self) -> &'static str {
        "reload"
    }

    fn title(&self) -> &'static str {
        "Files"
    }

    fn side(&mut self, _: &mut egui::Ui, _: &mut Host) {}
}
