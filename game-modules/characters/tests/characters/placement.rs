//! Sockets and sizing.

use crate::game::*;
use bunraku::anim::graph::{Graph, State};
use bunraku::anim::humanoid::{Bone, Side};
use bunraku::prelude::*;
use bunraku_characters::{Fit, JointKey, Socket};
use std::sync::Arc;

#[test]
fn a_socket_keeps_its_metres_at_any_scale_of_rig_entity_or_carrier() {
    let mut app = game();
    let world = &mut app.context.world;
    let carrier = world.spawn((Transform::IDENTITY.with_scale(Vec3::splat(0.5)),));
    let body = ModelInstance::new(Arc::clone(&PUPPET));
    let owner = world.spawn((Transform::IDENTITY, body, Parent::new(carrier)));
    let socket = Socket::on(world, owner, "hand", Transform::from_xyz(0.25, 0.0, 0.0)).unwrap();
    let prop = world.spawn(socket);
    app.context.clocks.set_paused(true);
    for (ticks, scale) in [(0, 1.0), (1, 40.0), (1, 0.01)] {
        app.context.world.get::<&mut Transform>(owner).unwrap().scale = Vec3::splat(scale);
        run(&mut app, ticks);
        app.update_frame().unwrap();
        let place = app.context.world.get::<&GlobalTransform>(prop).unwrap().affine();
        let (size, _, position) = place.to_scale_rotation_translation();
        assert!(size.as_vec3().abs_diff_eq(Vec3::ONE, 1e-5), "{size}");
        assert!(position.as_vec3().abs_diff_eq(Vec3::new(0.25, 1.5 * scale, 0.0), 1e-4));
    }
}

#[test]
fn joints_are_found_by_name_or_bone_and_never_guessed() {
    assert_eq!(Bone::Hand(Side::Right).index_in(&FIGURE).ok(), FIGURE.skeleton().find("hand.r"));
    let problem = |key: &dyn JointKey| key.index_in(&PUPPET).unwrap_err().to_string();
    assert!(problem(&"twin").contains("several joints"));
    assert!(problem(&"foot").contains("no joint \"foot\""));
    assert!(problem(&4_usize).contains("below 4"));
    assert!(problem(&Bone::Head).contains("has no known"));
}

#[test]
fn a_fitted_model_has_its_height_and_stands_on_its_origin_in_every_frame() {
    let mut app = game();
    let mut body = ModelInstance::new(Arc::clone(&PUPPET));
    let fit = Fit::new(&mut body, 1.7).unwrap();
    let at = Transform::from_xyz(0.0, 5.0, 0.0).with_scale(fit.scale());
    let hero = spawn(&mut app, &PUPPET, &Graph::single(State::clip("slide", "slide")), at);
    app.context.world.insert_one(hero, fit).unwrap();
    // It looks away, so the character skips frames.
    app.context.world.spawn((Camera::default(), Transform::from_xyz(0.0, 0.0, -50.0)));
    for _ in 0..20 {
        run(&mut app, 1);
        let vertices = app.context.world.get::<&ModelInstance>(hero).unwrap().posed_vertices();
        let placed = vertices[0].iter().map(|it| at.to_affine().transform_point3(*it));
        let bounds = bunraku::anim::Aabb::from_points(placed);
        assert!((bounds.min.y - 5.0).abs() < 1e-4 && (bounds.max.y - 6.7).abs() < 1e-4);
    }

    assert!([0.0, -1.0, f32::NAN].iter().all(|height| Fit::new(&mut body, *height).is_err()));
    body.set_visible("hand", false).unwrap();
    assert!(Fit::new(&mut body, 1.7).is_err());
}
