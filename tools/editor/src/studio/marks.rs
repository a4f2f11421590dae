//! What is drawn through the armour: the skeleton, the joint, the fire's box and the gizmo.

use super::StudioPanel;
use super::handles::{Grip, Mode};
use super::wearer::{Chosen, Wearer};
use crate::overlay::{BONE, Bones, Lens};
use crate::{Host, theme};
use bunraku::math::{DAffine3, DVec3};
use bunraku::prelude::*;
use bunraku_characters::Socket;
use bunraku_equipment::{Flames, Placement};
use egui::{Color32, Order, Painter, Pos2, Stroke, Ui};

pub(super) fn show(ui: &Ui, panel: &mut StudioPanel, wearer: &Wearer, host: &mut Host) {
    let Some(lens) = Lens::new(host.game, host.picture_rect()) else { return };
    let Some(bones) = Bones::of(host.game, wearer.entity, &lens) else { return };
    let painter = lens.painter(ui.ctx()).with_clip_rect(ui.available_rect_before_wrap());
    if panel.view.shows_skeleton {
        bones.paint(&painter, |_| BONE);
    }
    let Some(chosen) = wearer.chosen(&panel.focus, host.game) else { return };
    let (mut placement, cursor) = (chosen.placement.clone(), cursor_on_picture(ui));
    let joint = placement.joint_in(&wearer.body).ok();
    if let Some(joint) = joint {
        bones.highlight(&painter, joint);
    }

    if let Some(mount) = joint.and_then(|it| mount_of(&chosen, bones.frame(it)?, host.game)) {
        let fire = placement.fire.filter(|_| panel.focus.is_on_fire);
        let grip = grip_on(&placement, fire, mount);
        if fire.is_some() {
            paint_box(&painter, &lens, grip.parent * grip.place.to_affine().as_daffine3());
        }
        if let Some(moved) = panel.handles.show(ui, &painter, &lens, grip, cursor.is_some()) {
            apply(moved, panel.handles.mode, fire.is_some(), &mut placement);
        }
    } else {
        panel.handles.let_go();
    }

    let is_free = panel.view.shows_skeleton && !panel.handles.is_pointed_at();
    let pointed = cursor.filter(|_| is_free).and_then(|it| bones.joint_near(it));
    if let Some(other) = pointed.or(panel.focus.joint).filter(|it| Some(*it) != joint) {
        bones.highlight(&painter, other);
    }
    if let Some(pointed) = pointed.filter(|_| ui.input(|it| it.pointer.primary_clicked())) {
        placement.joint = wearer.body.skeleton().name(pointed).into();
    }
    if panel.handles.is_held() {
        host.take_pointer();
    }
    if placement != chosen.placement {
        wearer.place(chosen.item.id(), placement, true, host);
    }
}

/// `None` over a panel, and while a menu is open.
fn cursor_on_picture(ui: &Ui) -> Option<Pos2> {
    let at = ui.input(|it| it.pointer.latest_pos())?;
    let is_covered = ui.ctx().layer_id_at(at).is_some_and(|it| it.order != Order::Background);
    let is_free = !is_covered && !ui.ctx().any_popup_open();
    (is_free && ui.available_rect_before_wrap().contains(at)).then_some(at)
}

/// From the metres of a placement to the world.
fn mount_of(chosen: &Chosen, joint: DAffine3, game: &Context) -> Option<DAffine3> {
    let mut parts = game.world.query_one::<(&Socket, &Transform)>(chosen.entity?);
    let (socket, place) = parts.get().ok()?;
    Some(joint * DAffine3::from_scale((place.scale / socket.offset.scale).as_dvec3()))
}

fn grip_on(placement: &Placement, fire: Option<Flames>, mount: DAffine3) -> Grip {
    match fire {
        None => Grip { parent: mount, place: placement.offset(), has_one_size: true },
        Some(fire) => Grip {
            parent: mount * placement.offset().to_affine().as_daffine3(),
            place: Transform {
                translation: fire.center,
                rotation: fire.rotation(),
                scale: fire.size,
            },
            has_one_size: false,
        },
    }
}

/// Only the numbers that the mode is for change.
fn apply(moved: Transform, mode: Mode, is_on_fire: bool, placement: &mut Placement) {
    match (placement.fire.as_mut().filter(|_| is_on_fire), mode) {
        (Some(fire), Mode::Move) => fire.center = moved.translation,
        (Some(fire), Mode::Rotate) => fire.set_rotation(moved.rotation),
        (Some(fire), Mode::Resize) => fire.size = moved.scale,
        (None, Mode::Move) => placement.position = moved.translation,
        (None, Mode::Rotate) => placement.set_rotation(moved.rotation),
        (None, Mode::Resize) => placement.scale = moved.scale.x,
    }
}

/// `place` takes a cube with sides of 1 to the world.
fn paint_box(painter: &Painter, lens: &Lens, place: DAffine3) {
    let corner = |bits: u8| {
        let sides = DVec3::from([1, 2, 4].map(|bit| if bits & bit == 0 { -0.5 } else { 0.5 }));
        place.transform_point3(sides)
    };
    // The dark stroke shows against the flames.
    for stroke in
        [Stroke::new(3.5, Color32::from_black_alpha(170)), Stroke::new(1.5, theme::BRIGHT)]
    {
        for from in 0..8 {
            for bit in [1, 2, 4].into_iter().filter(|bit| from & bit == 0) {
                lens.line(painter, corner(from), corner(from | bit), stroke);
            }
        }
    }
}
