//! The case format.

use super::{Assignment, Case};
use crate::{Tolerance, budget::Counts};
use bunraku::VersionedFile;
use bunraku::{Result, parse_size};
use serde::{Deserialize, de::IgnoredAny};
use std::path::Path;
use toml::de::{DeTable, DeValue};

const VERSION: u32 = 1;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct CaseFile {
    #[serde(rename = "version")]
    _version: u32,
    about: Option<String>,
    scene: String,
    clip: Option<String>,
    size: Option<String>,
    seed: Option<u64>,
    preset: Option<String>,
    needs: Option<Vec<String>>,
    /// Read from the table instead, which knows each value's line.
    #[serde(rename = "settings")]
    _settings: Option<IgnoredAny>,
    input: Option<String>,
    times: Option<Vec<f64>>,
    lead_in: Option<u64>,
    tolerance: Option<Tolerance>,
    budget: Option<Counts>,
    own_baselines: Option<Vec<String>>,
    timeout: Option<f64>,
}

pub(super) fn load(path: &Path) -> Result<Case> {
    let file = VersionedFile::load(path, VERSION)?;
    let given = file.parse::<CaseFile>()?;
    let table = toml::de::DeTable::parse(file.text())
        .map_err(|error| file.error_at(0, error.message()))?
        .into_inner();
    let error_in = |key: &str, problem: String| {
        let offset = table.get(key).map_or(0, |value| value.span().start);
        file.error_at(offset, format!("{key}: {problem}"))
    };

    let mut settings = Vec::new();
    match table.get("settings").map(|value| value.get_ref()) {
        Some(DeValue::Table(inner)) => flatten(&file, "", inner, &mut settings)?,
        Some(_) => return Err(error_in("settings", "give a table, as in [settings]".into())),
        None => {}
    }
    let size = given.size.as_deref().map(parse_size).transpose();
    let usual = Case::new(path.file_stem().unwrap_or_default().to_string_lossy(), given.scene);
    let case = Case {
        about: given.about.unwrap_or_default(),
        file: Some(path.into()),
        clip: given.clip,
        size: size
            .map_err(|_| error_in("size", "write it as in \"320x180\"".into()))?
            .unwrap_or(usual.size),
        seed: given.seed,
        preset: given.preset,
        needs: given.needs.unwrap_or_default(),
        settings,
        input: given.input,
        times: given.times.unwrap_or(usual.times),
        lead_in: given.lead_in.unwrap_or(usual.lead_in),
        tolerance: given.tolerance.unwrap_or_default(),
        budget: given.budget.unwrap_or_default(),
        own_baselines: given.own_baselines.unwrap_or_default(),
        timeout: given.timeout.unwrap_or(usual.timeout),
        ..usual
    };
    case.find_flaw().map_err(|(key, problem)| error_in(key, problem))?;
    Ok(case)
}

fn flatten(
    file: &VersionedFile,
    prefix: &str,
    table: &DeTable<'_>,
    settings: &mut Vec<Assignment>,
) -> Result<()> {
    for (name, value) in table {
        let (key, offset) = (format!("{prefix}{}", name.get_ref()), value.span().start);
        if let DeValue::Table(inner) = value.get_ref() {
            flatten(file, &format!("{key}."), inner, settings)?;
            continue;
        }
        if settings.iter().any(|earlier| earlier.key == key) {
            return Err(file.error_at(offset, format!("{key} is set twice; remove one")));
        }
        let value = as_text(value.get_ref()).ok_or_else(|| {
            file.error_at(offset, format!("{key}: give text, a number, true, false or a list"))
        })?;
        settings.push(Assignment { key, value, line: Some(file.line_at(offset)) });
    }
    Ok(())
}

/// As `--set` takes it.
fn as_text(value: &DeValue<'_>) -> Option<String> {
    Some(match value {
        DeValue::String(text) => text.to_string(),
        DeValue::Boolean(truth) => truth.to_string(),
        DeValue::Integer(number) => {
            i64::from_str_radix(number.as_str(), number.radix()).ok()?.to_string()
        }
        DeValue::Float(number) => number.as_str().into(),
        DeValue::Array(items) => {
            items.iter().map(|item| as_text(item.get_ref())).collect::<Option<Vec<_>>>()?.join(",")
        }
        DeValue::Datetime(_) | DeValue::Table(_) => return None,
    })
}
