//! Hard things of several materials in one mesh, made of grids of faces.

use std::sync::{Arc, LazyLock};

use bunraku::assets::{Image, Material, MeshData, TextureMap};
use bunraku::math::{Vec2, Vec3};

use crate::outfit::linear;
use crate::rig::Frame;

/// Faces that meet at a wider angle than this cosine's keep a sharp edge.
const CREASE: f32 = 0.8;

/// How a face takes the light. Each is a texel of the one map that [`material`] has.
#[derive(Clone, Copy)]
pub(crate) enum Sheen {
    Cloth,
    Lacquer,
    Frosted,
    Polished,
}

/// The roughness and the metalness of each [`Sheen`], out of 255.
const SHEENS: [[u8; 2]; 4] = [[215, 0], [88, 0], [112, 150], [66, 225]];

/// A colour as `0xRRGGBB`, and its sheen.
#[derive(Clone, Copy)]
pub(crate) struct Paint(pub(crate) u32, pub(crate) Sheen);

impl Paint {
    pub(crate) const GOLD: Self = Self(0xe0ac48, Sheen::Frosted);
    pub(crate) const BLACK: Self = Self(0x17161b, Sheen::Lacquer);
    pub(crate) const CRIMSON: Self = Self(0x9c1c17, Sheen::Lacquer);
    pub(crate) const CORD: Self = Self(0xd9cdb2, Sheen::Cloth);

    fn uv(self) -> Vec2 {
        Vec2::new((self.1 as u8 as f32 + 0.5) / SHEENS.len() as f32, 0.5)
    }
}

/// What a mesh of patches is drawn with. Both sides of a face show.
pub(crate) fn material() -> Material {
    static MAP: LazyLock<Arc<Image>> = LazyLock::new(|| {
        let texels = SHEENS.iter().flat_map(|&[rough, metal]| [255, rough, metal, 255]).collect();
        Arc::new(Image::new(SHEENS.len() as u32, 1, texels).expect("each texel has four bytes"))
    });
    let mut material = Material::default().with_metallic(1.0).with_roughness(1.0);
    material.name = "lacquer".into();
    material.metallic_roughness_map = Some(TextureMap::new(Arc::clone(&MAP)));
    material.with_double_sided(true)
}

/// Adds the faces between rows of points, painted by row and column. Seen from the front, rows go
/// up and columns to the right. Rows that end where they begin are smooth across that seam.
pub(crate) fn add_patch(
    mesh: &mut MeshData,
    rows: &[Vec<Vec3>],
    paint: impl Fn(usize, usize) -> Paint,
) {
    let (bands, columns) = (rows.len() - 1, rows[0].len() - 1);
    let is_closed = rows.iter().all(|row| row[0] == row[columns]);
    let facing = |band: usize, column: usize| {
        let rising = rows[band + 1][column + 1] - rows[band][column];
        rising.cross(rows[band + 1][column] - rows[band][column + 1]).normalize_or_zero()
    };
    let faces: Vec<_> = (0..bands * columns).map(|it| facing(it / columns, it % columns)).collect();
    let beside = |column: usize| match is_closed {
        true => [column + columns - 1, column].map(|it| it % columns),
        false => [column.saturating_sub(1), column.min(columns - 1)],
    };
    for (face, own) in faces.iter().enumerate().filter(|(_, own)| **own != Vec3::ZERO) {
        let (band, left) = (face / columns, face % columns);
        let (first, paint) = (mesh.positions.len() as u32, paint(band, left));
        let corners = [(band, left), (band, left + 1), (band + 1, left + 1), (band + 1, left)];
        for (row, column) in corners {
            let around = (row.saturating_sub(1)..bands.min(row + 1))
                .flat_map(|band| beside(column).map(|it| faces[band * columns + it]));
            mesh.positions.push(rows[row][column]);
            mesh.normals.push(around.filter(|other| other.dot(*own) > CREASE).sum());
        }
        mesh.colors.extend([linear(paint.0).extend(1.0); 4]);
        mesh.uvs.extend([paint.uv(); 4]);
        for triangle in [[0, 1, 2], [0, 2, 3]].map(|it| it.map(|corner| first + corner)) {
            let [a, b, c] = triangle.map(|vertex| mesh.positions[vertex as usize]);
            if a != b && b != c && c != a {
                mesh.indices.extend(triangle);
            }
        }
    }
}

/// The point of an oval with radii along X and Z, so many degrees from +Z toward +X.
pub(crate) fn on_oval(radii: [f32; 2], degrees: f32) -> Vec3 {
    let (sine, cosine) = libm::sincosf(degrees.rem_euclid(360.0).to_radians());
    Vec3::new(radii[0] * sine, 0.0, radii[1] * cosine)
}

/// A closed row of `sides` faces around the Y of a frame.
pub(crate) fn oval(frame: Frame, radii: [f32; 2], sides: usize) -> Vec<Vec3> {
    let point = |side: usize| on_oval(radii, 360.0 * side as f32 / sides as f32);
    (0..=sides).map(|side| frame.moved(point(side)).origin).collect()
}

/// Adds ovals that rise along the Y of `frame`, each `([y, radius along X, radius along Z], paint)`.
/// A paint lasts to the next oval.
pub(crate) fn add_turned(
    mesh: &mut MeshData,
    frame: Frame,
    sides: usize,
    profile: &[([f32; 3], Paint)],
) {
    let row = |&([y, x, z], _): &([f32; 3], Paint)| oval(frame.moved(Vec3::Y * y), [x, z], sides);
    add_patch(mesh, &profile.iter().map(row).collect::<Vec<_>>(), |band, _| profile[band].1);
}

/// Adds a round cord along a path, which must not run along `across`.
pub(crate) fn add_cord(
    mesh: &mut MeshData,
    path: &[Vec3],
    across: Vec3,
    radius: f32,
    paint: Paint,
) {
    let row = |index: usize| {
        let along = path[(index + 1).min(path.len() - 1)] - path[index.saturating_sub(1)];
        let z = across.cross(along).normalize();
        let x = along.cross(z).normalize();
        let around = oval(Frame::at(Vec3::ZERO), [radius; 2], 5).into_iter();
        around.map(|it| path[index] + x * it.x + z * it.z).collect()
    };
    add_patch(mesh, &(0..path.len()).map(row).collect::<Vec<_>>(), |_, _| paint);
}
