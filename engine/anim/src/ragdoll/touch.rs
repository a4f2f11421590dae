//! Contacts with the world and between parts. They are found once a step, and met in each substep.

use super::body::{Body, two};
use glam::Vec3A;

/// A sphere of a body, over a plane of the world.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct Touch {
    body: usize,
    centre: Vec3A,
    radius: f32,
    normal: Vec3A,
    /// The least that the sphere's centre may have along the normal.
    level: f32,
    /// How far below that it is still let lie. Leaving an overlap at once would fling it.
    overlap: f32,
    /// In this substep: where it touches, how deep, how far it slid, and the pushes so far.
    arm: Vec3A,
    depth: f32,
    slip: Vec3A,
    support: f32,
    friction: Vec3A,
}

impl Touch {
    /// For a sphere in a body's axes, which is now at `place` and `distance` from the plane.
    pub(super) fn new(pad: &Pad, place: Vec3A, normal: Vec3A, distance: f32) -> Self {
        let Pad { body, centre, radius } = *pad;
        let (level, overlap) = (place.dot(normal) - distance, (-distance).max(0.0));
        Self { body, centre, radius, normal, level, overlap, ..Self::default() }
    }

    pub(super) fn bears_weight(&self) -> bool {
        self.support > 0.0
    }

    pub(super) fn prepare(&mut self, bodies: &[Body], seconds: f32, escape: f32) {
        let body = &bodies[self.body];
        let to_centre = body.place.rotation * self.centre;
        self.overlap = (self.overlap - escape).max(0.0);
        self.depth = self.level - self.overlap - self.normal.dot(body.place.centre + to_centre);
        self.arm = to_centre - self.normal * self.radius;
        self.slip = (body.velocity + body.spin.cross(self.arm)) * seconds;
        (self.support, self.friction) = (0.0, Vec3A::ZERO);
    }

    pub(super) fn correct(&mut self, bodies: &mut [Body], grip: f32) {
        let (body, Self { arm, normal, .. }) = (&mut bodies[self.body], *self);
        let depth = self.depth - normal.dot(body.moved(arm));
        if depth <= 0.0 && self.support == 0.0 {
            return;
        }
        let support = (self.support + depth / body.give(arm, normal)).max(0.0);
        body.push(arm, normal * (support - self.support));
        let slip = (self.slip + body.moved(arm)).reject_from_normalized(normal);
        let give = body.give(arm, slip.normalize_or_zero());
        let friction = (self.friction - slip / give).clamp_length_max(grip * support);
        body.push(arm, friction - self.friction);
        (self.support, self.friction) = (support, friction);
    }
}

/// A sphere in a body's axes.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Pad {
    pub body: usize,
    pub centre: Vec3A,
    pub radius: f32,
}

/// Two capsules, in the axes of their bodies, that are kept apart.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Pair {
    bodies: [usize; 2],
    cores: [[Vec3A; 2]; 2],
    radii: f32,
    /// The distance that is kept for now. It is less where the first pose has them overlap.
    pub kept: f32,
    /// Their nearest points in their own axes, and the way from the first to the second.
    nearest: Option<([Vec3A; 2], Vec3A)>,
}

impl Pair {
    pub(super) fn new(bodies: [usize; 2], cores: [[Vec3A; 2]; 2], radii: f32) -> Self {
        Self { bodies, cores, radii, kept: 0.0, nearest: None }
    }

    /// Notes where they may meet within `seconds`. A new overlap is left by at most `escape`.
    pub(super) fn find(&mut self, bodies: &[Body], seconds: f32, escape: f32) {
        let [first, second] = self.bodies.map(|body| &bodies[body]);
        let ends = [(first, 0), (second, 1)]
            .map(|(body, it)| self.cores[it].map(|end| body.place.point(end)));
        let shares = nearest_shares(ends);
        let on = |ends: [[Vec3A; 2]; 2]| [0, 1].map(|it| ends[it][0].lerp(ends[it][1], shares[it]));
        let [from, to] = on(ends);
        let (way, distance) = (to - from).normalize_and_length();
        let speed =
            |body: &Body, at: Vec3A| body.velocity + body.spin.cross(at - body.place.centre);
        let closing = (speed(first, from) - speed(second, to)).dot(way).max(0.0);
        self.kept = self.kept.max(distance).min(distance + escape).min(self.radii);
        let may_meet = distance - closing * seconds < 1.2 * self.radii;
        self.nearest = may_meet.then(|| (on(self.cores), way));
    }

    pub(super) fn correct(&self, bodies: &mut [Body]) {
        let Some((points, way)) = self.nearest else { return };
        let (first, second) = two(bodies, self.bodies);
        let arms = [first.place.rotation * points[0], second.place.rotation * points[1]];
        let at = |body: &Body, arm| body.place.centre + arm + body.moved(arm);
        let depth = self.kept - way.dot(at(second, arms[1]) - at(first, arms[0]));
        if depth > 0.0 {
            let push = way * (depth / (first.give(arms[0], way) + second.give(arms[1], way)));
            first.push(arms[0], -push);
            second.push(arms[1], push);
        }
    }
}

/// How far along each of two segments they are nearest to each other.
fn nearest_shares([[a, a_end], [b, b_end]]: [[Vec3A; 2]; 2]) -> [f32; 2] {
    let (u, v, apart) = (a_end - a, b_end - b, a - b);
    let (uu, uv, vv) = (u.dot(u), u.dot(v), v.dot(v));
    let share =
        |over: f32, under: f32| if under > 1e-12 { (over / under).clamp(0.0, 1.0) } else { 0.5 };
    let first = share(uv * v.dot(apart) - vv * u.dot(apart), uu * vv - uv * uv);
    let second = share(uv * first + v.dot(apart), vv);
    [share(uv * second - u.dot(apart), uu), second]
}
