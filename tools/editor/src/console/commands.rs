//! What a line of the console does.

use crate::tuning::{is_tuned, presets, section_of};
use bunraku::{Setting, prelude::*, suggestion};

const MAX_SPEED: f32 = 16.0;

pub(super) fn add_to(app: &mut App) {
    app.add_command("help", "Lists the commands", |game, _| Ok(help(game)))
        .add_command("reset", "reset KEY, or reset all: takes changes back", |game, words| {
            match words {
                ["all"] => presets::reset_all(game),
                [key] => game.settings.reset(key).and_then(|()| run(key, game)),
                _ => Err(Error::other("give one key, or all")),
            }
        })
        .add_command("save", "save NAME: writes the changes as a preset", |game, words| {
            presets::save(&presets::path_of(&words.join(" "), game)?, is_tuned, game)
        })
        .add_command("load", "load NAME: sets what a preset names", |game, words| {
            presets::load(&presets::path_of(&words.join(" "), game)?, game)
        })
        .add_command("pause", "Stops game time, or lets it go on", |game, _| {
            game.clocks.set_paused(!game.clocks.is_paused());
            Ok(if game.clocks.is_paused() { "Paused" } else { "Playing" }.into())
        })
        .add_command("speed", "speed 0.25: scales game time", set_speed)
        .add_command(
            "restart",
            "Starts the scene anew, with the settings as they are",
            |game, _| game.scenes.restart().map(|()| String::new()),
        );
}

/// Runs a command, shows a setting or a section, or sets a setting.
pub(super) fn run(line: &str, game: &mut Context) -> Result<String> {
    let line = line.trim();
    let (word, rest) = line.split_at(line.find([' ', '\t', '=']).unwrap_or(line.len()));
    if game.commands().any(|(name, _)| name == word) {
        return game.run_command(line);
    }
    let describe = |game: &mut Context, is_meant: &dyn Fn(&Setting) -> bool| {
        let settings = game.settings.list().into_iter().filter(is_meant);
        let line =
            |it: Setting| format!("{} = {} {}", it.key, it.value, it.unit).trim_end().to_owned();
        settings.map(line).collect::<Vec<_>>().join("\n")
    };
    let known = describe(game, &|it| it.key == word || section_of(it) == word);
    if rest.is_empty() && !known.is_empty() {
        return Ok(known);
    }
    let names: Vec<_> = game.commands().map(|(name, _)| name).collect();
    let is_field = game.settings.list().iter().any(|it| it.key.ends_with(&format!(".{word}")));
    if !word.contains('.') && known.is_empty() && !is_field {
        let hint = suggestion(word, names);
        return Err(Error::other(format!("no command {word:?}; {hint}Type help for a list")));
    }
    let value = rest.trim_start().strip_prefix('=').unwrap_or(rest).trim();
    let unquoted = value.strip_prefix('"').and_then(|value| value.strip_suffix('"'));
    game.settings.set(word, unquoted.unwrap_or(value))?;
    Ok(describe(game, &|it| it.key == word))
}

fn help(game: &Context) -> String {
    let width = game.commands().map(|(name, _)| name.len()).max().unwrap_or(0);
    let lines = game.commands().map(|(name, about)| format!("\n{name:width$}  {about}"));
    format!("KEY VALUE sets; KEY or SECTION shows.{}", lines.collect::<String>())
}

fn set_speed(game: &mut Context, words: &[&str]) -> Result<String> {
    if !words.is_empty() {
        let speed = words.join(" ").parse().ok().filter(|it| (0.0..=MAX_SPEED).contains(it));
        let refusal = || Error::other(format!("give a speed from 0 to {MAX_SPEED}, as in 0.25"));
        game.clocks.set_scale(speed.ok_or_else(refusal)?);
    }
    Ok(format!("Game time runs at {}", game.clocks.scale()))
}
