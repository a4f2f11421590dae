//! A change of clip at each level, and in more members than there are blended poses for.

use super::{
    levels::{IMPOSTOR, IMPOSTORS, MESHES, SPECK, SPECKS, members_by_level},
    pawn,
};
use crate::studio::{Studio, unlit};
use bunraku::{
    STEP,
    anim::{ClipBuilder, Interpolation, SkeletonBuilder},
    assets::ModelBuilder,
    prelude::*,
};
use bunraku_crowd::{Crowd, Member};
use std::f32::consts::FRAC_PI_3;

const FADE_STEPS: f32 = 20.0;

/// A cube on an arm of 1 m, which the clips hold 60 degrees to either side of +Z. Halfway, blended
/// local poses keep it at z = 1, and blended matrices bring it to z = 0.5.
fn swinger() -> Model {
    let mut skeleton = SkeletonBuilder::new();
    skeleton.joint("pivot", None, Transform::IDENTITY);
    skeleton.joint("tip", Some(0), Transform::from_translation(Vec3::Z));
    let skeleton = skeleton.build().unwrap();
    let clips = [("from", -FRAC_PI_3), ("to", FRAC_PI_3)].map(|(name, angle)| {
        let (mut clip, keys) = (ClipBuilder::new(name), vec![Quat::from_rotation_y(angle); 2]);
        clip.rotation(0, Interpolation::Linear, vec![0.0, 1.0], keys).build(&skeleton).unwrap()
    });
    let mut model = ModelBuilder::new("swinger", skeleton);
    let material = model.material(unlit(Vec3::ONE));
    let mesh = model.mesh(MeshData::cuboid(Vec3::splat(0.6)).build().unwrap());
    model.rigid_part("cube", 1, mesh, material);
    model.build().unwrap().with_clips(clips)
}

/// Spawns swingers that have just been told to fade, and gives the step that was.
fn swing(studio: &mut Studio, places: impl Iterator<Item = Vec3>) -> u64 {
    let mut crowd = Crowd::new(swinger()).unwrap();
    let [from, to] = ["from", "to"].map(|name| crowd.clip(name).unwrap());
    let fade = |member: &mut Member| {
        member.play(to);
        member.fade = FADE_STEPS * STEP;
    };
    for id in crowd.extend(places.map(|place| Member::new(place, from))).unwrap() {
        crowd.change(id, fade).unwrap();
    }
    studio.world().spawn((crowd,));
    studio.headless.app.context.clocks.steps()
}

/// The weight of the second clip in the picture.
fn weight(studio: &Studio, start: u64) -> f32 {
    let clocks = &studio.headless.app.context.clocks;
    let steps = (clocks.steps() - start) as f32 - 1.0 + clocks.step_fraction();
    let progress = (steps / FADE_STEPS).clamp(0.0, 1.0);
    progress * progress * (3.0 - 2.0 * progress)
}

#[test]
fn a_mesh_swings_round_an_impostor_goes_straight_and_a_speck_switches_halfway() {
    let tip = |weight: f32| Quat::from_rotation_y((2.0 * weight - 1.0) * FRAC_PI_3) * Vec3::Z;
    pawn::studio([64, 64], |studio| {
        studio.look_down(Vec3::Y * 10.0, 3.2);
        for (settings, level) in [(MESHES, 0), (IMPOSTORS, IMPOSTOR), (SPECKS, SPECK)] {
            studio.clear();
            studio.set(settings);
            let start = swing(studio, [Vec3::ZERO].into_iter());
            for _ in 0..6 {
                pawn::run(&mut studio.headless.app, 4);
                let (picture, weight) = (studio.capture(), weight(studio, start));
                assert_eq!(members_by_level(studio)[level..].iter().sum::<u64>(), 1);
                let expected = match level {
                    IMPOSTOR => tip(0.0).lerp(tip(1.0), weight),
                    SPECK => tip(weight.round()),
                    _ => tip(weight),
                };
                let lit = picture.places().filter(|place| picture.bytes(*place) != [0; 3]);
                let sum: Vec3 = lit.map(|place| studio.ray(place).on_floor().as_vec3()).sum();
                pawn::assert_near(sum / picture.lit_pixels() as f32, expected, 0.05);
            }
        }
    });
}

#[test]
fn crossfades_past_the_room_for_blended_poses_mix_matrices_and_none_is_dropped() {
    const SIDE: u32 = 46;
    pawn::studio([8 * SIDE; 2], |studio| {
        studio.set("meshes.lod_error=0");
        studio.look_down(Vec3::Y * 10.0, 2.0 * SIDE as f32);
        let pixels = || (0..SIDE * SIDE).map(|it| [8 * (it % SIDE) + 4, 8 * (it / SIDE) + 1]);
        let places = Vec::from_iter(pixels().map(|pixel| studio.ray(pixel).on_floor().as_vec3()));
        let start = swing(studio, places.into_iter());
        pawn::run(&mut studio.headless.app, FADE_STEPS as u64 / 2);
        assert!((weight(studio, start) - 0.5).abs() < 0.01, "{}", weight(studio, start));

        let picture = studio.capture();
        let lit = |[x, y]: [u32; 2]| [4, 2].map(|down| picture.bytes([x, y + down]) != [0; 3]);
        let count = |wanted| pixels().filter(|pixel| lit(*pixel) == wanted).count() as u32;
        assert_eq!([count([true, false]), count([false, true])], [2047, SIDE * SIDE - 2047]);
    });
}
