//! The mouse.

use super::{Grip, Interaction, Use};
use crate::{
    color::share,
    draw::KNOB,
    geometry::Rect,
    tree::{Role, SCREEN, Tree},
};
use bunraku::{Button, Input, math::Vec2};

const MOUSE_BUTTONS: [Button; 3] = [Button::MouseLeft, Button::MouseRight, Button::MouseMiddle];
/// Units for a notch of the wheel.
const NOTCH: f32 = 50.0;
/// How far beside a scroll bar, or past the end of a track, a click still counts.
const REACH: Vec2 = Vec2::new(5.0, 0.0);

impl Interaction {
    pub(super) fn read_pointer(
        &mut self,
        tree: &Tree,
        menu: Option<usize>,
        input: &mut Input,
        canvas: Vec2,
    ) {
        let cursor = input.cursor().map_or(Vec2::NAN, |cursor| cursor * canvas);
        let under = topmost(tree, menu.unwrap_or(SCREEN), cursor);
        let chain = under.into_iter().flat_map(|under| tree.ancestry(under));
        let control = chain.clone().find(|it| tree[*it].role != Role::Inert);
        let control = control.filter(|control| tree.is_enabled(*control));
        self.has_cursor = under.is_some() || menu.is_some();
        self.hovered.clear();
        self.hovered.extend(chain.clone().filter_map(|it| tree[it].id));

        let is_pressed = input.was_pressed(Button::MouseLeft);
        let has_moved = input.cursor_motion() != Vec2::ZERO && self.grip.is_none();
        if let Some(stop) =
            control.filter(|it| (has_moved || is_pressed) && self.stops.contains(it))
        {
            self.focus = tree[stop].id;
        }
        if is_pressed {
            let thumb = under.and_then(|under| grip_thumb(tree, under, cursor));
            self.grip = thumb.or_else(|| grip_control(tree, control?, cursor, canvas));
        }
        if self.has_cursor {
            let lists = chain.filter(|it| input.wheel() != 0.0 && tree[*it].placed.overflow > 0.0);
            lists.into_iter().any(|list| self.scroll(tree, list, -input.wheel() * NOTCH) != 0.0);
            input.claim_wheel();
            for button in MOUSE_BUTTONS {
                if input.was_pressed(button) {
                    input.claim(button);
                }
            }
        }

        let is_down = input.is_claimed(Button::MouseLeft);
        match self.grip {
            Some(Grip::Thumb(id, distance)) => {
                self.drag_thumb(tree, tree.find(id), cursor.y - distance);
            }
            Some(Grip::Track(id, [start, end])) => {
                self.used =
                    Some((id, Use::Drag(share((cursor.x / canvas.x - start) / (end - start)))));
            }
            Some(Grip::Control(id)) if !is_down && !input.lost_focus() => {
                let control = control.filter(|control| tree[*control].id == Some(id));
                self.used = control.map(|control| (id, click(tree, control, cursor)));
            }
            _ => {}
        }
        self.grip.take_if(|_| !is_down);
    }

    fn drag_thumb(&mut self, tree: &Tree, list: Option<usize>, top: f32) {
        let Some(list) = list else { return };
        if let Some((groove, thumb)) = tree[list].scroll_bar() {
            let amount = share((top - groove.min.y) / (groove.size().y - thumb.size().y));
            let placed = &tree[list].placed;
            self.scroll(tree, list, amount * placed.overflow - placed.scrolled);
        }
    }
}

/// The solid node that is drawn last at `point`, among `index` and its descendants.
fn topmost(tree: &Tree, index: usize, point: Vec2) -> Option<usize> {
    let (node, rect) = (&tree[index], tree[index].placed.rect);
    let is_cut_off = node.placed.overflow > 0.0 && !(rect.min.y..rect.max.y).contains(&point.y);
    if node.is_in_world() || is_cut_off || node.look.opacity == Some(0.0) {
        return None;
    }
    if grip_thumb(tree, index, point).is_some() {
        return Some(index);
    }
    let child = tree.children(index).filter_map(|child| topmost(tree, child, point)).last();
    child.or((node.is_solid() && rect.contains(point)).then_some(index))
}

/// A press beside the thumb takes it by its middle.
fn grip_thumb(tree: &Tree, list: usize, cursor: Vec2) -> Option<Grip> {
    let (_, thumb) = tree[list].scroll_bar().filter(|bar| bar.0.grown(REACH).contains(cursor))?;
    let is_on_thumb = thumb.grown(REACH).contains(cursor);
    let distance = if is_on_thumb { cursor.y - thumb.min.y } else { thumb.size().y / 2.0 };
    Some(Grip::Thumb(tree[list].id?, distance))
}

fn grip_control(tree: &Tree, control: usize, cursor: Vec2, canvas: Vec2) -> Option<Grip> {
    let (node, id) = (&tree[control], tree[control].id?);
    let track = node.handle.filter(|_| node.role == Role::Slider).map(|it| tree[it].placed.rect);
    let is_hit = |track: &Rect| track.grown(REACH).contains(cursor.with_y(track.center().y));
    Some(track.filter(is_hit).map_or(Grip::Control(id), |track| {
        let travel = [track.min.x + KNOB / 2.0, track.max.x - KNOB / 2.0];
        Grip::Track(id, travel.map(|x| x / canvas.x))
    }))
}

/// The left third of a choice's value steps back.
fn click(tree: &Tree, control: usize, cursor: Vec2) -> Use {
    let picker = tree[control].handle.filter(|_| tree[control].role == Role::Choice);
    let along = picker.map(|picker| {
        let rect = tree[picker].placed.rect.grown(REACH);
        (cursor.x - rect.min.x) / rect.size().x
    });
    if along.is_some_and(|it| (0.0..0.33).contains(&it)) { Use::Nudge(-1) } else { Use::Click }
}
