//! One layer as a diagram: its canvas, and its arrows.

use super::arrows::{self, Arrow};
use super::preview::Preview;
use super::{Desk, Selection, diagnostics, edits, layout, nodes};
use crate::workspace::fields;
use crate::{theme, widgets};
use bunraku::anim::graph::{Graph, Layer, State};
use egui::emath::TSTransform;
use egui::{
    Align, Align2, Color32, FontId, Key, Layout, Modifiers, Painter, Pos2, Rect, Response, Sense,
    Shape, Stroke, StrokeKind, Ui, UiBuilder, Vec2, vec2,
};
use std::sync::Arc;

const BACKGROUND: Color32 = Color32::from_rgb(19, 21, 26);
const DOTS: Color32 = Color32::from_rgb(40, 44, 53);
const LINE: Color32 = Color32::from_rgb(125, 133, 150);
const GRID: f32 = 25.0;
/// With no more arrows than this, each shows what it waits for.
const MOST_LABELLED: usize = 6;

/// Where a layer's things lie.
pub(super) struct Plan {
    pub nodes: Vec<Rect>,
    arrows: Vec<Arrow>,
}

#[derive(Default)]
pub(super) struct Canvas {
    /// The point in the middle, and the zoom. With none, the whole layer is shown.
    view: Option<(Pos2, f32)>,
    /// With the index of its layer.
    plan: Option<(usize, Arc<Plan>)>,
}

impl Canvas {
    pub(super) fn fit(&mut self) {
        self.view = None;
    }

    pub(super) fn forget_plan(&mut self) {
        self.plan = None;
    }

    fn plan(&mut self, index: usize, layer: &Layer) -> Arc<Plan> {
        self.plan.take_if(|(planned, _)| *planned != index);
        let (_, plan) = self.plan.get_or_insert_with(|| {
            let places = layout::places(layer).into_iter();
            let nodes: Vec<_> = places.map(|it| Rect::from_center_size(it, layout::NODE)).collect();
            (index, Arc::new(Plan { arrows: arrows::arrows(layer, &nodes), nodes }))
        });
        Arc::clone(plan)
    }

    /// Follows drags and the wheel, and returns the way from the plan to the screen.
    fn steer(&mut self, ui: &Ui, background: &Response, plan: &Plan) -> TSTransform {
        let rect = background.rect;
        let (mut centre, mut zoom) = self.view.unwrap_or_else(|| {
            let all = plan.nodes.iter().copied().reduce(Rect::union).unwrap_or(Rect::ZERO);
            let all = all.expand2(vec2(12.0, 42.0));
            (all.center(), (rect.size() / all.size()).min_elem().clamp(0.1, 1.1))
        });
        let pointer = ui.ctx().pointer_hover_pos().filter(|_| background.contains_pointer());
        let wheel = pointer.map_or(0.0, |_| ui.input(|it| it.smooth_scroll_delta.y));
        let closer = (zoom * (wheel * 0.002).exp()).clamp(0.1, 2.0);
        centre += (pointer.unwrap_or(rect.center()) - rect.center()) * (1.0 / zoom - 1.0 / closer);
        zoom = closer;
        centre -= background.drag_delta() / zoom;
        // The view must also hold still under a state that is dragged.
        if wheel != 0.0 || pointer.is_some() && ui.ctx().dragged_id().is_some() {
            self.view = Some((centre, zoom));
        }
        TSTransform::new(rect.center() - centre * zoom, zoom)
    }
}

/// What draws on the canvas.
pub(super) struct Pen<'a> {
    pub ui: &'a Ui,
    pub painter: &'a Painter,
    pub to_screen: TSTransform,
}

impl Pen<'_> {
    /// In half points, so that zooming does not fill the font's atlas.
    pub(super) fn text_size(&self, size: f32) -> f32 {
        (2.0 * size * self.to_screen.scaling.powf(0.7)).round() / 2.0
    }
}

