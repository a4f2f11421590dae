//! Samples of a body's vertices, few enough to skin on the CPU, by the bone that carries them.

use super::{joint_of, joints::lineage};
use crate::stepping::turn;
use bunraku::anim::humanoid::{Bone, Humanoid};
use bunraku::anim::ik::Legs;
use bunraku::anim::{self, BindMesh, Binding, Influences, ModelPose, Palette, Pose, deform};
use bunraku::anim::{Skeleton, SkeletonBuilder, SkinSlot, SkinningMethod};
use bunraku::{math::Affine3A, math::IVec3, prelude::*};
use std::{collections::BTreeSet, collections::HashSet, ops::Range};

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
    /// For each slot, the joint that moves it. Toes follow their foot, and the face its head.
    carriers: Vec<usize>,
    regions: Vec<(Bone, Vec<u32>)>,
}

/// Its skeleton has only the joints that move its points.
pub(crate) struct Probe {
    skeleton: Skeleton,
    /// The body's joint for each of its own.
    sources: Vec<usize>,
    skin: anim::Skin,
    method: SkinningMethod,
    /// Their numbers in the mesh.
    vertices: Vec<u32>,
    positions: Vec<Vec3>,
    influences: Influences,
    regions: Vec<(Bone, Range<usize>)>,
}

