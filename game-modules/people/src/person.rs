//! The component, and the orders that it takes.

use crate::body::Fitted;
use crate::posing::Poser;
use crate::state::{Course, State, Swept};
use crate::{Appearance, Body, Expression, Hair, Posture, Side};
use bunraku::{anim::Aabb, prelude::*};
use std::{fmt, sync::Arc};

pub(crate) const MAX_TEMPO: f32 = 10.0;
/// In metres a second.
const MAX_SPEED: f32 = 20.0;
/// How far the eyes turn, in radians: to either side, and up or down.
pub(crate) const EYE_LIMITS: Vec2 = Vec2::new(0.5, 0.35);

/// Makes an entity with a [`Transform`] a person. The module gives it a [`ModelInstance`].
///
/// Points are in the space of the [`Transform`]: the world's, unless there is a [`Parent`]. One
/// that is not finite counts as none. Orders blend in, but for those given before the first step.
#[derive(Clone)]
pub struct Person {
    pub(crate) state: State,
    pub(crate) fitted: Option<(Arc<Fitted>, Poser)>,
    /// Whether the body, its clips and its expressions are those that the state names.
    pub(crate) is_prepared: bool,
}

impl Person {
    /// Stands at ease in the procedural body.
    ///
    /// # Errors
    /// As [`Appearance::check`].
    pub fn new(appearance: Appearance) -> Result<Self> {
        appearance.check()?;
        Ok(Self { state: State::new(appearance), fitted: None, is_prepared: false })
    }

    /// As [`Self::set_body`].
    #[must_use]
    pub fn with_body(mut self, body: Body) -> Self {
        self.set_body(body);
        self
    }

    /// As [`Self::set_posture`].
    #[must_use]
    pub fn with_posture(mut self, posture: Posture) -> Self {
        self.set_posture(posture);
        self
    }

    /// Times the blinks and the loops, so that people with different seeds are out of step.
    #[must_use]
    pub fn with_seed(mut self, seed: u32) -> Self {
        self.state.seed = seed;
        self.repose();
        self
    }

    /// The body that is drawn, once it is built: the procedural one where the pack is missing.
    pub fn drawn_body(&self) -> Option<Body> {
        self.fitted.as_ref().map(|(fitted, _)| fitted.drawn)
    }

    /// Chooses the body.
    pub fn set_body(&mut self, body: Body) {
        self.is_prepared &= std::mem::replace(&mut self.state.body, body) == body;
    }

    /// The shape, clothes, hair and colours.
    pub fn appearance(&self) -> &Appearance {
        &self.state.appearance
    }

    /// Has the body built anew before the next step or frame. All that it is doing goes on.
    ///
    /// # Errors
    /// As [`Appearance::check`], and then nothing changes.
    pub fn set_appearance(&mut self, appearance: Appearance) -> Result<()> {
        appearance.check()?;
        self.is_prepared &= std::mem::replace(&mut self.state.appearance, appearance) == appearance;
        Ok(())
    }

    /// As [`Self::set_appearance`], for the height alone.
    pub fn set_height(&mut self, height: f32) -> Result<()> {
        self.set_appearance(Appearance { height, ..self.state.appearance })
    }

    /// As [`Self::set_appearance`], for the build alone.
    pub fn set_build(&mut self, build: f32) -> Result<()> {
        self.set_appearance(Appearance { build, ..self.state.appearance })
    }

    /// As [`Self::set_appearance`], for the hair alone.
    pub fn set_hair(&mut self, hair: Hair, hair_color: Vec3) -> Result<()> {
        self.set_appearance(Appearance { hair, hair_color, ..self.state.appearance })
    }

    /// The posture that it has, or is on its way to, or will return to when it stops.
    pub fn posture(&self) -> &Posture {
        &self.state.posture
    }

    /// Blends to a posture. One who travels takes it up on stopping.
    pub fn set_posture(&mut self, posture: Posture) {
        self.is_prepared &= self.state.posture == posture;
        self.state.posture = posture;
        self.take_order();
    }

    /// Multiplies the speed of loops, blinks and speech, from 0 to 10. At 0 the person is still.
    pub fn set_tempo(&mut self, tempo: f32) {
        self.state.tempo = if tempo > 0.0 { tempo.min(MAX_TEMPO) } else { 0.0 };
    }

    /// Whether it keeps to [`Context::ground`], as it does by default unless it has a [`Parent`].
    pub fn set_grounded(&mut self, is_grounded: bool) {
        if std::mem::replace(&mut self.state.is_grounded, is_grounded) != is_grounded {
            self.repose();
        }
    }

    /// Gets up if need be, walks straight to a point and stops on it. Its height is ignored.
    pub fn walk_to(&mut self, point: Vec3) {
        self.steer(finite(point).map(Course::WalkTo));
    }

    /// As [`Self::walk_to`], at a run.
    pub fn run_to(&mut self, point: Vec3) {
        self.steer(finite(point).map(Course::RunTo));
    }

