//! What a file holds besides the model that was read from it.

use super::Model;

#[derive(Clone, Debug, Default)]
pub(crate) struct Contents {
    pub(crate) scenes: Vec<String>,
    pub(crate) scene: Option<usize>,
    pub(crate) extensions: Vec<String>,
}

impl Model {
    /// The names of all scenes of a glTF file. [`load`](Self::load) says how to choose one.
    pub fn scenes(&self) -> &[String] {
        &self.contents.scenes
    }

    /// Which of the [`scenes`](Self::scenes) this is, if there are any.
    pub fn scene(&self) -> Option<usize> {
        self.contents.scene
    }

    /// The extensions of a glTF file that were read. Any others are among the warnings.
    pub fn extensions(&self) -> &[String] {
        &self.contents.extensions
    }
}
