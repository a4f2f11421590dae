//! One rigid part in motion.

use glam::{Mat3A, Quat, Vec3A};

/// Where a part is: its centre of mass, from the ragdoll's origin, and its own axes.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct Place {
    pub centre: Vec3A,
    pub rotation: Quat,
}

impl Place {
    pub(super) fn point(&self, own: Vec3A) -> Vec3A {
        self.centre + self.rotation * own
    }

    pub(super) fn own(&self, point: Vec3A) -> Vec3A {
        self.rotation.conjugate() * (point - self.centre)
    }

    pub(super) fn lerp(&self, other: &Self, share: f32) -> Self {
        let centre = other.centre + (self.centre - other.centre) * (1.0 - share);
        Self { centre, rotation: self.rotation.lerp(other.rotation, share) }
    }

    fn advance(&mut self, shift: Vec3A, turn: Vec3A) {
        self.centre += shift;
        self.rotation = (Quat::from_vec4((turn / 2.0).extend(1.0)) * self.rotation).normalize();
    }
}

/// Its inertia is the same about every axis, which keeps thin limbs from spinning up.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct Body {
    pub place: Place,
    pub velocity: Vec3A,
    pub spin: Vec3A,
    /// The corrections of this substep, which are small enough to add up as vectors.
    pub shift: Vec3A,
    pub turn: Vec3A,
    /// Of a whole body of mass 1.
    pub inverse_mass: f32,
    pub inverse_inertia: f32,
}

impl Body {
    pub(super) fn predict(&mut self, seconds: f32) {
        self.place.advance(self.velocity * seconds, self.spin * seconds);
    }

    /// How far the corrections have moved the point at `arm` from its centre.
    pub(super) fn moved(&self, arm: Vec3A) -> Vec3A {
        self.shift + self.turn.cross(arm)
    }

    /// How far a push of 1 along the unit `way` moves that point.
    pub(super) fn give(&self, arm: Vec3A, way: Vec3A) -> f32 {
        self.inverse_mass + self.inverse_inertia * arm.cross(way).length_squared()
    }

    /// From any push at that point to its motion.
    pub(super) fn gives(&self, arm: Vec3A) -> Mat3A {
        let scaled = arm * self.inverse_inertia;
        Mat3A::IDENTITY * (self.inverse_mass + scaled.dot(arm))
            - Mat3A::from_cols(scaled * arm.x, scaled * arm.y, scaled * arm.z)
    }

    pub(super) fn push(&mut self, arm: Vec3A, push: Vec3A) {
        self.shift += push * self.inverse_mass;
        self.turn += arm.cross(push) * self.inverse_inertia;
    }

    /// Makes the corrections part of its place and its velocity.
    pub(super) fn commit(&mut self, seconds: f32) {
        self.place.advance(self.shift, self.turn);
        self.velocity += self.shift / seconds;
        self.spin += self.turn / seconds;
        (self.shift, self.turn) = (Vec3A::ZERO, Vec3A::ZERO);
    }
}

/// A parent and its child, or any two bodies in rising order.
pub(super) fn two(bodies: &mut [Body], [first, second]: [usize; 2]) -> (&mut Body, &mut Body) {
    let (before, after) = bodies.split_at_mut(second);
    (&mut before[first], &mut after[0])
}

/// Nearly the axis times the angle of a rotation, taken the short way.
pub(super) fn as_vector(rotation: Quat) -> Vec3A {
    Vec3A::from_vec4(rotation.into()) * 2.0_f32.copysign(rotation.w)
}
