//! Which joints fill the slots of the standard humanoid, as a figure and as a table.

use super::fields;
use super::rig::Rig;
use crate::{theme, widgets};
use bunraku::anim::humanoid::{Bone, Humanoid, Side};
use egui::{Color32, Rect, Sense, Stroke, Ui, Vec2, vec2};

const LEFT: Color32 = Color32::from_rgb(95, 175, 255);
const RIGHT: Color32 = Color32::from_rgb(255, 150, 120);
const TRUNK: Color32 = Color32::from_rgb(245, 225, 130);
const UNMAPPED: Color32 = Color32::from_rgba_premultiplied(70, 72, 78, 110);
const FIGURE_HEIGHT: f32 = 190.0;

/// The colour of a joint's side, or grey if it fills no slot. A rig that is no humanoid has one.
pub(super) fn joint_color(humanoid: &Humanoid, joint: usize) -> Color32 {
    let unmapped = if humanoid.scheme().is_some() { UNMAPPED } else { TRUNK };
    humanoid.bone(joint).map_or(unmapped, side_color)
}

fn side_color(bone: Bone) -> Color32 {
    bone.side().map_or(TRUNK, |side| if side == Side::Left { LEFT } else { RIGHT })
}

/// Returns the joint that was clicked.
pub(super) fn show(ui: &mut Ui, rig: &Rig, chosen: usize) -> Option<usize> {
    let (humanoid, skeleton) = (&rig.humanoid, rig.model.skeleton());
    widgets::heading(ui, "Humanoid mapping");
    let Some(scheme) = humanoid.scheme() else {
        let text =
            "No scheme knows these joints' names, so clips can be borrowed only from the same rig.";
        fields::note(ui, text);
        return None;
    };
    let filled =
        format!("Scheme {scheme}: {} of {} slots", humanoid.mapped().count(), Bone::all().count());
    match humanoid.is_complete() {
        true => ui.colored_label(theme::GOOD, filled),
        false => ui.colored_label(theme::FAULT, format!("{filled}; too few to retarget")),
    };
    let mut clicked = figure(ui, rig, chosen);
    for refusal in humanoid.refusals() {
        ui.colored_label(theme::WARNING, refusal);
    }
    ui.scope(|ui| {
        ui.spacing_mut().item_spacing.y = 0.0;
        for bone in Bone::all().filter(|it| it.is_required() || humanoid.joint(*it).is_some()) {
            let joint = humanoid.joint(bone);
            let name = joint.map_or("missing", |joint| skeleton.name(joint));
            if fields::line(ui, joint == Some(chosen), &bone.to_string(), name).clicked() {
                clicked = joint;
            }
        }
    });
    fields::note(
        ui,
        format!("In no slot: {}.", fields::count(humanoid.unmapped().count(), "joint")),
    );
    clicked
}

/// A filled slot is a dot; an empty one is a ring, which is red if retargeting needs it.
fn figure(ui: &mut Ui, rig: &Rig, chosen: usize) -> Option<usize> {
    let mut clicked = None;
    let (rect, _) =
        ui.allocate_exact_size(vec2(ui.available_width(), FIGURE_HEIGHT), Sense::hover());
    let at = |bone| rect.center_top() + place(bone);
    let painter = ui.painter();
    painter.rect_filled(rect, 4.0, ui.visuals().extreme_bg_color);
    let limb = ui.visuals().widgets.inactive.bg_fill;
    painter.circle_filled(at(Bone::Head), 12.0, limb);
    for bone in Bone::all().filter(|it| *it != Bone::Hips) {
        let width = if matches!(bone, Bone::Finger(..) | Bone::Grip(_)) { 1.5 } else { 8.0 };
        if let Some(parent) = bone.parent() {
            painter.line_segment([at(parent), at(bone)], Stroke::new(width, limb));
        }
    }
    for bone in Bone::all() {
        let radius = if matches!(bone, Bone::Finger(..)) { 2.2 } else { 4.0 };
        let area = Rect::from_center_size(at(bone), Vec2::splat(2.0 * radius + 2.0));
        let response = ui.interact(area, ui.id().with(bone), Sense::CLICK);
        let Some(joint) = rig.humanoid.joint(bone) else {
            let color =
                if bone.is_required() { theme::FAULT } else { theme::FAINT.gamma_multiply(0.6) };
            painter.circle_stroke(at(bone), radius - 0.5, Stroke::new(1.0, color));
            response.on_hover_text(format!("{bone}: missing"));
            continue;
        };
        painter.circle_filled(at(bone), radius, side_color(bone));
        if joint == chosen {
            painter.circle_stroke(at(bone), radius + 3.0, Stroke::new(1.5, Color32::WHITE));
        }
        if response.on_hover_text(format!("{bone}: {}", rig.model.skeleton().name(joint))).clicked()
        {
            clicked = Some(joint);
        }
    }
    clicked
}

/// In points from the top of a figure that faces the viewer.
fn place(bone: Bone) -> Vec2 {
    let (x, y) = match bone {
        Bone::Head => (0.0, 20.0),
        Bone::Neck => (0.0, 39.0),
        Bone::UpperChest => (0.0, 53.0),
        Bone::Chest => (0.0, 67.0),
        Bone::Spine => (0.0, 81.0),
        Bone::Hips => (0.0, 95.0),
        Bone::Shoulder(_) => (12.0, 46.0),
        Bone::UpperArm(_) => (26.0, 47.0),
        Bone::LowerArm(_) => (50.0, 56.0),
        Bone::Hand(_) => (73.0, 65.0),
        Bone::Grip(_) => (70.0, 79.0),
        Bone::Finger(_, finger, segment) => {
            let along = Vec2::angled(0.38 * (f32::from(finger as u8) - 1.3));
            (vec2(73.0, 65.0) + along * (15.0 + 7.0 * f32::from(segment as u8))).into()
        }
        Bone::UpperLeg(_) => (13.0, 103.0),
        Bone::LowerLeg(_) => (16.0, 136.0),
        Bone::Foot(_) => (18.0, 168.0),
        Bone::Toes(_) => (29.0, 177.0),
        _ => (0.0, 178.0),
    };
    vec2(if bone.side() == Some(Side::Right) { -x } else { x }, y)
}
