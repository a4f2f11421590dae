//! What the levels past the full mesh keep, and what culling leaves out.

use super::{drawing::balls, likeness::Likeness, pawn};
use crate::{
    picture::Picture,
    studio::{FIGURE, Studio, matte, shape, unlit},
};
use bunraku::{math::DVec3, prelude::*};
use bunraku_crowd::{Crowd, Member};

pub(super) const MESHES: &str = "crowd_detail.impostor_size=0 crowd_detail.shadow_impostor_size=0 \
    crowd_detail.speck_size=0 crowd_detail.shadow_speck_size=0";
pub(super) const IMPOSTORS: &str = "crowd_detail.impostor_size=96 crowd_detail.shadow_impostor_size=96 \
    crowd_detail.speck_size=0";
pub(super) const SPECKS: &str = "crowd_detail.speck_size=96 crowd_detail.shadow_speck_size=96";
pub(super) const IMPOSTOR: usize = 6;
pub(super) const SPECK: usize = 7;

pub(super) fn members_by_level(studio: &mut Studio) -> Vec<u64> {
    studio.stats().counts["crowd_members_by_level"].clone()
}

#[test]
fn every_level_keeps_tints_and_hidden_parts_and_casts_and_receives_shadows() {
    let model = balls(&[matte(0.8), unlit(Vec3::ONE), matte(0.8)], 1.0);
    pawn::studio([64, 64], |studio| {
        studio.set("sky.color=0.1,0.1,0.1 shadows.cascades=1 shadows.far=12 shadows.size=256");
        studio.sun(Vec3::new(0.0, 1.0, -1.0), 2.0);
        studio.look_down(Vec3::Y * 10.0, 8.0);
        studio.add(shape(MeshData::plane(20.0), matte(0.5)), Vec3::ZERO);
        // Its shadow falls 2 m nearer to the bottom of the picture, on the second member.
        studio.add(
            shape(MeshData::cuboid(Vec3::new(4.0, 0.1, 1.4)), matte(0.5)),
            Vec3::new(0.0, 3.0, -0.2),
        );
        let mut crowd = Crowd::builder(model).tinted(["ball 1"]).build().unwrap();
        let member = Member::new(Vec3::new(0.0, 1.0, -3.5), crowd.clip("turn").unwrap());
        let tint = Vec3::new(0.25, 0.5625, 1.0);
        crowd
            .spawn(member.floating().with_tint(tint).with_hidden(crowd.parts("ball 2").unwrap()))
            .unwrap();
        crowd.spawn(Member::new(Vec3::new(0.0, 0.0, 2.0), member.clip)).unwrap();
        studio.world().spawn((crowd,));

        let pixel = |x: f32, z: f32| [x, z].map(|metres| (32.0 + metres * 8.0) as u32);
        for (settings, levels) in [(MESHES, 0..=5), (IMPOSTORS, 6..=6), (SPECKS, 7..=7)] {
            studio.set(settings);
            let picture = studio.capture();
            assert_eq!(members_by_level(studio)[levels].iter().sum::<u64>(), 2, "{settings}");
            let light = |x, z| picture.radiance(pixel(x, z));
            let (ground, ball) = (light(3.5, -3.5).x, light(-1.0, -3.5));
            let tinted = light(0.0, -3.5);
            assert!(tinted.abs_diff_eq(tint.as_dvec3(), 0.02), "{settings}: {tinted}");
            assert!(ball.x > ground && ball.abs_diff_eq(DVec3::splat(ball.x), 0.02), "{ball}");
            assert!((light(1.0, -3.5).x - ground).abs() < 0.01, "{settings}: a hidden part shows");
            assert!(light(-1.0, -2.0).x < 0.4 * ground, "{settings}: it casts no shadow");
            assert!(light(1.2, -2.0).x > 0.9 * ground, "{settings}: a hidden part casts a shadow");
            assert!(light(-1.0, 2.0).x < 0.4 * ball.x, "{settings}: it receives no shadow");
        }
    });
}

fn runners(side: u32, spacing: f32, scale: f32) -> Crowd {
    let mut crowd = Crowd::builder(FIGURE.clone()).clips(["run"]).build().unwrap();
    let run = crowd.clip("run").unwrap();
    let along = |cell: u32| (cell as f32 - (side - 1) as f32 / 2.0) * spacing;
    let members = (0..side * side).map(|index| {
        let place = Vec3::new(along(index % side), 0.0, along(index / side));
        Member::new(place, run)
            .with_time(index as f32 * 0.137)
            .with_yaw(index as f32)
            .with_scale(scale)
    });
    crowd.extend(members).unwrap();
    crowd
}

