//! Cameras.

use super::transform::{Link, world_transform};
use crate::{Button, Context, GlobalTransform, Input, STEP, System};
use bunraku_anim::Transform;
use bunraku_render::Projection;
use glam::{DAffine3, DQuat, DVec3, Vec2, Vec3};
use hecs::Entity;
use std::ops::RangeInclusive;

/// Radians for a drag across the whole picture's width and height.
const DRAG_TURN: Vec2 = Vec2::new(6.0, 3.0);
/// Radians a second for an arrow key.
const KEY_TURN: f32 = 1.8;
/// The share of the distance that one notch of the wheel adds.
const ZOOM_STEP: f32 = 0.12;

/// Takes the picture from its entity, looking along -Z.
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

/// Circles a point, on the real clock. Dragging or the arrow keys turn it, and the wheel zooms.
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
    /// The pitches that the player can reach.
    pub pitch_limits: RangeInclusive<f32>,
    /// The distances that the player can reach.
    pub distance_limits: RangeInclusive<f32>,
    /// What the player added to yaw, pitch and distance in the last tick.
    last_change: Vec3,
    /// Where the followed entity was at the last tick that it saw.
    last_anchor: DVec3,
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
            pitch_limits: -1.5..=1.5,
            distance_limits: distance / 20.0..=distance * 20.0,
            last_change: Vec3::ZERO,
            last_anchor: DVec3::ZERO,
        }
    }

    /// Sets [`Self::yaw`] and [`Self::pitch`].
    #[must_use]
    pub fn with_angles(self, yaw: f32, pitch: f32) -> Self {
        Self { yaw, pitch, ..self }
    }

    /// Sets [`Self::follows`].
    #[must_use]
    pub fn following(self, entity: Entity) -> Self {
        Self { follows: Some(entity), ..self }
    }

    /// The components of a whole camera entity, with the default lens.
    pub fn bundle(self) -> (Self, Camera, Transform) {
        (self, Camera::default(), Transform::IDENTITY)
    }

    fn steer(&mut self, input: &Input) {
        let axis = |less, more| f32::from(input.is_held(more)) - f32::from(input.is_held(less));
        let mut turn = Vec2::new(axis(Button::Left, Button::Right), axis(Button::Down, Button::Up))
            * KEY_TURN
            * STEP;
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

    /// Its orientation and position `lag` ticks ago, with what it follows at `anchor`.
    fn place(&self, anchor: DVec3, lag: f32) -> (DQuat, DVec3) {
        let [yaw, pitch, distance] = (self.orbit() - self.last_change * lag).to_array();
        let rotation = turn(DVec3::Y, yaw) * turn(DVec3::X, -pitch);
        (rotation, anchor + self.target.as_dvec3() + rotation * DVec3::Z * f64::from(distance))
    }
}

/// A rotation that is the same on every machine, which the system's sine would not be.
fn turn(axis: DVec3, angle: f32) -> DQuat {
    let (sine, cosine) = libm::sincos(f64::from(angle) / 2.0);
    DQuat::from_vec4((axis * sine).extend(cosine))
}

/// Gameplay reads the camera's `Transform`, so that is set from ticks alone.
pub(super) fn steer_system() -> System {
    System::exclusive("steer orbit cameras", |game| {
        let mut transforms = game.world.view::<&mut Transform>();
        for (entity, orbit) in &mut game.world.query::<(Entity, &mut OrbitCamera)>() {
            orbit.steer(&game.input);
            orbit.last_anchor = orbit.follows.map_or(DVec3::ZERO, |followed| {
                transforms
                    .get_mut(followed)
                    .map_or(orbit.last_anchor, |it| it.translation.as_dvec3())
            });
            let (rotation, position) = orbit.place(orbit.last_anchor, 0.0);
            if let Some(transform) = transforms.get_mut(entity) {
                *transform = Transform::from_translation(position.as_vec3())
                    .with_rotation(rotation.as_quat());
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
            let (rotation, position) = orbit.place(anchor, 1.0 - game.clocks.tick_fraction());
            if let Ok(mut global) = game.world.get::<&mut GlobalTransform>(entity) {
                global.local = DAffine3::from_rotation_translation(rotation, position);
                global.world = global.local;
            }
        }
        Ok(())
    };
    System::exclusive("place orbit cameras", place)
}
