//! What all of the passes know about a frame.

use crate::{LandscapeSettings, Quality, land::Land};
use bunraku::{
    gpu::Device,
    math::{DVec2, DVec3, Mat4, Vec3Swizzles},
    prelude::*,
    render::{FrameTargets, Viewpoint},
};

/// What a [`Quality`] stands for.
#[derive(Clone, Copy)]
pub(super) struct Detail {
    /// Along a side of one of a ring's blocks. It is even.
    pub(super) block_cells: i32,
    /// Whether the ground is lit for each vertex, by the sun and the lamps alone.
    is_matte: bool,
    pub(super) casts_shadows: bool,
    /// The mist is marched for one in this many pixels each way.
    pub(super) mist_shrink: u32,
    pub(super) mist_steps: u32,
    /// The metres within which no leaf is left out, and beyond which all are.
    pub(super) leaf_reach: [f32; 2],
    /// Of the stars and the drifting leaves.
    pub(super) share: f32,
}

const LOW: Detail = Detail {
    block_cells: 4,
    is_matte: true,
    casts_shadows: false,
    mist_shrink: 6,
    mist_steps: 4,
    leaf_reach: [3.5, 13.0],
    share: 0.3,
};
const MEDIUM: Detail = Detail {
    block_cells: 6,
    is_matte: false,
    casts_shadows: false,
    mist_shrink: 4,
    mist_steps: 6,
    leaf_reach: [6.0, 24.0],
    share: 0.6,
};
const HIGH: Detail = Detail {
    block_cells: 8,
    is_matte: false,
    casts_shadows: true,
    mist_shrink: 3,
    mist_steps: 10,
    leaf_reach: [10.0, 36.0],
    share: 1.0,
};

pub(super) struct View<'a> {
    pub(super) game: &'a Context,
    pub(super) land: &'a Land,
    pub(super) camera: Viewpoint,
    pub(super) detail: Detail,
    pub(super) is_software: bool,
    /// The picture's height in pixels.
    pub(super) height: f32,
    /// A row for the plane of each of the picture's sides, facing inward.
    sides: Mat4,
    forward: Vec3,
}

impl<'a> View<'a> {
    pub(super) fn new(
        game: &'a Context,
        land: &'a Land,
        targets: &FrameTargets,
        device: &Device,
    ) -> Self {
        let (camera, is_software) = (targets.viewpoint, device.info().is_software);
        let detail = match game.settings.get::<LandscapeSettings>().quality {
            Quality::Auto if is_software => LOW,
            Quality::Low => LOW,
            Quality::Medium => MEDIUM,
            Quality::High | Quality::Auto => HIGH,
        };
        let [width, height] = targets.depth.size();
        let clip_from_world = camera.clip_from_world(width as f32 / height as f32);
        let [x, y, _, w] = [0, 1, 2, 3].map(|row| clip_from_world.row(row));
        let sides = Mat4::from_cols(w + x, w - x, w + y, w - y).transpose();
        let forward = camera.forward();
        Self { game, land, camera, detail, is_software, height: height as f32, sides, forward }
    }

    /// Matte shading knows no spot lights, so one of those brings the full shading back.
    pub(super) fn is_fully_lit(&self) -> bool {
        let has_spots =
            || self.game.world.query::<&SpotLight>().iter().any(|it| it.intensity > 0.0);
        !self.detail.is_matte || has_spots()
    }

    /// The camera's X and Z.
    pub(super) fn place(&self) -> DVec2 {
        self.camera.position.xz()
    }

    /// A point as shaders take it.
    pub(super) fn relative(&self, point: DVec3) -> Vec3 {
        (point - self.camera.position).as_vec3()
    }

    /// Whether an upright box, relative to the camera, may reach into the picture.
    #[inline]
    pub(super) fn may_see(&self, center: Vec3, half_size: Vec3) -> bool {
        let inward = self.sides * center.extend(1.0) + self.sides.abs() * half_size.extend(0.0);
        inward.cmpge(Vec4::ZERO).all()
            && self.forward.dot(center) + self.forward.abs().dot(half_size) >= 0.0
    }
}

/// Where `place` lies in a pattern that repeats, from 0 to `period`.
pub(super) fn wrapped(place: DVec2, period: f64) -> Vec2 {
    place.rem_euclid(DVec2::splat(period)).as_vec2()
}
