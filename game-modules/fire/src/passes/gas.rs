//! The sizes and strengths of a fire's two volumes: its flames, and the plume above them.

use super::{
    rows::{Stream, Volume},
    view::{Extent, View},
};
use crate::{Fire, FireSettings, phases::lives};
use bunraku::{anim::Aabb, math::UVec3, prelude::*};

/// The most cells along a side of a volume. The field is this wide and high.
pub(crate) const MAX_SIDE: u32 = 96;
/// As in `settle.comp` and `volume.glsl`.
pub(crate) const BRICK: u32 = 4;
const SLICES: f32 = 32.0;
/// A cell covers at least this many pixels.
const LEAST_CELL_PIXELS: f32 = 3.0;
/// A parcel's least radius in cells, below which the grid would show.
const LEAST_RADIUS: f32 = 1.5;
/// The integral of a parcel's heat over a ball of radius 1.
const PARCEL_VOLUME: f32 = 0.957;

/// One kind of gas from one fire.
pub(crate) struct Gas {
    is_plume: bool,
    /// Seconds.
    pub(crate) life: f32,
    /// Metres: how far it rises, the size of its eddies, and a parcel's radius.
    rise: f32,
    grain: f32,
    radius: f32,
    /// The mean heat above the faces.
    richness: f32,
    /// Optical thickness across `grain`.
    thickness: f32,
    /// A ray's step, as a share of `grain`.
    stride: f32,
    parcels: u32,
    cells: u32,
}

impl Gas {
    pub(crate) fn flames(fire: &Fire, settings: &FireSettings) -> Self {
        Self {
            is_plume: false,
            life: lives(fire.height)[0],
            rise: fire.height,
            grain: fire.height,
            radius: 0.08 * fire.height,
            richness: 1.6,
            thickness: 5.0,
            stride: 0.05,
            parcels: settings.parcels.clamp(200, 20_000),
            cells: settings.cells.max(4000),
        }
    }

    /// `None` with neither smoke nor haze.
    pub(crate) fn plume(fire: &Fire, settings: &FireSettings) -> Option<Self> {
        let (flames, smoke) = (Self::flames(fire, settings), fire.smoke * settings.smoke);
        (smoke > 0.0 || settings.haze > 0.0).then(|| Self {
            is_plume: true,
            life: lives(fire.height)[1],
            rise: 2.8 * flames.rise,
            grain: 2.0 * flames.grain,
            radius: 3.3 * flames.radius,
            richness: 2.0,
            thickness: 12.0 * smoke.max(0.0),
            stride: 0.15,
            parcels: flames.parcels / 10,
            cells: (flames.cells / 12).max(4000),
        })
    }

    /// Where gas from faces within `swept` can get to, by the motions of `carry.comp`.
    pub(crate) fn reach(&self, swept: Aabb, settings: &FireSettings) -> Aabb {
        let stray = self.radius + self.rise * (0.05 + 0.2 * settings.turbulence);
        let end = Vec3::Y * self.rise + settings.wind * self.life;
        let margin = 1.5 * self.radius + 0.06 * self.rise * settings.turbulence;
        let (low, high) = (swept.min - margin, swept.max + margin);
        Aabb { min: low.min(swept.min + end - stray), max: high.max(swept.max + end + stray) }
    }

    /// Lays a grid over `reach`. `footprint` is in square metres, for a margin. `None` out of view.
    pub(crate) fn volume(
        &self,
        reach: Aabb,
        footprint: impl Fn(f32) -> f32,
        view: &View,
        settings: &FireSettings,
    ) -> Option<(Volume, Extent)> {
        let finest = LEAST_CELL_PIXELS * view.pixel_at(view.extent(reach)?.near);
        let (cell, size) = self.grid(reach.size(), finest.max(self.radius / LEAST_RADIUS));
        let corner = reach.center() - size.as_vec3() * cell / 2.0;
        let extent = view.extent(Aabb { min: corner, max: corner + size.as_vec3() * cell })?;

        // Wider parcels hold the same heat as a sheet of narrow ones would.
        let radius = self.radius.max(LEAST_RADIUS * cell);
        let filled = footprint((radius * self.radius).sqrt()) * self.rise;
        let noise_scale = 1.0 / (6.0 * self.grain);
        let volume = Volume {
            corner,
            cell,
            size,
            noise_scale,
            drift: settings.wind * self.life,
            rise: self.rise,
            radius,
            weight: self.richness * filled / (self.parcels as f32 * PARCEL_VOLUME * radius.powi(3)),
            near: extent.near,
            slice: (extent.far - extent.near) / SLICES,
            step: (self.stride * self.grain).max(0.6 * cell) * settings.step.clamp(0.05, 8.0),
            extinction: self.thickness / self.grain,
            haze: if self.is_plume { 0.05 * settings.haze } else { 0.0 },
            turbulence: settings.turbulence,
            sheath: (0.13 * self.grain).max(1.4 * cell),
            warp: (0.06 * self.grain / cell).min(1.0),
            is_plume: self.is_plume.into(),
            ..Volume::default()
        };
        Some((volume, extent))
    }

    /// The finest cell from `finest` on that the budget allows, and the cells along each side.
    fn grid(&self, sides: Vec3, finest: f32) -> (f32, UVec3) {
        // A wall of empty cells stands on each side.
        const WALLS: f32 = 2.0;
        let cell = finest
            .max(sides.max_element() / (MAX_SIDE as f32 - WALLS))
            .max((sides.element_product() / self.cells as f32).cbrt());
        let bricks = ((sides / cell + WALLS) / BRICK as f32).ceil().as_uvec3();
        (cell, (bricks * BRICK).min(UVec3::splat(MAX_SIDE)))
    }

    /// `lives` have passed in the flames, and in the plume.
    pub(crate) fn stream(&self, wake: Stream, lives: [f64; 2]) -> Stream {
        flow(wake, self.parcels, self.life, lives[usize::from(self.is_plume)])
    }
}

/// A stream of `count` things from the emitter that `wake` describes.
pub(crate) fn flow(wake: Stream, count: u32, life: f32, lives: f64) -> Stream {
    Stream { count, life, clock: lives.rem_euclid(256.0) as f32, ..wake }
}
