//! The uniform block that every shader may read.

use crate::{
    FrameInput, ShadowFilter,
    camera::split,
    layout::shader_struct,
    passes::{
        shadows::{Cascade, Cascades, MAX_CASCADES},
        spots::Spots,
    },
    sky::Daylight,
};
use glam::{Mat4, Vec2, Vec3, Vec4};

shader_struct! {
    struct Frame as "Frame" in bunraku_shaders::render::SKY_FRAG, tested by frame_matches {
        clip_from_world: [Mat4; 1 + MAX_CASCADES],
        world_from_clip: Mat4,
        camera_high: Vec3,
        time: f32,
        camera_low: Vec3,
        exposure: f32,
        camera_forward: Vec3,
        perspective: f32,
        size: Vec2,
        inverse_size: Vec2,
        sun_direction: Vec3,
        cascade_count: u32,
        sun_color: Vec3,
        shadow_map_size: f32,
        sun_right: Vec3,
        max_shadow_depth: f32,
        sun_up: Vec3,
        light_count: u32,
        cascades: [Cascade; MAX_CASCADES],
        sky_harmonics: [Vec4; 9],
        sky_last_mip: f32,
        sky_intensity: f32,
        haze_density: f32,
        wide_shadow_filter: u32,
        spot_count: u32,
        spot_map_size: f32,
        padding: Vec2,
    }
}

impl Frame {
    pub(crate) fn new(
        input: &FrameInput<'_>,
        size: Vec2,
        daylight: &Daylight,
        cascades: &Cascades,
        light_count: u32,
        spots: &Spots,
    ) -> Self {
        let FrameInput { viewpoint, settings, .. } = input;
        let mut clip_from_world = [viewpoint.clip_from_world(size.x / size.y); 1 + MAX_CASCADES];
        clip_from_world[1..].copy_from_slice(&cascades.clip_from_world);
        let (camera_high, camera_low) = split(viewpoint.position);
        let haze = settings.sky.haze_distance;
        Self {
            clip_from_world,
            world_from_clip: clip_from_world[0].as_dmat4().inverse().as_mat4(),
            camera_high,
            time: input.time,
            camera_low,
            exposure: settings.post.exposure.exp2(),
            camera_forward: viewpoint.forward(),
            perspective: f32::from(viewpoint.projection.is_perspective()),
            size,
            inverse_size: size.recip(),
            sun_direction: daylight.sun_direction,
            cascade_count: cascades.count as u32,
            sun_color: daylight.sun_color,
            shadow_map_size: cascades.size as f32,
            sun_right: cascades.right,
            max_shadow_depth: cascades.max_depth,
            sun_up: cascades.up,
            light_count,
            cascades: cascades.lookups,
            sky_harmonics: daylight.harmonics.map(|color| color.extend(0.0)),
            sky_last_mip: daylight.last_mip as f32,
            sky_intensity: daylight.map_scale,
            haze_density: if haze > 0.0 { haze.recip() } else { 0.0 },
            wide_shadow_filter: u32::from(settings.shadows.filter == ShadowFilter::Wide),
            spot_count: spots.count(),
            spot_map_size: spots.map_size as f32,
            padding: Vec2::ZERO,
        }
    }

    /// The block for drawing the shadows of spot lights, whose maps take the cascades' places.
    /// Shaders that cast the sun's shadows then cast theirs unchanged.
    pub(crate) fn for_spots(mut self, views: &[Mat4]) -> Self {
        self.clip_from_world[1..=views.len()].copy_from_slice(views);
        for (cascade, view) in self.cascades.iter_mut().zip(views) {
            cascade.texel_size = 2.0 / (self.spot_map_size * view.row(0).truncate().length());
        }
        let (cascade_count, shadow_map_size) = (views.len() as u32, self.spot_map_size);
        Self { cascade_count, shadow_map_size, max_shadow_depth: f32::MAX, ..self }
    }
}
