//! What is run, and what is aimed at.
//!
//! A run is the arguments of `bench`, or `peer` and those of the peer. `FOX` and `KNIGHT` stand
//! for a model with its clip and scale.

pub(super) const PEER: &str = "peer";

const PEER_KNIGHTS: &str = "peer KNIGHT --count 100 --warmup 3 --frames 9";
const PEER_FOXES: &str = "peer FOX --count 1000 --warmup 3 --frames 9";
const FOXES: &str = "characters FOX --count 1000 --frames 30";
/// For seconds, since a system may take a while to give a new thread a core of its own.
const POSING: &str = "pose FOX_POSE --count 1000 --threads 1 --frames 6000";

/// How our figure should stand to that of another run, or by itself.
#[derive(Clone, Copy)]
pub(super) enum Bound {
    TimesAsFastAs(f64, &'static str),
    AtMostTimes(f64, &'static str),
    AtMost(f64),
}

pub(super) struct Aim {
    pub(super) case: &'static str,
    pub(super) run: &'static str,
    pub(super) key: &'static str,
    pub(super) bound: Bound,
}

impl Aim {
    const fn timed(case: &'static str, run: &'static str, bound: Bound) -> Self {
        Self { case, run, key: "median_ms", bound }
    }

    pub(super) fn yardstick(&self) -> Option<&'static str> {
        match self.bound {
            Bound::TimesAsFastAs(_, run) | Bound::AtMostTimes(_, run) => Some(run),
            Bound::AtMost(_) => None,
        }
    }
}

pub(super) const AIMS: [Aim; 11] = [
    Aim::timed(
        "100 Knights, every triangle",
        "characters KNIGHT --count 100 --frames 20 --no-lod",
        Bound::TimesAsFastAs(2.0, PEER_KNIGHTS),
    ),
    Aim::timed(
        "100 Knights",
        "characters KNIGHT --count 100 --frames 20",
        Bound::TimesAsFastAs(4.0, PEER_KNIGHTS),
    ),
    Aim::timed("1,000 Foxes as full characters", FOXES, Bound::TimesAsFastAs(5.0, PEER_FOXES)),
    Aim {
        case: "Peak memory of those, in MiB",
        run: FOXES,
        key: "peak_rss_mib",
        bound: Bound::AtMostTimes(0.5, PEER_FOXES),
    },
    Aim::timed(
        "1,000,000 Foxes as a crowd, beside Bevy's 1,000",
        "crowd FOX --count 1000000 --frames 20",
        Bound::AtMostTimes(3.0, PEER_FOXES),
    ),
    Aim::timed(
        "10,000 Foxes as a crowd",
        "crowd FOX --count 10000 --frames 20",
        Bound::TimesAsFastAs(40.0, "peer FOX --count 10000 --warmup 1 --frames 3"),
    ),
    Aim::timed(
        "Posing 1,000 Foxes on one thread",
        POSING,
        Bound::TimesAsFastAs(22.0, "peer FOX --count 1000 --no-render --threads 1 --frames 120"),
    ),
    Aim::timed(
        "The same on two threads, beside one",
        "pose FOX_POSE --count 1000 --threads 2 --frames 6000",
        Bound::TimesAsFastAs(1.7, POSING),
    ),
    Aim::timed(
        "Blending two clips, beside one",
        "pose FOX_POSE --count 1000 --threads 1 --blend Walk --frames 6000",
        Bound::AtMostTimes(2.0, POSING),
    ),
    Aim::timed(
        "The samurai at 960x540 and low quality",
        "stage --size 960x540 --frames 90 --set samurai.quality=low",
        Bound::AtMost(1000.0 / 15.0),
    ),
    // The run before it has warmed the caches.
    Aim::timed(
        "From the start to its first frame",
        "start --size 960x540 --set samurai.quality=low",
        Bound::AtMost(1000.0),
    ),
];

/// A cost that is measured at 1, 10 and 100 times a count.
pub(super) struct Growth {
    pub(super) things: &'static str,
    /// `COUNT` stands for the count.
    run: &'static str,
    least: u32,
    /// How many things one of the count is.
    each: u32,
    /// The figure that is the engine's own time.
    pub(super) cpu_key: &'static str,
}

impl Growth {
    /// The number of things, and the run.
    pub(super) fn runs(&self) -> [(u32, String); 3] {
        [1, 10, 100]
            .map(|times| times * self.least)
            .map(|count| (count * self.each, self.run.replace("COUNT", &count.to_string())))
    }
}

const fn growth(things: &'static str, run: &'static str, least: u32) -> Growth {
    Growth { things, run, least, each: 1, cpu_key: "cpu_ms" }
}

pub(super) const GROWTHS: [Growth; 5] = [
    growth("Characters", "characters FOX --count COUNT --frames 30", 100),
    growth("Crowd members", "crowd FOX --count COUNT --frames 20", 10_000),
    growth("Sprites", "sprites --count COUNT --frames 10", 1000),
    growth("Fires", "fires --count COUNT", 1),
    Growth { each: 25, cpu_key: "cached_ms", ..growth("Passes", "graph --views COUNT", 1) },
];

/// The other benchmarks, each with the key and the meaning of its chief figure.
pub(super) const OTHERS: [[&str; 3]; 10] = [
    ["characters FOX --count 10000 --frames 30 --overlap", "median_ms", "ms a frame"],
    ["stage --size 320x180 --frames 90", "cpu_ms", "ms of the engine's own time a frame"],
    ["people --size 320x180", "cpu_ms", "ms of the engine's own time a frame"],
    ["crowd FOX --count 1000000 --frames 12 --camera ground", "median_ms", "ms a frame"],
    ["particles --frames 10", "median_ms", "ms a frame"],
    ["props --frames 10", "median_ms", "ms a frame"],
    ["fire --size 640x360", "given_step_ms", "ms for the march at its default step"],
    ["clips KNIGHT_CLIPS", "ratio", "times as small"],
    ["animator", "median_ms", "ms a frame"],
    ["zone", "idle_ns", "ns an idle zone"],
];

/// Every run, with the peer's next to ours, since a machine's speed drifts.
pub(super) fn in_order(rounds: u32, has_peer: bool) -> Vec<String> {
    let mut round = Vec::<String>::new();
    for run in AIMS.iter().flat_map(|aim| aim.yardstick().into_iter().chain([aim.run])) {
        if (has_peer || !run.starts_with(PEER)) && !round.iter().any(|it| it == run) {
            round.push(run.to_owned());
        }
    }
    let grown = GROWTHS.iter().flat_map(Growth::runs).map(|(_, run)| run);
    let once = grown.chain(OTHERS.map(|[run, ..]| run.to_owned())).filter(|it| !round.contains(it));
    (0..rounds).flat_map(|_| round.iter().cloned()).chain(once).collect()
}
