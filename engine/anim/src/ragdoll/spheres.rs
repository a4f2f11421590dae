//! Fits a few spheres to the outline of a part, so that it lies on the ground as its skin would.

use crate::Aabb;
use glam::{Vec3, ivec3};

/// In leg lengths: an outline that is missed by more than this gets more spheres, if it may.
const TOLERANCE: f32 = 0.02;
/// In leg lengths: a smaller sphere would catch in cracks.
const SMALLEST: f32 = 0.025;
/// Skin outside the spheres sinks into the ground, which shows more than a gap does.
const OUTSIDE_WEIGHT: f32 = 6.0;
const ROUNDS: usize = 60;

#[derive(Clone, Copy, Debug)]
pub(super) struct Sphere {
    pub centre: Vec3,
    pub radius: f32,
}

/// 98 directions, all around.
pub(super) fn directions() -> impl Iterator<Item = Vec3> {
    let cells = (0..125).map(|cell| ivec3(cell % 5, cell / 5 % 5, cell / 25) - 2);
    cells.filter(|cell| cell.abs().max_element() == 2).map(|cell| cell.as_vec3().normalize())
}

/// Up to `2 ^ splits` spheres around some points, and more between the two of a long limb.
pub(super) fn fit(points: &[Vec3], splits: usize, leg_length: f32) -> Vec<Sphere> {
    let reach = |way: Vec3| points.iter().map(|point| point.dot(way)).fold(f32::MIN, f32::max);
    let outline: Vec<_> = directions().map(|way| (way, reach(way))).collect();
    let bounds = Aabb::from_points(points.iter().copied());
    let half = bounds.size() / 2.0;
    let mut longest_first = [0, 1, 2];
    longest_first.sort_by(|a, b| half[*b].total_cmp(&half[*a]));

    let smallest = SMALLEST * leg_length;
    let radius = (0.7 * half.min_element()).max(smallest);
    let (mut seeds, mut spheres) = (vec![Sphere { centre: bounds.center(), radius }], Vec::new());
    for axis in longest_first.into_iter().take(splits) {
        let apart = Vec3::AXES[axis] * (half[axis] - radius).max(0.0);
        let doubled =
            |it: &Sphere| [apart, -apart].map(|by| Sphere { centre: it.centre + by, ..*it });
        seeds = seeds.iter().flat_map(doubled).collect();
        spheres.clone_from(&seeds);
        (0..ROUNDS).for_each(|_| improve(&mut spheres, &outline, smallest));
        let is_met = |&(way, reach): &(Vec3, f32)| {
            (reach - outermost(&spheres, way).1).abs() < TOLERANCE * leg_length
        };
        if outline.iter().all(is_met) {
            break;
        }
    }
    if let [first, last] = spheres[..] {
        // The edge of a stair must not pass between them.
        let spans = (first.centre.distance(last.centre) / (first.radius + last.radius)) as usize;
        spheres.extend((1..=spans.min(2)).map(|index| {
            let share = index as f32 / (spans.min(2) + 1) as f32;
            let radius = first.radius + (last.radius - first.radius) * share;
            Sphere { centre: first.centre.lerp(last.centre, share), radius }
        }));
    }
    spheres
}

/// Moves and sizes each sphere towards the outline, in the directions where it is the outermost.
fn improve(spheres: &mut [Sphere], outline: &[(Vec3, f32)], smallest: f32) {
    let mut pulls = [(Vec3::ZERO, 0.0, 0.0); 8];
    for &(way, reach) in outline {
        let (index, reached) = outermost(spheres, way);
        let (miss, (shift, growth, total)) = (reach - reached, &mut pulls[index]);
        let weight = if miss > 0.0 { OUTSIDE_WEIGHT } else { 1.0 };
        *shift += way * (miss * weight);
        *growth += miss * weight;
        *total += weight;
    }
    for (sphere, (shift, growth, total)) in spheres.iter_mut().zip(pulls) {
        if total > 0.0 {
            sphere.centre += shift / total * 0.8;
            sphere.radius = (sphere.radius + growth / total * 0.5).max(smallest);
        }
    }
}

fn outermost(spheres: &[Sphere], way: Vec3) -> (usize, f32) {
    let reaches = spheres.iter().map(|sphere| sphere.centre.dot(way) + sphere.radius).enumerate();
    reaches.fold((0, f32::MIN), |best, it| if it.1 > best.1 { it } else { best })
}
