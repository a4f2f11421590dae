//! BVH.

use crate::gltf_file::{assert_mentions, load_files};
use crate::posing::joints;
use bunraku_assets::Model;
use glam::{DMat3, DVec3, Vec3};

pub(crate) const LEG: &str = "HIERARCHY
ROOT Hips
{
  OFFSET 0 9 0
  CHANNELS 6 Xposition Yposition Zposition Zrotation Xrotation Yrotation
  JOINT rig:Left Foot
  {
    OFFSET 0 -4 0
    CHANNELS 3 Zrotation Xrotation Yrotation
    End Site
    {
      OFFSET 0 0 1
    }
  }
}
MOTION
Frames: 2
Frame Time: 0.5
0 4 0 0 0 0 0 0 0
2 4 0 90 0 0 0 90 0
";

fn load(text: &str) -> Model {
    load_files(&[("kick.bvh", text.as_bytes())]).unwrap()
}

#[track_caller]
fn assert_joints(model: &Model, time: Option<f32>, expected: &[[f32; 3]]) {
    let found = joints(model, time.map(|time| (0, time)));
    let near = |(a, &b): (&Vec3, &[f32; 3])| a.abs_diff_eq(b.into(), 2e-3);
    assert!(found.len() == expected.len() && found.iter().zip(expected).all(near), "{found:?}");
}

#[test]
fn joints_end_sites_and_frames_arrive() {
    let model = load(LEG);
    let names = Vec::from_iter((0..3).map(|joint| model.skeleton().name(joint)));
    assert_eq!(names, ["Hips", "rig:Left Foot", "rig:Left Foot_end"]);
    assert_eq!((model.clips()[0].name(), model.clips()[0].duration()), ("kick", 0.5));
    assert!(model.parts().is_empty() && model.warnings().is_empty());
    assert_joints(&model, None, &[[0.0, 9.0, 0.0], [0.0, 5.0, 0.0], [0.0, 5.0, 1.0]]);
    assert_joints(&model, Some(0.0), &[[0.0, 4.0, 0.0], [0.0; 3], [0.0, 0.0, 1.0]]);
    assert_joints(&model, Some(0.5), &[[2.0, 4.0, 0.0], [6.0, 4.0, 0.0], [7.0, 4.0, 0.0]]);
}

#[test]
fn channels_may_come_in_any_order() {
    let names = ["Xrotation", "Yrotation", "Zrotation", "Xposition", "Yposition", "Zposition"];
    for seed in 0..200 {
        let mut rng = fastrand::Rng::with_seed(seed);
        let mut channels = [0, 1, 2, 3, 4, 5].map(|n| (n, f64::from(rng.i32(-180..180))));
        rng.shuffle(&mut channels);
        let channels = &channels[..rng.usize(1..=6)];
        let (mut place, mut turn) = (DVec3::ONE, DMat3::IDENTITY);
        for &(n, value) in channels {
            match n {
                0..3 => turn *= DMat3::from_axis_angle(DVec3::AXES[n], value.to_radians()),
                _ => place[n - 3] = value,
            }
        }
        let header: String = channels.iter().map(|&(n, _)| format!(" {}", names[n])).collect();
        let frame: String = channels.iter().map(|(_, value)| format!(" {value}")).collect();
        let model = load(&format!(
            "HIERARCHY ROOT a {{ OFFSET 1 1 1 CHANNELS {}{header} End Site {{ OFFSET 1 2 3 }} }}
             MOTION Frames: 1 Frame Time: 0.1\n{frame}",
            channels.len()
        ));
        let expected = [place, place + turn * DVec3::new(1.0, 2.0, 3.0)];
        assert_joints(&model, Some(0.0), &expected.map(|point| point.as_vec3().into()));
    }
}

#[test]
fn a_z_up_figure_stands_as_its_y_up_twin_does() {
    let z_up = (LEG.replace("OFFSET 0 0 1", "OFFSET 0 -1 0").replace("0 9 0", "0 0 9"))
        .replace("0 -4 0", "0 0 -4")
        .replace("0 4 0 0 0 0", "0 0 4 0 0 0")
        .replace("2 4 0 90 0 0", "2 0 4 0 0 -90");
    let (model, twin) = (load(&z_up), load(LEG));
    assert_mentions(model.warnings().concat(), &["Z-up"]);
    for time in [None, Some(0.0), Some(0.2), Some(0.5)] {
        let expected = joints(&twin, time.map(|time| (0, time)));
        assert_joints(&model, time, &Vec::from_iter(expected.into_iter().map(Into::into)));
    }
}

#[test]
fn a_childs_position_replaces_its_offset_or_adds_to_it() {
    let sliding = LEG.replace("3 Zrotation Xrotation Yrotation", "3 Xposition Yposition Zposition");
    let hierarchy = sliding.split("0 4 0 0").next().unwrap();
    for [rest, moved] in [["0 -4 0", "1 -4 0"], ["0 0 0", "1 0 0"]] {
        let model = load(&format!("{hierarchy}0 0 0 0 0 0 {rest}\n0 0 0 0 0 0\n{moved}\n"));
        assert_joints(&model, Some(0.5), &[[0.0; 3], [1.0, -4.0, 0.0], [1.0, -4.0, 1.0]]);
    }
}

#[test]
fn faults_name_their_line() {
    for (right, wrong, words) in [
        ("HIERARCHY", "<html>", ["line 1", "HIERARCHY"]),
        ("0 -4 0", "0 -4,5 0", ["line 8", "-4,5"]),
        ("3 Zrotation", "3 Wrotation", ["line 9", "Wrotation"]),
        ("CHANNELS 3", "CHANNELS 4000000000", ["line 10", "a channel"]),
        ("  }\n}", "  }", ["line 15", "MOTION"]),
        ("Frames: 2", "Frames: 99999999999", ["line 17", "Frames: 2"]),
        ("Time: 0.5", "Time: 0", ["line 18", "frame time"]),
        ("0 4 0 0 0 0", "0 4 0 0 0", ["line 19", "8 values"]),
        ("90 0\n", "nan 0\n", ["line 20", "nan"]),
        (" 90 0\n", "", ["line 20", "9 channels"]),
    ] {
        let error = load_files(&[("a.bvh", LEG.replace(right, wrong).as_bytes())]).unwrap_err();
        assert_mentions(error, &["a.bvh", words[0], words[1]]);
    }
}
