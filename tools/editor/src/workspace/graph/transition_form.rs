//! The form of a transition.

use super::{Desk, Selection, arrows, forms};
use crate::widgets;
use crate::workspace::fields::{self, SIGN_WIDTH, Scale};
use bunraku::anim::graph::{Blend, Comparison, Condition, Layer};
use egui::Ui;

const COMPARISONS: [Comparison; 6] = [
    Comparison::Greater,
    Comparison::AtLeast,
    Comparison::Less,
    Comparison::AtMost,
    Comparison::Equal,
    Comparison::Unequal,
];

pub(super) fn show(ui: &mut Ui, layer: &mut Layer, index: usize, desk: &mut Desk) {
    let states: Vec<_> = layer.states.iter().map(|state| state.name.clone()).collect();
    let (count, transition) = (layer.transitions.len(), &mut layer.transitions[index]);
    widgets::heading(ui, &format!("Transition: {}", arrows::title(transition)));
    let from = if transition.from.is_empty() { "From any state" } else { "From" };
    fields::picks(ui, from, "source", &mut transition.from, &states);
    widgets::row(ui, "To", |ui| fields::pick(ui, "To", &mut transition.to, &states, 0.0));

    widgets::heading(ui, "Taken when all of these hold");
    widgets::row(ui, "Trigger", |ui| {
        let current = transition.trigger.as_deref().unwrap_or_default();
        if let Some(name) = fields::name(ui, "Trigger", current, ui.available_width(), |_| true) {
            transition.trigger = Some(name).filter(|name| !name.is_empty());
        }
    });
    let cycles = Scale(0.0..=1e6, " cycles");
    fields::optional_number(
        ui,
        "Exit time",
        &mut transition.exit_time,
        (1.0, "at any time"),
        cycles,
    );
    conditions(ui, &mut transition.when, &desk.names.parameters);

    widgets::heading(ui, "Joining the poses");
    widgets::row(ui, "Duration", |ui| {
        fields::number(ui, "Duration", &mut transition.duration, fields::SECONDS);
    });
    widgets::row(ui, "Blend", |ui| {
        let blends = [(Blend::Crossfade, "Crossfade"), (Blend::Inertialize, "Inertialize")];
        fields::choice(ui, &mut transition.blend, &blends);
    });

    widgets::heading(ui, &format!("Rank {} of {count}", index + 1));
    fields::note(ui, "Of those that are ready, the first is taken.");
    ui.horizontal(|ui| {
        let index = forms::reorder(ui, &mut layer.transitions, index, ["Earlier", "Later"]);
        desk.selection = Selection::Transition(index);
        if ui.button("Remove transition").clicked() {
            layer.transitions.remove(index);
            desk.selection = Selection::Layer;
        }
    });
}

fn conditions(ui: &mut Ui, conditions: &mut Vec<Condition>, parameters: &[String]) {
    let mut number = 0;
    conditions.retain_mut(|condition| {
        number += 1;
        let label = |field: &str| format!("Condition {number} {field}");
        let row = ui.horizontal(|ui| {
            ui.spacing_mut().item_spacing.x = 4.0;
            fields::pick(
                ui,
                &label("parameter"),
                &mut condition.parameter,
                parameters,
                SIGN_WIDTH + 142.0,
            );
            let size = ui
                .toggle_value(&mut condition.absolute, "|x|")
                .on_hover_text("Drops its sign first");
            widgets::named(size, &label("size"));
            let symbols = || COMPARISONS.iter().map(ToString::to_string).collect();
            let symbol =
                fields::menu(ui, &label("test"), &condition.comparison.to_string(), 52.0, symbols);
            let picked = COMPARISONS.into_iter().find(|it| Some(it.to_string()) == symbol);
            condition.comparison = picked.unwrap_or(condition.comparison);
            ui.scope(|ui| {
                ui.spacing_mut().interact_size.x = 52.0;
                fields::number(ui, &label("value"), &mut condition.value, fields::ANY);
            });
            !fields::sign(ui, "×", &format!("Remove condition {number}"))
        });
        row.inner
    });
    let add = "Add condition on…";
    let parameter = fields::menu(ui, add, add, ui.available_width(), || parameters.to_vec());
    conditions.extend(parameter.map(|name| match name.as_str() {
        "grounded" | "crouched" => Condition::on(name),
        _ => Condition::above(name, 0.5),
    }));
}
