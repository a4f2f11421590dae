//! All that is solid and stays put.

use super::mason::Mason;
use super::stuff::Stuff;
use super::{COPING, IRON, PAVING, PLANKS, ROOF, TIMBER, TREES, WALL};
use bunraku::math::vec3;
use bunraku::prelude::*;

const WALL_HEIGHT: f32 = 4.6;
pub(in crate::courtyard) const TERRACE_HEIGHT: f32 = 2.16;
pub(in crate::courtyard) const GALLERY_HEIGHT: f32 = 2.8;
/// The middle of the lift's floor when it is down.
pub(in crate::courtyard) const LIFT: Vec3 = vec3(4.25, 0.14, -7.0);
const STEPS: u32 = 12;

pub(in crate::courtyard) fn buildings() -> Result<Model> {
    let mut mason = Mason::default();
    mason.block(PAVING, -11.0..11.0, -0.5..0.0, -9.0..9.0);
    mason.block(PAVING, -2.0..2.0, -0.5..0.0, -16.0..-9.0);
    for part in [walls, gatehouse, terrace, gallery, well, trees] {
        part(&mut mason);
    }
    mason.build("courtyard")
}

fn walls(mason: &mut Mason) {
    let top = WALL_HEIGHT;
    let runs = [
        (-11.0..-2.6, -10.0..-9.0),
        (2.6..11.0, -10.0..-9.0),
        (-11.0..11.0, 9.0..10.0),
        (-12.0..-11.0, -9.0..9.0),
        (11.0..12.0, -9.0..9.0),
    ];
    for (x, z) in runs {
        mason.block(WALL, x.clone(), 0.0..top, z.clone());
        let (wide, deep) = (x.start - 0.1..x.end + 0.1, z.start - 0.1..z.end + 0.1);
        mason.block(COPING, wide, top..top + 0.2, deep);
        let (from, to) = (Vec2::new(x.start, z.start) + 0.5, Vec2::new(x.end, z.end) - 0.5);
        let count = (from.distance(to) / 1.6).round();
        for merlon in 0..count as u32 {
            let at = from.lerp(to, (merlon as f32 + 0.5) / count);
            mason.post(WALL, at.into(), 0.8, top + 0.2..top + 0.9);
        }
    }
    for (x, z) in [(-11.6, -9.6), (11.6, -9.6), (-11.6, 9.6), (11.6, 9.6)] {
        let at = vec3(x, 0.0, z);
        mason.turn(WALL, at, 8, &[(0.0, 1.5), (6.0, 1.5), (6.4, 1.75), (7.2, 1.75)]);
        mason.turn(ROOF, at, 8, &[(7.2, 1.75), (7.1, 2.15), (8.2, 1.0), (10.0, 0.0)]);
    }
    for (x, z) in [-3.0, 1.5, 6.0].into_iter().flat_map(|z| [(-10.9, z), (10.9, z)]) {
        mason.post(WALL, (x, z), 0.8, 0.0..3.6);
        mason.turn(
            COPING,
            vec3(x, 3.6, z),
            4,
            &[(0.0, 0.4), (0.0, 0.47), (0.12, 0.47), (0.6, 0.0)],
        );
    }
}

fn gatehouse(mason: &mut Mason) {
    let depth = -13.2..-8.4;
    mason.block(WALL, -2.6..-1.3, 0.0..3.2, depth.clone());
    mason.block(WALL, 1.3..2.6, 0.0..3.2, depth.clone());
    mason.block(WALL, -2.6..2.6, 3.2..6.4, depth);
    mason.block(TIMBER, -1.7..1.7, 3.1..3.5, -8.5..-8.3);
    mason.turn(ROOF, vec3(0.0, 6.4, -10.8), 4, &[(0.0, 0.0), (0.0, 3.0), (0.8, 1.7), (2.6, 0.0)]);
    let (red, gold) = (vec3(0.42, 0.03, 0.025), vec3(0.75, 0.48, 0.1));
    for x in [-1.5, 0.0, 1.5] {
        mason.block(IRON, x - 0.5..x + 0.5, 5.8..5.86, -8.4..-8.3);
        mason.block((Stuff::Plain, red), x - 0.4..x + 0.4, 4.1..5.8, -8.4..-8.36);
        mason.block((Stuff::Plain, gold), x - 0.4..x + 0.4, 3.95..4.1, -8.4..-8.36);
        let crest = [(0.0, 0.32), (-0.22, 0.0), (0.0, -0.32), (0.22, 0.0)];
        mason.face((Stuff::Plain, gold), crest.map(|(dx, dy)| vec3(x + dx, 5.0 + dy, -8.35)));
    }
}

