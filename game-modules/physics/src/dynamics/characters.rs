//! Controllers among props. They push with a limited force, so a crate that is against a wall or too
//! heavy stops them, and they are walls to whatever flies at them.

use super::{Dynamics, NEAR, groups, key};
use crate::figures::{Free, whole_body};
use crate::geometry::vector;
use crate::space::{Index, region};
use crate::sync::LONGEST_MOVE;
use crate::{Capsule, Layers, PhysicsSettings};
use bunraku::anim::obstacles::Mobility;
use bunraku::{STEP, prelude::*};
use bunraku_characters::{Character, Controller};
use rapier3d::dynamics::{CoefficientCombineRule, RigidBodyBuilder, RigidBodyHandle};
use rapier3d::geometry::ColliderBuilder;
use rapier3d::math::{Pose, Vector};
use serde::{Deserialize, Serialize};

/// The metres from which a character pushes a prop.
const ARMS_REACH: f32 = 0.02;
/// The metres around a character within which a prop gives it a stand-in.
const NOTICE: f32 = 4.0 * NEAR;

/// A controller's body in rapier.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub(super) struct StandIn {
    body: RigidBodyHandle,
    /// The heights of its capsule's ends, and the radius, in millimetres.
    size: [i32; 3],
}

impl Dynamics {
    pub(super) fn meet_characters(&mut self, game: &Context, index: &Index) {
        let mut walkers = game.world.query::<Free<(Entity, &Controller, Option<&Character>)>>();
        let is_near_prop = |controller: &Controller| {
            let near =
                region(whole_body(controller), NOTICE).map(|it| index.within(it, Layers::TANGIBLE));
            near.into_iter().flatten().any(|piece| piece.mobility == Mobility::Loose)
        };
        let mut near: Vec<_> = walkers.iter().filter(|it| is_near_prop(it.1)).collect();
        near.sort_unstable_by_key(|it| key(it.0));
        let is_gone = |own: &_, _: &mut _| near.binary_search_by_key(own, |it| key(it.0)).is_err();
        for (_, stand_in) in self.stand_ins.extract_if(.., is_gone) {
            self.world.remove_body(stand_in.body);
        }
        for (entity, controller, character) in near {
            self.stand_in_for(entity, controller);
            let strides = character.map(|it| it.animator().root_motion()).unwrap_or_default();
            let velocity = controller.velocity() + strides.travel_facing(controller.yaw()) / STEP;
            self.push_props(controller.capsule(), vector(velocity), game.settings.get(), index);
        }
    }

    fn stand_in_for(&mut self, entity: Entity, controller: &Controller) {
        let (feet, Capsule { ends, radius }) = (controller.position(), controller.capsule());
        let (pose, [low, high]) =
            (Pose::from_translation(vector(feet)), ends.map(|it| it.y - feet.y));
        let size = [low, high, radius].map(|metres| (metres * 1e3) as i32);
        let fits = |it: &StandIn| it.size.iter().zip(size).all(|(old, new)| (old - new).abs() < 10);
        if let Some(known) = self.stand_ins.get(&key(entity)).copied() {
            let before = *self.world.bodies[known.body].position();
            let is_jump = controller.teleported()
                || before.translation.distance(pose.translation) > LONGEST_MOVE;
            if fits(&known) && !is_jump {
                return self.move_body(known.body, before, pose);
            }
            self.world.remove_body(known.body);
        }
        let body = self.world.insert_body(RigidBodyBuilder::kinematic_position_based().pose(pose));
        // It steps onto low props, but wades through debris.
        let trunk =
            ColliderBuilder::capsule_from_endpoints(Vector::Y * low, Vector::Y * high, radius);
        let half = (high + radius) / 2.0;
        let whole = ColliderBuilder::cylinder(half, radius).translation(Vector::Y * half);
        for (shape, met) in [(trunk, Layers::SOLID), (whole, Layers::DEBRIS)] {
            let shape = shape.friction(0.0).friction_combine_rule(CoefficientCombineRule::Min);
            let shape = shape.collision_groups(groups(Layers::CHARACTERS, met));
            self.world.insert_collider(shape, Some(body));
        }
        self.stand_ins.insert(key(entity), StandIn { body, size });
    }

    fn push_props(
        &mut self,
        capsule: Capsule,
        velocity: Vector,
        settings: &PhysicsSettings,
        index: &Index,
    ) {
        let mut last_pushed = None;
        let near = region(capsule, ARMS_REACH).map(|it| index.within(it, Layers::SOLID));
        for piece in near.into_iter().flatten().filter(|it| it.mobility == Mobility::Loose) {
            let Some(touch) = piece.posed().contact(capsule, ARMS_REACH) else { continue };
            let (way, squareness) = (-touch.normal).with_y(0.0).normalize_and_length();
            let Some((handle, Some(mass))) = self.bodies.get(&key(piece.entity)) else { continue };
            let body = &self.world.bodies[*handle];
            // Level with its centre of mass, so that it slides and does not topple.
            let point = touch.point.with_y(body.center_of_mass().y);
            let wanted = velocity.dot(way).min(settings.push_speed);
            let lacking = wanted - body.velocity_at_point(point).dot(way);
            if squareness > 0.2
                && wanted > 0.0
                && lacking > 0.0
                && last_pushed.replace(piece.entity) != Some(piece.entity)
            {
                let impulse = (mass * lacking).min(settings.push_force * STEP);
                self.world.bodies[*handle].apply_impulse_at_point(way * impulse, point, true);
            }
        }
    }
}
