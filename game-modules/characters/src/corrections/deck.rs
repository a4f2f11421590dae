//! The frame in which a carried character's feet stand still.

use bunraku::anim::ground::{Ground, Surface};
use bunraku::math::{DAffine3, DMat3, DVec3, DVec4, Vec4Swizzles};
use bunraku::prelude::*;

/// Takes what platforms did to a character out of its motion.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Deck {
    /// The sums of the carried travel and turn, before and after the last step.
    sums: [DVec4; 2],
    /// At the last pose: those sums, the character's origin, and the same on the deck.
    last: Option<(DVec4, [DVec3; 2])>,
}

impl Deck {
    pub(crate) fn carry(&mut self, travel: Vec3, turn: f32) {
        self.sums = [self.sums[1], self.sums[1] + travel.extend(turn).as_dvec4()];
    }

    /// From the world to the deck, for a character that is at `place` at a `fraction` of the last
    /// step. It is `None` if nothing has ever carried it.
    pub(super) fn follow(&mut self, place: DAffine3, fraction: f32) -> Option<DAffine3> {
        if self.sums == [DVec4::ZERO; 2] || !place.is_finite() {
            return None;
        }
        let (sum, origin) = (self.sums[0].lerp(self.sums[1], fraction.into()), place.translation);
        let (last_sum, [last_origin, last_on_deck]) =
            self.last.unwrap_or((DVec4::ZERO, [origin - sum.xyz(); 2]));
        let axes = DMat3::from_rotation_y(-sum.w);
        let on_deck = last_on_deck + axes * (origin - last_origin - (sum - last_sum).xyz());
        self.last = Some((sum, [origin, on_deck]));
        Some(DAffine3::from_mat3_translation(axes, on_deck - axes * origin))
    }
}

/// The ground as it is seen from a deck, given the transform from the world to that.
pub(super) struct FromDeck<'a>(pub(super) &'a dyn Ground, pub(super) DAffine3);

impl Ground for FromDeck<'_> {
    fn below(&self, point: Vec3) -> Option<Surface> {
        let Self(ground, DAffine3 { matrix3, translation }) = *self;
        let surface =
            ground.below((matrix3.transpose() * (point.as_dvec3() - translation)).as_vec3())?;
        let height = f64::from(surface.height) + translation.y;
        Some(Surface::new(height as f32, (matrix3 * surface.normal.as_dvec3()).as_vec3()))
    }
}
