//! Seeded random numbers that are the same on every machine.

use std::ops::Range;

/// A stream of random numbers (Steele, Lea and Flood's `SplitMix64`). The sequence for a seed is
/// part of the engine's contract: stored recordings depend on it.
#[derive(Clone, Debug, PartialEq, Eq, Hash, serde::Serialize, serde::Deserialize)]
#[serde(transparent)]
pub struct Random(u64);

impl Random {
    /// The stream for `seed`.
    pub fn new(seed: u64) -> Self {
        Self(seed)
    }

    /// A stream of its own, seeded from this one.
    #[must_use]
    pub fn fork(&mut self) -> Self {
        Self(self.bits())
    }

    /// The next 64 bits.
    pub fn bits(&mut self) -> u64 {
        self.0 = self.0.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let mixed = (self.0 ^ (self.0 >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let mixed = (mixed ^ (mixed >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
        mixed ^ (mixed >> 31)
    }

    /// Evenly spread over `range`.
    pub fn between(&mut self, range: Range<f32>) -> f32 {
        let fraction = (self.bits() >> 40) as f32 / (1 << 24) as f32;
        range.start + (range.end - range.start) * fraction
    }

    /// A whole number from 0 up to but not including `count`; 0 if that is 0.
    pub fn below(&mut self, count: usize) -> usize {
        ((u128::from(self.bits()) * count as u128) >> 64) as usize
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn seed_zero_gives_the_published_sequence() {
        let mut random = Random::new(0);
        assert_eq!([random.bits(), random.bits()], [0xe220_a839_7b1d_cdaf, 0x6e78_9e6a_a1b9_65f4]);
    }

    #[test]
    fn ranges_are_filled_evenly() {
        let (mut random, mut counts) = (Random::new(7), [0i32; 4]);
        for _ in 0..4000 {
            counts[(random.between(-1.0..3.0) + 1.0) as usize] += 1;
            counts[random.below(4)] += 1;
        }
        assert!(counts.iter().all(|count| (count - 2000).abs() < 150), "{counts:?}");
    }
}
