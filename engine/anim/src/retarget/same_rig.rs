//! Copies clips by joint name between two skeletons that are one rig.

use super::{RetargetError, key_times};
use crate::humanoid::key;
use crate::{Clip, ClipBuilder, Interpolation, ModelPose, Pose, Skeleton, Transform};
use glam::Affine3A;
use std::collections::HashMap;

/// Falls on the keys of clips made at 24, 30, 60 or 120 frames a second.
const KEYS_PER_SECOND: f32 = 120.0;
/// The share by which offsets and scales may differ.
const TOLERANCE: f32 = 0.01;
/// The share of its offset by which a joint that the clips slide may rest to one side.
const SWAY: f32 = 0.25;

/// Two skeletons with the same names, hierarchy and bone offsets wherever some clips move them.
/// They need not be humanoid, nor agree in their rest rotations, props or order of joints.
#[derive(Clone, Debug)]
pub struct SameRig<'a> {
    source: &'a Skeleton,
    target: &'a Skeleton,
    /// For each source joint that matters to the clips, the target's joint of its name.
    twins: Vec<Option<usize>>,
}

impl<'a> SameRig<'a> {
    /// `None` unless the target has most of the joints that the source's `clips` move, built alike.
    pub fn find(source: &'a Skeleton, clips: &[Clip], target: &'a Skeleton) -> Option<Self> {
        let joints = 0..source.joint_count();
        let animated: Vec<bool> =
            joints.clone().map(|joint| clips.iter().any(|clip| clip.animates(joint))).collect();
        let rig = Self { source, target, twins: twins(source, &animated, target) };
        let moved = || joints.clone().filter(|joint| animated[*joint]);
        let shared = moved().filter(|joint| rig.twins[*joint].is_some()).count();
        (2 * shared > moved().count() && rig.is_built_alike(clips)).then_some(rig)
    }

    /// A clip of the source as a clip of the target. Joints that the target lacks are left out.
    ///
    /// # Errors
    /// If the clip is longer than [`MAX_SECONDS`](super::MAX_SECONDS), or its poses overflow.
    ///
    /// # Panics
    /// If the clip is of a skeleton with fewer joints than the source.
    pub fn clip(&self, clip: &Clip) -> Result<Clip, RetargetError> {
        let times = key_times(clip, KEYS_PER_SECOND)?;
        let differs = |joint, twin| self.source.rest(joint) != self.target.rest(twin);
        let mut tracks: Vec<(usize, usize, Vec<Transform>)> = (self.pairs())
            .filter(|&(joint, twin)| clip.animates(joint) || differs(joint, twin))
            .map(|(joint, twin)| (joint, twin, Vec::with_capacity(times.len())))
            .collect();
        let mut pose = Pose::rest(self.source);
        for time in &times {
            clip.sample(*time, &mut pose);
            tracks.iter_mut().for_each(|(joint, _, keys)| keys.push(pose.joint(*joint)));
        }
        let (mut builder, linear) = (ClipBuilder::new(clip.name()), Interpolation::Linear);
        for (_, twin, keys) in tracks {
            builder
                .translation(twin, linear, times.clone(), part(&keys, |key| key.translation))
                .rotation(twin, linear, times.clone(), part(&keys, |key| key.rotation))
                .scale(twin, linear, times.clone(), part(&keys, |key| key.scale));
        }
        Ok(builder.build(self.target)?)
    }

    fn pairs(&self) -> impl Iterator<Item = (usize, usize)> {
        self.twins.iter().enumerate().filter_map(|(joint, twin)| Some((joint, (*twin)?)))
    }

    fn is_built_alike(&self, clips: &[Clip]) -> bool {
        let rests = [self.source, self.target].map(ModelPose::rest);
        let slides = sliding_joints(self.source, clips);
        let longest = self.pairs().map(|(_, twin)| self.target.rest(twin).translation.length());
        let slack = longest.fold(0.0, f32::max) * TOLERANCE / 10.0;
        // How many joints each one is below the first that slides.
        let mut depths = vec![0; self.twins.len()];
        self.pairs().all(|(joint, twin)| {
            if let Some(parent) = self.source.parent(joint) {
                depths[joint] = depths[parent] + usize::from(slides[parent] || depths[parent] > 0);
            }
            let (ours, theirs) = (self.source.rest(joint), self.target.rest(twin));
            let (gap, length) =
                (ours.translation.distance(theirs.translation), theirs.translation.length());
            let stretch = (ours.translation.length() - length).abs();
            // A file of clips often rests in one of their frames, with root and hips moved.
            let travels = depths[joint] <= 1;
            let sways = gap <= length * SWAY && stretch <= length * SWAY * SWAY;
            self.hangs_alike(joint, twin, &rests)
                && (gap <= length * TOLERANCE + slack || slides[joint] && (travels || sways))
                && (ours.scale - theirs.scale).length() <= theirs.scale.length() * TOLERANCE
        })
    }

    /// Whether the parents are twins too, or else rest in the same place.
    fn hangs_alike(&self, joint: usize, twin: usize, rests: &[ModelPose; 2]) -> bool {
        let parents = [self.source.parent(joint), self.target.parent(twin)];
        let frame = |rig: usize| parents[rig].map_or(Affine3A::IDENTITY, |it| rests[rig].joint(it));
        match parents[0].and_then(|parent| self.twins[parent]) {
            Some(parent) => Some(parent) == parents[1],
            None => (frame(0).inverse() * frame(1)).abs_diff_eq(Affine3A::IDENTITY, TOLERANCE),
        }
    }
}

fn part<T>(keys: &[Transform], pick: fn(&Transform) -> T) -> Vec<T> {
    keys.iter().map(pick).collect()
}

/// Pairs the joints that are animated, or carry one that is, by names that each skeleton has once.
fn twins(source: &Skeleton, animated: &[bool], target: &Skeleton) -> Vec<Option<usize>> {
    let (ours, theirs) = (unique_names(source), unique_names(target));
    let mut matters = animated.to_vec();
    let mut twins = vec![None; matters.len()];
    for joint in (0..matters.len()).rev() {
        let name = unscoped(source.name(joint));
        if matters[joint] && ours[&name].is_some() {
            twins[joint] = theirs.get(&name).copied().flatten();
        }
        if let Some(parent) = source.parent(joint) {
            matters[parent] |= matters[joint];
        }
    }
    twins
}

fn unique_names(skeleton: &Skeleton) -> HashMap<String, Option<usize>> {
    let mut joints = HashMap::new();
    for joint in 0..skeleton.joint_count() {
        let entry = joints.entry(unscoped(skeleton.name(joint)));
        entry.and_modify(|taken| *taken = None).or_insert(Some(joint));
    }
    joints
}

/// The key of a name without its namespace, such as `mixamorig7:`.
fn unscoped(name: &str) -> String {
    key(name.rsplit([':', '|']).next().unwrap_or(name))
}

/// Which joints leave their rest translation in a few samples of each clip.
fn sliding_joints(skeleton: &Skeleton, clips: &[Clip]) -> Vec<bool> {
    let mut pose = Pose::rest(skeleton);
    let mut slides = vec![false; skeleton.joint_count()];
    for (clip, share) in clips.iter().flat_map(|clip| [0.0, 0.3, 0.7].map(|share| (clip, share))) {
        clip.sample(clip.duration() * share, &mut pose);
        for (joint, slides) in slides.iter_mut().enumerate() {
            let rest = skeleton.rest(joint).translation;
            *slides |= pose.joint(joint).translation.distance(rest) > rest.length() * 1e-3;
        }
    }
    slides
}
