//! The forms of the graph as a whole, its roles, its events, a parameter and a layer.

use super::preview::Preview;
use super::{Desk, Selection, arrows, edits, nodes, state_form, transition_form};
use crate::widgets;
use crate::workspace::fields::{self, SIGN_WIDTH, Scale};
use bunraku::anim::graph::{Clock, Event, Graph, Layer, Role};
use egui::{Button, Ui};

pub(super) fn show(ui: &mut Ui, graph: &mut Graph, desk: &mut Desk, preview: &mut Preview) {
    match (desk.selection.clone(), graph.layers.get_mut(desk.layer)) {
        (Selection::Graph, _) => general(ui, graph, desk),
        (Selection::Roles, _) => roles(ui, graph, desk),
        (Selection::Events, _) => events(ui, &mut graph.events, desk),
        (Selection::Parameter(name), _) => parameter(ui, graph, &name, desk),
        (_, None) => fields::note(ui, "The graph has no layers."),
        (Selection::Layer, _) => layer(ui, &mut graph.layers, desk),
        (Selection::State(index), Some(layer)) => state_form::show(ui, layer, index, desk, preview),
        (Selection::Transition(index), Some(layer)) => {
            transition_form::show(ui, layer, index, desk);
        }
    }
}

fn general(ui: &mut Ui, graph: &mut Graph, desk: &mut Desk) {
    widgets::heading(ui, "The whole graph");
    widgets::row(ui, "Clock", |ui| {
        fields::choice(
            ui,
            &mut graph.clock,
            &[(Clock::Game, "Game time"), (Clock::Real, "Real time")],
        );
    });
    fields::optional_pick(ui, "Root joint", &mut graph.root, &desk.names.joints);
    fields::picks(ui, "Feet", "foot", &mut graph.feet, &desk.names.joints);
    fields::note(ui, "The root and the feet are found if left out.");
    widgets::heading(ui, "The game's own parameters");
    for (name, first) in &graph.parameters {
        if fields::line(ui, false, name, &format!("{first} at first")).clicked() {
            desk.selection = Selection::Parameter(name.clone());
        }
    }
    if ui.button("Add parameter").clicked() {
        let name = edits::free_name("parameter", |name| graph.parameters.contains_key(name));
        graph.parameters.insert(name.clone(), 0.0);
        desk.selection = Selection::Parameter(name);
    }
}

fn parameter(ui: &mut Ui, graph: &mut Graph, name: &str, desk: &mut Desk) {
    widgets::heading(ui, "Parameter");
    let is_free = |name: &str| {
        let is_word = !name.is_empty() && name.chars().all(|it| it.is_alphanumeric() || it == '_');
        is_word && desk.names.parameters.iter().all(|taken| taken != name)
    };
    let mut renamed = None;
    widgets::row(ui, "Name", |ui| {
        renamed = fields::name(ui, "Name", name, ui.available_width(), is_free);
    });
    if let Some(first) = graph.parameters.get_mut(name) {
        widgets::row(ui, "First value", |ui| fields::number(ui, "First value", first, fields::ANY));
    }
    if ui.button("Remove parameter").clicked() {
        graph.parameters.remove(name);
    } else if let Some(renamed) = renamed {
        edits::rename_parameter(graph, name, &renamed);
        desk.selection = Selection::Parameter(renamed);
    }
}

fn roles(ui: &mut Ui, graph: &mut Graph, desk: &mut Desk) {
    widgets::heading(ui, "Roles");
    if ui.checkbox(&mut graph.auto, "Build the base layer from roles").changed() && graph.auto {
        graph.layers.retain(|layer| layer.name != "base");
        desk.layer = 0;
        desk.canvas.fit();
    }
    if !graph.auto {
        return fields::note(
            ui,
            "Roles make a layer of locomotion and one-shots, in place of the layer \"base\".",
        );
    }
    fields::note(
        ui,
        "Each is found from the clips' names until you pick another. ⟲ finds it again.",
    );
    for role in Role::ALL {
        let (name, found) = (role.name(), role.find(desk.names.clips.iter().map(String::as_str)));
        let has_variants = matches!(role, Role::Death | Role::Hit | Role::Attack);
        let before = graph
            .roles
            .get(name)
            .cloned()
            .unwrap_or_else(|| found.into_iter().map(Into::into).collect());
        let mut clips = before.clone();
        ui.horizontal_top(|ui| {
            let width = ui.available_width() - SIGN_WIDTH;
            ui.vertical(|ui| {
                ui.set_width(width);
                if has_variants {
                    return fields::picks(ui, name, name, &mut clips, &desk.names.clips);
                }
                let mut first = clips.first().cloned();
                fields::optional_pick(ui, name, &mut first, &desk.names.clips);
                if first.as_ref() != clips.first() {
                    clips = first.into_iter().collect();
                }
            });
            if graph.roles.contains_key(name)
                && fields::sign(ui, "⟲", &format!("Find {name} by name"))
            {
                graph.roles.remove(name);
            }
        });
        if clips != before {
            graph.roles.insert(name.into(), clips);
        }
    }
}

