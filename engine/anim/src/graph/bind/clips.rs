//! The clips that a graph plays, with their events.

use super::Binder;
use super::root_track::RootTrack;
use crate::graph::phase::{self, CYCLE, Phase};
use crate::{Clip, ModelPose, Pose, Skeleton};

/// A clip of one key still has a cycle.
const SHORTEST_SECONDS: f32 = 1e-3;
/// How far past the end an event may be, since authors round a clip's length.
const END_TOLERANCE: f32 = 0.01;

#[derive(Debug)]
pub(in crate::graph) struct BoundClip {
    pub clip: Clip,
    /// The length of a cycle; never 0.
    pub seconds: f32,
    pub first_frame: Pose,
    /// In `0..=CYCLE`, in authored order.
    pub events: Vec<(Phase, String)>,
    /// Present if a state takes root motion from it.
    pub track: Option<RootTrack>,
}

impl BoundClip {
    /// Visits `intervals + 1` even times, from the first frame to the last.
    pub(super) fn survey(
        &self,
        skeleton: &Skeleton,
        intervals: usize,
        mut visit: impl FnMut(&ModelPose),
    ) {
        let (mut pose, mut model) = (Pose::rest(skeleton), ModelPose::rest(skeleton));
        for index in 0..=intervals {
            self.clip.sample(index as f32 / intervals as f32 * self.clip.duration(), &mut pose);
            skeleton.to_model(&pose, &mut model);
            visit(&model);
        }
    }
}

impl Binder<'_> {
    /// The index of a clip, which is copied in when it is first named.
    pub(super) fn clip(&mut self, at: &str, name: &str) -> Option<usize> {
        if let Some(index) = self.clips.iter().position(|bound| bound.clip.name() == name) {
            return Some(index);
        }
        let mut named = self.offered.iter().filter(|clip| clip.name() == name);
        let Some(&clip) = named.next() else {
            self.faults.missing(at, "clip", name, self.offered.iter().map(|clip| clip.name()));
            return None;
        };
        if named.next().is_some() {
            let problem = format!("several clips are named {name:?}, and the first plays");
            self.faults.warn(at, problem, "rename the others");
        }
        let mut first_frame = Pose::rest(self.skeleton);
        clip.sample(0.0, &mut first_frame);
        let counts = (first_frame.joint_count(), first_frame.morph_weights().len());
        if counts != (self.skeleton.joint_count(), self.skeleton.morph_weight_count()) {
            let problem = format!("clip {name:?} is for another skeleton");
            self.faults.error(at, problem, "retarget it to this one");
            return None;
        }
        let (clip, seconds) = (clip.clone(), clip.duration().max(SHORTEST_SECONDS));
        self.clips.push(BoundClip { clip, seconds, first_frame, events: Vec::new(), track: None });
        Some(self.clips.len() - 1)
    }

    /// Gives each event to its clip, once all states are bound.
    pub(super) fn events(&mut self) {
        for (index, event) in self.graph.events.iter().enumerate() {
            let (at, name) = (format!("events[{index}]"), &event.clip);
            let mut offered = self.offered.iter().map(|clip| clip.name());
            match self.clips.iter_mut().find(|bound| bound.clip.name() == name) {
                Some(bound) if event.time <= bound.seconds + END_TOLERANCE => {
                    let place =
                        phase::from_cycles(f64::from(event.time) / f64::from(bound.seconds));
                    bound.events.push((place.min(CYCLE), event.name.clone()));
                }
                Some(bound) => self.faults.error(
                    format!("{at}.time"),
                    format!("{} is past the end of {name:?}", event.time),
                    format!("use at most {} seconds", bound.clip.duration()),
                ),
                None if offered.clone().any(|offered| offered == name) => self.faults.warn(
                    format!("{at}.clip"),
                    format!("no state plays {name:?}"),
                    "name a clip that is played, or remove the event",
                ),
                None => self.faults.missing(format!("{at}.clip"), "clip", name, &mut offered),
            }
        }
    }
}
