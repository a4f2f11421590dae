//! Made-up profiles with the kinds of noise that real ones have.

use super::{PassTimes, Profile, Tables, ZoneTimes};
use bunraku::Random;

const ZONES: i32 = 24;
const PASSES: i32 = 8;

/// The machine during one capture. Noise is a standard deviation, as a share.
#[derive(Clone, Copy)]
pub(crate) struct Run {
    pub(crate) seed: u64,
    pub(crate) frames: usize,
    /// Multiplies every time, the yardstick's too.
    pub(crate) slowness: f64,
    /// What each zone gets for the whole run, as from the layout of memory.
    pub(crate) run_noise: f64,
    /// Slow wandering, of the machine and of each zone.
    pub(crate) wander: f64,
    /// The share of times that an interruption makes much longer.
    pub(crate) spikes: f64,
}

impl Run {
    pub(crate) fn quiet(seed: u64) -> Self {
        Self { seed, frames: 200, slowness: 1.0, run_noise: 0.0, wander: 0.005, spikes: 0.0 }
    }

    /// Two such runs differ by up to a third.
    pub(crate) fn noisy(seed: u64) -> Self {
        let slowness = 1.0 + uniform(&mut Random::new(!seed)) / 3.0;
        Self { slowness, run_noise: 0.02, wander: 0.04, spikes: 0.01, ..Self::quiet(seed) }
    }

    /// `zone 0` takes 1 ms and `pass 0` 4 ms, and each next one a fifth less.
    pub(crate) fn profile(self) -> Profile {
        let random = &mut Random::new(self.seed);
        let machine = self.wandering(random);
        let mut times = |ms: f64| -> Vec<f64> {
            let usual = ms * self.slowness * (normal(random) * self.run_noise).exp();
            let factors = self.wandering(random).into_iter().zip(&machine);
            let spike = |random: &mut _| if uniform(random) < self.spikes { 3.0 } else { 1.0 };
            factors.map(|(own, shared)| usual * own * shared * spike(random)).collect()
        };
        let mut tables = Tables::default();
        tables.setup.has_thread_clock = true;
        tables.frames.yardstick_ms = times(0.05);
        for index in 0..ZONES {
            let (name, cpu_ms) = (format!("zone {index}"), times(0.8_f64.powi(index)));
            let (calls, wall_ms) = (vec![1; self.frames], cpu_ms.clone());
            tables.zones.push(ZoneTimes { name, kind: "system".into(), calls, cpu_ms, wall_ms });
        }
        for index in 0..PASSES {
            let gpu_ms = times(4.0 * 0.8_f64.powi(index));
            tables.passes.push(PassTimes { name: format!("pass {index}"), gpu_ms });
        }
        tables.setup.is_software = true;
        let mut profile = Profile(tables);
        profile.add_up();
        profile
    }

    /// Factors around 1, each much like the one before.
    fn wandering(self, random: &mut Random) -> Vec<f64> {
        const MEMORY: f64 = 0.85;
        let mut level = normal(random);
        let next = |_| {
            level = level * MEMORY + normal(random) * (1.0 - MEMORY * MEMORY).sqrt();
            (level * self.wander).exp()
        };
        (0..self.frames).map(next).collect()
    }
}

impl Profile {
    /// Makes the totals those of the zones and passes.
    pub(crate) fn add_up(&mut self) {
        let Tables { frames, zones, passes, .. } = &mut self.0;
        let all = 0..frames.yardstick_ms.len();
        frames.cpu_ms = all.clone().map(|at| zones.iter().map(|it| it.cpu_ms[at]).sum()).collect();
        frames.gpu_ms = all.clone().map(|at| passes.iter().map(|it| it.gpu_ms[at]).sum()).collect();
        frames.frame_ms = all.map(|at| frames.cpu_ms[at] + frames.gpu_ms[at]).collect();
        frames.driver_cpu_ms = frames.gpu_ms.clone();
    }
}

fn uniform(random: &mut Random) -> f64 {
    (random.bits() >> 11) as f64 / (1_u64 << 53) as f64
}

fn normal(random: &mut Random) -> f64 {
    (0..12).map(|_| uniform(random)).sum::<f64>() - 6.0
}
