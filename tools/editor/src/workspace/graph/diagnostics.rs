//! The faults of a graph, each with its repair and a way to its place.

use super::{Desk, Selection};
use crate::theme;
use crate::workspace::fields;
use bunraku::anim::graph::{Fault, Graph, Layer, Severity};
use egui::text::LayoutJob;
use egui::{FontId, Label, Response, ScrollArea, Sense, TextFormat, TextStyle, Ui};

const MOST_LISTED: usize = 100;

pub(super) fn show(ui: &mut Ui, graph: &Graph, desk: &mut Desk) {
    let (errors, warnings): (Vec<_>, Vec<_>) = desk.faults.iter().partition(|it| is_error(it));
    ui.add_space(4.0);
    ui.horizontal(|ui| {
        if desk.faults.is_empty() {
            ui.colored_label(theme::GOOD, "✔ No faults");
        }
        for (faults, noun, color) in
            [(&errors, "error", theme::FAULT), (&warnings, "warning", theme::WARNING)]
        {
            if !faults.is_empty() {
                ui.colored_label(color, fields::count(faults.len(), noun));
            }
        }
        if !errors.is_empty() {
            fields::note(ui, "The last graph that had none plays on.");
        }
    });
    let mut place = None;
    let height = (46.0 * desk.faults.len() as f32).min(120.0);
    let list = ScrollArea::vertical().min_scrolled_height(height).max_height(height);
    list.auto_shrink(false).show(ui, |ui| {
        for fault in errors.iter().chain(&warnings).take(MOST_LISTED) {
            if entry(ui, fault).on_hover_cursor(egui::CursorIcon::PointingHand).clicked() {
                place = Some(locate(graph, &fault.path));
            }
        }
    });
    if let Some((layer, selection)) = place {
        (desk.layer, desk.selection) = (layer.unwrap_or(desk.layer), selection);
    }
}

/// Its place and problem, and its repair below them.
pub(super) fn entry(ui: &mut Ui, fault: &Fault) -> Response {
    let (font, mut job) = (TextStyle::Body.resolve(ui.style()), LayoutJob::default());
    let color = if is_error(fault) { theme::FAULT } else { theme::WARNING };
    let format = |font: &FontId, color| TextFormat {
        valign: egui::Align::Center,
        ..TextFormat::simple(font.clone(), color)
    };
    if !fault.path.is_empty() {
        job.append(
            &format!("{}: ", fault.path),
            0.0,
            format(&FontId::monospace(font.size - 2.0), color),
        );
    }
    job.append(&fault.problem, 0.0, format(&font, ui.visuals().strong_text_color()));
    job.append(
        &format!("\nRepair: {}", fault.repair),
        0.0,
        format(&font, ui.visuals().text_color()),
    );
    ui.add(Label::new(job).sense(Sense::CLICK))
}

fn is_error(fault: &Fault) -> bool {
    fault.severity == Severity::Error
}

fn layer_path(layer: &Layer) -> String {
    format!("layers[{:?}]", layer.name)
}

fn state_path(layer: &Layer, state: &str) -> String {
    format!("{}.states[{state:?}]", layer_path(layer))
}

fn transition_path(layer: &Layer, transition: usize) -> String {
    format!("{}.transitions[{transition}]", layer_path(layer))
}

fn fails(desk: &Desk, path: impl Fn() -> String) -> bool {
    desk.faults
        .iter()
        .filter(|it| is_error(it))
        .take(MOST_LISTED)
        .any(|it| it.path.starts_with(&path()))
}

pub(super) fn fails_state(desk: &Desk, layer: &Layer, state: &str) -> bool {
    fails(desk, || state_path(layer, state))
}

pub(super) fn fails_transition(desk: &Desk, layer: &Layer, transition: usize) -> bool {
    fails(desk, || transition_path(layer, transition))
}

/// The layer and the form that a fault's path leads to.
fn locate(graph: &Graph, path: &str) -> (Option<usize>, Selection) {
    let Some(index) = graph.layers.iter().position(|it| path.starts_with(&layer_path(it))) else {
        let page = match path.split(['.', '[']).next() {
            Some("events") => Selection::Events,
            Some("roles" | "auto") => Selection::Roles,
            Some("layers") => Selection::Layer,
            _ => Selection::Graph,
        };
        return (None, page);
    };
    let layer = &graph.layers[index];
    let state = layer.states.iter().position(|it| path.starts_with(&state_path(layer, &it.name)));
    let transition =
        (0..layer.transitions.len()).find(|it| path.starts_with(&transition_path(layer, *it)));
    let selection = state.map(Selection::State).or(transition.map(Selection::Transition));
    (Some(index), selection.unwrap_or(Selection::Layer))
}
