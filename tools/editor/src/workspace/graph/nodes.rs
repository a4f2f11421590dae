//! The boxes that stand for a layer's states, lit by their weights.

use super::diagram::{Pen, Plan};
use super::preview::Preview;
use super::{Desk, Selection, diagnostics, edits, layout};
use crate::theme;
use crate::workspace::fields;
use bunraku::anim::graph::{Layer, State};
use egui::{Align2, Color32, FontId, Rect, Sense, Stroke, StrokeKind, Vec2, vec2};

const IDLE: Color32 = Color32::from_rgb(47, 52, 64);
const PLAYING: Color32 = Color32::from_rgb(32, 104, 74);
const EDGE: Color32 = Color32::from_rgb(76, 83, 100);

pub(super) fn show(
    pen: &Pen,
    plan: &Plan,
    layer: &mut Layer,
    desk: &mut Desk,
    preview: &mut Preview,
    hovered: Option<usize>,
) {
    for (index, node) in plan.nodes.iter().enumerate() {
        let (rect, id) = (pen.to_screen * *node, pen.ui.id().with(("state", index)));
        if !pen.ui.is_rect_visible(rect) && !pen.ui.ctx().is_being_dragged(id) {
            continue;
        }
        let name = layer.states[index].name.clone();
        let response = pen.ui.interact(rect, id, Sense::CLICK | Sense::DRAG);
        let weight =
            preview.state(&layer.name, &name).map(|it| preview.animator().state_weight(it));
        let response = fields::gauge(response, &format!("State {name}"), weight.unwrap_or(0.0));
        if response.clicked() || response.drag_started() {
            desk.selection = Selection::State(index);
        }
        if response.double_clicked() {
            preview.enter(&layer.name, &name);
        }
        if let Some(pointer) = response.interact_pointer_pos().filter(|_| response.dragged()) {
            let pressed = pen.ui.input(|it| it.pointer.press_origin()).unwrap_or(pointer);
            if response.drag_started() {
                pen.ui.data_mut(|data| data.insert_temp(id, rect.center() - pressed));
            }
            let grip: Vec2 = pen.ui.data(|data| data.get_temp(id)).unwrap_or_default();
            layout::pin(layer);
            layer.states[index].position =
                Some(layout::stored(pen.to_screen.inverse() * (pointer + grip)));
        }
        let is_chosen = desk.selection == Selection::State(index);
        let edge = match diagnostics::fails_state(desk, layer, &name) {
            true => Stroke::new(2.0, theme::FAULT),
            false if is_chosen => Stroke::new(2.0, theme::ACCENT),
            false => Stroke::new(1.0, if response.hovered() { theme::FAINT } else { EDGE }),
        };
        paint(pen, rect, layer, index, preview, edge);
        if let Some(to) = connector(pen, plan, (index, &name), hovered, is_chosen) {
            desk.selection = Selection::Transition(edits::add_transition(layer, Some(index), to));
        }
    }
}

fn paint(pen: &Pen, rect: Rect, layer: &Layer, index: usize, preview: &Preview, edge: Stroke) {
    let (state, painter, animator) = (&layer.states[index], pen.painter, preview.animator());
    let id = preview.state(&layer.name, &state.name);
    let weight = id.map_or(0.0, |id| animator.state_weight(id));
    let zoom = pen.to_screen.scaling;
    painter.rect_filled(
        rect.translate(vec2(0.0, 2.0)).expand(1.0),
        7.0 * zoom,
        Color32::from_black_alpha(70),
    );
    painter.rect(rect, 6.0 * zoom, IDLE.lerp_to_gamma(PLAYING, weight), edge, StrokeKind::Inside);
    let inner = rect.shrink2(vec2(9.0, 4.0) * zoom);
    if let Some(id) = id.filter(|id| animator.state(id.layer()) == *id && has_clips(state)) {
        let bar = Rect::from_min_max(inner.left_bottom() - vec2(0.0, 2.0), inner.right_bottom());
        painter.rect_filled(bar, 1.0, Color32::from_black_alpha(90));
        painter.rect_filled(
            bar.split_left_right_at_fraction(animator.phase(id.layer())).0,
            1.0,
            theme::GOOD,
        );
    }
    if zoom < 0.3 {
        return;
    }
    let (soft, small) = (
        Color32::from_gray(165).lerp_to_gamma(Color32::from_gray(225), weight),
        pen.text_size(10.5),
    );
    let mark = match () {
        () if weight > 0.0 => format!("{:.0}%", 100.0 * weight),
        () if index == 0 => "start".into(),
        () if state.terminal => "end".into(),
        () => if state.once { "once" } else { "" }.into(),
    };
    let has_room = zoom >= 0.6;
    let mark = if has_room { &mark } else { "" };
    let mark = painter.text(
        inner.right_top() + vec2(0.0, 2.0),
        Align2::RIGHT_TOP,
        mark,
        FontId::proportional(small),
        soft,
    );
    let name = fields::fitted(
        painter,
        &state.name,
        pen.text_size(14.0),
        Color32::WHITE,
        mark.left() - inner.left(),
    );
    painter.galley(inner.min, name, Color32::WHITE);
    if has_room {
        let content = fields::fitted(painter, &content(state), small, soft, inner.width());
        painter.galley(inner.min + vec2(0.0, 18.0 * zoom), content, soft);
    }
}

fn has_clips(state: &State) -> bool {
    !state.clips.is_empty() || !state.points.is_empty()
}

/// What it plays, in a few words.
pub(super) fn content(state: &State) -> String {
    match &state.clips[..] {
        [] if state.points.is_empty() => "nothing".into(),
        [] => {
            format!("{} by {}", fields::count(state.points.len(), "clip"), state.blend.join(", "))
        }
        [clip] => clip.clone(),
        clips => format!("one of {} clips", clips.len()),
    }
}

/// A dot on the box's right side. Returns the state on which a drag from it has ended.
fn connector(
    pen: &Pen,
    plan: &Plan,
    (index, name): (usize, &str),
    hovered: Option<usize>,
    is_chosen: bool,
) -> Option<usize> {
    let at = pen.to_screen * plan.nodes[index].right_center();
    let (area, id) =
        (Rect::from_center_size(at, Vec2::splat(14.0)), pen.ui.id().with(("connector", index)));
    let response =
        fields::painted(pen.ui.interact(area, id, Sense::DRAG), &format!("Connect {name}"));
    if is_chosen || hovered == Some(index) || response.dragged() {
        pen.painter.circle(at, 5.0, IDLE, Stroke::new(1.5, theme::ACCENT));
    }
    if let Some(pointer) = response.interact_pointer_pos() {
        let above =
            pen.painter.clone().with_layer_id(egui::LayerId::new(egui::Order::Foreground, id));
        above.line_segment([at, pointer], Stroke::new(2.0, theme::ACCENT));
    }
    let response = response.on_hover_text("Drag to another state to add a transition");
    hovered.filter(|to| response.drag_stopped() && *to != index)
}
