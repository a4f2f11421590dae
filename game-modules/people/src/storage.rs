//! A person as text, alone in a file or in a saved game.

use crate::Person;
use crate::person::{FARTHEST, MAX_TEMPO};
use crate::state::{State, Swept};
use bunraku::{VersionedFile, assets::write_file, prelude::*};
use serde::{Deserialize, Deserializer, Serialize, Serializer, de};
use std::path::Path;

const VERSION: u32 = 1;

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct File {
    version: u32,
    person: Person,
}

impl Person {
    /// Writes all of it, to the middle of each blend, as TOML. Its place is the [`Transform`]'s.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<()> {
        let file = File { version: VERSION, person: self.clone() };
        let text = toml::to_string(&file).map_err(Error::other)?;
        Ok(write_file(path.as_ref(), text.as_bytes())?)
    }

    /// Reads what [`Self::save`] wrote.
    pub fn load(path: impl AsRef<Path>) -> Result<Self> {
        Ok(VersionedFile::load(path.as_ref(), VERSION)?.parse::<File>()?.person)
    }
}

impl Serialize for Person {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.state.serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Person {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let state = State::deserialize(deserializer)?;
        check(&state).map_err(de::Error::custom)?;
        Ok(Self { state, fitted: None, is_prepared: false })
    }
}

fn check(state: &State) -> Result<()> {
    state.appearance.check()?;
    let is_share = |Swept(a, b): Swept<f32>| (0.0..=1.0).contains(&a) && (0.0..=1.0).contains(&b);
    let problem =
        if let Some(number) = state.numbers().find(|it| !(-FARTHEST..=FARTHEST).contains(it)) {
            format!("holds the number {number}")
        } else if !(0.0..=MAX_TEMPO).contains(&state.tempo) {
            format!("has a tempo outside 0 to {MAX_TEMPO}")
        } else if !state.weights().all(is_share) {
            "has a weight or a fade outside 0 to 1".to_owned()
        } else if state.feet.iter().any(|it| it.0.abs().max(it.1.abs()).max_element() > 1.0) {
            "has a number outside -1 to 1 in `feet`".to_owned()
        } else if state.layers.is_empty() {
            "has no layers".to_owned()
        } else {
            return Ok(());
        };
    Err(Error::other(format!("the person {problem}; undo the edit, or save the person again")))
}
