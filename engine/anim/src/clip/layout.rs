//! Lays tracks out as timelines and bundles, and takes them out again.

use super::packed::{Lattice, Packed};
use super::sample::SEARCH_WINDOW;
use super::track::Track;
use super::{Bundle, Interpolation, Keys, Timeline};
use crate::Pose;
use crate::simd::{Spread, WIDTH};
use bytemuck::cast_slice;
use std::collections::BTreeMap;

/// A track, and where in a pose it writes.
pub(super) struct PlacedTrack<'a> {
    pub row: usize,
    pub lane: usize,
    pub track: &'a Track,
    /// Rounded values, which are stored in place of the track's own if that saves room.
    pub lattice: Option<Lattice>,
}

impl Keys {
    pub(super) fn new(mut tracks: Vec<PlacedTrack<'_>>) -> Self {
        tracks.sort_by_key(|placed| (placed.row, placed.lane));
        let mut by_times = BTreeMap::<(Interpolation, &[u32], bool), Vec<_>>::new();
        for placed in tracks {
            let Track { interpolation, times, .. } = placed.track;
            let kind = (*interpolation, cast_slice(times), placed.lattice.is_some());
            by_times.entry(kind).or_default().push(placed);
        }
        let mut keys = Self::default();
        for ((interpolation, times, _), tracks) in by_times {
            keys.push_timeline(interpolation, cast_slice(times), &tracks);
        }
        keys.times.extend([0.0; SEARCH_WINDOW]);
        keys.values.extend([0.0; WIDTH]);
        keys.timelines.shrink_to_fit();
        keys.bundles.shrink_to_fit();
        keys.times.shrink_to_fit();
        keys.values.shrink_to_fit();
        keys
    }

    fn push_timeline(
        &mut self,
        interpolation: Interpolation,
        times: &[f32],
        tracks: &[PlacedTrack<'_>],
    ) {
        let (first_time, first_bundle) = (self.times.len(), self.bundles.len());
        self.times.extend_from_slice(times);
        let bundles = tracks.chunk_by(|a, b| a.row == b.row);
        let lattices = |bundle| <[_]>::iter(bundle).map(PlacedTrack::lattice).collect();
        let unpacked: usize = tracks.iter().map(|it| size_of_val(&*it.track.values)).sum();
        let packed = (bundles.clone().map(lattices).collect::<Option<Vec<_>>>())
            .and_then(|bundles| Packed::new(&bundles))
            .filter(|packed| packed.size_in_bytes() < unpacked);
        for bundle in bundles {
            self.bundles.push(Bundle {
                spread: Spread::to(bundle.iter().map(|placed| placed.lane)),
                shape: bundle[0].track.shape(),
                track_count: bundle.len() as u8,
                first_row: bundle[0].row,
                first_value: self.values.len(),
            });
            match packed {
                Some(_) => {
                    self.values.extend(bundle.iter().flat_map(|it| Some(it.lattice()?.step)));
                }
                None => self.push_values(bundle),
            }
        }
        self.timelines.push(Timeline {
            interpolation,
            times: first_time..self.times.len(),
            bundles: first_bundle..self.bundles.len(),
            packed: packed.map(Box::new),
        });
    }

    fn push_values(&mut self, tracks: &[PlacedTrack<'_>]) {
        let first_value = self.values.len();
        self.values.resize(first_value + tracks.len() * tracks[0].track.values.len(), 0.0);
        for (index, placed) in tracks.iter().enumerate() {
            let stored = self.values[first_value + index..].iter_mut().step_by(tracks.len());
            for (stored, number) in stored.zip(&*placed.track.runtime_values()) {
                *stored = *number;
            }
        }
    }

    /// One track for each channel of `base`, which these keys are written over. None is packed.
    pub(super) fn tracks(&self, base: &Pose) -> Vec<Track> {
        let held = base.channels().map(|it| (base.locate(it), Track::holding(it, base)));
        let mut tracks: BTreeMap<_, _> = held.collect();
        for Timeline { interpolation, times, bundles, .. } in &self.timelines {
            for bundle in &self.bundles[bundles.clone()] {
                let count = times.len() * interpolation.values_per_key() * bundle.shape as usize;
                for (index, lane) in bundle.spread.lanes().enumerate() {
                    let stored = self.values[bundle.first_value + index..].iter();
                    let values = stored.step_by(bundle.track_count.into()).take(count).copied();
                    tracks.entry((bundle.first_row, lane)).and_modify(|track| {
                        track.interpolation = *interpolation;
                        track.times = self.times[times.clone()].to_vec();
                        track.values = values.collect();
                    });
                }
            }
        }
        tracks.into_values().collect()
    }
}

impl PlacedTrack<'_> {
    fn lattice(&self) -> Option<&Lattice> {
        self.lattice.as_ref()
    }
}
