//! All that can be worn, as data.

use crate::format::VERSION;
use crate::source::{Maker, Origin, Source};
use crate::{Category, Item, Placement};
use bunraku::{Assets, VersionedFile, prelude::*, suggestion};
use bunraku_figure::Prop;
use serde::{Deserialize, de::IgnoredAny};
use std::{collections::BTreeMap, path::Path, sync::Arc};
use toml::Spanned;

/// A list of [`Item`]s, read from files. It loads no model until one is worn or prefetched, and
/// clones share what has been loaded.
#[derive(Clone, Default)]
pub struct Catalogue {
    items: Vec<Item>,
    makers: BTreeMap<String, Maker>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Contents {
    #[serde(rename = "version")]
    _version: IgnoredAny,
    #[serde(default)]
    item: Vec<Entry>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "a table that begins with `[[item]]`")]
struct Entry {
    id: Spanned<String>,
    name: Option<String>,
    category: Category,
    file: Option<Spanned<String>>,
    model: Option<Spanned<String>>,
    #[serde(default)]
    worn: bool,
    #[serde(default)]
    hides: Vec<String>,
    placement: Placement,
}

impl Catalogue {
    /// With no items.
    pub fn new() -> Self {
        Self::default()
    }

    /// Gear for the built-in samurai, made by code. It [supplies](Self::supply) each of the
    /// figure's props by its name.
    pub fn built_in() -> Self {
        let mut catalogue = Self::new();
        for &prop in Prop::ALL {
            catalogue.supply(prop.name(), move || Ok(prop.model()?));
        }
        let read = catalogue.read_text("the built-in catalogue", include_str!("built_in.toml"));
        read.expect("the built-in catalogue is valid");
        catalogue
    }

    /// Lets the entries that are read from now on say `model = NAME`. `make` may run on any thread,
    /// once for each body that wears the item.
    pub fn supply(
        &mut self,
        name: impl Into<String>,
        make: impl Fn() -> Result<Model> + Send + Sync + 'static,
    ) -> &mut Self {
        self.makers.insert(name.into(), Arc::new(make));
        self
    }

    /// Adds a file's items, each in place of any that has its id. After an error nothing is added.
    pub fn read(&mut self, path: impl AsRef<Path>) -> Result<&mut Self> {
        self.add(&VersionedFile::load(path.as_ref(), VERSION)?, path.as_ref())
    }

    /// As [`Self::read`], for text that stands for the file at `path`.
    pub fn read_text(&mut self, path: impl AsRef<Path>, text: &str) -> Result<&mut Self> {
        self.add(&VersionedFile::from_text(path.as_ref(), text, VERSION)?, path.as_ref())
    }

    /// In the order in which they were read.
    pub fn items(&self) -> &[Item] {
        &self.items
    }

    /// To change, as when they are fitted to another body.
    pub fn items_mut(&mut self) -> impl Iterator<Item = &mut Item> {
        self.items.iter_mut()
    }

    /// The item with this id.
    pub fn item(&self, id: &str) -> Result<&Item> {
        self.items.iter().find(|it| it.id == id).ok_or_else(|| {
            let ids = Vec::from_iter(self.items.iter().map(Item::id));
            Error::other(format!("the catalogue has no item {id:?}; {}", choices(id, &ids)))
        })
    }

    /// Loads the models for a body one by one, on another thread. A faulty one is reported when
    /// it is put on.
    pub fn prefetch(&self, assets: &Assets, body: &Arc<Model>) {
        let missing = self.items.iter().filter(|it| !it.is_loaded(body));
        let sources: Vec<_> = missing.map(|it| Arc::downgrade(&it.source)).collect();
        if sources.is_empty() {
            return;
        }
        let (assets, body) = (assets.clone(), Arc::clone(body));
        let load = move || {
            let wanted = sources.iter().filter_map(|it| it.upgrade());
            wanted.for_each(|source| drop(source.model(&assets, &body)));
        };
        // With no thread to be had, each is loaded as it is put on.
        std::thread::Builder::new().name("prefetch gear".into()).spawn(load).ok();
    }

    fn add(&mut self, file: &VersionedFile, path: &Path) -> Result<&mut Self> {
        let (mut items, mut starts) = (Vec::new(), BTreeMap::new());
        for entry in file.parse::<Contents>()?.item {
            let (id, start) = (entry.id.get_ref().clone(), entry.id.span().start);
            if id.trim().is_empty() {
                return Err(file.error_at(start, "the id is empty; give a name such as \"sword\""));
            }
            if let Some(first) = starts.insert(id.clone(), start) {
                let line = file.line_at(first);
                let problem = format!("line {line} has the id {id:?} too; remove or rename one");
                return Err(file.error_at(start, problem));
            }
            let source = Arc::new(self.source(&entry, file, path)?);
            let Entry { name, category, worn: is_worn, hides, placement, .. } = entry;
            let name = name.unwrap_or_else(|| id.clone());
            items.push(Item { id, name, category, is_worn, hides, placement, source });
        }
        for item in items {
            match self.items.iter_mut().find(|it| it.id == item.id) {
                Some(old) => *old = item,
                None => self.items.push(item),
            }
        }
        Ok(self)
    }

    fn source(&self, entry: &Entry, file: &VersionedFile, path: &Path) -> Result<Source> {
        match (&entry.file, &entry.model) {
            (Some(name), None) => {
                let folder = path.parent().unwrap_or(Path::new(""));
                let model = folder.join(name.get_ref().replace('\\', "/"));
                if !Model::exists(&model) {
                    let problem = format!(
                        "there is no file {}; give a model's path from the catalogue's folder",
                        model.display()
                    );
                    return Err(file.error_at(name.span().start, problem));
                }
                Ok(Source::new(name.get_ref().clone(), Origin::File(model)))
            }
            (None, Some(name)) => {
                let (start, name) = (name.span().start, name.get_ref());
                let make = self.makers.get(name).ok_or_else(|| {
                    let known = choices(name, &Vec::from_iter(self.makers.keys().map(|it| &**it)));
                    let problem = format!("the game supplies no model {name:?}; {known}");
                    file.error_at(start, format!("{problem}. For a path, write `file =`"))
                })?;
                Ok(Source::new(name.clone(), Origin::Supplied(Arc::clone(make))))
            }
            _ => Err(file.error_at(
                entry.id.span().start,
                format!("{:?} needs one model; give either `file` or `model`", entry.id.get_ref()),
            )),
        }
    }
}

impl std::fmt::Debug for Catalogue {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.debug_list().entries(self.items.iter().map(Item::id)).finish()
    }
}

fn choices(typed: &str, known: &[&str]) -> String {
    const LISTED: usize = 40;
    if known.is_empty() {
        return "it has none".into();
    }
    let more = if known.len() > LISTED { " and more" } else { "" };
    let list = known[..known.len().min(LISTED)].join(", ");
    format!("{}it has {list}{more}", suggestion(typed, known.iter().copied()))
}
