//! Picks the faces that burn.

use super::Groups;
use crate::{FireBox, FireError};
use bunraku::{
    anim::{Aabb, Binding},
    assets::Part,
    prelude::*,
};

pub(crate) type Triangle = [Vec3; 3];

/// A face thinner than this share of its length is a line.
const THINNEST: f32 = 1e-6;
/// The share by which the box is widened, so that a face on its wall is within it.
const SLACK: f32 = 1e-5;

pub(super) fn area([a, b, c]: &Triangle) -> f32 {
    (b - a).cross(c - a).length() / 2.0
}

fn has_area(triangle @ [a, b, c]: &Triangle) -> bool {
    let area = area(triangle);
    area.is_normal() && area > THINNEST * a.distance_squared(*b).max(a.distance_squared(*c))
}

/// What `region` holds of some parts of a model at rest.
pub(super) fn by_joint(
    rest: &ModelInstance,
    parts: &[usize],
    region: Option<FireBox>,
) -> Result<Groups, FireError> {
    let (model, name) = (rest.model(), rest.model().name().to_owned());
    if let Some(FireBox { center, size, rotation }) = region {
        let is_turn = (rotation.length() - 1.0).abs() < 0.01;
        if !(size.cmpgt(Vec3::ZERO).all() && size.is_finite() && center.is_finite() && is_turn) {
            return Err(FireError::BadBox { model: name, center, size });
        }
    }
    let vertices = rest.posed_vertices();
    let (mut groups, mut bounds) = (Groups::new(), Aabb::EMPTY);
    for &index in parts {
        let part = &model.parts()[index];
        for corners in model.meshes()[part.mesh].triangles().as_chunks::<3>().0 {
            let triangle = corners.map(|corner| vertices[index][corner as usize]);
            if !has_area(&triangle) {
                continue;
            }
            bounds = bounds.union(Aabb::from_points(triangle));
            let joint = chief_joint(model, part, corners);
            let mut keep = |triangle| groups.entry(joint).or_default().push(triangle);
            match region {
                None => keep(triangle),
                Some(region) => cut(triangle, region).filter(has_area).for_each(keep),
            }
        }
    }
    if bounds.is_empty() {
        Err(FireError::NoArea { model: name })
    } else if groups.is_empty() {
        Err(FireError::NothingInBox { model: name, bounds })
    } else {
        Ok(groups)
    }
}

/// The joint that has the most weight in a face.
fn chief_joint(model: &Model, part: &Part, corners: &[u32; 3]) -> Option<usize> {
    let slot = match part.binding {
        Binding::Rigid { slot } => slot,
        Binding::Skinned { first_slot } => {
            let influences = model.meshes()[part.mesh].influences()?;
            let all = || corners.iter().flat_map(|corner| influences.vertex(*corner as usize));
            let weight = |slot: &u16| -> u32 {
                all().filter(|it| it.slot == *slot).map(|it| u32::from(it.weight)).sum()
            };
            first_slot + usize::from(all().map(|it| it.slot).max_by_key(weight)?)
        }
    };
    Some(model.skin().slots()[slot].joint)
}

/// The part of a triangle within a box, as a fan.
fn cut(triangle: Triangle, region: FireBox) -> impl Iterator<Item = Triangle> {
    let mut polygon = triangle.to_vec();
    for (axis, side) in Vec3::AXES.into_iter().zip(region.size.to_array()) {
        for outward in [axis, -axis].map(|it| region.rotation.normalize() * it) {
            let beyond = |point: Vec3| (point - region.center).dot(outward) - side * (0.5 + SLACK);
            if polygon.iter().any(|point| beyond(*point) > 0.0) {
                polygon = keep_inside(&polygon, beyond);
            }
        }
    }
    (2..polygon.len()).map(move |last| [polygon[0], polygon[last - 1], polygon[last]])
}

fn keep_inside(polygon: &[Vec3], beyond: impl Fn(Vec3) -> f32) -> Vec<Vec3> {
    let mut kept = Vec::new();
    for (&from, &to) in polygon.iter().zip(polygon.iter().cycle().skip(1)) {
        let (start, end) = (beyond(from), beyond(to));
        kept.extend((start <= 0.0).then_some(from));
        kept.extend((start * end < 0.0).then(|| from.lerp(to, start / (start - end))));
    }
    kept
}
