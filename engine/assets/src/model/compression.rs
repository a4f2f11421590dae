//! Making a model's clips smaller.

use super::{Model, origin::Step};
use bunraku_anim::{ClipCompressor, Compression};
use rayon::prelude::*;

impl Model {
    /// Compresses every clip, so that no vertex of any part strays farther than `compression`
    /// allows. Call it after borrowing any clips: they are then measured on this model's skin.
    #[must_use]
    pub fn with_compressed_clips(mut self, compression: Compression) -> Self {
        self.history.note(|| Step::Compression(compression));
        let mut compressor = ClipCompressor::new(&self.skeleton, compression);
        for part in &self.parts {
            let mesh = self.meshes[part.mesh].bind_mesh();
            compressor = compressor.with_mesh(&self.skin, &mesh, part.binding);
        }
        let clips = self.clips.par_iter().map(|clip| compressor.clip(clip)).collect();
        Self { clips, ..self }
    }
}
