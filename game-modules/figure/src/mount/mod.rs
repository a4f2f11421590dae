//! A winged horse for the figure to ride.

mod body;
mod coat;
mod motion;
mod rig;
mod trappings;
mod weights;
mod wing;

use bunraku::anim::{Influences, SkeletonBuilder};
use bunraku::assets::{AssetError, Material, Mesh, MeshData, Model, ModelBuilder};
use bunraku::math::{Affine3A, Vec3};

use crate::assemble::transform;
use crate::geometry::{Geometry, dressed};
use crate::rig::{Frame, Side};
use crate::tube::{Ring, add_tube};
use crate::weights::Weights;
use rig::Bone;

const NAME: &str = "mount";

/// The speed along +Z, in metres per second, at which the hooves of the mount's `walk` stand still.
pub const MOUNT_WALK_SPEED: f32 = 1.4;

/// The speed along +Z, in metres per second, at which the hooves of the mount's `run` stand still.
pub const MOUNT_RUN_SPEED: f32 = 7.0;

/// Builds the mount: a saddled, winged horse, 1.5 m at the withers, that faces +Z.
///
/// The figure rides with its origin on the joint `saddle`. The clips `idle`, `walk`, `run` and
/// `fly` loop on the spot. The joints `tail_1` to `tail_5` suit spring bones. As with the
/// [figure](crate::model), build it once and share it.
///
/// # Errors
/// Only if the engine's own checks refuse the generated data.
pub fn mount() -> Result<Model, AssetError> {
    let mut skeleton = SkeletonBuilder::new();
    for &bone in Bone::all() {
        skeleton.joint(bone.name(), bone.parent().map(Bone::index), transform(bone.rest()));
    }
    let skeleton = skeleton.build().expect("the rig lists parents first");
    let clips: Vec<_> = motion::all().map(|motion| motion.bake(&skeleton)).collect();

    let mut builder = ModelBuilder::new(NAME, skeleton);
    let slot = |bone: &Bone| (bone.index(), Affine3A::from_translation(-bone.place()));
    let first_slot = builder.skin(&Bone::all().iter().map(slot).collect::<Vec<_>>());
    let mesh = builder.mesh(mesh()?);
    let material = builder.material(Material::colored(Vec3::ONE).with_roughness(0.62));
    builder.skinned_part(NAME, Bone::Root.index(), first_slot, mesh, material);
    for clip in clips {
        builder.clip(clip);
    }
    builder.build()
}

/// The mesh, while pieces are added to it.
struct Pieces {
    mesh: MeshData,
    influences: Influences,
}

impl Pieces {
    fn weigh(&mut self, weights: Weights<Bone>) {
        self.influences.push_vertex(weights.iter().map(|(bone, it)| (bone.index() as u16, *it)));
    }

    /// Adds a tube, given on the left, to one side.
    fn add(
        &mut self,
        side: Side,
        sides: usize,
        rings: &[Ring],
        weigh: impl Fn(Vec3) -> Weights<Bone>,
    ) {
        let first = self.mesh.positions.len();
        let rings: Vec<_> = rings.iter().map(|ring| ring.on(side)).collect();
        add_tube(&mut self.mesh, sides, &rings);
        for vertex in first..self.mesh.positions.len() {
            self.weigh(weigh(self.mesh.positions[vertex]));
        }
    }
}

fn mesh() -> Result<Mesh, AssetError> {
    let Geometry { mesh, colors } =
        dressed("mount", &body::clay(), &body::detail(), coat::layers());
    let mut data = MeshData::new(mesh.positions, mesh.indices);
    (data.normals, data.colors) = (mesh.normals, colors);
    let mut pieces = Pieces { mesh: data, influences: Influences::new() };
    mesh.bases.into_iter().for_each(|base| pieces.weigh(weights::of_body(base)));
    trappings::add(&mut pieces);
    Side::BOTH.into_iter().for_each(|side| wing::add(&mut pieces, side));
    pieces.mesh.influences = Some(pieces.influences);
    pieces.mesh.build()
}

/// The head's own frame: it hangs along -Y from the poll, with the face toward +Z.
fn head_frame() -> Frame {
    Frame::at(Vec3::new(0.0, 1.97, 1.02)).turned(crate::rotation::pitch(-46.0))
}
