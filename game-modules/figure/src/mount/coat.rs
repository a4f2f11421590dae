//! A pale coat with dark points, and the harness that lies flat on it.

use bunraku::math::{Vec3, vec2};

use super::body::{EYE, NOSTRIL, trunk};
use super::head_frame;
use crate::outfit::{Finish, Layer};
use crate::surface::Region;

const COAT: Finish = Finish::new(0xe6e0d6, 0.0);
const POINTS: Finish = Finish::new(0x8c8790, 0.0);
const HOOF: Finish = Finish::new(0x3b3538, 0.003);
const INK: Finish = Finish::new(0x1d181a, 0.001);
const SEAT: Finish = Finish::new(0x6a4026, 0.008);
const FLAP: Finish = Finish::new(0x54321f, 0.014);
const CLOTH: Finish = Finish::new(0x2f4180, 0.007);
const HEM: Finish = Finish::new(0xd4a548, 0.008);
const STRAP: Finish = Finish::new(0xcf3f27, 0.006);

pub(super) fn layers() -> impl Iterator<Item = Layer> {
    let height = |point: Vec3| point.y;
    let legs = [
        (Finish::TREAD, Region::default().below(0.0, height)),
        (HOOF, Region::default().below(0.068, height)),
        (POINTS, Region::default().below(0.21, height)),
    ];
    saddle().into_iter().chain(head()).chain(legs).chain([(COAT, Region::default())])
}

fn saddle() -> Vec<Layer> {
    let forward = |point: Vec3| point.z;
    // The distance outside a rounded panel that hangs over the back.
    let panel = |z: f32, half_length: f32, hem: f32| {
        move |point: Vec3| {
            let outside = vec2((point.z - z).abs() - half_length, hem - point.y) + 0.1;
            outside.max(vec2(0.0, 0.0)).length() + outside.max_element().min(0.0) - 0.1
        }
    };
    let back = || Region::default().between(-0.3, 0.37, forward).between(0.8, 1.62, |it| it.y);
    let bare = trunk();
    let breast = |point: Vec3| point.y + 0.42 * point.z;
    vec![
        (SEAT, back().above(1.33, |point| point.y).above(0.008, move |point| bare.distance(point))),
        (FLAP, back().below(0.0, panel(0.12, 0.17, 1.14))),
        (CLOTH, back().below(-0.03, panel(0.04, 0.31, 1.03))),
        (HEM, back().below(0.0, panel(0.04, 0.31, 1.03))),
        (STRAP, back().between(0.13, 0.2, forward)),
        (STRAP, Region::default().between(0.33, 0.9, forward).between(1.44, 1.485, breast)),
    ]
}

fn head() -> Vec<Layer> {
    let frame = head_frame();
    let local = move |point: Vec3| frame.local(point.with_x(point.x.abs()));
    let head = || Region::default().above(0.93, |point| point.z).above(1.4, |point| point.y);
    let along = move |point: Vec3| -local(point).y;
    let spot = move |center: Vec3| {
        move |point: Vec3| ((local(point) - center) * Vec3::new(0.6, 0.7, 1.0)).length()
    };
    let cheek = move |point: Vec3| local(point).z + 0.03 * local(point).y;
    vec![
        (INK, head().below(0.018, spot(EYE))),
        (INK, head().below(0.015, spot(NOSTRIL))),
        (STRAP, head().between(0.41, 0.438, along)),
        (STRAP, head().between(0.07, 0.094, along).above(-0.07, cheek)),
        (STRAP, head().between(0.07, 0.5, along).between(-0.07, -0.046, cheek)),
        (INK, head().above(0.515, along).between(-0.074, -0.068, cheek)),
        (POINTS, head().above(0.48, along)),
    ]
}