fn terrace(mason: &mut Mason) {
    let top = TERRACE_HEIGHT;
    mason.block(WALL, -11.0..-3.6, 0.0..top - 0.18, -9.0..-5.1);
    mason.block(COPING, -11.0..-3.5, top - 0.18..top, -9.0..-5.0);
    for step in 1..STEPS {
        let (height, back) = (top * (1.0 - step as f32 / STEPS as f32), step as f32 * 0.3 - 5.3);
        let finish = (Stuff::Paving, Vec3::splat(0.85 + 0.15 * (step % 2) as f32));
        mason.block(finish, -9.2..-6.8, 0.0..height, back..back + 0.3);
    }
    for x in [-9.6, -6.8] {
        for (flight, back) in [-5.1, -3.9, -2.7].into_iter().enumerate() {
            let height = top + 0.4 - 0.72 * flight as f32;
            mason.block(WALL, x..x + 0.4, 0.0..height, back..back + 1.2);
        }
    }
    for post in [(-6.4, -8.5), (-4.0, -8.5), (-6.4, -6.1), (-4.0, -6.1)] {
        mason.post(TIMBER, post, 0.18, top..top + 2.6);
    }
    let eaves = vec3(-5.2, top + 2.6, -7.3);
    mason.turn(TIMBER, eaves, 4, &[(0.0, 0.0), (0.0, 1.65), (0.1, 1.65)]);
    mason.turn(ROOF, eaves, 4, &[(0.1, 1.65), (0.55, 0.8), (1.4, 0.0)]);
}

fn gallery(mason: &mut Mason) {
    let top = GALLERY_HEIGHT;
    mason.block(PLANKS, 5.2..11.0, top - 0.12..top, -9.0..-5.0);
    mason.block(TIMBER, 5.2..11.0, top - 0.36..top - 0.12, -5.3..-5.06);
    mason.block(TIMBER, 5.3..11.0, top + 0.9..top + 1.0, -5.24..-5.12);
    for post in 0..12 {
        let (width, y) =
            if post % 4 == 0 { (0.22, 0.0..top + 1.15) } else { (0.07, top..top + 0.9) };
        mason.post(TIMBER, (5.35 + 0.48 * post as f32, -5.18), width, y);
    }
    // The lift's frame.
    for z in [LIFT.z - 1.05, LIFT.z + 1.05] {
        mason.post(TIMBER, (LIFT.x + 1.07, z), 0.2, 0.0..top + 3.0);
        mason.block(TIMBER, LIFT.x - 1.0..LIFT.x + 1.3, top + 3.0..top + 3.2, z - 0.1..z + 0.1);
    }
    mason.post(IRON, (LIFT.x - 0.85, LIFT.z - 1.05), 0.05, 0.0..top + 3.0);
}

fn well(mason: &mut Mason) {
    let at = Vec3::ZERO;
    mason.turn(COPING, at, 8, &[(0.0, 1.7), (0.15, 1.7), (0.15, 1.0)]);
    mason.turn(WALL, at, 8, &[(0.15, 1.0), (0.85, 1.0)]);
    let rim = [(0.85, 1.0), (0.85, 1.08), (1.0, 1.08), (1.0, 0.72), (0.7, 0.72)];
    mason.turn(COPING, at, 8, &rim);
    mason.turn((Stuff::Plain, vec3(0.01, 0.04, 0.06)), at, 8, &[(0.7, 0.72), (0.7, 0.0)]);
    for x in [-0.9, 0.9] {
        mason.post(TIMBER, (x, 0.0), 0.14, 1.0..2.5);
    }
    mason.block(PLANKS, -0.83..0.83, 1.8..1.96, -0.08..0.08);
    mason.turn(TIMBER, at, 4, &[(2.5, 0.0), (2.5, 1.15), (2.58, 1.15)]);
    mason.turn(ROOF, at, 4, &[(2.58, 1.15), (2.9, 0.5), (3.4, 0.0)]);
}

fn trees(mason: &mut Mason) {
    for (x, z) in TREES {
        let at = vec3(x, 0.0, z);
        mason.turn(WALL, at, 8, &[(0.0, 1.3), (0.55, 1.3), (0.55, 1.05), (0.5, 1.05)]);
        mason.turn((Stuff::Plain, vec3(0.05, 0.07, 0.02)), at, 8, &[(0.5, 1.05), (0.55, 0.0)]);
        mason.turn(TIMBER, at, 7, &[(0.5, 0.34), (0.8, 0.2), (2.8, 0.14), (4.6, 0.03)]);
    }
}
