//! The small controls that the workspace's views are made of. Each has a label that names it.

use crate::{theme, widgets};
use egui::text::{LayoutJob, TextWrapping};
use egui::{
    Align2, Button, Color32, ComboBox, DragValue, FontId, Galley, Painter, PopupCloseBehavior,
    Response, RichText, ScrollArea, Sense, TextEdit, TextStyle, Ui, vec2,
};
use std::ops::RangeInclusive;
use std::path::Path;
use std::sync::Arc;

/// A longer menu than this can be searched.
const SHORT_MENU: usize = 12;
const MOST_MENU_LINES: usize = 300;
const LINE_HEIGHT: f32 = 20.0;
/// The room that a row leaves for a button of one sign.
pub(super) const SIGN_WIDTH: f32 = 34.0;
const NONE: &str = "(none)";

pub(super) fn file_name(path: &Path) -> String {
    path.file_name().unwrap_or(path.as_os_str()).to_string_lossy().into_owned()
}

/// Names a control that is painted by hand. It takes no focus, so egui does not record its place.
pub(super) fn painted(response: Response, name: &str) -> Response {
    let egui::Rect { min, max } = response.rect;
    let bounds = egui::accesskit::Rect::new(min.x.into(), min.y.into(), max.x.into(), max.y.into());
    response.ctx.accesskit_node_builder(response.id, |node| node.set_bounds(bounds));
    widgets::named(response, name)
}

/// As [`painted`], for one that shows a number.
pub(super) fn gauge(response: Response, name: &str, value: f32) -> Response {
    response.ctx.accesskit_node_builder(response.id, |node| node.set_numeric_value(value.into()));
    painted(response, name)
}

/// Fills a panel with contents that cannot widen it. Rows that take all the width that is left would
/// else let any excess grow with each frame.
pub(super) fn contained<T>(ui: &mut Ui, contents: impl FnOnce(&mut Ui) -> T) -> T {
    let (_, rect) = ui.allocate_space(ui.available_size());
    contents(&mut ui.new_child(egui::UiBuilder::new().max_rect(rect)))
}

pub(super) fn note(ui: &mut Ui, text: impl Into<String>) {
    ui.label(RichText::new(text).color(theme::FAINT));
}

pub(super) fn waiting(ui: &mut Ui, text: &str) {
    ui.horizontal(|ui| {
        ui.spinner();
        note(ui, text);
    });
}

/// One line of text, cut short at `width`.
pub(super) fn fitted(
    painter: &Painter,
    text: &str,
    size: f32,
    color: Color32,
    width: f32,
) -> Arc<Galley> {
    let mut job = LayoutJob::simple_singleline(text.into(), FontId::proportional(size), color);
    job.wrap = TextWrapping::truncate_at_width(width.max(1.0));
    painter.layout_job(job)
}

/// A line of a list, as wide as there is room, with a remark at its right.
pub(super) fn line(ui: &mut Ui, is_chosen: bool, text: &str, remark: &str) -> Response {
    indented_line(ui, 0.0, is_chosen, text, remark)
}

pub(super) fn indented_line(
    ui: &mut Ui,
    indent: f32,
    is_chosen: bool,
    text: &str,
    remark: &str,
) -> Response {
    let size = vec2(ui.available_width(), LINE_HEIGHT);
    let (rect, response) = ui.allocate_exact_size(size, Sense::CLICK);
    if ui.is_rect_visible(rect) {
        let (painter, visuals) = (ui.painter(), ui.visuals());
        if is_chosen {
            painter.rect_filled(rect, 3.0, visuals.selection.bg_fill);
        } else if response.hovered() {
            painter.rect_filled(rect, 3.0, visuals.widgets.hovered.weak_bg_fill);
        }
        let (inner, size) =
            (rect.shrink2(vec2(6.0, 0.0)), TextStyle::Body.resolve(ui.style()).size);
        let strong = visuals.strong_text_color();
        let (color, faint) =
            if is_chosen { (strong, strong) } else { (visuals.text_color(), theme::FAINT) };
        let text = fitted(painter, text, size, color, inner.width() - indent - 40.0);
        let room = inner.width() - indent - text.size().x - 10.0;
        let remark = fitted(painter, remark, size - 1.0, faint, room);
        let left =
            Align2::LEFT_CENTER.anchor_size(inner.left_center() + vec2(indent, 0.0), text.size());
        let right = Align2::RIGHT_CENTER.anchor_size(inner.right_center(), remark.size());
        painter.galley(left.min, text, color);
        painter.galley(right.min, remark, faint);
    }
    painted(response, text)
}

