//! `settings`

use crate::{Catalogue, Outcome, options::SceneArgs, print};
use bunraku::{Error, Result, Setting, SettingEffect};
use std::path::PathBuf;

/// A longer value pushes the rest of its own line aside.
const MAX_VALUE_WIDTH: usize = 16;

/// The arguments of `settings`.
#[derive(Debug, clap::Args)]
pub struct List {
    /// A scene's name, a scene file or a model file
    scene: PathBuf,
    /// Prints JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    args: SceneArgs,
}

impl List {
    /// The scene is built and not started, so this needs no device and loads nothing.
    pub(crate) fn run(self, catalogue: &Catalogue) -> Result<Outcome> {
        let scene = self.args.scene(catalogue, Some(&self.scene))?;
        let settings = self.args.unstarted_app(catalogue, &scene)?.context.settings.list();
        if self.json {
            print(serde_json::to_string(&settings).map_err(Error::other)?)?;
            return Ok(Outcome::Done);
        }
        let widest = |text: fn(&Setting) -> &str| {
            settings.iter().map(|it| text(it).chars().count()).max().unwrap_or(0)
        };
        let (keys, values) = (widest(|it| &it.key), widest(|it| &it.value).min(MAX_VALUE_WIDTH));
        for Setting { key, value, accepts, about, effect, .. } in &settings {
            let cost = match effect {
                SettingEffect::Rebuilds => "; a change rebuilds",
                SettingEffect::AtStart => "; read at the start",
                _ => "",
            };
            let notes = format!("{about} ({accepts}{cost})");
            print(format_args!("{key:keys$}  {value:values$}  {}", notes.trim_start()))?;
        }
        Ok(Outcome::Done)
    }
}
