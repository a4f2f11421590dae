//! A model's legs, for foot placement.

use super::Model;
use bunraku_anim::humanoid::Humanoid;
use bunraku_anim::ik::{IkError, Legs};

impl Model {
    /// The legs of a humanoid, with their soles measured on its meshes. This takes milliseconds,
    /// so share the result.
    ///
    /// # Errors
    /// If no built-in scheme finds two legs; [`Self::measure_soles`] takes those of any other rig.
    pub fn legs(&self) -> Result<Legs, IkError> {
        Ok(self
            .measure_soles(Legs::of_humanoid(&self.skeleton, &Humanoid::detect(&self.skeleton))?))
    }

    /// Measures the soles of legs of this model's skeleton on its meshes.
    pub fn measure_soles(&self, legs: Legs) -> Legs {
        let meshes = self.parts.iter().map(|it| (self.meshes[it.mesh].bind_mesh(), it.binding));
        legs.with_skin(&self.skeleton, &self.skin, meshes)
    }
}
