//! The bone texture: every clip, as frames that are evenly spaced.

use super::{
    ClipRow, Limit, MIB,
    poses::{Posed, Subject},
    rate::{Levers, RATES},
};
use crate::CrowdError;
use bunraku::{
    anim::{Aabb, SkinningMethod},
    math::{Mat4, Vec4},
};
use bytemuck::{Pod, Zeroable};
use rayon::prelude::*;

pub(crate) const BONE_TEXTURE_WIDTH: usize = 4096;
/// A square of that width, which every device takes.
const TEXTURE: Limit = Limit {
    what: "MiB of baked bones",
    mib: 256,
    repair: "choose fewer or shorter clips with `CrowdBuilder::clips`",
};
/// An entry of a list has 11 bits for a blended frame, and 0 stands for none.
const MAX_BLENDS: usize = 2047;
const BLEND_TEXELS: usize = 8 * MIB / size_of::<Vec4>();

/// `crowd.glsl` describes it.
#[repr(C)]
#[derive(Clone, Copy, Default, Pod, Zeroable)]
pub(crate) struct BoneLayout {
    joint_count: u32,
    slot_count: u32,
    frame_size: u32,
    dual_quaternions: u32,
    morph_weights: u32,
    locals: u32,
    first_blend: u32,
    pub(crate) blend_count: u32,
}

pub(crate) struct Bones {
    pub(crate) layout: BoneLayout,
    /// Whole rows.
    pub(crate) texels: Vec<Vec4>,
}

impl Bones {
    /// Fills in each clip's bounds and its place in the texture.
    pub(super) fn new(subject: &Subject<'_>, clips: &mut [ClipRow]) -> Result<Self, CrowdError> {
        let (mut layout, mut texels) = (frame_layout(subject), header(subject));
        let (frame_size, header_size) = (layout.frame_size as usize, texels.len());
        let blends_start = |intervals: &[usize]| {
            let baked: usize = intervals.iter().map(|count| (count + 1) * frame_size).sum();
            let total = header_size + baked + layout.blend_count as usize * frame_size;
            TEXTURE.check(subject, total.saturating_mul(size_of::<Vec4>()))?;
            Ok::<_, CrowdError>(header_size + baked)
        };
        // What cannot fit at any rate is refused before it is measured.
        let fewest: Vec<_> = (0..clips.len()).map(|it| subject.intervals(it, RATES[0])).collect();
        blends_start(&fewest)?;
        let levers = Levers::new(subject);
        let all = (0..clips.len()).into_par_iter();
        let intervals: Vec<_> = all.map(|clip| levers.intervals(subject, clip)).collect();
        layout.first_blend = blends_start(&intervals)? as u32;

        let total = (layout.first_blend + layout.blend_count * layout.frame_size) as usize;
        texels.resize(total.next_multiple_of(BONE_TEXTURE_WIDTH), Vec4::ZERO);
        let mut first = header_size;
        for (clip, (row, count)) in clips.iter_mut().zip(intervals).enumerate() {
            (row.first_bone_frame, row.bone_intervals) = (first as u32, count as u32);
            let frames = &mut texels[first..][..(count + 1) * frame_size];
            first += frames.len();
            write_clip(subject, &layout, clip, row, frames);
        }
        Ok(Self { layout, texels })
    }
}

fn frame_layout(subject: &Subject<'_>) -> BoneLayout {
    let (skeleton, slots) = (subject.model.skeleton(), subject.model.skin().slots().len());
    let duals = if subject.skinning == SkinningMethod::Linear { 0 } else { 3 * slots };
    let locals = 3 * slots + duals + skeleton.morph_weight_count().div_ceil(4);
    let frame_size = locals + 3 * skeleton.joint_count();
    BoneLayout {
        joint_count: skeleton.joint_count() as u32,
        slot_count: slots as u32,
        frame_size: frame_size as u32,
        dual_quaternions: 3 * slots as u32,
        morph_weights: (3 * slots + duals) as u32,
        locals: locals as u32,
        first_blend: 0,
        blend_count: (BLEND_TEXELS / frame_size).clamp(1, MAX_BLENDS) as u32,
    }
}

fn header(subject: &Subject<'_>) -> Vec<Vec4> {
    let skeleton = subject.model.skeleton();
    let parent = |joint| Vec4::splat(skeleton.parent(joint).map_or(-1.0, |parent| parent as f32));
    let slots = subject.model.skin().slots().iter().flat_map(|slot| {
        let matrix = Mat4::from(slot.inverse_bind);
        [matrix.row(0), matrix.row(1), matrix.row(2), Vec4::splat(slot.joint as f32)]
    });
    (0..skeleton.joint_count()).map(parent).chain(slots).collect()
}

fn write_clip(
    subject: &Subject<'_>,
    layout: &BoneLayout,
    clip: usize,
    row: &mut ClipRow,
    frames: &mut [Vec4],
) {
    let (mut posed, mut bounds, mut has_duals) = (subject.rest.clone(), Aabb::EMPTY, true);
    for (index, frame) in frames.chunks_exact_mut(layout.frame_size as usize).enumerate() {
        subject.sample(clip, index as f32 / row.bone_intervals as f32, &mut posed);
        write_frame(layout, &posed, frame);
        has_duals &= posed.palette.dual_quaternions().is_some();
        let reached = subject.model.bounds().posed(&posed.palette, posed.pose.morph_weights());
        bounds = bounds.union(reached);
    }
    (row.center, row.extent) = (bounds.center(), bounds.size() / 2.0);
    row.has_dual_quaternions = has_duals.into();
}

fn write_frame(layout: &BoneLayout, Posed { pose, palette, .. }: &Posed, frame: &mut [Vec4]) {
    let mut write = |first: u32, floats: &[f32]| {
        let place: &mut [f32] = bytemuck::cast_slice_mut(&mut frame[first as usize..]);
        place[..floats.len()].copy_from_slice(floats);
    };
    write(0, bytemuck::cast_slice(palette.matrices()));
    let duals = palette.dual_quaternions().unwrap_or_default();
    write(layout.dual_quaternions, bytemuck::cast_slice(duals));
    write(layout.morph_weights, pose.morph_weights());
    for joint in 0..layout.joint_count {
        let local = pose.joint(joint as usize);
        let rows = [local.translation.extend(0.0), local.rotation.into(), local.scale.extend(0.0)];
        write(layout.locals + 3 * joint, bytemuck::cast_slice(&rows));
    }
}
