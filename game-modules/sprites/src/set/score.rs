//! The sequences of a built set, as one list of beats.

use super::{
    Directions, Playback, Sequence, SpriteSetBuilder, Step, View,
    fault::{Fault, Place, names_of},
};
use std::ops::Range;

const MAX_VARIANTS: usize = 255;
/// No beat has this number, so a set has no more than this.
pub(crate) const NO_BEAT: u16 = u16::MAX;
const MAX_LEAP: f32 = 1000.0;

/// A frame of the set, as drawn or mirrored.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Side {
    pub(crate) drawing: u32,
    pub(crate) is_mirrored: bool,
}

/// A step in its place in time. A ping-pong has two for each inner step.
#[derive(Debug)]
pub(crate) struct Beat {
    /// By view.
    pub(crate) sides: [Side; 8],
    pub(crate) track: u32,
    pub(crate) start: u32,
    pub(crate) ticks: u16,
    pub(crate) forward: f32,
    pub(crate) up: f32,
    /// The ticks of the run of airborne beats that it is in, or none.
    pub(crate) air: Range<u32>,
    pub(crate) events: Vec<String>,
}

/// A beat, and the ticks of it that are still to come.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Spot(u32);

impl Spot {
    /// After a track that plays once.
    pub(crate) const END: Self = Self(u32::MAX);

    pub(crate) fn new(beat: u32, left: u16) -> Self {
        Self(beat << 16 | u32::from(left))
    }

    #[inline]
    pub(crate) fn beat(self) -> u32 {
        self.0 >> 16
    }

    #[inline]
    pub(crate) fn left(self) -> u16 {
        self.0 as u16
    }

    /// The next tick, if the beat has one.
    #[inline]
    pub(crate) fn later(self) -> Self {
        Self(self.0.wrapping_sub(1))
    }
}

/// A sequence, or a variant of one.
#[derive(Debug)]
pub(crate) struct Track {
    /// Its place among the names of the sequences.
    pub(crate) action: usize,
    pub(crate) beats: Range<u32>,
    pub(crate) ticks: u32,
    pub(crate) repeats: bool,
    /// The action that it chains to.
    pub(crate) then: Option<usize>,
    pub(crate) leap: f32,
    /// From the first airborne tick to the last.
    pub(crate) air: Range<u32>,
    pub(crate) has_one_view: bool,
}

#[derive(Debug, Default)]
pub(crate) struct Score {
    pub(crate) beats: Vec<Beat>,
    /// What follows the last tick of each beat.
    pub(crate) turns: Vec<Spot>,
    pub(crate) tracks: Vec<Track>,
    pub(crate) action_names: Vec<String>,
    pub(crate) variant_names: Vec<String>,
    /// The track of each action: first in no variant, and then in each.
    choices: Vec<u32>,
}

impl Score {
    pub(super) fn of(source: &SpriteSetBuilder, frames: &[String]) -> Result<Self, Fault> {
        let (action_names, variant_names) =
            (names_of(&source.sequences), names_of(&source.variants));
        let mut score = Self { action_names, variant_names, ..Self::default() };
        if source.sequences.is_empty() {
            return Err(Place::of("sequences").fault("there are none; add one, such as \"idle\""));
        }
        Place::of("variants").at_most(source.variants.len(), MAX_VARIANTS, "variants")?;
        for (action, (name, sequence)) in source.sequences.iter().enumerate() {
            let place = Place::of("sequences").key(name);
            let track = score.add(action, sequence, source.directions, frames, &place)?;
            score.choices.push(track);
        }
        for (variant, sequences) in &source.variants {
            let row = score.choices.len();
            score.choices.extend_from_within(..source.sequences.len());
            for (name, sequence) in sequences {
                let place = Place::of("variants").key(variant).key(name);
                let action = place.find("sequence", name, &score.action_names)?;
                score.choices[row + action] =
                    score.add(action, sequence, source.directions, frames, &place)?;
            }
        }
        Ok(score)
    }

    /// `variant` counts from 1.
    pub(crate) fn track(&self, action: usize, variant: u8) -> &Track {
        &self.tracks[self.choices[usize::from(variant) * self.action_names.len() + action] as usize]
    }

    #[inline]
    pub(crate) fn track_of(&self, beat: u32) -> &Track {
        &self.tracks[self.beats[beat as usize].track as usize]
    }

    pub(crate) fn action(&self, name: &str) -> Option<usize> {
        self.action_names.binary_search_by(|it| it.as_str().cmp(name)).ok()
    }

