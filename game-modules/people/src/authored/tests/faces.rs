use super::{Finish, bodies, has_finish, hit, joint, posed, solid};
use crate::{Appearance, AuthoredBody, Detail, Face};
use bunraku::prelude::*;

fn with_face(body: &AuthoredBody, face: &Face) -> ModelInstance {
    let mut instance = posed(body, &[]);
    body.pose_face(face, instance.pose_mut());
    instance.resolve();
    instance
}

/// Whether the first thing that a ray from the front meets on its way to `target` has a finish.
fn shows(body: &AuthoredBody, face: &Face, target: Vec3, finish: Finish) -> bool {
    let (mesh, vertices) = (solid(body), with_face(body, face).posed_vertices().swap_remove(0));
    let hits = mesh.triangles().as_chunks::<3>().0.iter().filter_map(|triangle| {
        let corners = triangle.map(|vertex| vertices[vertex as usize]);
        Some((hit(target + Vec3::Z, Vec3::NEG_Z, corners)?, triangle[0] as usize))
    });
    has_finish(mesh, hits.min_by(|a, b| a.0.total_cmp(&b.0)).unwrap().1, &[finish])
}

#[test]
fn lids_shut_jaws_drop_and_eyes_turn() {
    let Some(bodies) = bodies("lids_shut_jaws_drop_and_eyes_turn") else { return };
    for look in [Appearance::man(), Appearance::child()] {
        let body = bodies.build(&look, Detail::Base).unwrap();
        assert_eq!(with_face(&body, &Face::NEUTRAL).pose(), posed(&body, &[]).pose());
        let (mut face, eye) = (bodies.expression("surprised").unwrap(), joint(&body, "eye.L"));
        let place = |face: &Face, name: &str| {
            let joint = body.model().skeleton().find(name).unwrap();
            with_face(&body, face).joint_transform(joint).unwrap()
        };
        let lip = Vec3::from(place(&face, "oris01").translation) - joint(&body, "oris01");
        assert!(lip.y < -0.008 && lip.x.abs() < 1e-3, "{lip}");

        assert!(shows(&body, &face, eye, Finish::Eye));
        face.blink(1.0);
        for height in [-0.003, -0.0015, 0.0, 0.003] {
            assert!(shows(&body, &face, eye + Vec3::Y * height, Finish::Skin), "{height}");
        }

        let mut face = Face::NEUTRAL;
        face.look(0.3, 0.0);
        let turn = place(&face, "eye.R") * place(&Face::NEUTRAL, "eye.R").inverse();
        assert!(turn.transform_vector3(Vec3::Z).abs_diff_eq(Vec3::new(0.2955, 0.0, 0.9553), 1e-3));
    }
}

#[test]
fn every_expression_moves_the_face_and_nothing_else() {
    let Some(bodies) = bodies("every_expression_moves_the_face_and_nothing_else") else { return };
    let body = bodies.build(&Appearance::woman(), Detail::Base).unwrap();
    let mut talking = Face::NEUTRAL;
    talking.talk(0.07, 1.0);
    let named = bodies.expressions().filter(|name| *name != "neutral");
    let faces: Vec<_> =
        named.map(|name| bodies.expression(name).unwrap()).chain([talking]).collect();
    assert_eq!(faces.len(), 32 + 3 + 1);
    let (rest, neck) = (posed(&body, &[]), joint(&body, "neck01").y);
    for face in faces {
        let instance = with_face(&body, &face);
        let moved = (0..163).filter(|&it| instance.pose().joint(it) != rest.pose().joint(it));
        let heights: Vec<_> =
            moved.map(|it| rest.joint_transform(it).unwrap().translation.y).collect();
        assert!(!heights.is_empty() && heights.iter().all(|height| *height > neck));
    }
    let error = bodies.expression("smile1").unwrap_err().to_string();
    assert!(error.contains("did you mean \"smile01\""), "{error}");
}
