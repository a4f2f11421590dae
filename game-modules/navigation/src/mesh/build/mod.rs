//! From a level's triangles to a mesh: voxels, then strips of triangles, then fewer triangles.

mod floor;
mod simplify;
mod strips;
mod voxels;

use super::{NavMesh, surface::Surface, tree::Tree};
use crate::NavError;
use bunraku::math::{DVec3, Vec3};
use bunraku::{Random, prelude::*, zones::zone};
use std::sync::Arc;

/// Describes a level and the agent that walks it. Lengths are in metres.
#[derive(Clone, Debug)]
#[must_use]
pub struct NavMeshBuilder {
    triangles: Vec<[Vec3; 3]>,
    radius: f32,
    height: f32,
    step: f32,
    slope: f32,
    cell_size: Option<f32>,
    bounds: Option<[Vec3; 2]>,
    seeds: Vec<Vec3>,
}

impl Default for NavMeshBuilder {
    fn default() -> Self {
        let body = bunraku::anim::controller::Tuning::default();
        Self {
            triangles: Vec::new(),
            radius: body.radius,
            height: body.height,
            step: body.step_height,
            slope: body.slope_limit,
            cell_size: None,
            bounds: None,
            seeds: Vec::new(),
        }
    }
}

impl NavMeshBuilder {
    /// Adds triangles in the world, counter-clockwise as seen from outside.
    pub fn triangles(mut self, triangles: impl IntoIterator<Item = [Vec3; 3]>) -> Self {
        self.triangles.extend(triangles);
        self
    }

    /// Adds all parts of a model in its rest pose, at a place in the world.
    pub fn model(mut self, model: &Arc<Model>, place: Transform) -> Self {
        let (instance, place) = (ModelInstance::new(Arc::clone(model)), place.to_affine());
        for (part, vertices) in model.parts().iter().zip(instance.posed_vertices()) {
            let joint = instance.joint_transform(part.joint).unwrap_or_default();
            let is_mirrored = (place * joint).matrix3.determinant() < 0.0;
            for &[a, b, c] in model.meshes()[part.mesh].triangles().as_chunks().0 {
                let corners = if is_mirrored { [a, c, b] } else { [a, b, c] };
                self.triangles
                    .push(corners.map(|it| place.transform_point3(vertices[it as usize])));
            }
        }
        self
    }

    /// Sets how far the mesh keeps from walls and ledges: 0.3 at first.
    pub fn radius(self, radius: f32) -> Self {
        Self { radius, ..self }
    }

    /// Sets the room that the agent needs overhead: 1.8 at first.
    pub fn height(self, height: f32) -> Self {
        Self { height, ..self }
    }

    /// Sets the highest step, up to half of the height: 0.4 at first.
    pub fn step(self, step: f32) -> Self {
        Self { step, ..self }
    }

    /// Sets the steepest floor, in radians: 0.8 at first.
    pub fn slope(self, slope: f32) -> Self {
        Self { slope, ..self }
    }

    /// Sets how finely the level is sampled: a third of the radius at first. Half the size finds
    /// tighter gaps, in four times the time and memory.
    pub fn cell_size(self, size: f32) -> Self {
        Self { cell_size: Some(size), ..self }
    }

    /// Leaves out whatever is outside a box, such as ground that runs to the horizon.
    pub fn within(self, corner: Vec3, opposite: Vec3) -> Self {
        Self { bounds: Some([corner, opposite]), ..self }
    }

    /// Keeps only what can be reached from this point, or from another that is given so. That
    /// drops the tops of walls, and floor that is shut inside of solids.
    pub fn reachable_from(mut self, point: Vec3) -> Self {
        self.seeds.push(point);
        self
    }

    /// Makes the mesh. The same input gives the same mesh on every machine.
    pub fn build(self) -> Result<NavMesh, NavError> {
        let _zone = zone("build navigation mesh");
        self.check()?;
        let space = voxels::Space::around(&self)?;
        let mut floor = voxels::find_floor(&self, &space)?;
        floor.keep_clear(f64::from(self.radius) / space.voxel.x);
        let (mut vertices, triangles) = strips::triangulate(&floor).simplify();
        // From voxels to cells in height too. A floor is half a voxel under its voxel's top.
        vertices.iter_mut().for_each(|it| it.y = (it.y - 0.5) * space.voxel.y / space.voxel.x);
        let whole = self.assemble(&space, vertices, triangles)?;
        if self.seeds.is_empty() {
            return Ok(whole);
        }
        let triangles = self.reachable(&whole)?;
        self.assemble(&space, whole.surface.vertices.clone(), triangles)
    }

    fn cell(&self) -> f32 {
        self.cell_size.unwrap_or(self.radius / 3.0)
    }

    fn check(&self) -> Result<(), NavError> {
        NavError::check("agent's radius", self.radius, 0.01, 100.0)?;
        NavError::check("agent's height", self.height, 0.01, 1000.0)?;
        NavError::check("agent's step", self.step, 0.0, self.height / 2.0)?;
        NavError::check("slope, in radians,", self.slope, 0.0, 1.4)?;
        NavError::check("cell size", self.cell(), self.radius / 32.0, self.radius * 4.0)?;
        if let Some(bounds) = self.bounds.filter(|it| !it.iter().all(|it| it.is_finite())) {
            return Err(NavError::Invalid(format!("the box is {bounds:?}; give finite corners")));
        }
        let is_sound = |triangle: &[Vec3; 3]| triangle.iter().all(|it| it.length() < 1e7);
        match self.triangles.iter().position(|triangle| !is_sound(triangle)) {
            None => Ok(()),
            Some(index) => Err(NavError::Invalid(format!(
                "triangle {index} is {:?}; give finite corners within 10,000 km",
                self.triangles[index]
            ))),
        }
    }

    fn reachable(&self, mesh: &NavMesh) -> Result<Vec<[u32; 3]>, NavError> {
        let Surface { triangles, islands, .. } = &*mesh.surface;
        let island_of = |seed: &Vec3| match mesh.locate(*seed) {
            Some(spot) => Ok(islands[spot.triangle as usize]),
            None => Err(NavError::Invalid(format!(
                "there is no floor near {seed} to reach the rest from; give a point on open floor"
            ))),
        };
        let kept = self.seeds.iter().map(island_of).collect::<Result<Vec<_>, _>>()?;
        let triangles = triangles.iter().zip(islands).filter(|(_, island)| kept.contains(island));
        Ok(triangles.map(|(triangle, _)| *triangle).collect())
    }

    fn assemble(
        &self,
        space: &voxels::Space,
        vertices: Vec<DVec3>,
        triangles: Vec<[u32; 3]>,
    ) -> Result<NavMesh, NavError> {
        if triangles.is_empty() {
            return Err(NavError::NoFloor);
        }
        let corners = triangles.iter().flatten().map(|it| vertices[*it as usize]);
        let numbers = corners.chain([space.origin, space.voxel]).flat_map(|it| it.to_array());
        let fingerprint = numbers.fold(0, |sum, it| Random::new(sum ^ it.to_bits()).bits()) as u32;
        let surface = Surface::new(vertices, triangles);
        Ok(NavMesh {
            tree: Arc::new(Tree::new(&surface)),
            surface: Arc::new(surface),
            origin: space.origin,
            cell_size: space.voxel.x,
            radius: self.radius,
            height: self.height,
            step: self.step,
            fingerprint,
        })
    }
}
