//! A clip's keys, as curves.

use std::collections::BTreeMap;

use bunraku::math::Vec4;

use super::{Ground, Keys, is_step, rival};
use crate::bake::Motion;
use crate::curve::Curve;
use crate::rig::Frame;

/// All the keys of one clip. Times are in seconds, or in cycles if it loops.
pub(crate) struct Tracks {
    pub(super) name: String,
    pub(super) seconds: f32,
    pub(super) loops: bool,
    pub(super) rate: f32,
    pub(super) ground: Ground,
    pub(super) channels: BTreeMap<String, Keys>,
}

/// One channel over time. With no keys it is zero.
pub(crate) enum Track {
    Constant(Vec4),
    Eased(Curve<Vec4>),
    Footsteps(Footsteps),
}

/// Keyed on the ground, where a planted foot holds still, and read relative to the body.
pub(crate) struct Footsteps(Curve<Vec4>, Ground);

impl Track {
    pub(crate) fn at(&self, time: f32) -> Vec4 {
        match self {
            Self::Constant(value) => *value,
            Self::Eased(curve) => curve.at(time),
            Self::Footsteps(Footsteps(curve, ground)) => ground.carry(curve.at(time), -time),
        }
    }
}

impl Tracks {
    /// Removes a channel.
    pub(crate) fn take(&mut self, channel: &str) -> Track {
        let keys = self.channels.remove(channel).unwrap_or_default();
        self.track(&keys, is_step(channel))
    }

    /// In X, 1 at the keys of `channel` and 0 at those of its rival. Ask before taking either.
    pub(crate) fn share(&self, channel: &str) -> Track {
        let own = self.channels.get(channel).map_or(&[][..], Vec::as_slice);
        let share = |time| Vec4::splat(own.iter().any(|key| key.0 == time).into());
        let mut keys: Keys = self.times(channel).map(|time| (time, share(time))).collect();
        keys.sort_by(|a, b| a.0.total_cmp(&b.0));
        self.track(&keys, false)
    }

    /// Ends the reading, once every channel is taken. `pose` is given the time of the tracks.
    pub(crate) fn into_motion(self, pose: impl Fn(f32) -> Vec<Frame> + 'static) -> Motion {
        let Self { name, seconds, loops, rate, channels, .. } = self;
        assert!(channels.is_empty(), "{name} has unknown channels: {:?}", channels.keys());
        let pose = move |phase: f32| pose(if loops { phase.fract() } else { phase * seconds });
        let intervals = 2 * (seconds * rate / 2.0).ceil() as usize;
        Motion { name, duration: seconds, intervals, pose: Box::new(pose) }
    }

    pub(super) fn start(&self, channel: &str) -> Vec4 {
        self.channels.get(channel).map_or(Vec4::ZERO, |it| self.track(it, is_step(channel)).at(0.0))
    }

    /// The times at which a channel or its rival has keys.
    pub(super) fn times(&self, channel: &str) -> impl Iterator<Item = f32> {
        let both =
            [self.channels.get(channel), rival(channel).and_then(|it| self.channels.get(&it))];
        both.into_iter().flatten().flatten().map(|key| key.0)
    }

    fn track(&self, keys: &[(f32, Vec4)], is_step: bool) -> Track {
        if keys.iter().all(|key| key.1 == keys[0].1) && !(is_step && keys.len() > 1 && self.loops) {
            return Track::Constant(keys.first().map_or(Vec4::ZERO, |key| key.1));
        }
        let laps: &[f32] = if self.loops { &[-2.0, -1.0, 0.0, 1.0] } else { &[0.0] };
        let lap = |&lap: &f32| {
            let moved = move |value| if is_step { self.ground.carry(value, lap) } else { value };
            keys.iter().map(move |&(time, value)| (time + lap, moved(value)))
        };
        let keys: Keys = laps.iter().flat_map(lap).collect();
        assert!(keys.is_sorted_by(|a, b| a.0 < b.0), "{} has keys out of order", self.name);
        match is_step {
            true => Track::Footsteps(Footsteps(Curve::eased(&keys), self.ground)),
            false => Track::Eased(Curve::eased(&keys)),
        }
    }
}
