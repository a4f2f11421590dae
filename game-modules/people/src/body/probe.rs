//! Samples of a body's vertices, few enough to skin on the CPU, by the bone that carries them.

use super::joint_of;
use crate::stepping::turn;
use bunraku::anim::humanoid::{Bone, Humanoid};
use bunraku::anim::{BindMesh, Binding, Influences, ModelPose, Palette, Pose, deform};
use bunraku::{math::IVec3, prelude::*};
use std::{collections::BTreeSet, iter::successors, ops::Range};

/// The degrees by which a foot may be pitched and banked. A flat one is measured most closely.
const PITCHES: [f32; 16] = [
    -45.0, -25.0, -12.0, -5.0, -2.0, 0.0, 2.0, 5.0, 12.0, 22.0, 35.0, 50.0, 65.0, 85.0, 110.0,
    140.0,
];
const BANKS: [f32; 7] = [-25.0, -9.0, -3.0, 0.0, 3.0, 9.0, 25.0];
/// Metres between the points of a dense sample.
const SPACING: f32 = 0.015;

/// All the vertices of a body's first part, by region.
pub(super) struct Skin<'a> {
    model: &'a Model,
    regions: Vec<(Bone, Vec<u32>)>,
}

pub(crate) struct Probe {
    positions: Vec<Vec3>,
    influences: Influences,
    regions: Vec<(Bone, Range<usize>)>,
}

/// The buffers that a probe is skinned in.
#[derive(Clone)]
pub(crate) struct Skinner {
    pub joints: ModelPose,
    palette: Palette,
    pub points: Vec<Vec3>,
}

impl<'a> Skin<'a> {
    pub(super) fn of(model: &'a Model, humanoid: &Humanoid) -> Self {
        let (skeleton, part) = (model.skeleton(), &model.parts()[0]);
        let (mesh, rest) = (&model.meshes()[part.mesh], ModelPose::rest(skeleton));
        let (Binding::Skinned { first_slot }, Some(influences)) = (part.binding, mesh.influences())
        else {
            unreachable!("a body is skinned")
        };
        let slots = model.skin().slots()[first_slot..].iter();
        let lineage = |joint| successors(Some(joint), |joint| skeleton.parent(*joint));
        let bones: Vec<_> =
            slots.map(|it| lineage(it.joint).find_map(|it| humanoid.bone(it))).collect();
        let size = mesh.bounds().size().y;
        let mut regions: Vec<(Bone, Vec<u32>)> = Vec::new();
        for (vertex, position) in mesh.positions().iter().enumerate() {
            let heaviest = influences.vertex(vertex).iter().max_by_key(|it| it.weight);
            let is_near = |bone, share: f32| {
                position.distance(rest.joint(joint_of(humanoid, bone)).translation.into())
                    < share * size
            };
            // The root of a limb bears weight with the trunk.
            let bone = match heaviest.and_then(|it| bones[usize::from(it.slot)]) {
                None | Some(Bone::Root) => Bone::Hips,
                Some(bone @ Bone::UpperLeg(_)) if is_near(bone, 0.085) => Bone::Hips,
                Some(bone @ Bone::UpperArm(_)) if is_near(bone, 0.045) => Bone::Chest,
                Some(Bone::UpperChest | Bone::Shoulder(_)) => Bone::Chest,
                Some(Bone::Finger(side, ..)) => Bone::Hand(side),
                Some(bone) => bone,
            };
            match regions.iter_mut().find(|(known, _)| *known == bone) {
                Some((_, vertices)) => vertices.push(vertex as u32),
                None => regions.push((bone, vec![vertex as u32])),
            }
        }
        Self { model, regions }
    }

    pub(super) fn soles(&self) -> Probe {
        self.outermost(&[])
    }

    /// The soles, and each region's farthest point toward each face, edge and corner of a cube.
    pub(super) fn outline(&self) -> Probe {
        let cell = |it: i32| (IVec3::new(it % 3, it / 3 % 3, it / 9) - 1).as_vec3();
        self.outermost(&Vec::from_iter((0..27).filter(|it| *it != 13).map(cell)))
    }

    pub(super) fn dense(&self) -> Probe {
        self.probe(|_, vertices, positions| {
            let mut cells = BTreeSet::new();
            let cell =
                |vertex: u32| (positions[vertex as usize] / SPACING).floor().as_ivec3().to_array();
            vertices.iter().copied().filter(|vertex| cells.insert(cell(*vertex))).collect()
        })
    }

    fn outermost(&self, ways: &[Vec3]) -> Probe {
        let down = |pitch: f32, bank: f32| {
            turn(Vec3::X, -pitch.to_radians()) * turn(Vec3::Z, bank.to_radians()) * Vec3::NEG_Y
        };
        let downs = PITCHES.map(|pitch| BANKS.map(|bank| down(pitch, bank)));
        self.probe(|bone, vertices, positions| {
            let is_foot = matches!(bone, Bone::Foot(_) | Bone::Toes(_));
            let ways = ways.iter().chain(downs.as_flattened().iter().filter(|_| is_foot));
            let farthest = |way: &Vec3| {
                let reaches = vertices.iter().map(|it| (positions[*it as usize].dot(*way), *it));
                reaches.reduce(|a, b| if b.0 > a.0 { b } else { a }).map(|(_, vertex)| vertex)
            };
            ways.filter_map(farthest).collect::<BTreeSet<_>>().into_iter().collect()
        })
    }

    fn probe(&self, choose: impl Fn(Bone, &[u32], &[Vec3]) -> Vec<u32>) -> Probe {
        let mesh = &self.model.meshes()[self.model.parts()[0].mesh];
        let (mut chosen, mut regions) = (Vec::new(), Vec::new());
        for (bone, vertices) in &self.regions {
            let start = chosen.len();
            chosen.extend(choose(*bone, vertices, mesh.positions()));
            regions.push((*bone, start..chosen.len()));
        }
        regions.retain(|(_, range)| !range.is_empty());
        Probe {
            positions: chosen.iter().map(|vertex| mesh.positions()[*vertex as usize]).collect(),
            influences: mesh.influences().map(|all| all.remapped(&chosen)).unwrap_or_default(),
            regions,
        }
    }
}

impl Probe {
    /// Splits its skinned points by region.
    pub(crate) fn regions<'a>(
        &'a self,
        points: &'a [Vec3],
    ) -> impl Iterator<Item = (Bone, &'a [Vec3])> {
        self.regions.iter().map(|(bone, range)| (*bone, &points[range.clone()]))
    }
}

impl Skinner {
    pub(crate) fn new(model: &Model) -> Self {
        let (joints, palette) = (ModelPose::rest(model.skeleton()), Palette::new(model.skin()));
        Self { joints, palette, points: Vec::new() }
    }

    /// Fills the joints and the points, in model space.
    pub(crate) fn skin(&mut self, model: &Model, pose: &Pose, probe: &Probe) {
        model.skeleton().to_model(pose, &mut self.joints);
        self.palette.update(model.skin(), &self.joints, model.skinning_method());
        let (positions, influences) = (&probe.positions[..], Some(&probe.influences));
        let mesh = BindMesh { positions, influences, ..BindMesh::default() };
        deform(&mesh, model.parts()[0].binding, &self.palette, &[], &mut self.points, None);
    }
}
