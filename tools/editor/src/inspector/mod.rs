//! The frame inspector.

use crate::{Host, Panel};

#[derive(Default)]
pub(crate) struct InspectorPanel {}

impl Panel for InspectorPanel {
    fn name(&self) -> &'static str {
        "inspector"
    }

    fn title(&self) -> &'static str {
        "Frame"
    }

    fn side(&mut self, _: &mut egui::Ui, _: &mut Host) {}
}
