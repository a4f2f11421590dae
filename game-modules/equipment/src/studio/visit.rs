//! Takes a character to the set, keeps the set up, and puts all back.

use super::lighting::{self, LAMPS};
use super::set::{RADIUS, Set};
use super::{Studio, StudioSettings, preview};
use crate::{Outfit, Worn, placement::rotation_of};
use bunraku::anim::{Aabb, Pose, director::Director, graph::Clock};
use bunraku::ecs::{Component, EntityBuilder, World};
use bunraku::{STEP, math::vec3, prelude::*, render::Projection};
use bunraku_characters::{Character, FootIk, LookAt, Ragdoll, Reach, Springs};
use bunraku_fire::Fire;
use std::sync::Arc;

/// Far above the game, whose lights and shadows do not reach it.
const SPOT: Vec3 = vec3(0.0, 2048.0, 0.0);
/// The set is built for a body of so many metres, and scaled for another.
const USUAL_HEIGHT: f32 = 1.9;
const FIELD_OF_VIEW: f32 = 0.56;
/// What the camera looks at and from how far, for the whole of that body.
const WHOLE: Vec4 = Vec4::new(0.0, 1.15, 0.0, 5.6);
/// The share of its way to a new framing that the camera goes in a tick.
const EAGERNESS: f32 = 0.1;

/// On the room, whose children the rest of the set are.
pub(super) struct Visit {
    pub(super) subject: Entity,
    before: Before,
    size: f32,
    table: Entity,
    lamps: [Entity; LAMPS.len()],
    pub(super) camera: Entity,
    /// The radians that the turntable has spun.
    spun: f32,
    /// What the camera frames, and whether it is still on its way to the distance for that.
    close_up: Option<Entity>,
    is_zooming: bool,
}

/// What the visit has changed.
struct Before {
    /// The subject's place, and all that would move or pose it.
    components: EntityBuilder,
    pose: Pose,
    /// Input would steer these too.
    orbits: Vec<(Entity, OrbitCamera)>,
    is_paused: bool,
    speed: f32,
}

impl Visit {
    pub(super) fn begin(game: &mut Context, subject: Entity, set: &Set) -> Result<()> {
        let parts = game.world.query_one_mut::<(&ModelInstance, &Transform)>(subject);
        let (body, &place) = parts.map_err(Error::other)?;
        let (model, pose) = (Arc::clone(body.model()), body.pose().clone());
        let character = preview::character(&model, game.settings.get::<StudioSettings>().motion)?;
        if let Ok(outfit) = game.world.get::<&Outfit>(subject) {
            outfit.catalogue.prefetch(&game.assets, &model);
        }
        let size = height_of(model) * place.scale.y.abs() / USUAL_HEIGHT;
        let size = if size.is_normal() { size } else { 1.0 };

        let before = Before::take(game, subject, pose);
        let world = &mut game.world;
        world.insert_one(subject, place.with_translation(SPOT)).map_err(Error::other)?;
        character.map(|it| world.insert_one(subject, it)).transpose().map_err(Error::other)?;

        let scenery = |model| ModelInstance::new(Arc::clone(model));
        let place = Transform::from_translation(SPOT).with_scale(Vec3::splat(size));
        let room = world.spawn((place, scenery(&set.room).without_shadow()));
        let child = (Transform::IDENTITY, Parent::new(room));
        let table = world.spawn((child.0, child.1, scenery(&set.table)));
        let lamps = LAMPS.map(|_| world.spawn((child.0, child.1, SpotLight::new(Vec3::ONE, 0.0))));
        let camera = world.spawn(camera(size));
        let (spun, close_up, is_zooming) = (0.0, None, false);
        let visit =
            Self { subject, before, size, table, lamps, camera, spun, close_up, is_zooming };
        world.insert_one(room, visit).map_err(Error::other)
    }

    pub(super) fn end(game: &mut Context, room: Entity) -> Result<()> {
        let world = &mut game.world;
        let Self { subject, mut before, table, lamps, camera, .. } =
            world.remove_one(room).map_err(Error::other)?;
        for entity in lamps.into_iter().chain([camera, table, room]) {
            world.despawn(entity).ok();
        }
        for (entity, orbit) in before.orbits {
            world.insert_one(entity, orbit).ok();
        }
        world.remove_one::<Character>(subject).ok();
        world.insert(subject, before.components.build()).ok();
        if let Ok(body) = world.query_one_mut::<&mut ModelInstance>(subject)
            && body.pose().joint_count() == before.pose.joint_count()
        {
            *body.pose_mut() = before.pose;
        }
        burn_by(world, subject, Clock::Game);
        game.clocks.set_paused(before.is_paused);
        game.clocks.set_scale(before.speed);
        Ok(())
    }

