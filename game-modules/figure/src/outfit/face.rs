//! The hairline, and the eyes, brows and mouth, drawn on the head like a puppet's.

use bunraku::math::{Vec2, Vec3, vec3};

use super::{Finish, Layer, forward, height, outward, region};
use crate::body::{EYE, MOUTH_HEIGHT};
use crate::curve::ease;
use crate::rotation::{pitch, roll};

const HAIR: Finish = Finish::new(0x2a2122, 0.0035);
const HAIR_LOCK: Finish = Finish::new(0x312627, 0.006);
const HAIR_TIE: Finish = Finish::new(0xcf3f27, 0.005);
pub(crate) const INK: Finish = Finish::new(0x231d1f, 0.0);
pub(crate) const IRIS: Finish = Finish::new(0x35231c, 0.0);
const EYE_WHITE: Finish = Finish::new(0xe4dad0, 0.0);
const MOUTH: Finish = Finish::new(0x7d4538, 0.0);

const KNOT_ROOT: Vec3 = vec3(0.0, 1.745, -0.055);

pub(super) fn hair() -> Vec<Layer> {
    let along_knot = |point: Vec3| (point - KNOT_ROOT).dot(vec3(0.0, 0.57, -0.82));
    let lock = |from: f32, to: f32| {
        let scalp = region().above(1.731, forehead).below(0.035, along_knot);
        (HAIR_LOCK, scalp.above(-0.09, forward).above(0.0, comb(from)).below(0.0, comb(to)))
    };
    let knot = region().above(1.745, height).above(-0.112, forward);
    let tie = (HAIR_TIE, knot.between(0.029, 0.041, along_knot));
    [tie, lock(-14.0, 14.0), lock(30.0, 52.0)].into_iter().chain(scalp(HAIR)).collect()
}

/// All within the hairline.
pub(crate) fn scalp(hair: Finish) -> [Layer; 3] {
    let temple = |point: Vec3| point.z - 0.02 * ease(1.66, 1.715, point.y);
    let from_ear = |point: Vec3| Vec2::new(point.z + 0.006, (point.y - 1.652) * 0.58).length();
    let nape = |point: Vec3| point.y - 9.0 * point.x * point.x;
    let around_ear = || region().above(1.59, height).above(0.0245, from_ear);
    [
        (hair, region().above(1.731, forehead)),
        (hair, around_ear().above(1.652, height).below(0.029, temple)),
        (hair, around_ear().below(-0.02, forward).above(1.606, nape)),
    ]
}

fn forehead(point: Vec3) -> f32 {
    point.y - 0.009 * ease(-0.02, 0.035, point.x.abs())
}

/// The distance outward from a plane through the knot and the face, tilted from the upright.
fn comb(degrees: f32) -> impl Fn(Vec3) -> f32 {
    let normal = pitch(26.0) * roll(-degrees) * Vec3::X;
    move |point| (point.with_x(point.x.abs()) - KNOT_ROOT).dot(normal)
}

pub(crate) fn features(iris: Finish, brows: Finish) -> Vec<Layer> {
    let face = || region().between(1.58, 1.72, height).above(0.055, forward);
    let eye = || face().below(0.0, arc(EYE, 0.0155, 0.0052, 0.1));
    let lower_lid = arc(EYE, 0.0155, -0.0042, 0.1);
    let from_pupil = |point: Vec3| front_view(point).distance(EYE + Vec2::Y * 0.0012);
    let brow = EYE + Vec2::new(0.003, 0.0175);
    let mouth = Vec2::new(0.0, MOUTH_HEIGHT);
    vec![
        (iris, eye().above(0.0, lower_lid).below(0.0068, from_pupil)),
        (EYE_WHITE, eye().above(0.0, lower_lid)),
        (
            INK,
            face()
                .above(0.0, lower_lid)
                .below(0.0, arc(EYE + Vec2::X * 0.001, 0.0175, 0.0074, 0.1)),
        ),
        (
            brows,
            face()
                .above(0.013, outward)
                .above(0.0, arc(brow, 0.024, 0.002, 0.1))
                .below(0.0, arc(brow + Vec2::new(-0.004, 0.0), 0.028, 0.008, 0.09)),
        ),
        (
            MOUTH,
            face()
                .above(0.0, arc(mouth + Vec2::Y * 0.001, 0.025, -0.003, 0.0))
                .below(0.0, arc(mouth + Vec2::Y * 0.001, 0.025, -0.0012, 0.0)),
        ),
    ]
}

fn front_view(point: Vec3) -> Vec2 {
    Vec2::new(point.x.abs(), point.y)
}

/// The height above a parabola that rises by `rise` over a chord through `center`.
fn arc(center: Vec2, half_width: f32, rise: f32, slope: f32) -> impl Fn(Vec3) -> f32 + Copy {
    move |point| {
        let offset = front_view(point) - center;
        let across = offset.x / half_width;
        offset.y - slope * offset.x - rise * (1.0 - across * across)
    }
}
