//! One step of each tip: a damped spring, on a sphere about its joint.
//!
//! The limit, the ground and a guard each leave the tip a cap of that sphere, so one rule serves all.

use super::{Guard, Node, SpringError, Springs, Swing};
use crate::Pose;
use crate::ground::Ground;
use crate::ragdoll::STEP;
use crate::retarget::turn::arc;
use glam::{Affine3A, Quat, Vec3A};
use std::f32::consts::TAU;

/// A longer move in one step, in metres, is a teleport.
const TELEPORT: f32 = 2.0;

/// What a tip moves among.
struct Surroundings<'a> {
    origin: Vec3A,
    /// The model's move in this step, or `None` if it starts here.
    travel: Option<Vec3A>,
    wind: Vec3A,
    ground: &'a dyn Ground,
    guards: &'a [Guard],
}

impl Springs {
    /// Swings on for 1/60 s, after which the model has this pose and is at `placement` in the world.
    /// To pause, take no steps.
    ///
    /// # Errors
    /// If the pose is of another skeleton.
    pub fn step(
        &mut self,
        pose: &Pose,
        placement: Affine3A,
        ground: &dyn Ground,
    ) -> Result<(), SpringError> {
        let (expected, found) = (self.joint_count, pose.joint_count());
        if expected != found {
            return Err(SpringError::OtherSkeleton { expected, found });
        }
        let origin = placement.translation;
        let travel = self.origin.replace(origin).map(|last| origin - last);
        let travel = travel.filter(|travel| travel.length() <= TELEPORT);
        let around = Surroundings { origin, travel, wind: self.wind, ground, guards: &self.guards };
        let model = Affine3A { translation: Vec3A::ZERO, ..placement };

        // A guard may come after a tip that it stops, so all joints are placed before any swings.
        for swings in [false, true] {
            for index in 0..self.nodes.len() {
                let Node { joint, parent, .. } = self.nodes[index];
                let parent = parent.map_or(model, |parent| self.nodes[parent].frame);
                let (mut local, mut swing) = (pose.joint(joint), self.nodes[index].swing.take());
                if let Some(swing) = &mut swing {
                    local = swing.unbent(local);
                    if swings {
                        swing.step(parent, local.to_affine(), &around, &self.nodes);
                        local.rotation = swing.bends[1] * local.rotation;
                    }
                }
                let node = &mut self.nodes[index];
                (node.frame, node.swing) = (parent * local.to_affine(), swing);
            }
        }
        Ok(())
    }
}

impl Swing {
    fn step(&mut self, parent: Affine3A, local: Affine3A, around: &Surroundings, nodes: &[Node]) {
        let frame = parent * local;
        let (pivot, goal) = (frame.translation, frame.transform_point3a(self.tip));
        // A pose that is not finite leaves no trace once it is over.
        let travel = around.travel.filter(|_| self.velocity.is_finite());
        let free = travel.map_or(goal, |travel| self.fly(frame, goal, travel, around.wind));

        let (posed, length) = (goal - pivot).normalize_and_length();
        let way = (free - pivot).normalize_or(posed);
        let mut way = within(way, posed, libm::cosf(self.spring.limit));
        for guard in around.guards {
            let ends = guard.nodes.map(|node| nodes[node].frame.translation);
            way = outside(way, pivot, length, ends, guard.radius + self.spring.radius);
        }
        let over_tip = around.origin + pivot + (way * length).with_y(0.0);
        if let Some(floor) =
            around.ground.below(over_tip.into()).filter(|it| it.height < over_tip.y)
        {
            let normal = Vec3A::from(floor.normal);
            let height =
                (over_tip.y - floor.height) * normal.y - normal.dot(way.with_y(0.0)) * length;
            way = within(way, normal, (self.spring.radius - height) / length);
        }

        (self.place, self.goal) = (pivot + way * length, goal);
        self.velocity = travel.map_or(Vec3A::ZERO, |_| self.velocity + (self.place - free) / STEP);
        let bend = arc((local.matrix3 * self.tip).into(), (parent.matrix3.inverse() * way).into());
        let bend = if length > 0.0 { bend } else { Quat::IDENTITY };
        self.bends = [travel.map_or(bend, |_| self.bends[1]), bend];
    }

    /// Applies the forces, and gives the place that the tip would reach if nothing held it.
    fn fly(&mut self, frame: Affine3A, goal: Vec3A, travel: Vec3A, wind: Vec3A) -> Vec3A {
        let spring = self.spring;
        let rate = TAU * spring.frequency;
        let friction = 2.0 * spring.damping * rate;
        let support = (frame.matrix3 * self.support.0).normalize_or_zero() * self.support.1;
        let pull = (self.goal - self.place) * (rate * rate) + (support - Vec3A::Y) * spring.gravity;
        let carried = (goal + travel - self.goal) / STEP * friction + wind * spring.drag;
        self.velocity += (pull + carried) * STEP;
        self.velocity /= 1.0 + (friction + spring.drag) * STEP;
        self.place - travel + self.velocity * STEP
    }
}

/// The direction nearest to `way` that has at least `least` along `axis`. All have unit length.
fn within(way: Vec3A, axis: Vec3A, least: f32) -> Vec3A {
    let along = way.dot(axis);
    if along >= least || least.is_nan() {
        return way;
    }
    let across = (way - axis * along).try_normalize();
    let least = least.min(1.0);
    axis * least + across.unwrap_or(axis.any_orthonormal_vector()) * (1.0 - least * least).sqrt()
}

/// Turns a bone of `length` about `pivot` until its tip has left a capsule.
fn outside(way: Vec3A, pivot: Vec3A, length: f32, [from, to]: [Vec3A; 2], radius: f32) -> Vec3A {
    let (axis, span) = (to - from).normalize_and_length();
    let nearest = from + axis * (pivot + way * length - from).dot(axis).min(span).max(0.0);
    let (away, distance) = (pivot - nearest).normalize_and_length();
    let least =
        (radius * radius - length * length - distance * distance) / (2.0 * length * distance);
    within(way, away, least)
}
