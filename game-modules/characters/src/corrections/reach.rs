//! Hands, tails and tentacles that reach for targets.

use super::target::seen_by;
use super::{Fade, Stopwatch, Target, fits};
use crate::Character;
use bunraku::anim::Pose;
use bunraku::anim::humanoid::{Bone, Side};
use bunraku::anim::ik::{Fabrik, TwoBone};
use bunraku::prelude::*;

/// Bends limbs of the entity's model so that their tips reach their targets.
#[derive(Clone, Debug, Default)]
pub struct Reach {
    /// They are solved in this order.
    pub limbs: Vec<Limb>,
    stopwatch: Stopwatch,
}

impl Reach {
    /// Takes any number of limbs.
    pub fn new(limbs: impl IntoIterator<Item = Limb>) -> Self {
        Self { limbs: Vec::from_iter(limbs), stopwatch: Stopwatch::default() }
    }
}

/// One limb of a [`Reach`]: an arm, or any [`TwoBone`] or [`Fabrik`] through `into`.
#[derive(Clone, Debug)]
pub struct Limb {
    /// The tip follows it with no lag. With `None`, or if it is despawned, the limb returns to its
    /// animation.
    pub target: Option<Target>,
    /// Where the middle joint of two bones points, in model space. With `None` it keeps its side.
    pub pole: Option<Vec3>,
    /// How much of the correction is shown, from 0 to the default of 1.
    pub weight: f32,
    /// The time to reach out and to let go: 0.25 s by default.
    pub seconds: f32,
    solver: Solver,
    fade: Fade,
    /// Where the target was last found, in model space, and whether it is still there.
    goal: Vec3,
    is_found: bool,
}

#[derive(Clone, Debug)]
enum Solver {
    TwoBone(TwoBone),
    Fabrik(Fabrik),
}

impl Limb {
    /// A humanoid's arm, whose tip is the wrist. It has no target yet.
    pub fn arm(model: &Model, side: Side) -> Result<Self> {
        let bones = [Bone::UpperArm(side), Bone::LowerArm(side), Bone::Hand(side)];
        Ok(TwoBone::new(model.skeleton(), bones)?.bending(model.skeleton(), Vec3::NEG_Z).into())
    }

    /// Sets [`Self::target`].
    #[must_use]
    pub fn with_target(self, target: Target) -> Self {
        Self { target: Some(target), ..self }
    }

    fn of(solver: Solver) -> Self {
        let (fade, goal) = (Fade::default(), Vec3::ZERO);
        let (target, pole) = (None, None);
        Self { target, pole, weight: 1.0, seconds: 0.25, solver, fade, goal, is_found: false }
    }

    fn bend(&mut self, pose: &mut Pose, seconds: f32) {
        let shown = self.fade.follow(self.is_found, seconds, self.seconds);
        let weight = shown * self.weight.clamp(0.0, 1.0);
        match &self.solver {
            Solver::TwoBone(limb) if fits(pose, limb.joints().into_iter()) => {
                limb.solve(pose, self.goal, self.pole, weight);
            }
            Solver::Fabrik(chain) if fits(pose, chain.joints().iter().copied()) => {
                chain.solve(pose, self.goal, weight);
            }
            _ => {}
        }
    }
}

impl From<TwoBone> for Limb {
    fn from(solver: TwoBone) -> Self {
        Self::of(Solver::TwoBone(solver))
    }
}

impl From<Fabrik> for Limb {
    fn from(solver: Fabrik) -> Self {
        Self::of(Solver::Fabrik(solver))
    }
}

pub(super) fn correct(game: &Context) {
    let (world, camera) = (&game.world, game.viewpoint().map(|view| view.position));
    for (entity, reach) in &mut world.query::<(Entity, &mut Reach)>() {
        for limb in &mut reach.limbs {
            let goal = limb.target.and_then(|it| seen_by(world, entity, it.locate(world, camera)?));
            (limb.goal, limb.is_found) = (goal.unwrap_or(limb.goal), goal.is_some());
        }
    }
    type Reaching<'a> = (&'a mut Reach, &'a mut ModelInstance, Option<&'a Character>);
    game.for_each_in_parallel::<Reaching<'_>>(|(reach, instance, character)| {
        if let Some(seconds) = reach.stopwatch.lap(&game.clocks, character) {
            reach.limbs.iter_mut().for_each(|limb| limb.bend(instance.pose_mut(), seconds));
        }
    });
}
