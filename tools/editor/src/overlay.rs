//! Lines and skeletons of the world, drawn over the picture.

use bunraku::math::{DAffine3, DVec3};
use bunraku::prelude::*;
use bunraku::render::{Projection, Viewpoint};
use egui::{Align2, Color32, FontId, LayerId, Painter, Pos2, Rect, Shape, Stroke, vec2};

pub(crate) const BONE: Color32 = Color32::from_rgb(190, 225, 255);
/// Of X, Y and Z.
pub(crate) const AXES: [Color32; 3] = [
    Color32::from_rgb(255, 92, 92),
    Color32::from_rgb(112, 224, 104),
    Color32::from_rgb(96, 160, 255),
];
const HIGHLIGHT: Color32 = Color32::from_rgb(255, 214, 92);
/// Under each stroke, so that it shows on any picture.
const SHADE: Color32 = Color32::from_black_alpha(150);
/// In points: how near a click must be to a joint, and the length of a joint's axes.
const REACH: f32 = 10.0;
const AXIS: f32 = 26.0;

/// From the world to the screen, for the frame's camera.
#[derive(Clone, Copy)]
pub(crate) struct Lens {
    pub(crate) view: Viewpoint,
    pub(crate) picture: Rect,
}

impl Lens {
    /// `picture` is the whole picture, in points. It is `None` with no camera.
    pub(crate) fn new(game: &Context, picture: Rect) -> Option<Self> {
        Some(Self { view: game.viewpoint()?, picture }).filter(|_| picture.is_positive())
    }

    /// Draws over the picture and under all panels.
    pub(crate) fn painter(&self, context: &egui::Context) -> Painter {
        Painter::new(context.clone(), LayerId::background(), self.picture)
    }

    /// `None` behind the near plane.
    pub(crate) fn project(&self, point: DVec3) -> Option<Pos2> {
        let seen = self.seen(point);
        (-seen.z >= self.near()).then(|| self.on_screen(seen))
    }

    /// The part of it that is before the near plane.
    pub(crate) fn line(&self, painter: &Painter, from: DVec3, to: DVec3, stroke: Stroke) {
        let (from, to) = (self.seen(from), self.seen(to));
        let (near, far) = if from.z > to.z { (from, to) } else { (to, from) };
        let behind = near.z + self.near();
        if -far.z >= self.near() {
            let near = if behind > 0.0 { near.lerp(far, behind / (near.z - far.z)) } else { near };
            painter.line_segment([self.on_screen(near), self.on_screen(far)], stroke);
        }
    }

    /// The metres that a point of the screen covers, at the depth of `point`.
    pub(crate) fn metres_at(&self, point: DVec3) -> f32 {
        2.0 * self.view.projection.half_height_at(-self.seen(point).z) / self.picture.height()
    }

    fn seen(&self, point: DVec3) -> Vec3 {
        self.view.rotation.inverse() * (point - self.view.position).as_vec3()
    }

    fn on_screen(&self, seen: Vec3) -> Pos2 {
        let scale = self.picture.height() / (2.0 * self.view.projection.half_height_at(-seen.z));
        self.picture.center() + vec2(seen.x, -seen.y) * scale
    }

    fn near(&self) -> f32 {
        if let Projection::Perspective { near, .. } = self.view.projection { near } else { 0.0 }
    }
}

/// An entity's posed skeleton, seen through its model.
pub(crate) struct Bones {
    lens: Lens,
    model: std::sync::Arc<Model>,
    /// From each joint's space to the world's.
    frames: Vec<DAffine3>,
    /// Where each joint is on the screen.
    points: Vec<Option<Pos2>>,
}

impl Bones {
    /// As the last frame placed it. It is `None` for an entity with no model or no place.
    pub(crate) fn of(game: &Context, entity: Entity, lens: &Lens) -> Option<Self> {
        let mut parts = game.world.query_one::<(&ModelInstance, &GlobalTransform)>(entity);
        let (body, place) = parts.get().ok()?;
        let joints = (0..).map_while(|joint| body.joint_transform(joint));
        let frames: Vec<_> = joints.map(|it| place.affine() * it.as_daffine3()).collect();
        let points = frames.iter().map(|it| lens.project(it.translation)).collect();
        Some(Self { lens: *lens, model: body.model().clone(), frames, points })
    }

