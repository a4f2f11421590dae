//! The free part of the picture: turning the view, the skeleton, and how the mesh is shaded.

use super::paint::{count_color, weight_color};
use super::rig::Rig;
use super::set::{Frame, Orbit};
use super::subject::{Shading, Subject};
use super::{View, WorkspacePanel, fields, humanoid};
use crate::Host;
use crate::overlay::{self, Bones, Lens};
use crate::theme;
use bunraku::prelude::{SkinningMethod, Vec2};
use egui::{
    Align2, Color32, FontId, Painter, PointerButton, Rect, Response, Sense, Ui, UiBuilder, vec2,
};

/// Radians for each point that is dragged.
const TURN: f32 = 0.008;
const MARGIN: f32 = 10.0;

impl WorkspacePanel {
    pub(super) fn viewport(&mut self, ui: &mut Ui, host: &mut Host) {
        let (picture, free) = (host.picture_rect(), ui.available_rect_before_wrap());
        self.frame = Some(Frame { picture, free });
        let (Some(subject), Some(set)) = (&mut self.subject, &self.set) else { return };
        if ui.ctx().pointer_latest_pos().is_some() {
            host.take_pointer();
        }
        let response = ui.interact(free, ui.id().with("view"), Sense::CLICK | Sense::DRAG);
        let response = fields::painted(response, "View");
        steer(ui, &response, &mut self.orbit, set.points_a_metre);

        let painter = ui.painter().with_clip_rect(free);
        let lens = Lens::new(host.game, picture);
        let bones = |puppet, rig: &Rig, chosen: Option<usize>| {
            let is_hidden =
                |joint| rig.controls.get(joint) != Some(&false) && Some(joint) != chosen;
            Some(Bones::of(host.game, puppet, lens.as_ref()?)?.without(is_hidden))
        };
        let is_bare = subject.rig.model.parts().is_empty();
        let own = bones(set.puppets[0], &subject.rig, Some(subject.joint));
        if let Some(bones) = own.filter(|_| self.shows_skeleton || is_bare) {
            bones.paint(&painter, |joint| match self.view {
                View::Rig => humanoid::joint_color(&subject.rig.humanoid, joint),
                _ => overlay::BONE,
            });
            let near = response.hover_pos().and_then(|it| bones.joint_near(it));
            if let Some(joint) = near.filter(|_| response.clicked()) {
                subject.joint = joint;
            }
            if self.view == View::Rig || subject.shading == Shading::Weights {
                bones.highlight(&painter, subject.joint);
            }
        }
        if self.view == View::Graph {
            return;
        }
        if let Some(lender) = subject.lender() {
            let bones = bones(set.puppets[1], lender, None);
            if let Some(bones) =
                bones.filter(|_| self.shows_skeleton || lender.model.parts().is_empty())
            {
                bones.paint(&painter, |_| overlay::BONE);
            }
            let text = format!("{}  ➡  {}", lender.model.name(), subject.rig.model.name());
            let at = free.center_bottom() - vec2(0.0, MARGIN);
            painter.text(
                at,
                Align2::CENTER_BOTTOM,
                text,
                FontId::proportional(14.0),
                Color32::WHITE,
            );
        }
        legend(&painter, free, subject);
        let bar = ui.scope_builder(UiBuilder::new().max_rect(free.shrink(MARGIN)), |ui| {
            ui.style_mut().wrap_mode = Some(egui::TextWrapMode::Extend);
            let frame = egui::Frame::new().fill(ui.visuals().panel_fill).corner_radius(5.0);
            frame.inner_margin(5.0).show(ui, |ui| {
                ui.horizontal_wrapped(|ui| toolbar(ui, subject, &mut self.shows_skeleton));
            });
        });
        let top = (bar.response.rect.bottom() - MARGIN).min(free.center().y);
        self.frame = Some(Frame { picture, free: free.with_min_y(top) });
    }
}

fn steer(ui: &Ui, response: &Response, orbit: &mut Orbit, points_a_metre: f32) {
    let drag = response.drag_delta();
    if response.dragged_by(PointerButton::Primary) && !ui.input(|it| it.modifiers.shift) {
        orbit.yaw -= drag.x * TURN;
        orbit.pitch = (orbit.pitch + drag.y * TURN).clamp(-1.3, 1.4);
    } else {
        orbit.pan += Vec2::new(-drag.x, drag.y) / points_a_metre;
    }
    if response.hovered() {
        let wheel = ui.input(|it| it.smooth_scroll_delta.y);
        orbit.zoom = (orbit.zoom * (wheel * 0.003).exp()).clamp(0.25, 12.0);
    }
    if response.double_clicked() {
        *orbit = Orbit::default();
    }
}

fn toolbar(ui: &mut Ui, subject: &mut Subject, shows_skeleton: &mut bool) {
    let shadings = [
        (Shading::Shaded, "Shaded"),
        (Shading::Weights, "Weights"),
        (Shading::Influences, "Influences"),
    ];
    fields::choice(ui, &mut subject.shading, &shadings);
    ui.separator();
    ui.checkbox(shows_skeleton, "Skeleton");
    ui.separator();
    let methods = [
        (SkinningMethod::Linear, "Linear"),
        (SkinningMethod::DualQuaternion, "Dual quaternion"),
        (SkinningMethod::Blended, "Blended"),
    ];
    let meshes = subject.rig.model.meshes();
    let has_shares = meshes.iter().any(|mesh| !mesh.dual_quaternion_share().is_empty());
    fields::choice(ui, &mut subject.skinning, &methods[..2 + usize::from(has_shares)]);
    if subject.is_busy() {
        ui.spinner();
    }
}

/// The colours on the mesh, and what they mean.
fn legend(painter: &Painter, free: Rect, subject: &Subject) {
    const STEPS: usize = 40;
    let (title, swatches): (_, Vec<_>) = match subject.shading {
        Shading::Shaded => return,
        Shading::Weights => {
            let joint = subject.rig.model.skeleton().name(subject.joint);
            let swatch = |step: usize| {
                let weight = step as f32 / STEPS as f32;
                (weight_color(weight), step.is_multiple_of(STEPS / 2).then(|| weight.to_string()))
            };
            (format!("Weight of {joint}"), (0..=STEPS).map(swatch).collect())
        }
        Shading::Influences => {
            let label = |count: usize| if count == 0 { "rigid".into() } else { count.to_string() };
            let counts = 0..subject.rig.census.by_count.len().min(9);
            ("Influences".into(), counts.map(|it| (count_color(it), Some(label(it)))).collect())
        }
    };
    let bar = Rect::from_min_size(
        free.left_bottom() + vec2(18.0, -40.0),
        vec2((0.36 * free.width()).min(164.0), 10.0),
    );
    let (font, width) = (FontId::proportional(12.0), bar.width() / swatches.len() as f32);
    painter.text(
        bar.min - vec2(0.0, 4.0),
        Align2::LEFT_BOTTOM,
        title,
        font.clone(),
        Color32::WHITE,
    );
    for (index, (color, label)) in swatches.into_iter().enumerate() {
        let swatch =
            Rect::from_min_size(bar.min + vec2(index as f32 * width, 0.0), vec2(width, 10.0));
        painter.rect_filled(swatch, 0.0, color);
        if let Some(label) = label {
            let at = swatch.center_bottom() + vec2(0.0, 3.0);
            painter.text(
                at,
                Align2::CENTER_TOP,
                label,
                font.clone(),
                theme::FAINT.lerp_to_gamma(Color32::WHITE, 0.6),
            );
        }
    }
}
