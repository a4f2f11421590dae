//! The shrine behind the fight, and the light on both.

use crate::landscape::shrine::{self, Plan};
use bunraku::render::{GradeSettings, PostSettings, ShadowSettings, SkySettings, SunSettings};
use bunraku::{Settings, math::vec3, prelude::*};

/// All of it stands outside the first ring of foes.
const SHRINE: Plan = Plan {
    gate: vec3(5.2, 0.0, -17.0),
    lanterns: [vec3(1.6, 0.0, -14.0), vec3(8.4, 0.0, -13.0), vec3(-10.5, 0.0, -7.5)],
    maples: [
        (vec3(-9.0, 0.0, -12.5), 0.3, 1.35),
        (vec3(17.0, 0.0, -15.0), 2.4, 1.3),
        (vec3(-9.0, 0.0, 17.0), 4.1, 1.3),
    ],
};

/// A deeper night than the landscape's own, so that the blade is what lights the fight.
pub(super) fn light(settings: &mut Settings) {
    // The moon hangs over the gate. One shadow map is enough for what a fight covers.
    settings.get_mut::<SunSettings>().elevation = 0.24;
    settings.get_mut::<ShadowSettings>().cascades = 1;
    settings.get_mut::<SkySettings>().ambient = 4.0;
    settings.get_mut::<PostSettings>().bloom = 0.45;
    let grade = settings.get_mut::<GradeSettings>();
    (grade.contrast, grade.saturation, grade.vignette) = (1.1, 1.1, 0.45);
}

pub(super) fn spawn(game: &mut Context) -> Result<()> {
    shrine::build(game, &SHRINE)
}
