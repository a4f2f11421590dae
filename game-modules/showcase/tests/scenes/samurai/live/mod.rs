//! Changes each live setting in a running game, and looks for what that does.
//!
//! A setting must change the next picture of a game in which no time passes, unless [`plays`] has
//! a play whose course it changes. So a new setting is tried with no word here.

mod plays;
mod screens;

use super::stage;
use bunraku::{Setting, SettingEffect, SettingKind, prelude::*};

/// Only a window, a scene that loads behind one, or the editor reads these.
const READ_ELSEWHERE: &str = "display.fullscreen display.vsync ui.loading_screen studio.panel";
/// A light that takes its height from this at the start. Each check must find it out.
const STALE: &str = "planted.height";

struct Planted(f32);

impl Section for Planted {
    const NAME: &str = "planted";

    fn fields(&mut self) -> Vec<Field<'_>> {
        vec![Field::number("height", &mut self.0, 0.0..=4.0)]
    }
}

fn stage_with_a_stale_setting(settings: &str) -> App {
    let mut app = stage(settings);
    app.context.settings.add(Planted(2.0)).unwrap();
    app.on_start(|game| {
        let place = Transform::from_xyz(1.0, game.settings.get::<Planted>().0, 0.0);
        game.world.spawn((place, PointLight::new(Vec3::ONE, 10.0)));
        Ok(())
    });
    app
}

/// `keys` holds keys and whole sections, between spaces.
fn is_among(setting: &Setting, keys: &str) -> bool {
    let section = setting.key.split('.').next();
    keys.split_whitespace().any(|it| it == setting.key || Some(it) == section)
}

/// Those that promise to need no restart.
fn live_settings(app: &mut App) -> Vec<Setting> {
    let is_live =
        |it: &Setting| it.effect != SettingEffect::AtStart && !is_among(it, READ_ELSEWHERE);
    app.context.settings.list().into_iter().filter(is_live).collect()
}

/// What to try in the place of its value, from the mildest change on.
fn other_values(setting: &Setting) -> Vec<String> {
    let numbers = |min: f32, max: f32, round: fn(f32) -> f32| {
        let changes: [fn(f32) -> f32; 4] =
            [|it| 0.6 * it, |it| 2.0 * it + 0.6, |_| f32::MIN, |_| f32::MAX];
        let changed = |change: fn(f32) -> f32| {
            let each = |it: &str| round(change(it.parse().unwrap())).clamp(min, max).to_string();
            setting.value.split(',').map(each).collect::<Vec<_>>().join(",")
        };
        changes.map(changed).to_vec()
    };
    let mut values = match setting.kind {
        SettingKind::Number { min, max }
        | SettingKind::Vector { min, max }
        | SettingKind::Color { min, max } => numbers(min, max, |it| it),
        SettingKind::Integer { min, max } => numbers(min as f32, max as f32, f32::round),
        SettingKind::Toggle => vec!["true".into(), "false".into()],
        SettingKind::Choice { ref names } => names.iter().map(|it| (*it).into()).collect(),
        _ => Vec::new(),
    };
    values.retain(|value| *value != setting.value);
    values.dedup();
    values
}