    /// Whatever moves does so in ticks, so that frames change nothing.
    pub(super) fn keep_up(&mut self, game: &Context, is_tick: bool) -> Result<()> {
        let (world, settings) = (&game.world, game.settings.get::<StudioSettings>());
        let studio = Studio::clone(&*world.get::<&Studio>(self.subject).map_err(Error::other)?);
        burn_by(world, self.subject, Clock::Real);
        if is_tick {
            let spin = if studio.is_still { 0.0 } else { settings.spin };
            self.spun = (self.spun + spin * STEP) % std::f32::consts::TAU;
            if let Ok(mut character) = world.get::<&mut Character>(self.subject) {
                preview::steer(&mut character, settings.motion, studio.is_still);
            }
        }
        let turn = rotation_of(Vec3::Y * (settings.turn + self.spun).to_degrees());
        for entity in [self.subject, self.table] {
            world.get::<&mut Transform>(entity).map_err(Error::other)?.rotation = turn;
        }

        let mut orbit = world.get::<&mut OrbitCamera>(self.camera).map_err(Error::other)?;
        if is_tick && !studio.is_still {
            self.frame(world, &mut orbit, studio.close_up);
        }
        orbit.shoulder = -studio.aside * 2.0 * libm::tanf(FIELD_OF_VIEW / 2.0) * orbit.distance;
        for (index, lamp) in self.lamps.into_iter().enumerate() {
            let mut parts = world.query_one::<(&mut SpotLight, &mut Transform)>(lamp);
            let (light, place) = parts.get().map_err(Error::other)?;
            (*light, *place) = lighting::lamp(index, settings, orbit.yaw, self.size);
        }
        Ok(())
    }

    /// It follows what it frames. Once it has arrived, its distance is the player's again.
    fn frame(&mut self, world: &World, orbit: &mut OrbitCamera, close_up: Option<Entity>) {
        self.is_zooming |= std::mem::replace(&mut self.close_up, close_up) != close_up;
        let whole = WHOLE * self.size + SPOT.extend(0.0);
        let goal = close_up.and_then(|it| framing_of(world, it)).unwrap_or(whole);
        orbit.target += (goal.truncate() - orbit.target) * EAGERNESS;
        if self.is_zooming {
            let limits = &orbit.distance_limits;
            let way = goal.w.clamp(*limits.start(), *limits.end()) - orbit.distance;
            orbit.distance += way * EAGERNESS;
            self.is_zooming = way.abs() > 0.02 * orbit.distance;
        }
    }
}

impl Before {
    fn take(game: &mut Context, subject: Entity, pose: Pose) -> Self {
        fn take<T: Component>(world: &mut World, from: Entity, into: &mut EntityBuilder) {
            world.remove_one::<T>(from).map(|it| into.add(it)).ok();
        }

        let (world, mut components) = (&mut game.world, EntityBuilder::new());
        for take in [
            take::<Transform>,
            take::<Parent>,
            take::<Character>,
            take::<Director>,
            take::<ClipPlayer>,
            take::<FootIk>,
            take::<LookAt>,
            take::<Reach>,
            take::<Ragdoll>,
            take::<Springs>,
        ] {
            take(world, subject, &mut components);
        }
        let cameras = Vec::from_iter(world.query_mut::<Entity>().with::<&OrbitCamera>());
        let orbits = cameras.into_iter().filter_map(|it| Some((it, world.remove_one(it).ok()?)));
        let (is_paused, speed) = (game.clocks.is_paused(), game.clocks.scale());
        Self { components, pose, orbits: orbits.collect(), is_paused, speed }
    }
}

/// At rest, in the model's units.
fn height_of(model: Arc<Model>) -> f32 {
    Aabb::from_points(ModelInstance::new(model).posed_vertices().into_iter().flatten()).size().y
}

fn camera(size: f32) -> (OrbitCamera, Camera, Transform) {
    let mut orbit = OrbitCamera::new(SPOT + WHOLE.truncate() * size, WHOLE.w * size);
    (orbit.yaw, orbit.pitch, orbit.pitch_limits) = (0.42, 0.13, -0.08..=1.3);
    orbit.distance_limits = 0.4 * size..=0.8 * RADIUS * size;
    let lens = Projection::Perspective { field_of_view: FIELD_OF_VIEW, near: 0.04 * size };
    (orbit, Camera::new(lens).with_priority(i32::MAX), Transform::from_translation(SPOT))
}

/// The middle of an entity's model, and the distance from which it fills most of the picture.
fn framing_of(world: &World, entity: Entity) -> Option<Vec4> {
    let mut parts = world.query_one::<(&ModelInstance, &GlobalTransform)>(entity);
    let (bounds, place) = parts.get().map(|it| (it.0.bounds(), it.1.affine())).ok()?;
    let middle = place.transform_point3(bounds.center().as_dvec3()).as_vec3();
    let across = place.transform_vector3(bounds.size().as_dvec3()).length() as f32;
    Some(middle.extend(0.5 + 1.1 * across / FIELD_OF_VIEW)).filter(|it| it.is_finite())
}

/// For the fires on what an entity wears.
fn burn_by(world: &World, wearer: Entity, clock: Clock) {
    for (fire, parent) in &mut world.query::<(&mut Fire, &Parent)>().with::<&Worn>() {
        if parent.entity == wearer {
            fire.clock = clock;
        }
    }
}
