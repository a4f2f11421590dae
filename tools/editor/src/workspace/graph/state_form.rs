//! The form of a state.

use super::preview::Preview;
use super::{Desk, Selection, blend, edits, forms};
use crate::widgets;
use crate::workspace::fields::{self, Scale};
use bunraku::anim::graph::{Layer, RootMode, State};
use egui::{Button, Ui};

pub(super) fn show(
    ui: &mut Ui,
    layer: &mut Layer,
    index: usize,
    desk: &mut Desk,
    preview: &mut Preview,
) {
    widgets::heading(ui, "State");
    widgets::row(ui, "Name", |ui| {
        let is_free = |name: &str| !name.is_empty() && !edits::has_state(layer, name);
        if let Some(name) =
            fields::name(ui, "Name", &layer.states[index].name, ui.available_width(), is_free)
        {
            edits::rename_state(layer, index, &name);
        }
    });
    let (mut is_first, mut is_removed) = (false, false);
    ui.horizontal(|ui| {
        if ui.button("Play now").on_hover_text("Or double-click it in the diagram").clicked() {
            preview.enter(&layer.name, &layer.states[index].name);
        }
        is_first = ui.add_enabled(index > 0, Button::new("Start here")).clicked();
        is_removed = ui.button("Remove state").clicked();
    });
    content(ui, &layer.name, &mut layer.states[index], desk, preview);
    playback(ui, &mut layer.states[index], layer.additive, desk);
    links(ui, layer, index, desk);
    if is_first {
        edits::make_first(layer, index);
        desk.selection = Selection::State(0);
    } else if is_removed {
        edits::remove_state(layer, index);
        desk.selection = Selection::Layer;
    }
}

fn content(ui: &mut Ui, layer: &str, state: &mut State, desk: &Desk, preview: &mut Preview) {
    let before = if state.points.is_empty() { state.blend.len() } else { state.blend.len().max(1) };
    let mut dimensions = before;
    widgets::row(ui, "Plays", |ui| {
        fields::choice(ui, &mut dimensions, &[(0, "Clip"), (1, "1D blend"), (2, "2D blend")]);
    });
    if dimensions != before {
        edits::set_dimensions(state, dimensions);
    }
    if dimensions == 0 || !state.clips.is_empty() {
        fields::picks(ui, "Clips", "clip", &mut state.clips, &desk.names.clips);
    }
    if dimensions > 0 {
        blend::show(ui, layer, state, desk, preview);
    }
}

fn playback(ui: &mut Ui, state: &mut State, is_additive: bool, desk: &Desk) {
    widgets::heading(ui, "Playback");
    ui.horizontal_wrapped(|ui| {
        fields::flag(ui, &mut state.once, "Once", "Stops on its last frame");
        fields::flag(
            ui,
            &mut state.gait,
            "Gait",
            "Keeps pace with the speed, so that planted feet hold still",
        );
        fields::flag(ui, &mut state.terminal, "Terminal", "Only a restart leaves it");
        fields::flag(
            ui,
            &mut state.random_start,
            "Random start",
            "So that a crowd is not in unison",
        );
    });
    widgets::row(ui, "Rate", |ui| {
        fields::number(ui, "Rate", &mut state.rate, Scale(-1e6..=1e6, " ×"));
    });
    fields::optional_pick(ui, "Rate times", &mut state.rate_parameter, &desk.names.parameters);
    fields::optional_number(
        ui,
        "Start",
        &mut state.start,
        (0.0, "at its beginning"),
        fields::SHARE,
    );
    if state.gait && state.points.is_empty() || state.speed.is_some() {
        fields::optional_number(
            ui,
            "Ground speed",
            &mut state.speed,
            (1.0, "measured"),
            blend::SPEED,
        );
    }
    widgets::row(ui, "Root motion", |ui| {
        let modes = [
            (RootMode::Off, "Off"),
            (RootMode::Travel, "Travel"),
            (RootMode::TravelAndTurn, "And turn"),
        ];
        fields::choice(ui, &mut state.root_motion, &modes);
    });
    if is_additive || state.reference.is_some() {
        fields::optional_pick(ui, "Reference", &mut state.reference, &desk.names.clips);
    }
}

fn links(ui: &mut Ui, layer: &mut Layer, index: usize, desk: &mut Desk) {
    widgets::heading(ui, "Transitions");
    let name = &layer.states[index].name;
    let touches = |it: &usize| {
        layer.transitions[*it].to == *name || layer.transitions[*it].from.contains(name)
    };
    forms::transitions(ui, layer, (0..layer.transitions.len()).filter(touches), desk);
    ui.horizontal(|ui| {
        let is_from_any = ui.button("Add from any state").clicked();
        let names = || layer.states.iter().map(|state| state.name.clone()).collect();
        let to = fields::menu(ui, "Add to…", "Add to…", ui.available_width(), names);
        let to = to.and_then(|to| layer.states.iter().position(|state| state.name == to));
        if let Some((from, to)) =
            to.map(|to| (Some(index), to)).or(is_from_any.then_some((None, index)))
        {
            desk.selection = Selection::Transition(edits::add_transition(layer, from, to));
        }
    });
}