fn events(ui: &mut Ui, events: &mut Vec<Event>, desk: &Desk) {
    widgets::heading(ui, "Events");
    fields::note(ui, "They can also be added and dragged on a clip's timeline.");
    let mut number = 0;
    events.retain_mut(|event| {
        number += 1;
        let row = ui.horizontal(|ui| {
            let label = |field: &str| format!("Event {number} {field}");
            if let Some(name) =
                fields::name(ui, &label("name"), &event.name, 76.0, |it| !it.is_empty())
            {
                event.name = name;
            }
            fields::pick(ui, &label("clip"), &mut event.clip, &desk.names.clips, SIGN_WIDTH + 68.0);
            ui.scope(|ui| {
                ui.spacing_mut().interact_size.x = 60.0;
                let length = desk.clip_length(&event.clip).unwrap_or(1e6);
                fields::number(ui, &label("time"), &mut event.time, Scale(0.0..=length, " s"));
            });
            !fields::sign(ui, "×", &format!("Remove event {number}"))
        });
        row.inner
    });
    let add = "Add event to…";
    let clip = fields::menu(ui, add, add, ui.available_width(), || desk.names.clips.clone());
    events.extend(clip.map(|clip| Event::new("event", clip, 0.0)));
}

/// Buttons that move an item of a list. Returns its index after that.
pub(super) fn reorder<T>(
    ui: &mut Ui,
    items: &mut [T],
    index: usize,
    [earlier, later]: [&str; 2],
) -> usize {
    let mut moved = index;
    for (label, to) in [(earlier, index.checked_sub(1)), (later, Some(index + 1))] {
        let to = to.filter(|to| *to < items.len());
        let is_clicked = ui.add_enabled(to.is_some(), Button::new(label)).clicked();
        moved = to.filter(|_| is_clicked).unwrap_or(moved);
    }
    items.swap(index, moved);
    moved
}

fn layer(ui: &mut Ui, layers: &mut Vec<Layer>, desk: &mut Desk) {
    widgets::heading(ui, "Layer");
    widgets::row(ui, "Name", |ui| {
        let is_free = |name: &str| !name.is_empty() && layers.iter().all(|it| it.name != name);
        if let Some(name) =
            fields::name(ui, "Name", &layers[desk.layer].name, ui.available_width(), is_free)
        {
            layers[desk.layer].name = name;
        }
    });
    let layer = &mut layers[desk.layer];
    widgets::row(ui, "Weight", |ui| {
        fields::number(ui, "Weight", &mut layer.weight, fields::SHARE);
        fields::flag(
            ui,
            &mut layer.additive,
            "Additive",
            "Adds each clip's change to the pose below",
        );
    });
    fields::optional_pick(ui, "Weight times", &mut layer.weight_parameter, &desk.names.parameters);
    mask(ui, layer, &desk.names.joints);
    let row = ui.horizontal(|ui| {
        desk.layer = reorder(ui, layers, desk.layer, ["Lower", "Raise"]);
        ui.button("Remove layer").clicked()
    });
    if row.inner {
        return drop(layers.remove(desk.layer));
    }
    let layer = &layers[desk.layer];
    ui.spacing_mut().item_spacing.y = 0.0;
    widgets::heading(ui, "States");
    for (index, state) in layer.states.iter().enumerate() {
        if fields::line(ui, false, &state.name, &nodes::content(state)).clicked() {
            desk.selection = Selection::State(index);
        }
    }
    widgets::heading(ui, "Transitions, in rank");
    transitions(ui, layer, 0..layer.transitions.len(), desk);
}

fn mask(ui: &mut Ui, layer: &mut Layer, joints: &[String]) {
    let before = layer.mask.clone().unwrap_or_default();
    let mut mask = before.clone();
    widgets::row(ui, "Mask", |ui| {
        ui.vertical(|ui| {
            mask.retain(|joint, weight| {
                let row = ui.horizontal(|ui| {
                    let stays = !fields::sign(ui, "×", &format!("Unmask {joint}"));
                    fields::number(ui, &format!("Mask {joint}"), weight, fields::SHARE);
                    ui.add(egui::Label::new(joint).truncate());
                    stays
                });
                row.inner
            });
            let unused = || joints.iter().filter(|it| !mask.contains_key(*it)).cloned().collect();
            let added = fields::menu(ui, "Add joint…", "Add joint…", ui.available_width(), unused);
            mask.extend(added.map(|joint| (joint, 1.0)));
            if !mask.is_empty() {
                fields::flag(
                    ui,
                    &mut layer.morphs,
                    "Morph weights too",
                    "A mask else leaves them alone",
                );
            }
        });
    });
    if mask != before {
        layer.mask = Some(mask).filter(|mask| !mask.is_empty());
    }
}

pub(super) fn transitions(
    ui: &mut Ui,
    layer: &Layer,
    indices: impl Iterator<Item = usize>,
    desk: &mut Desk,
) {
    ui.scope(|ui| {
        ui.spacing_mut().item_spacing.y = 0.0;
        for index in indices {
            let transition = &layer.transitions[index];
            if fields::line(ui, false, &arrows::title(transition), &arrows::summary(transition))
                .clicked()
            {
                desk.selection = Selection::Transition(index);
            }
        }
    });
}