    /// The beat that a track shows at a tick, and the ticks of it that have passed. A track that
    /// plays once stays at its last tick.
    pub(crate) fn beat_at(&self, track: &Track, tick: u32) -> (u32, u16) {
        let tick = if track.repeats { tick % track.ticks } else { tick.min(track.ticks - 1) };
        let beats = &self.beats[track.beats.start as usize..track.beats.end as usize];
        let index = beats.partition_point(|beat| beat.start <= tick) - 1;
        (track.beats.start + index as u32, (tick - beats[index].start) as u16)
    }

    fn add(
        &mut self,
        action: usize,
        sequence: &Sequence,
        directions: Directions,
        frames: &[String],
        place: &Place,
    ) -> Result<u32, Fault> {
        check(sequence, place)?;
        let find = |name: &String| place.key("then").find("sequence", name, &self.action_names);
        let then = sequence.then.as_ref().map(find).transpose()?;
        let directions = sequence.directions.unwrap_or(directions);
        let count = sequence.steps.len();
        let way_back = if sequence.playback == Playback::PingPong { 1..count - 1 } else { 0..0 };

        let beats = self.beats.len() + count + way_back.len();
        place.at_most(beats, NO_BEAT.into(), "steps, with the ways back of ping-pongs")?;

        let (first, track, mut ticks) = (self.beats.len(), self.tracks.len() as u32, 0);
        for index in (0..count).chain(way_back.rev()) {
            let step = &sequence.steps[index];
            let sides = sides_of(step, directions, frames, &place.key("steps").index(index))?;
            self.beats.push(Beat {
                sides,
                track,
                start: ticks,
                ticks: step.ticks as u16,
                forward: step.forward as f32,
                up: step.up as f32,
                air: if step.airborne { ticks..ticks + step.ticks } else { 0..0 },
                events: step.events.clone(),
            });
            ticks += step.ticks;
        }
        let start_of = |beat: usize| Spot::new(beat as u32, self.beats[beat].ticks - 1);
        let repeats = sequence.playback != Playback::Once;
        self.turns.extend((first + 1..beats).map(start_of));
        self.turns.push(if repeats { start_of(first) } else { Spot::END });

        let mut air = 0..0;
        for run in self.beats[first..].split_mut(|beat| beat.air.is_empty()) {
            if let (Some(first), Some(last)) = (run.first(), run.last()) {
                let whole = first.air.start..last.air.end;
                run.iter_mut().for_each(|beat| beat.air = whole.clone());
                air = if air.is_empty() { whole } else { air.start..whole.end };
            }
        }
        self.tracks.push(Track {
            action,
            beats: first as u32..self.beats.len() as u32,
            ticks,
            repeats,
            then,
            leap: sequence.leap,
            air,
            has_one_view: directions == Directions::One,
        });
        Ok(track)
    }
}

fn check(sequence: &Sequence, place: &Place) -> Result<(), Fault> {
    if sequence.steps.is_empty() {
        return Err(place.key("steps").fault("there are none; add a step"));
    }
    place.within("leap", sequence.leap, 0.0..=MAX_LEAP)?;
    if sequence.leap > 0.0 && !sequence.steps.iter().any(|step| step.airborne) {
        return Err(place.key("leap").fault("no step is in the air; mark some as airborne"));
    }
    if sequence.then.is_some() && sequence.playback != Playback::Once {
        return Err(place.key("then").fault("the sequence never ends; have it play \"once\""));
    }
    Ok(())
}

fn sides_of(
    step: &Step,
    directions: Directions,
    frames: &[String],
    place: &Place,
) -> Result<[Side; 8], Fault> {
    place.within("ticks", step.ticks, 1..=u32::from(u16::MAX))?;
    place.offsets("forward", &[step.forward])?;
    place.offsets("up", &[step.up])?;
    let (given, needed, place) = (step.frames.len(), directions.count(), place.key("frames"));
    if given != needed {
        return Err(place.fault(format!(
            "the sequence draws {needed} directions, and this names {given}; name a frame for each, or change `directions`"
        )));
    }
    let drawings = step.frames.iter().map(|name| place.find("frame", name, frames));
    let drawings = drawings.collect::<Result<Vec<_>, _>>()?;
    Ok(View::ALL.map(|view| {
        let (index, is_mirrored) = directions.drawing(view);
        Side { drawing: drawings[index] as u32, is_mirrored }
    }))
}
