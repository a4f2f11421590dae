//! What stands clear of the body: a mass of hair, a hat, glasses and a skirt.

use std::sync::LazyLock;

use bunraku::assets::MeshData;
use bunraku::math::{Vec3, vec3};

use super::{Bottom, Eyewear, Haircut, Headwear, Likeness};
use crate::body::EYE;
use crate::outfit::srgb;
use crate::rig::{Frame, Side};
use crate::rotation::pitch;
use crate::sculpt::{Clay, Shape};
use crate::surface::{Detail, Embossed, Surface, emboss};
use crate::tube::{Ring, add_tube, bent, turned};

const FALL: [[f32; 5]; 6] = [
    [1.735, -0.076, 0.076, -0.098, 0.050],
    [1.670, -0.094, 0.094, -0.112, 0.048],
    [1.600, -0.096, 0.096, -0.120, 0.030],
    [1.530, -0.098, 0.098, -0.128, -0.015],
    [1.460, -0.090, 0.090, -0.142, -0.065],
    [1.370, -0.058, 0.058, -0.152, -0.108],
];

static SHORT_HAIR: LazyLock<Embossed> = LazyLock::new(|| {
    let sweep = Shape::tilted([0.0, 1.753, 0.016], [0.066, 0.04, 0.08], [-6.0, 0.0, 0.0]);
    let back = Shape::ellipsoid([0.0, 1.728, -0.022], [0.08, 0.064, 0.084]);
    meshed(&Clay::new(sweep).with(0.02, back))
});

static LONG_HAIR: LazyLock<Embossed> = LazyLock::new(|| {
    let face = Shape::ellipsoid([0.0, 1.62, 0.09], [0.07, 0.122, 0.11]);
    let crown = Shape::ellipsoid([0.0, 1.712, -0.004], [0.086, 0.082, 0.102]);
    meshed(&Clay::new(crown).with(0.015, Shape::loft(0.1, 0.03, &FALL)).without(0.012, face))
});

fn meshed(clay: &Clay) -> Embossed {
    emboss(&Surface::of(clay, &Detail::new(0.02)), &[0.0])
}

pub(super) fn add(look: &Likeness, mesh: &mut MeshData) {
    match look.hair {
        (Haircut::Short, color) if look.headwear == Headwear::None => {
            add_hair(&SHORT_HAIR, color, mesh);
        }
        (Haircut::Long, color) => add_hair(&LONG_HAIR, color, mesh),
        _ => {}
    }
    add_hat(look, mesh);
    if look.eyewear != Eyewear::None {
        add_glasses(look.eyewear == Eyewear::Shades, mesh);
    }
    if let (Bottom::Skirt, color) = look.bottom {
        let outline = [
            [0.9, 0.1, 0.1],
            [0.6, 0.235, 0.175],
            [0.6, 0.24, 0.18],
            [0.75, 0.215, 0.16],
            [0.9, 0.188, 0.138],
            [0.98, 0.158, 0.114],
        ];
        let rings = outline.map(|ring| (ring, srgb(color)));
        add_tube(mesh, 24, &turned(Frame::at(vec3(0.0, 0.0, -0.004)), &rings));
    }
}

fn add_hair(hair: &Embossed, color: Vec3, mesh: &mut MeshData) {
    let first = mesh.positions.len() as u32;
    let locks = |point: &Vec3| 0.9 + 0.2 * libm::cosf(9.0 * libm::atan2f(point.x, -point.z));
    mesh.positions.extend(&hair.positions);
    mesh.normals.extend(&hair.normals);
    mesh.colors
        .extend(hair.positions.iter().map(|it| (color * locks(it)).min(Vec3::ONE).extend(1.0)));
    mesh.indices.extend(hair.indices.iter().map(|index| first + index));
}

fn add_hat(look: &Likeness, mesh: &mut MeshData) {
    let (cloth, band) = (srgb(look.accent_color), srgb(look.top.1));
    let room = if look.hair.0 == Haircut::Long { 0.007 } else { 0.0 };
    let head = Frame::at(vec3(0.0, 1.716, -0.003)).turned(pitch(-8.0));
    let ring =
        |y: f32, size: f32, color| ([y, (0.084 + room) * size, (0.105 + room) * size], color);
    let crown = |color| {
        let shape = [(0.022, 0.98), (0.05, 0.86), (0.072, 0.62), (0.084, 0.3), (0.087, 0.0)];
        let above = shape.map(|(y, size)| ring(y, size, cloth));
        [&[ring(0.0, 0.7, cloth), ring(0.0, 1.0, color)], &above[..]].concat()
    };
    match look.headwear {
        Headwear::None => {}
        Headwear::Cap => {
            add_tube(mesh, 20, &turned(head, &crown(cloth)));
            let peak =
                [[0.0, 0.0, 0.0], [0.0, 0.072, 0.088], [0.005, 0.072, 0.088], [0.01, 0.0, 0.0]];
            let place = head.moved(vec3(0.0, 0.002, 0.085)).turned(pitch(13.0));
            add_tube(mesh, 20, &turned(place, &peak.map(|ring| (ring, band))));
        }
        Headwear::Brimmed => {
            add_tube(mesh, 24, &turned(head, &crown(band)));
            let brim = [(0.0, 0.9), (-0.02, 1.85), (-0.016, 1.86), (0.006, 0.9)];
            add_tube(mesh, 24, &turned(head, &brim.map(|(y, size)| ring(y, size, cloth))));
        }
    }
}

fn add_glasses(is_dark: bool, mesh: &mut MeshData) {
    const FRAME: u32 = 0x1c1a1c;
    const FRONT: f32 = 0.107;
    let hole = if is_dark { 0.0 } else { 0.87 };
    let rim = [(-0.002, hole), (-0.002, 1.0), (0.002, 1.0), (0.002, hole), (-0.002, hole)];
    let rim = rim.map(|(y, size)| ([y, 0.026 * size, 0.019 * size], FRAME));
    let lens = Frame::at(EYE.extend(FRONT)).turned(pitch(90.0));
    let wire = |path: &[[f32; 3]]| {
        bent(&path.iter().map(|place| (*place, [0.002; 2], FRAME)).collect::<Vec<_>>())
    };
    let temple = wire(&[[0.056, 1.677, FRONT], [0.072, 1.679, 0.09], [0.081, 1.684, -0.005]]);
    for side in Side::BOTH {
        let on_side = |rings: &[Ring]| rings.iter().map(|it| it.on(side)).collect::<Vec<_>>();
        add_tube(mesh, 16, &on_side(&turned(lens, &rim[..if is_dark { 4 } else { 5 }])));
        add_tube(mesh, 6, &on_side(&temple));
    }
    add_tube(mesh, 6, &wire(&[[-0.009, 1.677, FRONT], [0.009, 1.677, FRONT]]));
}
