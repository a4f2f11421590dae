//! Giving a model the materials of another.

use super::{Model, origin::Step};
use crate::Material;

impl Model {
    /// Replaces each material that has a name with the one of that name in `source`, if there is
    /// one. The two models then share those images and their draws.
    #[must_use]
    pub fn with_materials_from(self, source: &Model) -> Self {
        self.with_materials(&source.materials)
    }

    pub(super) fn with_materials(mut self, materials: &[Material]) -> Self {
        self.history.note(|| Step::Materials(materials.to_vec()));
        for material in self.materials.iter_mut().filter(|it| !it.name.is_empty()) {
            if let Some(shared) = materials.iter().find(|it| it.name == material.name) {
                material.clone_from(shared);
            }
        }
        self
    }
}
