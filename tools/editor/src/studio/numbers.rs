//! The picked item's joint, its place and its fire, as numbers.

use super::Focus;
use super::wearer::{Chosen, Wearer};
use crate::widgets::{named, row};
use crate::{Host, overlay::AXES, theme};
use bunraku::{anim::Aabb, prelude::*};
use bunraku_equipment::{Flames, Placement};
use egui::{Align, Button, ComboBox, DragValue, Layout, Response, RichText, Ui};

/// What a point of a drag adds to a length, and to an angle.
const FINE: f32 = 0.001;
const DEGREE: f32 = 0.5;

#[derive(Default)]
pub(super) struct Numbers {
    /// The fire that was last put out, and its item's id.
    put_out: Option<(String, Flames)>,
}

impl Numbers {
    pub(super) fn show(
        &mut self,
        ui: &mut Ui,
        wearer: &Wearer,
        focus: &mut Focus,
        host: &mut Host,
    ) {
        let Some(chosen) = wearer.chosen(focus, host.game) else {
            ui.weak("Click an item to put it on and place it.");
            return;
        };
        let (id, mut placement) = (chosen.item.id(), chosen.placement.clone());
        ui.push_id(id, |ui| {
            ui.horizontal(|ui| title(ui, &chosen, &mut placement, host));
            row(ui, "Joint", |ui| joints(ui, &wearer.body, &mut placement.joint, focus));
            vector(ui, "Position, m", "position", &mut placement.position, FINE);
            vector(ui, "Rotation, °", "rotation", &mut placement.degrees, DEGREE);
            row(ui, "Scale", |ui| {
                let speed = placement.scale / 200.0;
                named(number(ui, &mut placement.scale, speed, third(ui)), "scale")
            });
            focus.is_on_fire &= placement == chosen.placement;

            ui.separator();
            let cold = placement.fire;
            self.fire(ui, &chosen, &mut placement, host.game);
            focus.is_on_fire |= placement.fire != cold;
        });
        if let Some(fault) = wearer.fault(id, host.game) {
            ui.colored_label(theme::FAULT, fault);
        }
        if placement != chosen.placement {
            wearer.place(id, placement, ui.ctx().dragged_id().is_some(), host);
        }
    }

    fn fire(&mut self, ui: &mut Ui, chosen: &Chosen, placement: &mut Placement, game: &Context) {
        let (id, mut burns) = (chosen.item.id(), placement.fire.is_some());
        let title = RichText::new("Fire").size(14.0).color(theme::BRIGHT);
        let hint = "The faces within a box burn. It is in the item's own space";
        if ui.checkbox(&mut burns, title).on_hover_text(hint).changed() {
            match placement.fire.take() {
                Some(fire) => self.put_out = Some((id.into(), fire)),
                None => {
                    let last = self.put_out.take_if(|it| it.0 == id).map(|it| it.1);
                    let known = last.or(chosen.item.placement.fire);
                    placement.fire = known.or_else(|| around(chosen.entity?, game));
                }
            }
        }
        let Some(fire) = &mut placement.fire else { return };
        let step = FINE / placement.scale;
        vector(ui, "Box centre", "fire centre", &mut fire.center, step);
        vector(ui, "Box size", "fire size", &mut fire.size, step);
        vector(ui, "Box rotation, °", "fire rotation", &mut fire.degrees, DEGREE);
        row(ui, "Flame height, m", |ui| {
            named(number(ui, &mut fire.height, 5.0 * FINE, third(ui)), "fire height")
        });
    }
}

fn title(ui: &mut Ui, chosen: &Chosen, placement: &mut Placement, host: &mut Host) {
    let item = chosen.item;
    ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
        let revert = ui.add_enabled(*placement != item.placement, Button::new("Revert"));
        if revert.on_hover_text("Goes back to the catalogue's placement").clicked() {
            placement.clone_from(&item.placement);
        }
        let hint = "Copies its catalogue entry, as it is placed now";
        if ui.button("Copy entry").on_hover_text(hint).clicked() {
            ui.ctx().copy_text(item.entry(placement));
            host.notify(format_args!("Copied {:?}, to paste into a catalogue", item.id()));
        }
        ui.with_layout(Layout::left_to_right(Align::Center), |ui| {
            let name = RichText::new(&item.name).size(14.0).color(theme::ACCENT);
            named(ui.add(egui::Label::new(name).truncate()), "picked item");
        });
    });
}

fn joints(ui: &mut Ui, body: &Model, joint: &mut String, focus: &mut Focus) {
    let skeleton = body.skeleton();
    let menu = ComboBox::from_id_salt("joint").selected_text(&*joint).height(420.0);
    let menu = menu.width(ui.available_width()).truncate().show_ui(ui, |ui| {
        for index in (0..skeleton.joint_count()).filter(|it| !skeleton.name(*it).is_empty()) {
            let name = skeleton.name(index);
            let entry = ui.selectable_label(name == joint.as_str(), name);
            if entry.hovered() {
                focus.joint = Some(index);
            }
            if entry.clicked() {
                *joint = name.into();
            }
        }
    });
    named(menu.response, "joint");
}

/// Each field has the colour of its arrow.
fn vector(ui: &mut Ui, label: &str, name: &str, vector: &mut Vec3, speed: f32) {
    row(ui, label, |ui| {
        let width = third(ui);
        for (axis, letter) in "xyz".chars().enumerate() {
            let field = number(ui, &mut vector[axis], speed, width);
            let rect = named(field, &format!("{name} {letter}")).rect;
            ui.painter().vline(rect.left() + 1.0, rect.y_range().shrink(1.0), (2.0, AXES[axis]));
        }
    });
}

fn third(ui: &Ui) -> f32 {
    ((ui.available_width() - 2.0 * ui.spacing().item_spacing.x) / 3.0).floor().max(1.0)
}

/// It shows four decimals, and a number that is only looked at keeps the others.
fn number(ui: &mut Ui, number: &mut f32, speed: f32, width: f32) -> Response {
    let (before, shown) = (f64::from(*number), |it: f64| (it * 1e4).round() / 1e4 + 0.0);
    let field = DragValue::new(number)
        .update_while_editing(false)
        .speed(speed)
        .custom_formatter(|it, _| (shown(it) as f32).to_string())
        .custom_parser(|text| {
            let typed: f64 = text.trim().parse().ok()?;
            Some(if typed as f32 == shown(before) as f32 { before } else { typed })
        });
    ui.spacing_mut().button_padding.x = 2.0;
    ui.add_sized([width, ui.spacing().interact_size.y], field)
}

/// A box that holds all of an item.
fn around(item: Entity, game: &Context) -> Option<Flames> {
    let vertices = game.world.get::<&ModelInstance>(item).ok()?.posed_vertices();
    let bounds = Aabb::from_points(vertices.into_iter().flatten());
    let size = bounds.size() + 0.02 * bounds.size().max_element();
    let rounded = |it: Vec3| (it * 1e4).round() / 1e4;
    Some(Flames::new(rounded(bounds.center()), rounded(size)))
}
