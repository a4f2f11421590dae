//! The camera draws back from one member, and each change of level is held against the shimmer
//! that any picture has: what a shift of half a pixel changes.

use super::{
    levels::{IMPOSTOR, SPECK, members_by_level},
    pawn,
};
use crate::{
    packs::pack_folder,
    picture::Picture,
    studio::{FIGURE, Studio},
};
use bunraku::{anim::Aabb, prelude::*};
use bunraku_crowd::{ClipId, Crowd, Member, MemberId};
use std::sync::Arc;

const SIDE: u32 = 160;
/// The studio's, in pixels.
const FOCAL_LENGTH: f32 = SIDE as f32 / 2.0 / 0.4228;
/// Each frame is this many times as far away as the one before.
const PACE: f32 = 1.005;
/// The first frame shows a member of this many pixels, and the last one of 2.
const FIRST_SIZE: f32 = 150.0;
const FRAMES: i32 = 896;
/// Levels are looked for in every so many frames, and their changes then by halving.
const STRIDE: i32 = 64;

struct Dolly<'a> {
    studio: &'a mut Studio,
    crowd: Entity,
    member: MemberId,
    bounds: Aabb,
    /// For each change of level. Specks get more, as their pixels are chance.
    poses: u32,
}

/// Sums of differences between two pictures, as shares of what half a pixel's shift gives.
#[derive(Debug)]
struct Boundary {
    /// The coarser of the two.
    level: usize,
    across: f32,
    /// Between the two frames before.
    #[expect(dead_code, reason = "it is printed")]
    elsewhere: f32,
}

impl Dolly<'_> {
    /// `shift` is in pixels, across and up.
    fn frame(&mut self, frame: i32, shift: f32) -> (Picture, usize) {
        let pixel = self.bounds.size().length() / FIRST_SIZE * PACE.powi(frame);
        let target = self.bounds.center() + Vec3::new(1.0, 1.0, 0.0).normalize() * shift * pixel;
        let back = Vec3::new(0.0, 0.3, 1.0).normalize() * FOCAL_LENGTH * pixel;
        self.studio.look(target + back, target);
        let picture = self.studio.capture();
        // A speck may cover no pixel's centre.
        (picture, members_by_level(self.studio).iter().position(|it| *it > 0).unwrap_or(SPECK))
    }

    /// The first frame of each level that begins after `near` and by `far`, with that level.
    fn changes(&mut self, near: (i32, usize), far: (i32, usize)) -> Vec<(i32, usize)> {
        if near.1 == far.1 || far.0 - near.0 == 1 {
            return Vec::from_iter((near.1 != far.1).then_some(far));
        }
        let middle = (near.0 + far.0) / 2;
        let middle = (middle, self.frame(middle, 0.0).1);
        [self.changes(near, middle), self.changes(middle, far)].concat()
    }

    fn measure(&mut self, (frame, level): (i32, usize)) -> Boundary {
        let mut sums = Vec3::ZERO;
        for sample in 0..self.poses * if level == SPECK { 6 } else { 1 } {
            let (time, shift) = (0.23 * sample as f32, (0.618 * sample as f32).fract());
            pawn::crowd(&self.studio.headless.app, self.crowd)
                .change(self.member, |it| it.time = time)
                .unwrap();
            let before = self.frame(frame - 1, shift).0;
            let others = [(frame, shift), (frame - 2, shift), (frame - 1, shift + 0.5)];
            sums += Vec3::from(
                others.map(|(frame, shift)| difference(&before, &self.frame(frame, shift).0)),
            );
        }
        Boundary { level, across: sums.x / sums.z, elsewhere: sums.y / sums.z }
    }
}

fn difference(a: &Picture, b: &Picture) -> f32 {
    a.0.pixels().iter().zip(b.0.pixels()).map(|(a, b)| u32::from(a.abs_diff(*b))).sum::<u32>()
        as f32
}

fn boundaries(
    studio: &mut Studio,
    model: &Arc<Model>,
    clip: &str,
    (settings, poses): (&str, u32),
) -> Vec<Boundary> {
    studio.clear();
    studio
        .set(&format!("sky.color=0.2,0.25,0.3 shadows.cascades=0 meshes.anisotropy=1 {settings}"));
    studio.sun(Vec3::new(-0.6, 1.0, 0.7), 2.5);
    let bounds =
        Aabb::from_points(ModelInstance::new(model.clone()).posed_vertices().into_iter().flatten());
    let member = Member::new(Vec3::ZERO, ClipId::default()).with_yaw(0.7).with_speed(0.0);
    let (crowd, ids) = pawn::muster(
        &mut studio.headless.app,
        Crowd::builder(model.clone()).clips([clip]),
        [member],
    );
    let mut dolly = Dolly { studio, crowd, member: ids[0], bounds, poses };
    let stops = Vec::from_iter(
        (0..=FRAMES / STRIDE).map(|it| (it * STRIDE, dolly.frame(it * STRIDE, 0.0).1)),
    );
    let changes = Vec::from_iter(stops.windows(2).flat_map(|pair| dolly.changes(pair[0], pair[1])));
    let boundaries = Vec::from_iter(changes.into_iter().map(|change| dolly.measure(change)));
    eprintln!("{} {settings}: {boundaries:.2?}", model.name());
    boundaries
}

#[track_caller]
fn assert_unseen(boundaries: &[Boundary]) {
    let levels = Vec::from_iter(boundaries.iter().map(|it| it.level));
    assert!(levels.len() > 2 && levels.ends_with(&[IMPOSTOR, SPECK]), "{boundaries:?}");
    assert!(boundaries.iter().all(|it| it.across < 1.0), "{boundaries:?}");
}

#[test]
fn no_change_of_level_alters_a_figure_as_much_as_a_shift_of_half_a_pixel() {
    pawn::studio([SIDE; 2], |studio| assert_unseen(&boundaries(studio, &FIGURE, "run", ("", 2))));
}

#[test]
#[ignore = "slow: tools/test --full runs it"]
fn nor_a_fox_or_a_knight_unless_the_levels_are_too_coarse() {
    let Some(packs) = pack_folder() else { return };
    let load = |path| Arc::new(Model::load(packs.join(path)).unwrap());
    let (knight, fox) =
        (load("kaykit/adventurers/Knight.glb"), load("gltf/Fox/glTF-Binary/Fox.glb"));
    pawn::studio([SIDE; 2], |studio| {
        assert_unseen(&boundaries(studio, &fox, "Run", ("", 6)));
        assert_unseen(&boundaries(studio, &knight, "Running_A", ("", 6)));
        let coarse = boundaries(studio, &knight, "Running_A", ("crowd_detail.mesh_error=4", 2));
        assert!(coarse.iter().any(|it| it.across > 1.0), "{coarse:?}");
    });
}
