//! Where crowds change level.

use bunraku::{Field, Section};

/// One thread draws a whole piece of an impostor, which stops paying past this size.
const MAX_SIZE: f32 = 96.0;

/// The settings `crowd_detail.*`. With `meshes.lod_error` at 0, every member is a full mesh.
///
/// A member's size is the diagonal of its model.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct CrowdDetailSettings {
    /// The error that a simplified mesh stays under, as a share of `meshes.lod_error`.
    pub mesh_error: f32,
    /// Members under this many pixels are impostors.
    pub impostor_size: f32,
    /// Members under this many shadow texels cast their shadows as impostors.
    pub shadow_impostor_size: f32,
    /// Members under this many pixels are specks.
    pub speck_size: f32,
    /// Members under this many shadow texels cast their shadows as specks.
    pub shadow_speck_size: f32,
    /// Leaves out the members that lie behind the scene, or behind the nearest members.
    pub occlusion: bool,
}

impl Default for CrowdDetailSettings {
    fn default() -> Self {
        Self {
            mesh_error: 0.75,
            impostor_size: 48.0,
            shadow_impostor_size: 96.0,
            speck_size: 3.0,
            shadow_speck_size: 14.0,
            occlusion: true,
        }
    }
}

impl Section for CrowdDetailSettings {
    const NAME: &str = "crowd_detail";

    fn fields(&mut self) -> Vec<Field<'_>> {
        vec![
            Field::number("mesh_error", &mut self.mesh_error, 0.0..=16.0)
                .about("The error of simplified meshes, as a share of meshes.lod_error"),
            Field::number("impostor_size", &mut self.impostor_size, 0.0..=MAX_SIZE)
                .unit("pixels")
                .about("Smaller members are impostors"),
            Field::number("shadow_impostor_size", &mut self.shadow_impostor_size, 0.0..=MAX_SIZE)
                .unit("texels")
                .about("Smaller members cast their shadows as impostors"),
            Field::number("speck_size", &mut self.speck_size, 0.0..=MAX_SIZE)
                .unit("pixels")
                .about("Smaller members are specks"),
            Field::number("shadow_speck_size", &mut self.shadow_speck_size, 0.0..=MAX_SIZE)
                .unit("texels")
                .about("Smaller members cast their shadows as specks"),
            Field::toggle("occlusion", &mut self.occlusion)
                .about("Leaves out members that lie behind the scene or the nearest members"),
        ]
    }
}
