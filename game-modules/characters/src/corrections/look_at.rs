//! A head that follows a target.

use super::target::seen_by;
use super::{Fade, Stopwatch, Target, fits};
use crate::Character;
use bunraku::anim::humanoid::Humanoid;
use bunraku::anim::ik::Look;
use bunraku::prelude::*;

/// The time constants within which a turn is all but done.
const SETTLING: f32 = 3.0;

/// Turns the head of the entity's model towards a [`Target`], within limits.
#[derive(Clone, Debug)]
pub struct LookAt {
    /// With `None` the head returns to its animation. If the target is despawned, the head keeps
    /// its last direction.
    pub target: Option<Target>,
    /// How much of the turn is shown, from 0 to the default of 1.
    pub weight: f32,
    /// The time that a turn takes: 0.35 s by default. With 0 the head never lags.
    pub seconds: f32,
    solver: Look,
    stopwatch: Stopwatch,
    fade: Fade,
    /// In model space: the target, and the point on the way to it that is faced.
    goal: Option<Vec3>,
    gaze: Option<Vec3>,
}

impl LookAt {
    /// Turns a humanoid's neck and head.
    pub fn new(model: &Model, target: Target) -> Result<Self> {
        let solver = Look::of_humanoid(model.skeleton(), &Humanoid::detect(model.skeleton()))?;
        Ok(Self::from(solver).with_target(target))
    }

    /// Sets [`Self::target`].
    #[must_use]
    pub fn with_target(self, target: Target) -> Self {
        Self { target: Some(target), ..self }
    }

    /// As [`Look::with_limits`].
    #[must_use]
    pub fn with_limits(self, yaw: f32, pitch: f32) -> Self {
        Self { solver: self.solver.with_limits(yaw, pitch), ..self }
    }

    fn turn(&mut self, instance: &mut ModelInstance, seconds: f32) {
        if let Some(goal) = self.goal {
            let lags = self.seconds > 0.0;
            let kept = if lags { libm::expf(-SETTLING * seconds / self.seconds) } else { 0.0 };
            let gaze = self.gaze.unwrap_or(goal);
            self.gaze = Some(self.solver.ease(instance.pose(), gaze, goal, 1.0 - kept));
        }
        let Some(gaze) = self.gaze else {
            return;
        };
        let shown = self.fade.follow(self.target.is_some(), seconds, self.seconds);
        self.solver.solve(instance.pose_mut(), gaze, shown * self.weight.clamp(0.0, 1.0));
        if shown == 0.0 && self.target.is_none() {
            self.gaze = None;
        }
    }
}

/// Turns any chain, such as a turret. It has no target yet.
impl From<Look> for LookAt {
    fn from(solver: Look) -> Self {
        Self {
            target: None,
            weight: 1.0,
            seconds: 0.35,
            solver,
            stopwatch: Stopwatch::default(),
            fade: Fade::default(),
            goal: None,
            gaze: None,
        }
    }
}

pub(super) fn correct(game: &Context) {
    let (world, camera) = (&game.world, game.viewpoint().map(|view| view.position));
    for (entity, look, character) in &mut world.query::<(Entity, &mut LookAt, Option<&Character>)>()
    {
        let target = look.target.filter(|_| character.is_none_or(Character::is_posed));
        look.goal = target.and_then(|it| seen_by(world, entity, it.locate(world, camera)?));
    }
    type Looking<'a> = (&'a mut LookAt, &'a mut ModelInstance, Option<&'a Character>);
    game.for_each_in_parallel::<Looking<'_>>(|(look, instance, character)| {
        if let Some(seconds) = look.stopwatch.lap(&game.clocks, character)
            && fits(instance.pose(), look.solver.joints())
        {
            look.turn(instance, seconds);
        }
    });
}
