//! A whole model: skeleton, meshes, materials and clips.

mod borrowing;
mod builder;
mod check;
mod compression;
mod contents;
mod detail;
mod legs;
mod materials;
mod names;
mod origin;
mod props;
mod ragdoll;

pub use builder::ModelBuilder;
pub(crate) use contents::Contents;
pub(crate) use names::find_named;

use crate::error::{AssetError, contain_panic};
use crate::{Light, Material, Mesh, import};
use bunraku_anim::{
    Binding, Clip, Palette, Skeleton, SkeletonBuilder, Skin, SkinBounds, SkinningMethod, Transform,
};
use glam::Vec3;
use std::fmt;
use std::path::{Path, PathBuf};

/// Everything that one file or one [`ModelBuilder`] describes. It never changes, so any number
/// of characters and threads can share it.
#[derive(Clone)]
pub struct Model {
    name: String,
    file: Option<PathBuf>,
    history: origin::History,
    skeleton: Skeleton,
    skin: Skin,
    parts: Vec<Part>,
    meshes: Vec<Mesh>,
    materials: Vec<Material>,
    clips: Vec<Clip>,
    lights: Vec<Light>,
    skinning_method: SkinningMethod,
    bounds: SkinBounds,
    warnings: Vec<String>,
    contents: Contents,
}

/// One mesh with one material, placed on a joint.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Part {
    /// The name of its node. The primitives of one node share it.
    pub name: String,
    /// The joint of its node.
    pub joint: usize,
    /// An index into [`Model::meshes`].
    pub mesh: usize,
    /// An index into [`Model::materials`].
    pub material: usize,
    /// The slots of [`Model::skin`] that move it.
    pub binding: Binding,
    /// Where the weights of its mesh's morph targets start, in a pose's morph weights.
    pub first_morph_weight: usize,
}

impl Model {
    /// Reads a `.gltf`, `.glb`, `.fbx`, `.obj` or `.bvh` file and the files that it names. A URL
    /// is never fetched.
    ///
    /// A glTF file gives its default scene. `level.glb#Night` and `level.glb#1` give the scene of
    /// that name or index.
    pub fn load(path: impl AsRef<Path>) -> Result<Self, AssetError> {
        let loaded_as = path.as_ref().to_owned();
        let (path, scene) = import::file_and_scene(path.as_ref());
        let model = contain_panic("importer", || import::import(path, scene)?.build());
        let mut model = model.map_err(|error| error.in_file(path))?;
        (model.file, model.history.loaded_as) = (Some(path.to_owned()), Some(loaded_as));
        Ok(model)
    }

    /// Whether there is a file for [`Self::load`] at `path`, which may end in `#` and a scene.
    pub fn exists(path: impl AsRef<Path>) -> bool {
        import::file_and_scene(path.as_ref()).0.is_file()
    }

    /// A model of one joint that carries one mesh. Skin weights are ignored.
    pub fn from_mesh(name: impl Into<String>, mesh: Mesh, material: Material) -> Self {
        let name = name.into();
        let mut skeleton = SkeletonBuilder::new();
        let joint = skeleton.joint(name.clone(), None, Transform::IDENTITY);
        skeleton.morph_weights(&vec![0.0; mesh.morph_targets().len()]);
        let skeleton = skeleton.build().expect("one joint at the origin is a valid skeleton");
        let mut builder = ModelBuilder::new(name.clone(), skeleton);
        let (mesh, material) = (builder.mesh(mesh), builder.material(material));
        builder.rigid_part(name, joint, mesh, material);
        detail::fit_levels(&mut builder);
        builder.assemble()
    }

    /// The file's name without its extension, or the name given to the builder.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Every node of the scene is a joint, whether or not a skin uses it.
    pub fn skeleton(&self) -> &Skeleton {
        &self.skeleton
    }

    /// The slots of all skins and of all joints that carry rigid parts.
    pub fn skin(&self) -> &Skin {
        &self.skin
    }

    /// What there is to draw. A file that holds only clips has none.
    pub fn parts(&self) -> &[Part] {
        &self.parts
    }

    /// Parts may share them.
    pub fn meshes(&self) -> &[Mesh] {
        &self.meshes
    }

    /// Parts may share them.
    pub fn materials(&self) -> &[Material] {
        &self.materials
    }

    /// In the file's order.
    pub fn clips(&self) -> &[Clip] {
        &self.clips
    }

    /// They shine wherever an instance of the model is drawn.
    pub fn lights(&self) -> &[Light] {
        &self.lights
    }

    /// The method that the author chose in an FBX file; linear for other formats.
    pub fn skinning_method(&self) -> SkinningMethod {
        self.skinning_method
    }

    /// Bounds all parts, in any pose.
    pub fn bounds(&self) -> &SkinBounds {
        &self.bounds
    }

    /// What the importer repaired or left out.
    pub fn warnings(&self) -> &[String] {
        &self.warnings
    }

    /// Replaces `positions` with a part's morphed and skinned vertices, in model space.
    ///
    /// # Panics
    /// If there is no such part, or the palette or the weights are not this model's.
    pub fn deform_part(
        &self,
        part: usize,
        palette: &Palette,
        pose_morph_weights: &[f32],
        positions: &mut Vec<Vec3>,
    ) {
        let part = &self.parts[part];
        let mesh = self.meshes[part.mesh].bind_mesh();
        let weights = match mesh.morph_targets.len() {
            0 => &[],
            count => &pose_morph_weights[part.first_morph_weight..][..count],
        };
        bunraku_anim::deform(&mesh, part.binding, palette, weights, positions, None);
    }
}

impl fmt::Debug for Model {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Model")
            .field("name", &self.name)
            .field("joints", &self.skeleton.joint_count())
            .field("parts", &self.parts.len())
            .field("clips", &self.clips.len())
            .finish_non_exhaustive()
    }
}
