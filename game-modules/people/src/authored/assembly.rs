//! Joins the pieces of one person into a model with one mesh for each material.

use super::{
    Detail,
    armpits::Armpits,
    geometry::Shaped,
    pack::{self, Pack},
    pieces::{Finish, Layer, Piece, TOLERANCES},
    wardrobe::Wardrobe,
};
use crate::Appearance;
use bunraku::{
    Result,
    anim::{Influences, MorphDelta, MorphTarget, SkinningMethod},
    assets::{MeshData, Model, ModelBuilder},
    math::{Vec2, Vec3},
};
use std::sync::Arc;

/// The simplifier's estimate of an error times this allows for its peaks and for poses.
const ERROR_MARGIN: f32 = 3.0;
/// From the head's joint to the middle of the skull, on the base mesh.
const SKULL: Vec3 = Vec3::new(0.0, 0.045, 0.035);

/// The body that pieces are put on.
struct Form<'a> {
    shape: &'a [Vec3],
    /// Its height over the base mesh's.
    scale: f32,
    /// The middle of the skull.
    skull: Vec3,
    look: &'a Appearance,
}

impl Form<'_> {
    /// Rounds off a normal of hair, so that a head of it shines as one and not card by card.
    fn combed(&self, position: Vec3, normal: Vec3) -> Vec3 {
        let offset = position - self.skull;
        let outward = offset.with_y(offset.y.max(0.0)).normalize_or(normal);
        (outward + 0.5 * normal * normal.dot(outward)).normalize()
    }
}

/// One mesh, as it grows.
#[derive(Default)]
struct Joined {
    data: MeshData,
    influences: Influences,
    armpits: [Vec<MorphDelta>; 2],
    levels: [Vec<u32>; TOLERANCES.len()],
}

impl Joined {
    fn add(&mut self, piece: &Piece, shaped: &Shaped, form: &Form<'_>) {
        let first = self.data.positions.len() as u32;
        for vertex in &piece.vertices {
            let (position, normal) = vertex.placed(shaped, form.shape, form.scale);
            let paint = &vertex.paint;
            self.data.positions.push(position);
            let is_hair = matches!(paint.finish, Finish::Hair | Finish::Lock);
            self.data.normals.push(if is_hair { form.combed(position, normal) } else { normal });
            self.data.uvs.push(vertex.uv);
            self.data.colors.push(paint.color(form.look));
            let finish = f32::from(paint.finish as u8) + paint.roughness.clamp(0.05, 0.95);
            self.data.second_uvs.push(Vec2::new(finish, paint.occlusion));
        }
        self.influences.append(&piece.influences);
        for (deltas, own) in self.armpits.iter_mut().zip(&piece.armpits) {
            deltas.extend(own.iter().map(|it| MorphDelta {
                vertex: first + it.vertex,
                position: it.position * form.scale,
                ..*it
            }));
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
    let Pack { base, rig, slots, .. } = &wardrobe.pack;
    let scale = look.height / pack::height(base);
    let skull = rig.bones[wardrobe.pack.head as usize].frame(shape).1 + SKULL * scale;
    let form = Form { shape, scale, skull, look };
    let mut meshes = Layer::ALL.map(|_| Joined::default());
    let pieces = wardrobe.pieces(look, detail);
    for neighbours in pieces.chunk_by(|a, b| Arc::ptr_eq(&a.surface, &b.surface)) {
        let shaped = neighbours[0].surface.shaped(shape);
        neighbours.iter().for_each(|it| meshes[it.layer as usize].add(it, &shaped, &form));
    }
    let solid = &meshes[Layer::Solid as usize].data.positions;
    let shift = Vec3::NEG_Y * solid.iter().map(|point| point.y).fold(f32::MAX, f32::min);

    let (mut skeleton, mut joints) = rig.skeleton(shape, shift);
    joints.sort_by_key(|(joint, _)| slots[*joint]);
    skeleton.morph_weights(&[0.0; Armpits::NAMES.len()]);
    let mut model = ModelBuilder::new("person", skeleton.build()?);
    let skin = model.skin(&joints);
    model.skinning_method(SkinningMethod::DualQuaternion);
    for (layer, mesh) in Layer::ALL.into_iter().zip(meshes) {
        let Joined { mut data, influences, armpits, levels } = mesh;
        let errors = TOLERANCES.map(|tolerance| tolerance * ERROR_MARGIN * scale);
        let mut levels = levels.into_iter().zip(errors).take_while(|level| !level.0.is_empty());
        let Some((finest, _)) = levels.next() else { continue };
        if layer == Layer::Solid {
            let target = |(name, deltas)| MorphTarget { name: String::from(name), deltas };
            data.morph_targets = Armpits::NAMES.into_iter().zip(armpits).map(target).collect();
        }
        data.positions.iter_mut().for_each(|position| *position += shift);
        (data.indices, data.influences) = (finest, Some(influences));
        let mesh = model.mesh(data.build_with_levels(levels.collect())?);
        let material = model.material(wardrobe.materials[layer as usize].clone());
        model.skinned_part(layer.name(), 0, skin, mesh, material);
    }
    Ok(model.build()?)
}