pub(super) fn show(ui: &mut Ui, graph: &mut Graph, desk: &mut Desk, preview: &mut Preview) {
    layer_bar(ui, graph, desk, preview);
    let size = ui.available_size().max(Vec2::splat(40.0));
    let (rect, background) = ui.allocate_exact_size(size, Sense::CLICK | Sense::DRAG);
    let background = fields::painted(background, "Diagram");
    let mut ui = ui.new_child(UiBuilder::new().max_rect(rect));
    ui.shrink_clip_rect(rect);
    let (ui, painter) = (&ui, ui.painter());
    painter.rect_filled(rect, 4.0, BACKGROUND);
    let Some(layer) = graph.layers.get_mut(desk.layer) else {
        let text = "The graph has no layers, so the rest pose shows.";
        painter.text(
            rect.center(),
            Align2::CENTER_CENTER,
            text,
            FontId::proportional(14.0),
            theme::FAINT,
        );
        return;
    };
    let plan = desk.canvas.plan(desk.layer, layer);
    let pen = Pen { ui, painter, to_screen: desk.canvas.steer(ui, &background, &plan) };
    dots(&pen, rect);
    let pointer = ui.ctx().pointer_hover_pos().filter(|_| background.contains_pointer());
    let pointer = pointer.map(|it| pen.to_screen.inverse() * it);
    let hovered =
        pointer.and_then(|at| plan.nodes.iter().rposition(|it| it.expand(8.0).contains(at)));
    let mut labels = Vec::new();
    for arrow in &plan.arrows {
        let is_labelled = plan.arrows.len() <= MOST_LABELLED;
        labels.extend(show_arrow(&pen, arrow, layer, desk, preview, (hovered, is_labelled)));
    }
    nodes::show(&pen, &plan, layer, desk, preview, hovered);
    painter.extend(labels);

    if let Some(at) = pointer.filter(|_| background.double_clicked()) {
        desk.selection =
            Selection::State(edits::add_state(layer, desk.names.clips.first(), Some(at)));
    } else if background.clicked() {
        desk.selection = Selection::Layer;
    }
    if !ui.ctx().text_edit_focused()
        && ui.input_mut(|it| it.consume_key(Modifiers::NONE, Key::Delete))
    {
        match std::mem::replace(&mut desk.selection, Selection::Layer) {
            Selection::State(state) => edits::remove_state(layer, state),
            Selection::Transition(transition) => drop(layer.transitions.remove(transition)),
            other => desk.selection = other,
        }
    }
}

fn layer_bar(ui: &mut Ui, graph: &mut Graph, desk: &mut Desk, preview: &Preview) {
    ui.with_layout(Layout::right_to_left(Align::Min), |ui| {
        if ui.button("Fit").on_hover_text("Shows the whole layer").clicked() {
            desk.canvas.fit();
        }
        if let Some(layer) = graph.layers.get_mut(desk.layer)
            && ui.button("Add state").on_hover_text("Or double-click the diagram").clicked()
        {
            desk.selection =
                Selection::State(edits::add_state(layer, desk.names.clips.first(), None));
            desk.canvas = Canvas::default();
        }
        if ui.button("Add layer").clicked() {
            let name =
                edits::free_name("layer", |name| graph.layers.iter().any(|it| it.name == name));
            graph.layers.push(Layer::new(name).state(State::empty("rest")));
            (desk.layer, desk.selection) = (graph.layers.len() - 1, Selection::Layer);
            desk.canvas = Canvas::default();
        }
        ui.with_layout(Layout::left_to_right(Align::Min).with_main_wrap(true), |ui| {
            let animator = preview.animator();
            for (index, layer) in graph.layers.iter().enumerate() {
                let weight =
                    animator.graph().layer(&layer.name).map(|it| animator.layer_weight(it));
                let text = format!("{}  {:.0}%", layer.name, 100.0 * weight.unwrap_or(0.0));
                let tab = ui.selectable_label(desk.layer == index, text);
                if widgets::named(tab, &format!("Layer {}", layer.name)).clicked() {
                    (desk.layer, desk.selection) = (index, Selection::Layer);
                    desk.canvas.fit();
                }
            }
        });
    });
}

fn dots(pen: &Pen, rect: Rect) {
    let pitch = GRID * pen.to_screen.scaling;
    let pitch = pitch * (GRID / pitch).max(1.0).log2().ceil().exp2();
    let steps = |from: f32, to: f32, origin: f32| {
        let first = from + (origin - from).rem_euclid(pitch);
        (0..).map(move |step| first + step as f32 * pitch).take_while(move |it| *it < to)
    };
    let (origin, mut mesh) = (pen.to_screen.translation, egui::Mesh::default());
    for y in steps(rect.top(), rect.bottom(), origin.y) {
        for x in steps(rect.left(), rect.right(), origin.x) {
            mesh.add_colored_rect(
                Rect::from_min_size(Pos2::new(x, y).round(), Vec2::splat(1.0)),
                DOTS,
            );
        }
    }
    pen.painter.add(mesh);
}

