//! The moves' icons, painted with a few strokes of a brush.

use bunraku::{assets::Image, prelude::*};

/// In texels. A stroke's numbers are hundredths of it, from the upper left.
const SIDE: u32 = 96;
/// The discs that make one stroke.
const DABS: u32 = 96;

/// The start, the handle and the end of a curve, each with the brush's radius there.
pub(super) type Stroke = [(i8, i8, i8); 3];

pub(super) const WALK: &[Stroke] = &[
    [(54, 13, 8); 3],
    [(52, 29, 6), (49, 42, 7), (48, 55, 6)],
    [(48, 55, 6), (64, 66, 5), (68, 93, 3)],
    [(48, 55, 6), (46, 78, 5), (28, 91, 3)],
    [(52, 30, 4), (58, 48, 4), (74, 50, 2)],
    [(50, 30, 4), (33, 36, 4), (29, 56, 2)],
];
pub(super) const JUMP: &[Stroke] = &[
    [(62, 12, 8); 3],
    [(57, 26, 6), (50, 36, 7), (46, 47, 6)],
    [(46, 47, 6), (88, 40, 5), (68, 68, 3)],
    [(46, 47, 6), (40, 66, 5), (16, 60, 3)],
    [(58, 28, 4), (76, 34, 3), (88, 20, 2)],
    [(55, 26, 4), (38, 16, 3), (26, 28, 2)],
    [(12, 93, 0), (50, 72, 5), (88, 93, 0)],
];
pub(super) const KICK: &[Stroke] = &[
    [(20, 19, 8); 3],
    [(27, 33, 6), (33, 44, 7), (42, 53, 6)],
    [(42, 53, 7), (66, 44, 6), (93, 31, 3)],
    [(42, 53, 6), (44, 74, 5), (35, 93, 3)],
    [(28, 34, 4), (48, 34, 3), (50, 19, 3)],
    [(26, 36, 4), (10, 44, 3), (13, 58, 2)],
];
pub(super) const SLASH: &[Stroke] = &[
    [(88, 8, 0), (92, 84, 16), (8, 90, 0)],
    [(16, 14, 4), (21, 20, 4), (27, 26, 4)],
    [(21, 35, 2), (28, 28, 3), (36, 20, 2)],
    [(29, 28, 3), (46, 48, 4), (62, 58, 1)],
];
pub(super) const SLIDE_CUT: &[Stroke] = &[
    [(4, 60, 0), (62, 70, 15), (97, 34, 0)],
    [(8, 40, 0), (34, 42, 4), (62, 37, 1)],
    [(24, 22, 0), (46, 24, 4), (72, 18, 1)],
    [(16, 80, 0), (44, 84, 4), (74, 77, 1)],
];
pub(super) const SHADOWS: &[Stroke] = &[
    [(50, 20, 10); 3],
    [(50, 45, 12), (50, 62, 12), (50, 92, 2)],
    [(17, 34, 7); 3],
    [(17, 53, 8), (16, 66, 8), (22, 88, 1)],
    [(83, 34, 7); 3],
    [(83, 53, 8), (84, 66, 8), (78, 88, 1)],
];
pub(super) const JUDGEMENT: &[Stroke] = &[
    [(8, 20, 2), (50, -6, 4), (92, 20, 2)],
    [(8, 20, 2), (50, 46, 5), (92, 20, 2)],
    [(50, 22, 5), (50, 50, 6), (50, 76, 6)],
    [(28, 54, 1), (40, 68, 7), (50, 80, 5)],
    [(72, 54, 1), (60, 68, 7), (50, 80, 5)],
    [(8, 93, 0), (50, 91, 6), (92, 93, 0)],
];
pub(super) const FLIGHT: &[Stroke] = &[
    [(50, 26, 4), (50, 56, 7), (50, 95, 0)],
    [(42, 48, 3), (18, 44, 9), (4, 10, 0)],
    [(42, 56, 2), (20, 62, 7), (5, 42, 0)],
    [(42, 64, 2), (30, 76, 5), (14, 68, 0)],
    [(58, 48, 3), (82, 44, 9), (96, 10, 0)],
    [(58, 56, 2), (80, 62, 7), (95, 42, 0)],
    [(58, 64, 2), (70, 76, 5), (86, 68, 0)],
];

/// White, with the strokes in its alpha.
pub(super) fn paint(strokes: &[Stroke]) -> Result<Image> {
    let mut texels = vec![[255, 255, 255, 0]; (SIDE * SIDE) as usize];
    for stroke in strokes {
        let [start, handle, end] =
            stroke.map(|it| Vec3::new(it.0.into(), it.1.into(), it.2.into()) * SIDE as f32 / 100.0);
        for along in (0..=DABS).map(|dab| dab as f32 / DABS as f32) {
            let dab = start.lerp(handle, along).lerp(handle.lerp(end, along), along);
            let span = |at: f32| (at - dab.z) as u32..((at + dab.z) as u32 + 2).min(SIDE);
            for (x, y) in span(dab.y).flat_map(|y| span(dab.x).map(move |x| (x, y))) {
                let distance = (Vec2::new(x as f32, y as f32) + 0.5).distance(dab.truncate());
                let alpha = &mut texels[(y * SIDE + x) as usize][3];
                *alpha = (*alpha).max(((dab.z + 0.5 - distance) * 255.0) as u8);
            }
        }
    }
    Ok(Image::new(SIDE, SIDE, texels.into_flattened())?)
}
