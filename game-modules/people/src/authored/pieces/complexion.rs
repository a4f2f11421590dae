//! How colour, gloss and shade vary over the skin. Places are on the base mesh, in metres.

use crate::authored::{
    geometry::{Graph, islands, ramp},
    pack::Pack,
};
use bunraku::math::Vec3;

const LIPS: Vec3 = Vec3::new(0.9, 0.56, 0.64);
const LINING: Vec3 = Vec3::new(0.8, 0.24, 0.22);
const FLUSHED: Vec3 = Vec3::new(1.02, 0.8, 0.82);
/// The middle of the left brow, whose roots darken the skin.
const BROW: Vec3 = Vec3::new(0.032, 0.741, 0.146);
/// The rings of edges from the mouth's lining to the border of the lips.
const LIP_RINGS: f32 = 7.0;
/// How far a fold of the face shades, in metres.
const SHADING_REACH: f32 = 0.016;

/// Where blood shows: a centre on the left side, a radius and a strength.
const FLUSHES: [(Vec3, f32, f32); 7] = [
    (Vec3::new(0.044, 0.697, 0.135), 0.034, 0.75),
    (Vec3::new(0.0, 0.697, 0.165), 0.024, 0.7),
    (Vec3::new(0.086, 0.712, 0.045), 0.034, 1.0),
    (Vec3::new(0.0, 0.628, 0.148), 0.025, 0.3),
    (Vec3::new(0.158, -0.369, 0.08), 0.07, 0.5),
    (Vec3::new(0.32, 0.345, -0.02), 0.05, 0.5),
    (Vec3::new(0.46, 0.16, 0.28), 0.1, 0.55),
];

/// The height of the hairline, by the distance forward.
const HAIRLINE: [(f32, f32); 9] = [
    (-0.01, 0.672),
    (0.02, 0.69),
    (0.034, 0.74),
    (0.062, 0.742),
    (0.072, 0.712),
    (0.084, 0.714),
    (0.1, 0.755),
    (0.112, 0.79),
    (0.15, 0.795),
];

/// Values for each vertex of the body.
pub(crate) struct Complexion {
    pub(crate) shades: Vec<Vec3>,
    /// Roughness, occlusion and beard.
    pub(crate) finishes: Vec<Vec3>,
}

impl Complexion {
    pub(crate) fn new(pack: &Pack) -> Self {
        let (quads, positions) = (&pack.skin.quads, &pack.on_skin.positions);
        let graph = Graph::new(&quads.points, positions.len());
        // The linings of the mouth and of each eye are islands of the texture.
        let islands = islands(&quads.corners);
        let rings_from_lining = |inside: &[Vec3]| {
            let lining = |place: &Vec3| {
                let point = pack.on_skin.to(*place, Vec3::ZERO).points[0];
                quads.points.iter().position(|face| face.contains(&point)).map(|face| islands[face])
            };
            let linings: Vec<_> = inside.iter().filter_map(lining).collect();
            let faces = quads.points.iter().zip(&islands).filter(|(_, it)| linings.contains(it));
            graph.distances(faces.flat_map(|(face, _)| *face), 20.0, |_, _| 1.0)
        };
        let socket = pack.landmarks.eye - Vec3::Z * 0.014;
        let from_eye = rings_from_lining(&[socket, socket * Vec3::new(-1.0, 1.0, 1.0)]);
        let from_mouth = rings_from_lining(&[Vec3::new(0.0, 0.66, 0.06)]);

        let mut areas = quads.areas(positions);
        for (point, area) in areas.iter_mut().enumerate() {
            *area *= f32::from(from_eye[point] > 0.0 && from_mouth[point] > 0.0);
        }
        let paint = |point: usize| {
            let place = positions[point].with_x(positions[point].x.abs());
            let (mouth, eye) = (from_mouth[point], from_eye[point]);
            let lips = ramp(LIP_RINGS + 1.0, LIP_RINGS - 1.2, mouth);
            let flush =
                FLUSHES.iter().map(|&(at, radius, it)| it * ramp(radius, 0.0, place.distance(at)));
            let shade = Vec3::ONE.lerp(FLUSHED, flush.sum())
                * Vec3::ONE.lerp(Vec3::new(0.82, 0.76, 0.8), ramp(9.0, 2.0, eye));
            let shade =
                shade.lerp(LIPS, lips.max(ramp(2.5, 0.0, eye))).lerp(LINING, ramp(2.0, 0.0, mouth));

            let brow = (place - BROW) / Vec3::new(0.026, 0.006, 0.03);
            let shade = shade * (1.0 - 0.3 * ramp(1.0, 0.2, brow.length()));

            let oily = ramp(0.13, 0.16, place.z) * ramp(0.66, 0.69, place.y);
            let roughness = 0.52 - 0.1 * oily - 0.17 * lips.max(ramp(3.0, 1.0, eye));
            let occlusion = match place.y > pack.landmarks.neck.y {
                true if mouth == 0.0 => 0.03 + 0.3 * ramp(0.125, 0.15, place.z),
                true if eye == 0.0 => 0.55,
                true => openness(pack, &areas, point),
                false => 1.0,
            };
            let jaw =
                0.684 + 0.02 * ramp(0.045, 0.07, place.x) - 0.008 * ramp(0.018, 0.035, place.x);
            let beard = ramp(jaw + 0.004, jaw - 0.008, place.y)
                * ramp(0.595, 0.62, place.y)
                * ramp(0.055, 0.08, place.z)
                * ramp(LIP_RINGS, LIP_RINGS + 2.0, mouth);
            (shade, Vec3::new(roughness, occlusion, beard))
        };
        let (shades, finishes) = (0..positions.len()).map(paint).unzip();
        Self { shades, finishes }
    }
}

/// How far a place is above the hairline, roughly.
pub(super) fn above_hairline(place: Vec3) -> f32 {
    let mut height = HAIRLINE[0].1;
    for pair in HAIRLINE.windows(2) {
        let [(from, low), (to, high)] = [pair[0], pair[1]];
        height += (high - low) * ((place.z - from) / (to - from)).clamp(0.0, 1.0);
    }
    place.y - height
}

/// The share of the sky that the skin nearby leaves open, with each vertex taken as a disc.
fn openness(pack: &Pack, areas: &[Vec3], point: usize) -> f32 {
    let skin = &pack.on_skin;
    let (place, normal, mut hidden) = (skin.positions[point], skin.normals[point], 0.0);
    skin.each_within(place, SHADING_REACH, |other| {
        let offset = skin.positions[other] - place;
        let (rise, seen) = (offset.dot(normal), -offset.dot(areas[other]));
        if rise > 0.0 && seen > 0.0 {
            let square = offset.length_squared();
            hidden +=
                rise * seen / (square * (std::f32::consts::PI * square + areas[other].length()));
        }
    });
    (1.0 - 1.3 * hidden).max(0.12)
}
