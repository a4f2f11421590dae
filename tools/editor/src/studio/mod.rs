//! The equipment studio.

use crate::{Host, Panel};

#[derive(Default)]
pub(crate) struct StudioPanel {}

impl Panel for StudioPanel {
    fn name(&self) -> &'static str {
        "studio"
    }

    fn title(&self) -> &'static str {
        "Studio"
    }

    fn side(&mut self, _: &mut egui::Ui, _: &mut Host) {}
}
