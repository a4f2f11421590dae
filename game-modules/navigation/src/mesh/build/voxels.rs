//! Finds the floor by turning the level into voxels, through rerecast.
//!
//! The crate counts in 8 and 16 bits and does not check, so its limits are checked here. It gets
//! coordinates in voxels, in which its cuts between cells are exact.

use super::NavMeshBuilder;
use super::floor::{Cell, Floor, NONE};
use crate::NavError;
use bunraku::math::{DVec3, Vec3, Vec3Swizzles};
use rerecast::{Aabb3d, AreaType, CompactHeightfield, Heightfield, HeightfieldBuilder};
use std::{iter::successors, panic::catch_unwind};

/// The agent's height in voxels.
const HEADROOM: u16 = 200;
const LONGEST_SIDE: f64 = 65_000.0;
const MOST_COLUMNS: f64 = (1 << 23) as f64;
/// The most cells that all triangles together may cover.
const MOST_WORK: f64 = (1 << 26) as f64;
const MOST_FLOORS: usize = 60;

/// The box of voxels.
pub(super) struct Space {
    pub(super) origin: DVec3,
    /// The size of one, in metres.
    pub(super) voxel: DVec3,
    counts: DVec3,
}

impl Space {
    pub(super) fn around(level: &NavMeshBuilder) -> Result<Self, NavError> {
        let corners = || level.triangles.iter().flatten().copied();
        let mut low = corners().fold(Vec3::INFINITY, Vec3::min);
        let mut high = corners().fold(Vec3::NEG_INFINITY, Vec3::max);
        if let Some([a, b]) = level.bounds {
            (low, high) = (low.max(a.min(b)), high.min(a.max(b)));
        }
        if low.cmpgt(high).any() {
            return Err(NavError::NoFloor);
        }
        let cell = f64::from(level.cell());
        let voxel = DVec3::new(cell, f64::from(level.height) / f64::from(HEADROOM), cell);
        // Half a voxel off, so that faces at round coordinates do not lie between two voxels.
        let origin = low.as_dvec3() - voxel * 0.5;
        let counts = ((high.as_dvec3() - origin) / voxel).floor() + 1.0;
        let size = high - low;
        if counts.y > LONGEST_SIDE {
            return Err(NavError::TooLarge(format!(
                "the level is {} m high, over 325 times the agent; crop it with `within`",
                size.y
            )));
        }
        if counts.x * counts.z > MOST_COLUMNS || counts.max_element() > LONGEST_SIDE {
            return Err(NavError::TooLarge(format!(
                "{} m by {} m is {} by {} cells, and the most are {MOST_COLUMNS} in all and \
                 {LONGEST_SIDE} a side; raise `cell_size`, or crop the level with `within`",
                size.x, size.z, counts.x, counts.z
            )));
        }
        Ok(Self { origin, voxel, counts })
    }

    fn place(&self, triangle: &[Vec3; 3]) -> [DVec3; 3] {
        triangle.map(|corner| (corner.as_dvec3() - self.origin) / self.voxel)
    }

    /// About how many cells a triangle covers.
    fn work(&self, triangle: &[Vec3; 3]) -> f64 {
        let [a, b, c] = self.place(triangle).map(|corner| corner.xz());
        let crop =
            |point: bunraku::math::DVec2| point.max(Default::default()).min(self.counts.xz());
        let size = crop(a.max(b).max(c)) - crop(a.min(b).min(c));
        ((b - a).perp_dot(c - a).abs() / 2.0).min(size.x * size.y) + size.x + size.y
    }
}

pub(super) fn find_floor(level: &NavMeshBuilder, space: &Space) -> Result<Floor, NavError> {
    let work: f64 = level.triangles.iter().map(|triangle| space.work(triangle)).sum();
    if work > MOST_WORK {
        return Err(NavError::TooLarge(format!(
            "the level's triangles cover {work:.0} cells, and the most is {MOST_WORK}; raise \
             `cell_size`, or give simpler triangles"
        )));
    }
    // A slope rises from cell to cell as stairs do.
    let rise = space.voxel.x * libm::tan(level.slope.into()) + space.voxel.y;
    let climb = (rise.max(level.step.into()) / space.voxel.y).ceil() as u16;
    let climb = climb.min(HEADROOM / 2);
    let work = || {
        let mut field = rasterize(level, space, climb)?;
        field.filter_low_hanging_walkable_obstacles(climb);
        field.filter_walkable_low_height_spans(HEADROOM);
        check_floors(&field)?;
        Ok(link(&field.into_compact(HEADROOM, climb).map_err(refusal)?))
    };
    catch_unwind(work).unwrap_or_else(|_| Err(refusal("it panicked")))
}

fn refusal(reason: impl std::fmt::Display) -> NavError {
    NavError::Invalid(format!("the voxelizer failed ({reason}); try another `cell_size`"))
}

fn rasterize(level: &NavMeshBuilder, space: &Space, climb: u16) -> Result<Heightfield, NavError> {
    let aabb = Aabb3d { min: [0.0; 3].into(), max: space.counts.as_vec3().to_array().into() };
    let builder = HeightfieldBuilder { aabb, cell_size: 1.0, cell_height: 1.0 };
    let mut field = builder.build().map_err(refusal)?;
    let least_upness = libm::cos(level.slope.into()) - 1e-6;
    for triangle in &level.triangles {
        let [a, b, c] = triangle.map(|corner| corner.as_dvec3());
        let Some(normal) = (b - a).cross(c - a).try_normalize() else { continue };
        let is_floor = normal.y >= least_upness;
        let area = if is_floor { AreaType::DEFAULT_WALKABLE } else { AreaType::NOT_WALKABLE };
        let corners = space.place(triangle).map(|corner| corner.as_vec3().to_array().into());
        field.rasterize_triangle(corners, area, climb).map_err(refusal)?;
    }
    Ok(field)
}

fn check_floors(field: &Heightfield) -> Result<(), NavError> {
    let floors = |lowest: &Option<_>| {
        let spans = successors(*lowest, |key| field.span(*key).next);
        spans.filter(|key| field.span(*key).area.is_walkable()).count()
    };
    match field.spans.iter().map(floors).max() {
        Some(count) if count > MOST_FLOORS => Err(NavError::TooLarge(format!(
            "{count} floors lie above one another, and the most is {MOST_FLOORS}; crop the level \
             with `within`"
        ))),
        _ => Ok(()),
    }
}

fn link(field: &CompactHeightfield) -> Floor {
    let mut cells = Vec::with_capacity(field.spans.len());
    for (z, x) in (0..field.height).flat_map(|z| (0..field.width).map(move |x| (z, x))) {
        for span in &field.spans[field.cell_at(x, z).index_range()] {
            let links = [0, 1, 2, 3].map(|direction| match span.con(direction) {
                Some(layer) => field.con_indices(x.into(), z.into(), direction, layer).2 as u32,
                None => NONE,
            });
            cells.push(Cell { x, z, height: span.y, is_clear: true, links });
        }
    }
    Floor { cells }
}
