//! Cameras.

use super::camera_room::{Arm, Room};
use super::transform::{Link, MAX_DEPTH, world_transform};
use crate::{Button, Context, GlobalTransform, Input, Parent, STEP, System};
use bunraku_anim::Transform;
use bunraku_render::Projection;
use glam::{DAffine3, DQuat, DVec3, Vec2, Vec3};
use hecs::{Entity, World};
use std::ops::RangeInclusive;

/// Radians for a drag across the whole picture's width and height.
const DRAG_TURN: Vec2 = Vec2::new(6.0, 3.0);
/// Radians a second for an arrow key.
const KEY_TURN: f32 = 1.8;
/// Radians a second across and up, for a stick that is pushed all the way.
const STICK_TURN: Vec2 = Vec2::new(3.0, 2.0);
/// The share of the distance that one notch of the wheel adds.
const ZOOM_STEP: f32 = 0.12;
/// The share of its retreat from a wall that is left after a free tick: a half in 0.2 s.
const EASING_OUT: f32 = 0.944;

/// Takes the picture from its entity, looking along -Z.
///
/// It has a look of its own where the entity also has a [`SunSettings`](crate::render::SunSettings),
/// `SkySettings`, `ShadowSettings`, `PostSettings` or `GradeSettings`: the renderer takes each of
/// those in place of the game's section.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Camera {
    /// Its lens.
    pub projection: Projection,
    /// Of several cameras, the one with the highest priority takes the picture.
    pub priority: i32,
}

impl Camera {
    /// A camera with this lens.
    pub fn new(projection: Projection) -> Self {
        Self { projection, priority: 0 }
    }

    /// Sets [`Self::priority`].
    #[must_use]
    pub fn with_priority(self, priority: i32) -> Self {
        Self { priority, ..self }
    }
}

/// Circles a point, on the real clock. Dragging, the arrow keys or the right stick turn it, and
/// the wheel zooms.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct OrbitCamera {
    /// The point that it looks at: in the world, or as an offset from `follows`.
    pub target: Vec3,
    /// The entity that it keeps in view. Once that is gone, it looks at where it last was.
    pub follows: Option<Entity>,
    /// Radians about +Y. At 0 it is on the target's +Z side, and so sees a model's face.
    pub yaw: f32,
    /// Radians above the target.
    pub pitch: f32,
    /// Metres from the target.
    pub distance: f32,
    /// Metres by which it and the point that it looks at lie to its own right, to look over a
    /// shoulder.
    pub shoulder: f32,
    /// The pitches that the player can reach.
    pub pitch_limits: RangeInclusive<f32>,
    /// The distances that the player can reach.
    pub distance_limits: RangeInclusive<f32>,
    /// Whether it comes nearer to keep out of the ground and of obstacles that are not loose, with
    /// its near plane. It eases back out. [`Self::following`] turns this on.
    pub avoids_walls: bool,
    /// The shares by which walls have shortened its [`Arm`], at the last tick and the one before.
    pub(crate) drawn_in: Vec2,
    pub(crate) last_drawn_in: Vec2,
    /// What the player added to yaw, pitch and distance in the last tick.
    last_change: Vec3,
    /// Where the followed entity was at the last tick that it saw.
    pub(crate) last_anchor: DVec3,
}

impl OrbitCamera {
    /// Looks at `target` from in front and a little above.
    pub fn new(target: Vec3, distance: f32) -> Self {
        Self {
            target,
            follows: None,
            yaw: 0.0,
            pitch: 0.2,
            distance,
            shoulder: 0.0,
            pitch_limits: -1.5..=1.5,
            distance_limits: distance / 20.0..=distance * 20.0,
            avoids_walls: false,
            drawn_in: Vec2::ZERO,
            last_drawn_in: Vec2::ZERO,
            last_change: Vec3::ZERO,
            last_anchor: DVec3::ZERO,
        }
    }

    /// Sets [`Self::yaw`] and [`Self::pitch`].
    #[must_use]
    pub fn with_angles(self, yaw: f32, pitch: f32) -> Self {
        Self { yaw, pitch, ..self }
    }

    /// Sets [`Self::follows`] and [`Self::avoids_walls`].
    #[must_use]
    pub fn following(self, entity: Entity) -> Self {
        Self { follows: Some(entity), avoids_walls: true, ..self }
    }

    /// The components of a whole camera entity, with the default lens.
    pub fn bundle(self) -> (Self, Camera, Transform) {
        (self, Camera::default(), Transform::IDENTITY)
    }

