//! The animation workspace.

use crate::{Host, Panel};

#[derive(Default)]
pub(crate) struct WorkspacePanel {}

impl Panel for WorkspacePanel {
    fn name(&self) -> &'static str {
        "workspace"
    }

    fn title(&self) -> &'static str {
        "Animation"
    }

    fn side(&mut self, _: &mut egui::Ui, _: &mut Host) {}
}
