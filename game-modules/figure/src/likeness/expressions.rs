//! Morph targets that slide the drawing of the face over the head.

use bunraku::anim::{MorphDelta, MorphTarget};
use bunraku::math::{Vec2, Vec3, vec2};

use crate::body::{EYE, MOUTH_HEIGHT};
use crate::curve::ease;

/// The morph weights of a [`Likeness`](super::Likeness): `as usize` gives each one's index.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum FaceWeight {
    /// Shuts the eyes.
    Blink,
    /// Raises the corners of the mouth, or lowers them if it is negative.
    Smile,
    /// Opens the mouth.
    Open,
    /// Raises the brows.
    Brows,
    /// Draws the brows down toward the nose.
    Frown,
    /// From -1 to 1, turns the eyes toward +X.
    LookLeft,
    /// From -1 to 1, turns the eyes up.
    LookUp,
}

impl FaceWeight {
    pub(super) const ALL: [Self; 7] = [
        Self::Blink,
        Self::Smile,
        Self::Open,
        Self::Brows,
        Self::Frown,
        Self::LookLeft,
        Self::LookUp,
    ];

    /// How far it moves a point of the face, seen from the front.
    fn shift(self, point: Vec2) -> Vec2 {
        let from_eye = point.with_x(point.x.abs()) - EYE;
        let fullness = (1.0 - (from_eye.x / 0.0155).powi(2)).max(0.0);
        let (opening, over_lid) =
            (0.0094 * fullness, from_eye.y - 0.1 * from_eye.x + 0.0042 * fullness);
        let inside_eye = over_lid.min(opening - over_lid);
        let across = point.x / 0.025;
        let lips = (1.0 - across * across).max(0.0);
        let over_mouth = point.y - (MOUTH_HEIGHT + 0.001 - 0.0021 * lips);
        let brows = ease(1.679, 1.687, point.y)
            * ease(1.73, 1.7, point.y)
            * ease(0.075, 0.06, point.x.abs());
        match self {
            Self::Blink => {
                Vec2::NEG_Y * 0.98 * over_lid.clamp(0.0, opening) * ease(0.022, 0.012, over_lid)
            }
            Self::Smile => {
                let near = ease(0.055, 0.025, point.x.abs()) * ease(0.028, 0.005, over_mouth.abs());
                vec2(0.004 * across.clamp(-1.0, 1.0), 0.007 * (across * across).min(1.2)) * near
            }
            Self::Open if over_mouth < 0.0 => {
                Vec2::NEG_Y * 0.011 * lips * (2.0 - lips) * ease(-0.042, -0.003, over_mouth)
            }
            Self::Open => Vec2::ZERO,
            Self::Brows => Vec2::Y * 0.007 * brows,
            Self::Frown => Vec2::NEG_Y * 0.005 * brows * ease(0.055, 0.012, point.x.abs()),
            Self::LookLeft => {
                Vec2::X
                    * 0.005
                    * ease(0.0155, 0.007, from_eye.x.abs())
                    * ease(-0.003, -0.001, inside_eye)
            }
            Self::LookUp => Vec2::Y * 0.0015 * ease(0.0, 0.002, inside_eye),
        }
    }
}

/// For vertices at `points` of the plain body, on a head that is then made `size` times as large.
pub(super) fn targets(points: &[Vec3], size: f32) -> Vec<MorphTarget> {
    let face = || (0..).zip(points).filter(|(_, it)| it.z > 0.05 && (1.55..1.73).contains(&it.y));
    let target = |weight: FaceWeight| {
        let deltas = face().filter_map(|(vertex, point)| {
            let position = (weight.shift(point.truncate()) * size).extend(0.0);
            let delta = MorphDelta { vertex, position, normal: Vec3::ZERO, tangent: Vec3::ZERO };
            (position.length() > 2e-5).then_some(delta)
        });
        MorphTarget { name: format!("{weight:?}"), deltas: deltas.collect() }
    };
    FaceWeight::ALL.map(target).into()
}