fn daylight(studio: &mut Studio) {
    studio.set("sky.color=0.2,0.25,0.3 shadows.cascades=1 shadows.far=40 meshes.anisotropy=1");
    studio.sun(Vec3::new(-0.6, 1.0, 0.7), 2.5);
    studio.add(shape(MeshData::plane(60.0), matte(0.3)), Vec3::ZERO);
}

/// The scene without the crowd, with its full meshes and with its levels; and the members at each.
fn three_pictures(studio: &mut Studio, crowd: Crowd, distance: f32) -> ([Picture; 3], Vec<u64>) {
    studio.look(Vec3::new(0.0, 0.7, 0.7) * distance, Vec3::ZERO);
    let empty = studio.capture();
    let entity = studio.world().spawn((crowd,));
    let [full, picture] = ["meshes.lod_error=0", "meshes.lod_error=1"].map(|settings| {
        studio.set(settings);
        studio.capture()
    });
    let counts = members_by_level(studio);
    studio.world().despawn(entity).unwrap();
    ([empty, full, picture], counts)
}

/// Members stand on both sides of the size at which they become impostors.
#[test]
fn meshes_and_impostors_look_like_the_full_mesh_where_they_meet() {
    pawn::studio([200, 150], |studio| {
        daylight(studio);
        let ([empty, full, picture], counts) = three_pictures(studio, runners(6, 1.2, 1.0), 10.5);
        assert!(
            counts[1..IMPOSTOR].iter().sum::<u64>() >= 5 && counts[IMPOSTOR] >= 5,
            "{counts:?}"
        );
        let likeness = Likeness::new(&empty.0, &full.0, &picture.0);
        assert!(likeness.is_close(), "{likeness:?} with {counts:?}");
    });
}

/// Whether a speck covers a given pixel is chance, so only sums over many can agree.
#[test]
fn specks_cover_as_much_as_the_full_mesh_and_in_its_colours() {
    pawn::studio([160, 120], |studio| {
        studio.set("sky.color=0.2,0.25,0.3 shadows.cascades=0");
        studio.sun(Vec3::new(-0.6, 1.0, 0.7), 2.5);
        studio.add(shape(MeshData::plane(60.0), unlit(Vec3::ZERO)), Vec3::ZERO);
        let ([_, full, picture], counts) = three_pictures(studio, runners(32, 0.23, 0.09), 14.0);
        assert!(counts[SPECK] > 5 * counts[IMPOSTOR], "{counts:?}");
        let light = |it: &Picture| it.places().map(|place| it.radiance(place)).sum::<DVec3>();
        let (area, light) = (
            picture.lit_pixels() as f64 / full.lit_pixels() as f64,
            light(&picture) / light(&full),
        );
        assert!(
            full.lit_pixels() > 200 && (area - 1.0).abs() < 0.15,
            "{area} of {}",
            full.lit_pixels()
        );
        assert!(light.abs_diff_eq(DVec3::ONE, 0.2), "{light}");
    });
}

#[test]
fn occlusion_leaves_members_out_and_changes_no_pixel_even_in_the_frame_of_a_cut() {
    pawn::studio([160, 120], |studio| {
        daylight(studio);
        studio.world().spawn((runners(12, 1.0, 1.0),));
        studio.add(
            shape(MeshData::cuboid(Vec3::new(8.0, 6.0, 0.2)), matte(0.5)),
            Vec3::new(-4.0, 0.0, 7.0),
        );
        let eyes =
            [Vec3::new(0.0, 1.5, 12.0), Vec3::new(1.0, 9.0, -12.0), Vec3::new(-4.0, 1.5, 10.0)];
        let mut film = |settings| {
            studio.set(settings);
            eyes.map(|eye| {
                studio.look(eye, Vec3::new(eye.x, 1.0, 0.0));
                (studio.capture(), members_by_level(studio).iter().sum::<u64>())
            })
        };
        let (with, without) =
            (film("crowd_detail.occlusion=true"), film("crowd_detail.occlusion=false"));
        for (with, without) in with.iter().zip(&without) {
            assert_eq!(with.0.pixels_unlike(&without.0, 0), 0);
        }
        let [half, all, none] = [0, 1, 2].map(|eye| with[eye].1 as f32 / without[eye].1 as f32);
        assert!((0.5..0.8).contains(&half) && all == 1.0 && none < 0.5, "{half} {all} {none}");
    });
}
