//! One entry of a catalogue.

use crate::Placement;
use crate::format::{placement_text, quoted};
use crate::source::{Origin, Source};
use bunraku::prelude::*;
use serde::Deserialize;
use std::sync::Arc;

/// What an item is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Category {
    /// A game may fight with it, and a joint holds one at a time.
    Weapon,
    /// It is only for show.
    Attachment,
}

/// Something to wear. Its model is read when it is first needed.
#[derive(Clone, Debug)]
pub struct Item {
    /// What a player reads.
    pub name: String,
    /// What it is for.
    pub category: Category,
    /// Whether a new [`Outfit`](crate::Outfit) has it on.
    pub is_worn: bool,
    /// The parts of the body that it takes the place of, where the body has them.
    pub hides: Vec<String>,
    /// Where it goes, unless a loadout says otherwise.
    pub placement: Placement,
    pub(crate) id: String,
    pub(crate) source: Arc<Source>,
}

impl Item {
    /// What loadouts and code call it.
    pub fn id(&self) -> &str {
        &self.id
    }

    /// Whether putting it on this body would read nothing.
    pub fn is_loaded(&self, body: &Arc<Model>) -> bool {
        self.source.is_loaded(body)
    }

    /// Its entry with this placement, to paste into a catalogue's file.
    pub fn entry(&self, placement: &Placement) -> String {
        let category = if self.category == Category::Weapon { "weapon" } else { "attachment" };
        let origin = if matches!(self.source.origin, Origin::File(_)) { "file" } else { "model" };
        let [id, name, written] = [&self.id, &self.name, &self.source.written].map(|it| quoted(it));
        let mut text = format!(
            "[[item]]\nid = {id}\nname = {name}\ncategory = \"{category}\"\n{origin} = {written}\n"
        );
        if self.is_worn {
            text += "worn = true\n";
        }
        if !self.hides.is_empty() {
            text += &format!("hides = {}\n", toml::Value::from(self.hides.clone()));
        }
        text + &placement_text("item", placement)
    }
}
