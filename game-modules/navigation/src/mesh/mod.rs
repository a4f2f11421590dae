//! Where the middle of an agent may be, as triangles.
//!
//! Inside, lengths are in cells and vertices lie at whole numbers in plan. Which side of an edge a
//! vertex is on is therefore exact, and the same 10 km from the origin as at it.

mod build;
mod path;
mod search;
mod surface;
mod tree;
mod walk;

pub use build::NavMeshBuilder;
pub use path::Path;
pub(crate) use surface::Spot;

use crate::PathError;
use bunraku::math::{DVec2, DVec3, Vec3, Vec3Swizzles};
use std::{fmt, sync::Arc};
use surface::Surface;
use tree::{Limits, Tree};

/// Where the middle of an agent of one size may be in a level. It never changes, and clones share
/// its data. Spawn it as a component, and [`Agent`](crate::Agent)s walk on it.
#[derive(Clone)]
pub struct NavMesh {
    surface: Arc<Surface>,
    tree: Arc<Tree>,
    origin: DVec3,
    cell_size: f64,
    pub(crate) radius: f32,
    pub(crate) height: f32,
    step: f32,
    /// Differs between meshes that differ.
    pub(crate) fingerprint: u32,
}

impl NavMesh {
    /// Starts a mesh for an agent of the size of a default `Controller`.
    pub fn builder() -> NavMeshBuilder {
        NavMeshBuilder::default()
    }

    /// The shortest way between two points, as seen from above. Each end is first moved onto the
    /// mesh: sideways by up to two radii and two cells, and up or down by the agent's height.
    pub fn path(&self, from: Vec3, to: Vec3) -> Result<Path, PathError> {
        Ok(Path::along(self, &self.search(from, to)?))
    }

    /// The nearest point of the mesh, however far. Heights within a step of `point` count as
    /// level with it. It is `None` only if `point` is not finite.
    pub fn nearest(&self, point: Vec3) -> Option<Vec3> {
        self.find(point, f32::INFINITY, f32::INFINITY).map(|spot| self.position(spot))
    }

    /// Whether an agent can walk from one point to the other in a straight line.
    pub fn is_straight_walk(&self, from: Vec3, to: Vec3) -> bool {
        self.locate(from).is_some_and(|spot| self.sees(spot, to))
    }

    /// Its triangles in the world, facing up, to draw.
    pub fn triangles(&self) -> impl ExactSizeIterator<Item = [Vec3; 3]> {
        let corner = |index: u32| self.in_world(self.surface.vertices[index as usize]);
        self.surface.triangles.iter().map(move |&[a, b, c]| [a, c, b].map(corner))
    }

    /// The place on the mesh that a point near it stands for.
    pub(crate) fn locate(&self, point: Vec3) -> Option<Spot> {
        self.find(point, 2.0 * (self.radius + self.cell_size as f32), self.height)
    }

    pub(crate) fn position(&self, spot: Spot) -> Vec3 {
        self.in_world(self.surface.lift(spot))
    }

    /// The points to head for, the goal first. They keep a little off the corners.
    pub(crate) fn waypoints(&self, from: Vec3, to: Vec3) -> Result<Vec<Vec3>, PathError> {
        let way = self.search(from, to)?;
        let corners = way.corners().rev().map(|corner| self.surface.beside(corner));
        Ok([way.goal].into_iter().chain(corners).map(|spot| self.position(spot)).collect())
    }

    /// Whether a straight walk ends at `to`, and not over or under it.
    pub(crate) fn sees(&self, from: Spot, to: Vec3) -> bool {
        let end = self.surface.walk(from, self.in_cells(to).xz());
        end.is_some_and(|end| (self.position(end).y - to.y).abs() < self.height / 2.0)
    }

    /// Moves by `travel` metres, or as nearly as the walls allow.
    pub(crate) fn slide(&self, from: Spot, travel: DVec2) -> Spot {
        self.surface.slide(from, from.at + travel / self.cell_size)
    }

    /// Gives the direction away from each wall within `reach` metres, and its distance.
    pub(crate) fn walls_near(&self, spot: Spot, reach: f64, mut visit: impl FnMut(DVec2, f64)) {
        let visit = |away, distance| visit(away, distance * self.cell_size);
        self.surface.walls_near(spot, reach / self.cell_size, visit);
    }

    fn search(&self, from: Vec3, to: Vec3) -> Result<search::Way, PathError> {
        let start = self.locate(from).ok_or(PathError::StartOffMap)?;
        let goal = self.locate(to).ok_or(PathError::GoalOffMap)?;
        search::shortest(&self.surface, start, goal).ok_or(PathError::NoWay)
    }

    fn find(&self, point: Vec3, sideways: f32, upright: f32) -> Option<Spot> {
        let [level, sideways, upright] =
            [self.step, sideways, upright].map(|it| f64::from(it) / self.cell_size);
        let point = Some(self.in_cells(point)).filter(|it| it.is_finite())?;
        self.tree.nearest(&self.surface, point, Limits { level, sideways, upright })
    }

    fn in_cells(&self, point: Vec3) -> DVec3 {
        (point.as_dvec3() - self.origin) / self.cell_size
    }

    fn in_world(&self, point: DVec3) -> Vec3 {
        (point * self.cell_size + self.origin).as_vec3()
    }
}

impl fmt::Debug for NavMesh {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("NavMesh")
            .field("radius", &self.radius)
            .field("triangles", &self.surface.triangles.len())
            .finish_non_exhaustive()
    }
}
