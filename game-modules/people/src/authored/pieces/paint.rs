//! What a vertex looks like, before a person's colours are known.

use crate::{Age, Appearance};
use bunraku::math::{Vec3, Vec4};

/// What a shaven beard does to the colour of the skin.
const SHAVEN: Vec3 = Vec3::new(0.72, 0.8, 0.86);

/// Keeps what is sheer under the alpha from which it would cast a shadow. The shader undoes it.
pub(super) const SHEER: f32 = 0.4;

/// Which of the three materials draws a piece.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Layer {
    Solid,
    Hair,
    Sheer,
}

impl Layer {
    pub(crate) const ALL: [Self; 3] = [Self::Solid, Self::Hair, Self::Sheer];

    pub(crate) fn name(self) -> &'static str {
        ["body", "hair", "wisps"][self as usize]
    }
}

/// How the shader treats a surface. `finishes.glsl` has the same numbers.
#[derive(Clone, Copy, Debug, PartialEq)]
#[repr(u8)]
pub(crate) enum Finish {
    Skin,
    Knit,
    Swim,
    Woven,
    Eye,
    Smooth,
    Hair,
    Brow,
    Lash,
    Lens,
    Lock,
}

/// Which of a person's colours a surface takes.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Tint {
    White,
    Skin,
    Hair,
    Eye,
    Top,
    Bottom,
    Accent,
}

#[derive(Clone, Copy)]
pub(crate) struct Paint {
    pub(crate) finish: Finish,
    pub(crate) tint: Tint,
    /// Multiplies the tint.
    pub(crate) shade: Vec3,
    /// How dense hair is; on skin, the hair of the scalp.
    pub(crate) alpha: f32,
    pub(crate) roughness: f32,
    /// How much of the sky it sees.
    pub(crate) occlusion: f32,
    /// How much beard a man has here.
    pub(crate) beard: f32,
}

impl Paint {
    pub(crate) fn new(finish: Finish, tint: Tint, roughness: f32) -> Self {
        Self { finish, tint, shade: Vec3::ONE, alpha: 1.0, roughness, occlusion: 1.0, beard: 0.0 }
    }

    pub(crate) fn plain(finish: Finish, color: Vec3, roughness: f32) -> Self {
        Self { shade: color, ..Self::new(finish, Tint::White, roughness) }
    }

    pub(crate) fn color(&self, look: &Appearance) -> Vec4 {
        let tint = match self.tint {
            Tint::White => Vec3::ONE,
            Tint::Skin if look.age == Age::Adult => {
                look.skin_color * Vec3::ONE.lerp(SHAVEN, self.beard * look.sex * look.sex)
            }
            Tint::Skin => look.skin_color,
            Tint::Hair => look.hair_color,
            Tint::Eye => look.eye_color,
            Tint::Top => look.top_color,
            Tint::Bottom => look.bottom_color,
            Tint::Accent => look.accent_color,
        };
        (tint * self.shade).min(Vec3::ONE).extend(self.alpha)
    }
}
