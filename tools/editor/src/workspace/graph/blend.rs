//! A blend's points: as a plot with their live weights, and as numbers.

use super::preview::Preview;
use super::{Desk, edits};
use crate::workspace::fields::{self, SIGN_WIDTH, Scale};
use crate::{theme, widgets};
use bunraku::anim::graph::{Point, State};
use egui::emath::RectTransform;
use egui::{Align2, Color32, FontId, Pos2, Rect, Sense, Stroke, Ui, Vec2, pos2, vec2};

pub(super) const SPEED: Scale = Scale(0.0..=1e6, " m/s");

pub(super) fn show(
    ui: &mut Ui,
    layer: &str,
    state: &mut State,
    desk: &Desk,
    preview: &mut Preview,
) {
    for (label, name) in ["Along", "And up"].into_iter().zip(&mut state.blend) {
        widgets::row(ui, label, |ui| fields::pick(ui, label, name, &desk.names.parameters, 0.0));
    }
    let id = preview.state(layer, &state.name);
    let measured = id.map_or(&[][..], |id| preview.animator().graph().blend_places(id));
    let place = |(index, point): (usize, &Point)| match point.at[..] {
        [x] => pos2(x, 0.0),
        [x, y, ..] => pos2(x, y),
        [] => measured.get(index).map_or(Pos2::ZERO, |it| pos2(it.x, it.y)),
    };
    let finite = |place: Pos2| if place.is_finite() { place } else { Pos2::ZERO };
    let places: Vec<_> = state.points.iter().enumerate().map(place).map(finite).collect();
    let mut weights = vec![0.0; places.len()];
    for (index, weight) in id.iter().flat_map(|id| preview.animator().point_weights(*id)) {
        weights.get_mut(index).into_iter().for_each(|it| *it = weight);
    }
    plot(ui, state, &places, &weights, preview);

    let (dimensions, is_gait, mut index) = (state.blend.len().min(2), state.gait, 0);
    state.points.retain_mut(|point| {
        index += 1;
        let place = &[places[index - 1].x, places[index - 1].y][..dimensions];
        ui.push_id(index, |ui| point_form(ui, point, index, place, is_gait, desk)).inner
    });
    if let Some(clip) =
        fields::menu(ui, "Add point…", "Add point…", ui.available_width(), || {
            desk.names.clips.clone()
        })
    {
        edits::add_point(state, clip);
    }
    widgets::row(ui, "Smoothing", |ui| {
        fields::number(ui, "Smoothing", &mut state.smoothing, fields::SECONDS);
    });
}

/// Returns whether the point stays.
fn point_form(
    ui: &mut Ui,
    point: &mut Point,
    number: usize,
    place: &[f32],
    is_gait: bool,
    desk: &Desk,
) -> bool {
    let (mut stays, label) = (true, |field: &str| format!("Point {number} {field}"));
    let state =
        egui::collapsing_header::CollapsingState::load_with_default_open(ui.ctx(), ui.id(), false);
    let header = state.show_header(ui, |ui| {
        ui.spacing_mut().item_spacing.x = 4.0;
        fields::pick(
            ui,
            &label("clip"),
            &mut point.clip,
            &desk.names.clips,
            SIGN_WIDTH + 54.0 * place.len() as f32,
        );
        let mut at = place.to_vec();
        ui.scope(|ui| {
            ui.spacing_mut().interact_size.x = 50.0;
            for (axis, value) in ["x", "y"].into_iter().zip(&mut at) {
                fields::number(ui, &label(axis), value, fields::ANY);
            }
        });
        if at != place {
            point.at = at;
        }
        stays = !fields::sign(ui, "×", &format!("Remove point {number}"));
    });
    let (toggle, ..) = header.body(|ui| {
        if is_gait || point.speed.is_some() {
            fields::optional_number(ui, "Ground speed", &mut point.speed, (1.0, "measured"), SPEED);
        }
        fields::optional_number(ui, "Offset", &mut point.offset, (0.0, "the usual"), fields::SHARE);
        ui.horizontal(|ui| {
            fields::flag(ui, &mut point.own_pace, "Own pace", "Loops out of step with the others");
            if is_gait && !point.at.is_empty() && ui.button("Place at its speed").clicked() {
                point.at.clear();
            }
        });
    });
    widgets::named(toggle, &label("details"));
    stays
}

