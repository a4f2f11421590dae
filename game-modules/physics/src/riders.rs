//! Carries those who stand on what has moved, and pushes those in its way.

use crate::figures::Free;
use crate::geometry::{quat, vec3, vector};
use crate::space::{Index, Piece, region};
use crate::{Capsule, Layers};
use bunraku::anim::{humanoid::Bone, obstacles::Mobility};
use bunraku::{ecs::World, prelude::*};
use bunraku_characters::{Controller, Ragdoll};

/// In metres: how far from a top the feet of a controller, and a ragdoll's lowest point, stand on it.
const STANDING: f32 = 0.03;
const LYING: f32 = 0.12;
/// A pushed controller is left at the second gap once it is nearer than the first.
const GAPS: [f32; 2] = [0.0009, 0.002];
/// In radii: how far past an edge a controller's feet hold.
const TOEHOLD: f32 = 0.6;
/// The most instants of a step at which a push is worked out.
const MOST_INSTANTS: f32 = 64.0;

impl Piece {
    /// How the last step moved a point that was on it.
    fn travel_of(&self, point: Vec3) -> Vec3 {
        let [before, after] = self.motion;
        let arm = vector(point) - before.translation;
        let swing = if before.rotation == after.rotation {
            arm
        } else {
            after.rotation * (before.rotation.inverse() * arm)
        };
        vec3(after.translation - before.translation + (swing - arm))
    }

    fn turn(&self) -> Quat {
        let [before, after] = self.motion.map(|pose| quat(pose.rotation));
        if before == after { Quat::IDENTITY } else { (after * before.conjugate()).normalize() }
    }

    /// Whether its top was within `tolerance` of a point before the step.
    fn bore(&self, point: Vec3, tolerance: f32) -> bool {
        let top = self.posed_at(0.0).top(vector(point + Vec3::Y * tolerance));
        top.is_some_and(|top| (top.height - point.y).abs() <= tolerance)
    }
}

pub(crate) fn carry(world: &World, index: &Index) {
    if index.movers.values().all(|mover| mover.motion[0] == mover.motion[1]) {
        return;
    }
    for controller in &mut world.query::<Free<&mut Controller>>() {
        carry_controller(controller, index);
    }
    for doll in &mut world.query::<&mut Ragdoll>() {
        carry_ragdoll(doll, index);
    }
}

fn carry_controller(controller: &mut Controller, index: &Index) {
    let (feet, capsule) = (controller.position(), controller.capsule());
    let moved_near = |travel: Vec3| {
        let body = Capsule::new(feet, capsule.ends[1], capsule.radius);
        let near =
            region(body, travel.length() + STANDING).map(|it| index.within(it, Layers::SOLID));
        near.into_iter().flatten().filter(|piece| piece.has_moved())
    };
    if moved_near(Vec3::ZERO).next().is_none() {
        return;
    }
    let bearer_at = |point| moved_near(Vec3::ZERO).find(|piece| piece.bore(point, STANDING));
    let toehold = || {
        let floor = index.below(feet + Vec3::Y * STANDING);
        floor.is_none_or(|it| it.height < feet.y - STANDING).then_some(())?;
        let ways = (0..9).map(|it| Vec3::new((it % 3 - 1) as f32, 0.0, (it / 3 - 1) as f32));
        ways.filter_map(Vec3::try_normalize)
            .find_map(|it| bearer_at(feet + it * TOEHOLD * capsule.radius))
    };
    let bearer = controller.is_grounded().then(|| bearer_at(feet).or_else(toehold)).flatten();
    let (ride, turn) =
        bearer.map_or((Vec3::ZERO, Quat::IDENTITY), |it| (it.travel_of(feet), it.turn()));

    let pushers = moved_near(ride).filter(|piece| piece.mobility == Mobility::Moving);
    let is_grounded = controller.is_grounded();
    let push = pushers.fold(Vec3::ZERO, |push, it| pushed(it, capsule, [ride, push], is_grounded));
    let yaw = 2.0 * libm::atan2f(turn.y * turn.w.signum(), turn.w.abs());
    controller.carry(ride + push, yaw);
}

/// Adds to `push` what keeps a capsule that goes on a `ride` clear of a piece all through the step.
fn pushed(piece: &Piece, capsule: Capsule, [ride, mut push]: [Vec3; 2], is_grounded: bool) -> Vec3 {
    let closing = piece.travel_of(capsule.ends[0]) - ride;
    let instants = (3.0 * closing.length() / capsule.radius).ceil().clamp(1.0, MOST_INSTANTS);
    for instant in 1..=instants as u32 {
        let fraction = instant as f32 / instants;
        let ends = capsule.ends.map(|end| end + ride * fraction + push);
        let touch = piece.posed_at(fraction).contact(Capsule { ends, ..capsule }, GAPS[0]);
        let Some(touch) = touch else { continue };
        let (normal, depth) = (vec3(touch.normal), GAPS[1] - touch.distance);
        let (level, squareness) = normal.with_y(0.0).normalize_and_length();
        let stays_down = is_grounded && squareness > 0.3;
        push += if stays_down { level * (depth / squareness) } else { normal * depth };
    }
    push
}

fn carry_ragdoll(doll: &mut Ragdoll, index: &Index) {
    let (base, body) = (doll.base(), sprawl(doll));
    let Some(near) = region(body, 0.0).map(|it| index.within(it, Layers::SOLID)) else { return };
    let moved = near.iter().filter(|piece| piece.has_moved());
    let bearer = moved.clone().find(|piece| piece.bore(base, LYING));
    if let Some(bearer) = bearer {
        let travel = bearer.travel_of(doll.position(Bone::Hips));
        doll.carry(travel, bearer.turn());
    }
    let mut others = moved.filter(|it| bearer.is_none_or(|bearer| bearer.entity != it.entity));
    if doll.is_at_rest() && others.any(|it| it.posed().contact(body, 0.0).is_some()) {
        doll.wake();
    }
}

/// Wakes the ragdolls that may lie on a collider which is about to go.
pub(crate) fn wake_ragdolls_on(world: &World, index: &Index, entity: Entity) {
    for doll in &mut world.query::<&mut Ragdoll>() {
        let mut solid = index.pieces_of(entity).filter(|piece| piece.layers.meets(Layers::SOLID));
        if solid.any(|piece| piece.posed().contact(sprawl(doll), 0.0).is_some()) {
            doll.wake();
        }
    }
}

/// A ball that about holds a ragdoll.
fn sprawl(doll: &Ragdoll) -> Capsule {
    let hips = doll.position(Bone::Hips);
    Capsule::sphere(hips, 2.0 * hips.distance(doll.position(Bone::Head)))
}
