//! Loose props, simulated by rapier.
//!
//! Its world holds the props, the platforms, and only those characters and fixed pieces that a prop
//! has come near. So its steps and its saved state do not grow with the level.

mod cache;
mod characters;

use crate::geometry::{pose_of, quat, vec3, vector};
use crate::role::Role;
use crate::space::{Index, Mover, Piece};
use crate::{Layers, PhysicsSettings, Prop, place};
use bunraku::anim::obstacles::Mobility;
use bunraku::{STEP, prelude::*};
pub(crate) use cache::Cache;
use characters::StandIn;
use rapier3d::dynamics::{
    CoefficientCombineRule, RigidBody, RigidBodyBuilder, RigidBodyHandle, RigidBodyType,
};
use rapier3d::geometry::{
    ColliderBuilder, ColliderHandle, Group, InteractionGroups, InteractionTestMode,
};
use rapier3d::math::{Pose, Vector};
use rapier3d::parry::bounding_volume::BoundingVolume;
use rapier3d::pipeline::PhysicsWorld;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

/// In kilograms.
const MASSES: [f32; 2] = [1e-3, 1e9];
/// The metres around a prop within which the world is always known to rapier.
const NEAR: f32 = 0.5;

/// The bits of an entity.
type Key = u64;

fn key(entity: Entity) -> Key {
    entity.to_bits().get()
}

#[derive(Default, Serialize, Deserialize)]
pub(crate) struct Dynamics {
    world: PhysicsWorld,
    /// The body of each prop and platform, and the mass that a prop's was made with.
    bodies: BTreeMap<Key, (RigidBodyHandle, Option<f32>)>,
    /// By the entity and the number of the piece.
    scenery: BTreeMap<(Key, u32), ColliderHandle>,
    stand_ins: BTreeMap<Key, StandIn>,
}

impl Dynamics {
    pub(crate) fn remove(&mut self, entity: Entity) {
        if let Some((body, _)) = self.bodies.remove(&key(entity)) {
            self.world.remove_body(body);
        }
        let pieces = (key(entity), 0)..=(key(entity), u32::MAX);
        for (_, collider) in self.scenery.extract_if(pieces, |_, _| true) {
            self.world.remove_collider(collider);
        }
    }

    pub(crate) fn step(&mut self, game: &Context, index: &mut Index) -> Result<()> {
        if index.movers.values().all(|mover| mover.role != Role::Prop) {
            if !self.bodies.is_empty() {
                *self = Self::default();
            }
            return Ok(());
        }
        let gravity = Vector::NEG_Y * game.settings.get::<PhysicsSettings>().gravity;
        if std::mem::replace(&mut self.world.gravity, gravity) != gravity {
            self.world.wake_up_all(true);
        }
        // Contacts that are kept from earlier steps let props creep off a platform that turns.
        let turns =
            |it: &Mover| it.role.is_platform() && it.motion[0].rotation != it.motion[1].rotation;
        let parameters = &mut self.world.integration_parameters;
        (parameters.dt, parameters.contact_recycling) = (STEP, !index.movers.values().any(turns));
        // The game may have put a prop elsewhere.
        index.move_each(|entity, mover| {
            let place = (mover.role == Role::Prop).then(|| place::checked(&game.world, entity));
            Ok(place.transpose()?.map(|place| ([pose_of(&place); 2], place.scale)))
        })?;
        for (entity, mover) in &index.movers {
            match mover.role {
                Role::Platform => self.drive(*entity, mover, index),
                Role::Prop => {
                    let mut prop = game.world.get::<&mut Prop>(*entity).map_err(Error::other)?;
                    self.take(*entity, &mut prop, mover.motion[1], index)?;
                }
                _ => {}
            }
        }
        self.meet_characters(game, index);
        self.gather_scenery(index);
        self.world.step();
        self.report(game, index)
    }

    fn drive(&mut self, entity: Entity, mover: &Mover, index: &Index) {
        let [before, after] = mover.motion;
        let handle = self.bodies.get(&key(entity)).map(|it| it.0).unwrap_or_else(|| {
            let body = RigidBodyBuilder::kinematic_position_based().pose(before);
            self.add_body(entity, body, None, index)
        });
        // A turned kinematic body never quite stands still, and would keep its load awake.
        let kind = match before == after {
            true => RigidBodyType::Fixed,
            false => RigidBodyType::KinematicPositionBased,
        };
        if self.world.bodies[handle].body_type() != kind {
            self.world.bodies[handle].set_body_type(kind, true);
        }
        self.move_body(handle, before, after);
    }

    /// Takes a kinematic body from one pose to another in the next step.
    fn move_body(&mut self, handle: RigidBodyHandle, before: Pose, after: Pose) {
        if *self.world.bodies[handle].position() != before {
            self.world.bodies[handle].set_position(before, true);
        }
        if before != after {
            self.world.bodies[handle].set_next_kinematic_position(after);
        }
    }

