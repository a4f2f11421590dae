//! Rules on an agent's velocity that keep it clear of its neighbours.

use super::allowed::Allowed;
use super::neighbours::{Body, Neighbour};
use bunraku::math::DVec2;

/// In metres: the room that agents leave between them.
pub(super) const MARGIN: f64 = 0.03;
/// In seconds: no agent uses up its part of a gap sooner. A controller can brake in that time.
const CLOSING_TIME: f64 = 0.1;
/// In seconds: how soon an overlap is undone.
const PARTING_TIME: f64 = 0.15;
/// How many neighbours' motion it looks ahead for.
pub(super) const MOST_MINDED: usize = 8;

/// Keeps each within its half of every gap, so that no two can touch. Standing still always obeys.
pub(super) fn keep_apart(allowed: &mut Allowed, neighbours: &[Neighbour]) {
    for neighbour in neighbours {
        let room = (neighbour.gap - MARGIN).max(0.0) / 2.0;
        allowed.require(-neighbour.towards, -room / CLOSING_TIME);
    }
}

/// Gets out of an overlap, as after a spawn or a shove.
pub(super) fn part(allowed: &mut Allowed, neighbours: &[Neighbour], speed: f64) {
    for neighbour in neighbours.iter().take_while(|it| it.gap < 0.0) {
        let haste = (MARGIN / 2.0 - neighbour.gap) / PARTING_TIME;
        allowed.require(-neighbour.towards, haste.min(speed * 0.9));
    }
}

/// Takes its share of the least change that avoids each meeting within `horizon` seconds. This is
/// van den Berg, Guy, Lin and Manocha's optimal reciprocal collision avoidance.
pub(super) fn look_ahead(allowed: &mut Allowed, me: &Body, neighbours: &[Neighbour], horizon: f64) {
    for neighbour in neighbours.iter().take(MOST_MINDED).filter(|it| it.gap > 0.0) {
        let closing = me.velocity - neighbour.body.velocity;
        let from_cap = closing - neighbour.towards * (neighbour.distance / horizon);
        let cap_sine = neighbour.contact() / neighbour.distance;
        // The velocities that collide form a cone with a round cap. Find its nearest point.
        let (outward, depth) = if -from_cap.dot(neighbour.towards) > from_cap.length() * cap_sine {
            (from_cap.normalize(), neighbour.contact() / horizon - from_cap.length())
        } else {
            let hand = neighbour.towards.perp_dot(from_cap).signum();
            let outward = tangent(neighbour, neighbour.contact(), hand).perp() * hand;
            (outward, -closing.dot(outward))
        };
        let share = if neighbour.body.takes_part() { 0.5 } else { 1.0 };
        allowed.require(outward, me.velocity.dot(outward) + depth * share);
    }
}

/// The unit direction that passes a neighbour's middle at a distance, on the hand 1 or -1.
pub(super) fn tangent(neighbour: &Neighbour, berth: f64, hand: f64) -> DVec2 {
    let sine = (berth / neighbour.distance).min(1.0);
    DVec2::new((1.0 - sine * sine).sqrt(), sine * hand).rotate(neighbour.towards)
}
