//! A model's clips and meshes, in the form that crowds draw.

use crate::{CrowdError, recipe::Recipe};

pub(crate) struct Bake;

impl Bake {
    pub(crate) fn new(_recipe: &Recipe) -> Result<Self, CrowdError> {
        Ok(Self)
    }
}
