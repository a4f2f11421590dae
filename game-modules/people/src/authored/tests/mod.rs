//! Most of these read the pack in the folder that `BUNRAKU_ASSETS` names.

mod clothes;
mod cover;
mod faces;
mod fit;
mod hair;
mod loading;
mod shapes;
mod subdivision;

use super::{AuthoredBodies, AuthoredBody, pieces::Finish};
use bunraku::{
    anim::{ModelPose, Pose},
    assets::Mesh,
    prelude::*,
};
use std::{
    io::Write,
    path::PathBuf,
    sync::{Arc, LazyLock},
};

fn folder() -> Option<PathBuf> {
    let packs = std::env::var_os("BUNRAKU_ASSETS").filter(|folder| !folder.is_empty())?;
    Some(PathBuf::from(packs).join("makehuman"))
}

fn bodies(test: &str) -> Option<&'static Arc<AuthoredBodies>> {
    static BODIES: LazyLock<Option<Arc<AuthoredBodies>>> =
        LazyLock::new(|| Some(AuthoredBodies::load(folder()?).unwrap()));
    if BODIES.is_none() {
        // The harness would capture `eprintln!`.
        let _ = writeln!(std::io::stderr(), "skipped (needs asset pack): {test}");
    }
    BODIES.as_ref()
}

fn solid(body: &AuthoredBody) -> &Mesh {
    &body.model().meshes()[0]
}

fn has_finish(mesh: &Mesh, vertex: usize, finishes: &[Finish]) -> bool {
    finishes.iter().any(|finish| *finish as u8 == mesh.second_uvs()[vertex].x as u8)
}

/// A joint's place at rest.
fn joint(body: &AuthoredBody, name: &str) -> Vec3 {
    let skeleton = body.model().skeleton();
    ModelPose::rest(skeleton).joints()[skeleton.find(name).unwrap()].translation.into()
}

/// Turns joints by degrees about the model's axes as they lie at rest. A name that ends in a dot
/// is the left joint, and the right one follows in the mirror.
fn posed(body: &AuthoredBody, turns: &[(&str, [f32; 3])]) -> ModelInstance {
    let skeleton = body.model().skeleton();
    let (rest, mut pose) = (ModelPose::rest(skeleton), Pose::rest(skeleton));
    for &(name, [x, y, z]) in turns {
        let sides = match name.ends_with('.') {
            true => vec![(format!("{name}L"), [x, y, z]), (format!("{name}R"), [x, -y, -z])],
            false => vec![(name.to_owned(), [x, y, z])],
        };
        for (name, degrees) in sides {
            let joint = skeleton.find(&name).unwrap();
            let turn = Vec3::from(degrees.map(f32::to_radians));
            let mut local = pose.joint(joint);
            local.rotation *=
                Quat::from_scaled_axis(rest.joints()[joint].inverse().transform_vector3(turn));
            pose.set_joint(joint, local);
        }
    }
    body.pose_armpits(&mut pose);
    let mut instance = ModelInstance::new(body.model().clone());
    *instance.pose_mut() = pose;
    instance.resolve();
    instance
}

/// How far along a ray it meets a triangle, from either side.
fn hit(origin: Vec3, direction: Vec3, [a, b, c]: [Vec3; 3]) -> Option<f32> {
    let normal = (b - a).cross(c - a);
    let along = (a - origin).dot(normal) / direction.dot(normal);
    let at = origin + direction * along;
    let is_inside = |from: Vec3, to: Vec3| (to - from).cross(at - from).dot(normal) >= 0.0;
    (is_inside(a, b) && is_inside(b, c) && is_inside(c, a)).then_some(along)
}
