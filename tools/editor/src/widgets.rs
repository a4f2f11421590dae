//! Pieces that all panels use.

use crate::theme;
use egui::{Align, Label, Layout, Response, RichText, Ui, WidgetText};

const LABEL_WIDTH: f32 = 112.0;

pub(crate) fn heading(ui: &mut Ui, text: &str) {
    ui.add_space(6.0);
    ui.label(RichText::new(text).size(14.0).color(theme::BRIGHT));
}

/// Gives a widget that shows no label a name, by which tests find it.
pub(crate) fn named(response: Response, name: &str) -> Response {
    response.ctx.accesskit_node_builder(response.id, |node| node.set_label(name));
    response
}

/// A label in a column of its own, and controls beside it.
pub(crate) fn row<T>(
    ui: &mut Ui,
    label: impl Into<WidgetText>,
    controls: impl FnOnce(&mut Ui) -> T,
) -> T {
    let line = ui.horizontal(|ui| {
        label_cell(ui, label);
        controls(ui)
    });
    line.inner
}

/// The label of a [`row`], cut short where it is too long.
pub(crate) fn label_cell(ui: &mut Ui, label: impl Into<WidgetText>) -> Response {
    let size = egui::vec2(LABEL_WIDTH, ui.spacing().interact_size.y);
    let cell = ui.allocate_ui_with_layout(size, Layout::left_to_right(Align::Center), |ui| {
        ui.set_min_size(size);
        ui.add(Label::new(label).truncate())
    });
    cell.inner
}
