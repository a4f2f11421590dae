use super::assert_near;
use crate::black_body::{black_body, cubic, xyz};
use bunraku::prelude::*;

/// The Planckian locus in CIE 1931 x and y, as colour science tabulates it.
const LOCUS: [(f32, [f32; 2]); 11] = [
    (1000.0, [0.6528, 0.3444]),
    (1200.0, [0.6251, 0.3675]),
    (1500.0, [0.5857, 0.3931]),
    (2000.0, [0.5267, 0.4133]),
    (2500.0, [0.4770, 0.4137]),
    (2856.0, [0.4476, 0.4074]),
    (3000.0, [0.4369, 0.4041]),
    (4000.0, [0.3805, 0.3768]),
    (5000.0, [0.3451, 0.3516]),
    (6000.0, [0.3221, 0.3318]),
    (6500.0, [0.3135, 0.3237]),
];

fn as_shaders_do(cubic: &[Vec4; 4], kelvin: f32) -> Vec3 {
    cubic.iter().rev().fold(Vec4::ZERO, |sum, term| sum * (1000.0 / kelvin) + term).truncate().exp()
}

fn chromaticity(light: Vec3) -> Vec2 {
    light.truncate() / light.element_sum()
}

#[test]
fn chromaticity_follows_the_planckian_locus() {
    for (kelvin, published) in LOCUS {
        let ours = chromaticity(xyz(kelvin.into()).as_vec3());
        assert!(ours.distance(published.into()) < 0.0005, "{kelvin} K: {ours}");
    }
}

#[test]
fn shaders_get_the_same_light() {
    let cubic = cubic();
    for kelvin in (1000..=6500).step_by(100) {
        let (fitted, exact) = (as_shaders_do(&cubic, kelvin as f32), xyz(kelvin.into()).as_vec3());
        assert!(chromaticity(fitted).distance(chromaticity(exact)) < 0.004, "{kelvin} K");
        assert_near(fitted.y, exact.y, 0.035);
    }
}

#[test]
fn radiance_is_in_srgb_and_never_negative() {
    assert_near(black_body(1800.0).dot(Vec3::new(0.2126, 0.7152, 0.0722)), 1.0, 0.01);
    let daylight = black_body(6500.0);
    assert!(daylight.min_element() > 0.92 * daylight.max_element(), "{daylight}");
    for kelvin in [f32::NAN, -5.0, 0.0, 1e-20, 1.0, 300.0, 1e6, f32::INFINITY] {
        let light = black_body(kelvin);
        assert!(light.is_finite() && light.min_element() >= 0.0, "{kelvin} K: {light}");
    }
}
