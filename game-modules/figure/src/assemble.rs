//! Puts the rig, the mesh and the motions together as the engine's [`Model`].

use bunraku::anim::{Influences, Skeleton, SkeletonBuilder, SkinningMethod, Transform};
use bunraku::assets::{AssetError, Material, Mesh, MeshData, Model, ModelBuilder};
use bunraku::math::{Affine3A, Vec3};

use crate::bake::Motion;
use crate::geometry::{Geometry, geometry};
use crate::kept::kept;
use crate::motion;
use crate::props::Prop;
use crate::rig::{Frame, Joint};
use crate::weights::WeightField;

const NAME: &str = "figure";

/// Builds the figure: 1.8 m tall, +Y up, facing +Z, with its soles at y = 0.
///
/// It is one closed surface with vertex colours and one material, skinned by dual quaternions.
/// Its clips play on the spot, and every gait starts as the left foot lands.
/// Building is too slow to repeat during play and always gives the same result: share the model.
/// A later call in the same process copies the first one's.
///
/// # Errors
/// Only if the engine's own checks refuse the generated data.
pub fn model() -> Result<Model, AssetError> {
    model_with(&[])
}

/// Builds the [figure](model) with props at their sockets, each a rigid part with the prop's
/// [name](Prop::name). A prop that is listed twice is added once.
///
/// # Errors
/// Only if the engine's own checks refuse the generated data.
pub fn model_with(props: &[Prop]) -> Result<Model, AssetError> {
    kept(NAME, props, || {
        Assembly::new(NAME, skinned(geometry()).build()?, motion::all()).finish(props)
    })
}

/// A body with its clips, to which more parts may be added.
pub(crate) struct Assembly {
    pub(crate) builder: ModelBuilder,
    /// Of the skin, in which a joint's index is its slot.
    pub(crate) first_slot: usize,
}

impl Assembly {
    pub(crate) fn new(name: &str, body: Mesh, motions: impl Iterator<Item = Motion>) -> Self {
        let skeleton = skeleton();
        let mut builder = ModelBuilder::new(name, skeleton.clone());
        let first_slot = builder.skin(&inverse_binds());
        let mesh = builder.mesh(body);
        let material = builder.material(Material::colored(Vec3::ONE).with_roughness(0.68));
        builder.skinned_part(NAME, Joint::Root.index(), first_slot, mesh, material);
        builder.skinning_method(SkinningMethod::DualQuaternion);
        for motion in motions {
            builder.clip(motion.bake(&skeleton));
        }
        Self { builder, first_slot }
    }

    pub(crate) fn finish(self, props: &[Prop]) -> Result<Model, AssetError> {
        let mut builder = self.builder;
        for prop in Prop::ALL.iter().filter(|prop| props.contains(prop)) {
            let (joint, place) = prop.socket().place();
            let mesh = builder.mesh(prop.mesh(place)?);
            let material = builder.material(prop.material());
            builder.rigid_part(prop.name(), joint.index(), mesh, material);
        }
        builder.build()
    }
}

/// The figure's skeleton with no mesh, and loops to retarget: `idle`, `walk`, `run`, `crouch_idle`,
/// `sit`, `waving`, `ready`, `kneel_both`, `lie_face_up` and `lie_face_down`. It is quick to build.
///
/// # Errors
/// Only if the engine's own checks refuse the generated data.
pub fn postures() -> Result<Model, AssetError> {
    let skeleton = skeleton();
    let mut builder = ModelBuilder::new("postures", skeleton.clone());
    for motion in motion::postures() {
        builder.clip(motion.bake(&skeleton));
    }
    builder.build()
}

pub(crate) fn transform(frame: Frame) -> Transform {
    Transform::from_translation(frame.origin).with_rotation(frame.rotation)
}

fn skeleton() -> Skeleton {
    let mut builder = SkeletonBuilder::new();
    for joint in Joint::all() {
        builder.joint(joint.name(), joint.parent().map(Joint::index), transform(joint.rest()));
    }
    builder.build().expect("the rig lists parents first")
}

/// A slot for every joint, so that a joint's index is its slot.
fn inverse_binds() -> Vec<(usize, Affine3A)> {
    let slot = |joint: Joint| (joint.index(), transform(joint.bind()).to_affine().inverse());
    Joint::all().into_iter().map(slot).collect()
}

pub(crate) fn skinned(Geometry { mesh, colors }: Geometry) -> MeshData {
    let field = WeightField::new();
    let mut influences = Influences::new();
    for &base in &mesh.bases {
        let weights = field.at(base).into_iter();
        influences.push_vertex(weights.map(|(joint, weight)| (joint.index() as u16, weight)));
    }
    let mut data = MeshData::new(mesh.positions, mesh.indices);
    data.normals = mesh.normals;
    data.colors = colors;
    data.influences = Some(influences);
    data
}
