//! What is wrong with a set, and where.

use std::{collections::BTreeMap, fmt, ops::RangeInclusive};

/// No offset reaches farther than this many texels.
const MAX_OFFSET: i32 = 2048;

#[derive(Clone, Debug)]
pub(super) enum Key {
    Name(String),
    Index(usize),
}

/// The way to a value, by the keys of the stored format.
#[derive(Clone, Debug, Default)]
pub(super) struct Place(pub(super) Vec<Key>);

#[derive(Debug)]
pub(super) struct Fault {
    pub(super) place: Place,
    problem: String,
}

impl Place {
    pub(super) fn of(table: &str) -> Self {
        Self::default().key(table)
    }

    pub(super) fn key(&self, name: &str) -> Self {
        Self([&self.0[..], &[Key::Name(name.into())]].concat())
    }

    pub(super) fn index(&self, index: usize) -> Self {
        Self([&self.0[..], &[Key::Index(index)]].concat())
    }

    pub(super) fn fault(&self, problem: impl Into<String>) -> Fault {
        Fault { place: self.clone(), problem: problem.into() }
    }

    /// The place of `name` among the sorted `names` of some `kind` of thing.
    pub(super) fn find(&self, kind: &str, name: &str, names: &[String]) -> Result<usize, Fault> {
        find(kind, name, names).map_err(|problem| self.fault(problem))
    }

    pub(super) fn within<T: PartialOrd + fmt::Display>(
        &self,
        key: &str,
        value: T,
        range: RangeInclusive<T>,
    ) -> Result<(), Fault> {
        if range.contains(&value) {
            return Ok(());
        }
        let (least, most) = range.into_inner();
        Err(self.key(key).fault(format!("{value} is out of range; give from {least} to {most}")))
    }

    pub(super) fn offsets(&self, key: &str, texels: &[i32]) -> Result<(), Fault> {
        texels.iter().try_for_each(|it| self.within(key, *it, -MAX_OFFSET..=MAX_OFFSET))
    }

    pub(super) fn at_most(&self, count: usize, most: usize, things: &str) -> Result<(), Fault> {
        if count <= most {
            return Ok(());
        }
        Err(self.fault(format!("a set has at most {most} {things}, not {count}; split it")))
    }
}

impl fmt::Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (depth, key) in self.place.0.iter().enumerate() {
            match key {
                Key::Name(name) => {
                    write!(f, "{}{}", if depth == 0 { "" } else { "." }, as_key(name))?;
                }
                Key::Index(index) => write!(f, "[{index}]")?,
            }
        }
        write!(f, ": {}", self.problem)
    }
}

/// The place of `name` among the sorted `names`, or what to tell whoever asked for it.
pub(crate) fn find(kind: &str, name: &str, names: &[String]) -> Result<usize, String> {
    names.binary_search_by(|it| it.as_str().cmp(name)).map_err(|_| {
        let hint = bunraku::suggestion(name, names.iter().map(String::as_str));
        let repair = match names.len() {
            1..=12 => format!("add it, or name one of {}", names.join(", ")),
            _ => "add it, or correct the name".into(),
        };
        format!("the sprite set has no {kind} {name:?}; {hint}{repair}")
    })
}

pub(super) fn names_of<T>(table: &BTreeMap<String, T>) -> Vec<String> {
    table.keys().cloned().collect()
}

/// A name as a TOML key.
pub(super) fn as_key(name: &str) -> String {
    let is_bare = |letter: char| letter.is_ascii_alphanumeric() || "_-".contains(letter);
    if !name.is_empty() && name.chars().all(is_bare) {
        return name.into();
    }
    let escaped = |letter: char| match letter {
        '"' | '\\' => format!("\\{letter}"),
        _ if letter.is_control() => format!("\\u{:04X}", letter as u32),
        _ => letter.to_string(),
    };
    format!("\"{}\"", name.chars().map(escaped).collect::<String>())
}
