//! The row of one setting.

use super::name_of;
use crate::{
    Host, theme,
    widgets::{label_cell, named},
};
use bunraku::{Setting, SettingEffect, SettingKind};
use egui::{
    Button, ComboBox, DragValue, Response, RichText, Slider, SliderClamping, TextEdit, Ui, vec2,
};
use std::ops::RangeInclusive;

const NUMBER_WIDTH: f32 = 58.0;
const RESET_WIDTH: f32 = 20.0;
const UNIT_WIDTH: f32 = 46.0;

/// The key and the value of a change that is not finished: a text that is being typed, or a drag
/// of something that would be rebuilt at each step of the way.
pub(super) type Draft = Option<(String, String)>;

/// What the player did to a row's controls.
#[derive(Default)]
struct Edit {
    value: Option<String>,
    is_under_way: bool,
}

pub(super) fn show(ui: &mut Ui, setting: &Setting, draft: &mut Draft, host: &mut Host) {
    let key = setting.key.as_str();
    let drafted = draft.take_if(|(other, _)| other == key).map(|(_, value)| value);
    let (mut edit, mut resets) = (Edit::default(), false);
    let row = |ui: &mut Ui| {
        let is_changed = setting.value != setting.default;
        let name = match (setting.effect, setting.unit) {
            (SettingEffect::Live, _) | (_, "") => name_of(setting),
            // The column of units tells the cost instead.
            (_, unit) => format!("{}, {}", name_of(setting), symbol(unit)),
        };
        let color = if is_changed { theme::ACCENT } else { theme::TEXT };
        label_cell(ui, RichText::new(name).color(color)).on_hover_ui(|ui| explain(ui, setting));

        let width = ui.available_width() - RESET_WIDTH - UNIT_WIDTH - 2.0 * gap(ui);
        let (end, value) = (ui.cursor().left() + width, drafted.as_ref().unwrap_or(&setting.value));
        controls(ui, setting, value, width, &mut edit);
        ui.add_space((end + gap(ui) - ui.cursor().left()).max(0.0));
        note(ui, setting);
        if is_changed {
            let reset = ui.add_sized([RESET_WIDTH, 20.0], Button::new("⟲").frame(false));
            let reset = named(reset, &format!("reset {key}"));
            resets = reset.on_hover_text(format!("Back to {:?}", setting.default)).clicked();
        }
    };
    ui.push_id(key, |ui| ui.horizontal(row));

    // A colour is dragged in a popup, and not on its row's own controls.
    let is_picking = matches!(setting.kind, SettingKind::Color { .. });
    edit.is_under_way |= is_picking && ui.input(|it| it.pointer.any_down());
    let waits = setting.effect != SettingEffect::Live || setting.kind == SettingKind::Text;
    match edit.value.or(drafted) {
        Some(value) if waits && edit.is_under_way => *draft = Some((key.into(), value)),
        Some(value) if value != setting.value => host.set(key, &value),
        _ => {}
    }
    if resets && let Err(error) = host.game.settings.reset(key) {
        host.warn(error);
    }
}

fn controls(ui: &mut Ui, setting: &Setting, value: &str, width: f32, edit: &mut Edit) {
    let key = setting.key.as_str();
    match setting.kind {
        SettingKind::Number { min, max } => {
            number(ui, setting, value, widen(min)..=widen(max), width, edit);
        }
        SettingKind::Integer { min, max } => {
            number(ui, setting, value, min.into()..=max.into(), width, edit);
        }
        SettingKind::Vector { min, max } | SettingKind::Color { min, max } => {
            vector(ui, setting, value, widen(min)..=widen(max), width, edit);
        }
        SettingKind::Toggle => {
            let mut is_on = value == "true";
            edit.note(&named(ui.checkbox(&mut is_on, ""), key), is_on);
        }
        SettingKind::Choice { ref names } => {
            let menu = ComboBox::from_id_salt(key).selected_text(value).width(width).truncate();
            let menu = menu.show_ui(ui, |ui| {
                let picked =
                    names.iter().filter(|it| ui.selectable_label(**it == value, **it).clicked());
                edit.value = picked.last().map(|name| (*name).into());
            });
            named(menu.response, key);
        }
        _ => {
            let mut text = value.to_owned();
            let field = ui.add_sized([width, 20.0], TextEdit::singleline(&mut text));
            let is_cancelled =
                field.lost_focus() && ui.input(|it| it.key_pressed(egui::Key::Escape));
            edit.is_under_way = field.has_focus();
            edit.note(&named(field, key), text);
            if is_cancelled {
                edit.value = Some(setting.value.clone());
            }
        }
    }
}

fn number(
    ui: &mut Ui,
    setting: &Setting,
    value: &str,
    range: RangeInclusive<f64>,
    width: f32,
    edit: &mut Edit,
) {
    let is_whole = matches!(setting.kind, SettingKind::Integer { .. });
    let (mut number, usual) = (parse(value), parse(&setting.default));
    // On an even scale, the usual value of such a range would be within a few pixels of its end.
    let is_logarithmic =
        *range.start() >= 0.0 && *range.end() >= 15.0 * if usual > 0.0 { usual } else { 4.0 };
    let least = if is_whole {
        1.0
    } else if usual > 0.0 {
        usual / 100.0
    } else {
        range.end() / 1e6
    };
    ui.spacing_mut().slider_width = (width - NUMBER_WIDTH - gap(ui)).max(20.0);
    let slider = Slider::new(&mut number, range.clone())
        .show_value(false)
        .clamping(SliderClamping::Edits)
        .logarithmic(is_logarithmic)
        .smallest_positive(least);
    let slider = named(ui.add(if is_whole { slider.integer() } else { slider }), &setting.key);
    let field = number_field(ui, &mut number, range, is_whole, NUMBER_WIDTH);
    let field = named(field, &format!("{} value", setting.key));
    edit.note(&slider.union(field), if is_whole { number.round() } else { number });
}

