//! The transform of the selected entity: in numbers, which can be changed, and in the picture.

use super::entities::title;
use crate::{
    Host,
    overlay::{AXES, Lens},
    theme,
    widgets::named,
};
use bunraku::{ecs::EntityRef, math::EulerRot, prelude::*};
use egui::{Color32, DragValue, Grid, RichText, Stroke, Ui};

/// In points.
const AXIS_LENGTH: f32 = 46.0;

#[derive(Default)]
pub(super) struct Placement {
    /// The last rotation with its degrees, so that these do not flip while one is dragged.
    turn: Option<(Quat, Vec3)>,
}

impl Placement {
    /// Returns the entity to select from now on.
    pub(super) fn show(&mut self, ui: &mut Ui, entity: Entity, game: &Context) -> Entity {
        let Ok(parts) = game.world.entity(entity) else { return entity };
        let heading = ui.horizontal(|ui| {
            ui.label(RichText::new(title(parts)).size(14.0).color(theme::BRIGHT));
            let parent = *parts.get::<&Parent>()?;
            let carrier = game.world.entity(parent.entity).ok()?;
            ui.weak(joint_name(carrier, parent).map_or("on".into(), |it| format!("on {it} of")));
            named(ui.link(title(carrier)), "Parent").clicked().then_some(parent.entity)
        });
        let Some(mut transform) = parts.get::<&mut Transform>() else {
            ui.weak("It has no transform.");
            return entity;
        };
        Grid::new("placement").min_col_width(62.0).show(ui, |ui| {
            edit(ui, "Position", &mut transform.translation, 0.01, " m");
            let known = self.turn.filter(|(rotation, _)| *rotation == transform.rotation);
            let mut degrees = known.map_or_else(|| degrees_of(transform.rotation), |it| it.1);
            if edit(ui, "Rotation", &mut degrees, 0.5, "°") {
                let [x, y, z] = degrees.to_array().map(f32::to_radians);
                transform.rotation = Quat::from_euler(EulerRot::YXZ, y, x, z);
            }
            self.turn = Some((transform.rotation, degrees));
            edit(ui, "Scale", &mut transform.scale, 0.01, "");
            if let Some(global) = parts.get::<&GlobalTransform>().filter(|_| parts.has::<Parent>())
            {
                ui.label("In the world");
                for value in global.position().to_array() {
                    ui.weak(format!("  {value:.3} m"));
                }
            }
        });
        heading.inner.unwrap_or(entity)
    }
}

fn joint_name(carrier: EntityRef<'_>, parent: Parent) -> Option<String> {
    let instance = carrier.get::<&ModelInstance>()?;
    let skeleton = instance.model().skeleton();
    parent.joint.filter(|it| *it < skeleton.joint_count()).map(|it| skeleton.name(it).to_owned())
}

fn degrees_of(rotation: Quat) -> Vec3 {
    let (y, x, z) = rotation.to_euler(EulerRot::YXZ);
    // Adding zero turns -0 into 0. A rotation that is no number can then be typed anew.
    Vec3::new(x, y, z).map(|it| if it.is_finite() { it.to_degrees() + 0.0 } else { 0.0 })
}

/// A row of the grid. Returns whether it changed.
fn edit(ui: &mut Ui, name: &str, vector: &mut Vec3, speed: f64, unit: &str) -> bool {
    ui.label(name);
    let mut is_changed = false;
    for (axis, letter) in ["x", "y", "z"].into_iter().enumerate() {
        let mut value = vector[axis];
        let field =
            DragValue::new(&mut value).speed(speed).suffix(unit).update_while_editing(false);
        let field = field.fixed_decimals(if speed < 0.1 { 3 } else { 1 });
        let field = field.prefix(RichText::new(format!("{letter} ")).color(AXES[axis]));
        let response = named(ui.add_sized([92.0, 20.0], field), &format!("{name} {letter}"));
        if response.changed() && value.is_finite() {
            (vector[axis], is_changed) = (value, true);
        }
    }
    ui.end_row();
    is_changed
}

/// Draws its axes over the picture.
pub(super) fn mark(ui: &Ui, entity: Entity, host: &Host) {
    let Ok(global) = host.game.world.get::<&GlobalTransform>(entity) else { return };
    let Some(lens) = Lens::new(host.game, host.picture_rect()) else { return };
    let origin = global.position();
    let Some(middle) = lens.project(origin) else { return };
    let (painter, shade) =
        (ui.painter_at(ui.available_rect_before_wrap()), Color32::from_black_alpha(150));
    for (axis, color) in Vec3::AXES.into_iter().zip(AXES) {
        let reach = global.rotation() * axis * lens.metres_at(origin) * AXIS_LENGTH;
        for stroke in [Stroke::new(4.5, shade), Stroke::new(2.0, color)] {
            lens.line(&painter, origin, origin + reach.as_dvec3(), stroke);
        }
    }
    painter.circle(middle, 3.5, theme::BRIGHT, Stroke::new(1.5, shade));
}
