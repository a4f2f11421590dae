//! A way over the mesh, with its heights.

use super::NavMesh;
use super::search::{Passage, Way};
use crate::plane::crossing;
use bunraku::math::{DVec3, Vec3, Vec3Swizzles};

/// In cells. A point this near to the line between its neighbours adds nothing.
const FLAT: f64 = 1e-3;

/// A shortest way over a [`NavMesh`].
#[derive(Clone, Debug, PartialEq)]
pub struct Path(Vec<Vec3>);

impl Path {
    /// The start, each place where it turns or its slope changes, and the goal.
    pub fn points(&self) -> &[Vec3] {
        &self.0
    }

    /// In metres, with its ups and downs.
    pub fn length(&self) -> f32 {
        self.0.windows(2).map(|pair| pair[0].distance(pair[1])).sum()
    }

    pub(super) fn along(mesh: &NavMesh, way: &Way) -> Self {
        let surface = &*mesh.surface;
        let vertex = |index: u32| surface.vertices[index as usize];
        let (mut from, goal) = (surface.lift(way.start), surface.lift(way.goal));
        let mut turns = way.corners().map(vertex);
        let mut to = turns.next().unwrap_or(goal);
        let mut points = vec![from];
        for passage in &way.passages {
            let point = match *passage {
                Passage::Edge(edge) => {
                    let [a, b] = surface.ends(edge).map(vertex);
                    let point = a.lerp(b, crossing([a.xz(), b.xz()], [from.xz(), to.xz()]));
                    // An edge that runs along the way says nothing of where the way meets it.
                    if (point - from).xz().dot((to - point).xz()) <= 0.0 {
                        continue;
                    }
                    point
                }
                Passage::Corner(_) => {
                    from = std::mem::replace(&mut to, turns.next().unwrap_or(goal));
                    from
                }
            };
            extend(&mut points, point);
        }
        extend(&mut points, goal);
        Self(points.into_iter().map(|point| mesh.in_world(point)).collect())
    }
}

fn extend(points: &mut Vec<DVec3>, next: DVec3) {
    if let [.., before, last] = points[..]
        && (last - before).cross(next - before).length() <= FLAT * before.distance(next)
    {
        points.pop();
    }
    points.push(next);
}
