//! The controls of the playing graph: its parameters, its triggers and its pace.

use super::preview::Preview;
use crate::workspace::fields::{self, Scale};
use crate::{theme, widgets};
use bunraku::anim::graph::{Comparison, Graph};
use egui::{Button, Label, RichText, ScrollArea, Slider, SliderClamping, Ui, vec2};
use std::collections::{BTreeMap, BTreeSet};

const LABEL_WIDTH: f32 = 92.0;
const NUMBER_WIDTH: f32 = 62.0;

pub(super) fn show(ui: &mut Ui, graph: &Graph, preview: &mut Preview) {
    ui.add_space(4.0);
    ui.horizontal_wrapped(|ui| transport(ui, preview));
    ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
        let transitions = graph.layers.iter().flat_map(|layer| &layer.transitions);
        let triggers: BTreeSet<_> = transitions.filter_map(|it| it.trigger.as_ref()).collect();
        if !triggers.is_empty() {
            widgets::heading(ui, "Triggers");
            ui.horizontal_wrapped(|ui| {
                triggers.into_iter().for_each(|it| trigger(ui, it, preview));
            });
        }
        widgets::heading(ui, "Parameters");
        let (flags, numbers): (Vec<_>, Vec<_>) =
            reaches(graph, preview).into_iter().partition(|it| it.1.is_none());
        if flags.is_empty() && numbers.is_empty() {
            fields::note(ui, "The graph reads none.");
        }
        for (name, reach) in numbers {
            ui.horizontal(|ui| slider(ui, name, reach.unwrap_or_default(), preview));
        }
        ui.horizontal_wrapped(|ui| {
            for (name, _) in flags {
                let mut is_on = preview.parameter(name).is_some_and(|value| value != 0.0);
                if widgets::named(ui.checkbox(&mut is_on, name), &format!("Drive {name}")).changed()
                {
                    preview.set(name, f32::from(is_on));
                }
            }
        });
        if !graph.events.is_empty() {
            ui.horizontal_wrapped(|ui| {
                fields::note(ui, "Events heard:");
                for (name, glow) in preview.heard() {
                    ui.label(
                        RichText::new(name).color(theme::FAINT.lerp_to_gamma(theme::GOOD, glow)),
                    );
                }
            });
        }
    });
}

fn transport(ui: &mut Ui, preview: &mut Preview) {
    if fields::sign(ui, "⏮", "Restart") {
        preview.take_over().reset();
    }
    let (sign, label) = if preview.is_paused { ("▶", "Play") } else { ("⏸", "Pause") };
    if fields::sign(ui, sign, label) {
        preview.take_over();
        preview.is_paused ^= true;
    }
    if fields::sign(ui, "⏩", "A step on") {
        preview.step();
        preview.is_paused = true;
    }
    fields::number(ui, "Pace", &mut preview.speed, Scale(0.0..=4.0, " ×"));
    if let Some(mut is_following) = preview.is_following() {
        let about = "Shows what the game's character plays. An edit or any control here ends that.";
        if ui.checkbox(&mut is_following, "Follow game").on_hover_text(about).changed() {
            preview.set_following(is_following);
        }
    }
}

fn trigger(ui: &mut Ui, name: &str, preview: &mut Preview) {
    let button = ui.add(Button::new(format!("⚡{name}")));
    if widgets::named(button, &format!("Fire {name}")).clicked() {
        let animator = preview.take_over();
        animator.graph().trigger(name).into_iter().for_each(|it| animator.trigger(it));
    }
}

fn slider(ui: &mut Ui, name: &str, [least, most]: [f32; 2], preview: &mut Preview) {
    let Some(before) = preview.parameter(name) else { return fields::note(ui, name) };
    let mut value = before;
    ui.allocate_ui(vec2(LABEL_WIDTH, ui.spacing().interact_size.y), |ui| {
        ui.set_min_width(LABEL_WIDTH);
        ui.add(Label::new(name).truncate());
    });
    ui.spacing_mut().slider_width = (ui.available_width() - NUMBER_WIDTH).max(30.0);
    let slider =
        Slider::new(&mut value, least..=most).show_value(false).clamping(SliderClamping::Never);
    widgets::named(ui.add(slider.trailing_fill(least == 0.0)), &format!("Drive {name}"));
    fields::number(ui, &format!("Value of {name}"), &mut value, fields::ANY);
    if value != before {
        preview.set(name, value);
    }
}

/// Each parameter that the graph declares or reads, with a range that passes all the values that
/// matter to it. One that is only on or off has none.
fn reaches<'a>(graph: &'a Graph, preview: &Preview) -> BTreeMap<&'a str, Option<[f32; 2]>> {
    let mut all: BTreeMap<_, Option<[f32; 2]>> = BTreeMap::new();
    let mut note = |name: &'a str, value: Option<f32>| {
        let reach = all.entry(name).or_default();
        if let Some(value) = value.filter(|it| it.is_finite()) {
            let [least, most] = reach.get_or_insert([0.0, 1.0]);
            let past = if value.abs() < 1.0 {
                value.signum()
            } else {
                (2.5 * value.abs()).ceil().copysign(value) / 2.0
            };
            let past = if value == 0.0 || value.abs() == 1.0 { value } else { past };
            (*least, *most) = (least.min(past), most.max(past));
        }
    };
    for layer in &graph.layers {
        layer.weight_parameter.iter().for_each(|name| note(name, Some(1.0)));
        for test in layer.transitions.iter().flat_map(|it| &it.when) {
            let is_flag = test.value == 0.0
                && matches!(test.comparison, Comparison::Equal | Comparison::Unequal);
            // A threshold of exactly 1 must be passed, and not only reached.
            note(&test.parameter, (!is_flag).then_some(test.value * 1.001));
            note(&test.parameter, test.absolute.then_some(-test.value * 1.001));
        }
        for state in &layer.states {
            state.rate_parameter.iter().for_each(|name| note(name, Some(1.6)));
            if state.gait {
                note("speed", Some(1.6));
            }
            let id = preview.state(&layer.name, &state.name);
            for place in id.map_or(&[][..], |id| preview.animator().graph().blend_places(id)) {
                state
                    .blend
                    .iter()
                    .zip(place.to_array())
                    .for_each(|(name, at)| note(name, Some(at)));
            }
        }
    }
    for (name, first) in &graph.parameters {
        all.entry(name).or_insert(Some([first.min(0.0), first.max(1.0)]));
    }
    all
}
