//! `[settings]`: the scene's own defaults.

use crate::source::{PACK_PREFIX, Source};
use bunraku::{Settings, prelude::*};
use toml::de::{DeTable, DeValue};

pub(crate) fn apply(source: &Source, settings: &mut Settings) -> Result<()> {
    let whole = DeTable::parse(source.file.text()).map_err(Error::other)?;
    match whole.get_ref().get("settings").map(|it| it.get_ref()) {
        Some(DeValue::Table(table)) => apply_table(source, "", table, settings),
        _ => Ok(()),
    }
}

fn apply_table(
    source: &Source,
    prefix: &str,
    table: &DeTable<'_>,
    settings: &mut Settings,
) -> Result<()> {
    for (name, value) in table {
        let key = format!("{prefix}{}", name.get_ref());
        if let DeValue::Table(inner) = value.get_ref() {
            apply_table(source, &format!("{key}."), inner, settings)?;
            continue;
        }
        let text = as_text(source, value.get_ref());
        let text = text.as_deref().unwrap_or(&source.file.text()[value.span()]);
        settings.set(&key, text).map_err(|error| source.error(name, error))?;
    }
    Ok(())
}

/// As `--set` would have it.
fn as_text(source: &Source, value: &DeValue<'_>) -> Option<String> {
    let is_path = |text: &str| [PACK_PREFIX, "./", "../"].iter().any(|it| text.starts_with(it));
    Some(match value {
        DeValue::String(text) if is_path(text) => source.locate(text).to_string_lossy().into(),
        DeValue::String(text) => text.to_string(),
        DeValue::Integer(number) => {
            i64::from_str_radix(number.as_str(), number.radix()).ok()?.to_string()
        }
        DeValue::Float(number) => number.as_str().into(),
        DeValue::Array(items) => {
            let items = items.iter().map(|item| as_text(source, item.get_ref()));
            items.collect::<Option<Vec<_>>>()?.join(",")
        }
        _ => return None,
    })
}
