//! The gizmo: arrows, rings and handles that change a place within its parent's space.

use crate::overlay::{AXES, Lens};
use bunraku::math::{DAffine3, DMat4, DQuat, DVec3, DVec4};
use bunraku::prelude::*;
use egui::{Color32, Mesh, Painter, Rgba, Ui};
use transform_gizmo::{
    Gizmo, GizmoConfig, GizmoInteraction, GizmoMode, GizmoOrientation, GizmoVisuals,
    math::Transform as Target,
};

/// The radius of its rings, in points.
pub(super) const RADIUS: f32 = 84.0;

#[derive(Clone, Copy, Default, PartialEq)]
pub(super) enum Mode {
    #[default]
    Move,
    Rotate,
    Resize,
}

/// What the gizmo holds.
#[derive(Clone, Copy)]
pub(super) struct Grip {
    /// From the space that `place` is in to the world's.
    pub(super) parent: DAffine3,
    pub(super) place: Transform,
    /// Whether it grows alike along all axes.
    pub(super) has_one_size: bool,
}

#[derive(Default)]
pub(super) struct Handles {
    pub(super) mode: Mode,
    pub(super) has_own_axes: bool,
    gizmo: Gizmo,
    drag: Option<Drag>,
    is_pointed_at: bool,
}

/// The gizmo works in metres along the parent's axes, from where the place was at the start.
struct Drag {
    start: Transform,
    world_from_gizmo: DAffine3,
    /// The parent's, which a mirror makes negative.
    scale: DVec3,
    target: Target,
}

impl Handles {
    pub(super) fn is_held(&self) -> bool {
        self.drag.is_some()
    }

    /// It still is as a drag ends, so that nothing else takes that for a click.
    pub(super) fn is_pointed_at(&self) -> bool {
        self.is_pointed_at
    }

    pub(super) fn let_go(&mut self) {
        (self.gizmo, self.drag, self.is_pointed_at) = (Gizmo::default(), None, false);
    }

    /// Returns the new place while it is dragged.
    pub(super) fn show(
        &mut self,
        ui: &Ui,
        painter: &Painter,
        lens: &Lens,
        grip: Grip,
        is_reachable: bool,
    ) -> Option<Transform> {
        let was_held = self.is_held();
        let mut drag = self.drag.take().unwrap_or_else(|| Drag::new(grip));
        let frame = drag.world_from_gizmo;
        if !frame.is_finite() || lens.project(frame.translation).is_none() {
            self.let_go();
            return None;
        }
        let interaction = ui.input(|input| GizmoInteraction {
            cursor_pos: input.pointer.latest_pos().unwrap_or_default().into(),
            // A drag that began elsewhere is the camera's.
            hovered: is_reachable && (input.pointer.primary_pressed() || !input.pointer.any_down()),
            drag_started: input.pointer.primary_pressed(),
            dragging: input.pointer.primary_down(),
        });
        self.gizmo.update_config(self.config(ui, lens, frame, grip.has_one_size));
        let outcome = self.gizmo.update(interaction, &[drag.target]);
        self.paint(painter);
        self.is_pointed_at = was_held || self.gizmo.is_focused();

        // The press itself moves nothing, even beside an arrow's tip.
        let moved = outcome.filter(|_| was_held).map(|(_, targets)| targets[0]);
        let moved = moved.filter(|it| *it != drag.target).map(|target| {
            drag.target = target;
            drag.place()
        });
        self.drag = (interaction.dragging && self.gizmo.is_focused()).then_some(drag);
        moved
    }

