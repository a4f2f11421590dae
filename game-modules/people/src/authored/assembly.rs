//! Joins the pieces of one person into a model with one mesh for each material.

use super::{
    Detail,
    geometry::ramp,
    pack::{self, Pack},
    pieces::{Layer, Piece, TOLERANCES},
    wardrobe::Wardrobe,
};
use crate::Appearance;
use bunraku::{
    Result,
    anim::{Influences, SkinningMethod},
    assets::{MeshData, Model, ModelBuilder},
    math::{Vec2, Vec3},
};

/// The simplifier's estimate of an error times this allows for its peaks and for poses.
const ERROR_MARGIN: f32 = 3.0;

/// One mesh, as it grows.
#[derive(Default)]
struct Joined {
    data: MeshData,
    influences: Influences,
    levels: [Vec<u32>; TOLERANCES.len()],
}

impl Joined {
    fn add(&mut self, piece: &Piece, shape: &[Vec3], scale: f32, look: &Appearance) {
        let first = self.data.positions.len() as u32;
        let shaped = piece.surface.shaped(shape);
        for (vertex, weights) in piece.vertices.iter().zip(piece.weights.rows()) {
            let (position, normal) = vertex.placed(&shaped, shape, scale);
            let paint = &vertex.paint;
            self.data.positions.push(position);
            self.data.normals.push(normal);
            self.data.uvs.push(vertex.uv);
            self.data.colors.push(paint.color(look));
            let finish = f32::from(paint.finish as u8) + paint.roughness.clamp(0.05, 0.95);
            self.data.second_uvs.push(Vec2::new(finish, paint.occlusion));
            self.influences.push_vertex(weights.iter().map(|&(joint, it)| (joint as u16, it)));
        }
        for (indices, own) in self.levels.iter_mut().zip(&piece.levels) {
            indices.extend(own.iter().map(|index| first + index));
        }
    }
}

pub(super) fn model(
    wardrobe: &Wardrobe,
    shape: &[Vec3],
    look: &Appearance,
    detail: Detail,
) -> Result<Model> {
    let scale = look.height / pack::height(&wardrobe.pack.base);
    let mut meshes = Layer::ALL.map(|_| Joined::default());
    for piece in wardrobe.pieces(look, detail) {
        meshes[piece.layer as usize].add(&piece, shape, scale, look);
    }
    let solid = &meshes[Layer::Solid as usize].data.positions;
    let shift = Vec3::NEG_Y * solid.iter().map(|point| point.y).fold(f32::MAX, f32::min);

    // Where a raised arm drags the ribs round the shoulder, dual quaternions bulge.
    let Pack { rig, upper_arm, .. } = &wardrobe.pack;
    let armpit = rig.bones[*upper_arm].frame(shape).1 - Vec3::Y * 0.05 * scale;
    let share =
        |it: &Vec3| 0.2 + 0.8 * ramp(0.12, 0.22, it.with_x(it.x.abs()).distance(armpit) / scale);

    let (skeleton, joints) = rig.skeleton(shape, shift)?;
    let mut model = ModelBuilder::new("person", skeleton);
    let skin = model.skin(&joints);
    model.skinning_method(SkinningMethod::DualQuaternion);
    for (layer, Joined { mut data, influences, levels }) in Layer::ALL.into_iter().zip(meshes) {
        let errors = TOLERANCES.map(|tolerance| tolerance * ERROR_MARGIN * scale);
        let mut levels = levels.into_iter().zip(errors).take_while(|level| !level.0.is_empty());
        let Some((finest, _)) = levels.next() else { continue };
        data.dual_quaternion_share = data.positions.iter().map(share).collect();
        data.positions.iter_mut().for_each(|position| *position += shift);
        (data.indices, data.influences) = (finest, Some(influences));
        let mesh = model.mesh(data.build_with_levels(levels.collect())?);
        let material = model.material(wardrobe.materials[layer as usize].clone());
        model.skinned_part(layer.name(), 0, skin, mesh, material);
    }
    Ok(model.build()?)
}
