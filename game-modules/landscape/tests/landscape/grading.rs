//! The engine's grade, which the night relies on.

use crate::rig::{Rig, SIDE};
use bunraku::{math::vec3, prelude::*};

/// In sRGB, it is 0.25, 0.5 and 0.75.
const EVEN: &str = "sky.kind=uniform sky.color=0.0509,0.214,0.5225 post.tone_curve=linear";

fn shown(rig: &mut Rig) -> Vec<Vec3> {
    rig.look(Vec3::Y * 900.0, vec3(0.0, 1.0, 0.5), 0.5);
    let picture = rig.shoot().picture;
    let color = |it: &[u8]| vec3(it[0].into(), it[1].into(), it[2].into()) / 255.0;
    picture.pixels().chunks(4).map(color).collect()
}

#[test]
fn each_control_of_the_grade_gives_the_colour_worked_out_by_hand() {
    for (settings, wanted) in [
        ("sky.ambient=9", vec3(0.25, 0.5, 0.75)),
        ("grade.tint=4,1,0", vec3(0.4886, 0.5, 0.0)),
        ("grade.saturation=0", Vec3::splat(0.4649)),
        ("grade.contrast=1.4", vec3(0.175, 0.5, 0.825)),
        ("grade.shadows=0.2,0,0 grade.highlights=1,1,0.8", vec3(0.4, 0.5, 0.6)),
    ] {
        Rig::with(&format!("{EVEN} {settings}"), |rig| {
            let found = shown(rig)[0];
            assert!(found.abs_diff_eq(wanted, 1.1 / 255.0), "{settings} gives {found}");
        });
    }
}

#[test]
fn the_vignette_spares_the_middle_and_grain_keeps_the_mean() {
    Rig::with(&format!("{EVEN} grade.vignette=0.762"), |rig| {
        let picture = shown(rig);
        let (corner, middle) = (picture[0].y, picture[SIDE * SIDE / 2].y);
        assert!((corner - 0.25).abs() < 0.01 && (middle - 0.5).abs() < 0.005, "{corner} {middle}");

        rig.set("grade.vignette=0 grade.grain=0.2");
        let offsets: Vec<_> = shown(rig).iter().map(|color| color.y - 0.5).collect();
        let mean = |of: fn(&f32) -> f32| offsets.iter().map(of).sum::<f32>() / offsets.len() as f32;
        assert!(mean(|it| *it).abs() < 0.003 && (mean(|it| it.abs()) - 0.05).abs() < 0.003);
    });
}
