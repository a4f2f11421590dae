//! The structs that the shaders read. Their fields are explained there.

use bunraku::math::{Affine3A, Mat4, UVec2, UVec3, Vec2, Vec3, Vec4};

macro_rules! rows {
    ($($(#[$meta:meta])* $name:ident { $($field:ident: $kind:ty),* $(,)? })*) => {$(
        $(#[$meta])*
        #[repr(C)]
        #[derive(Clone, Copy, Default, bytemuck::Pod, bytemuck::Zeroable)]
        pub(crate) struct $name {
            $(pub(crate) $field: $kind,)*
        }
    )*};
}

rows! {
    /// In `burn.glsl`.
    Burn {
        black_body: [Vec4; 4],
        tiles: UVec2, first_tile: UVec2,
        covered_across: u32, tile_rays: u32, ray_pixels: u32, skips: u32,
    }

    /// In `volume.glsl`.
    Volume {
        corner: Vec3, cell: f32,
        size: UVec3, first_cell: u32,
        noise_offset: Vec3, noise_scale: f32,
        drift: Vec3, rise: f32,
        middle: Vec3, radius: f32,
        firelight: Vec3, weight: f32,
        near: f32, slice: f32, step: f32, first_layer: u32,
        kelvin: f32, extinction: f32, haze: f32, turbulence: f32,
        clock: f32, sheath: f32, warp: f32, is_plume: u32,
        sweep: Vec3, padding: f32,
    }

    /// In `births.glsl`.
    Stream {
        count: u32, clock: f32, life: f32, seed: u32,
        first_step: u32, first_pose: u32, step_count: u32, piece_count: u32,
        lag: f32, face_count: u32, padding: UVec2,
    }

    /// In `pieces.glsl`.
    Piece {
        from_world: [Vec4; 3],
        to_world: [Vec4; 3],
        size: UVec3, first_sample: u32,
        first_cell: UVec3, spacing: f32,
        cells: UVec3, padding: f32,
    }

    /// The constants of `sheathe.comp`.
    Sheathe { index: u32, first_piece: u32, intensity: f32 }

    /// The constants of `carry.comp`.
    Carry { stream: Stream, index: u32 }

    /// The constants of `tiles.vert`.
    Tiles { target_size: Vec2, side: f32, margin: f32 }

    /// The constants of `embers.vert`.
    Embers {
        stream: Stream,
        noise_offset: Vec3, noise_scale: f32,
        wind: Vec3, kelvin: f32,
        lift: f32, wander: f32, radius: f32, share: f32,
    }

    /// The constants of `glow.frag`.
    Glow { kelvin: f32, intensity: f32, clock: f32, grain: f32 }
}

/// As a `mat3x4`, which a point multiplies from the left.
pub(crate) fn columns(transform: Affine3A) -> [Vec4; 3] {
    let rows = Mat4::from(transform).transpose();
    [rows.x_axis, rows.y_axis, rows.z_axis]
}
