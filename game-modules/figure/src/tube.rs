//! Small hard things, made of oval rings that are joined into tubes.

use bunraku::assets::MeshData;
use bunraku::math::{Vec2, Vec3, vec3};

use crate::outfit::linear;
use crate::rig::{Frame, Side};
use crate::rotation::{arc, yaw};

/// Faces that meet at a wider angle than this cosine's keep a sharp edge.
const CREASE: f32 = 0.6;

/// An oval around the Y of its frame. Its colour, as `0xRRGGBB`, lasts to the next ring.
#[derive(Clone, Copy)]
pub(crate) struct Ring {
    frame: Frame,
    /// Along X and Z.
    radii: Vec2,
    color: u32,
}

impl Ring {
    /// Carries it from the left to a side.
    pub(crate) fn on(self, side: Side) -> Self {
        Self { frame: side.frame(self.frame), ..self }
    }
}

/// Rings along the Y of `frame`, each `([y, radius along X, radius along Z], colour)`.
pub(crate) fn turned(frame: Frame, profile: &[([f32; 3], u32)]) -> Vec<Ring> {
    let ring = |&([y, x, z], color): &([f32; 3], u32)| Ring {
        frame: frame.moved(Vec3::Y * y),
        radii: Vec2::new(x, z),
        color,
    };
    profile.iter().map(ring).collect()
}

/// Rings along a path, each `(place, radii, colour)`. The first lies square to it, with the least
/// turn from upright.
pub(crate) fn bent(path: &[([f32; 3], [f32; 2], u32)]) -> Vec<Ring> {
    let place = |i: usize| Vec3::from(path[i.min(path.len() - 1)].0);
    let mut frame = Frame::at(Vec3::ZERO);
    let ring = |i: usize| {
        let along = (place(i + 1) - place(i.saturating_sub(1))).normalize();
        let rotation = arc(frame.rotation * Vec3::Y, along) * frame.rotation;
        frame = Frame { origin: place(i), rotation };
        Ring { frame, radii: path[i].1.into(), color: path[i].2 }
    };
    (0..path.len()).map(ring).collect()
}

/// Adds a tube with `sides` sides. Its ends are open unless their rings have no size.
pub(crate) fn add_tube(mesh: &mut MeshData, sides: usize, rings: &[Ring]) {
    let point = |ring: usize, side: usize| {
        let Ring { frame, radii, .. } = rings[ring];
        let around = yaw(360.0 * (side % sides) as f32 / sides as f32) * Vec3::Z;
        frame.moved(around * vec3(radii.x, 0.0, radii.y)).origin
    };
    let facing = |band: usize, side: usize| {
        let rising = point(band + 1, side + 1) - point(band, side);
        rising.cross(point(band + 1, side) - point(band, side + 1)).normalize_or_zero()
    };
    let bands = rings.len() - 1;
    let faces: Vec<_> = (0..bands * sides).map(|face| facing(face / sides, face % sides)).collect();
    for (face, own) in faces.iter().enumerate() {
        let (band, side) = (face / sides, face % sides);
        let first = mesh.positions.len() as u32;
        for (ring, side) in [(band, side), (band, side + 1), (band + 1, side + 1), (band + 1, side)]
        {
            let around = (ring.saturating_sub(1)..bands.min(ring + 1)).flat_map(|band| {
                [side + sides - 1, side].map(|it| faces[band * sides + it % sides])
            });
            mesh.positions.push(point(ring, side));
            mesh.normals.push(around.filter(|other| other.dot(*own) > CREASE).sum());
            mesh.colors.push(linear(rings[band].color).extend(1.0));
        }
        for (ring, corners) in [(band, [0, 1, 2]), (band + 1, [0, 2, 3])] {
            if rings[ring].radii != Vec2::ZERO {
                mesh.indices.extend(corners.map(|corner| first + corner));
            }
        }
    }
}
