//! What a half-typed line may become.

use crate::tuning::presets;
use bunraku::{SettingKind, prelude::*};

/// The whole lines that begin as `line` does. Failing that, a word is looked for inside the keys.
pub(super) fn candidates(line: &str, game: &mut Context) -> Vec<String> {
    let (line, settings) = (line.trim_start(), game.settings.list());
    let keys = settings.iter().map(|setting| setting.key.clone());
    let Some(word) = line.find([' ', '=']).map(|end| &line[..end]) else {
        let commands = game.commands().map(|(name, _)| name.to_owned());
        let all: Vec<_> = commands.chain(keys).map(|word| word + " ").collect();
        let has_start = all.iter().any(|it| it.starts_with(line));
        let fits = |it: &String| if has_start { it.starts_with(line) } else { it.contains(line) };
        return all.into_iter().filter(fits).collect();
    };
    let endings = match settings.iter().find(|setting| setting.key == word) {
        Some(setting) => match &setting.kind {
            SettingKind::Choice { names } => names.iter().map(|name| (*name).into()).collect(),
            SettingKind::Toggle => vec!["true".into(), "false".into()],
            _ => vec![setting.value.clone()],
        },
        None if word == "reset" => keys.chain(["all".into()]).collect(),
        None if word == "load" || word == "save" => presets::names(game),
        None => Vec::new(),
    };
    let typed = line[word.len()..].trim_start_matches([' ', '=']);
    let head = &line[..line.len() - typed.len()];
    endings.iter().filter(|it| it.starts_with(typed)).map(|it| format!("{head}{it}")).collect()
}

/// As much as all the candidates agree on.
pub(super) fn complete(line: &str, candidates: &[String]) -> String {
    let Some(first) = candidates.first() else { return line.into() };
    let ends = first.char_indices().map(|(start, letter)| start + letter.len_utf8());
    let is_shared = |end: &usize| candidates.iter().all(|it| it.starts_with(&first[..*end]));
    let shared = &first[..ends.take_while(is_shared).last().unwrap_or(0)];
    if shared.contains(line.trim_start()) { shared } else { line }.into()
}
