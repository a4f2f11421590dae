//! Chooses one of a file's scenes.

use super::schema::Document;
use super::{Warnings, item};
use crate::error::Result;
use crate::model::find_named;

/// The scenes' names, and the number of the one that is read, if there are any.
pub(super) fn choose(
    document: &Document,
    wanted: Option<&str>,
    warnings: &Warnings,
) -> Result<(Vec<String>, Option<usize>)> {
    let name = |(index, name): (usize, &Option<String>)| {
        name.clone().filter(|name| !name.is_empty()).unwrap_or_else(|| format!("scene {index}"))
    };
    let names: Vec<_> = document.scenes.iter().map(|it| &it.name).enumerate().map(name).collect();
    if let Some(wanted) = wanted {
        let index = find_named("scene", wanted, names.iter().map(String::as_str))?;
        return Ok((names, Some(index)));
    }
    let Some(index) = document.scene.or((!names.is_empty()).then_some(0)) else {
        return Ok((names, None));
    };
    item(&names, "scenes", index).map_err(|error| error.at("scene"))?;
    if names.len() > 1 {
        let (count, other) = (names.len(), usize::from(index == 0));
        let text = format!("only scene {index} of {count} is read; FILE#{other} opens another");
        warnings.add("scenes", text);
    }
    Ok((names, Some(index)))
}
