//! The bar of tabs, the side panel, and the notices over the picture.

use crate::{Host, Panel, host::Tone, theme};
use egui::{Align, Align2, Button, Frame, Layout, Rect, RichText, Stroke, Ui, UiBuilder};

const BAR_HEIGHT: f32 = 34.0;
/// The least and the most.
const NOTICE_WIDTHS: [f32; 2] = [240.0, 460.0];

/// Returns the part of the picture that no panel covers.
pub(crate) fn show(
    ui: &mut Ui,
    panels: &mut [Box<dyn Panel>],
    shown: Option<usize>,
    host: &mut Host,
) -> Rect {
    if let Some(shown) = shown {
        let frame = Frame::NONE.fill(theme::BAR).inner_margin(egui::Margin::symmetric(8, 0));
        egui::Panel::top("tabs").exact_size(BAR_HEIGHT).frame(frame).show_inside(ui, |ui| {
            ui.horizontal_centered(|ui| bar(ui, panels, shown, host));
        });
        let panel = &mut *panels[shown];
        if panel.width() > 0.0 {
            let widest = (ui.available_width() * 0.8).max(1.0);
            egui::Panel::left(egui::Id::new(("side", panel.name())))
                .default_size(panel.width().min(widest))
                .size_range(panel.width().min(300.0).min(widest)..=widest)
                .frame(Frame::NONE.fill(theme::PANEL).inner_margin(10))
                .show_inside(ui, |ui| {
                    // A row that is too wide would else widen the panel at each run.
                    let (_, room) = ui.allocate_space(ui.available_size());
                    panel.side(&mut ui.new_child(UiBuilder::new().max_rect(room)), host);
                });
        }
        panel.over_picture(ui, host);
    }
    let uncovered = ui.available_rect_before_wrap();
    notices(ui, uncovered, panels, host);
    uncovered
}

fn bar(ui: &mut Ui, panels: &[Box<dyn Panel>], shown: usize, host: &mut Host) {
    for (index, panel) in panels.iter().enumerate() {
        if !panel.is_offered(host.game) {
            continue;
        }
        let color = if index == shown { theme::BRIGHT } else { theme::FAINT };
        let title = RichText::new(panel.title()).size(14.0).color(color);
        let tab = ui.add(Button::new(title).frame_when_inactive(false));
        if index == shown {
            let stroke = Stroke::new(2.0, theme::ACCENT);
            ui.painter().hline(tab.rect.x_range().shrink(4.0), BAR_HEIGHT - 2.0, stroke);
        }
        if tab.clicked() {
            host.show_panel(panel.name());
        }
    }
    ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
        if ui.button("Close").on_hover_text("F1 opens and closes the editor").clicked() {
            host.close();
        }
        let is_paused = host.game.clocks.is_paused();
        if ui.add(Button::new("Pause game").selected(is_paused)).clicked() {
            host.game.clocks.set_paused(!is_paused);
        }
    });
}

fn notices(ui: &Ui, uncovered: Rect, panels: &mut [Box<dyn Panel>], host: &mut Host) {
    let lines = host.desk.notices().filter(|_| host.shown_panel() != Some("console"));
    let lines: Vec<_> = lines.map(|line| (line.text.clone(), line.tone)).collect();
    if lines.is_empty() && !panels.iter().any(|panel| panel.has_notice()) {
        return;
    }
    let width = (uncovered.width() - 20.0).clamp(NOTICE_WIDTHS[0], NOTICE_WIDTHS[1]);
    let width = width.min(host.picture_rect().width() - 40.0).max(1.0);
    let area = egui::Area::new("notices".into())
        .order(egui::Order::Foreground)
        .pivot(Align2::RIGHT_TOP)
        .fixed_pos(uncovered.right_top() + egui::vec2(-10.0, 10.0))
        .interactable(false)
        .fade_in(false);
    area.show(ui.ctx(), |ui| {
        ui.set_width(width);
        let boxed = |ui: &mut Ui, edge, contents: &mut dyn FnMut(&mut Ui)| {
            Frame::popup(ui.style()).stroke(Stroke::new(1.0, edge)).show(ui, |ui| {
                ui.take_available_width();
                contents(ui);
            });
        };
        for panel in panels.iter_mut().filter(|panel| panel.has_notice()) {
            boxed(ui, theme::FAULT, &mut |ui| panel.notice(ui, host));
        }
        for (text, tone) in &lines {
            let edge = if *tone == Tone::Fault { theme::FAULT } else { theme::EDGE };
            boxed(ui, edge, &mut |ui| drop(ui.label(text)));
        }
    });
}
