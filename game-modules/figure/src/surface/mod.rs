//! From a solid to a closed, even triangle mesh, with regions cut out of it and raised.

mod cut;
mod detail;
mod emboss;
mod extract;
mod remesh;
mod topology;

pub(crate) use cut::Region;
pub(crate) use detail::Detail;
pub(crate) use emboss::{Embossed, emboss};
pub(crate) use topology::Surface;

use crate::sculpt::Clay;

impl Surface {
    /// Meshes clay that is symmetric about x = 0.
    pub(crate) fn of(clay: &Clay, detail: &Detail) -> Self {
        let mut half = extract::left_half(clay, detail);
        remesh::even_out(&mut half, clay, detail);
        half.mirrored()
    }
}
