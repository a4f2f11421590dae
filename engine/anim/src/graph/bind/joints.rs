//! Finds joints by the names that authors type.

use super::Binder;
use crate::graph::Layer;
use crate::graph::presets::words;
use crate::{JointMask, ModelPose};

const FOOT_WORDS: [&str; 7] = ["foot", "ankle", "toe", "toes", "ball", "paw", "hoof"];
/// Joints that steer a foot in the authoring tool, and need not move with it.
const CONTROL_WORDS: [&str; 7] = ["ik", "control", "ctrl", "pole", "target", "mch", "roll"];

/// A name without its scope (as in `mixamorig:Spine`), case and punctuation.
fn plain(name: &str) -> String {
    let unscoped = name.rsplit([':', '|']).next().unwrap_or(name);
    unscoped
        .chars()
        .filter(|letter| letter.is_alphanumeric())
        .flat_map(char::to_lowercase)
        .collect()
}

impl Binder<'_> {
    fn joints_where(&self, test: impl Fn(&str) -> bool) -> Vec<usize> {
        (0..self.skeleton.joint_count()).filter(|joint| test(self.skeleton.name(*joint))).collect()
    }

    /// The one joint with exactly this name or, failing that, with the same plain name.
    pub(super) fn joint(&mut self, at: &str, name: &str) -> Option<usize> {
        let (skeleton, wanted) = (self.skeleton, plain(name));
        let mut found = self.joints_where(|known| known == name);
        if found.is_empty() && !wanted.is_empty() {
            found = self.joints_where(|known| plain(known) == wanted);
        }
        match found[..] {
            [joint] => return Some(joint),
            [] => {
                let names = (0..skeleton.joint_count()).map(|joint| skeleton.name(joint));
                self.faults.missing(at, "joint", name, names);
            }
            [first, second, ..] => {
                let (one, other) = (skeleton.name(first), skeleton.name(second));
                let problem = format!(
                    "{name:?} is ambiguous: joint {first} is {one:?}, and {second} is {other:?}"
                );
                self.faults.error(at, problem, "use an exact name that only one joint has");
            }
        }
        None
    }

    /// Prefixes apply first, shortest first, so that the more exact entry wins.
    pub(super) fn mask(&mut self, at: &str, layer: &Layer) -> JointMask {
        let Some(entries) = &layer.mask else { return JointMask::all(self.skeleton) };
        let mut entries: Vec<_> = entries.iter().collect();
        entries.sort_by_key(|(name, _)| (!name.ends_with('*'), name.len()));
        let mut weights = vec![None; self.skeleton.joint_count()];
        for (name, weight) in entries {
            let at = format!("{at}.mask[{name:?}]");
            let joints = match name.ends_with('*') {
                true => self.joints_with_prefix(&at, &plain(name)),
                false => Vec::from_iter(self.joint(&at, name)),
            };
            joints.into_iter().for_each(|joint| weights[joint] = Some(*weight));
        }
        JointMask::from_fn(self.skeleton, |joint| weights[joint]).with_morphs(layer.morphs.into())
    }

    fn joints_with_prefix(&mut self, at: &str, prefix: &str) -> Vec<usize> {
        let joints = self.joints_where(|known| plain(known).starts_with(prefix));
        if joints.is_empty() {
            self.faults.error(at, "it matches no joint", "use the start of a joint's name");
        }
        joints
    }

    /// The leftmost comes first.
    pub(super) fn find_feet(&mut self) -> Vec<usize> {
        let mut feet = Vec::new();
        for (index, name) in self.graph.feet.iter().enumerate() {
            feet.extend(self.joint(&format!("feet[{index}]"), name));
        }
        if self.graph.feet.is_empty() {
            feet = self.joints_where(|name| {
                let words = words(name);
                let has = |any: [&str; 7]| words.iter().any(|word| any.contains(&word.as_str()));
                has(FOOT_WORDS) && !has(CONTROL_WORDS)
            });
        }
        let rest = ModelPose::rest(self.skeleton);
        let left = |joint: &usize| rest.joint(*joint).translation.x;
        feet.sort_by(|a, b| left(b).total_cmp(&left(a)));
        feet
    }

    /// The rig's longest side at rest, against which lengths are large or small.
    pub(super) fn size(&self) -> f32 {
        let rest = ModelPose::rest(self.skeleton);
        let places = rest.joints().iter().map(|joint| (joint.translation, joint.translation));
        let corners = places.reduce(|a, b| (a.0.min(b.0), a.1.max(b.1)));
        let size = corners.map_or(0.0, |(low, high)| (high - low).max_element());
        if size > 0.0 { size } else { 1.0 }
    }
}
