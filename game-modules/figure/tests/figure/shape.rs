//! Size, proportions and symmetry in the rest pose.

use bunraku::anim::{Aabb, Pose};
use bunraku::math::Vec3;

use crate::{FIGURE, mesh, place_of, volume};

const HEIGHT: f32 = 1.8;

fn rest(name: &str) -> Vec3 {
    place_of(name, &Pose::rest(FIGURE.skeleton()))
}

#[test]
fn it_stands_on_the_ground_and_faces_forward() {
    let bounds = mesh().bounds();
    assert_eq!(bounds.min.y, 0.0);
    assert!((bounds.max.y - HEIGHT).abs() < 0.005, "{}", bounds.max.y);
    assert!(rest("toes.l").z > rest("foot.l").z + 0.1);
    assert!(rest("hand.l").x > 0.0);
}

/// The shares of body height are Drillis and Contini's.
#[test]
fn the_limbs_have_human_proportions() {
    let length = |from: &str, to: &str| rest(from).distance(rest(to));
    for (name, measured, share) in [
        ("shoulder height", rest("upper_arm.l").y, 0.818),
        ("hip height", rest("thigh.l").y, 0.530),
        ("knee height", rest("shin.l").y, 0.285),
        ("thigh", length("thigh.l", "shin.l"), 0.245),
        ("shin", length("shin.l", "foot.l"), 0.246),
        ("upper arm", length("upper_arm.l", "forearm.l"), 0.186),
        ("forearm", length("forearm.l", "hand.l"), 0.146),
    ] {
        assert!((measured / HEIGHT - share).abs() < 0.03, "{name} is {measured} m");
    }
}

#[test]
fn the_trunk_has_a_chest_a_waist_and_hips() {
    let width = |height: f32| {
        let in_slice = |point: &Vec3| (point.y - height).abs() < 0.015 && point.x.abs() < 0.2;
        Aabb::from_points(mesh().positions().iter().copied().filter(in_slice)).size().x
    };
    let [neck, chest, waist, hips] = [1.55, 1.26, 1.12, 0.92].map(width);
    assert!(neck < 0.15 && chest > waist + 0.03 && hips > waist + 0.03, "{chest} {waist} {hips}");
    let litres = volume(mesh().positions()) * 1000.0;
    assert!((70.0..100.0).contains(&litres), "{litres} litres with the clothes");
}

#[test]
fn the_skeleton_is_symmetric() {
    let skeleton = FIGURE.skeleton();
    for name in (0..skeleton.joint_count()).map(|joint| skeleton.name(joint)) {
        let twin = name.strip_suffix(".r").map(|stem| format!("{stem}.l"));
        let twin = twin.unwrap_or_else(|| name.replace(".l", ".r"));
        assert!(rest(name).distance(rest(&twin) * Vec3::new(-1.0, 1.0, 1.0)) < 1e-5, "{name}");
    }
}

#[test]
fn the_surface_is_symmetric_but_for_the_lapel_and_the_knot() {
    let positions = mesh().positions();
    let on_jacket_front = |p: Vec3| p.z > 0.0 && p.x.abs() < 0.2 && (0.83..1.53).contains(&p.y);
    for &point in positions.iter().step_by(5).filter(|&&point| !on_jacket_front(point)) {
        let image = point.with_x(-point.x);
        let gap = positions.iter().map(|other| other.distance(image)).fold(f32::MAX, f32::min);
        assert!(gap < 0.008, "{point} is {gap} m from its image");
    }
}