    /// Hands rapier whatever the game has changed of a prop.
    fn take(&mut self, entity: Entity, prop: &mut Prop, pose: Pose, index: &Index) -> Result<()> {
        let (mass, [least, most]) = (prop.mass, MASSES);
        if !(least..=most).contains(&mass) {
            return Err(Error::other(format!(
                "the prop {entity:?} weighs {mass} kg; give from {least} to {most}"
            )));
        }
        let known = self.bodies.get(&key(entity)).filter(|it| it.1 == Some(mass)).map(|it| it.0);
        let handle = known.unwrap_or_else(|| {
            self.remove(entity);
            prop.is_asleep = false;
            let body = RigidBodyBuilder::dynamic().pose(pose).ccd_enabled(true);
            self.add_body(entity, body, Some(mass), index)
        });
        let (body, velocity, spin) =
            (&self.world.bodies[handle], vector(prop.velocity), vector(prop.spin));
        let is_unchanged = (*body.position(), body.linvel(), body.angvel())
            == (pose, velocity, spin)
            && [body.linear_damping(), body.angular_damping()] == prop.drag
            && (prop.is_asleep || !body.is_sleeping());
        if is_unchanged && prop.blows.is_empty() {
            return Ok(());
        }
        let body = &mut self.world.bodies[handle];
        body.wake_up(true);
        body.set_position(pose, true);
        body.set_linvel(velocity, true);
        body.set_angvel(spin, true);
        body.set_linear_damping(prop.drag[0]);
        body.set_angular_damping(prop.drag[1]);
        for (impulse, point) in prop.blows.drain(..) {
            let point = point.map_or(body.center_of_mass(), vector);
            body.apply_impulse_at_point(vector(impulse), point, true);
        }
        Ok(())
    }

    fn add_body(
        &mut self,
        entity: Entity,
        body: RigidBodyBuilder,
        mass: Option<f32>,
        index: &Index,
    ) -> RigidBodyHandle {
        let (handle, pieces) = (self.world.insert_body(body), index.pieces_of(entity));
        let volume: f32 = pieces
            .clone()
            .filter(|_| mass.is_some())
            .map(|it| it.part.shape.mass_properties(1.0).mass())
            .sum();
        for piece in pieces {
            let collider = collider_of(piece).density(mass.map_or(0.0, |mass| mass / volume));
            self.world.insert_collider(collider.position(piece.part.pose), Some(handle));
        }
        self.bodies.insert(key(entity), (handle, mass));
        handle
    }

    /// Adds the fixed pieces that a prop could reach in this step, if the fastest body struck it.
    fn gather_scenery(&mut self, index: &Index) {
        let speed = |(_, body): (_, &RigidBody)| {
            let driven = body.next_position().translation.distance(body.translation()) / STEP;
            body.linvel().length().max(if body.is_kinematic() { driven } else { 0.0 })
        };
        let most = self.world.integration_parameters.max_linear_velocity();
        let reach = 2.0 * STEP * self.world.rigid_bodies().map(speed).fold(0.0, f32::max).min(most);
        for entity in index.movers.iter().filter(|it| it.1.role == Role::Prop).map(|it| *it.0) {
            let is_asleep = |it: &(RigidBodyHandle, _)| self.world.bodies[it.0].is_sleeping();
            if reach < NEAR && self.bodies.get(&key(entity)).is_none_or(is_asleep) {
                continue;
            }
            let bounds = index.pieces_of(entity).map(|it| it.bounds).reduce(|a, b| a.merged(&b));
            let Some(bounds) = bounds else { continue };
            let swing = bounds.half_extents().max_element() / 2.0;
            for piece in index.within(bounds.loosened(NEAR + reach + swing), Layers::TANGIBLE) {
                if piece.mobility == Mobility::Fixed {
                    self.scenery.entry((key(piece.entity), piece.number)).or_insert_with(|| {
                        let collider = collider_of(piece).position(piece.posed().pose);
                        self.world.insert_collider(collider.density(0.0), None)
                    });
                }
            }
        }
    }

    fn report(&self, game: &Context, index: &mut Index) -> Result<()> {
        let mut props = game.world.view::<(&mut Prop, &mut Transform)>();
        index.move_each(|entity, mover| {
            let Some((handle, Some(_))) = self.bodies.get(&key(entity)) else { return Ok(None) };
            let (prop, transform) = props.get_mut(entity).ok_or_else(|| {
                Error::other(format!("the prop {entity:?} has no place; give it a `Transform`"))
            })?;
            let body = &self.world.bodies[*handle];
            let pose = *body.position();
            (transform.translation, transform.rotation) =
                (vec3(pose.translation), quat(pose.rotation));
            (prop.velocity, prop.spin) = (vec3(body.linvel()), vec3(body.angvel()));
            prop.is_asleep = body.is_sleeping();
            Ok(Some(([mover.motion[1], pose], transform.scale)))
        })
    }
}

fn collider_of(piece: &Piece) -> ColliderBuilder {
    ColliderBuilder::new(piece.part.shape.clone())
        .friction(piece.friction)
        .restitution(piece.bounce)
        .restitution_combine_rule(CoefficientCombineRule::Max)
        .collision_groups(groups(piece.layers, Layers::TANGIBLE | Layers::CHARACTERS))
}

fn groups(own: Layers, met: Layers) -> InteractionGroups {
    let [own, met] = [own, met].map(|layers| Group::from_bits_retain(layers.0));
    InteractionGroups::new(own, met, InteractionTestMode::And)
}