fn vector(
    ui: &mut Ui,
    setting: &Setting,
    value: &str,
    range: RangeInclusive<f64>,
    mut width: f32,
    edit: &mut Edit,
) {
    let mut numbers = [0.0; 3];
    numbers.iter_mut().zip(value.split(',')).for_each(|(number, text)| *number = parse(text));
    let text = |[x, y, z]: [f64; 3]| format!("{x},{y},{z}");
    let is_color = matches!(setting.kind, SettingKind::Color { .. });
    ui.spacing_mut().item_spacing.x /= 2.0;
    if is_color {
        // The picker sets the hue of a colour that is brighter than white, and keeps its strength.
        // That is held through a drag, or each run would dim what the last one left.
        let (id, now) = (ui.id().with("strength"), numbers.into_iter().fold(1.0, f64::max));
        let is_dragged = ui.input(|it| it.pointer.any_down() || it.pointer.any_released());
        let strength = ui.data(|it| it.get_temp(id)).filter(|_| is_dragged).unwrap_or(now);
        ui.data_mut(|it| it.insert_temp(id, strength));
        let mut rgb = numbers.map(|it| (it / strength) as f32);
        ui.spacing_mut().interact_size.x = 22.0;
        let picker = named(ui.color_edit_button_rgb(&mut rgb), &setting.key);
        let picked =
            rgb.map(|it| rounded(f64::from(it) * strength).clamp(*range.start(), *range.end()));
        edit.note(&picker, text(picked));
        width -= picker.rect.width() + gap(ui);
    }
    let width = (width - 2.0 * gap(ui)) / 3.0;
    for (index, name) in if is_color { "rgb" } else { "xyz" }.chars().enumerate() {
        let field = number_field(ui, &mut numbers[index], range.clone(), false, width);
        edit.note(&named(field, &format!("{} {name}", setting.key)), text(numbers));
    }
    ui.spacing_mut().item_spacing.x *= 2.0;
}

/// It shows four digits, and a number that is only looked at keeps the others.
fn number_field(
    ui: &mut Ui,
    number: &mut f64,
    range: RangeInclusive<f64>,
    is_whole: bool,
    width: f32,
) -> Response {
    let before = *number;
    let shown = |number: f64| if is_whole { number.round() } else { rounded(number) };
    let speed = ((range.end() - range.start()) / 400.0).min(before.abs().max(1.0) / 100.0);
    let field = DragValue::new(number)
        .range(range)
        .clamp_existing_to_range(false)
        .update_while_editing(false)
        .speed(if is_whole { speed.max(0.1) } else { speed })
        .custom_formatter(|number, _| shown(number).to_string())
        .custom_parser(|text| {
            let typed = text.trim().parse().ok().filter(|typed: &f64| typed.is_finite());
            typed.map(|typed| if typed == shown(before) { before } else { typed })
        });
    ui.spacing_mut().button_padding.x = 2.0;
    ui.add_sized([width, 20.0], if is_whole { field.max_decimals(0) } else { field })
}

/// The unit, or what a change costs.
fn note(ui: &mut Ui, setting: &Setting) {
    let (text, color) = match setting.effect {
        SettingEffect::Live => (symbol(setting.unit), theme::FAINT),
        SettingEffect::Rebuilds => ("rebuilds".into(), theme::WARNING),
        _ => ("restart".into(), theme::WARNING),
    };
    let size = vec2(UNIT_WIDTH, 20.0);
    ui.allocate_ui_with_layout(size, egui::Layout::left_to_right(egui::Align::Center), |ui| {
        ui.set_min_size(size);
        let label = egui::Label::new(RichText::new(text).small().color(color)).truncate();
        ui.add(label).on_hover_ui(|ui| explain(ui, setting));
    });
}

/// A unit, short enough for its column.
fn symbol(unit: &str) -> String {
    const SYMBOLS: [(&str, &str); 9] = [
        (" a second", "/s"),
        ("per square metre", "/m²"),
        ("per metre", "/m"),
        ("metres", "m"),
        ("seconds", "s"),
        ("radians", "rad"),
        ("degrees", "°"),
        ("newton", "N"),
        ("pixels", "px"),
    ];
    SYMBOLS.iter().fold(unit.into(), |unit, (words, symbol)| unit.replace(words, symbol))
}

fn explain(ui: &mut Ui, setting: &Setting) {
    ui.label(RichText::new(&setting.key).monospace().color(theme::BRIGHT));
    if !setting.about.is_empty() {
        ui.label(setting.about);
    }
    ui.weak(format!("Takes {}. The scene's own is {:?}.", setting.accepts, setting.default));
    let cost = match setting.effect {
        SettingEffect::Live => return,
        SettingEffect::Rebuilds => "A change makes something anew, which may take a moment.",
        _ => "A change shows when the scene starts again.",
    };
    ui.colored_label(theme::WARNING, cost);
}

impl Edit {
    fn note(&mut self, response: &Response, value: impl ToString) {
        self.is_under_way |= response.is_pointer_button_down_on();
        if response.changed() {
            self.value = Some(value.to_string());
        }
    }
}

fn gap(ui: &Ui) -> f32 {
    ui.spacing().item_spacing.x
}

fn parse(text: &str) -> f64 {
    text.parse().unwrap_or(0.0)
}

/// The number that it was written as, so that 0.1 stays 0.1.
fn widen(number: f32) -> f64 {
    parse(&number.to_string())
}

/// To four digits, or to a whole number if it has more.
fn rounded(number: f64) -> f64 {
    if number.abs() >= 1e3 { number.round() } else { parse(&format!("{number:.3e}")) }
}
