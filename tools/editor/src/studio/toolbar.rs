//! The strip over the picture: what the gizmo does, what shows, and how the body moves.

use super::{StudioPanel, handles::Mode, wearer::Wearer};
use crate::{Host, theme};
use bunraku_equipment::{Motion, Studio, StudioSettings};
use egui::{Button, Frame, Margin, Ui};

/// Radians a second.
const SPIN: f32 = 0.5;

pub(super) fn show(ui: &mut Ui, panel: &mut StudioPanel, wearer: &Wearer, host: &mut Host) {
    let frame = Frame::NONE.fill(theme::PANEL).inner_margin(Margin::symmetric(8, 6));
    egui::Panel::top("studio tools").resizable(false).frame(frame).show_inside(ui, |ui| {
        ui.horizontal_wrapped(|ui| {
            ui.spacing_mut().item_spacing.x = 3.0;
            gizmo(ui, panel, wearer, host);
            gap(ui);
            let view = &mut panel.view;
            let hint = "Shows the rig through the armour. Click a joint to hang the item there";
            view.shows_skeleton ^= switch(ui, "Skeleton", view.shows_skeleton, hint);
            view.is_close ^= switch(ui, "Close up", view.is_close, "Brings the camera to the item");
            gap(ui);
            motion(ui, host.game.settings.get_mut());
            gap(ui);
            if ui.button("Leave").on_hover_text("Goes back to the game").clicked() {
                host.game.world.remove_one::<Studio>(wearer.entity).ok();
            }
        });
    });
}

fn gizmo(ui: &mut Ui, panel: &mut StudioPanel, wearer: &Wearer, host: &Host) {
    let (handles, focus) = (&mut panel.handles, &mut panel.focus);
    for (mode, name, hint) in [
        (Mode::Move, "Move", "Ctrl snaps to 5 mm"),
        (Mode::Rotate, "Rotate", "Ctrl snaps to 5°"),
        (Mode::Resize, "Resize", "Ctrl snaps to a tenth"),
    ] {
        if switch(ui, name, handles.mode == mode, hint) {
            handles.mode = mode;
        }
    }
    gap(ui);
    let hint = "Lays the gizmo along what it holds, and not along what that hangs on";
    handles.has_own_axes ^= switch(ui, "Own axes", handles.has_own_axes, hint);
    let burns = wearer.chosen(focus, host.game).is_some_and(|it| it.placement.fire.is_some());
    let fire = ui.add_enabled(burns, Button::new("Fire box").selected(burns && focus.is_on_fire));
    let fire = fire.on_hover_text("Shows the box that burns, and gives it the gizmo");
    focus.is_on_fire ^= fire.on_disabled_hover_text("The item has no fire").clicked();
}

fn motion(ui: &mut Ui, settings: &mut StudioSettings) {
    for (motion, name) in [(Motion::Idle, "Idle"), (Motion::Walk, "Walk"), (Motion::Run, "Run")] {
        if switch(ui, name, settings.motion == motion, "Plays this on the spot") {
            settings.motion = motion;
        }
    }
    let spins = settings.spin != 0.0;
    if switch(ui, "Spin", spins, "Keeps the table turning") {
        settings.spin = if spins { 0.0 } else { SPIN };
    }
}

/// Returns whether it was clicked.
fn switch(ui: &mut Ui, name: &str, is_on: bool, hint: &str) -> bool {
    ui.add(Button::new(name).selected(is_on)).on_hover_text(hint).clicked()
}

fn gap(ui: &mut Ui) {
    ui.add_space(14.0);
}
