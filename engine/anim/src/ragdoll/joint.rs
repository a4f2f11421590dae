//! What holds a part to its parent: a pivot, limits and muscle.

use super::body::{Body, as_vector, two};
use glam::{Mat3A, Quat, Vec3A};

/// A bend is the child's rotation from the middle of its range.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct Joint {
    /// The parent and the child.
    pub bodies: [usize; 2],
    /// In the axes of each.
    pub pivots: [Vec3A; 2],
    /// The child's axes in the middle of its range, in the parent's.
    pub middle: Quat,
    pub range: Vec3A,
    /// The least and the most of each angle for now. They start wide enough for the first pose.
    pub limits: [Vec3A; 2],
    pub first_bend: Quat,
    pub relaxed_bend: Quat,
    pub strength: f32,
    /// A severed joint holds nothing.
    pub is_severed: bool,
    pub muscle: Muscle,
    pub substep: Substep,
}

/// A spring towards a bend.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct Muscle {
    pub bend: Quat,
    pub stiffness: f32,
    pub damping: f32,
}

/// The joint as the prediction left it.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct Substep {
    arms: [Vec3A; 2],
    gap: Vec3A,
    /// From a gap to the push that closes it.
    closing: Mat3A,
    /// The axis and the angle that turn the child back within its limits.
    excess: (Vec3A, f32),
}

impl Joint {
    pub(super) fn bend(&self, bodies: &[Body]) -> Quat {
        let [parent, child] = self.bodies.map(|body| bodies[body].place.rotation);
        (parent * self.middle).conjugate() * child
    }

    /// Narrows the limits towards the range by up to `most`, and as far as the bend lets them.
    pub(super) fn narrow(&mut self, bodies: &[Body], most: f32) {
        let ([low, high], now) = (self.limits, angles(self.bend(bodies)));
        self.limits =
            [(low + most).max(now).min(-self.range), (high - most).min(now).max(self.range)];
    }

    /// Measures it, and applies its muscle.
    pub(super) fn prepare(&mut self, bodies: &mut [Body], seconds: f32) {
        if self.is_severed {
            return;
        }
        let (parent, child) = two(bodies, self.bodies);
        let arms = [parent.place.rotation * self.pivots[0], child.place.rotation * self.pivots[1]];
        let frame = parent.place.rotation * self.middle;
        let bend = frame.conjugate() * child.place.rotation;
        let towards = |wanted: Quat| frame * as_vector(wanted * bend.conjugate());

        let now = angles(bend);
        let allowed = now.max(self.limits[0]).min(self.limits[1]);
        let is_beyond = allowed != now;
        let excess = if is_beyond { towards(bend_of(allowed)) } else { Vec3A::ZERO };
        self.substep = Substep {
            arms,
            gap: child.place.centre + arms[1] - parent.place.centre - arms[0],
            closing: (parent.gives(arms[0]) + child.gives(arms[1])).inverse(),
            excess: if is_beyond { excess.normalize_and_length() } else { (excess, 0.0) },
        };

        let (stiffness, damping) = (self.muscle.stiffness * seconds, self.muscle.damping);
        let torque = towards(self.muscle.bend) * self.muscle.stiffness
            - (child.spin - parent.spin) * damping;
        let give = parent.inverse_inertia + child.inverse_inertia;
        let twist = torque * (seconds * seconds / (1.0 + (stiffness + damping) * seconds * give));
        parent.turn -= twist * parent.inverse_inertia;
        child.turn += twist * child.inverse_inertia;
    }

    /// Meets its limits and closes its gap. It gives the square of that gap.
    pub(super) fn correct(&self, bodies: &mut [Body]) -> f32 {
        if self.is_severed {
            return 0.0;
        }
        let (parent, child) = two(bodies, self.bodies);
        let Substep { arms, gap, closing, excess: (axis, angle) } = self.substep;
        if angle > 0.0 {
            let left = (angle - axis.dot(child.turn - parent.turn)).max(0.0);
            let twist = axis * (left / (parent.inverse_inertia + child.inverse_inertia));
            parent.turn -= twist * parent.inverse_inertia;
            child.turn += twist * child.inverse_inertia;
        }
        let gap = gap + child.moved(arms[1]) - parent.moved(arms[0]);
        let push = closing * gap;
        parent.push(arms[0], push);
        child.push(arms[1], -push);
        gap.length_squared()
    }
}

/// Splits a bend into a twist about X and then a swing, as sines of half angles about X, Y and Z.
pub(super) fn angles(bend: Quat) -> Vec3A {
    let [x, y, z, w] = (bend * 1.0_f32.copysign(bend.w)).to_array();
    let length = (x * x + w * w).sqrt();
    let (sine, cosine) = if length > 1e-6 { (x / length, w / length) } else { (0.0, 1.0) };
    Vec3A::new(sine, y * cosine - z * sine, z * cosine + y * sine)
}

fn bend_of(angles: Vec3A) -> Quat {
    let [sine, y, z] = angles.to_array();
    let cosine = |square: f32| (1.0 - square).max(0.0).sqrt();
    Quat::from_xyzw(0.0, y, z, cosine(y * y + z * z))
        * Quat::from_xyzw(sine, 0.0, 0.0, cosine(sine * sine))
}
