//! What a body wears, as data.

use crate::format::{VERSION, placement_text, quoted};
use crate::{Catalogue, Placement};
use bunraku::{VersionedFile, prelude::*};
use serde::{Deserialize, de::IgnoredAny};
use std::path::{Path, PathBuf};
use toml::Spanned;

/// Within the user's.
const FOLDER: &str = "loadouts";

/// Some of a catalogue's items, each with its placement.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Loadout {
    pub(crate) worn: Vec<(String, Placement)>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Contents {
    #[serde(rename = "version")]
    _version: IgnoredAny,
    #[serde(default)]
    worn: Vec<Entry>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "a table that begins with `[[worn]]`")]
struct Entry {
    id: Spanned<String>,
    placement: Option<Placement>,
}

impl Loadout {
    /// Reads a file, whose items must be in the catalogue and whose joints in the body. An entry
    /// with no placement takes the catalogue's.
    pub fn load(path: impl AsRef<Path>, catalogue: &Catalogue, body: &Model) -> Result<Self> {
        let (file, mut loadout) = (VersionedFile::load(path.as_ref(), VERSION)?, Self::default());
        for Entry { id, placement } in file.parse::<Contents>()?.worn {
            let (start, id) = (id.span().start, id.into_inner());
            let item = catalogue.item(&id).map_err(|error| file.error_at(start, error))?;
            let placement = placement.unwrap_or_else(|| item.placement.clone());
            placement.joint_in(body).map_err(|it| file.error_at(start, format!("{id}: {it}")))?;
            if loadout.placement(&id).is_some() {
                return Err(file.error_at(start, format!("{id:?} is worn twice; remove one")));
            }
            loadout.worn.push((id, placement));
        }
        Ok(loadout)
    }

    /// Writes the whole file, or leaves the old one as it is. It refuses to replace a file that is
    /// no loadout.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<()> {
        let path = path.as_ref();
        let has_contents = path.metadata().is_ok_and(|it| it.is_file() && it.len() > 0);
        let read = || VersionedFile::load(path, VERSION)?.parse::<Contents>();
        if let Some(Err(Error::File { path, problem })) = has_contents.then(read) {
            let problem = format!(
                "not replaced, since it is no loadout ({problem}). Choose another name, or delete it"
            );
            return Err(Error::File { path, problem });
        }
        let mut text = format!("version = {VERSION}\n");
        if self.worn.is_empty() {
            text += "worn = []\n";
        }
        for (id, placement) in &self.worn {
            text += &format!("\n[[worn]]\nid = {}\n", quoted(id));
            text += &placement_text("worn", placement);
        }
        Ok(bunraku::assets::write_file(path, text.as_bytes())?)
    }

    /// Where the player's loadout of this name is kept: `loadouts/NAME.toml` in the
    /// [user's folder](Context::user_folder).
    pub fn saved_path(game: &Context, name: &str) -> Result<PathBuf> {
        let name = name.trim();
        let file = name.replace(|it: char| !it.is_alphanumeric() && !" -_".contains(it), "-");
        if file.is_empty() {
            return Err(Error::other("the loadout has no name; give it one"));
        }
        Ok(game.user_folder()?.join(FOLDER).join(file + ".toml"))
    }

    /// The names for which [`Self::saved_path`] has a file, in order.
    pub fn saved_names(game: &Context) -> Vec<String> {
        let folder = game.user_folder().ok().and_then(|it| it.join(FOLDER).read_dir().ok());
        let name_of = |file: std::fs::DirEntry| {
            let name = file.path().file_stem()?.to_str()?.to_owned();
            (Self::saved_path(game, &name).ok()? == file.path()).then_some(name)
        };
        let mut names = Vec::from_iter(folder.into_iter().flatten().flatten().filter_map(name_of));
        names.sort();
        names
    }

    /// Each item's id and placement, in the order in which they were put on.
    pub fn iter(&self) -> impl Iterator<Item = (&str, &Placement)> {
        self.worn.iter().map(|(id, placement)| (id.as_str(), placement))
    }

    /// Of an item, if it is worn.
    pub fn placement(&self, id: &str) -> Option<&Placement> {
        self.iter().find(|it| it.0 == id).map(|it| it.1)
    }
}