/// Buttons that share the whole width. Returns whether one was clicked.
pub(super) fn tabs<T: PartialEq + Clone>(ui: &mut Ui, value: &mut T, tabs: &[(T, &str)]) -> bool {
    let (count, gap) = (tabs.len() as f32, ui.spacing().item_spacing.x);
    let size = vec2(((ui.available_width() - gap * (count - 1.0)) / count).floor(), 22.0);
    let mut is_clicked = false;
    ui.horizontal(|ui| {
        for (tab, label) in tabs {
            if ui.add_sized(size, Button::new(*label).selected(value == tab)).clicked() {
                (*value, is_clicked) = (tab.clone(), true);
            }
        }
    });
    is_clicked
}

/// A few choices side by side.
pub(super) fn choice<T: PartialEq + Copy>(ui: &mut Ui, value: &mut T, choices: &[(T, &str)]) {
    for (choice, label) in choices {
        ui.selectable_value(value, *choice, *label);
    }
}

/// A search box. Returns the test of a name against what is in it.
pub(super) fn search(ui: &mut Ui, label: &str) -> impl Fn(&str) -> bool + use<> {
    let id = ui.id().with(label);
    let mut text: String = ui.data(|data| data.get_temp(id)).unwrap_or_default();
    let field =
        TextEdit::singleline(&mut text).hint_text(label).desired_width(ui.available_width());
    widgets::named(ui.add(field), label);
    let wanted = text.trim().to_lowercase();
    ui.data_mut(|data| data.insert_temp(id, text));
    move |name| wanted.is_empty() || name.to_lowercase().contains(&wanted)
}

/// A drop-down list, whose options are made only while it is open. Returns the one picked.
pub(super) fn menu(
    ui: &mut Ui,
    label: &str,
    shown: &str,
    width: f32,
    options: impl FnOnce() -> Vec<String>,
) -> Option<String> {
    let (mut picked, width) = (None, width.max(40.0));
    let list = |ui: &mut Ui| {
        let options = options();
        ui.set_width(width.max(220.0));
        let matches = (options.len() > SHORT_MENU).then(|| search(ui, "Search the list"));
        if options.is_empty() {
            note(ui, "There is nothing to pick.");
        }
        ScrollArea::vertical().max_height(280.0).show(ui, |ui| {
            ui.spacing_mut().item_spacing.y = 0.0;
            let found = options.into_iter().filter(|it| matches.as_ref().is_none_or(|has| has(it)));
            for option in found.take(MOST_MENU_LINES) {
                let line = line(ui, option == shown, &option, "");
                if widgets::named(line, &format!("Pick {option}")).clicked() {
                    picked = Some(option);
                    ui.close();
                }
            }
        });
    };
    let combo = ComboBox::from_id_salt(label).selected_text(shown).width(width).height(340.0);
    let combo = combo.truncate().close_behavior(PopupCloseBehavior::CloseOnClickOutside);
    let size = vec2(width, ui.spacing().interact_size.y);
    widgets::named(ui.allocate_ui(size, |ui| combo.show_ui(ui, list).response).inner, label);
    picked
}

/// One of `options`, in the row's width less `spare`.
pub(super) fn pick(ui: &mut Ui, label: &str, value: &mut String, options: &[String], spare: f32) {
    if let Some(picked) = menu(ui, label, value, ui.available_width() - spare, || options.to_vec())
    {
        *value = picked;
    }
}

/// A row with one of `options`, or none.
pub(super) fn optional_pick(
    ui: &mut Ui,
    label: &str,
    value: &mut Option<String>,
    options: &[String],
) {
    widgets::row(ui, label, |ui| {
        let all = || [NONE.to_owned()].into_iter().chain(options.iter().cloned()).collect();
        let shown = value.as_deref().unwrap_or(NONE);
        if let Some(picked) = menu(ui, label, shown, ui.available_width(), all) {
            *value = Some(picked).filter(|it| it != NONE);
        }
    });
}

/// A button of one sign, such as the cross that removes its row.
pub(super) fn sign(ui: &mut Ui, sign: &str, label: &str) -> bool {
    widgets::named(ui.button(sign), label).on_hover_text(label).clicked()
}

