//! The HIERARCHY section.

use super::words::Words;
use crate::error::Result;
use crate::limits;
use glam::Vec3;

pub(super) struct Joint {
    pub(super) name: String,
    pub(super) parent: Option<usize>,
    /// From its parent, on the file's axes.
    pub(super) offset: Vec3,
    /// In the order of a frame's values.
    pub(super) channels: Vec<Channel>,
}

/// What one value of a frame sets. Axes count from 0 for X.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Channel {
    Position(usize),
    /// In degrees. A joint's first rotation is the outermost.
    Rotation(usize),
    Scale(usize),
}

/// Reads up to and including the word MOTION. Parents come before their children.
pub(super) fn read(words: &mut Words) -> Result<Vec<Joint>> {
    words.expect(&["HIERARCHY"])?;
    let mut joints: Vec<Joint> = Vec::new();
    let mut open = None;
    loop {
        let word = words.word();
        let joint = match (word.to_ascii_uppercase().as_str(), open) {
            ("ROOT", None) | ("JOINT", Some(_)) => read_joint(words, open, joints.len())?,
            ("END", Some(parent)) => read_end_site(words, parent, &joints)?,
            ("}", Some(joint)) => {
                open = joints[joint].parent;
                continue;
            }
            ("MOTION", None) if !joints.is_empty() => return Ok(joints),
            (_, None) if joints.is_empty() => return Err(words.unexpected(word, "ROOT")),
            (_, None) => return Err(words.unexpected(word, "MOTION or another ROOT")),
            (_, Some(_)) => return Err(words.unexpected(word, "JOINT, End Site or \"}\"")),
        };
        open = Some(joints.len());
        joints.push(joint);
        limits::check(joints.len(), limits::JOINTS, "joints")
            .map_err(|error| error.at(format!("line {}", words.line())))?;
    }
}

fn read_joint(words: &mut Words, parent: Option<usize>, index: usize) -> Result<Joint> {
    let name = match words.name() {
        "" => format!("joint {index}"),
        name => name.to_owned(),
    };
    let offset = read_offset(words)?;
    Ok(Joint { name, parent, offset, channels: read_channels(words)? })
}

fn read_end_site(words: &mut Words, parent: usize, joints: &[Joint]) -> Result<Joint> {
    // Writers put "Site", a name or nothing here.
    words.name();
    let name = format!("{:.256}_end", joints[parent].name);
    Ok(Joint { name, parent: Some(parent), offset: read_offset(words)?, channels: Vec::new() })
}

fn read_offset(words: &mut Words) -> Result<Vec3> {
    words.expect(&["{", "OFFSET"])?;
    Ok(Vec3::from([words.number()?, words.number()?, words.number()?].map(|n| n as f32)))
}

fn read_channels(words: &mut Words) -> Result<Vec<Channel>> {
    words.expect(&["CHANNELS"])?;
    let mut channels = Vec::new();
    for _ in 0..words.count()? {
        let word = words.word();
        let channel = channel_named(word)
            .ok_or_else(|| words.unexpected(word, "a channel such as Xposition or Zrotation"))?;
        // Euler angles may name an axis twice, as in ZXZ.
        let repeats = channels.iter().filter(|&&earlier| earlier == channel).count();
        if repeats > usize::from(matches!(channel, Channel::Rotation(_))) {
            return Err(words.fault(format!("{word} is repeated"), "name each channel once"));
        }
        channels.push(channel);
    }
    Ok(channels)
}

fn channel_named(word: &str) -> Option<Channel> {
    let word = word.to_ascii_lowercase();
    let (axis, kind) = word.split_at_checked(1)?;
    let axis = "xyz".find(axis)?;
    match kind {
        "position" => Some(Channel::Position(axis)),
        "rotation" => Some(Channel::Rotation(axis)),
        "scale" => Some(Channel::Scale(axis)),
        _ => None,
    }
}
