//! Keeps an orbit camera out of walls.

use crate::{Camera, Context};
use bunraku_anim::obstacles::{Capsule, Contact, Mobility};
use bunraku_render::Projection;
use glam::{DQuat, DVec3, Vec2, Vec3};
use hecs::Entity;

/// The widest picture that is allowed for, as width over height.
const WIDEST: f32 = 4.0;
/// In metres: the least that a camera keeps from walls, and that the point which it looks at does.
const CLEARANCE: f32 = 0.12;
const PIVOT_CLEARANCE: f32 = 0.27;
/// The metres to within which it comes up to that.
const PRECISION: f32 = 2e-4;
/// The walls that a point is pushed out of in turn.
const PUSHES: usize = 6;

/// Holds a camera, which looks back along it.
#[derive(Clone, Copy, Debug)]
pub(super) struct Arm {
    pub pivot: DVec3,
    pub rotation: DQuat,
    length: f32,
    /// The shares by which the pivot has retreated towards a safe point, and the camera to it.
    pub drawn_in: Vec2,
}

impl Arm {
    pub(super) fn new(pivot: DVec3, rotation: DQuat, length: f32) -> Self {
        Self { pivot, rotation, length, drawn_in: Vec2::ZERO }
    }

    pub(super) fn end(&self) -> DVec3 {
        self.pivot + self.rotation * DVec3::Z * f64::from(self.length * (1.0 - self.drawn_in.y))
    }
}

/// The world, as a ball that holds a camera's near plane meets it.
#[derive(Clone, Copy)]
pub(super) struct Room<'a> {
    game: &'a Context,
    radius: f32,
}

impl<'a> Room<'a> {
    /// An orthographic picture is the same from any distance, so such a camera has none.
    pub(super) fn of(game: &'a Context, camera: Entity) -> Option<Self> {
        let lens = game.world.get::<&Camera>(camera).map(|it| it.projection).unwrap_or_default();
        let Projection::Perspective { field_of_view, near } = lens else { return None };
        let up = libm::tanf(field_of_view / 2.0);
        let corner = near * Vec3::new(WIDEST * up, up, 1.0).length();
        Some(Self { game, radius: corner.max(CLEARANCE) })
    }

    /// Shortens an arm by at least these shares, so that its camera has a clear way from `inside`.
    pub(super) fn fit(&self, mut arm: Arm, inside: DVec3, least: Vec2) -> Arm {
        let wide = Self { radius: PIVOT_CLEARANCE.max(1.1 * self.radius), ..*self };
        let start = [wide, *self].into_iter().find_map(|it| Some((it, it.clear_near(inside)?)));
        let (room, inside) = start.unwrap_or((*self, inside));
        arm.drawn_in.x = least.x.max(1.0 - room.clear_share(inside, arm.pivot));
        arm.pivot += (inside - arm.pivot) * f64::from(arm.drawn_in.x);

        let (from, to) = (arm.pivot.as_vec3(), arm.end().as_vec3());
        let mut share = self.clear_share(arm.pivot, arm.end()).min(1.0 - least.y);
        let is_above_ground = |share: f32| {
            let point = from.lerp(to, share);
            let floor = self.game.ground.below(point);
            floor.is_none_or(|it| (point.y - it.height) * it.normal.y > 0.99 * self.radius)
        };
        if !is_above_ground(share) && is_above_ground(0.0) {
            share = last_share(share, from.distance(to), |_, share| is_above_ground(share));
        }
        arm.drawn_in.y = 1.0 - share;
        arm
    }

    fn clear_near(&self, mut point: DVec3) -> Option<DVec3> {
        for _ in 0..PUSHES {
            let centre = point.as_vec3();
            let Some(contact) = self.deepest(centre, centre) else { return Some(point) };
            point += (contact.normal * (10.0 * PRECISION - contact.distance)).as_dvec3();
        }
        None
    }

    /// The share of a way that the ball can go.
    fn clear_share(&self, from: DVec3, to: DVec3) -> f32 {
        let (from, to) = (from.as_vec3(), to.as_vec3());
        let is_clear =
            |start, end| self.deepest(from.lerp(to, start), from.lerp(to, end)).is_none();
        if is_clear(0.0, 1.0) { 1.0 } else { last_share(1.0, from.distance(to), is_clear) }
    }

    fn deepest(&self, from: Vec3, to: Vec3) -> Option<Contact> {
        let mut deepest: Option<Contact> = None;
        self.game.obstacles.contacts(Capsule::new(from, to, self.radius), 0.0, &mut |contact| {
            let is_deeper = contact.distance < deepest.map_or(0.0, |it| it.distance);
            if is_deeper && contact.mobility != Mobility::Loose {
                deepest = Some(contact);
            }
        });
        deepest
    }
}

/// Bisects for the last share of a length, below one that is `blocked`, that can be reached from 0.
fn last_share(mut blocked: f32, length: f32, is_clear: impl Fn(f32, f32) -> bool) -> f32 {
    let mut clear = 0.0;
    for _ in 0..f32::MANTISSA_DIGITS {
        if (blocked - clear) * length < PRECISION {
            break;
        }
        let middle = f32::midpoint(clear, blocked);
        if is_clear(clear, middle) { clear = middle } else { blocked = middle }
    }
    clear
}
