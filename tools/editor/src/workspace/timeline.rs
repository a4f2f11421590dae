//! Playing and scrubbing a clip, with the graph's events on it.

use super::fields::{self, Scale};
use super::subject::Subject;
use crate::theme;
use bunraku::anim::Clip;
use bunraku::anim::graph::{Event, Role};
use bunraku::prelude::Model;
use egui::{
    Align2, Color32, FontId, Key, Modifiers, Rangef, Rect, Sense, Shape, Stroke, Ui, pos2, vec2,
};
use std::sync::Arc;

/// The buttons that step move by one of these.
const FRAME: f32 = 1.0 / 60.0;
const RULER_HEIGHT: f32 = 34.0;
const EVENTS_HEIGHT: f32 = 20.0;
/// The fewest points between two numbers of the ruler.
const LABEL_GAP: f32 = 64.0;

#[derive(Clone, Copy)]
pub(super) struct Playhead {
    /// None shows the rest pose.
    pub clip: Option<usize>,
    pub time: f32,
    pub is_playing: bool,
    loops: bool,
    speed: f32,
}

impl Playhead {
    /// Plays `clip`, or else an idle, or else the first.
    pub(super) fn new(model: &Model, clip: Option<usize>) -> Self {
        let idles = Role::Idle.find(model.clips().iter().map(Clip::name));
        let idle = idles.first().and_then(|name| model.clip_index(name).ok());
        let clip = clip.or(idle).or(Some(0)).filter(|index| *index < model.clips().len());
        Self { clip, time: 0.0, is_playing: true, loops: true, speed: 1.0 }
    }

    pub(super) fn clip_of(self, model: &Model) -> Option<&Clip> {
        model.clips().get(self.clip?)
    }

    pub(super) fn choose(&mut self, clip: Option<usize>) {
        (self.clip, self.time, self.is_playing) = (clip, 0.0, true);
    }

    pub(super) fn advance(&mut self, model: &Model, seconds: f32) {
        let Some(clip) = self.clip_of(model).filter(|_| self.is_playing) else { return };
        let (time, length) = (self.time + seconds * self.speed, clip.duration());
        if self.loops && length > 0.0 {
            self.time = time.rem_euclid(length);
        } else {
            self.time = time.clamp(0.0, length);
            self.is_playing = self.time == time;
        }
    }

    fn hold(&mut self, time: f32, clip: &Clip) {
        (self.time, self.is_playing) = (time.clamp(0.0, clip.duration()), false);
    }
}

pub(super) fn show(ui: &mut Ui, subject: &mut Subject) {
    ui.add_space(4.0);
    let (model, playhead) = (Arc::clone(subject.model()), &mut subject.playhead);
    let Some(clip) = playhead.clip_of(&model) else {
        fields::note(ui, "The rest pose. Pick a clip to play it.");
        return ui.add_space(4.0);
    };
    ui.horizontal_wrapped(|ui| {
        transport(ui, playhead, clip);
        ui.separator();
        subject.graph.edit_events(ui, |ui, events| {
            if ui.button("Add event").on_hover_text("At this time, in the graph").clicked() {
                events.push(Event::new("event", clip.name(), rounded(playhead.time, clip)));
            }
        });
        let (room, color) = (ui.available_size_before_wrap().x - 8.0, theme::BRIGHT);
        ui.label(fields::fitted(ui.painter(), clip.name(), 13.0, color, room));
    });
    let size = vec2(ui.available_width(), RULER_HEIGHT + EVENTS_HEIGHT);
    let (rect, _) = ui.allocate_exact_size(size, Sense::hover());
    ui.painter().rect_filled(rect, 4.0, ui.visuals().extreme_bg_color);
    let (ruler, lane) =
        rect.shrink2(vec2(10.0, 0.0)).split_top_bottom_at_y(rect.top() + RULER_HEIGHT);
    scrub(ui, ruler, playhead, clip);
    subject.graph.edit_events(ui, |ui, events| markers(ui, lane, events, playhead, clip));
    let x = x_of(ruler, playhead.time, clip);
    ui.painter().vline(x, rect.y_range(), Stroke::new(1.5, theme::ACCENT));
    let head = [(-6.0, 0.0), (6.0, 0.0), (0.0, 8.0)].map(|(dx, dy)| pos2(x + dx, rect.top() + dy));
    ui.painter().add(Shape::convex_polygon(head.to_vec(), theme::ACCENT, Stroke::NONE));
    ui.add_space(4.0);
}

