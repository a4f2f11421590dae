//! A cube map whose mips hold the sky as ever rougher surfaces reflect it.

use super::panorama::Panorama;
use crate::RenderError;
use bunraku_gpu::{self as gpu, ImageDesc, vk};
use bunraku_graph::FrameGraph;
use glam::{Quat, Vec3};
use half::f16;
use rayon::prelude::*;
use std::f32::consts::{PI, TAU};

const FORMAT: vk::Format = vk::Format::R16G16B16A16_SFLOAT;
/// The side of the last mip.
const SMALLEST_SIDE: u32 = 8;
/// As in `sky.glsl`: the roughness of the last mip.
const SKY_MAP_ROUGHNESS: f32 = 0.7;
const SAMPLES: usize = 40;
/// The golden ratio's fraction of a turn spreads any number of samples evenly.
const GOLDEN_ANGLE: f32 = TAU * 0.618_034;

/// One direction of a reflection lobe around +Z, read from the copy of the sky that is as blurred
/// as the gaps between the samples.
struct LobeSample {
    direction: Vec3,
    blur: usize,
}

pub(super) fn uniform(graph: &mut FrameGraph, color: Vec3) -> Result<gpu::Image, RenderError> {
    let map = graph.device().image("sky map", ImageDesc::new(FORMAT, [1, 1]).cube())?;
    write_mip(graph, &map, 0, |_| color);
    Ok(map)
}

/// Mip 0 shows `seen`, and the others reflect `ambient`.
pub(super) fn filtered(
    graph: &mut FrameGraph,
    seen: &Panorama,
    ambient: Panorama,
) -> Result<gpu::Image, RenderError> {
    let side = seen.width as u32 / 4;
    let last_mip = (side / SMALLEST_SIDE).ilog2();
    let desc = ImageDesc::new(FORMAT, [side, side]).cube().mips(last_mip + 1);
    let map = graph.device().image("sky map", desc)?;
    write_mip(graph, &map, 0, |toward| seen.sample(toward));

    let blurs: Vec<_> =
        std::iter::successors(Some(ambient), |it| (it.width > 8).then(|| it.halved())).collect();
    for mip in 1..=last_mip {
        let lobe = lobe(SKY_MAP_ROUGHNESS * mip as f32 / last_mip as f32, &blurs);
        write_mip(graph, &map, mip, |toward| reflection(toward, &lobe, &blurs));
    }
    Ok(map)
}

/// Samples of GGX for a surface that is seen head on.
fn lobe(roughness: f32, blurs: &[Panorama]) -> Vec<LobeSample> {
    let alpha2 = roughness.powi(4);
    let sample = |index: usize| {
        let share = (index as f32 + 0.5) / SAMPLES as f32;
        let cosine2 = (1.0 - share) / (1.0 + (alpha2 - 1.0) * share);
        let (sine, cosine) = (index as f32 * GOLDEN_ANGLE).sin_cos();
        let reach = 2.0 * (cosine2 * (1.0 - cosine2)).sqrt();
        let density = alpha2 / (4.0 * PI * (cosine2 * (alpha2 - 1.0) + 1.0).powi(2));
        let gap = (density * SAMPLES as f32).sqrt().recip();
        let blur = (gap * blurs[0].width as f32 / TAU).max(1.0).log2().round() as usize;
        let direction = Vec3::new(reach * cosine, reach * sine, 2.0 * cosine2 - 1.0);
        LobeSample { direction, blur: blur.min(blurs.len() - 1) }
    };
    (0..SAMPLES).map(sample).filter(|sample| sample.direction.z > 0.0).collect()
}

fn reflection(toward: Vec3, lobe: &[LobeSample], blurs: &[Panorama]) -> Vec3 {
    let turn = Quat::from_rotation_arc(Vec3::Z, toward);
    let light = |it: &LobeSample| blurs[it.blur].sample(turn * it.direction) * it.direction.z;
    lobe.iter().map(light).sum::<Vec3>() / lobe.iter().map(|it| it.direction.z).sum::<f32>()
}

fn write_mip(
    graph: &mut FrameGraph,
    map: &gpu::Image,
    mip: u32,
    radiance: impl Fn(Vec3) -> Vec3 + Sync,
) {
    let side = map.desc().size()[0] >> mip;
    let coordinate = |texel: u32| (2 * texel + 1) as f32 / side as f32 - 1.0;
    for face in 0..6 {
        let texels = (0..side * side).into_par_iter().map(|index| {
            let color =
                radiance(face_direction(face, coordinate(index % side), coordinate(index / side)));
            color.extend(1.0).to_array().map(|value| f16::from_f32(value).min(f16::MAX).to_bits())
        });
        graph.write_image(map, mip, face, bytemuck::cast_slice(&texels.collect::<Vec<_>>()));
    }
}

/// Vulkan's cube faces, with `s` and `t` from -1 to 1.
fn face_direction(face: u32, s: f32, t: f32) -> Vec3 {
    let faces =
        [[1.0, -t, -s], [-1.0, -t, s], [s, 1.0, t], [s, -1.0, -t], [s, -t, 1.0], [-s, -t, -1.0]];
    Vec3::from(faces[face as usize]).normalize()
}