/// A row with any number of `options`, which are each a `noun`.
pub(super) fn picks(
    ui: &mut Ui,
    label: &str,
    noun: &str,
    values: &mut Vec<String>,
    options: &[String],
) {
    widgets::row(ui, label, |ui| {
        ui.vertical(|ui| {
            let mut number = 0;
            values.retain_mut(|value| {
                number += 1;
                let row = ui.horizontal(|ui| {
                    pick(ui, &format!("{label} {number}"), value, options, SIGN_WIDTH);
                    !sign(ui, "×", &format!("Remove {noun} {number}"))
                });
                row.inner
            });
            let unused = || options.iter().filter(|it| !values.contains(it)).cloned().collect();
            let add = format!("Add {noun}…");
            let added = menu(ui, &add, &add, ui.available_width(), unused);
            values.extend(added);
        });
    });
}

/// How a number is dragged and shown.
#[derive(Clone)]
pub(super) struct Scale(pub RangeInclusive<f32>, pub &'static str);

pub(super) const ANY: Scale = Scale(-1e6..=1e6, "");
pub(super) const SHARE: Scale = Scale(0.0..=1.0, "");
pub(super) const SECONDS: Scale = Scale(0.0..=1e6, " s");

/// Only a drag or typing changes the value: one that is out of range stays until then, and leaving
/// the field does not round it.
pub(super) fn number(ui: &mut Ui, label: &str, value: &mut f32, Scale(range, unit): Scale) {
    let mut copy = *value;
    let field = DragValue::new(&mut copy).speed(0.01).range(range).clamp_existing_to_range(false);
    let response = widgets::named(ui.add(field.suffix(unit).max_decimals(3)), label);
    if copy.is_finite() && response.changed() && (response.has_focus() || response.dragged()) {
        *value = copy;
    }
}

/// A row with a number that may be left out, which then means what `absent` says.
pub(super) fn optional_number(
    ui: &mut Ui,
    label: &str,
    value: &mut Option<f32>,
    (first, absent): (f32, &str),
    scale: Scale,
) {
    widgets::row(ui, label, |ui| {
        let mut is_set = value.is_some();
        if widgets::named(ui.checkbox(&mut is_set, ""), &format!("Set {label}")).changed() {
            *value = is_set.then_some(first);
        }
        match value {
            Some(value) => number(ui, label, value, scale),
            None => note(ui, absent),
        }
    });
}

pub(super) fn flag(ui: &mut Ui, value: &mut bool, label: &str, about: &str) {
    ui.checkbox(value, label).on_hover_text(about);
}

/// A name, which is returned with each letter that leaves it allowed. One that is not shows in red,
/// and is dropped when the field is left.
pub(super) fn name(
    ui: &mut Ui,
    label: &str,
    current: &str,
    width: f32,
    is_allowed: impl Fn(&str) -> bool,
) -> Option<String> {
    let id = ui.id().with(label);
    let typed = ui.data(|data| data.get_temp::<String>(id));
    let typed = typed.filter(|_| ui.memory(|memory| memory.has_focus(id)));
    let mut text = typed.unwrap_or_else(|| current.to_owned());
    let is_refused = text.trim() != current && !is_allowed(text.trim());
    let field = TextEdit::singleline(&mut text).id(id).desired_width(width);
    let field = field.text_color_opt(is_refused.then_some(theme::FAULT));
    let is_changed = widgets::named(ui.add(field), label).changed();
    let name = text.trim().to_owned();
    ui.data_mut(|data| data.insert_temp(id, text));
    (is_changed && name != current && is_allowed(&name)).then_some(name)
}

/// Such as "1 clip" or "3 clips".
pub(super) fn count(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// Scrolls to the chosen line of a list, whenever a choice or a search moves it within that list.
pub(super) fn reveal(list: &Ui, line: &Response) {
    let id = list.id().with("revealed");
    let place = ((line.rect.top() - list.min_rect().top()) / LINE_HEIGHT + 0.01) as i32;
    if list.data(|data| data.get_temp(id)) != Some(place) {
        list.data_mut(|data| data.insert_temp(id, place));
        line.scroll_to_me(
            (!list.clip_rect().contains_rect(line.rect)).then_some(egui::Align::Center),
        );
    }
}
