//! Playback positions in fixed point, so that wrapping is exact and no crossing is lost to rounding.

/// Cycles of a clip, or seconds, in units of 2⁻³².
pub(super) type Phase = i64;

pub(super) const CYCLE: Phase = 1 << 32;

/// The furthest that one step moves: a million cycles, which leaves room for sums.
pub(super) const LONGEST_STEP: Phase = CYCLE << 20;

pub(super) fn from_cycles(cycles: f64) -> Phase {
    ((cycles * CYCLE as f64 + 0.5_f64.copysign(cycles)) as Phase).clamp(-LONGEST_STEP, LONGEST_STEP)
}

pub(super) fn to_cycles(phase: Phase) -> f32 {
    phase as f32 / CYCLE as f32
}

/// The place in the cycle, in `0..CYCLE`.
pub(super) fn wrap(phase: Phase) -> Phase {
    phase.rem_euclid(CYCLE)
}

/// Exact at both ends.
pub(super) fn between([from, to]: [Phase; 2], fraction: f32) -> Phase {
    from + ((to - from) as f64 * f64::from(fraction)) as Phase
}
