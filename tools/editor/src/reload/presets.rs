//! Applies the edits of the presets that have been loaded.

use super::{
    fault::Fault,
    files::{Files, Paths},
    news::{self, Entry, Status},
};
use crate::Host;
use bunraku::{Settings, VersionedFile, prelude::*};
use std::{
    collections::BTreeMap,
    path::{Path, PathBuf},
    slice,
};

/// By key.
type Values = BTreeMap<String, toml::Value>;

struct Watch {
    /// As of the last good version.
    values: Values,
    was_reloaded: bool,
    fault: Option<Fault>,
}

#[derive(Default)]
pub(super) struct Presets(BTreeMap<PathBuf, Watch>);

impl Presets {
    pub(super) fn survey(&mut self, game: &Context) {
        let loaded = game.settings.presets();
        self.0.retain(|path, _| loaded.contains(path));
        for path in loaded {
            self.0.entry(path.clone()).or_insert_with(|| Watch {
                values: values_of(path).unwrap_or_default(),
                was_reloaded: false,
                fault: None,
            });
        }
    }

    pub(super) fn paths(&self) -> impl Iterator<Item = &Path> {
        self.0.keys().map(PathBuf::as_path)
    }

    pub(super) fn reload(&mut self, changed: &Paths, files: &Files, host: &mut Host) {
        for (path, watch) in self.0.iter_mut().filter(|(path, _)| changed.contains(*path)) {
            let edited = Paths::from([path.clone()]);
            match apply_edits(path, &watch.values, &mut host.game.settings) {
                Ok(values) => {
                    *watch = Watch { values, was_reloaded: true, fault: None };
                    news::announce(&edited, host);
                }
                Err(error) => {
                    let fault = Fault::new(&error, slice::from_ref(path), &edited, files);
                    news::report(fault, &mut watch.fault, host);
                }
            }
        }
    }

    pub(super) fn entries(&self) -> impl Iterator<Item = Entry<'_>> {
        self.0.iter().map(|(path, watch)| {
            let fault = watch.fault.as_ref();
            let status = Status::of(false, fault, watch.was_reloaded);
            Entry { kind: "preset", files: slice::from_ref(path), status, fault }
        })
    }
}

/// Only the lines that changed take effect: a slider or a later preset may have overruled the rest.
fn apply_edits(path: &Path, old: &Values, settings: &mut Settings) -> Result<Values> {
    let (new, before) = (values_of(path)?, settings.list());
    settings.load_preset(path)?;
    for (before, now) in before.iter().zip(settings.list()) {
        match (old.get(&now.key), new.get(&now.key)) {
            (Some(old), None) if gave(old, &now.value) => settings.reset(&now.key)?,
            (Some(_), None) => {}
            (old, new) if old != new || before.value == now.value => {}
            _ if before.value == before.default => settings.reset(&now.key)?,
            _ => settings.set(&now.key, &before.value)?,
        }
    }
    Ok(new)
}

/// Whether a setting, as it is listed, still has the value that was written for it.
fn gave(written: &toml::Value, listed: &str) -> bool {
    let number = listed.parse::<f32>().ok();
    match written {
        toml::Value::Integer(written) => number == Some(*written as f32),
        toml::Value::Float(written) => number == Some(*written as f32),
        toml::Value::Boolean(written) => listed.parse() == Ok(*written),
        toml::Value::String(written) => written.eq_ignore_ascii_case(listed),
        toml::Value::Array(items) => items.iter().zip(listed.split(',')).all(|(a, b)| gave(a, b)),
        _ => false,
    }
}

fn values_of(path: &Path) -> Result<Values> {
    let mut values = Values::new();
    flatten("", VersionedFile::load(path, u32::MAX)?.parse()?, &mut values);
    Ok(values)
}

fn flatten(prefix: &str, table: toml::Table, values: &mut Values) {
    for (name, value) in table {
        match value {
            toml::Value::Table(inner) => flatten(&format!("{prefix}{name}."), inner, values),
            value => drop(values.insert(format!("{prefix}{name}"), value)),
        }
    }
}
