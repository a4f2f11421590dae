//! The gizmo and the numbers, which must stay in step.

use super::{entity, joint, on_screen, place_of, placement, studio};
use crate::{harness::Harness, studio::handles::RADIUS};
use bunraku::math::{DAffine3, DQuat, DVec3};
use bunraku::{InputEvent, prelude::*};
use egui::emath::Rot2;

fn shown(h: &Harness, name: &str) -> Vec3 {
    ['x', 'y', 'z'].map(|it| h.value(&format!("{name} {it}")).parse().unwrap()).into()
}

/// The metres that the gizmo's radius covers there.
fn radius_at(h: &mut Harness, point: DVec3) -> f64 {
    let view = h.game().viewpoint().unwrap();
    let depth = (point - view.position).as_vec3().dot(view.forward());
    f64::from(RADIUS * view.projection.half_height_at(depth) / 360.0)
}

/// Drags the handle that lies along `way` from `origin`, by so many metres.
fn pull(h: &mut Harness, origin: DVec3, way: DVec3, metres: f64) {
    let start = 0.85 * radius_at(h, origin);
    let [from, to] = [start, start + metres].map(|it| on_screen(h, origin + way.normalize() * it));
    h.drag(from, to);
}

/// Turns the table until no axis of a frame points at the camera, or hides another.
fn face(h: &mut Harness, frame: impl Fn(&mut Harness) -> DAffine3) {
    let found = (0..24).any(|step| {
        h.game().settings.set("studio.turn", &(0.25 * step as f32).to_string()).unwrap();
        h.frames(2);
        let DAffine3 { matrix3, translation } = frame(h);
        let tips = [0, 1, 2].map(|it| translation + 0.1 * matrix3.col(it).normalize());
        let tips = tips.map(|it| on_screen(h, it) - on_screen(h, translation));
        let longest = tips.iter().map(|it| it.length()).fold(0.0, f32::max);
        let is_apart = |a: usize| tips[a].normalized().dot(tips[(a + 1) % 3].normalized()) < 0.5;
        (0..3).all(|it| tips[it].length() > 0.55 * longest && is_apart(it))
    });
    assert!(found);
}

#[test]
fn a_dragged_arrow_moves_its_number_and_a_typed_number_moves_the_arrows() {
    for scale in [Vec3::ONE, Vec3::new(-2.0, 2.0, 2.0)] {
        let mut h = studio(Transform::IDENTITY.with_scale(scale));
        // The gizmo is right-handed, so a mirror turns its X round.
        let sides = scale.signum().as_dvec3();
        let axes = |h: &mut Harness| joint(h, "hand.r") * DAffine3::from_scale(sides);
        face(&mut h, axes);
        let camera = h.game().viewpoint().unwrap().rotation;
        for axis in 0..3 {
            let (before, origin) = (shown(&h, "position"), place_of(&mut h, "katana").translation);
            let way = axes(&mut h).matrix3.col(axis);
            pull(&mut h, origin, way, 0.1);
            let mut after = shown(&h, "position");
            assert_eq!(after, placement(&mut h, "katana").position);
            let gain = after[axis] - before[axis];
            assert!((gain - 0.1 * scale[axis].signum()).abs() < 3e-4, "{before} to {after}");
            after[axis] = before[axis];
            assert_eq!((after, shown(&h, "rotation")), (before, Vec3::X * 108.0));
            let moved = place_of(&mut h, "katana").translation - origin;
            assert!(moved.abs_diff_eq(0.1 * way.normalize(), 4e-3), "{moved}");
        }

        for (name, text) in [("position x", "0.2"), ("position y", "-0.25"), ("position z", "0")] {
            h.enter(name, text);
        }
        let (hand, origin) = (joint(&mut h, "hand.r"), place_of(&mut h, "katana").translation);
        let typed = hand.transform_point3(DVec3::new(0.2, -0.25, 0.0) / f64::from(scale.y));
        assert!(origin.abs_diff_eq(typed, 1e-5), "{origin} is not {typed}");
        h.send([InputEvent::Press(Button::LeftControl), InputEvent::Press(Button::LeftSuper)]);
        pull(&mut h, origin, hand.matrix3.y_axis, 0.0514);
        assert_eq!(shown(&h, "position"), Vec3::new(0.2, -0.2, 0.0));

        assert_eq!(h.game().viewpoint().unwrap().rotation, camera);
        h.drag((1200.0, 600.0).into(), (1100.0, 600.0).into());
        assert_ne!(h.game().viewpoint().unwrap().rotation, camera);
    }
}

