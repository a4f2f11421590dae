//! `play`

use crate::{Catalogue, Outcome, options::SceneArgs, print};
use bunraku::{Display, Error, Result, Scene, WindowOptions};
use std::path::PathBuf;

/// The instant of the still, by which clips are under way.
const STILL_SECONDS: f64 = 0.25;

/// The arguments of `play`.
#[derive(Debug, Default, clap::Args)]
pub struct Play {
    /// A scene's name or a model file [default: the first scene]
    scene: Option<PathBuf>,
    #[command(flatten)]
    args: SceneArgs,
}

impl Play {
    pub(crate) fn run(self, catalogue: &Catalogue) -> Result<Outcome> {
        let scene = self.args.scene(catalogue, self.scene.as_deref())?;
        let display = match Display::connect() {
            Err(Error::NoDisplay(reason)) => {
                log::debug!("{reason}");
                return self.draw_still(&scene);
            }
            display => display?,
        };
        let options = WindowOptions::new(scene.name())
            .size(self.args.size())
            .device(self.args.device.options());
        let played = display.play(self.args.app(&scene)?, &options)?;
        let (frames, audit) = (played.frames, played.audit);
        // A game may keep things of the device in its world.
        drop(played.app);
        log::debug!("{frames} frames");
        Ok(Outcome::of_audit(&audit))
    }

    fn draw_still(&self, scene: &Scene) -> Result<Outcome> {
        self.args.with_headless(scene, |headless| {
            log::info!("there is no display, so this is a still");
            headless.app.advance(STILL_SECONDS)?;
            let name = scene.name().replace(|letter: char| !letter.is_alphanumeric(), "-");
            let path = PathBuf::from("out").join(format!("{name}.png"));
            headless.capture()?.save_png(&path)?;
            print(std::path::absolute(&path).unwrap_or(path).display())
        })
    }
}
