//! Giving a model the materials of another.

use super::Model;

impl Model {
    /// Replaces each material that has a name with the one of that name in `source`, if there is
    /// one. The two models then share those images and their draws.
    #[must_use]
    pub fn with_materials_from(mut self, source: &Model) -> Self {
        for material in self.materials.iter_mut().filter(|it| !it.name.is_empty()) {
            if let Some(shared) = source.materials.iter().find(|it| it.name == material.name) {
                material.clone_from(shared);
            }
        }
        self
    }
}