/// Returns its label, which goes over the states.
fn show_arrow(
    pen: &Pen,
    arrow: &Arrow,
    layer: &Layer,
    desk: &mut Desk,
    preview: &Preview,
    (hovered_state, is_labelled): (Option<usize>, bool),
) -> Vec<Shape> {
    let chosen =
        arrow.transitions.iter().position(|it| desk.selection == Selection::Transition(*it));
    let is_near = |state| hovered_state == Some(state) || desk.selection == Selection::State(state);
    let is_lit = chosen.is_some() || arrow.from.is_some_and(is_near) || is_near(arrow.to);
    let glow = glow(arrow, layer, preview);
    let path: Vec<_> = arrow.path.iter().map(|point| pen.to_screen * *point).collect();
    if arrow.is_minor && !is_lit && glow == 0.0 {
        pen.painter.line(path, Stroke::new(1.0, LINE.gamma_multiply(0.1)));
        return Vec::new();
    }
    let is_faulty =
        arrow.transitions.iter().any(|it| diagnostics::fails_transition(desk, layer, *it));
    let usual = if is_faulty {
        theme::FAULT
    } else if is_lit {
        LINE.lerp_to_gamma(Color32::WHITE, 0.6)
    } else {
        LINE
    };
    let color =
        if chosen.is_some() { theme::ACCENT } else { usual }.lerp_to_gamma(theme::GOOD, glow);
    let (tip, back) =
        (path[path.len() - 1], (path[path.len() - 2] - path[path.len() - 1]).normalized());
    let size = 4.0 * pen.to_screen.scaling.max(0.6) * (1.0 + 0.4 * glow);
    let head = vec![
        tip,
        tip + (back * 2.2 + back.rot90()) * size,
        tip + (back * 2.2 - back.rot90()) * size,
    ];
    let handle = if arrow.from.is_some() { path[path.len() * 2 / 5] } else { path[0] };
    pen.painter
        .line(path, Stroke::new(if chosen.is_some() { 2.0 } else { 1.3 } + 1.5 * glow, color));
    pen.painter.add(Shape::convex_polygon(head, color, Stroke::NONE));

    let shown = &layer.transitions[arrow.transitions[chosen.unwrap_or(0)]];
    let more = if arrow.transitions.len() > 1 {
        format!("  +{}", arrow.transitions.len() - 1)
    } else {
        String::new()
    };
    let text = format!(
        "{}{}{more}",
        if arrow.from.is_none() { "any  " } else { "" },
        arrows::summary(shown)
    );
    let text = fields::fitted(
        pen.painter,
        &text,
        pen.text_size(11.5),
        color.lerp_to_gamma(Color32::WHITE, 0.5),
        230.0,
    );
    let tag = text.size() + vec2(12.0, 4.0);
    let (area, tag) = match arrow.from {
        None => [Rect::from_center_size(handle + back * tag.y / 2.0, tag); 2].into(),
        Some(_) => {
            (Rect::from_center_size(handle, Vec2::splat(16.0)), Rect::from_center_size(handle, tag))
        }
    };
    let name = |state: usize| layer.states[state].name.as_str();
    let label = format!("Arrow {} to {}", arrow.from.map_or("any", name), name(arrow.to));
    let response = fields::painted(
        pen.ui.interact(area, pen.ui.id().with((arrow.from, arrow.to)), Sense::CLICK),
        &label,
    );
    if response.clicked() {
        let next = chosen.map_or(0, |it| (it + 1) % arrow.transitions.len());
        desk.selection = Selection::Transition(arrow.transitions[next]);
    }
    let is_described = chosen.is_some() && !arrow.is_minor || response.hovered() || is_labelled;
    if arrow.from.is_some() && !is_described {
        let count = Some(arrow.transitions.len()).filter(|count| *count > 1);
        let radius = pen.text_size(if count.is_some() { 7.0 } else { 3.5 });
        pen.painter.circle(handle, radius, BACKGROUND, Stroke::new(1.2, color));
        if let Some(count) = count {
            pen.painter.text(
                handle,
                Align2::CENTER_CENTER,
                count,
                FontId::proportional(pen.text_size(10.0)),
                color,
            );
        }
        return Vec::new();
    }
    vec![
        egui::epaint::RectShape::new(
            tag,
            8.0,
            BACKGROUND,
            Stroke::new(1.0, color),
            StrokeKind::Inside,
        )
        .into(),
        Shape::galley(tag.center() - text.size() / 2.0, text, color),
    ]
}

/// From 1 while it is being taken down to 0 soon after.
fn glow(arrow: &Arrow, layer: &Layer, preview: &Preview) -> f32 {
    let to = &layer.states[arrow.to].name;
    let came_from = preview.state(&layer.name, to).and_then(|it| preview.came_from(it));
    let is_taken = |(from, _): &(&str, f32)| match arrow.from {
        Some(state) => layer.states[state].name == *from,
        None => {
            !layer.transitions.iter().any(|it| it.to == *to && it.from.iter().any(|it| it == from))
        }
    };
    came_from.filter(is_taken).map_or(0.0, |(_, glow)| glow)
}
