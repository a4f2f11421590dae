//! Worn flagstones, with moss in their joints.

use super::{
    canvas::{Canvas, SIDE, Texel},
    noise::fractal,
};
use bunraku::{
    Random,
    math::{Vec2, Vec3, vec2, vec3},
};

/// Along each side of the patch.
const FLAGS: usize = 5;
/// Texels: half a joint's width, and that of a flag's rounded edge.
const JOINT: f32 = 1.5;
const EDGE: f32 = 5.0;
const COLD: Vec3 = vec3(0.25, 0.26, 0.27);
const WARM: Vec3 = vec3(0.33, 0.3, 0.26);
const MOSS: Vec3 = vec3(0.06, 0.075, 0.04);

struct Flag {
    /// Within its cell.
    center: Vec2,
    tilt: Vec2,
    color: Vec3,
}

pub(super) fn paint() -> Canvas {
    let mut random = Random::new(3);
    let (wear, stains) =
        (fractal(SIDE, 16, 0.55, &mut random), fractal(SIDE, 8, 0.75, &mut random));
    let mut share = || random.between(0.0..1.0);
    let flags: Vec<_> = (0..FLAGS * FLAGS)
        .map(|_| Flag {
            center: vec2(share(), share()) * 0.8 + 0.1,
            tilt: (vec2(share(), share()) - 0.5) * 0.06,
            color: COLD.lerp(WARM, share()) * (0.7 + 0.5 * share()),
        })
        .collect();
    Canvas::from_fn(|index| {
        let (flag, offset, to_joint) = flag_at(&flags, [index % SIDE, index / SIDE]);
        let rise = ((to_joint + 3.0 * wear[index] - JOINT) / EDGE).clamp(0.0, 1.0);
        let stone = flag.color * (1.0 + 0.4 * stains[index]);
        Texel {
            height: rise * (2.0 - rise) * (3.5 + flag.tilt.dot(offset)) + 2.0 * wear[index],
            color: MOSS.lerp(stone, (3.0 * rise).min(1.0)),
            roughness: 1.0 - rise * (0.3 + 0.15 * stains[index]),
        }
    })
}

/// The flag whose centre is nearest, the way to that, and the distance to its edge, in texels.
fn flag_at(flags: &[Flag], texel: [usize; 2]) -> (&Flag, Vec2, f32) {
    let span = SIDE as f32 / FLAGS as f32;
    let place = vec2(texel[0] as f32, texel[1] as f32) / span + FLAGS as f32;
    let near: [_; 9] = std::array::from_fn(|which| {
        let (x, y) = (place.x as usize + which % 3 - 1, place.y as usize + which / 3 - 1);
        let flag = &flags[y % FLAGS * FLAGS + x % FLAGS];
        (flag, (vec2(x as f32, y as f32) + flag.center - place) * span)
    });
    let (flag, own) = near.iter().fold(near[0], |best, it| {
        if it.1.length_squared() < best.1.length_squared() { *it } else { best }
    });
    let others = near.iter().filter(|(_, other)| *other != own);
    let to_joint = others.map(|(_, other)| ((own + *other) / 2.0).dot((*other - own).normalize()));
    (flag, own, to_joint.fold(f32::MAX, f32::min))
}
