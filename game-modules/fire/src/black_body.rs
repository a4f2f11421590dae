//! The light of a hot body, from Planck's law and the CIE 1931 observer.

use bunraku::math::{DMat3, DMat4, DVec3, DVec4, Vec3, Vec4};

/// The temperatures that shaders can show, as in `burn.glsl`.
pub(crate) const COOLEST: f32 = 700.0;
pub(crate) const HOTTEST: f32 = 6500.0;
/// The kelvin at which the luminance is 1.
const UNIT_TEMPERATURE: f64 = 1800.0;
/// Planck's second radiation constant, in nanometres times kelvin.
const SECOND_CONSTANT: f64 = 1.438_776_9e7;

/// The standard observer's x, y and z, each 10 nm from 380 nm on.
#[rustfmt::skip]
const OBSERVER: [[f64; 3]; 41] = [
    [0.001368, 0.000039, 0.00645], [0.004243, 0.00012, 0.02005], [0.01431, 0.000396, 0.06785],
    [0.04351, 0.00121, 0.2074], [0.13438, 0.004, 0.6456], [0.2839, 0.0116, 1.3856],
    [0.34828, 0.023, 1.74706], [0.3362, 0.038, 1.77211], [0.2908, 0.06, 1.6692],
    [0.19536, 0.09098, 1.28764], [0.09564, 0.13902, 0.81295], [0.03201, 0.20802, 0.46518],
    [0.0049, 0.323, 0.272], [0.0093, 0.503, 0.1582], [0.06327, 0.71, 0.07825],
    [0.1655, 0.862, 0.04216], [0.2904, 0.954, 0.0203], [0.43345, 0.99495, 0.00875],
    [0.5945, 0.995, 0.0039], [0.7621, 0.952, 0.0021], [0.9163, 0.87, 0.00165],
    [1.0263, 0.757, 0.0011], [1.0622, 0.631, 0.0008], [1.0026, 0.503, 0.00034],
    [0.85445, 0.381, 0.00019], [0.6424, 0.265, 0.00005], [0.4479, 0.175, 0.00002],
    [0.2835, 0.107, 0.0], [0.1649, 0.061, 0.0], [0.0874, 0.032, 0.0],
    [0.04677, 0.017, 0.0], [0.0227, 0.00821, 0.0], [0.011359, 0.004102, 0.0],
    [0.00579, 0.002091, 0.0], [0.002899, 0.001047, 0.0], [0.00144, 0.00052, 0.0],
    [0.00069, 0.000249, 0.0], [0.000332, 0.00012, 0.0], [0.000166, 0.00006, 0.0],
    [0.000083, 0.00003, 0.0], [0.000042, 0.000015, 0.0],
];

const SRGB_FROM_XYZ: DMat3 = DMat3::from_cols_array(&[
    3.2406, -0.9689, 0.0557, -1.5372, 1.8758, -0.2040, -0.4986, 0.0415, 1.0570,
]);

/// The linear sRGB radiance of a black body. Its luminance is 1 at 1,800 K, about 0.07 at
/// 1,500 K and about 4 at 2,000 K. Flames, embers and hot surfaces all shine by it.
pub fn black_body(kelvin: f32) -> Vec3 {
    if kelvin.is_nan() || kelvin <= 0.0 {
        return Vec3::ZERO;
    }
    (SRGB_FROM_XYZ * xyz(kelvin.min(1e9).into())).max(DVec3::ZERO).as_vec3()
}

pub(crate) fn xyz(kelvin: f64) -> DVec3 {
    let seen = |kelvin: f64| -> DVec3 {
        let weighted = (0..).zip(OBSERVER).map(|(index, response)| {
            let wavelength = 380.0 + 10.0 * f64::from(index);
            let planck = wavelength.powi(-5) / libm::expm1(SECOND_CONSTANT / (wavelength * kelvin));
            DVec3::from(response) * planck
        });
        weighted.sum()
    };
    seen(kelvin) / seen(UNIT_TEMPERATURE).y
}

/// What shaders evaluate: the logarithm of [`xyz`] as a cubic in 1000 / kelvin, lowest power first.
/// By Wien's law it is nearly a line, so matching it at four temperatures is enough.
pub(crate) fn cubic() -> [Vec4; 4] {
    let nodes = 1000.0 / DVec4::new(5500.0, 2500.0, 1300.0, 900.0);
    let solve = DMat4::from_cols(DVec4::ONE, nodes, nodes * nodes, nodes * nodes * nodes).inverse();
    let logarithm = |channel: usize| nodes.map(|node| libm::log(xyz(1000.0 / node)[channel]));
    let by_channel = DMat4::from_cols(logarithm(0), logarithm(1), logarithm(2), DVec4::ZERO);
    [0, 1, 2, 3].map(|power| (solve * by_channel).row(power).as_vec4())
}