    /// As [`Self::walk_to`] the last of some points, by way of the others, with no halt and with
    /// rounded corners. The points of a navigation mesh's path lead around obstacles.
    pub fn walk_along(&mut self, points: impl IntoIterator<Item = Vec3>) {
        self.follow(points, Course::WalkTo);
    }

    /// As [`Self::walk_along`], at a run.
    pub fn run_along(&mut self, points: impl IntoIterator<Item = Vec3>) {
        self.follow(points, Course::RunTo);
    }

    /// Travels until further notice, in metres a second, up to 20. The gait follows the speed.
    pub fn move_at(&mut self, velocity: Vec3) {
        let velocity = finite(velocity).map(|it| it.with_y(0.0).clamp_length_max(MAX_SPEED));
        self.steer(velocity.filter(|it| it.length() > 1e-4).map(Course::Along));
    }

    /// Slows to a halt.
    pub fn stop(&mut self) {
        self.steer(None);
    }

    /// Whether it has somewhere to go, or has yet to come to a halt.
    pub fn is_travelling(&self) -> bool {
        self.state.wanted().is_none()
    }

    /// Turns the head and the eyes to a point, or lets them go.
    pub fn look_at(&mut self, point: impl Into<Option<Vec3>>) {
        self.state.look.target = point.into().and_then(finite);
        self.take_order();
    }

    /// Turns the eyes alone, in radians to its left and up, while it looks at no point.
    pub fn set_gaze(&mut self, yaw: f32, pitch: f32) {
        let gaze = finite(Vec3::new(yaw, pitch, 0.0)).unwrap_or_default().truncate();
        self.state.gaze = gaze.clamp(-EYE_LIMITS, EYE_LIMITS);
        self.take_order();
    }

    /// Brings a wrist to a point or as near as the arm allows, or lets it go. The arm takes a
    /// quarter of a second to get there, and then follows a moving point with no lag.
    pub fn reach(&mut self, side: Side, point: impl Into<Option<Vec3>>) {
        self.state.hands[side as usize].target = point.into().and_then(finite);
        self.take_order();
    }

    /// Turns a palm toward a point, as far as the forearm and the wrist allow, or lets it go.
    pub fn face_palm(&mut self, side: Side, point: impl Into<Option<Vec3>>) {
        self.state.palms[side as usize].target = point.into().and_then(finite);
        self.take_order();
    }

    /// The expression that it has, or is on its way to.
    pub fn expression(&self) -> &Expression {
        &self.state.expression
    }

    /// Blends to an expression.
    pub fn set_expression(&mut self, expression: Expression) {
        self.is_prepared &= self.state.expression == expression;
        self.state.expression = expression;
        self.take_order();
    }

    /// Blinks now, besides the blinks that the seed times.
    pub fn blink(&mut self) {
        self.state.blink = Swept::still(0.0);
    }

    /// Ends every blend at once.
    pub fn skip_transitions(&mut self) {
        self.state.skip_transitions();
        self.repose();
    }

    /// Where a wrist is in the last frame, if there was one. That of someone far away may be two
    /// steps old, so gameplay that must replay exactly does not read it.
    pub fn hand_position(&self, side: Side) -> Option<Vec3> {
        Some(self.fitted.as_ref()?.1.shown?.hands[side as usize])
    }

    /// The least box around every vertex in the last frame, given the entity's model. It skins
    /// them all, which takes milliseconds: [`ModelInstance::bounds`] is loose and free.
    pub fn exact_bounds(&self, instance: &ModelInstance) -> Option<Aabb> {
        let place = self.fitted.as_ref()?.1.shown?.place;
        let vertices = instance.posed_vertices().into_iter().flatten();
        Some(Aabb::from_points(vertices.map(|vertex| place.transform_point3(vertex))))
    }

    fn follow(&mut self, points: impl IntoIterator<Item = Vec3>, course: fn(Vec3) -> Course) {
        let mut route: Vec<_> = points.into_iter().filter_map(finite).collect();
        self.steer(route.pop().map(course));
        self.state.route = route;
    }

    fn steer(&mut self, course: Option<Course>) {
        let was_travelling = self.is_travelling();
        self.state.course = course.unwrap_or(Course::Stay);
        self.state.route.clear();
        self.is_prepared &= self.is_travelling() == was_travelling;
        self.take_order();
    }

    fn take_order(&mut self) {
        if self.state.is_new {
            self.skip_transitions();
        }
    }

    /// Has the next frame pose it, though it may seem to be at rest.
    pub(crate) fn repose(&mut self) {
        if let Some((_, poser)) = &mut self.fitted {
            (poser.resting_in, poser.made_in) = (None, None);
        }
    }
}

impl fmt::Debug for Person {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Person").field(&self.state).finish()
    }
}

impl PartialEq for Person {
    /// Whether the two look and behave alike from now on.
    fn eq(&self, other: &Self) -> bool {
        self.state == other.state
    }
}

/// No world is larger, and squares of such numbers are still finite.
pub(crate) const FARTHEST: f32 = 1e9;

fn finite(point: Vec3) -> Option<Vec3> {
    point.abs().cmple(Vec3::splat(FARTHEST)).all().then_some(point)
}
