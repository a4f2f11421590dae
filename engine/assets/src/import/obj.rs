//! Wavefront OBJ with its MTL libraries. ufbx parses both into the same scene as FBX.

use super::census;
use super::fbx::{self, Source};
use super::locate::{is_url, locate};
use super::text::{self, quoted};
use crate::error::{AssetError, Result};
use crate::files::read_file;
use crate::{ModelBuilder, limits};
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

/// The keyword and the name of each list that a face's corner points into, in the corner's order.
const LISTS: [(&str, &str); 3] = [("v", "vertex"), ("vt", "texture coordinate"), ("vn", "normal")];

pub(super) fn import(name: &str, bytes: &[u8], path: &Path) -> Result<ModelBuilder> {
    census::obj(bytes)?;
    let text = text::decode(bytes);
    check_faces(&text)?;
    let mut warnings = Vec::new();
    let libraries = find_libraries(&text, path, &mut warnings);
    let materials: String =
        libraries.iter().map(|file| read_library(file)).collect::<Result<_>>()?;
    if !libraries.is_empty() && warnings.is_empty() {
        warnings = undefined_materials(&text, &materials);
    }
    let source = Source::Obj { text: &text, materials: &materials };
    let mut model = fbx::convert(name, source, path, &libraries)?;
    for warning in warnings {
        model.warning(warning);
    }
    Ok(model)
}

/// Each line's number, its keyword and what follows that, without a comment.
fn statements(text: &str) -> impl Iterator<Item = (usize, &str, &str)> {
    (1..).zip(text.lines()).map(|(number, line)| {
        let comment = line.match_indices('#').find(|(at, _)| line[..*at].ends_with([' ', '\t']));
        let line = line[..comment.map_or(line.len(), |(at, _)| at)].trim();
        let (keyword, rest) = line.split_once([' ', '\t']).unwrap_or((line, ""));
        (number, keyword, rest.trim())
    })
}

fn list_of(keyword: &str) -> Option<usize> {
    LISTS.iter().position(|list| list.0 == keyword)
}

fn corners(face: &str) -> impl Iterator<Item = &str> {
    face.split_ascii_whitespace().take_while(|word| !word.starts_with(['#', '\\']))
}

/// The length of each list.
fn count(text: &str) -> [i64; 3] {
    let mut totals = [0; 3];
    statements(text).filter_map(|line| list_of(line.1)).for_each(|list| totals[list] += 1);
    totals
}

/// The parser would mend a wrong index silently, and cannot tell its line.
fn check_faces(text: &str) -> Result<()> {
    let totals = count(text);
    let (mut so_far, mut has_faces) = ([0; 3], false);
    for (line, keyword, rest) in statements(text) {
        if let Some(list) = list_of(keyword) {
            so_far[list] += 1;
        } else if keyword == "f" {
            has_faces = true;
            for (list, index) in corners(rest).flat_map(|corner| (0..3).zip(corner.split('/'))) {
                check_index(index, list, so_far[list], totals[list])
                    .map_err(|error| error.at(format!("line {line}")))?;
            }
        }
    }
    match has_faces {
        true => Ok(()),
        false => Err(AssetError::invalid("it has no faces", "export the mesh as polygons")),
    }
}

/// A negative index counts back from the last item so far.
fn check_index(index: &str, list: usize, so_far: i64, total: i64) -> Result<()> {
    let exists = |index: i64| (1..=total).contains(&index) || (-so_far..0).contains(&index);
    if (index.is_empty() && list > 0) || index.parse().is_ok_and(exists) {
        return Ok(());
    }
    let (what, index) = (LISTS[list].1, quoted(index));
    let problem = format!("a face names {what} {index}, but the file has {total}");
    Err(AssetError::invalid(problem, "count from 1, or export the model again"))
}

/// An `mtllib` line names one file with spaces in its name, or several files. A renamed library
/// is found by the model's own name.
fn find_libraries(text: &str, path: &Path, warnings: &mut Vec<String>) -> Vec<PathBuf> {
    let folders = [path.parent().unwrap_or(Path::new("")).to_owned()];
    let namesake = format!("{}.mtl", path.file_stem().unwrap_or_default().to_string_lossy());
    let (mut libraries, mut seen) = (Vec::new(), BTreeSet::new());
    for (line, _, names) in statements(text).filter(|s| s.1 == "mtllib" && seen.insert(s.2)) {
        let find = |name: &str| locate(name, &folders);
        let found: Option<Vec<PathBuf>> = (find(names).map(|file| vec![file]))
            .or_else(|| names.split_whitespace().map(find).collect())
            .or_else(|| Some(vec![find(&namesake)?]));
        let Some(found) = found else {
            let why = if is_url(names) { ", and URLs are never fetched" } else { "" };
            let names = quoted(names);
            warnings
                .push(format!("line {line}: there is no {names}{why} (plain materials stand in)"));
            continue;
        };
        for file in found {
            if !libraries.contains(&file) {
                libraries.push(file);
            }
        }
    }
    libraries
}

/// A warning for the first use of each material that the libraries lack.
fn undefined_materials(text: &str, materials: &str) -> Vec<String> {
    let words = |name: &str| Vec::from_iter(name.split_whitespace().map(str::to_owned));
    let defined = statements(materials).filter(|line| line.1 == "newmtl").map(|line| line.2);
    // Blender's name for no material.
    let mut known: BTreeSet<_> = defined.chain(["", "(null)"]).map(words).collect();
    let warning = |(line, _, name)| {
        format!("line {line}: no MTL file has {} (a plain material stands in)", quoted(name))
    };
    let uses = statements(text).filter(|line| line.1 == "usemtl");
    uses.filter(|line| known.insert(words(line.2))).map(warning).collect()
}

/// Parsed alone first, so that a fault names this file and its line.
fn read_library(file: &Path) -> Result<String> {
    let text = text::decode(&read_file(file, limits::FILE_BYTES)?) + "\n";
    Source::Mtl(&text).parse().map_err(|error| {
        AssetError::invalid(error.place().to_owned() + " cannot be read", error.repair())
            .in_file(file)
    })?;
    Ok(text)
}
