//! Finds the file and the line that an error is about.

use super::files::text_of;
use bunraku::{Error, anim::graph::Severity};
use std::path::{Path, PathBuf};
use toml::{
    Spanned,
    de::{DeTable, DeValue},
};

type Place = (PathBuf, usize);

/// Of `file:12: error: ...`.
pub(super) fn of_shader_error(message: &str) -> Option<Place> {
    message.lines().find_map(|text| {
        let (place, _) = text.split_once(": error").or_else(|| text.split_once(": warning"))?;
        let (file, line) = place.rsplit_once(':')?;
        Some((Path::new(file).canonicalize().ok()?, line.parse().ok()?))
    })
}

/// Of `file: line 12`, where the file is the last of `sources` to be named before the line.
pub(super) fn of_line_number(message: &str, sources: &[PathBuf]) -> Option<Place> {
    message.match_indices(" line ").find_map(|(at, word)| {
        let number = message[at + word.len()..].split(|it: char| !it.is_ascii_digit()).next()?;
        let named = sources.iter().filter_map(|file| {
            let path = file.to_str()?;
            Some((message[..at].rfind(path)? + path.len(), file))
        });
        Some((named.max_by_key(|(end, _)| *end)?.1.clone(), number.parse().ok()?))
    })
}

/// Of a graph that was read but does not hold together. Its faults name fields, not lines.
pub(super) fn of_graph_error(error: &Error) -> Option<Place> {
    let Error::AnimationGraph(error) = error else { return None };
    let fault = error.faults().iter().find(|fault| fault.severity == Severity::Error)?;
    let file = error.file()?;
    Some((file.to_owned(), line_of_field(&text_of(file)?, &fault.path)?))
}

/// `path` is like `layers["base"].transitions[2].to`. The line is that of as much of it as is there.
fn line_of_field(text: &str, mut path: &str) -> Option<usize> {
    let root = Spanned::new(0..0, DeValue::Table(DeTable::parse(text).ok()?.into_inner()));
    let (mut value, mut offset) = (&root, None);
    while let Some((inner, rest)) = step(value.get_ref(), path) {
        (value, path, offset) = (inner, rest, Some(inner.span().start));
    }
    Some(text[..offset?].matches('\n').count() + 1)
}

fn step<'a, 'i, 'p>(
    value: &'a DeValue<'i>,
    path: &'p str,
) -> Option<(&'a Spanned<DeValue<'i>>, &'p str)> {
    if let Some(rest) = path.strip_prefix("[\"") {
        let (name, rest) = rest.split_once("\"]")?;
        let is_named = |item: &&Spanned<DeValue<'i>>| {
            item.get_ref().get("name").and_then(|it| it.get_ref().as_str()) == Some(name)
        };
        return Some((value.get(name).or_else(|| value.as_array()?.iter().find(is_named))?, rest));
    }
    if let Some(rest) = path.strip_prefix('[') {
        let (index, rest) = rest.split_once(']')?;
        return Some((value.get(index.parse::<usize>().ok()?)?, rest));
    }
    let path = path.trim_start_matches('.');
    let (key, rest) = path.split_at(path.find(['.', '[']).unwrap_or(path.len()));
    Some((value.get(key)?, rest))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_field_is_found_by_name_by_index_and_as_far_as_it_goes() {
        let text = "version = 1\n[[layers]]\nname = \"a\"\n[[layers]]\nname = \"b.c\"\n\
                    mask = { \"arm.l\" = 2 }\nstates = [\n{ name = \"x\" },\n{ name = \"y\" },\n]\n";
        for (path, line) in [
            ("version", Some(1)),
            ("layers[\"b.c\"].mask[\"arm.l\"]", Some(6)),
            ("layers[\"b.c\"].states[\"y\"].rate", Some(9)),
            ("layers[1].states[0].name", Some(8)),
            ("layers[\"a\"].states", Some(2)),
            ("line 3, column 1", None),
            ("", None),
        ] {
            assert_eq!(line_of_field(text, path), line, "{path}");
        }
    }
}