    /// An arrow key that is bound to an action is left to that.
    fn steer(&mut self, input: &Input) {
        let bindings = input.bindings();
        let is_bound = |key| bindings.controls().any(|it| bindings.buttons(it).contains(&key));
        let held = |key| f32::from(input.is_held(key) && !is_bound(key));
        let axis = |less, more| held(more) - held(less);
        let mut turn = Vec2::new(axis(Button::Left, Button::Right), axis(Button::Down, Button::Up))
            * KEY_TURN
            * STEP;
        turn -= input.right_stick() * STICK_TURN * STEP;
        if input.is_held(Button::MouseLeft) || input.is_held(Button::MouseRight) {
            turn += input.cursor_motion() * DRAG_TURN * Vec2::new(-1.0, 1.0);
        }
        let growth = 1.0 + ZOOM_STEP * input.wheel().abs();
        let zoomed =
            if input.wheel() > 0.0 { self.distance / growth } else { self.distance * growth };

        let limited =
            |value: f32, range: &RangeInclusive<f32>| value.max(*range.start()).min(*range.end());
        let before = self.orbit();
        self.yaw += turn.x;
        self.pitch = limited(self.pitch + turn.y, &self.pitch_limits);
        self.distance = limited(zoomed, &self.distance_limits);
        self.last_change = self.orbit() - before;
    }

    fn orbit(&self) -> Vec3 {
        Vec3::new(self.yaw, self.pitch, self.distance)
    }

    /// Its arm `lag` ticks ago with what it follows at `anchor`, shortened by at least `drawn_in`.
    fn arm(&self, room: Option<Room<'_>>, anchor: DVec3, lag: f32, drawn_in: Vec2) -> Arm {
        let [yaw, pitch, distance] = (self.orbit() - self.last_change * lag).to_array();
        let rotation = turn(DVec3::Y, yaw) * turn(DVec3::X, -pitch);
        let aside = rotation * DVec3::X * f64::from(self.shoulder);
        let arm = Arm::new(anchor + self.target.as_dvec3() + aside, rotation, distance);
        let Some(room) = room.filter(|_| self.avoids_walls) else { return arm };
        // Half way up a character is inside its capsule, and so clear of walls.
        let inside = anchor + DVec3::Y * f64::from(self.target.y / 2.0);
        room.fit(arm, if self.follows.is_some() { inside } else { arm.pivot }, drawn_in)
    }
}

/// A rotation that is the same on every machine, which the system's sine would not be.
fn turn(axis: DVec3, angle: f32) -> DQuat {
    let (sine, cosine) = libm::sincos(f64::from(angle) / 2.0);
    DQuat::from_vec4((axis * sine).extend(cosine))
}

/// Where an entity is at the end of the last step. One that hangs on a joint counts from the origin
/// of that joint's model.
fn stepped_position(world: &World, entity: Entity) -> Option<DVec3> {
    let parent = |entity: &Entity| world.get::<&Parent>(*entity).ok().map(|it| it.entity);
    let own = world.get::<&Transform>(entity).ok()?.translation;
    let carriers = std::iter::successors(parent(&entity), parent).take(MAX_DEPTH);
    let carriers = carriers.filter_map(|carrier| world.get::<&Transform>(carrier).ok());
    Some(carriers.fold(own, |point, it| it.to_affine().transform_point3(point)).as_dvec3())
}

/// Gameplay reads the camera's `Transform`, so that is set from ticks alone.
pub(super) fn steer_system() -> System {
    System::exclusive("steer orbit cameras", |game| {
        for (entity, orbit) in &mut game.world.query::<(Entity, &mut OrbitCamera)>() {
            orbit.steer(&game.input);
            orbit.last_anchor = orbit.follows.map_or(DVec3::ZERO, |followed| {
                stepped_position(&game.world, followed).unwrap_or(orbit.last_anchor)
            });
            let eased = (orbit.drawn_in * EASING_OUT - 1e-5).max(Vec2::ZERO);
            let arm = orbit.arm(Room::of(game, entity), orbit.last_anchor, 0.0, eased);
            orbit.last_drawn_in = std::mem::replace(&mut orbit.drawn_in, arm.drawn_in);
            if let Ok(mut transform) = game.world.get::<&mut Transform>(entity) {
                *transform = Transform::from_translation(arm.end().as_vec3())
                    .with_rotation(arm.rotation.as_quat());
            }
        }
        Ok(())
    })
}

pub(super) fn place_system() -> System {
    let place = |game: &mut Context| {
        for (entity, orbit) in &mut game.world.query::<(Entity, &OrbitCamera)>() {
            let anchor = match orbit.follows {
                Some(followed) if !game.world.contains(followed) => orbit.last_anchor,
                Some(followed) => {
                    world_transform(&game.world.view::<Link<'_>>(), followed)?.translation
                }
                None => DVec3::ZERO,
            };
            let lag = 1.0 - game.clocks.tick_fraction();
            let drawn_in = orbit.drawn_in.lerp(orbit.last_drawn_in, lag);
            let arm = orbit.arm(Room::of(game, entity), anchor, lag, drawn_in);
            if let Ok(mut global) = game.world.get::<&mut GlobalTransform>(entity) {
                global.local = DAffine3::from_rotation_translation(arm.rotation, arm.end());
                global.world = global.local;
            }
        }
        Ok(())
    };
    System::exclusive("place orbit cameras", place)
}