    fn config(&self, ui: &Ui, lens: &Lens, frame: DAffine3, has_one_size: bool) -> GizmoConfig {
        let modes = match self.mode {
            Mode::Move => {
                GizmoMode::TranslateX
                    | GizmoMode::TranslateY
                    | GizmoMode::TranslateZ
                    | GizmoMode::TranslateView
            }
            Mode::Rotate => GizmoMode::all_rotate(),
            Mode::Resize if has_one_size => GizmoMode::ScaleUniform.into(),
            Mode::Resize => GizmoMode::ScaleX | GizmoMode::ScaleY | GizmoMode::ScaleZ,
        };
        let is_own = self.has_own_axes || self.mode == Mode::Resize;
        let camera =
            DAffine3::from_rotation_translation(lens.view.rotation.as_dquat(), lens.view.position);
        let rows = |matrix: DMat4| matrix.transpose().to_cols_array_2d().into();
        let [x_color, y_color, z_color] = AXES;
        GizmoConfig {
            view_matrix: rows((camera.inverse() * frame).into()),
            projection_matrix: rows(projection(lens)),
            viewport: lens.picture,
            modes,
            orientation: if is_own { GizmoOrientation::Local } else { GizmoOrientation::Global },
            snapping: ui.input(|it| it.modifiers.command),
            snap_angle: 5f32.to_radians(),
            snap_distance: 0.005,
            visuals: GizmoVisuals {
                x_color,
                y_color,
                z_color,
                inactive_alpha: 1.0,
                highlight_color: Some(Color32::from_rgb(255, 236, 120)),
                stroke_width: 3.0,
                gizmo_size: RADIUS,
                ..GizmoVisuals::default()
            },
            pixels_per_point: ui.pixels_per_point(),
            ..GizmoConfig::default()
        }
    }

    fn paint(&self, painter: &Painter) {
        let drawn = self.gizmo.draw();
        let mut mesh = Mesh::default();
        for (point, [r, g, b, a]) in drawn.vertices.into_iter().zip(drawn.colors) {
            mesh.colored_vertex(point.into(), Rgba::from_rgba_premultiplied(r, g, b, a).into());
        }
        mesh.indices = drawn.indices;
        // An outline, so that a red arrow shows on red armour.
        let mut shade = mesh.clone();
        for vertex in &mut shade.vertices {
            vertex.color = Color32::from_black_alpha(vertex.color.a() / 2);
        }
        for offset in [[1.0, 1.0], [-1.0, 1.0], [1.0, -1.0], [-1.0, -1.0]] {
            let mut copy = shade.clone();
            copy.translate(offset.into());
            painter.add(copy);
        }
        painter.add(mesh);
    }
}

impl Drag {
    fn new(Grip { parent, place, .. }: Grip) -> Self {
        let (scale, rotation, _) = parent.to_scale_rotation_translation();
        let origin = parent.transform_point3(place.translation.as_dvec3());
        let turned = mirrored(place.rotation.as_dquat(), scale).to_array();
        Self {
            start: place,
            world_from_gizmo: DAffine3::from_rotation_translation(rotation.normalize(), origin),
            scale,
            target: Target::from_scale_rotation_translation([1.0; 3], turned, [0.0; 3]),
        }
    }

    fn place(&self) -> Transform {
        let Target { scale, rotation, translation } = self.target;
        let [way, growth] = [translation, scale].map(|it| DVec3::from_array(it.into()));
        let (position, size) = (self.start.translation, self.start.scale);
        Transform {
            translation: tidied(position.as_dvec3() + way / self.scale, position),
            rotation: mirrored(DQuat::from_array(rotation.into()), self.scale).as_quat(),
            scale: tidied(size.as_dvec3() * growth, size),
        }
    }
}

/// A rotation as it looks through a scale, or the other way round.
fn mirrored(rotation: DQuat, scale: DVec3) -> DQuat {
    let signs = scale.signum();
    DQuat::from_vec4((rotation.xyz() * signs * signs.element_product()).extend(rotation.w))
}

/// To the four decimals that the panel shows. A number that has not moved keeps all of its own.
fn tidied(new: DVec3, old: Vec3) -> Vec3 {
    let is_kept = (new - old.as_dvec3()).abs().cmplt(DVec3::splat(5e-5));
    Vec3::select(is_kept, old, ((new * 1e4).round() / 1e4 + 0.0).as_vec3())
}

/// The set's lens, with OpenGL's clip space.
fn projection(lens: &Lens) -> DMat4 {
    const NEAR: f64 = 0.001;
    const FAR: f64 = 1000.0;
    let focal = f64::from(lens.view.projection.half_height_at(1.0)).recip();
    DMat4::from_cols(
        DVec4::X * focal / f64::from(lens.picture.aspect_ratio()),
        DVec4::Y * focal,
        DVec4::new(0.0, 0.0, (FAR + NEAR) / (NEAR - FAR), -1.0),
        DVec4::Z * 2.0 * FAR * NEAR / (NEAR - FAR),
    )
}
