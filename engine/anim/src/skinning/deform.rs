//! Skinning on the CPU, with the same arithmetic as the shaders.

use super::palette::affine_from_rows;
use super::{BindMesh, Binding, Influence, MorphDelta, Palette, SkinningMethod};
use glam::{Affine3A, Quat, Vec3, Vec3A, Vec4};

/// Morphs and then skins a mesh by the palette's method, giving its vertices in model space.
///
/// `morph_weights` are this mesh's own, one for each target; missing ones count as 0. The outputs
/// are overwritten, and allocate only to grow. Normals come out at unit length, or zero where the
/// surface has collapsed; a mesh with no normals gives none.
///
/// # Panics
/// If the mesh names a slot or a vertex that does not exist.
pub fn deform(
    mesh: &BindMesh<'_>,
    binding: Binding,
    palette: &Palette,
    morph_weights: &[f32],
    positions: &mut Vec<Vec3>,
    normals: Option<&mut Vec<Vec3>>,
) {
    morph(mesh, morph_weights, mesh.positions, |delta| delta.position, positions);
    let normals = normals.map_or(&mut [][..], |normals| {
        morph(mesh, morph_weights, mesh.normals, |delta| delta.normal, normals);
        normals
    });
    for (index, position) in positions.iter_mut().enumerate() {
        let normal = normals.get_mut(index);
        let bound =
            Vertex { position: (*position).into(), normal: normal.as_deref().map(|&n| n.into()) };
        let posed = match binding {
            Binding::Rigid { slot } => bound.transformed(&palette.matrix(slot)),
            Binding::Skinned { first_slot } => skin(bound, mesh, index, first_slot, palette),
        };
        *position = posed.position.into();
        if let (Some(normal), Some(posed)) = (normal, posed.normal) {
            *normal = posed.into();
        }
    }
}

fn morph(
    mesh: &BindMesh<'_>,
    weights: &[f32],
    base: &[Vec3],
    offset: impl Fn(&MorphDelta) -> Vec3,
    morphed: &mut Vec<Vec3>,
) {
    morphed.clear();
    morphed.extend_from_slice(base);
    for (target, &weight) in mesh.morph_targets.iter().zip(weights) {
        if weight != 0.0 && !base.is_empty() {
            for delta in &target.deltas {
                morphed[delta.vertex as usize] += offset(delta) * weight;
            }
        }
    }
}

fn skin(
    vertex: Vertex,
    mesh: &BindMesh<'_>,
    index: usize,
    first_slot: usize,
    palette: &Palette,
) -> Vertex {
    let influences = mesh.influences_of(index);
    if influences.is_empty() {
        return vertex.transformed(&Affine3A::IDENTITY);
    }
    let linear =
        || vertex.transformed(&blend_matrices(&palette.matrices()[first_slot..], influences));
    let Some(dual_quaternions) = palette.dual_quaternions() else { return linear() };
    let dual = || vertex.moved(&Motion::blend(&dual_quaternions[first_slot..], influences));
    let share = match palette.method() {
        SkinningMethod::Blended => mesh.dual_quaternion_share.get(index).copied().unwrap_or(0.0),
        SkinningMethod::Linear | SkinningMethod::DualQuaternion => 1.0,
    };
    match share {
        1.0.. => dual(),
        _ if share > 0.0 => linear().mixed(dual(), share),
        _ => linear(),
    }
}

fn blend_matrices(matrices: &[[Vec4; 3]], influences: &[Influence]) -> Affine3A {
    affine_from_rows(influences.iter().fold([Vec4::ZERO; 3], |sum, influence| {
        let ([x, y, z], weight) = (matrices[usize::from(influence.slot)], influence.fraction());
        [sum[0] + x * weight, sum[1] + y * weight, sum[2] + z * weight]
    }))
}

/// A uniform scale, then a rotation, then a translation.
struct Motion {
    scale: f32,
    rotation: Quat,
    translation: Vec3A,
}

impl Motion {
    /// The sum's real part is at least as long as the first weight, so it can be normalised.
    fn blend(slots: &[[Vec4; 3]], influences: &[Influence]) -> Self {
        let pivot = slots[usize::from(influences[0].slot)][0];
        let (mut real, mut dual, mut scale) = (Vec4::ZERO, Vec4::ZERO, 0.0);
        for influence in influences {
            let (slot, weight) = (&slots[usize::from(influence.slot)], influence.fraction());
            let signed = if slot[0].dot(pivot) < 0.0 { -weight } else { weight };
            real += slot[0] * signed;
            dual += slot[1] * signed;
            scale += slot[2].x * weight;
        }
        let shrink = real.length_recip();
        let (rotation, dual) = (Quat::from_vec4(real * shrink), dual * shrink);
        let (axis, moment) = (Vec3A::from_vec4(real * shrink), Vec3A::from_vec4(dual));
        let translation = (moment * rotation.w - axis * dual.w + axis.cross(moment)) * 2.0;
        Self { scale, rotation, translation }
    }
}

#[derive(Clone, Copy)]
struct Vertex {
    position: Vec3A,
    normal: Option<Vec3A>,
}

impl Vertex {
    fn transformed(self, matrix: &Affine3A) -> Self {
        let (x, y, z) = (matrix.matrix3.x_axis, matrix.matrix3.y_axis, matrix.matrix3.z_axis);
        // Cofactors are the inverse transpose times the determinant, and exist for any matrix.
        let normal = self.normal.map(|normal| {
            let turned = y.cross(z) * normal.x + z.cross(x) * normal.y + x.cross(y) * normal.z;
            let is_mirror = x.dot(y.cross(z)) < 0.0;
            if is_mirror { -turned } else { turned }.normalize_or_zero()
        });
        Self { position: matrix.transform_point3a(self.position), normal }
    }

    fn moved(self, motion: &Motion) -> Self {
        Self {
            position: motion.rotation * (self.position * motion.scale) + motion.translation,
            normal: self.normal.map(|normal| (motion.rotation * normal).normalize_or_zero()),
        }
    }

    fn mixed(self, other: Self, share: f32) -> Self {
        let mix = |from: Vec3A, to: Vec3A| from + (to - from) * share;
        Self {
            position: mix(self.position, other.position),
            normal: self.normal.zip(other.normal).map(|(a, b)| mix(a, b).normalize_or_zero()),
        }
    }
}
