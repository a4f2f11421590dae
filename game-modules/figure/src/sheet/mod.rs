//! An animator's sheets: for each clip, timed keys on named channels. `sheets/README.md` has the
//! channels.

mod ground;
mod tracks;

use std::collections::BTreeMap;

use bunraku::math::{Vec4, vec4};
use serde::Deserialize;

use crate::rig::Side;
use ground::Ground;
pub(crate) use tracks::{Track, Tracks};

const VERSION: u32 = 1;
/// Channels that set one thing in two ways. Keys of both blend from the one way to the other.
const RIVALS: [[&str; 2]; 2] = [["arm", "hand"], ["wrist", "aim"]];

type Keys = Vec<(f32, Vec4)>;
/// A time and up to four values. A time alone repeats the key before it.
type Row = Vec<f32>;

#[derive(Deserialize)]
struct File {
    version: u32,
    clip: Vec<Sheet>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Sheet {
    name: String,
    /// Without a length it is only a pose for others to start from.
    seconds: f32,
    loops: bool,
    /// The baked keys in a second.
    rate: Option<f32>,
    from: Option<String>,
    to: Option<String>,
    /// Metres a second along X and Z.
    travel: [f32; 2],
    /// Degrees a second to the left.
    turn: f32,
    symmetric: bool,
    mirror: Option<String>,
    #[serde(flatten)]
    channels: BTreeMap<String, Vec<Row>>,
}

/// The clips of some files, in order. A clip may refer to any loop or pose above it.
pub(crate) fn read(files: &[&str]) -> Vec<Tracks> {
    let parse = |text: &&str| {
        let file: File = toml::from_str(text).expect("the built-in sheets are well formed");
        assert_eq!(file.version, VERSION);
        file.clip
    };
    let mut done = Vec::new();
    for sheet in files.iter().flat_map(parse) {
        done.push(sheet.resolve(&done));
    }
    done.retain(|tracks| tracks.seconds > 0.0);
    done
}

impl Sheet {
    fn resolve(&self, earlier: &[Tracks]) -> Tracks {
        let find = |name: &String| {
            let found = earlier.iter().find(|tracks| tracks.name == *name);
            found.unwrap_or_else(|| panic!("{}: no clip above it is named {name}", self.name))
        };
        if let Some(source) = self.mirror.as_ref().map(find) {
            let ground = source.ground.mirrored();
            let channels = mirrored(&source.channels, ground).collect();
            return Tracks { name: self.name.clone(), ground, channels, ..*source };
        }
        let mut tracks = Tracks {
            name: self.name.clone(),
            seconds: self.seconds,
            loops: self.loops || self.seconds == 0.0,
            rate: self.rate.unwrap_or(30.0),
            ground: Ground::new(self.travel, self.turn, self.seconds),
            channels: BTreeMap::new(),
        };
        let from = self.from.as_ref().map(find).or(earlier.first());
        for (name, rows) in &self.channels {
            let start = || from.map_or(Vec4::ZERO, |from| from.start(name));
            tracks.channels.insert(name.clone(), keys(name, rows, tracks.ground, start));
        }
        if self.symmetric {
            add_second_half(&mut tracks);
        }
        if let Some(from) = from {
            inherit(&mut tracks, from, 0.0);
            if !tracks.loops {
                inherit(&mut tracks, self.to.as_ref().map_or(from, find), self.seconds);
            }
        }
        tracks
    }
}

/// The name of a limb's channel.
pub(crate) fn sided(stem: &str, side: Side) -> String {
    format!("{stem}_{}", ["l", "r"][side as usize])
}

/// A channel's name without its side, and the side.
fn split(channel: &str) -> (&str, &str) {
    let is_sided = channel.ends_with("_l") || channel.ends_with("_r");
    channel.split_at(channel.len() - if is_sided { 2 } else { 0 })
}

/// Whether the channel places a foot, and so is kept relative to the ground.
fn is_step(channel: &str) -> bool {
    split(channel).0.ends_with("step")
}

fn rival(channel: &str) -> Option<String> {
    let (stem, side) = split(channel);
    let pair = RIVALS.iter().find(|pair| pair.contains(&stem))?;
    Some(format!("{}{side}", pair[usize::from(pair[0] == stem)]))
}

fn keys(channel: &str, rows: &[Row], ground: Ground, start: impl Fn() -> Vec4) -> Keys {
    let mut keys = Keys::new();
    for row in rows {
        let (time, mut value) = (row[0], Vec4::ZERO);
        value.as_mut()[..row.len() - 1].copy_from_slice(&row[1..]);
        if row.len() == 1 {
            value = keys.last().map_or_else(&start, |key| key.1);
        } else if is_step(channel) {
            value = ground.carry(value, time);
        }
        keys.push((time, value));
    }
    keys
}

/// Each channel of a loop on the other side, half a cycle later.
fn mirrored(
    channels: &BTreeMap<String, Keys>,
    ground: Ground,
) -> impl Iterator<Item = (String, Keys)> {
    channels.iter().map(move |(name, keys)| {
        let (stem, side) = split(name);
        let signs = match stem {
            "pelvis" | "hand" | "aim" => vec4(-1.0, 1.0, 1.0, 1.0),
            "hips" | "chest" | "neck" | "head" | "tail" => vec4(1.0, -1.0, -1.0, -1.0),
            _ if is_step(name) => vec4(-1.0, 1.0, -1.0, 1.0),
            _ => Vec4::ONE,
        };
        let key = |&(time, value): &(f32, Vec4)| match is_step(name) {
            true => (time + 0.5, ground.carry(value * signs, 0.5)),
            false => (time + 0.5, value * signs),
        };
        let other = match side {
            "_l" => "_r",
            "_r" => "_l",
            _ => "",
        };
        (format!("{stem}{other}"), keys.iter().map(key).collect())
    })
}

/// The trunk repeats its first half in mirror image. A limb with no keys follows the other side's.
fn add_second_half(tracks: &mut Tracks) {
    for (name, keys) in mirrored(&tracks.channels.clone(), tracks.ground) {
        if split(&name).1.is_empty() || tracks.times(&name).next().is_none() {
            tracks.channels.entry(name).or_default().extend(keys);
        }
    }
}

/// Keys the first pose of `source` at `time`. A loop takes only the channels that it lacks.
fn inherit(tracks: &mut Tracks, source: &Tracks, time: f32) {
    for name in source.channels.keys() {
        if !tracks.times(name).any(|keyed| tracks.loops || keyed == time) {
            let keys = tracks.channels.entry(name.clone()).or_default();
            keys.insert(keys.partition_point(|key| key.0 < time), (time, source.start(name)));
        }
    }
}
