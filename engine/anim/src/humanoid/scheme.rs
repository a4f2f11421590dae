//! Tables from the standard bones to one family's joint names.

use super::Bone;
use serde::Deserialize;
use std::collections::{BTreeMap, HashMap};

const VERSION: u32 = 1;

/// How one family of rigs names its joints.
#[derive(Clone, Debug, PartialEq)]
pub struct Scheme {
    name: String,
    /// For each bone, the keys that may fill it, the best first.
    keys: HashMap<Bone, Vec<String>>,
    /// Keys that fill no slot, but tell this family from a similar one.
    marks: Vec<String>,
}

/// A fault in a scheme's table.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum SchemeError {
    /// The text is not a table of the expected form. The message gives line and column.
    #[error("{0}")]
    Syntax(String),
    /// The table is of a version that this engine does not read.
    #[error("version: {0} is not known; write version = {VERSION}, or update the engine")]
    Version(u32),
    /// An entry of `bones` is not usable.
    #[error("bones.{entry}: {problem}")]
    Entry {
        /// The entry's key.
        entry: String,
        /// What is wrong, and the repair.
        problem: String,
    },
}

#[derive(Deserialize)]
struct Versioned {
    version: u32,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Table {
    #[serde(rename = "version")]
    _version: u32,
    name: String,
    #[serde(default = "left_and_right")]
    sides: [String; 2],
    #[serde(default)]
    marks: Vec<String>,
    bones: BTreeMap<String, Patterns>,
}

fn left_and_right() -> [String; 2] {
    ["left".into(), "right".into()]
}

#[derive(Deserialize)]
#[serde(untagged, expecting = "give a joint's name, or a list of names")]
enum Patterns {
    One(String),
    Several(Vec<String>),
}

impl Scheme {
    /// Reads a table of your own; `docs/retargeting.md` gives its form.
    ///
    /// # Errors
    /// If the text is not such a table, or an entry names no bone or cannot tell its bones apart.
    pub fn from_text(text: &str) -> Result<Self, SchemeError> {
        let syntax = |error: toml::de::Error| SchemeError::Syntax(error.to_string());
        let Versioned { version } = toml::from_str(text).map_err(syntax)?;
        if version != VERSION {
            return Err(SchemeError::Version(version));
        }
        let table: Table = toml::from_str(text).map_err(syntax)?;
        let marks = table.marks.iter().map(|mark| key(mark)).collect();
        let mut scheme = Self { name: table.name, keys: HashMap::new(), marks };
        for (entry, patterns) in table.bones {
            let patterns = match patterns {
                Patterns::One(pattern) => vec![pattern],
                Patterns::Several(patterns) => patterns,
            };
            scheme
                .add(&entry, &patterns, &table.sides)
                .map_err(|problem| SchemeError::Entry { entry, problem })?;
        }
        Ok(scheme)
    }

    /// The name that reports give it.
    pub fn name(&self) -> &str {
        &self.name
    }

    pub(super) fn keys(&self, bone: Bone) -> &[String] {
        self.keys.get(&bone).map_or(&[], Vec::as_slice)
    }

    pub(super) fn marks(&self) -> &[String] {
        &self.marks
    }

    fn add(&mut self, entry: &str, patterns: &[String], sides: &[String; 2]) -> Result<(), String> {
        let bones: Vec<Bone> = Bone::all().filter(|bone| covers(entry, *bone)).collect();
        if bones.is_empty() {
            return Err(format!("there is no such bone; use one of {}", stems().join(", ")));
        }
        for bone in bones {
            if self.keys.contains_key(&bone) {
                return Err(format!("another entry gives {bone} too; remove one"));
            }
            let keys: Vec<String> =
                patterns.iter().map(|it| expand(it, bone, sides)).collect::<Result<_, _>>()?;
            let shares = |other: &Bone| self.keys(*other).iter().any(|it| keys.contains(it));
            if let Some(other) = Bone::all().find(shares) {
                return Err(format!(
                    "{other} and {bone} would be one joint; \
                     give them different names, with {{side}} or {{n}} where they differ"
                ));
            }
            self.keys.insert(bone, keys);
        }
        Ok(())
    }
}

/// What is compared of a name: its letters and digits, in lower case.
pub(crate) fn key(name: &str) -> String {
    name.chars().filter(|it| it.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}

/// An entry is a bone's name, of which the side and the number may be left out.
fn covers(entry: &str, bone: Bone) -> bool {
    let name = bone.to_string();
    let sideless = name.trim_start_matches("left_").trim_start_matches("right_");
    let unnumbered = name.trim_end_matches(|it: char| it == '_' || it.is_ascii_digit());
    [&name, sideless, unnumbered, bone.stem()].contains(&entry)
}

fn stems() -> Vec<&'static str> {
    let one_side = Bone::all().filter(|bone| bone.side() != Some(super::Side::Right));
    let mut stems: Vec<_> = one_side.map(Bone::stem).collect();
    stems.dedup();
    stems
}

fn expand(pattern: &str, bone: Bone, sides: &[String; 2]) -> Result<String, String> {
    let mut name = pattern.to_owned();
    if let Some(side) = bone.side() {
        name = name.replace("{side}", &sides[side as usize]);
    }
    if let Some(number) = bone.number() {
        name = name.replace("{n}", &number.to_string());
    }
    if name.contains(['{', '}']) {
        return Err(format!(
            "{pattern:?} has a blank that {bone} cannot fill; \
             use {{side}} for limbs and {{n}} for fingers"
        ));
    }
    Some(key(&name))
        .filter(|key| !key.is_empty())
        .ok_or_else(|| format!("{pattern:?} has no letter or digit; give the joint's name"))
}