fn transport(ui: &mut Ui, playhead: &mut Playhead, clip: &Clip) {
    let frame = (playhead.time / FRAME).round();
    if fields::sign(ui, "⏮", "To the start") {
        playhead.time = 0.0;
    }
    if fields::sign(ui, "⏪", "A frame back") {
        playhead.hold((frame - 1.0) * FRAME, clip);
    }
    let (sign, label) = if playhead.is_playing { ("⏸", "Pause") } else { ("▶", "Play") };
    let is_free = !ui.ctx().egui_wants_keyboard_input();
    let has_key = is_free && ui.input_mut(|it| it.consume_key(Modifiers::NONE, Key::Space));
    if fields::sign(ui, sign, label) || has_key {
        playhead.is_playing ^= true;
        if !playhead.loops && playhead.time >= clip.duration() && playhead.speed > 0.0 {
            playhead.time = 0.0;
        }
    }
    if fields::sign(ui, "⏩", "A frame on") {
        playhead.hold((frame + 1.0) * FRAME, clip);
    }
    let mut time = playhead.time;
    ui.scope(|ui| {
        // A width that changed with the digits would shake all that follows.
        ui.spacing_mut().interact_size.x = 66.0;
        fields::number(ui, "Time", &mut time, Scale(0.0..=clip.duration(), " s"));
    });
    if time != playhead.time {
        playhead.hold(time, clip);
    }
    fields::note(ui, format!("of {:.2}", clip.duration()));
    ui.separator();
    ui.style_mut().wrap_mode = Some(egui::TextWrapMode::Extend);
    ui.checkbox(&mut playhead.loops, "Loop");
    fields::number(ui, "Speed", &mut playhead.speed, Scale(-4.0..=4.0, " ×"));
}

fn x_of(track: Rect, time: f32, clip: &Clip) -> f32 {
    track.left() + track.width() * (time / clip.duration().max(1e-6)).clamp(0.0, 1.0)
}

fn time_at(track: Rect, x: f32, clip: &Clip) -> f32 {
    ((x - track.left()) / track.width().max(1.0)).clamp(0.0, 1.0) * clip.duration()
}

/// To the millisecond, which reads well in a file.
fn rounded(time: f32, clip: &Clip) -> f32 {
    ((time * 1000.0).round() / 1000.0).min(clip.duration())
}

fn scrub(ui: &Ui, ruler: Rect, playhead: &mut Playhead, clip: &Clip) {
    let response = ui.interact(ruler, ui.id().with("ruler"), Sense::DRAG);
    if let Some(pointer) = fields::painted(response, "Timeline").interact_pointer_pos() {
        playhead.hold(time_at(ruler, pointer.x, clip), clip);
    }
    let least = (clip.duration() * LABEL_GAP / ruler.width().max(LABEL_GAP)).max(0.01);
    let power = 10_f32.powf(least.log10().floor());
    let step = [1.0, 2.0, 5.0].into_iter().find(|it| it * power >= least).unwrap_or(10.0) * power;
    for tick in 0..=(5.0 * clip.duration() / step + 1e-3) as u32 {
        let (time, is_major) = (tick as f32 * step / 5.0, tick % 5 == 0);
        let (x, length) = (x_of(ruler, time, clip), if is_major { 14.0 } else { 6.0 });
        let stroke =
            Stroke::new(1.0, theme::FAINT.gamma_multiply(if is_major { 0.9 } else { 0.45 }));
        ui.painter().vline(x, Rangef::new(ruler.bottom() - length, ruler.bottom()), stroke);
        if is_major {
            let label = format!("{time:.*}", (-step.log10().floor()).max(0.0) as usize);
            let at = pos2(x, ruler.bottom() - 15.0);
            ui.painter().text(
                at,
                Align2::CENTER_BOTTOM,
                label,
                FontId::proportional(11.0),
                theme::FAINT,
            );
        }
    }
}

/// The events of this clip. Dragging one moves it, and the pose follows.
fn markers(ui: &Ui, lane: Rect, events: &mut [Event], playhead: &mut Playhead, clip: &Clip) {
    for (index, event) in events.iter_mut().enumerate().filter(|it| it.1.clip == clip.name()) {
        let centre = pos2(x_of(lane, event.time, clip), lane.center().y);
        let rect = Rect::from_center_size(centre, vec2(14.0, lane.height()));
        let response =
            ui.interact(rect, ui.id().with(("event", index)), Sense::CLICK | Sense::DRAG);
        let response = fields::painted(response, &format!("Event {}", event.name));
        if let Some(pointer) = response.interact_pointer_pos() {
            if response.dragged() {
                event.time = rounded(time_at(lane, pointer.x, clip), clip);
            }
            playhead.hold(event.time, clip);
        }
        let color = if response.hovered() { Color32::WHITE } else { theme::GOOD };
        let corners = [(0.0, -6.0), (5.0, 0.0), (0.0, 6.0), (-5.0, 0.0)];
        let corners = corners.map(|(x, y)| centre + vec2(x, y)).to_vec();
        ui.painter().add(Shape::convex_polygon(corners, color, Stroke::NONE));
        let (side, align) = match centre.x > lane.right() - 80.0 {
            true => (-9.0, Align2::RIGHT_CENTER),
            false => (9.0, Align2::LEFT_CENTER),
        };
        let font = FontId::proportional(12.0);
        ui.painter().text(centre + vec2(side, 0.0), align, &event.name, font, color);
    }
}
