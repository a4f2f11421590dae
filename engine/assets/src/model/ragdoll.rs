//! A model's ragdoll.

use super::Model;
use bunraku_anim::humanoid::Humanoid;
use bunraku_anim::ragdoll::RagdollRig;
use bunraku_anim::retarget::{RetargetError, Rig};

impl Model {
    /// The parts of a humanoid's ragdoll, shaped after its skinned meshes. This takes milliseconds,
    /// so share the result.
    ///
    /// # Errors
    /// If no built-in scheme finds a whole humanoid; [`RagdollRig::new`] takes any other mapping.
    pub fn ragdoll_rig(&self) -> Result<RagdollRig, RetargetError> {
        let rig = Rig::new(&self.skeleton, Humanoid::detect(&self.skeleton))?;
        let points = self.parts.iter().filter_map(|part| self.skin_points(part)).flatten();
        Ok(RagdollRig::new(&rig.with_bind_pose(&self.skin), points))
    }
}
