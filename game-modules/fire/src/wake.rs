//! Where a fire's pieces were in the last game steps. All that is in the air follows from this,
//! so the picture of an instant is the same however many frames were drawn on the way.

use crate::fuel::Fuel;
use bunraku::{
    anim::Aabb,
    ecs::World,
    math::{Affine3A, DAffine3, DVec3},
    prelude::*,
};
use bunraku_characters::{step_joint, step_joints};
use std::{collections::VecDeque, sync::Arc};

/// The most seconds that anything stays in the air.
pub(crate) const LONGEST_LIFE: f32 = 1.5;
/// A frame may lie a few steps before the newest.
const KEPT_STEPS: usize = (LONGEST_LIFE * 60.0) as usize + 4;
/// Farther than this many metres in a step is a jump.
const LONGEST_SWEEP: f64 = 3.0;
/// A longer chain of parents than this is a cycle, which the engine reports.
const MAX_DEPTH: usize = 1024;

#[derive(Clone, Copy)]
pub(crate) struct Step {
    /// The entity's. The bounds and the step's poses are relative to it.
    pub(crate) origin: DVec3,
    pub(crate) bounds: Aabb,
    pub(crate) intensity: f32,
}

pub(crate) struct Wake {
    pub(crate) fuel: Arc<Fuel>,
    /// Newest first. It is empty while the fire is out and nothing is in the air.
    pub(crate) steps: VecDeque<Step>,
    /// Those of all pieces, for each step.
    pub(crate) poses: VecDeque<Affine3A>,
    /// The entity's place in the newest step.
    pub(crate) place: DAffine3,
    is_out: bool,
    joints: Vec<Affine3A>,
}

impl Wake {
    pub(crate) fn new(fuel: &Arc<Fuel>) -> Self {
        Self {
            fuel: Arc::clone(fuel),
            steps: VecDeque::new(),
            poses: VecDeque::new(),
            place: DAffine3::IDENTITY,
            is_out: false,
            joints: Vec::new(),
        }
    }

    /// Adds a step. A new fire, and one that has jumped, is taken to have always burnt here.
    pub(crate) fn record(&mut self, world: &World, entity: Entity, intensity: f32) {
        if intensity == 0.0 && self.steps.iter().all(|step| step.intensity == 0.0) {
            self.is_out = true;
            return self.keep(0);
        }
        let from = self.place.translation;
        let is_teleported = self.locate(world, entity);
        let has_jumped = is_teleported || from.distance(self.place.translation) > LONGEST_SWEEP;
        self.keep(if has_jumped { 0 } else { KEPT_STEPS - 1 });
        if !self.place.is_finite() {
            return self.keep(0);
        }

        self.joints.clear();
        if let Ok(entity) = world.entity(entity)
            && entity.get::<&ModelInstance>().is_some_and(|it| self.follows(&it))
        {
            step_joints(entity, &mut self.joints);
        }
        if !self.joints.iter().all(|joint| joint.is_finite()) {
            return self.keep(0);
        }
        let turn = Affine3A::from_mat3(self.place.matrix3.as_mat3());
        let mut bounds = Aabb::EMPTY;
        for piece in self.fuel.pieces.iter().rev() {
            let pose = turn * piece.pose(|joint| self.joints.get(joint).copied());
            bounds = bounds.union(piece.bounds.transformed(&pose));
            self.poses.push_front(pose);
        }
        let step = Step { origin: self.place.translation, bounds, intensity };
        self.steps.push_front(step);

        let before = if std::mem::take(&mut self.is_out) { 0.0 } else { intensity };
        self.steps.resize(KEPT_STEPS, Step { intensity: before, ..step });
        while self.poses.len() < KEPT_STEPS * self.fuel.pieces.len() {
            self.poses.push_back(self.poses[self.poses.len() - self.fuel.pieces.len()]);
        }
    }

    /// Whether an instance's joints are those that the fuel was baked for.
    pub(crate) fn follows(&self, instance: &ModelInstance) -> bool {
        instance.model().skeleton().joint_count() == self.fuel.model.skeleton().joint_count()
    }

    /// The middle of the faces in the newest step, relative to its origin.
    pub(crate) fn middle(&self) -> Vec3 {
        self.fuel.middle(self.poses.iter().copied())
    }

    /// The mean velocity of that middle over a few steps that end `lag` steps ago.
    pub(crate) fn velocity(&self, lag: f32) -> Vec3 {
        const STEPS: usize = 5;
        let middle = |step: usize| {
            let poses = self.poses.range(step * self.fuel.pieces.len()..).copied();
            self.steps[step].origin + self.fuel.middle(poses).as_dvec3()
        };
        let lag = lag.clamp(0.0, (KEPT_STEPS - STEPS - 2) as f32);
        let [newer, older] =
            [0, 1].map(|it| lag as usize + it).map(|it| middle(it) - middle(it + STEPS));
        newer.as_vec3().lerp(older.as_vec3(), lag.fract()) / (STEPS as f32 * bunraku::STEP)
    }

    /// Metres for each unit of the model.
    pub(crate) fn scale(&self) -> f32 {
        self.poses.front().map_or(1.0, |pose| longest_axis(*pose))
    }

    /// The mean intensity over the last steps, in which the flames now in the air were born.
    pub(crate) fn recent_intensity(&self) -> f32 {
        const STEPS: usize = 16;
        self.steps.iter().take(STEPS).map(|step| step.intensity).sum::<f32>() / STEPS as f32
    }

    fn keep(&mut self, steps: usize) {
        self.steps.truncate(steps);
        self.poses.truncate(steps * self.fuel.pieces.len());
    }

    /// Sets `place`, and tells whether the entity or one that carries it was teleported.
    fn locate(&mut self, world: &World, entity: Entity) -> bool {
        let (mut link, mut is_teleported) = (Some(Parent::new(entity)), false);
        self.place = DAffine3::IDENTITY;
        for _ in 0..MAX_DEPTH {
            let Some(carrier) = link.and_then(|it| world.entity(it.entity).ok()) else { break };
            let Some(own) = carrier.get::<&Transform>() else { break };
            let socket = link.and_then(|it| step_joint(carrier, it.joint?));
            self.place = own.to_affine().as_daffine3()
                * socket.unwrap_or_default().as_daffine3()
                * self.place;
            is_teleported |= carrier.get::<&GlobalTransform>().is_some_and(|it| it.is_teleported());
            link = carrier.get::<&Parent>().as_deref().copied();
        }
        is_teleported
    }
}

pub(crate) fn longest_axis(pose: Affine3A) -> f32 {
    [0, 1, 2].map(|axis| pose.matrix3.col(axis).length()).into_iter().fold(0.0, f32::max)
}
