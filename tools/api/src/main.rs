//! Prints the public API in a file of rustdoc's JSON, one item to a line.
//!
//! A line changes only when the API does: an item is named by its public path, and the types that
//! it mentions by their names alone, so that moving one between private modules leaves no trace.

use std::{collections::HashSet, error::Error};

/// The compiler's own marks, on which no program builds. `Send` and `Sync` are listed where absent.
const UNLISTED: [&str; 8] = [
    "Freeze",
    "RefUnwindSafe",
    "StructuralPartialEq",
    "Unpin",
    "UnsafeUnpin",
    "UnwindSafe",
    "Send",
    "Sync",
];

fn main() -> Result<(), Box<dyn Error>> {
    let file = std::env::args_os().nth(1).ok_or("usage: api-listing FILE.json")?;
    let api = public_api::Builder::from_rustdoc_json(file).omit_blanket_impls(true).build()?;
    let is_trait_impl = |line: &str| line.starts_with("impl") && line.contains(" for ");
    let trait_impls: HashSet<_> =
        api.items().filter(|it| is_trait_impl(&it.to_string())).map(|it| it.id()).collect();

    let (mut lines, mut listed) = (Vec::<String>::new(), HashSet::new());
    for item in api.items() {
        let line = shorten(&item.to_string().replace("Itemcore::", "Item: core::"));
        // The members of what a prelude exports again are listed under its own path.
        let is_in_prelude = line.contains(" prelude::");
        if (is_in_prelude && has_a_parent_type(&line)) || !listed.insert(line.clone()) {
            continue;
        }
        let repeats_a_trait = item.parent_id().is_some_and(|it| trait_impls.contains(&it));
        let is_bare_impl = line.starts_with("impl") && !line.contains(':');
        if is_trait_impl(&line) {
            add_trait(&mut lines, &line);
        } else if !is_bare_impl && (!repeats_a_trait || line.starts_with("pub type")) {
            lines.push(line);
        }
    }
    println!("{}", lines.join("\n"));
    Ok(())
}

fn has_a_parent_type(line: &str) -> bool {
    let after = line.split_once("prelude::").map_or("", |(_, rest)| rest);
    after.split([' ', '(']).next().is_some_and(|path| path.contains("::"))
}

/// Drops the crate from the item's own path, and all modules from every other.
fn shorten(line: &str) -> String {
    let is_in_path = |letter: char| letter.is_alphanumeric() || matches!(letter, '_' | ':');
    let mut is_own = !line.starts_with("impl");
    let mut short = String::new();
    for piece in line.split_inclusive(|letter| !is_in_path(letter)) {
        let is_module = |name: &&str| name.starts_with(|letter: char| letter.is_lowercase());
        let names: Vec<_> = piece.split("::").collect();
        let modules = names[..names.len() - 1].iter().copied().take_while(is_module).count();
        let dropped = if is_own { modules.min(1) } else { modules };
        is_own &= dropped == 0;
        short += &names[dropped..].join("::");
    }
    short
}

/// Joins the traits of one type into one line.
fn add_trait(lines: &mut Vec<String>, line: &str) {
    let Some((head, target)) = line.split_once(" for ") else { return };
    let name = head.rsplit(' ').next().unwrap_or(head);
    let is_absent = matches!(name, "!Send" | "!Sync");
    if UNLISTED.contains(&name.trim_start_matches('!')) && !is_absent {
        return;
    }
    let ending = format!(" for {target}");
    match (lines.last_mut(), head.strip_prefix("impl ")) {
        (Some(last), Some(name)) if last.starts_with("impl ") && last.ends_with(&ending) => {
            last.insert_str(last.len() - ending.len(), &format!(", {name}"));
        }
        _ => lines.push(line.to_owned()),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_item_keeps_its_modules() {
        let long =
            "pub fn a::ik::Leg::reach(&self, glam::f32::Vec3) -> core::option::Option<a::b::C>";
        assert_eq!(shorten(long), "pub fn ik::Leg::reach(&self, Vec3) -> Option<C>");
        assert_eq!(shorten("impl core::marker::Copy for a::ik::Leg"), "impl Copy for Leg");
    }

    #[test]
    fn traits_share_a_line_and_a_lost_send_shows() {
        let mut lines = Vec::new();
        for name in ["Clone", "Freeze", "!Send", "Sync", "!UnwindSafe"] {
            add_trait(&mut lines, &format!("impl {name} for Leg"));
        }
        add_trait(&mut lines, "impl Clone for Arm");
        assert_eq!(lines, ["impl Clone, !Send for Leg", "impl Clone for Arm"]);
    }
}
