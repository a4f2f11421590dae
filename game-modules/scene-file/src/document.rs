//! A whole scene file.

use crate::{
    camera::CameraEntry,
    crowd::CrowdEntry,
    model::{self, ModelEntry},
    object::ObjectEntry,
    settings,
    source::{Source, unknown},
};
use bunraku::prelude::*;
use serde::{Deserialize, de::IgnoredAny};
use std::collections::{BTreeMap, BTreeSet};
use toml::Spanned;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Entries {
    #[serde(rename = "version")]
    _version: IgnoredAny,
    about: Option<String>,
    /// Read apart, since its keys are not known here.
    #[serde(default, rename = "settings")]
    _settings: BTreeMap<String, IgnoredAny>,
    #[serde(default)]
    camera: CameraEntry,
    #[serde(default)]
    models: BTreeMap<Spanned<String>, ModelEntry>,
    #[serde(default, rename = "object")]
    objects: Vec<Spanned<ObjectEntry>>,
    #[serde(default, rename = "crowd")]
    crowds: Vec<Spanned<CrowdEntry>>,
}

pub(crate) struct Document {
    source: Source,
    entries: Entries,
}

impl Document {
    pub(crate) fn read(source: Source) -> Result<Self> {
        let document = Self { entries: source.parse()?, source };
        let Self { source, entries } = &document;
        entries.camera.check(source)?;
        for (name, model) in &entries.models {
            model.check().map_err(|problem| source.error(name, problem))?;
        }
        for object in &entries.objects {
            object.get_ref().check().map_err(|problem| source.error(object, problem))?;
        }
        document.check_models_exist()?;
        document.check_names()?;
        Ok(document)
    }

    pub(crate) fn name(&self) -> String {
        self.source.path.file_stem().unwrap_or_default().to_string_lossy().into()
    }

    pub(crate) fn about(&self) -> &str {
        self.entries.about.as_deref().unwrap_or("A scene file")
    }

    /// Adds the modules that the scene needs, and then sets its settings.
    pub(crate) fn configure(&self, app: &mut App) -> Result<()> {
        app.add_module(bunraku_characters::Characters)?;
        if !self.entries.crowds.is_empty() {
            app.add_module(bunraku_crowd::Crowds)?;
        }
        if self.objects().any(|object| object.fire.is_some()) {
            app.add_module(bunraku_fire::Fires)?;
        }
        settings::apply(&self.source, &mut app.context.settings)
    }

    pub(crate) fn spawn(&self, game: &mut Context) -> Result<()> {
        let models = model::load_all(&self.source, &self.entries.models, &game.assets)?;
        let mut named = BTreeMap::new();
        for object in self.objects() {
            let entity = object.spawn(game, &self.source, &models, &named)?;
            named.extend(object.name.as_ref().map(|name| (name.get_ref().as_str(), entity)));
        }
        for crowd in &self.entries.crowds {
            let spawned = crowd.get_ref().spawn(game, &models);
            spawned.map_err(|error| self.source.error(crowd, error))?;
        }
        self.entries.camera.spawn(game);
        Ok(())
    }

    fn objects(&self) -> impl Iterator<Item = &ObjectEntry> {
        self.entries.objects.iter().map(Spanned::get_ref)
    }

    fn crowds(&self) -> impl Iterator<Item = &CrowdEntry> {
        self.entries.crowds.iter().map(Spanned::get_ref)
    }

    fn check_models_exist(&self) -> Result<()> {
        let known: BTreeSet<_> = self.entries.models.keys().map(|it| &**it.get_ref()).collect();
        let used = self.objects().filter_map(|object| object.model.as_ref());
        for name in used.chain(self.crowds().map(|crowd| &crowd.model)) {
            self.require("model under [models] named", name, &known)?;
        }
        Ok(())
    }

    /// A parent stands before its children, so there can be no circle.
    fn check_names(&self) -> Result<()> {
        let mut known = BTreeSet::new();
        let objects = self.objects().map(|object| (&object.name, &object.parent));
        for (name, parent) in objects.chain(self.crowds().map(|crowd| (&crowd.name, &None))) {
            if let Some(parent) = parent {
                self.require("earlier object named", parent, &known)?;
            }
            if let Some(name) = name.as_ref().filter(|name| !known.insert(name.get_ref())) {
                let problem = format!("the name {:?} is taken; choose another", name.get_ref());
                return Err(self.source.error(name, problem));
            }
        }
        Ok(())
    }

    fn require(&self, kind: &str, name: &Spanned<String>, known: &BTreeSet<&str>) -> Result<()> {
        if known.contains(name.get_ref().as_str()) {
            return Ok(());
        }
        let known: Vec<_> = known.iter().copied().collect();
        Err(self.source.error(name, unknown(kind, name.get_ref(), &known)))
    }
}
