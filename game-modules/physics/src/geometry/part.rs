//! One convex shape, or one patch of triangles, of a collider.

use rapier3d::math::{Pose, Rotation, Vector};
use rapier3d::parry::bounding_volume::Aabb;
use rapier3d::parry::shape::{SharedShape, TriMeshFlags, TypedShape};

/// The most triangles in a patch. Only the patches near props are simulated, and so saved.
const PATCH: usize = 512;
/// The sides of a round shape's outline.
const SIDES: u32 = 24;

#[derive(Clone)]
pub(crate) struct Part {
    pub pose: Pose,
    pub shape: SharedShape,
}

impl Part {
    pub(crate) fn new(shape: SharedShape) -> Self {
        Self { pose: Pose::IDENTITY, shape }
    }

    /// `None` if the points are not finite, or hold no volume.
    pub(crate) fn hull(points: &[Vector]) -> Option<Self> {
        if points.len() < 4 || !points.iter().all(|point| point.is_finite()) {
            return None;
        }
        let bounds = Aabb::from_points(points.iter().copied());
        let centred: Vec<_> = points.iter().map(|point| *point - bounds.center()).collect();
        let shape = SharedShape::convex_hull(&centred)?;
        let least_volume =
            1e-6 * bounds.extents().max_element() * bounds.extents().length_squared();
        let is_solid = shape.as_convex_polyhedron()?.faces().len() >= 4
            && shape.mass_properties(1.0).mass() > least_volume;
        is_solid.then(|| Self { pose: Pose::from_translation(bounds.center()), shape })
    }

    /// Patches of the triangles that have an area.
    pub(crate) fn meshes(mut triangles: Vec<[Vector; 3]>) -> Vec<Self> {
        triangles.retain(|&[a, b, c]| (b - a).cross(c - a).try_normalize().is_some());
        let mut parts = Vec::new();
        add_patches(&mut triangles, &mut parts);
        parts
    }

    pub(crate) fn is_convex(&self) -> bool {
        self.shape.as_trimesh().is_none()
    }

    /// Its faces in its collider's space, counter-clockwise from outside.
    pub(crate) fn outline(&self) -> Vec<[Vector; 3]> {
        let (points, faces) = match self.shape.as_typed_shape() {
            TypedShape::Ball(ball) => ball.to_trimesh(SIDES, SIDES / 2),
            TypedShape::Capsule(capsule) => capsule.to_trimesh(SIDES, SIDES / 2),
            TypedShape::Cylinder(cylinder) => cylinder.to_trimesh(SIDES),
            TypedShape::Cuboid(cuboid) => cuboid.to_trimesh(),
            TypedShape::ConvexPolyhedron(hull) => hull.to_trimesh(),
            TypedShape::TriMesh(mesh) => (mesh.vertices().to_vec(), mesh.indices().to_vec()),
            _ => Default::default(),
        };
        faces.iter().map(|face| face.map(|corner| self.pose * points[corner as usize])).collect()
    }

    /// Scaled along its collider's axes. A shape that this would distort becomes a hull, and one
    /// that it collapses is gone.
    pub(crate) fn scaled(&self, scale: Vector) -> Vec<Self> {
        if scale == Vector::ONE {
            return vec![self.clone()];
        }
        if scale.abs().min_element() < 1e-6 {
            return Vec::new();
        }
        if let Some(shape) = self.primitive_scaled(scale) {
            let pose = Pose::from_parts(self.pose.translation * scale, self.pose.rotation);
            return vec![Self { pose, shape }];
        }
        let mut faces = self.outline();
        faces.as_flattened_mut().iter_mut().for_each(|corner| *corner *= scale);
        if self.is_convex() {
            return Self::hull(faces.as_flattened()).into_iter().collect();
        }
        if scale.element_product() < 0.0 {
            faces.iter_mut().for_each(|face| face.reverse());
        }
        Self::meshes(faces)
    }

    fn primitive_scaled(&self, scale: Vector) -> Option<SharedShape> {
        let (size, is_even) = (scale.abs(), scale == Vector::splat(scale.x));
        let is_aligned = is_even || self.pose.rotation == Rotation::IDENTITY;
        Some(match self.shape.as_typed_shape() {
            TypedShape::Cuboid(it) if is_aligned => SharedShape::new(it.scaled(size)),
            TypedShape::Cylinder(it) if is_aligned && size.x == size.z => {
                SharedShape::cylinder(it.half_height * size.y, it.radius * size.x)
            }
            TypedShape::Ball(it) if is_even => SharedShape::ball(it.radius * size.x),
            TypedShape::Capsule(it) if is_even => {
                SharedShape::capsule_y(it.half_height() * size.x, it.radius * size.x)
            }
            _ => return None,
        })
    }
}

fn add_patches(triangles: &mut [[Vector; 3]], parts: &mut Vec<Part>) {
    if triangles.len() > PATCH {
        let middle = |[a, b, c]: &[Vector; 3]| *a + *b + *c;
        let axis = Aabb::from_points(triangles.iter().map(middle)).extents().max_position();
        triangles.sort_by(|a, b| middle(a)[axis].total_cmp(&middle(b)[axis]));
        let (low, high) = triangles.split_at_mut(triangles.len() / 2);
        add_patches(low, parts);
        return add_patches(high, parts);
    }
    let faces = (0..triangles.len() as u32).map(|face| [0, 1, 2].map(|it| 3 * face + it)).collect();
    let (corners, flags) = (triangles.concat(), TriMeshFlags::FIX_INTERNAL_EDGES_TWO_SIDED);
    parts.extend(SharedShape::trimesh_with_flags(corners, faces, flags).ok().map(Part::new));
}
