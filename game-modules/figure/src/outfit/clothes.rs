//! A short-sleeved wrap jacket, a knotted sash, trousers gathered into bound gaiters, cuffs and
//! shoes.

use bunraku::math::{Vec2, Vec3, vec2};

use super::{Finish, Layer, forward, height, outward, region};
use crate::rig::{Joint, Side};
use crate::sculpt::smooth_min;
use crate::surface::Region;

const JACKET: Finish = Finish::new(0x2f4180, 0.004);
const SKIRT: Finish = Finish::new(0x2f4180, 0.009);
const TRIM: Finish = Finish::new(0xe2dac8, 0.007);
const SASH: Finish = Finish::new(0xcf3f27, 0.012);
const SASH_ENDS: Finish = Finish::new(0xd8472c, 0.016);
const KNOT: Finish = Finish::new(0xbb3622, 0.022);
const TROUSERS: Finish = Finish::new(0x34353f, 0.004);
const GAITERS: Finish = Finish::new(0xb5ab97, 0.001);
const BANDS: Finish = Finish::new(0x6e675c, 0.001);
const CUFFS: Finish = Finish::new(0x2b2c36, 0.003);
const SHOES: Finish = Finish::new(0x2a2930, 0.0015);
const SOLES: Finish = Finish::new(0xa8977a, 0.003);

const COLLAR_WIDTH: f32 = 0.028;

pub(super) fn layers() -> impl Iterator<Item = Layer> {
    [footwear(), sash(), trousers(), jacket()].into_iter().flatten()
}

fn footwear() -> Vec<Layer> {
    let band = |level: f32| {
        let across = move |point: Vec3| point.y + 0.28 * point.z + 0.32 * (point.x.abs() - 0.14);
        (BANDS, region().between(level - 0.005, level + 0.005, across))
    };
    let instep = |point: Vec3| point.y + 0.12 * point.z;
    vec![
        (Finish::TREAD, region().below(0.0, height)),
        (SOLES, region().below(0.014, height)),
        (SHOES, region().below(0.1, instep)),
        band(0.16),
        band(0.222),
        band(0.284),
        band(0.346),
        (GAITERS, region().below(0.412, instep)),
    ]
}

/// Tied over the left hip.
fn sash() -> Vec<Layer> {
    let knot = vec2(0.062, 1.036);
    let end = |direction: Vec2, length: f32| {
        let along = move |point: Vec3| (point.truncate() - knot).dot(direction);
        let across = move |point: Vec3| (point.truncate() - knot).perp_dot(direction);
        trunk()
            .above(0.0, forward)
            .between(0.0, length, move |point| along(point) + 0.6 * across(point))
            .below(0.009, move |point| across(point) - 0.07 * along(point))
            .above(-0.009, move |point| across(point) + 0.07 * along(point))
    };
    let toward = |x: f32, y: f32| move |point: Vec3| (point.truncate() - knot).dot(vec2(x, y));
    let hexagon = region()
        .above(0.0, forward)
        .between(-0.019, 0.019, toward(0.98, 0.2))
        .between(-0.026, 0.026, toward(0.25, 0.97))
        .between(-0.026, 0.026, toward(-0.6, 0.8));
    vec![
        (KNOT, hexagon),
        (SASH_ENDS, end(vec2(-0.1, -0.995), 0.15)),
        (SASH_ENDS, end(vec2(0.36, -0.933), 0.125)),
        (SASH, trunk().between(1.008, 1.086, waistline)),
    ]
}

/// The trousers, and the jacket's skirt over them, which is slit at the sides.
fn trousers() -> Vec<Layer> {
    let skirt = || trunk().between(0.895, 1.05, waistline);
    let slit = |facing: f32| move |point: Vec3| facing * point.z + 0.22 * (point.y - 0.99);
    vec![
        (SKIRT, skirt().above(0.0, slit(1.0))),
        (SKIRT, skirt().above(0.0, slit(-1.0))),
        (TROUSERS, trunk().below(1.05, waistline)),
    ]
}

fn jacket() -> Vec<Layer> {
    let shoulder = Joint::UpperArm(Side::Left).bind();
    let down_arm = move |point: Vec3| -shoulder.local(point.with_x(point.x.abs())).y;
    let arm = || region().above(0.21, outward);
    vec![
        (TRIM, region().above(0.05, forward).between(0.0, COLLAR_WIDTH, lapel)),
        (TRIM, region().between(0.0, COLLAR_WIDTH, neckline)),
        (CUFFS, arm().between(0.43, 0.53, down_arm)),
        (TRIM, arm().between(0.182, 0.2, down_arm)),
        (JACKET, region().above(0.01, neckline).below(0.19, down_arm)),
        (JACKET, region().below(0.2, outward).below(1.35, height)),
    ]
}

/// Leaves out the arms, at the height of the waist.
fn trunk() -> Region {
    region().below(0.3, outward)
}

/// Height, with the sash dipping toward the front.
fn waistline(point: Vec3) -> f32 {
    point.y + 0.1 * point.z
}

/// The distance from the edge of the left front panel, which crosses over the right one.
fn lapel(point: Vec3) -> f32 {
    0.92 * point.x - 0.39 * (point.y - 1.365)
}

/// The distance outward from the opening of the neck.
fn neckline(point: Vec3) -> f32 {
    let nape = (1.472 - point.y - 0.95 * point.z) * 0.8;
    -smooth_min(-lapel(point.with_x(point.x.abs())), -nape, 0.045)
}