/// The buffers that a probe is skinned in.
#[derive(Clone)]
pub(crate) struct Skinner {
    pose: Pose,
    joints: ModelPose,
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
        let bone_of = |joint| lineage(skeleton, joint).find_map(|it| humanoid.bone(it));
        let bones: Vec<_> = slots.clone().map(|it| bone_of(it.joint)).collect();
        let carrier = |(slot, bone): (&SkinSlot, &Option<Bone>)| match *bone {
            Some(bone @ (Bone::Foot(_) | Bone::Toes(_) | Bone::Head)) => joint_of(humanoid, bone),
            _ => slot.joint,
        };
        let carriers = slots.zip(&bones).map(carrier).collect();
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
        Self { model, carriers, regions }
    }

    pub(super) fn soles(&self) -> Result<Probe> {
        self.outermost(&[])
    }

    /// Measures the feet on the points of [`Self::soles`] alone, which is ten times as quick.
    pub(super) fn measure(&self, legs: Legs, soles: &Probe) -> Legs {
        let part = &self.model.parts()[0];
        let all = self.model.meshes()[part.mesh].influences();
        let influences = all.map(|all| all.remapped(&soles.vertices));
        let (positions, influences) = (&soles.positions[..], influences.as_ref());
        let mesh = BindMesh::new(positions, influences);
        legs.with_skin(self.model.skeleton(), self.model.skin(), [(mesh, part.binding)])
    }

    /// The soles, and each region's farthest point toward each face, edge and corner of a cube.
    pub(super) fn outline(&self) -> Result<Probe> {
        let cell = |it: i32| (IVec3::new(it % 3, it / 3 % 3, it / 9) - 1).as_vec3();
        self.outermost(&Vec::from_iter((0..27).filter(|it| *it != 13).map(cell)))
    }

    pub(super) fn dense(&self) -> Result<Probe> {
        self.probe(|_, vertices, positions| {
            let mut cells = HashSet::with_capacity(vertices.len());
            let cell =
                |vertex: u32| (positions[vertex as usize] / SPACING).floor().as_ivec3().to_array();
            vertices.iter().copied().filter(|vertex| cells.insert(cell(*vertex))).collect()
        })
    }

    fn outermost(&self, ways: &[Vec3]) -> Result<Probe> {
        let down = |pitch: f32, bank: f32| {
            turn(Vec3::X, -pitch.to_radians()) * turn(Vec3::Z, bank.to_radians()) * Vec3::NEG_Y
        };
        let downs = PITCHES.map(|pitch| BANKS.map(|bank| down(pitch, bank)));
        self.probe(|bone, vertices, positions| {
            let is_foot = matches!(bone, Bone::Foot(_) | Bone::Toes(_));
            let ways = ways.iter().chain(downs.as_flattened().iter().filter(|_| is_foot));
            let points: Vec<_> = vertices.iter().map(|it| positions[*it as usize]).collect();
            let farthest = |way: &Vec3| {
                let mut best = (f32::MIN, 0);
                for (point, vertex) in points.iter().zip(vertices) {
                    if point.dot(*way) > best.0 {
                        best = (point.dot(*way), *vertex);
                    }
                }
                best.1
            };
            ways.map(farthest).collect::<BTreeSet<_>>().into_iter().collect()
        })
    }

    fn probe(&self, choose: impl Fn(Bone, &[u32], &[Vec3]) -> Vec<u32>) -> Result<Probe> {
        let mesh = &self.model.meshes()[self.model.parts()[0].mesh];
        let (mut chosen, mut regions) = (Vec::new(), Vec::new());
        for (bone, vertices) in &self.regions {
            let start = chosen.len();
            chosen.extend(choose(*bone, vertices, mesh.positions()));
            regions.push((*bone, start..chosen.len()));
        }
        regions.retain(|(_, range)| !range.is_empty());

        let (whole, all) = (self.model.skeleton(), mesh.influences().expect("a body is skinned"));
        let weights = |vertex: &u32| {
            let own = all.vertex(*vertex as usize).iter();
            own.map(|it| (self.carriers[usize::from(it.slot)], it.fraction()))
        };
        let carriers: BTreeSet<_> = chosen.iter().flat_map(weights).map(|it| it.0).collect();
        let sources: BTreeSet<_> = carriers.into_iter().flat_map(|it| lineage(whole, it)).collect();
        let sources = Vec::from_iter(sources);
        let own = |joint| sources.partition_point(|it| *it < joint);
        let (mut skeleton, mut influences) = (SkeletonBuilder::new(), Influences::new());
        for &joint in &sources {
            skeleton.joint("", whole.parent(joint).map(own), whole.rest(joint));
        }
        for vertex in &chosen {
            influences.push_vertex(weights(vertex).map(|(joint, it)| (own(joint) as u16, it)));
        }
        // Both bodies are bound in their rest pose.
        let skeleton = skeleton.build()?;
        let slot = |(joint, rest): (usize, &Affine3A)| SkinSlot {
            joint,
            inverse_bind: rest.inverse(),
            rigid: false,
        };
        let slots = ModelPose::rest(&skeleton).joints().iter().enumerate().map(slot).collect();
        Ok(Probe {
            skeleton,
            sources,
            skin: anim::Skin::new(slots),
            method: self.model.skinning_method(),
            positions: chosen.iter().map(|vertex| mesh.positions()[*vertex as usize]).collect(),
            vertices: chosen,
            influences,
            regions,
        })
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
    pub(crate) fn new(probe: &Probe) -> Self {
        Self {
            pose: Pose::rest(&probe.skeleton),
            joints: ModelPose::rest(&probe.skeleton),
            palette: Palette::new(&probe.skin),
            points: Vec::new(),
        }
    }

    /// Fills the points, in model space, for a pose of the whole body.
    pub(crate) fn skin(&mut self, pose: &Pose, probe: &Probe) {
        for (joint, source) in probe.sources.iter().enumerate() {
            self.pose.set_joint(joint, pose.joint(*source));
        }
        probe.skeleton.to_model(&self.pose, &mut self.joints);
        self.palette.update(&probe.skin, &self.joints, probe.method);
        let (positions, influences) = (&probe.positions[..], Some(&probe.influences));
        let mesh = BindMesh::new(positions, influences);
        deform(
            &mesh,
            Binding::Skinned { first_slot: 0 },
            &self.palette,
            &[],
            &mut self.points,
            None,
        );
    }
}