/// Dragging a point moves it, and dragging anywhere else drives the parameters.
fn plot(ui: &mut Ui, state: &mut State, places: &[Pos2], weights: &[f32], preview: &mut Preview) {
    let is_plane = state.blend.len() == 2;
    let size = vec2(ui.available_width(), if is_plane { 200.0 } else { 84.0 });
    let (rect, background) = ui.allocate_exact_size(size, Sense::DRAG);
    let background = fields::painted(background, "Blend plot");
    let to_screen = RectTransform::from_to(extent(ui, places), rect.shrink2(vec2(34.0, 28.0)));
    let to_place = |pointer: Pos2| {
        let place = to_screen.inverse() * rect.shrink(4.0).clamp(pointer);
        [place.x, place.y].map(|it| (it * 100.0).round() / 100.0 + 0.0)
    };
    // A gait reads speeds in the model's units.
    let scale = if state.gait { preview.animator().scale() } else { 1.0 };
    if let Some(pointer) = background.interact_pointer_pos() {
        state
            .blend
            .iter()
            .zip(to_place(pointer))
            .for_each(|(name, at)| preview.set(name, at * scale));
    }
    let painter = ui.painter_at(rect);
    painter.rect_filled(rect, 4.0, ui.visuals().extreme_bg_color);
    let (origin, axis) =
        (to_screen * Pos2::ZERO, Stroke::new(1.0, theme::FAINT.gamma_multiply(0.4)));
    painter.hline(rect.x_range(), origin.y, axis);
    painter.vline(origin.x, rect.y_range(), axis);

    for (index, point) in state.points.iter_mut().enumerate() {
        let (at, weight) = (to_screen * places[index], weights[index]);
        let area = Rect::from_center_size(at, Vec2::splat(16.0));
        let response =
            ui.interact(area, ui.id().with(("point", index)), Sense::CLICK | Sense::DRAG);
        let response = fields::gauge(response, &format!("Point {}", index + 1), weight);
        if let Some(pointer) = response.interact_pointer_pos().filter(|_| response.dragged()) {
            point.at = to_place(pointer)[..1 + usize::from(is_plane)].to_vec();
        }
        painter.circle_filled(at, 5.0 + 13.0 * weight.sqrt(), theme::GOOD.gamma_multiply(0.3));
        let color = if response.hovered() {
            Color32::WHITE
        } else {
            theme::FAINT.lerp_to_gamma(theme::GOOD, weight.sqrt())
        };
        painter.circle_filled(at, 4.5, color);
        let text = if weight > 0.0 {
            format!("{} {:.0}%", point.clip, 100.0 * weight)
        } else {
            point.clip.clone()
        };
        let text =
            painter.layout_no_wrap(text, FontId::proportional(11.0), ui.visuals().text_color());
        let offset = vec2(0.0, if is_plane || index % 2 == 0 { -20.0 } else { 20.0 });
        let room = rect.shrink2((text.size() / 2.0 + Vec2::splat(3.0)).min(rect.size() / 2.0));
        painter.galley(
            Align2::CENTER_CENTER.anchor_size(room.clamp(at + offset), text.size()).min,
            text,
            color,
        );
    }
    let value = |axis: usize| {
        state.blend.get(axis).and_then(|it| preview.parameter(it)).unwrap_or(0.0) / scale
    };
    let cursor = rect.shrink(3.0).clamp(to_screen * pos2(value(0), value(1)));
    for arm in [vec2(7.0, 0.0), vec2(0.0, 7.0)] {
        painter.line_segment([cursor - arm, cursor + arm], Stroke::new(2.0, theme::ACCENT));
    }
}

/// The values that the plot spans, with y up. They hold still during a drag.
fn extent(ui: &Ui, places: &[Pos2]) -> Rect {
    let id = ui.id().with("extent");
    let held = ui.data(|data| data.get_temp(id)).filter(|_| ui.ctx().dragged_id().is_some());
    let extent = held.unwrap_or_else(|| {
        let all = Rect::from_points(places).union(Rect::ZERO);
        let all = Rect::from_center_size(all.center(), all.size().max(Vec2::splat(0.5)));
        Rect::from_min_max(all.left_bottom(), all.right_top())
    });
    ui.data_mut(|data| data.insert_temp(id, extent));
    extent
}
