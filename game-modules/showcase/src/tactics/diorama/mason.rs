//! Gathers flat faces into one mesh for each kind of stuff.

use super::{ground, paint, shaders};
use crate::tactics::board::SIZE;
use bunraku::{
    assets::{AlphaMode, TextureMap},
    prelude::*,
};
use std::{collections::BTreeMap, sync::Arc};

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Stuff {
    Ground,
    Water,
    Cliff,
    Turf,
    Masonry,
    Planks,
    Plaster,
    Roof,
    Glow,
}

impl Stuff {
    /// The metres that its picture covers.
    fn span(self) -> Vec2 {
        match self {
            Self::Ground | Self::Water => SIZE.as_vec2(),
            Self::Turf => Vec2::new(paint::REPEAT as f32 / paint::TEXELS, 0.5),
            _ => Vec2::splat(paint::REPEAT as f32 / paint::TEXELS),
        }
    }

    fn material(self) -> Result<Material> {
        let texel = match self {
            Self::Ground => ground::land,
            Self::Water => ground::water,
            Self::Cliff => paint::cliff,
            Self::Turf => paint::turf,
            Self::Masonry => paint::masonry,
            Self::Planks => paint::planks,
            Self::Plaster => paint::plaster,
            Self::Roof => paint::roof,
            Self::Glow => {
                return Ok(Material::colored(Vec3::ZERO).with_emissive(Vec3::new(2.6, 1.25, 0.16)));
            }
        };
        let size = (self.span() * paint::TEXELS).as_ivec2();
        let mut map = TextureMap::new(Arc::new(paint::image(size, texel)?));
        map.sampling.nearest_mag = true;
        let mut material = Material::default().with_roughness(1.0);
        material.base_color_map = Some(map);
        if self == Self::Turf {
            material.alpha_mode = AlphaMode::Mask { cutoff: 0.5 };
        }
        Ok(material)
    }
}

#[derive(Default)]
pub(super) struct Mason(BTreeMap<Stuff, MeshData>);

impl Mason {
    /// A rectangle from its top left corner, as seen from outside. `light` darkens its upper and
    /// its lower edge.
    pub(super) fn face(
        &mut self,
        stuff: Stuff,
        corner: Vec3,
        across: Vec3,
        down: Vec3,
        light: [f32; 2],
    ) {
        let corners = [corner, corner + down, corner + down + across, corner + across];
        self.polygon(stuff, &corners, [across, down], &[light[0], light[1], light[1], light[0]]);
    }

    /// Counter-clockwise corners, with the picture's `axes` and the light at each.
    pub(super) fn polygon(
        &mut self,
        stuff: Stuff,
        corners: &[Vec3],
        axes: [Vec3; 2],
        light: &[f32],
    ) {
        let (mesh, [across, down]) = (self.0.entry(stuff).or_default(), axes.map(Vec3::normalize));
        let first = mesh.positions.len() as u32;
        for (corner, light) in corners.iter().zip(light) {
            mesh.positions.push(*corner);
            mesh.normals.push(down.cross(across));
            mesh.uvs.push(Vec2::new(corner.dot(across), corner.dot(down)) / stuff.span());
            mesh.colors.push(Vec3::splat(*light).extend(1.0));
        }
        mesh.indices
            .extend((2..corners.len() as u32).flat_map(|at| [first, first + at - 1, first + at]));
    }

    /// A box that stands on `foot`.
    pub(super) fn block(&mut self, stuff: Stuff, foot: Vec3, size: Vec3, light: f32) {
        let top = foot + Vec3::Y * size.y;
        self.face(
            stuff,
            top - size.with_y(0.0) / 2.0,
            Vec3::X * size.x,
            Vec3::Z * size.z,
            [light; 2],
        );
        for out in [Vec3::X, Vec3::Z, Vec3::NEG_X, Vec3::NEG_Z] {
            let across = Vec3::Y.cross(out) * size;
            self.face(
                stuff,
                top + (out * size - across) / 2.0,
                across,
                foot - top,
                [light, 0.75 * light],
            );
        }
    }

    pub(super) fn spawn(self, game: &mut Context) -> Result<()> {
        for (stuff, mesh) in self.0 {
            let model =
                Model::from_mesh("diorama", mesh.build_with_levels(Vec::new())?, stuff.material()?);
            let entity = game.world.spawn((Transform::IDENTITY, ModelInstance::new(model)));
            if stuff == Stuff::Water {
                let hooks = MaterialHooks::new(shaders::WATER_MATERIAL);
                game.world.insert_one(entity, hooks).map_err(Error::other)?;
            }
        }
        Ok(())
    }
}
