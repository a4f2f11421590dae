//! The sculpture, in the bind pose. Only the left half is described.

mod arm;
mod head;
mod leg;
mod torso;

use bunraku::math::{Vec3, vec3};

use crate::rig::{Joint, Side::Left};
use crate::sculpt::{Clay, Shape};
use crate::surface::Detail;

pub(crate) use head::{EYE, MOUTH_HEIGHT};

/// The whole figure as one solid.
pub(crate) fn clay() -> Clay {
    with(leg::leg(), head::head())
}

/// The same with no topknot and no fullness of trousers, for other hair and clothes.
pub(crate) fn plain_clay() -> Clay {
    with(leg::bare_leg(), head::bald_head())
}

/// The same with no topknot, to go under a helmet.
pub(crate) fn helmeted_clay() -> Clay {
    with(leg::leg(), head::bald_head())
}

fn with(leg: Clay, head: Clay) -> Clay {
    let body = Clay::new(Shape::Group(torso::torso()))
        .with(0.03, Shape::placed(Joint::Thigh(Left).bind(), leg))
        .with(0.035, Shape::placed(Joint::UpperArm(Left).bind(), arm::arm()))
        .with(0.016, Shape::placed(Joint::Hand(Left).bind(), arm::hand()))
        .with(0.02, leg::shoe());
    Clay::new(Shape::mirrored(0.012, body)).with(0.014, Shape::mirrored(0.002, head))
}

/// How long the mesh's edges may be, place by place.
pub(crate) fn detail() -> Detail {
    let at = |joint: Joint, offset: Vec3| joint.bind().moved(offset).origin;
    Detail::new(0.03)
        .with(vec3(0.0, 1.68, 0.0), 0.12, 0.014)
        .with(vec3(0.0, 1.745, -0.14), 0.048, 0.008)
        .with(vec3(0.03, 1.52, -0.02), 0.07, 0.018)
        .with(vec3(0.0, 1.595, 0.09), 0.03, 0.007)
        .with(vec3(0.0, 1.645, 0.1), 0.055, 0.008)
        .with(EYE.extend(0.087), 0.01, 0.004)
        .with(vec3(0.08, 1.66, 0.0), 0.025, 0.008)
        .with(at(Joint::Hand(Left), vec3(0.0, -0.125, 0.015)), 0.075, 0.0115)
        .with(at(Joint::Forearm(Left), Vec3::ZERO), 0.06, 0.02)
        .with(at(Joint::UpperArm(Left), Vec3::ZERO), 0.09, 0.023)
        .with(at(Joint::Shin(Left), Vec3::ZERO), 0.08, 0.023)
        .with(at(Joint::Foot(Left), vec3(0.0, -0.06, 0.06)), 0.12, 0.022)
}