    /// Leaves out the joints that pass a test.
    pub(crate) fn without(mut self, is_hidden: impl Fn(usize) -> bool) -> Self {
        for (joint, point) in self.points.iter_mut().enumerate() {
            point.take_if(|_| is_hidden(joint));
        }
        self
    }

    /// From a joint's space to the world's.
    pub(crate) fn frame(&self, joint: usize) -> Option<DAffine3> {
        self.frames.get(joint).copied()
    }

    /// Each bone tapers from a joint to a child, in the colour of the first.
    pub(crate) fn paint(&self, painter: &Painter, color: impl Fn(usize) -> Color32) {
        let skeleton = self.model.skeleton();
        for (joint, point) in self.shown() {
            let Some(parent) = skeleton.parent(joint) else { continue };
            let Some(root) = self.points[parent].filter(|it| it.distance(point) > 1.0) else {
                continue;
            };
            // A joint at the top only carries the body, and is no part of it.
            if skeleton.parent(parent).is_none() {
                painter.line_segment([root, point], (1.0, color(parent).gamma_multiply(0.35)));
                continue;
            }
            let (along, color) = (point - root, color(parent));
            let aside = along.normalized().rot90() * (0.06 * along.length()).clamp(0.8, 4.5);
            let waist = root + 0.18 * along;
            let corners = vec![root, waist + aside, point, waist - aside];
            painter.add(Shape::convex_polygon(corners, color.gamma_multiply(0.4), Stroke::NONE));
            for side in [waist + aside, waist - aside] {
                painter.line_segment([root, side], (1.0, color));
                painter.line_segment([side, point], (1.0, color));
            }
        }
        for (joint, point) in self.shown() {
            let length = skeleton.parent(joint).and_then(|it| self.points[it]);
            let radius = length.map_or(3.0, |it| (0.12 * it.distance(point)).clamp(1.2, 3.0));
            painter.circle(point, radius, color(joint), (1.0, SHADE));
        }
    }

    /// Rings a joint, with its axes and its name.
    pub(crate) fn highlight(&self, painter: &Painter, joint: usize) {
        let Some((frame, Some(point))) = self.frame(joint).zip(self.points.get(joint).copied())
        else {
            return;
        };
        let length = f64::from(AXIS * self.lens.metres_at(frame.translation));
        for (axis, color) in AXES.into_iter().enumerate() {
            let end = frame.translation + frame.matrix3.col(axis).normalize_or_zero() * length;
            self.lens.line(painter, frame.translation, end, Stroke::new(1.5, color));
        }
        painter.circle_stroke(point, 7.0, (4.0, SHADE));
        painter.circle(point, 7.0, HIGHLIGHT.gamma_multiply(0.3), (2.0, HIGHLIGHT));
        let name = self.model.skeleton().name(joint).into();
        let name = painter.layout_no_wrap(name, FontId::proportional(13.0), HIGHLIGHT);
        let label = Align2::RIGHT_BOTTOM.anchor_size(point + vec2(-14.0, -10.0), name.size());
        painter.rect_filled(label.expand2(vec2(4.0, 2.0)), 3.0, SHADE);
        painter.galley(label.min, name, HIGHLIGHT);
    }

    /// The joint that a click here would mean.
    pub(crate) fn joint_near(&self, place: Pos2) -> Option<usize> {
        let distances = self.shown().map(|(joint, point)| (joint, point.distance(place)));
        distances.filter(|it| it.1 <= REACH).min_by(|a, b| a.1.total_cmp(&b.1)).map(|it| it.0)
    }

    fn shown(&self) -> impl Iterator<Item = (usize, Pos2)> {
        self.points.iter().enumerate().filter_map(|(joint, point)| Some((joint, (*point)?)))
    }
}
