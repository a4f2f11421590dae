//! Takes bones away from the vertices of a coarse level.

use super::poses::Subject;
use bunraku::{anim::Influences, math::Vec3};

/// The first `count` vertices of a part, by the palette's own slots. Each follows the fewest bones
/// that keep it within `error` model units of its place, in all of the subject's examples.
pub(super) fn reduced(subject: &Subject<'_>, part: usize, count: usize, error: f32) -> Influences {
    let parents = parent_slots(subject, part);
    let mut influences = Influences::new();
    for (vertex, position) in subject.mesh(part).positions()[..count].iter().enumerate() {
        let mut kept: Vec<_> = subject.slots(part, vertex).collect();
        if error > 0.0 {
            let truth: Vec<_> = places(subject, *position, &kept).collect();
            let is_near = |weights: &Vec<_>| {
                let mut places = places(subject, *position, weights).zip(&truth);
                places.all(|(place, truth)| place.distance(*truth) <= error)
            };
            while let Some(fewer) = without_lightest(&kept, &parents).into_iter().find(is_near) {
                kept = fewer;
            }
        }
        influences.push_vertex(kept.into_iter().map(|(slot, weight)| (slot as u16, weight)));
    }
    influences
}

/// For each slot of the palette, the nearest one above it that this part uses too.
fn parent_slots(subject: &Subject<'_>, part: usize) -> Vec<Option<usize>> {
    let slots = subject.model.skin().slots();
    let mut by_joint = vec![None; subject.model.skeleton().joint_count()];
    for vertex in 0..subject.mesh(part).positions().len() {
        subject.slots(part, vertex).for_each(|(slot, _)| by_joint[slots[slot].joint] = Some(slot));
    }
    (0..slots.len()).map(|slot| subject.ancestors(slot).find_map(|joint| by_joint[joint])).collect()
}

/// The ways to do without the last bone: leave it out, or let its parent stand in.
fn without_lightest(weights: &[(usize, f32)], parents: &[Option<usize>]) -> Vec<Vec<(usize, f32)>> {
    let Some((&(slot, weight), others)) = weights.split_last() else { return Vec::new() };
    let mut choices = Vec::new();
    if !others.is_empty() {
        let sum: f32 = others.iter().map(|(_, weight)| weight).sum();
        choices.push(others.iter().map(|(slot, weight)| (*slot, weight / sum)).collect());
    }
    if let Some(parent) = parents[slot] {
        let mut raised = others.to_vec();
        match raised.iter_mut().find(|(slot, _)| *slot == parent) {
            Some((_, held)) => *held += weight,
            None => raised.push((parent, weight)),
        }
        choices.push(raised);
    }
    choices
}

fn places(
    subject: &Subject<'_>,
    position: Vec3,
    weights: &[(usize, f32)],
) -> impl Iterator<Item = Vec3> {
    let point = position.extend(1.0);
    subject.examples.iter().map(move |example| {
        let mut sum = Vec3::ZERO;
        for (slot, weight) in weights {
            let [x, y, z] = example.palette.matrices()[*slot];
            sum += Vec3::new(x.dot(point), y.dot(point), z.dot(point)) * *weight;
        }
        sum
    })
}
