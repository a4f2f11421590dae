//! Tags as sequences. Those that differ only in a last word for a view become one.

use super::{
    document::{Document, Tag},
    frame_name,
};
use crate::import::views::{self, Source};
use crate::{Directions, Playback, Sequence, SpriteSetBuilder, Step, View};
use std::collections::{BTreeMap, BTreeSet};

/// Of all tags of a file, with their repeats written out.
const MAX_STEPS: usize = 1 << 18;
/// The name of the one sequence of a file without tags.
const UNTAGGED: &str = "idle";

/// The frames of a tag as they play.
struct Run {
    playback: Playback,
    frames: Vec<usize>,
    ticks: Vec<u32>,
}

pub(super) struct Action {
    name: String,
    directions: Directions,
    /// For each view. All are as long as the first, whose timing they take.
    runs: Vec<(Run, Source)>,
}

pub(super) fn actions(
    document: &Document,
    warnings: &mut Vec<String>,
) -> Result<Vec<Action>, String> {
    let (first, last, name) = (0, document.frames.len() - 1, UNTAGGED.into());
    let whole = [Tag { name, first, last, is_reversed: false, is_ping_pong: false, repeats: 0 }];
    let tags = if document.tags.is_empty() { &whole[..] } else { &document.tags };

    let (mut names, mut steps) = (BTreeSet::new(), 0_usize);
    let (mut alone, mut sided) = (Vec::new(), BTreeMap::<_, Vec<_>>::new());
    for tag in tags {
        let name = &tag.name;
        steps = steps.saturating_add((tag.last - tag.first + 1) * tag.repeats.max(1));
        if steps > MAX_STEPS {
            return Err(format!(
                "the tags up to {name:?} play over {MAX_STEPS} frames; repeat less"
            ));
        }
        if !names.insert(name.as_str()) {
            warnings.push(format!("of two tags {name:?}, the later is left out; rename it"));
        } else if let Some((action, view)) = views::split(name) {
            sided.entry(action).or_default().push((tag, view));
        } else {
            alone.push(tag);
        }
    }
    let mut actions = Vec::new();
    for (name, sides) in sided {
        let joined = match names.contains(name) {
            true => Err(format!("there is a tag {name:?} too; rename it")),
            false => Action::joined(name, &sides, document, warnings),
        };
        match joined {
            Ok(action) => actions.push(action),
            Err(reason) => {
                // A lone `get_up` is no view of anything.
                if sides.len() > 1 {
                    warnings.push(format!("the views of {name:?} stay apart, since {reason}"));
                }
                alone.extend(sides.iter().map(|(tag, _)| *tag));
            }
        }
    }
    actions.extend(alone.into_iter().map(|tag| Action {
        name: tag.name.clone(),
        directions: Directions::One,
        runs: vec![(Run::of(tag, document), Source { index: 0, is_mirrored: false })],
    }));
    Ok(actions)
}

impl Action {
    fn joined(
        name: &str,
        sides: &[(&Tag, View)],
        document: &Document,
        warnings: &mut Vec<String>,
    ) -> Result<Self, String> {
        let views: Vec<_> = sides.iter().map(|(_, view)| *view).collect();
        let incomplete = || format!("they are no whole set; {}", views::CHOICES);
        let (directions, sources) = views::arrange(&views).ok_or_else(incomplete)?;
        let tag = |source: &Source| sides[source.index].0;
        let runs: Vec<_> = sources.iter().map(|it| (Run::of(tag(it), document), *it)).collect();
        let (lead, leader) = (&runs[0].0, &tag(&sources[0]).name);
        if runs.iter().any(|(run, _)| run.frames.len() != lead.frames.len()) {
            return Err("they differ in length; give each as many frames".into());
        }
        for (run, source) in &runs {
            if (run.playback, &run.ticks) != (lead.playback, &lead.ticks) {
                let follower = &tag(source).name;
                warnings
                    .push(format!("the tag {follower:?} is timed and repeated as {leader:?} is"));
            }
        }
        warnings.dedup();
        Ok(Self { name: name.into(), directions, runs })
    }

    /// The set must have the file's frames and tiles.
    pub(super) fn add_to(&self, set: &mut SpriteSetBuilder) {
        let lead = &self.runs[0].0;
        let mut sequence = Sequence::new(lead.playback).directions(self.directions);
        for (step, ticks) in lead.ticks.iter().enumerate() {
            let frames = self.runs.iter().map(|(run, source)| {
                let name = frame_name(run.frames[step]);
                if !source.is_mirrored {
                    return name;
                }
                let frame = views::mirrored(set, &set.frames[&name]);
                set.frame(format!("{name}.mirrored"), frame);
                format!("{name}.mirrored")
            });
            sequence.steps.push(Step::new(frames, *ticks));
        }
        set.sequence(&self.name, sequence);
    }
}

impl Run {
    fn of(tag: &Tag, document: &Document) -> Self {
        let mut pass: Vec<_> = (tag.first..=tag.last).collect();
        if tag.is_reversed {
            pass.reverse();
        }
        let mut frames = pass.clone();
        for _ in 1..tag.repeats {
            // A ping-pong counts each way as a pass, and shows the frame that it turns on once.
            let turns = tag.is_ping_pong && pass.len() > 1;
            if turns {
                pass.reverse();
            }
            frames.extend(&pass[usize::from(turns)..]);
        }
        let playback = match tag.repeats {
            0 if tag.is_ping_pong => Playback::PingPong,
            0 => Playback::Loop,
            _ => Playback::Once,
        };
        let ticks = ticks(frames.iter().map(|it| document.frames[*it].milliseconds));
        Self { playback, frames, ticks }
    }
}

/// Rounds the moments at which frames end, so that errors do not add up. No frame is dropped.
fn ticks(milliseconds: impl Iterator<Item = u32>) -> Vec<u32> {
    let (mut elapsed, mut given) = (0_u64, 0_u64);
    let rounded = milliseconds.map(|duration| {
        elapsed += u64::from(duration);
        let ticks = ((elapsed * 60 + 500) / 1000).saturating_sub(given).max(1);
        given += ticks;
        ticks as u32
    });
    rounded.collect()
}
