//! Garments, hair and the face, as regions of the plain body.

use bunraku::math::{Vec2, Vec3, vec3};

use super::{Bottom, Haircut, Likeness, Top};
use crate::body::EYE;
use crate::outfit::{Finish, Layer, face, forward, height, outward, region, srgb};
use crate::rig::{Joint, Side};
use crate::sculpt::smooth_min;
use crate::surface::Region;

/// The thickness of what clings, of what is loose, and of a loose top over that.
const TIGHT: f32 = 0.002;
const LOOSE: f32 = 0.006;
const OUTERMOST: f32 = 0.01;
const TRIM_WIDTH: f32 = 0.014;
/// The top of every lower garment, and the hem of a top that overlaps it.
const WAIST: f32 = 1.035;
const HEM: f32 = 0.965;

fn finish(color: Vec3, thickness: f32) -> Finish {
    Finish::new(srgb(color), thickness)
}

pub(super) fn skin_and_tread(look: &Likeness) -> [Finish; 2] {
    let sole = finish(look.skin_color.lerp(vec3(0.7, 0.45, 0.36), 0.4), 1e-4);
    [finish(look.skin_color, 0.0), if look.has_shoes { Finish::TREAD } else { sole }]
}

/// Outermost first.
pub(super) fn layers(look: &Likeness) -> Vec<Layer> {
    [feet(look), top(look), bottom(look), head(look)].into_iter().flatten().collect()
}

fn feet(look: &Likeness) -> Vec<Layer> {
    let mut layers = vec![(skin_and_tread(look)[1], region().below(0.0, height))];
    if look.has_shoes {
        let instep = |point: Vec3| point.y - 0.1 * point.z;
        layers.push((finish(Vec3::splat(0.7), 0.006), region().below(0.018, height)));
        layers.push((finish(look.accent_color, 0.004), region().below(0.088, instep)));
    }
    layers
}

fn top(look: &Likeness) -> Vec<Layer> {
    let (top, color) = look.top;
    let with_straps = |hem: f32| {
        let under_arms =
            |point: Vec3| point.y - 2.0 * smooth_min(0.0, 0.115 - outward(point), 0.03);
        let cloth = finish(color, TIGHT);
        vec![
            (cloth, trunk().above(hem, height).below(1.415, under_arms)),
            (cloth, region().between(1.38, 1.57, height).between(0.08, 0.112, outward)),
        ]
    };
    let with_sleeves = |length: f32| {
        let shoulder = Joint::UpperArm(Side::Left).bind();
        let down_arm = move |point: Vec3| -shoulder.local(point.with_x(point.x.abs())).y;
        let neckline = |point: Vec3| point.y + 0.45 * point.z - 4.0 * point.x * point.x;
        let (cloth, trim) = (finish(color, LOOSE), finish(look.accent_color, LOOSE + 0.001));
        let arm = || region().above(0.2, outward);
        vec![
            (trim, region().between(1.487 - TRIM_WIDTH, 1.487, neckline).above(1.4, height)),
            (trim, arm().between(length - TRIM_WIDTH, length, down_arm)),
            (cloth, arm().below(length - 0.005, down_arm)),
            (finish(color, OUTERMOST), trunk().between(HEM, HEM + 0.02, waistline)),
            (
                cloth,
                region().below(0.22, outward).above(HEM + 0.01, waistline).below(1.48, neckline),
            ),
        ]
    };
    match top {
        Top::None => Vec::new(),
        Top::Band => with_straps(1.24),
        Top::Vest => with_straps(HEM),
        Top::ShortSleeves => with_sleeves(0.18),
        Top::LongSleeves => with_sleeves(0.52),
    }
}

fn bottom(look: &Likeness) -> Vec<Layer> {
    let (bottom, color) = look.bottom;
    let from_waist = || region().below(0.3, outward).below(WAIST, waistline);
    let leg_line = |point: Vec3| point.y - 0.55 * outward(point);
    vec![match bottom {
        Bottom::Briefs => (finish(color, TIGHT), from_waist().above(0.755, leg_line)),
        Bottom::Shorts | Bottom::Skirt => (finish(color, LOOSE), from_waist().above(0.62, height)),
        Bottom::Trousers => (finish(color, LOOSE), from_waist().above(0.105, height)),
    }]
}

fn head(look: &Likeness) -> Vec<Layer> {
    let (cut, color) = look.hair;
    let from_pupil = |point: Vec3| Vec2::new(point.x.abs(), point.y).distance(EYE);
    let eyes = region().between(1.66, 1.68, height).above(0.055, forward);
    let mut layers = face::features(finish(look.eye_color, 0.0), finish(color * 0.7, 0.0));
    layers.insert(0, (face::INK, eyes.below(0.003, from_pupil)));
    match cut {
        Haircut::Bald => {}
        Haircut::Cropped => layers.extend(face::scalp(finish(color, 0.0012))),
        Haircut::Short | Haircut::Long => layers.extend(face::scalp(finish(color, 0.005))),
    }
    layers
}

/// Leaves out the arms, below the armpits.
fn trunk() -> Region {
    region().below(0.21, outward)
}

fn waistline(point: Vec3) -> f32 {
    point.y + 0.1 * point.z
}