#[test]
fn a_dragged_ring_turns_the_item_after_the_cursor_and_the_angles_follow() {
    for scale in [Vec3::ONE, Vec3::new(-1.0, 1.0, 1.0)] {
        let mut h = studio(Transform::IDENTITY.with_scale(scale));
        h.click("Rotate");
        face(&mut h, |h| joint(h, "hand.r"));
        for axis in 0..3 {
            let (hand, before) = (joint(&mut h, "hand.r"), place_of(&mut h, "katana"));
            let (origin, normal) = (before.translation, hand.matrix3.col(axis).normalize());
            let eye = (h.game().viewpoint().unwrap().position - origin).normalize();
            // Between the other two rings, on the side that shows.
            let others = [1, 2].map(|it| hand.matrix3.col((axis + it) % 3).normalize());
            let between = others.map(|it| it * it.dot(eye).signum()).iter().sum::<DVec3>();
            let point = origin + between.normalize() * radius_at(&mut h, origin);
            let [middle, from] = [origin, point].map(|it| on_screen(&mut h, it));
            // With Y down, this is anticlockwise.
            h.drag(from, middle + Rot2::from_angle(-30f32.to_radians()) * (from - middle));

            let turn =
                DQuat::from_axis_angle(normal * normal.dot(eye).signum(), 30f64.to_radians());
            let after = place_of(&mut h, "katana");
            let [x, y, z] = shown(&h, "rotation").to_array().map(|it| f64::from(it).to_radians());
            let told = DQuat::from_rotation_z(z) * DQuat::from_rotation_y(y);
            let told = told * DQuat::from_rotation_x(x);
            for it in DVec3::AXES {
                let wanted = turn * (before.matrix3 * it);
                assert!((after.matrix3 * it).abs_diff_eq(wanted, 0.01), "{axis} of {scale}");
                assert!((hand.matrix3 * (told * it)).abs_diff_eq(wanted, 1e-3));
            }
        }
        assert_eq!(shown(&h, "position"), Vec3::new(0.026, -0.084, 0.0));
    }
}

#[test]
fn the_fires_box_follows_the_gizmo_and_the_numbers() {
    let mut h = studio(Transform::IDENTITY);
    let region = |h: &mut Harness| {
        let katana = entity(h, "katana");
        h.game().world.get::<&bunraku_fire::Fire>(katana).ok().and_then(|it| it.region())
    };
    h.enter("scale", "0.5");
    h.click("Fire box");
    face(&mut h, |h| place_of(h, "katana"));
    let handle = |h: &mut Harness| {
        let blade = place_of(h, "katana");
        (blade.transform_point3(shown(h, "fire centre").as_dvec3()), blade.matrix3.y_axis)
    };
    let (origin, way) = handle(&mut h);
    pull(&mut h, origin, way, 0.1);
    assert!(shown(&h, "fire centre").abs_diff_eq(Vec3::new(0.0, 0.6675, -0.035), 5e-4));

    h.click("Resize");
    let (origin, way) = handle(&mut h);
    let half = -0.425 * radius_at(&mut h, origin);
    pull(&mut h, origin, way, half);
    assert!(shown(&h, "fire size").abs_diff_eq(Vec3::new(0.02, 0.795 / 2.0, 0.12), 0.015));
    let burning = region(&mut h).unwrap();
    assert_eq!((burning.center, burning.size), (shown(&h, "fire centre"), shown(&h, "fire size")));

    h.enter("fire centre x", "3");
    assert!(h.shows("holds no face") && region(&mut h).is_none());
    h.enter("fire centre x", "0");
    h.enter("fire size y", "-1");
    assert!(h.shows("fire.size cannot be -1; give a number from") && !h.shows("holds no face"));
    h.click("Fire");
    assert_eq!(region(&mut h), None);
    h.click("Fire");
    assert_eq!(region(&mut h), Some(burning));

    h.click("Revert");
    assert_eq!((h.value("scale"), shown(&h, "fire size").y), ("1".into(), 0.795));
    h.click("Scabbard");
    h.click("Fire");
    assert!(h.has("fire height") && !h.shows("holds no face"));
}
